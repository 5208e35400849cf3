"""Times one case's Python baselines for python.js.

A case's function takes its inputs as keyword arguments (numbers, and flat NumPy arrays), prepares what it likes,
and returns its baselines by name. Each is a function to time, or a pair of that and an untimed function that turns
its output into the array to compare:

    def product(left, right, size):
        left, right = left.reshape(size, size), right.reshape(size, size)
        return {"NumPy": lambda: left @ right}
"""

import json
import runpy
import sys
import time
from pathlib import Path

import numpy as np


def best_milliseconds(run, milliseconds, repeats):
    times = []
    while len(times) < repeats or sum(times) < milliseconds:
        start = time.perf_counter()
        run()
        times.append(1000 * (time.perf_counter() - start))
    return min(times)


def main():
    request = json.load(sys.stdin)
    folder = Path(request["folder"])
    arrays = {key: np.fromfile(folder / key, dtype) for key, dtype in request["arrays"].items()}
    baselines = runpy.run_path(request["file"])[request["name"]](**request["numbers"], **arrays)
    reply = []
    for name, baseline in baselines.items():
        run, finish = baseline if isinstance(baseline, tuple) else (baseline, np.asarray)
        file = folder / f"result-{len(reply)}"
        np.asarray(finish(run()), np.float64).tofile(file)
        milliseconds = best_milliseconds(run, request["milliseconds"], request["repeats"])
        reply.append({"name": name, "milliseconds": milliseconds, "file": str(file)})
    json.dump(reply, sys.stdout)


if __name__ == "__main__":
    main()
