"""Optimize one rule by greedy coordinate ascent on covered weight minus a complexity penalty.

Algorithm. Each iteration solves the best condition on every column exactly, with the other conditions fixed,
and applies the one change (add, replace or drop a condition) of largest gain. For a numeric column that is a
maximum-subarray problem over the bins; for a nominal column each category is decided independently.

Data structures. `codes` has shape (n_rows, n_columns) and numbers bins or categories from 1, with 0 for a
missing value. A rule is a mask `is_allowed[column, code]` and `complexities[column]`, which is 0 for no
condition, 1 for the simplest kind, and more for each further part. `smoothing[column, code]` distributes a
row over the neighboring bins, so a row near a threshold has a fractional membership in the rule.

Complexity. An iteration takes O(n_rows * n_conditions + n_covered * n_columns + n_columns * n_bins**2) time.
"""

from typing import NamedTuple

import numpy as np

from siftlab.core._kernels.jit import compile_helper, compile_kernel, uint64

SECOND_BOUND_COMPLEXITY = 0.7
EXTRA_VALUE_COMPLEXITY = 0.3  # of each category after the first, and of "or missing"


class SearchTable(NamedTuple):
    codes: np.ndarray
    n_codes: np.ndarray  # (n_columns,), including the missing code
    is_nominal: np.ndarray
    smoothing: np.ndarray  # (n_columns, max_bins, max_bins); rows sum to 1
    category_penalties: np.ndarray  # (n_columns,): the minimum penalty for naming one category


class AscentBuffers(NamedTuple):
    histograms: np.ndarray  # (n_columns, max_codes): weight of the rows that satisfy all other conditions
    code_memberships: np.ndarray  # (n_conditions, max_codes)
    smoothed_histogram: np.ndarray
    used_columns: np.ndarray
    candidate_mask: np.ndarray
    best_mask: np.ndarray
    row_weights: np.ndarray  # (n_rows,)
    inside_rows: np.ndarray  # the rows that violate no condition
    boundary_rows: np.ndarray  # the rows that violate exactly one
    violated_columns: np.ndarray


def allocate_ascent_buffers(n_rows: int, n_columns: int, max_codes: int) -> AscentBuffers:
    return AscentBuffers(
        histograms=np.zeros((n_columns, max_codes)),
        code_memberships=np.zeros((n_columns, max_codes)),
        smoothed_histogram=np.zeros(max_codes),
        used_columns=np.zeros(n_columns, np.uint64),
        candidate_mask=np.zeros(max_codes, bool),
        best_mask=np.zeros(max_codes, bool),
        row_weights=np.zeros(n_rows),
        inside_rows=np.zeros(n_rows, np.uint64),
        boundary_rows=np.zeros(n_rows, np.uint64),
        violated_columns=np.zeros(n_rows, np.uint64),
    )


@compile_helper
def _find_best_interval(
    histogram: np.ndarray, n_codes: int, penalty: float, mask: np.ndarray
) -> tuple[float, float]:
    """Write the best range of bins to `mask`, and return its penalized weight and its complexity."""
    best_weight, complexity = -np.inf, 0.0
    first_code, last_code = 1, 0
    prefix_sum = 0.0
    min_prefix_sum, min_prefix_code = np.inf, 0  # over the ranges that start after the first bin
    for code in range(1, n_codes):
        if code > 1 and prefix_sum < min_prefix_sum:
            min_prefix_sum, min_prefix_code = prefix_sum, code
        prefix_sum += histogram[code]
        if prefix_sum > best_weight:
            best_weight, complexity = prefix_sum, 1.0
            first_code, last_code = 1, code
        extra_complexity = SECOND_BOUND_COMPLEXITY * (code < n_codes - 1)
        weight = prefix_sum - min_prefix_sum - extra_complexity * penalty
        if weight > best_weight:
            best_weight, complexity = weight, 1 + extra_complexity
            first_code, last_code = min_prefix_code, code
    includes_missing = histogram[0] > EXTRA_VALUE_COMPLEXITY * penalty
    if includes_missing:
        best_weight += histogram[0] - EXTRA_VALUE_COMPLEXITY * penalty
        complexity += EXTRA_VALUE_COMPLEXITY
    if histogram[0] > max(best_weight, 0.0):
        best_weight, complexity = histogram[0], 1.0
        first_code, last_code = 1, 0
        includes_missing = True
    for code in range(n_codes):
        mask[code] = first_code <= code <= last_code
    mask[0] = includes_missing
    return best_weight - penalty, complexity


