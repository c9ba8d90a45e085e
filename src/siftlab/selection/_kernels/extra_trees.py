"""Impurity importance from extremely randomized trees (Geurts et al., 2006), without storing the trees.

Algorithm. Each tree is grown depth-first on a subsample without replacement. A node draws columns until
`max_features` of them give a valid split, each by one random feature and one uniform threshold, so a column
of high cardinality has no advantage. The best split credits its column with the decrease in weighted squared
error, minus twice the expected decrease for an irrelevant column, clipped at 0.

Data structures. A tree's row indices are partitioned in place, and the pending nodes are a stack of
boundaries between adjacent slices. Outputs are sparse, so a row of a one-hot target costs O(1).

Complexity. O(n_trees * max_features * n * log n) expected time for n rows per tree, and O(n) memory.
"""

from typing import NamedTuple

import numpy as np

from siftlab.core._kernels.jit import compile_helper, compile_kernel, int64
from siftlab.core._kernels.rng import draw_integer

N_THRESHOLDS = 1024
MAX_DRAWS_PER_CANDIDATE = 4  # limits the search for columns that vary within a node


class ForestSettings(NamedTuple):
    n_trees: int
    rows_per_tree: int
    max_features: int
    min_samples_split: int


class _Outputs(NamedTuple):
    indices: np.ndarray  # (n_rows, max_nonzero)
    weighted_values: np.ndarray  # (n_rows, max_nonzero)
    weighted_squares: np.ndarray  # (n_rows,)
    weights: np.ndarray


class _Buffers(NamedTuple):
    column_pool: np.ndarray  # a permutation of the candidate columns
    row_pool: np.ndarray  # a permutation of all rows
    rows: np.ndarray
    boundaries: np.ndarray
    values: np.ndarray
    child_rows: np.ndarray
    node_sums: np.ndarray  # (n_outputs,)
    child_sums: np.ndarray


def compute_split_gains(
    features: np.ndarray,
    offsets: np.ndarray,
    columns: np.ndarray,
    sparse_outputs: tuple[np.ndarray, np.ndarray],
    weights: np.ndarray,
    settings: ForestSettings,
    rng_state: np.ndarray,
) -> np.ndarray:
    """Return the mean importance per tree of each of `columns`.

    `features` has shape (n_encoded, n_rows), and column c is `features[offsets[c]:offsets[c + 1]]`.
    `sparse_outputs` holds the indices and values of each row's non-zero outputs.
    """
    indices, values = sparse_outputs
    weighted_values = values * weights[:, None]
    # cumsum fixes the order of summation, which sum leaves to the processor.
    weighted_squares = (weighted_values * values).cumsum(axis=1)[:, -1].copy()
    n_rows = settings.rows_per_tree
    buffers = _Buffers(
        column_pool=np.arange(len(columns)),
        row_pool=np.arange(len(weights)),
        rows=np.empty(n_rows, np.uint32),
        boundaries=np.empty(n_rows + 2, np.int64),
        values=np.empty(n_rows, np.float32),
        child_rows=np.empty(n_rows, np.uint32),
        node_sums=np.empty(indices.max() + 1),
        child_sums=np.empty(indices.max() + 1),
    )
    gains = np.zeros(len(columns))
    outputs = _Outputs(indices, weighted_values, weighted_squares, weights)
    _grow_trees(features, offsets, columns, outputs, settings, rng_state, buffers, gains)
    return gains / settings.n_trees


@compile_helper
def _draw_without_replacement(pool: np.ndarray, n_drawn: int, rng_state: np.ndarray) -> int:
    """Perform one step of a Fisher-Yates shuffle, and return the new `pool[n_drawn]`."""
    other = n_drawn + draw_integer(rng_state, len(pool) - n_drawn)
    pool[n_drawn], pool[other] = pool[other], pool[n_drawn]
    return pool[n_drawn]


