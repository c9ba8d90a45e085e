"""Rewrite a rule in its simplest form that covers the same training rows."""

from dataclasses import replace

import numpy as np

from siftlab.core.table import MixedTable
from siftlab.subgroups.rounding import find_coarsest_date, find_shortest_bound
from siftlab.subgroups.rule import Condition, Missing, OneOf, Range, Rule
from siftlab.subgroups.rule_refinement import iter_context_masks

_N_SCREENING_ROWS = 200


def simplify_rule(rule: Rule, table: MixedTable, columns: np.ndarray) -> Rule:
    """Round the bounds, list the fewest categories, and substitute a simpler equivalent among `columns`."""
    conditions = list(rule.conditions)
    sample = table.values[:_N_SCREENING_ROWS, columns]
    is_extreme = (sample == np.fmin.reduce(sample)) | (sample == np.fmax.reduce(sample))
    discrete_columns = columns[table.nominal[columns] | is_extreme.all(axis=0)].tolist()
    for index, context in iter_context_masks(conditions, table):
        used_columns = {condition.position for condition in conditions}
        is_satisfied = conditions[index].covers(table)
        equivalents = [
            equivalent
            for column in discrete_columns
            if column not in used_columns
            if (equivalent := _find_equivalent_condition(is_satisfied, table, column)) is not None
        ]
        candidates = [
            _simplify_condition(condition, table, context) for condition in (conditions[index], *equivalents)
        ]
        conditions[index] = min(candidates, key=_measure_complexity)
    return Rule(tuple(conditions))


def _measure_complexity(condition: Condition) -> tuple[int, bool, int]:
    """Return a sort key: the number of terms, whether it is negated, and the length of the text."""
    if isinstance(condition, OneOf):
        return len(condition.values) + condition.missing, condition.negated, len(condition.words())
    if isinstance(condition, Range):
        n_bounds = len({condition.low, condition.high} - {None})
        return n_bounds + condition.missing, False, len(condition.words())
    return 1, isinstance(condition, Missing) and condition.negated, len(condition.words())


def _find_equivalent_condition(is_satisfied: np.ndarray, table: MixedTable, column: int) -> Condition | None:
    """Return a condition on the discrete `column` that holds in exactly the rows `is_satisfied`, if any."""
    values = table.values[:, column]
    for rows in (slice(_N_SCREENING_ROWS), slice(None)):
        included = np.unique(values[rows][is_satisfied[rows]])
        if np.isnan(included).any() or np.isin(values[rows][~is_satisfied[rows]], included).any():
            return None
    if table.nominal[column] and len(included):
        return _make_membership_condition(table, column, included, negated=False, missing=False)
    name = table.names[column]
    if len(included) == 1 and name not in table.dates:
        return Range(column, name, float(included[0]), float(included[0]))
    return None


def _simplify_condition(condition: Condition, table: MixedTable, context: np.ndarray) -> Condition:
    """Simplify `condition` given that only the rows `context` satisfy the rest of the rule."""
    values = table.values[context, condition.position]
    condition = replace(condition, missing=condition.missing and bool(np.isnan(values).any()))
    if isinstance(condition, Range):
        if condition.low == condition.high:
            return condition
        column_values = table.values[:, condition.position]
        included = values[replace(condition, missing=False).covers(table)[context]]
        if (
            len(included)
            and not condition.is_date
            and np.isin(column_values[~np.isnan(column_values)], (0, 1)).all()
        ):
            return replace(
                condition, low=float(included.min()), high=float(included.max()), is_high_exclusive=False
            )
        return _round_bounds(condition, values)
    if isinstance(condition, OneOf):
        observed = np.unique(values[~np.isnan(values)])
        is_included = np.isin(observed, condition.codes) != condition.negated
        if is_included.any() and not is_included.all():
            negated = bool((~is_included).sum() < is_included.sum())
            listed = observed[is_included != negated]
            return _make_membership_condition(table, condition.position, listed, negated, condition.missing)
    return condition


def _make_membership_condition(
    table: MixedTable, column: int, codes: np.ndarray, negated: bool, missing: bool
) -> OneOf:
    categories = table.categories[column]
    assert categories is not None
    listed = codes.astype(int).tolist()
    return OneOf(
        column, table.names[column], tuple(categories[listed]), tuple(listed), negated, missing=missing
    )


def _round_bounds(condition: Range, values: np.ndarray) -> Range:
    low, high = condition.low, condition.high
    if low is not None:
        below, above = _find_adjacent_values(values, low)
        low = find_coarsest_date(below, above) if condition.is_date else find_shortest_bound(above, below)
    if high is not None:
        below, above = _find_adjacent_values(values, high)
        high = find_coarsest_date(below, above) if condition.is_date else find_shortest_bound(below, above)
    return replace(condition, low=low, high=high, is_high_exclusive=condition.is_date)


def _find_adjacent_values(values: np.ndarray, threshold: float) -> tuple[float, float]:
    """Return the nearest values below, and at or above, `threshold`. The default is 0.1% away."""
    below, above = values[values < threshold], values[values >= threshold]
    margin = max(abs(threshold) * 1e-3, 1e-300)
    return (
        float(below.max()) if len(below) else threshold - margin,
        float(above.min()) if len(above) else threshold + margin,
    )
