"""Exact Euclidean k-nearest-neighbor search. Ties go to the lower row index.

Algorithm: filter and refine.

1. Duplicate rows are merged: each distinct query is searched once, and at most k copies of a point are kept.
2. A float32 matrix product estimates every squared distance as |p|^2 + |q|^2 - 2 p.q, with bounded error.
3. Only the points that the bounds cannot exclude are evaluated in float64, so the result is that of the
   brute-force formula.

With many points in few dimensions, SciPy's k-d tree runs first, and steps 2 and 3 handle only the queries
whose k-th neighbor ties with the next.

Time is O(n_queries * n_points * n_features). Queries are processed in batches, so memory is
O(n_points * n_features + n_queries * k).
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from siftlab.core._kernels.jit import compile_helper, compile_kernel, uint64

_PRODUCTS_PER_BATCH = 1 << 20
_LANE_WIDTH = 64
_TIE_FACTOR = 1 - 1e-12  # a distance must be below this multiple of another to count as smaller
_FLOAT32_UNDERFLOW = 1e-30
# A k-d tree is faster than the matrix product only within these limits.
_KD_TREE_MIN_POINTS = 10_000
_KD_TREE_MAX_FEATURES = 16


class _Rows(NamedTuple):
    """The rows `values[indices]`, without a copy."""

    values: np.ndarray
    indices: np.ndarray


class _SearchBuffers(NamedTuple):
    """Scratch arrays for one query. The bounds are padded with inf to a multiple of _LANE_WIDTH."""

    lower_bounds: np.ndarray
    upper_bounds: np.ndarray
    lane_minima: np.ndarray
    candidates: np.ndarray


def find_nearest_neighbors(
    points: np.ndarray, n_neighbors: int, queries: np.ndarray | None = None, *, exact_distances: bool = True
) -> tuple[np.ndarray, np.ndarray]:
    """Return the indices and squared distances of each query's nearest points, nearest first.

    Both arrays have shape (n_queries, n_neighbors). With `queries=None`, each point is a query and is
    excluded from its own neighbors. `exact_distances=False` finds the same neighbors faster, but their
    order and distances are estimates.
    """
    excludes_self = queries is None
    n_searched = n_neighbors + excludes_self
    distinct_ids, point_occurrences = _find_duplicate_rows(points)
    query_occurrences = point_occurrences
    if queries is None:
        queries = points
    else:
        distinct_ids, query_occurrences = _find_duplicate_rows(queries)
    kept_points = _Rows(points, np.flatnonzero(point_occurrences < n_searched))
    distinct_queries = _Rows(queries, np.flatnonzero(query_occurrences == 0))

    has_many_points = len(kept_points.indices) > max(_KD_TREE_MIN_POINTS, n_neighbors + 1)
    if not exact_distances and has_many_points and 0 < points.shape[1] <= _KD_TREE_MAX_FEATURES:
        neighbors, distances = _search_kd_tree(kept_points, distinct_queries, n_searched)
    else:
        neighbors, distances = _search_with_bounds(kept_points, distinct_queries, n_searched, exact_distances)
    neighbors = neighbors[distinct_ids]
    distances = distances[distinct_ids]
    if not excludes_self:
        return neighbors, distances

    is_other = neighbors != np.arange(len(points))[:, None]
    # Earlier duplicates can displace a point from its own result. Then the last duplicate is removed instead.
    is_displaced = is_other.all(axis=1)
    is_other[is_displaced, neighbors[is_displaced].argmax(axis=1)] = False
    return neighbors[is_other].reshape(-1, n_neighbors), distances[is_other].reshape(-1, n_neighbors)


def _find_duplicate_rows(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return, per row, the id of its distinct value and the number of earlier rows equal to it."""
    hashes = np.einsum("ij,j->i", points, 1 / (np.pi + np.arange(points.shape[1])))
    _, buckets, bucket_sizes = np.unique(hashes, return_inverse=True, return_counts=True)
    first_equal_rows = np.arange(len(points))
    first_row_by_bytes: dict[bytes, int] = {}
    for row in np.flatnonzero(bucket_sizes[buckets] > 1).tolist():
        first_equal_rows[row] = first_row_by_bytes.setdefault(points[row].tobytes(), row)
    distinct_ids = np.unique(first_equal_rows, return_inverse=True)[1]
    order = np.argsort(distinct_ids, kind="stable")
    sorted_ids = distinct_ids[order]
    occurrences = np.empty_like(distinct_ids)
    occurrences[order] = np.arange(len(order)) - np.searchsorted(sorted_ids, sorted_ids)
    return distinct_ids, occurrences


def _search_kd_tree(points: _Rows, queries: _Rows, k: int) -> tuple[np.ndarray, np.ndarray]:
    tree = KDTree(points.values[points.indices], leafsize=32)
    distances, tree_indices = tree.query(queries.values[queries.indices], k + 1)
    is_tied = distances[:, k] <= distances[:, k - 1] * (1 + 1e-9)
    neighbors = points.indices[tree_indices[:, :k]]
    distances = distances[:, :k] ** 2
    if is_tied.any():
        tied_queries = _Rows(queries.values, queries.indices[is_tied])
        neighbors[is_tied], distances[is_tied] = _search_with_bounds(points, tied_queries, k, False)
    return neighbors, distances


