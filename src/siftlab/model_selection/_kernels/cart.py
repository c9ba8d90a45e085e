"""The predictions of scikit-learn's DecisionTreeClassifier, computed from presorted columns.

Algorithm: depth-first CART with Gini impurity. scikit-learn sorts every column at every node; here each
column is sorted once, and a split stably partitions each order. Test rows are routed while the tree grows, so
no tree is stored. Time is O(n_train * n_features * depth).

The tree is identical to scikit-learn's, ties included. That requires its xorshift generator and its order of
drawing features, its rounding of the impurity, and its rule that values within 1e-7 are equal.
"""

from typing import NamedTuple, Self

import numpy as np

from siftlab.core._kernels.jit import compile_helper, compile_kernel, int64, uint64

_VALUE_TOLERANCE = np.float32(1e-7)
_EPSILON = float(np.finfo(float).eps)


class SortedColumns(NamedTuple):
    """Arrays of shape (n_features, n_rows). Values are float32, as in scikit-learn."""

    train: np.ndarray
    order: np.ndarray  # the argsort of each row of `train`
    test: np.ndarray

    @classmethod
    def from_values(cls, train: np.ndarray, test: np.ndarray) -> Self:
        train = train.astype(np.float32, order="C")
        return cls(train, train.argsort(axis=1).astype(np.uint32), test.astype(np.float32, order="C"))


class _TreeBuffers(NamedTuple):
    features: np.ndarray  # constant features first, then those not yet drawn at this node, then the drawn
    constant_features: np.ndarray
    test_rows: np.ndarray
    goes_left: np.ndarray
    right_rows: np.ndarray
    stack: np.ndarray  # pending right children: train range, test range, number of constant features
    node_counts: np.ndarray
    left_counts: np.ndarray


def compute_leaf_counts(
    columns: SortedColumns, classes: np.ndarray, min_samples_leaf: int, rng_state: int
) -> np.ndarray:
    """Return the class counts of each test row's leaf, of shape (n_test, n_classes).

    `columns.order` is overwritten. `rng_state` is the first integer that scikit-learn draws from
    `random_state`.
    """
    n_features, n_train = columns.train.shape
    n_test = columns.test.shape[1]
    n_classes = classes.max() + 1
    buffers = _TreeBuffers(
        features=np.arange(n_features),
        constant_features=np.arange(n_features),
        test_rows=np.arange(n_test),
        goes_left=np.empty(n_train, np.uint32),
        right_rows=np.empty(n_train, np.uint32),
        stack=np.empty((n_train + 1, 5), np.int64),
        node_counts=np.empty(n_classes, np.int64),
        left_counts=np.empty(n_classes, np.int64),
    )
    leaf_counts = np.empty((n_test, n_classes))
    _grow_tree(columns, classes.astype(np.uint32), min_samples_leaf, rng_state or 1, buffers, leaf_counts)
    return leaf_counts