@compile_helper
def _find_best_subset(
    histogram: np.ndarray, n_codes: int, penalty: float, min_category_penalty: float, mask: np.ndarray
) -> tuple[float, float]:
    """As `_find_best_interval`, for a condition that lists either its included or its excluded categories."""
    category_penalty = max(EXTRA_VALUE_COMPLEXITY * penalty, min_category_penalty)
    total_weight = 0.0
    inclusion_gain, n_included = 0.0, 0
    exclusion_gain, n_excluded = 0.0, 0
    for code in range(n_codes):
        total_weight += histogram[code]
        if histogram[code] > category_penalty:
            inclusion_gain += histogram[code] - category_penalty
            n_included += 1
        elif histogram[code] < -category_penalty:
            exclusion_gain += -histogram[code] - category_penalty
            n_excluded += 1
    lists_included = inclusion_gain >= total_weight + exclusion_gain
    for code in range(n_codes):
        mask[code] = (
            histogram[code] > category_penalty if lists_included else histogram[code] >= -category_penalty
        )
    n_listed = n_included if lists_included else n_excluded
    if n_listed == 0:
        return -np.inf, 0.0
    base_complexity = 1 - EXTRA_VALUE_COMPLEXITY
    weight = max(inclusion_gain, total_weight + exclusion_gain) - base_complexity * penalty
    return weight, base_complexity + n_listed * category_penalty / penalty


@compile_helper
def _compute_code_memberships(
    table: SearchTable, is_allowed: np.ndarray, complexities: np.ndarray, buffers: AscentBuffers
) -> int:
    """Fill `used_columns` and `code_memberships`, and return the number of conditions."""
    n_conditions = 0
    for column in range(len(complexities)):
        if complexities[column] == 0:
            continue
        for code in range(table.n_codes[column]):
            membership = 0.0
            if table.is_nominal[column]:
                membership += is_allowed[column, code]
            else:
                for other_code in range(table.n_codes[column]):
                    membership += table.smoothing[column, code, other_code] * is_allowed[column, other_code]
            buffers.code_memberships[n_conditions, code] = membership
        buffers.used_columns[n_conditions] = column
        n_conditions += 1
    return n_conditions


@compile_helper
def _build_histograms(
    table: SearchTable,
    weights: np.ndarray,
    n_conditions: int,
    memberships: np.ndarray,
    buffers: AscentBuffers,
) -> float:
    """Fill `histograms` and each row's membership in the rule, and return the rule's weight."""
    codes, histograms, row_weights = table.codes, buffers.histograms, buffers.row_weights
    code_memberships, used_columns = buffers.code_memberships, buffers.used_columns
    n_rows, n_columns = codes.shape
    for column in range(n_columns):
        for code in range(table.n_codes[column]):
            histograms[column, code] = 0.0

    # Sort the rows by their number of violated conditions without branching, which would be mispredicted.
    inside_rows, boundary_rows, violated_columns = (
        buffers.inside_rows,
        buffers.boundary_rows,
        buffers.violated_columns,
    )
    n_inside, n_boundary = uint64(0), uint64(0)
    for row in range(n_rows):
        membership = 1.0  # the product over the conditions that the row does not violate
        n_violations = 0
        violated_column = uint64(0)
        for j in range(n_conditions):
            factor = code_memberships[j, codes[row, used_columns[j]]]
            is_violated = factor == 0
            n_violations += is_violated
            violated_column += uint64(is_violated) * used_columns[j]
            membership *= factor + is_violated
        memberships[row] = membership * (n_violations == 0)
        row_weights[row] = membership * weights[row]
        inside_rows[n_inside] = row
        boundary_rows[n_boundary] = row
        violated_columns[n_boundary] = violated_column
        n_inside += uint64((n_violations == 0) & (weights[row] != 0))
        n_boundary += uint64(n_violations == 1)

    for i in range(n_boundary):
        row, violated_column = boundary_rows[i], violated_columns[i]
        histograms[violated_column, codes[row, violated_column]] += row_weights[row]
    total_weight = 0.0
    for i in range(n_inside):
        row = inside_rows[i]
        weight = row_weights[row]
        total_weight += weight
        for column in range(n_columns):
            histograms[column, codes[row, column]] += weight
        for j in range(n_conditions):  # a column's histogram excludes the factor of its own condition
            code = codes[row, used_columns[j]]
            histograms[used_columns[j], code] += weight / code_memberships[j, code] - weight
    return total_weight


