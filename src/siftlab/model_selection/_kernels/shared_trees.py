"""CART predictions for many feature subsets at once.

Algorithm. Trees on similar subsets share their upper nodes. At each node, the best Gini split of every
feature is computed once; each subset takes the best split among its own features; and subsets that take the
same split share its children. Ties go to the lower feature index and the lower threshold, so a tree depends
only on its subset. A child that no test row reaches is not grown.

Data structures. A node holds its training rows, presorted by each feature that its subsets still use. Nodes
wait on an explicit stack.

Complexity. O(n_train * n_features * depth) per distinct tree, and far less in total if the trees share nodes.
"""

import numpy as np

from siftlab.core._kernels.jit import compile_helper, compile_kernel, uint64

_SCORE_TOLERANCE = 1e-9


def predict_with_trees(
    X_train: np.ndarray,
    y_train: np.ndarray,
    X_test: np.ndarray,
    masks: np.ndarray,
    min_samples_split: int,
    min_samples_leaf: int,
) -> np.ndarray:
    """Return classes of shape (n_subsets, n_test), for boolean `masks` of shape (n_subsets, n_features).

    A node is split if it has at least `min_samples_split` rows and some split lowers its impurity and
    leaves `min_samples_leaf` rows on each side.
    """
    train_columns = np.ascontiguousarray(X_train.T)
    predictions = np.empty((len(masks), len(X_test)), np.int64)
    _grow_trees(
        train_columns,
        train_columns.argsort(axis=1).astype(np.uint32),
        y_train.astype(np.uint32),
        int(y_train.max()) + 1,
        np.ascontiguousarray(X_test.T),
        np.ascontiguousarray(masks.T),
        min_samples_split,
        min_samples_leaf,
        predictions,
    )
    return predictions


@compile_kernel
def _grow_trees(
    train: np.ndarray,
    root_orders: np.ndarray,
    classes: np.ndarray,
    n_classes: int,
    test: np.ndarray,
    masks: np.ndarray,
    min_samples_split: int,
    min_samples_leaf: int,
    predictions: np.ndarray,
) -> None:
    """`train`, `root_orders`, `test` and `masks` have one row per feature."""
    n_features, n_train = train.shape
    reciprocals = np.empty(n_train + 1)
    for size in range(1, n_train + 1):
        reciprocals[size] = 1 / size
    node_counts = np.empty(n_classes, np.int64)
    left_counts = np.empty(n_classes, np.int64)
    is_in_child = np.empty(n_train, np.uint8)
    scores = np.empty(n_features)
    left_sizes = np.empty(n_features, np.int64)
    split_positions = np.empty(masks.shape[1], np.int64)
    stack = [
        (root_orders, n_train, np.arange(n_features), np.arange(masks.shape[1]), np.arange(test.shape[1]))
    ]
    while stack:
        orders, size, features, subsets, test_rows = stack.pop()
        majority = _count_classes(orders[0, :size], classes, node_counts)
        can_split = size >= min_samples_split and node_counts[majority] < size
        for position in range(len(features)):
            scores[position], left_sizes[position] = 0.0, -1
            if can_split:
                scores[position], left_sizes[position] = _find_best_split(
                    train[features[position]],
                    orders[position, :size],
                    classes,
                    node_counts,
                    left_counts,
                    reciprocals,
                    min_samples_leaf,
                )

        for subset in subsets:
            best_score = 0.0
            split_positions[subset] = -1
            for position in range(len(features)):
                if scores[position] > best_score + _SCORE_TOLERANCE and masks[features[position], subset]:
                    best_score = scores[position]
                    split_positions[subset] = position
            if split_positions[subset] < 0:
                for row in test_rows:
                    predictions[subset, row] = majority

        for first_subset in subsets:
            position = split_positions[first_subset]
            if position < 0:
                continue
            group = _pop_group(subsets, split_positions, position)
            kept_positions = _list_used_features(features, left_sizes, masks, group)
            feature = features[position]
            rows = orders[position, :size]
            n_left = left_sizes[position]
            threshold = (train[feature, rows[n_left - 1]] + train[feature, rows[n_left]]) / 2
            for is_left in (True, False):
                child_test_rows = _filter_test_rows(test_rows, test[feature], threshold, is_left)
                if len(child_test_rows) == 0:
                    continue
                child_rows = rows[:n_left] if is_left else rows[n_left:]
                child_majority = _count_classes(child_rows, classes, left_counts)
                if len(child_rows) < min_samples_split or left_counts[child_majority] == len(child_rows):
                    for subset in group:
                        for row in child_test_rows:
                            predictions[subset, row] = child_majority
                    continue
                for rank in range(size):
                    is_in_child[rows[rank]] = (rank < n_left) == is_left
                child_features = np.empty(len(kept_positions), np.int64)
                child_orders = np.empty((len(kept_positions), len(child_rows) + 1), np.uint32)
                for index, kept in enumerate(kept_positions):
                    child_features[index] = features[kept]
                    _filter_order(orders[kept, :size], is_in_child, child_orders[index])
                stack.append((child_orders, len(child_rows), child_features, group, child_test_rows))


