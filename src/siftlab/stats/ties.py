"""Ties between scores that differ only by rounding error, such as 0.1 + 0.2 and 0.3."""

import numpy as np
from numpy.typing import ArrayLike

RELATIVE_TOLERANCE = 1e-10  # of the largest score: far above rounding error, far below any real difference


def snap_ties(values: ArrayLike, scale: float | None = None) -> np.ndarray:
    """Make each value that is within tolerance of the next smaller one equal to it."""
    values = np.asarray(values, float)
    tolerance = RELATIVE_TOLERANCE * (np.nanmax(np.abs(values), initial=0) if scale is None else scale)
    order = np.argsort(values)
    sorted_values = values[order]
    run_starts = np.flatnonzero(~(np.diff(sorted_values, prepend=-np.inf) <= tolerance))
    run_lengths = np.diff(run_starts, append=len(values))
    return np.repeat(sorted_values[run_starts], run_lengths)[np.argsort(order)]


def compute_differences(first: ArrayLike, second: ArrayLike) -> np.ndarray:
    """Return `first - second`, in which rounding error decides no sign and no order of magnitudes."""
    first, second = np.asarray(first, float), np.asarray(second, float)
    magnitudes = snap_ties(np.append(0, np.abs(first - second)), np.abs([first, second]).max(initial=0))
    return np.sign(first - second) * magnitudes[1:] + 0.0