class _Float32Encoding(NamedTuple):
    """Rows are converted to float32 as (row - center) * scale."""

    center: np.ndarray
    scale: float
    relative_error: float  # of a distance estimate, relative to the sum of the two squared norms
    is_sparse: bool

    def encode_rows(self, rows: _Rows) -> np.ndarray:
        encoded = np.empty((len(rows.indices), len(self.center)), np.float32)
        _fill_encoded_rows(rows.values, rows.indices, self.center, self.scale, encoded)
        return encoded


def _choose_encoding(points: np.ndarray, queries: np.ndarray) -> _Float32Encoding:
    n_features = points.shape[1]
    sample = points[:: 1 + len(points) // 64]
    arrays = (points,) if queries is points else (points, queries)
    is_integral = all((array == np.rint(array)).all() for array in (sample, *arrays))
    is_sparse = bool(np.count_nonzero(sample) < sample.size / 8 and n_features >= _LANE_WIDTH)
    center = np.zeros(n_features) if is_sparse else sample.mean(axis=0)
    if is_integral:
        center = np.rint(center)
    radius = max(np.abs([array.max(axis=0), array.min(axis=0)] - center).max(initial=0) for array in arrays)
    if is_integral and 4 * n_features * radius**2 < 2**24:  # float32 arithmetic on small integers is exact
        return _Float32Encoding(center, 1.0, 0.0, is_sparse)
    relative_error = 2 * (n_features + 8) * float(np.finfo(np.float32).eps)
    return _Float32Encoding(center, 1 / radius if radius else 1.0, relative_error, is_sparse)


def _search_with_bounds(
    points: _Rows, queries: _Rows, k: int, exact_distances: bool
) -> tuple[np.ndarray, np.ndarray]:
    n_points = len(points.indices)
    n_queries = len(queries.indices)
    encoding = _choose_encoding(points.values, queries.values)
    encoded_points = encoding.encode_rows(points)
    point_norms = np.einsum("ij,ij->i", encoded_points, encoded_points)
    transposed_points = np.ascontiguousarray(encoded_points.T) if encoding.is_sparse else encoded_points.T

    neighbors = np.empty((n_queries, k), np.intp)
    distances = np.empty((n_queries, k))
    batch_size = max(_PRODUCTS_PER_BATCH // n_points, 64)
    product_buffer = np.empty((min(batch_size, n_queries), n_points), np.float32)
    lower_bounds, upper_bounds, lanes = np.full((3, n_points + -n_points % _LANE_WIDTH), np.inf, np.float32)
    n_lanes = 4 * k + -4 * k % _LANE_WIDTH  # with 4 lanes per neighbor, few neighbors share a lane
    buffers = _SearchBuffers(lower_bounds, upper_bounds, lanes[:n_lanes], np.empty(n_points + 1, np.uint32))
    for start in range(0, n_queries, batch_size):
        batch = slice(start, start + batch_size)
        batch_queries = _Rows(queries.values, queries.indices[batch])
        encoded_queries = encoding.encode_rows(batch_queries)
        query_norms = np.einsum("ij,ij->i", encoded_queries, encoded_queries)
        products = product_buffer[: len(encoded_queries)]
        if encoding.is_sparse:
            nonzero_columns = np.zeros(len(transposed_points) + 4, np.uint32)
            _multiply_sparse(encoded_queries, transposed_points, nonzero_columns, products)
        else:
            np.matmul(encoded_queries, transposed_points, products)
        _refine_candidates(
            products,
            point_norms,
            query_norms,
            encoding.relative_error,
            exact_distances,
            points,
            batch_queries,
            buffers,
            neighbors[batch],
            distances[batch],
        )
    return neighbors, distances


@compile_kernel
def _fill_encoded_rows(
    values: np.ndarray, indices: np.ndarray, center: np.ndarray, scale: float, out: np.ndarray
) -> None:
    for i in range(len(indices)):
        for feature in range(len(center)):
            out[i, feature] = (values[uint64(indices[i]), feature] - center[feature]) * scale


@compile_kernel
def _multiply_sparse(
    left: np.ndarray, right: np.ndarray, nonzero_columns: np.ndarray, out: np.ndarray
) -> None:
    """Compute out = left @ right, skipping the zeros of `left`. The column loop is unrolled by 4."""
    for i in range(len(left)):
        out_row = out[i]
        n_nonzero = 0
        for column in range(len(right)):
            nonzero_columns[uint64(n_nonzero)] = column
            n_nonzero += left[i, column] != 0
        for j in range(len(out_row)):
            out_row[j] = 0
        for start in range(0, n_nonzero, 4):
            column0, column1 = nonzero_columns[start], nonzero_columns[start + 1]
            column2, column3 = nonzero_columns[start + 2], nonzero_columns[start + 3]
            value0 = left[i, column0]
            value1 = left[i, column1] * (start + 1 < n_nonzero)
            value2 = left[i, column2] * (start + 2 < n_nonzero)
            value3 = left[i, column3] * (start + 3 < n_nonzero)
            for j in range(len(out_row)):
                out_row[j] += (
                    value0 * right[column0, j]
                    + value1 * right[column1, j]
                    + value2 * right[column2, j]
                    + value3 * right[column3, j]
                )


@compile_kernel
def _refine_candidates(
    products: np.ndarray,
    point_norms: np.ndarray,
    query_norms: np.ndarray,
    relative_error: float,
    exact_distances: bool,
    points: _Rows,
    queries: _Rows,
    buffers: _SearchBuffers,
    neighbors: np.ndarray,
    distances: np.ndarray,
) -> None:
    """Fill `neighbors` and `distances` from the float32 dot `products`, of shape (n_queries, n_points)."""
    lower_bounds, upper_bounds, lane_minima, candidates = buffers
    n_points = len(points.indices)
    k = neighbors.shape[1]
    lower_factor = np.float32(1 - relative_error)
    upper_factor = np.float32(1 + relative_error)
    for query in range(len(queries.indices)):
        best_distances = distances[query]
        best_indices = neighbors[query]
        query_norm = query_norms[query]
        for j in range(n_points):
            lower_bounds[j] = (query_norm + point_norms[j]) * lower_factor - np.float32(2) * products[
                query, j
            ]
            upper_bounds[j] = (query_norm + point_norms[j]) * upper_factor - np.float32(2) * products[
                query, j
            ]

        # Any k points bound the k-th distance. The minima of strided lanes are cheap, and nearly the nearest.
        _fill_with_infinity(lane_minima)
        for start in range(0, len(upper_bounds), len(lane_minima)):
            for j in range(min(len(lane_minima), len(upper_bounds) - start)):
                lane_minima[j] = min(lane_minima[j], upper_bounds[uint64(start + j)])
        threshold = np.float32(_select_kth_smallest(lane_minima, k) + _FLOAT32_UNDERFLOW)
        n_candidates = 0
        for j in range(n_points):
            candidates[uint64(n_candidates)] = j
            n_candidates += lower_bounds[j] <= threshold

        _fill_with_infinity(best_distances)
        for j in candidates[:n_candidates]:
            if upper_bounds[j] < best_distances[-1]:
                _insert_neighbor(best_distances, best_indices, np.float64(upper_bounds[j]), points.indices[j])
        threshold = np.float32(best_distances[-1] + _FLOAT32_UNDERFLOW)
        n_possible = 0
        for j in candidates[:n_candidates]:
            n_possible += lower_bounds[j] <= threshold

        if relative_error and (exact_distances or n_possible != k):
            _fill_with_infinity(best_distances)
            query_values = queries.values[queries.indices[query]]
            for j in candidates[:n_candidates]:
                if lower_bounds[j] <= threshold:
                    distance = _compute_squared_distance(points.values[points.indices[j]], query_values)
                    if distance < best_distances[-1] * _TIE_FACTOR:
                        _insert_neighbor(best_distances, best_indices, distance, points.indices[j])


@compile_helper
def _fill_with_infinity(values: np.ndarray) -> None:
    for i in range(len(values)):
        values[i] = np.inf


@compile_helper
def _insert_neighbor(distances: np.ndarray, indices: np.ndarray, distance: float, index: int) -> None:
    """Insert into the sorted `distances`, after any ties, and discard the last entry."""
    position = len(distances) - 1
    while position > 0 and distance < distances[position - 1] * _TIE_FACTOR:
        distances[position] = distances[position - 1]
        indices[position] = indices[position - 1]
        position -= 1
    distances[position] = distance
    indices[position] = index


@compile_helper
def _select_kth_smallest(values: np.ndarray, k: int) -> np.float32:
    """Quickselect without moving elements: each pivot's rank narrows the interval (low, high]."""
    low = np.float32(-np.inf)
    high = np.float32(np.inf)
    for pivot in values:
        if low < pivot < high:
            rank = np.int32(0)
            for j in range(len(values)):
                rank = np.int32(rank + (values[j] <= pivot))
            if rank < k:
                low = pivot
            else:
                high = pivot
    return high


@compile_helper
def _compute_squared_distance(a: np.ndarray, b: np.ndarray) -> float:
    """Uses two accumulators, which halves the dependency chain of the additions."""
    half = len(a) // 2
    first_sum = 0.0
    second_sum = (a[-1] - b[-1]) ** 2 if len(a) % 2 else 0.0
    for i in range(half):
        first_sum += (a[i] - b[i]) ** 2
        second_sum += (a[half + i] - b[half + i]) ** 2
    return first_sum + second_sum
