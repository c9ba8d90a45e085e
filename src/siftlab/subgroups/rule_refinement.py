"""Refine rules found on bins: move bounds on the raw values, drop negligible conditions, and sort by gain."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from siftlab.core.table import MixedTable
from siftlab.subgroups.rule import Condition, Range, Rule, compute_coverage_matrix
from siftlab.subgroups.rule_encoding import compute_midpoints

_MIN_SHIFT_Z_SCORE = 2.0
_MIN_JUMP_Z_SCORE = 4.0
_MIN_WINDOW_ROWS = 20
_MIN_EXCLUDED_FRACTION = 0.03  # of the rule's size, that a condition or a bound must exclude


def refine_rules(rules: list[Rule], table: MixedTable, weights: np.ndarray, min_size: float) -> list[Rule]:
    """Refine each rule on the rows that the others leave. A row of positive weight is worth covering."""
    rules = list(rules)
    masks = list(compute_coverage_matrix(rules, table).T)
    for index, rule in enumerate(rules):
        is_available = ~np.logical_or.reduce(
            [np.zeros(len(weights), bool), *masks[:index], *masks[index + 1 :]]
        )
        shifted = _shift_bounds(rule, table, weights * is_available)
        if shifted.covers(table).sum() >= min_size:
            rule = shifted
        rules[index] = _remove_negligible_conditions(rule, table)
        masks[index] = rules[index].covers(table)
    return rules


def sort_rules_by_gain(
    rules: list[Rule], table: MixedTable, weights: np.ndarray, min_size: float
) -> list[Rule]:
    """Order rules greedily by the weight that they add. Drop those that add none, or are below `min_size`."""
    rules = list(rules)
    masks = list(compute_coverage_matrix(rules, table).T)
    uncovered_weights = weights.copy()
    sorted_rules = []
    while rules:
        gains = [uncovered_weights[mask].sum() for mask in masks]
        best_index = int(np.argmax(gains))
        rule, mask = rules.pop(best_index), masks.pop(best_index)
        if gains[best_index] > 0 and rule.conditions and mask.sum() >= min_size:
            sorted_rules.append(rule)
            uncovered_weights[mask] = 0
    return sorted_rules


def iter_context_masks(conditions: list[Condition], table: MixedTable) -> Iterator[tuple[int, np.ndarray]]:
    """Yield each condition's index and the rows that satisfy all others. The caller may replace it."""
    masks = [condition.covers(table) for condition in conditions]
    for index, original in enumerate(conditions):
        yield (
            index,
            np.logical_and.reduce([np.ones(len(table.values), bool), *masks[:index], *masks[index + 1 :]]),
        )
        if conditions[index] is not original:
            masks[index] = conditions[index].covers(table)


def _shift_bounds(rule: Rule, table: MixedTable, weights: np.ndarray) -> Rule:
    conditions = list(rule.conditions)
    for index, context in iter_context_masks(conditions, table):
        if not isinstance(condition := conditions[index], Range):
            continue
        rows = np.flatnonzero(context & (weights != 0))
        values = table.values[rows, condition.position]
        row_weights = weights[rows]
        low, high = condition.low, condition.high
        if low is not None:
            is_relevant = values < (np.inf if high is None else high)
            low = _shift_threshold(low, values[is_relevant], row_weights[is_relevant])
        if high is not None:
            is_relevant = values >= (-np.inf if low is None else low)
            high = _shift_threshold(high, values[is_relevant], -row_weights[is_relevant])
        conditions[index] = replace(condition, low=low, high=high)
    return Rule(tuple(conditions))


def _shift_threshold(threshold: float, values: np.ndarray, weights: np.ndarray) -> float:
    """Return the threshold with the most weight above it, among those significantly better than `threshold`.

    The smoothed search has the lower variance unless the boundary is sharp, so it is the default.
    """
    order = np.argsort(values, kind="stable")
    values, weights = values[order], weights[order]
    positions = np.flatnonzero(values[1:] > values[:-1]) + 1  # each threshold, as the number of rows below it
    if not len(positions):
        return threshold
    current = int(values.searchsorted(threshold))
    prefix_sums = np.zeros((3, len(values) + 1))
    np.cumsum([weights, abs(weights), weights**2], axis=1, out=prefix_sums[:, 1:])
    gains, magnitudes, variances = prefix_sums[:, [current]] - prefix_sums[:, positions]
    if not _is_discontinuity(weights, current, int(positions[gains.argmax()])):
        is_unanimous = gains >= abs(magnitudes) * (1 - 1e-9)
        gains *= is_unanimous | (gains >= _MIN_SHIFT_Z_SCORE * np.sqrt(abs(variances)))
    best = positions[gains.argmax()]
    return float(compute_midpoints(values[best - 1], values[best])) if gains.max() > 0 else threshold


def _is_discontinuity(weights: np.ndarray, current: int, position: int) -> bool:
    """Test whether the sorted `weights` jump at `position`, in windows as wide as the move from `current`."""
    width = min(max(abs(position - current), _MIN_WINDOW_ROWS), position, len(weights) - position)
    if position == current or width < _MIN_WINDOW_ROWS // 2:
        return False
    below, above = weights[position - width : position], weights[position : position + width]
    return bool(
        above.mean() - below.mean() > _MIN_JUMP_Z_SCORE * np.sqrt((above.var() + below.var()) / width)
    )


def _remove_negligible_conditions(rule: Rule, table: MixedTable) -> Rule:
    conditions = list(rule.conditions)
    relaxations = []  # (size, conditions)
    for index, context in iter_context_masks(conditions, table):
        condition, earlier, later = conditions[index], conditions[:index], conditions[index + 1 :]
        if len(conditions) > 1:
            relaxations.append((context.sum(), [*earlier, *later]))
        if isinstance(condition, Range) and None not in (condition.low, condition.high):
            for one_sided in (replace(condition, low=None), replace(condition, high=None)):
                relaxations.append(((context & one_sided.covers(table)).sum(), [*earlier, one_sided, *later]))
    size, relaxed = min(relaxations, key=lambda relaxation: relaxation[0], default=(np.inf, conditions))
    if size <= (1 + _MIN_EXCLUDED_FRACTION) * rule.covers(table).sum():
        return _remove_negligible_conditions(Rule(tuple(relaxed)), table)
    return rule
