def trilinear(values, nodes, first, second):
    samples = values.reshape(-1, nodes)
    products = samples[:, first] * samples[:, second]
    return {
        "NumPy": lambda: (samples[:, first] * samples[:, second]).T @ samples,
        "NumPy, the product alone": lambda: products.T @ samples,
    }