@compile_kernel
def _grow_trees(
    features: np.ndarray,
    offsets: np.ndarray,
    columns: np.ndarray,
    outputs: _Outputs,
    settings: ForestSettings,
    rng_state: np.ndarray,
    buffers: _Buffers,
    gains: np.ndarray,
) -> None:
    indices, weighted_values, weighted_squares, weights = outputs
    column_pool, row_pool, rows, boundaries, values, child_rows, node_sums, child_sums = buffers
    n_outputs, max_nonzero = len(node_sums), indices.shape[1]
    max_draws = min(len(column_pool), MAX_DRAWS_PER_CANDIDATE * settings.max_features)
    for _ in range(settings.n_trees):
        for i in range(len(rows)):
            rows[i] = _draw_without_replacement(row_pool, i, rng_state)
        boundaries[0] = 0
        boundaries[1] = len(rows)
        n_pending = 1
        while n_pending:
            start, stop = boundaries[n_pending - 1], boundaries[n_pending]
            n_pending -= 1
            size = stop - start
            if size < settings.min_samples_split:
                continue
            node = rows[start:stop]
            node_weight = 0.0
            squared_error = 0.0
            for output in range(n_outputs):
                node_sums[output] = 0.0
            for row in node:
                node_weight += weights[row]
                squared_error += weighted_squares[row]
                for k in range(max_nonzero):
                    node_sums[indices[row, k]] += weighted_values[row, k]
            node_term = 0.0
            for output in range(n_outputs):
                node_term += node_sums[output] ** 2 / node_weight
            squared_error -= node_term
            if squared_error < 1e-9 * node_weight:
                continue

            best_gain, best_candidate, best_feature, best_threshold = -1.0, -1, 0, np.float32(0)
            n_valid = 0
            for n_drawn in range(max_draws):
                candidate = _draw_without_replacement(column_pool, n_drawn, rng_state)
                column = columns[candidate]
                feature = offsets[column] + draw_integer(rng_state, offsets[column + 1] - offsets[column])
                low, high = np.float32(np.inf), np.float32(-np.inf)
                for i in range(size):
                    value = features[feature, node[i]]
                    values[i] = value
                    low = value if value < low else low
                    high = value if value > high else high
                if low == high:
                    continue
                fraction = draw_integer(rng_state, int64(N_THRESHOLDS)) / N_THRESHOLDS
                threshold = np.float32(np.float64(low) + np.float64(high - low) * fraction)
                sums_lower_child = high < -low  # features are centered, so that child is likely the smaller
                child_size = 0
                for i in range(size):
                    child_rows[child_size] = node[i]
                    child_size += (values[i] <= threshold) == sums_lower_child
                if child_size == 0 or child_size == size:
                    continue
                child_weight = 0.0
                for output in range(n_outputs):
                    child_sums[output] = 0.0
                for i in range(child_size):
                    row = child_rows[i]
                    child_weight += weights[row]
                    for k in range(max_nonzero):
                        child_sums[indices[row, k]] += weighted_values[row, k]
                child_term, sibling_term = 0.0, 0.0
                for output in range(n_outputs):
                    child_term += child_sums[output] ** 2
                    sibling_term += (node_sums[output] - child_sums[output]) ** 2
                gain = child_term / child_weight + sibling_term / (node_weight - child_weight) - node_term
                if gain > best_gain:
                    best_gain, best_candidate, best_feature, best_threshold = (
                        gain,
                        candidate,
                        feature,
                        threshold,
                    )
                n_valid += 1
                if n_valid == settings.max_features:
                    break
            if best_candidate < 0:
                continue

            gains[best_candidate] += max(best_gain - 2 * squared_error / (size - 1), 0.0)
            n_lower = 0
            for i in range(size):  # a partition without branches
                row = node[i]
                node[i] = node[n_lower]
                node[n_lower] = row
                n_lower += features[best_feature, row] <= best_threshold
            boundaries[n_pending + 1] = start + n_lower
            boundaries[n_pending + 2] = stop
            n_pending += 2
