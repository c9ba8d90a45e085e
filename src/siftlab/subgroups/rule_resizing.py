"""Enforce size constraints on encoded rules by greedy pasting and peeling, as in PRIM."""

from typing import NamedTuple

import numpy as np

from siftlab.subgroups._kernels.coordinate_ascent import EXTRA_VALUE_COMPLEXITY
from siftlab.subgroups.rule_encoding import CodeTable, EncodedRule


class _Peel(NamedTuple):
    """Remove `codes` of `column` from a rule, or the whole rule if `column` is None."""

    overshoot: float  # the weight removed beyond what is acceptable
    loss: float  # per unit of excess weight removed
    rule_index: int
    column: int | None = None
    codes: slice = slice(0)


def expand_rule(
    rule: EncodedRule, table: CodeTable, weights: np.ndarray, row_counts: np.ndarray, min_size: float
) -> None:
    """Until `rule` covers `min_size` rows, admit the bin, category or column of highest weight per row."""
    codes = table.codes
    while len(columns := np.flatnonzero(rule.complexities)):
        violations = ~rule.is_allowed[columns, codes[:, columns]]
        violation_counts = violations.sum(axis=1)
        rule.memberships[:] = violation_counts == 0
        shortfall = min_size - row_counts[violation_counts == 0].sum()
        if shortfall <= 0:
            return
        options = []
        for column, is_violated in zip(columns, violations.T):
            n_codes = table.n_codes[column]
            rows = is_violated & (violation_counts == 1)
            gains = np.bincount(codes[rows, column], weights[rows], n_codes)
            sizes = np.bincount(codes[rows, column], row_counts[rows], n_codes)
            excluded = np.flatnonzero(~rule.is_allowed[column, :n_codes])
            adjacent = excluded
            if not table.is_nominal[column]:
                included = np.flatnonzero(rule.is_allowed[column, 1:n_codes]) + 1
                adjacent = np.intersect1d(excluded[excluded > 0], [included - 1, included + 1])
            for admitted in (*adjacent[:, None], excluded):
                gain_per_row = gains[admitted].sum() / np.clip(sizes[admitted].sum(), 1e-9, shortfall)
                options.append((gain_per_row, column, admitted))
        _, column, admitted = max(options, key=lambda option: option[0])
        rule.is_allowed[column, admitted] = True
        if rule.is_allowed[column, : table.n_codes[column]].all():
            rule.complexities[column] = 0


def peel_rules(
    rules: list[EncodedRule],
    table: CodeTable,
    y: np.ndarray,
    sample_weight: np.ndarray,
    max_weight: float,
    penalty: float,
    max_conditions: int,
) -> list[EncodedRule]:
    """Until the union's sample weight is at most `max_weight`, remove the part of lowest mean `y`."""
    rules = [rule.copy() for rule in rules]
    while rules:
        coverage = np.array([rule.covers(table.codes) for rule in rules])
        cover_counts = coverage.sum(axis=0)
        covered_weights = sample_weight * (cover_counts > 0)
        excess = covered_weights.sum() - max_weight
        if excess <= 0:
            break
        gains = sample_weight * (y - np.average(y, weights=covered_weights))
        max_removed = 1.25 * excess + max_weight / 20  # removing more wastes coverage
        peels = []
        for index, rule in enumerate(rules):
            rows = np.flatnonzero(coverage[index] & (cover_counts == 1))
            rule_weight = sample_weight[rows].sum()
            loss = (gains[rows].sum() - penalty * rule.complexities.sum()) / np.clip(
                rule_weight, 1e-9, excess
            )
            peels.append(_Peel(max(rule_weight - max_removed, 0), loss, index))
            if len(rows):
                is_used = rule.complexities > 0
                new_condition_penalty = penalty if is_used.sum() < max_conditions else np.inf
                column_penalties = EXTRA_VALUE_COMPLEXITY * penalty + np.where(
                    is_used, 0, new_condition_penalty
                )
                peels += _find_column_peels(
                    index, table, rows, sample_weight, gains, column_penalties, excess, max_removed
                )
        best = min(peels, key=lambda peel: (peel.overshoot, peel.loss))
        if best.column is None:
            del rules[best.rule_index]
        else:
            rule = rules[best.rule_index]
            rule.is_allowed[best.column, best.codes] = False
            rule.complexities[best.column] = max(rule.complexities[best.column], 1)
    return rules


def _find_column_peels(
    rule_index: int,
    table: CodeTable,
    rows: np.ndarray,
    sample_weight: np.ndarray,
    gains: np.ndarray,
    column_penalties: np.ndarray,
    excess: float,
    max_removed: float,
) -> list[_Peel]:
    """Return the best peel of one category, of a lower tail and of an upper tail, among the rule's `rows`."""
    n_columns, max_codes = len(table.n_codes), table.n_codes.max()
    cells = (table.codes[rows] + np.arange(n_columns) * max_codes).ravel()
    histograms = np.array(
        [
            np.bincount(cells, values[rows].repeat(n_columns), n_columns * max_codes)
            for values in (sample_weight, gains)
        ]
    ).reshape(2, n_columns, max_codes)
    lower_tails = histograms.cumsum(axis=2)
    upper_tails = histograms[..., ::-1].cumsum(axis=2)[..., ::-1]
    total_weight = sample_weight[rows].sum()

    peels = []
    for totals in (histograms, lower_tails, upper_tails):
        removed_weights, removed_gains = totals
        is_valid = (histograms[0] > 0) & (removed_weights < total_weight * (1 - 1e-9))
        is_valid &= (table.is_nominal == (totals is histograms))[:, None] & np.isfinite(column_penalties)[
            :, None
        ]
        if not is_valid.any():
            continue
        overshoots = np.where(is_valid, (removed_weights - max_removed).clip(0), np.inf)
        losses = (removed_gains + column_penalties[:, None]) / removed_weights.clip(1e-9, excess)
        losses[overshoots > overshoots.min()] = np.inf
        column, code = divmod(int(losses.argmin()), int(max_codes))
        codes = slice(0 if totals is lower_tails else code, None if totals is upper_tails else code + 1)
        peels.append(_Peel(overshoots[column, code], losses[column, code], rule_index, column, codes))
    return peels
