import numpy as np
import scipy.sparse


def upper(square):
    return np.triu(square, 1)


def dense_pairs(bits, nodes):
    words = bits.view(np.uint64).reshape(nodes, -1)
    x = np.unpackbits(words.view(np.uint8), axis=1).T.astype(np.float32)

    def bitwise_count(tile=32):
        """Tiled, so that the temporary arrays stay in the cache."""
        pairs = np.zeros((nodes, nodes), np.uint32)
        for start in range(0, nodes, tile):
            others = words[start : start + tile]
            for u in range(start + tile):
                pairs[u, start : start + tile] = np.bitwise_count(words[u] & others).sum(axis=1, dtype=np.uint32)
        return pairs

    baselines = {"NumPy float32 X.T @ X": (lambda: x.T @ x, upper)}
    if hasattr(np, "bitwise_count"):
        baselines["NumPy bitwise_count"] = (bitwise_count, upper)
    return baselines


def sparse_pairs(indptr, indices, nodes):
    x = scipy.sparse.csr_matrix((np.ones_like(indices), indices, indptr), shape=(len(indptr) - 1, nodes))
    return {"SciPy X.T @ X": (lambda: x.T @ x, lambda pairs: upper(pairs.toarray()))}