@compile_helper
def _count_classes(rows: np.ndarray, classes: np.ndarray, counts: np.ndarray) -> int:
    """Fill `counts`, and return the most frequent class; the lowest on a tie."""
    for class_code in range(len(counts)):
        counts[class_code] = 0
    for row in rows:
        counts[classes[row]] += 1
    majority = 0
    for class_code in range(len(counts)):
        if counts[class_code] > counts[majority]:
            majority = class_code
    return majority


@compile_helper
def _find_best_split(
    values: np.ndarray,
    rows: np.ndarray,
    classes: np.ndarray,
    node_counts: np.ndarray,
    left_counts: np.ndarray,
    reciprocals: np.ndarray,
    min_samples_leaf: int,
) -> tuple[float, int]:
    """Return the largest decrease of size * impurity, and the size of its left child; -1 if constant."""
    size = len(rows)
    value = values[rows[0]]
    last_value = values[rows[size - 1]]
    if value == last_value:
        return 0.0, -1
    node_squares = 0
    for class_code in range(len(node_counts)):
        left_counts[class_code] = 0
        node_squares += node_counts[class_code] * node_counts[class_code]
    left_squares = 0
    cross_products = 0  # the dot product of left_counts and node_counts
    best_score = unsplit_score = node_squares * reciprocals[size]
    best_n_left = 0
    for n_left in range(1, size - min_samples_leaf + 1):
        class_code = classes[rows[uint64(n_left - 1)]]
        left_squares += 2 * left_counts[class_code] + 1
        cross_products += node_counts[class_code]
        left_counts[class_code] += 1
        next_value = values[rows[uint64(n_left)]]
        right_squares = node_squares - 2 * cross_products + left_squares
        score = (
            left_squares * reciprocals[uint64(n_left)] + right_squares * reciprocals[uint64(size - n_left)]
        )
        if (score > best_score + _SCORE_TOLERANCE) & (next_value > value) & (n_left >= min_samples_leaf):
            best_score = score
            best_n_left = n_left
        value = next_value
        if value == last_value:
            break
    return best_score - unsplit_score, best_n_left


@compile_helper
def _pop_group(subsets: np.ndarray, split_positions: np.ndarray, position: int) -> np.ndarray:
    """Return the subsets that split at `position`, and mark them as handled."""
    group = np.empty(len(subsets), np.int64)
    count = 0
    for subset in subsets:
        if split_positions[subset] == position:
            split_positions[subset] = -1
            group[count] = subset
            count += 1
    return group[:count]


@compile_helper
def _list_used_features(
    features: np.ndarray, left_sizes: np.ndarray, masks: np.ndarray, group: np.ndarray
) -> np.ndarray:
    """Return the positions of the non-constant features that belong to some subset in `group`."""
    positions = np.empty(len(features), np.int64)
    count = 0
    for position in range(len(features)):
        if left_sizes[position] >= 0:
            for subset in group:
                if masks[features[position], subset]:
                    positions[count] = position
                    count += 1
                    break
    return positions[:count]


@compile_helper
def _filter_test_rows(
    test_rows: np.ndarray, values: np.ndarray, threshold: float, is_left: bool
) -> np.ndarray:
    kept = np.empty(len(test_rows), np.int64)
    count = 0
    for row in test_rows:
        kept[count] = row
        count += (values[row] < threshold) == is_left
    return kept[:count]


@compile_helper
def _filter_order(rows: np.ndarray, is_kept: np.ndarray, out: np.ndarray) -> None:
    """Copy the kept rows in order. The loop is branchless, so `out` needs one spare entry."""
    count = uint64(0)
    for row in rows:
        out[count] = row
        count += uint64(is_kept[row])
