"""Exact k-nearest neighbors within each class by Manhattan distance, for ReliefF. Ties go to the lower index.

Algorithm. The rows of each class are partitioned into the leaves of a k-d tree. A query scans the leaves in
order of centroid distance, and skips a leaf whose bounding box is farther than its current k-th neighbor.
Distances and lower bounds sum the columns in the same order, so rounding cannot make a bound exceed a
distance, and the result equals that of brute-force search.

Data structures. A leaf stores its rows column-major, so that the inner loops vectorize. Each query has one
max-heap of size k per class.

Complexity. O(n_rows**2 * n_columns) time in the worst case, and O(n_rows * n_columns) memory.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from siftlab.core._kernels.jit import compile_helper, compile_kernel
from siftlab.core._kernels.thread_pool import map_in_threads

_LEAF_SIZE = 64  # a leaf of a few dozen columns fits the L1 cache
_MAX_NEIGHBORS_PER_BATCH = 4_000_000


class Leaves(NamedTuple):
    values: np.ndarray  # (n_leaves, n_columns, _LEAF_SIZE); a short leaf is padded with its last row
    rows: np.ndarray  # (n_leaves, _LEAF_SIZE)
    sizes: np.ndarray
    class_codes: np.ndarray
    lower_corners: np.ndarray  # (n_leaves, n_columns): the bounding boxes
    upper_corners: np.ndarray


def iter_nearest_neighbors(
    values: np.ndarray, class_codes: np.ndarray, k: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield (rows, neighbors) in batches. `neighbors` has shape (len(rows), n_classes, k) and is unsorted.

    It is padded with -1 where a class has too few rows. The distance sums the absolute differences, each
    capped at 1, which gives 0 or 1 for nominal codes. A row is not its own neighbor, but its duplicates are.
    """
    n_classes = class_codes.max() + 1
    leaf_rows = [
        rows
        for class_code in range(n_classes)
        for rows in _split_into_leaves(values, np.flatnonzero(class_codes == class_code))
    ]
    padded_rows = np.array([rows.take(np.arange(_LEAF_SIZE), mode="clip") for rows in leaf_rows])
    leaf_values = np.ascontiguousarray(values[padded_rows].transpose(0, 2, 1))
    leaves = Leaves(
        values=leaf_values,
        rows=padded_rows,
        sizes=np.array([len(rows) for rows in leaf_rows]),
        class_codes=class_codes[padded_rows[:, 0]],
        lower_corners=leaf_values.min(axis=2),
        upper_corners=leaf_values.max(axis=2),
    )
    centroids = leaf_values.mean(axis=2)

    def find_neighbors(leaf: int) -> np.ndarray:
        scan_order = np.argsort(np.abs(centroids - centroids[leaf]).sum(axis=1))
        neighbors = np.full((leaves.sizes[leaf], n_classes, k), -1)
        buffers = np.empty(_LEAF_SIZE), np.empty(_LEAF_SIZE), np.empty(_LEAF_SIZE, np.uint32)
        _search_leaf(leaves, leaf, scan_order, np.full(neighbors.shape, np.inf), neighbors, buffers)
        return neighbors

    batch_size = max(1, _MAX_NEIGHBORS_PER_BATCH // (_LEAF_SIZE * n_classes * k))
    for start in range(0, len(leaf_rows), batch_size):
        batch = range(start, min(start + batch_size, len(leaf_rows)))
        work = len(batch) * _LEAF_SIZE * values.size
        yield from zip(leaf_rows[start:], map_in_threads(find_neighbors, batch, work))


def _split_into_leaves(values: np.ndarray, rows: np.ndarray) -> Iterator[np.ndarray]:
    """Bisect `rows` recursively on the column of largest variance. Only the last leaf can be short."""
    if len(rows) <= _LEAF_SIZE:
        yield rows
        return
    sample = rows[:: 1 + len(rows) // 64]
    column = values[sample].var(axis=0).argmax()
    middle = _LEAF_SIZE * -(-len(rows) // (2 * _LEAF_SIZE))
    rows = rows[np.argpartition(values[rows, column], middle)]
    yield from _split_into_leaves(values, rows[:middle])
    yield from _split_into_leaves(values, rows[middle:])


@compile_helper
def _clip_difference(difference: float) -> float:
    return min(abs(difference), 1.0)


@compile_helper
def _compute_lower_bounds(
    queries: np.ndarray, lower_corner: np.ndarray, upper_corner: np.ndarray, out: np.ndarray
) -> None:
    """Write the distance from each row of the leaf `queries` to a bounding box."""
    for i in range(_LEAF_SIZE):
        out[i] = 0.0
    for column in range(len(lower_corner)):
        low, high = lower_corner[column], upper_corner[column]
        for i in range(_LEAF_SIZE):
            value = queries[column, i]
            closest = low if value < low else (high if value > high else value)
            out[i] += _clip_difference(value - closest)


@compile_helper
def _compute_distances(queries: np.ndarray, query_index: int, leaf: np.ndarray, out: np.ndarray) -> None:
    """Write the distance from one query to each row of `leaf`."""
    for j in range(_LEAF_SIZE):
        out[j] = 0.0
    for column in range(len(leaf)):
        query_value = queries[column, query_index]
        for j in range(_LEAF_SIZE):
            out[j] += _clip_difference(leaf[column, j] - query_value)


@compile_helper
def _replace_heap_root(distances: np.ndarray, rows: np.ndarray, distance: float, row: int) -> None:
    """Replace the root of a max-heap ordered by (distance, row), and sift it down."""
    size = len(distances)
    slot = 0
    while 2 * slot + 1 < size:
        child = 2 * slot + 1
        if child + 1 < size:
            left, right = distances[child], distances[child + 1]
            child += (right > left) | ((right == left) & (rows[child + 1] > rows[child]))
        if distances[child] < distance or (distances[child] == distance and 0 <= rows[child] < row):
            break
        distances[slot] = distances[child]
        rows[slot] = rows[child]
        slot = child
    distances[slot] = distance
    rows[slot] = row


@compile_kernel
def _search_leaf(
    leaves: Leaves,
    query_leaf: int,
    scan_order: np.ndarray,
    heap_distances: np.ndarray,
    heap_rows: np.ndarray,
    buffers: tuple[np.ndarray, ...],
) -> None:
    """Fill the heaps, of shape (n_queries, n_classes, k), for the rows of `query_leaf`."""
    queries = leaves.values[query_leaf]
    lower_bounds, distances, candidates = buffers
    for leaf in scan_order:
        leaf_values, leaf_rows, class_code = leaves.values[leaf], leaves.rows[leaf], leaves.class_codes[leaf]
        _compute_lower_bounds(queries, leaves.lower_corners[leaf], leaves.upper_corners[leaf], lower_bounds)
        for i in range(len(heap_rows)):
            radius = heap_distances[i, class_code, 0]
            if lower_bounds[i] > radius:
                continue
            _compute_distances(queries, i, leaf_values, distances)
            # This count vectorizes, and is usually 0.
            n_candidates = 0
            for j in range(_LEAF_SIZE):
                n_candidates += distances[j] <= radius
            if n_candidates == 0:
                continue
            n_candidates = 0
            for j in range(leaves.sizes[leaf]):
                candidates[n_candidates] = j
                n_candidates += distances[j] <= radius
            for index in range(n_candidates):
                j = candidates[index]
                distance, row = distances[j], leaf_rows[j]
                radius = heap_distances[i, class_code, 0]
                if distance > radius or (distance == radius and row > heap_rows[i, class_code, 0] >= 0):
                    continue
                if leaf != query_leaf or j != i:
                    _replace_heap_root(heap_distances[i, class_code], heap_rows[i, class_code], distance, row)


@compile_kernel
def accumulate_differences(
    values: np.ndarray, rows: np.ndarray, neighbors: np.ndarray, class_weights: np.ndarray, scores: np.ndarray
) -> None:
    """Add to `scores` each column's differences between `rows` and their `neighbors`.

    `class_weights` has shape (len(rows), n_classes) and weights a neighbor by its class.
    """
    for i in range(len(rows)):
        row = rows[i]
        for class_code in range(neighbors.shape[1]):
            weight = class_weights[i, class_code]
            for neighbor in neighbors[i, class_code]:
                if neighbor < 0:
                    continue
                for column in range(len(scores)):
                    scores[column] += weight * _clip_difference(
                        values[row, column] - values[neighbor, column]
                    )
