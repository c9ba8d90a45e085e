"""The stopping rules that end a neighborhood. Distances are squared."""

from typing import NamedTuple

import numpy as np

from siftlab.core._kernels.jit import compile_helper

DENSITY, GAP, FIXED = range(3)
TIE_FACTOR = (1 + 1e-9) ** 2  # squared distances within this ratio are equal

NEIGHBORHOOD_DTYPE = np.dtype(
    [
        ("size", np.int64),
        ("n_agreements", np.int64),  # (neighbor, label) pairs that agree with the row
        ("nearest", float),  # distance to the nearest row
        ("radius", float),  # distance to the farthest neighbor
        ("next_distance", float),  # lower bound on the distance to any other row
    ]
)

# A row's status in one search. A longer neighbor list can resolve an UNRESOLVED row, but not an AMBIGUOUS
# one.
UNRESOLVED, AMBIGUOUS, RESOLVED = range(3)


class NeighborhoodRule(NamedTuple):
    kind: int  # DENSITY, GAP or FIXED
    n_neighbors: int = 0  # for FIXED
    is_strict: bool = False  # a row in a label's majority class scores only if all its neighbors agree


@compile_helper
def is_boundary(
    rule: NeighborhoodRule, size: int, radius: float, next_distance: float, gap_threshold: float
) -> bool:
    """Return whether a neighborhood of `size` rows within `radius` excludes a row at `next_distance`.

    The test is monotonic: if it is false, it is false for every smaller `size` and `next_distance`.
    """
    if size == 0 or next_distance <= radius * TIE_FACTOR:
        return False
    if rule.kind == DENSITY:
        return next_distance * size * size > radius * TIE_FACTOR * (size + 1) * (size + 1)
    if rule.kind == GAP:
        return np.sqrt(next_distance * TIE_FACTOR) >= np.sqrt(radius) + gap_threshold
    return size >= rule.n_neighbors or next_distance == np.inf


@compile_helper
def compute_gap_threshold(nearest: float, farthest: float, n_rows: int) -> float:
    """Return 1.5 times the mean of the n_rows - 2 gaps between a row's sorted, unsquared distances."""
    return 1.5 * (np.sqrt(farthest) - np.sqrt(nearest)) / (n_rows - 2 if n_rows > 2 else 1)
