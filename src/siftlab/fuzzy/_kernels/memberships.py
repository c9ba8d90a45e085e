"""The quantities of FFRS that depend on all features, for a whole grid in two passes over the pairs.

Each pass computes one row's Chebyshev distances at a time: O(n^2 (d + grid points)) time and O(n) scratch
space.
"""

import numpy as np

from siftlab.core._kernels.bits import from_bits, to_bits
from siftlab.core._kernels.jit import compile_helper, compile_kernel
from siftlab.core._kernels.thread_pool import map_in_threads
from siftlab.fuzzy._kernels.blocks import RowRange, partition_rows


def compute_memberships(columns: np.ndarray, classes: np.ndarray, cutoffs: np.ndarray) -> np.ndarray:
    """Return each class's share of each row's fuzzy neighborhood, of shape (n_cutoffs, n_classes, n_rows)."""
    n_rows = len(classes)
    sums = np.zeros((len(cutoffs), classes[-1] + 1, n_rows))
    class_offsets = np.searchsorted(classes, np.arange(classes[-1] + 2))

    def process_rows(rows: RowRange) -> None:
        _sum_similarities(columns, class_offsets, cutoffs, rows.start, rows.stop, np.empty(n_rows), sums)

    map_in_threads(process_rows, partition_rows(np.full(n_rows, n_rows)), n_rows * columns.size)
    return sums / sums.sum(axis=1, keepdims=True)


def compute_lower_approximations(
    columns: np.ndarray, classes: np.ndarray, memberships: np.ndarray, cutoffs: np.ndarray
) -> np.ndarray:
    """Return each row's lower approximation on all features, of shape (len(memberships), n_cutoffs, n_rows).

    It is an upper bound on the row's lower approximation on any subset. `cutoffs` must be ascending.
    """
    n_rows = len(classes)
    out = np.empty((len(memberships), len(cutoffs), n_rows))

    def process_rows(rows: RowRange) -> None:
        _fill_lower_approximations(
            columns, classes, memberships, cutoffs, rows.start, rows.stop, np.empty(n_rows), out
        )

    map_in_threads(process_rows, partition_rows(np.full(n_rows, n_rows)), n_rows * columns.size)
    return out


@compile_helper
def _fill_distances(columns: np.ndarray, i: int, distances: np.ndarray) -> None:
    for j in range(len(distances)):
        distances[j] = 0.0
    for feature in range(len(columns)):
        value = columns[feature, i]
        for j in range(len(distances)):
            difference = abs(value - columns[feature, j])
            distances[j] = difference if difference > distances[j] else distances[j]


@compile_kernel
def _sum_similarities(
    columns: np.ndarray,
    class_offsets: np.ndarray,
    cutoffs: np.ndarray,
    start: int,
    stop: int,
    distances: np.ndarray,
    sums: np.ndarray,
) -> None:
    totals = np.empty(len(cutoffs))
    for i in range(start, stop):
        _fill_distances(columns, i, distances)
        for class_code in range(len(class_offsets) - 1):
            class_distances = distances[class_offsets[class_code] : class_offsets[class_code + 1]]
            for index in range(len(cutoffs)):
                totals[index] = 0.0
            for distance in class_distances:  # in row order, so that the sums are the same on every processor
                for index in range(len(cutoffs)):
                    totals[index] += 1 - distance if distance <= cutoffs[index] else 0.0
            for index in range(len(cutoffs)):
                sums[index, class_code, i] = totals[index]


@compile_kernel
def _fill_lower_approximations(
    columns: np.ndarray,
    classes: np.ndarray,
    memberships: np.ndarray,
    cutoffs: np.ndarray,
    start: int,
    stop: int,
    distances: np.ndarray,
    out: np.ndarray,
) -> None:
    for i in range(start, stop):
        _fill_distances(columns, i, distances)
        for membership_index in range(len(memberships)):
            class_memberships = memberships[membership_index, classes[i]]
            minimum = np.inf
            for cutoff_index in range(len(cutoffs)):
                cutoff = cutoffs[cutoff_index]
                # A larger cutoff only admits pairs whose distance exceeds the previous cutoff.
                if cutoff_index == 0 or minimum > cutoffs[cutoff_index - 1]:
                    min_bits = to_bits(class_memberships[i])
                    for j in range(len(distances)):
                        distance = distances[j] if distances[j] <= cutoff else 1.0
                        min_bits = min(min_bits, max(to_bits(distance), to_bits(class_memberships[j])))
                    minimum = from_bits(min_bits)
                out[membership_index, cutoff_index, i] = minimum
