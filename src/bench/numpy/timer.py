"""Times one case's Python baselines for kernels/python.ts.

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
import scipy


def best_times(run, milliseconds, repeats):
    """The wall and processor milliseconds of the fastest run."""
    times = []
    while len(times) < repeats or sum(wall for wall, _ in times) < milliseconds:
        start, cpu = time.perf_counter(), time.process_time()
        run()
        times.append((1000 * (time.perf_counter() - start), 1000 * (time.process_time() - cpu)))
    return min(times)


def main():
    request = json.loads(sys.argv[1])
    if not request:
        return json.dump(f"NumPy {np.__version__}, SciPy {scipy.__version__}", sys.stdout)
    folder = Path(request["folder"])
    arrays = {key: np.fromfile(folder / key, dtype) for key, dtype in request["arrays"].items()}
    baselines = runpy.run_path(request["file"])[request["name"]](**request["numbers"], **arrays)
    reply = []
    for name, baseline in baselines.items():
        run, finish = baseline if isinstance(baseline, tuple) else (baseline, np.asarray)
        file = folder / f"result-{len(reply)}"
        np.asarray(finish(run()), np.float64).tofile(file)
        wall, cpu = best_times(run, request["milliseconds"], request["repeats"])
        reply.append({"name": name, "milliseconds": wall, "cpuMilliseconds": cpu, "file": str(file)})
    json.dump(reply, sys.stdout)


if __name__ == "__main__":
    main()
