"""The dependency on one column. Each neighborhood is an interval of its sorted distinct values (levels).

Prefix sums over the levels give the label counts of any interval in O(n_labels) time.
"""

import numpy as np

from siftlab.core._kernels.jit import compile_helper, compile_kernel, int64
from siftlab.multilabel._kernels.neighborhood.columns import StandardizedColumn
from siftlab.multilabel._kernels.neighborhood.labels import PackedLabels, count_agreements
from siftlab.multilabel._kernels.neighborhood.rules import (
    GAP,
    TIE_FACTOR,
    NeighborhoodRule,
    compute_gap_threshold,
    is_boundary,
)


def compute_label_dependencies(
    column: StandardizedColumn,
    labels: PackedLabels,
    positive_counts: np.ndarray,
    rule: NeighborhoodRule,
    threshold: float,
) -> np.ndarray:
    """Return each label's dependency. The sums stop early once their mean exceeds `threshold`."""
    n_rows, n_labels = labels.matrix.shape
    levels, cumulative_rows, cumulative_positives = _compute_prefix_sums(
        column.values, column.nonzero_rows, labels.matrix, positive_counts
    )
    sums = np.zeros(n_labels)
    max_sum = threshold * n_rows * n_labels * TIE_FACTOR
    _sum_agreement_rates(
        levels, cumulative_rows, cumulative_positives, column.cap, labels.strict_classes, *rule, max_sum, sums
    )
    return sums / n_rows


@compile_kernel
def _compute_prefix_sums(
    values: np.ndarray, nonzero_rows: np.ndarray, Y: np.ndarray, positive_counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the sorted distinct values, and the number of rows and of positive labels below each."""
    n_rows, n_labels = Y.shape
    n_nonzero = len(nonzero_rows)
    levels = np.empty(n_nonzero + 1)
    cumulative_rows = np.zeros(n_nonzero + 2, np.int64)
    cumulative_positives = np.empty((n_nonzero + 2, n_labels), np.int64)
    zero_positives = np.empty(n_labels, np.int64)
    for label in range(n_labels):
        cumulative_positives[0, label] = 0
        zero_positives[label] = positive_counts[label]
    n_negative = 0
    for row in nonzero_rows:
        n_negative += values[row] < 0
        for label in range(n_labels):
            zero_positives[label] -= Y[row, label]

    # Visit the nonzero rows in order, with all zero rows as one step between the negative and the positive.
    n_levels = 0
    for step in range(n_nonzero + 1):
        is_zero = step == n_negative
        if is_zero and n_nonzero == n_rows:
            continue
        row = 0 if is_zero else nonzero_rows[step - (step > n_negative)]
        value = 0.0 if is_zero else values[row]
        if n_levels == 0 or value != levels[n_levels - 1]:
            levels[n_levels] = value
            n_levels += 1
            cumulative_rows[n_levels] = cumulative_rows[n_levels - 1]
            for label in range(n_labels):
                cumulative_positives[n_levels, label] = cumulative_positives[n_levels - 1, label]
        cumulative_rows[n_levels] += n_rows - n_nonzero if is_zero else 1
        for label in range(n_labels):
            cumulative_positives[n_levels, label] += zero_positives[label] if is_zero else Y[row, label]
    return levels[:n_levels], cumulative_rows[: n_levels + 1], cumulative_positives[: n_levels + 1]


@compile_kernel
def _sum_agreement_rates(
    levels: np.ndarray,
    cumulative_rows: np.ndarray,
    cumulative_positives: np.ndarray,
    cap: float,
    strict_classes: np.ndarray,
    kind: int,
    n_neighbors: int,
    is_strict: bool,
    max_sum: float,
    sums: np.ndarray,
) -> None:
    """Add each row's agreement rate to `sums`, per label. Stop once the total exceeds `max_sum`."""
    rule = NeighborhoodRule(kind, n_neighbors, is_strict)
    total_lower_bound = 0
    for level in range(len(levels)):
        start, stop = _find_interval(levels, cumulative_rows, level, cap, rule)
        n_at_level = cumulative_rows[level + 1] - cumulative_rows[level]
        n_in_interval = cumulative_rows[stop] - cumulative_rows[start]
        level_agreements = 0
        for label in range(len(sums)):
            interval_positives = cumulative_positives[stop, label] - cumulative_positives[start, label]
            n_positive = cumulative_positives[level + 1, label] - cumulative_positives[level, label]
            per_positive = count_agreements(
                int64(1), interval_positives, n_in_interval, strict_classes[label]
            )
            per_negative = count_agreements(
                int64(0), interval_positives, n_in_interval, strict_classes[label]
            )
            n_agreements = n_positive * per_positive + (n_at_level - n_positive) * per_negative
            sums[label] += n_agreements / (n_in_interval - 1)
            level_agreements += n_agreements
        total_lower_bound += level_agreements // (n_in_interval - 1)
        if total_lower_bound > max_sum:
            break


@compile_helper
def _find_interval(
    levels: np.ndarray, cumulative_rows: np.ndarray, level: int, cap: float, rule: NeighborhoodRule
) -> tuple[int, int]:
    """Return the half-open range of levels that form the neighborhood of the rows at `level`."""
    n_levels = len(levels)
    has_duplicates = cumulative_rows[level + 1] - cumulative_rows[level] > 1
    max_difference = max(levels[level] - levels[0], levels[n_levels - 1] - levels[level])
    farthest = min(max_difference * max_difference, cap)
    start = level
    stop = level + 1
    stride = 1
    radius = 0.0
    gap_threshold = 0.0
    while start > 0 or stop < n_levels:
        next_start = max(start - stride, 0)
        next_stop = min(stop + stride, n_levels)
        left = levels[level] - levels[next_start]
        right = levels[next_stop - 1] - levels[level]
        left = min(left * left, cap) if start > 0 else np.inf
        right = min(right * right, cap) if stop < n_levels else np.inf
        next_distance = min(left, right)
        if rule.kind == GAP and stop - start == 1:
            nearest = 0.0 if has_duplicates else next_distance
            gap_threshold = compute_gap_threshold(nearest, farthest, cumulative_rows[-1])
        size = cumulative_rows[stop] - cumulative_rows[start] - 1
        if not is_boundary(rule, size, radius, next_distance, gap_threshold):
            radius = next_distance if next_distance > radius else radius
            if left <= right:
                start = next_start
            else:
                stop = next_stop
            # The gap rule accepts every row within the threshold of a neighbor, which allows galloping
            # search.
            if rule.kind == GAP and stop - start > 8:
                stride *= 2
        elif stride == 1:
            break
        else:
            stride = 1
    return start, stop