@compile_kernel
def discount_covered_rows(
    codes: np.ndarray,
    is_allowed: np.ndarray,
    complexities: np.ndarray,
    memberships: np.ndarray,
    availability: np.ndarray,
) -> None:
    """Multiply `availability` by the fraction of each row that the rule leaves uncovered.

    A row just inside a smoothed bound counts as fully covered, or it would reward a duplicate rule.
    """
    columns = complexities.nonzero()[0]
    for row in range(len(codes)):
        if memberships[row] != 0:
            is_covered = True
            for column in columns:
                is_covered &= is_allowed[column, codes[row, column]]
            availability[row] *= (1 - memberships[row]) * (not is_covered)


@compile_kernel
def optimize_rule(
    table: SearchTable,
    weights: np.ndarray,
    penalty: float,
    max_conditions: int,
    tabu_column: int,
    is_allowed: np.ndarray,
    complexities: np.ndarray,
    memberships: np.ndarray,
    buffers: AscentBuffers,
) -> float:
    """Update the rule in place until no single change improves it, and return its penalized weight.

    The first iteration skips `tabu_column` (-1 for none), so a dropped condition is not restored at once.
    `memberships` receives each row's fractional membership in the final rule.
    """
    smoothed, candidate_mask, best_mask = (
        buffers.smoothed_histogram,
        buffers.candidate_mask,
        buffers.best_mask,
    )
    smoothing = table.smoothing
    while True:
        n_conditions = _compute_code_memberships(table, is_allowed, complexities, buffers)
        rule_weight = _build_histograms(table, weights, n_conditions, memberships, buffers)
        best_gain, best_column, best_complexity = 1e-6 * penalty, -1, 0.0
        for column in range(len(complexities)):
            if column == tabu_column or (complexities[column] == 0 and n_conditions >= max_conditions):
                continue
            histogram, n_codes = buffers.histograms[column], table.n_codes[column]
            unconditional_weight = 0.0
            positive_weight = 0.0
            for code in range(n_codes):
                unconditional_weight += histogram[code]
                positive_weight += max(histogram[code], 0.0)
                smoothed[code] = 0.0
            current_value = rule_weight - penalty * complexities[column]
            if max(unconditional_weight, positive_weight - penalty) - current_value <= best_gain:
                continue  # not even the best subset of codes would be the best change
            if table.is_nominal[column]:
                value, complexity = _find_best_subset(
                    histogram, n_codes, penalty, table.category_penalties[column], candidate_mask
                )
            else:
                for code in range(n_codes):
                    weight = histogram[code]
                    if weight != 0:
                        for other_code in range(n_codes):
                            smoothed[other_code] += weight * smoothing[column, code, other_code]
                value, complexity = _find_best_interval(smoothed, n_codes, penalty, candidate_mask)
            if unconditional_weight >= value:
                value, complexity = unconditional_weight, 0.0
            if value - current_value > best_gain:
                best_gain, best_column, best_complexity = value - current_value, column, complexity
                candidate_mask, best_mask = best_mask, candidate_mask
        if best_column >= 0:
            complexities[best_column] = best_complexity
            for code in range(table.n_codes[best_column]):
                is_allowed[best_column, code] = best_mask[code] or best_complexity == 0
        elif tabu_column < 0:
            for j in range(n_conditions):
                rule_weight -= penalty * complexities[buffers.used_columns[j]]
            return rule_weight
        tabu_column = -1