@compile_kernel
def _grow_tree(
    columns: SortedColumns,
    classes: np.ndarray,
    min_samples_leaf: int,
    rng_state: int,
    buffers: _TreeBuffers,
    leaf_counts: np.ndarray,
) -> None:
    """A node is the range [start, stop) of each order, and [test_start, test_stop) of `test_rows`."""
    train, order, test = columns
    features, constant_features, test_rows, goes_left, right_rows, stack, node_counts, left_counts = buffers
    n_features, n_train = train.shape
    start, stop = int64(0), n_train
    test_start, test_stop = 0, len(test_rows)
    n_inherited_constants = 0
    depth = 0
    while depth >= 0:
        size = stop - start
        for class_code in range(len(node_counts)):
            node_counts[class_code] = 0
        for position in range(start, stop):
            node_counts[classes[order[0, uint64(position)]]] += 1
        sum_of_squares = 0
        for class_code in range(len(node_counts)):
            sum_of_squares += node_counts[class_code] * node_counts[class_code]
        impurity = 1.0 - sum_of_squares / (float(size) * size)

        # Draw the features in random order (Fisher-Yates), and keep the first best split.
        best_score = -np.inf
        best_feature = -1
        split = 0
        left_impurity = right_impurity = 0.0
        n_drawn_constants = 0
        n_constants = n_inherited_constants
        undrawn_stop = n_features
        while undrawn_stop > n_constants and size >= 2 * min_samples_leaf and impurity > _EPSILON:
            rng_state = _advance_xorshift(rng_state)
            n_new_constants = n_constants - n_inherited_constants
            drawn = n_drawn_constants + rng_state % 2**31 % (
                undrawn_stop - n_new_constants - n_drawn_constants
            )
            if drawn < n_inherited_constants:
                features[drawn], features[n_drawn_constants] = features[n_drawn_constants], features[drawn]
                n_drawn_constants += 1
                continue
            drawn += n_new_constants
            feature = features[drawn]
            rows = order[feature, start:stop]
            if train[feature, rows[size - 1]] <= train[feature, rows[0]] + _VALUE_TOLERANCE:
                features[drawn], features[n_constants] = features[n_constants], feature
                n_constants += 1
                continue
            undrawn_stop -= 1
            features[drawn], features[undrawn_stop] = features[undrawn_stop], feature
            score, n_left, impurities = _find_best_split(
                train[feature],
                rows,
                classes,
                node_counts,
                left_counts,
                sum_of_squares,
                min_samples_leaf,
                best_score,
            )
            if n_left:
                best_score = score
                best_feature = feature
                split = start + n_left
                left_impurity, right_impurity = impurities
        for index in range(n_constants):
            if index < n_inherited_constants:
                features[index] = constant_features[index]
            else:
                constant_features[index] = features[index]

        gain = impurity - (stop - split) / size * right_impurity - (split - start) / size * left_impurity
        if best_feature < 0 or size / n_train * gain + _EPSILON < 0:
            for position in range(test_start, test_stop):
                for class_code in range(len(node_counts)):
                    leaf_counts[test_rows[position], class_code] = node_counts[class_code]
            depth -= 1
            node = stack[max(depth, 0)]
            start, stop = node[0], node[1]
            test_start, test_stop = node[2], node[3]
            n_inherited_constants = node[4]
            continue

        rows = order[best_feature]
        values = train[best_feature]
        threshold = np.float64(values[rows[split - 1]]) / 2 + np.float64(values[rows[split]]) / 2
        test_split = test_start
        for position in range(test_start, test_stop):
            row = test_rows[position]
            test_rows[position], test_rows[test_split] = test_rows[test_split], row
            if np.float64(test[best_feature, row]) <= threshold:
                test_split += 1
        for position in range(start, stop):
            goes_left[rows[position]] = position < split
        for index in range(
            n_features
        ):  # constant features are skipped, except feature 0, which lists the rows
            if index >= n_constants or features[index] == 0:
                _partition_rows(order[features[index], start:stop], goes_left, right_rows)
        node = stack[depth]
        node[0], node[1] = split, stop
        node[2], node[3] = test_split, test_stop
        node[4] = n_constants
        depth += 1
        stop = split
        test_stop = test_split
        n_inherited_constants = n_constants


@compile_helper
def _advance_xorshift(state: int) -> int:
    state ^= state << 13 & 0xFFFF_FFFF
    state ^= state >> 17
    return state ^ (state << 5 & 0xFFFF_FFFF)


@compile_helper
def _find_best_split(
    values: np.ndarray,
    rows: np.ndarray,
    classes: np.ndarray,
    node_counts: np.ndarray,
    left_counts: np.ndarray,
    sum_of_squares: int,
    min_samples_leaf: int,
    best_score: float,
) -> tuple[float, int, tuple[float, float]]:
    """Return (score, left size, both impurities) of the best split above `best_score`, or left size 0."""
    for class_code in range(len(left_counts)):
        left_counts[class_code] = 0
    left_squares = 0  # the sum of squared class counts on the left
    cross_products = 0  # the dot product of left_counts and node_counts
    best_n_left = 0
    best_impurities = 0.0, 0.0
    for position in range(len(rows) - min_samples_leaf):
        class_code = classes[rows[position]]
        left_squares += 2 * left_counts[class_code] + 1
        cross_products += node_counts[class_code]
        left_counts[class_code] += 1
        is_distinct = values[rows[position + 1]] > values[rows[position]] + _VALUE_TOLERANCE
        if position + 1 >= min_samples_leaf and is_distinct:
            n_left = position + 1.0
            n_right = len(rows) - n_left
            right_squares = sum_of_squares - 2 * cross_products + left_squares
            left_impurity = 1.0 - left_squares / (n_left * n_left)
            right_impurity = 1.0 - right_squares / (n_right * n_right)
            score = -n_right * right_impurity - n_left * left_impurity
            if score > best_score:
                best_score = score
                best_n_left = position + 1
                best_impurities = left_impurity, right_impurity
    return best_score, best_n_left, best_impurities


@compile_helper
def _partition_rows(rows: np.ndarray, goes_left: np.ndarray, right_rows: np.ndarray) -> None:
    """Stably partition `rows` in place, with `right_rows` as a buffer."""
    n_left = 0
    for position in range(len(rows)):
        row = rows[position]
        rows[uint64(n_left)] = row
        right_rows[uint64(position - n_left)] = row
        n_left += int64(goes_left[row])
    for position in range(len(rows) - n_left):
        rows[uint64(n_left + position)] = right_rows[position]
