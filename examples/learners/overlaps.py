"""A small learner of one layer's positive edges, in NumPy alone.

    python3 overlaps.py SAMPLES.npy MODEL.npz

Two samples that share one unit overlap in its children. So the overlaps that recur lead to the units.
"""

import json
import sys
from collections import Counter

import numpy as np

PAIRS_PER_SAMPLE = 20
MIN_CHILDREN = 3
MIN_REPEATS = 3
MOST = 0.65


def find_units(samples):
    """Each unit's children."""
    overlaps = Counter()
    for step in range(1, min(PAIRS_PER_SAMPLE + 1, len(samples))):
        both = samples[step:] & samples[:-step]
        overlaps.update(tuple(np.flatnonzero(row)) for row in both[both.sum(axis=1) >= MIN_CHILDREN])
    units = set()
    for overlap, repeats in overlaps.items():
        if repeats < MIN_REPEATS:
            continue
        # In the samples of one unit, a node is nearly always on or nearly always off. Not so in those of two.
        rates = samples[samples[:, overlap].mean(axis=1) > MOST].mean(axis=0)
        if np.all((rates > MOST) | (rates < 1 - MOST)):
            units.add(tuple(np.flatnonzero(rates > MOST)))
    return sorted(unit for unit in units if not any(has_most(unit, other) for other in units))


def has_most(unit, other):
    """Whether a unit has most of a smaller one, and so stands for several at once."""
    return len(other) < len(unit) and len(set(unit) & set(other)) > MOST * len(other)


def save_model(path, units, nodes):
    """Writes one threshold layer as cofire reads it: CSR, with a row per unit."""
    meta = {"format": 1, "layers": [{"activation": "threshold"}]}
    indices = np.array([child for unit in units for child in unit], dtype=np.int32)
    np.savez(
        path,
        meta=np.frombuffer(json.dumps(meta).encode(), dtype=np.uint8),
        layer0_shape=np.array([len(units), nodes], dtype=np.int32),
        layer0_indptr=np.cumsum([0] + [len(unit) for unit in units], dtype=np.int32),
        layer0_indices=indices,
        layer0_weights=np.ones(len(indices), dtype=np.float32),
    )


if __name__ == "__main__":
    samples_path, model_path = sys.argv[1:]
    samples = np.load(samples_path).astype(bool)
    save_model(model_path, find_units(samples), samples.shape[1])
