"""Optimize a rule set for one threshold and one penalty, by block coordinate ascent over its rules.

The objective is the sum over the covered rows of sample_weight * (y - threshold), minus penalty * complexity.
With the mean of y as the threshold, the sum is proportional to WRAcc, and for a class to balanced accuracy
minus 1/2. A higher threshold gives higher precision and lower coverage.
"""

from typing import NamedTuple

import numpy as np

from siftlab.subgroups._kernels.coordinate_ascent import (
    SearchTable,
    allocate_ascent_buffers,
    discount_covered_rows,
    optimize_rule,
)
from siftlab.subgroups.binning import BinnedTable
from siftlab.subgroups.box_search import find_approximate_box, find_optimal_box
from siftlab.subgroups.rule_encoding import CodeTable, EncodedRule, sum_complexities
from siftlab.subgroups.rule_resizing import expand_rule

# FSSD's search proposes starting points on coarse bins, with few conditions.
_PROPOSAL_BINS = 8
_PROPOSAL_MAX_CONDITIONS = 4
_PROPOSAL_COMPLEXITY = 1e5  # so high that coordinate ascent replaces each proposed condition
# A proposal's work is budget * _WORK_PER_ROW * n_rows, and more for the first rule. A rare class counts as
# fewer rows, because it offers few starting points.
_WORK_PER_ROW = 3e-6
_MAX_WORK_ROWS = 5_000
_WORK_ROWS_PER_MINORITY_ROW = 4
_FIRST_PROPOSAL_FACTOR = 10
_CATEGORY_PRIOR_ROWS = 5  # shrinks the mean of a rare category, which would otherwise sort first or last
_CATEGORY_PENALTY_FACTOR = 0.35
_MAX_SWEEPS = 3


class RuleLimits(NamedTuple):
    max_rules: int
    max_conditions: int
    min_size: float
    budget: float | None


class RuleSetOptimizer:
    """`y` is centered at its weighted mean. Row i represents `row_counts[i]` rows of the unsampled table."""

    def __init__(
        self,
        table: CodeTable,
        y: np.ndarray,
        sample_weight: np.ndarray,
        row_counts: np.ndarray,
        limits: RuleLimits,
    ) -> None:
        self.table = table
        self.y = y
        self.sample_weight = sample_weight
        self.row_counts = row_counts
        self.limits = limits
        weights = sample_weight * y

        self._coarse_codes = _build_coarse_codes(table, weights)
        bin_values = [np.arange(n_bins) for n_bins in self._coarse_codes.max(axis=1)]
        coarse_table = np.take_along_axis(self._coarse_codes, table.codes.T, axis=1)
        self._binned = BinnedTable(coarse_table, np.zeros_like(table.is_nominal), bin_values, bin_values)
        self._items = self._binned.encode_items(np.arange(len(y)))
        self._proposals: dict[tuple[float, bytes], EncodedRule] = {}
        n_minority = int(min((y > 0).sum(), (y <= 0).sum()))
        self._n_work_rows = min(len(y), _WORK_ROWS_PER_MINORITY_ROW * n_minority, _MAX_WORK_ROWS)

        # The largest of many categories' weights grows by chance alone. Up to 3 categories are exempt.
        n_categories = table.n_codes - 1
        chance_weights = np.log(np.maximum(n_categories, 3) / 3).round(6) / np.sqrt(n_categories)
        category_penalties = _CATEGORY_PENALTY_FACTOR * np.sqrt((weights**2).sum()) * chance_weights
        self._search_table = SearchTable(
            table.codes, table.n_codes, table.is_nominal, table.smoothing, category_penalties
        )
        self._buffers = allocate_ascent_buffers(len(y), *self._coarse_codes.shape)
        self._empty_rule = EncodedRule(
            np.ones(self._coarse_codes.shape, bool), np.zeros(len(table.n_codes)), y
        )

    def optimize_rules(
        self, initial_rules: list[EncodedRule], threshold: float, penalty: float
    ) -> list[EncodedRule]:
        """Return a locally optimal rule set, starting from `initial_rules`."""
        rules = self._optimize_each_rule(initial_rules, threshold, penalty)
        if rules and self.limits.max_rules > 1:
            split_rules = self._split_rules(rules, threshold, penalty)
            if split_rules is not rules:
                rules = self._optimize_each_rule(split_rules, threshold, penalty)
        return rules

    def shrink_rules(self, rules: list[EncodedRule], threshold: float, penalty: float) -> list[EncodedRule]:
        """Adapt each rule to a higher threshold by one ascent. This is much cheaper than `optimize_rules`."""
        weights = self.sample_weight * (self.y - threshold)
        narrowed: list[EncodedRule] = []
        for rule in rules:
            value, rule = self._run_ascent(rule, weights * self._compute_availability(narrowed), penalty)
            if value > 0 and rule.complexities.any():
                narrowed.append(rule)
        return narrowed

    def _optimize_each_rule(
        self, initial_rules: list[EncodedRule], threshold: float, penalty: float
    ) -> list[EncodedRule]:
        """Re-solve each rule on the rows that the others leave, and add rules, until nothing changes."""
        weights = self.sample_weight * (self.y - threshold)
        rules = list(initial_rules)
        index = 0
        n_unchanged = 0
        for _ in range(_MAX_SWEEPS * self.limits.max_rules):
            n_slots = min(len(rules) + 1, self.limits.max_rules)
            if n_unchanged >= n_slots:
                break
            index %= n_slots
            availability = self._compute_availability(rules[:index] + rules[index + 1 :])
            current = rules[index : index + 1]  # empty for the slot of a new rule
            starts = current or [
                self._empty_rule,
                self._generate_proposal(weights, threshold, availability > 0),
            ]
            rule = self._solve_rule(weights * availability, penalty, starts)
            if rule is None:
                n_unchanged = 0 if current else n_unchanged + 1
                rules[index : index + 1] = []
                index += not current
            else:
                is_unchanged = bool(current) and np.array_equal(rule.is_allowed, current[0].is_allowed)
                n_unchanged = n_unchanged + 1 if is_unchanged else 1
                rules[index : index + 1] = [rule]
                index += 1
        return rules

    def _split_rules(self, rules: list[EncodedRule], threshold: float, penalty: float) -> list[EncodedRule]:
        """Replace a rule by two narrower ones wherever that improves the objective.

        A sweep cannot turn A into (A and B) or (A and C), because either rule alone is worse than A.
        """
        weights = self.sample_weight * (self.y - threshold)
        best_objective = self._compute_objective(rules, weights, penalty)
        for index in range(len(rules)):
            rule = rules[index]
            others = rules[:index] + rules[index + 1 :]
            availability = self._compute_availability(others)
            covered_weights = rule.memberships * availability * self.sample_weight
            if not covered_weights.any():
                continue
            rule_mean = np.average(self.y, weights=covered_weights)
            _, first = self._run_ascent(
                rule, self.sample_weight * (self.y - rule_mean) * availability, penalty
            )
            if np.array_equal(first.is_allowed, rule.is_allowed):
                continue
            available_weights = weights * availability
            _, second = self._run_ascent(
                rule, available_weights * self._compute_availability([first]), penalty
            )
            _, first = self._run_ascent(
                first, available_weights * self._compute_availability([second]), penalty
            )
            if not (self._is_valid(first) and self._is_valid(second)):
                continue
            candidates = [[*others[:index], first, *others[index:], second]]
            if len(rules) == self.limits.max_rules:
                (extended,) = candidates
                candidates = [extended[:i] + extended[i + 1 :] for i in range(len(extended))]
            for candidate in candidates:
                objective = self._compute_objective(candidate, weights, penalty)
                if objective > best_objective + 1e-6 * penalty:
                    best_objective, rules = objective, candidate
        return rules

    def _is_valid(self, rule: EncodedRule) -> bool:
        if not rule.complexities.any():
            return False
        return (
            self.limits.min_size <= 1
            or self.row_counts[rule.covers(self.table.codes)].sum() >= self.limits.min_size
        )

    def _compute_objective(self, rules: list[EncodedRule], weights: np.ndarray, penalty: float) -> float:
        memberships = np.maximum.reduce([rule.memberships for rule in rules])
        return (memberships * weights).sum() - penalty * sum_complexities(rules)

    def _compute_availability(self, rules: list[EncodedRule]) -> np.ndarray:
        """Return the fraction of each row that `rules` leave uncovered."""
        availability = np.ones(len(self.y))
        for rule in rules:
            discount_covered_rows(self.table.codes, *rule, availability)
        return availability

    def _generate_proposal(
        self, weights: np.ndarray, threshold: float, is_available: np.ndarray
    ) -> EncodedRule:
        """Return FSSD's rule for the available rows. Unlike coordinate ascent, it finds pure interactions."""
        key = threshold, np.packbits(is_available).tobytes()
        if key not in self._proposals:
            scale = 2**20 / (abs(weights).max() or 1)
            integer_weights = np.rint(weights * scale).astype(np.int64) * is_available
            rows = np.concatenate([np.flatnonzero(integer_weights > 0), np.flatnonzero(integer_weights < 0)])
            max_conditions = min(_PROPOSAL_MAX_CONDITIONS, self.limits.max_conditions)
            problem = self._items[rows], integer_weights[rows], self._binned.sides, max_conditions
            if self.limits.budget is None:
                items = find_optimal_box(*problem, None).items
            else:
                work = self.limits.budget * _WORK_PER_ROW * self._n_work_rows
                is_first = threshold == 0 and is_available.all()
                items = find_approximate_box(
                    *problem, int(work * (_FIRST_PROPOSAL_FACTOR if is_first else 1))
                )
            low, high = self._binned.decode_box(items)
            is_allowed = (self._coarse_codes >= low[:, None]) & (self._coarse_codes <= high[:, None])
            self._proposals[key] = EncodedRule(is_allowed, _PROPOSAL_COMPLEXITY * (low > 0), self.y)
        return self._proposals[key]

    def _solve_rule(
        self, weights: np.ndarray, penalty: float, starts: list[EncodedRule]
    ) -> EncodedRule | None:
        """Return the best local optimum from `starts`, or None if its penalized weight is not positive."""
        optima = [self._run_ascent(start, weights, penalty) for start in starts]
        value, rule = max(optima, key=lambda optimum: optimum[0])
        # Escape the local optimum by dropping each condition in turn, unless an earlier call has done so.
        is_new = value > -penalty and not np.array_equal(rule.is_allowed, starts[0].is_allowed)
        for column in rule.complexities.nonzero()[0].tolist() if is_new else []:
            other_value, other_rule = self._run_ascent(rule, weights, penalty, dropped_column=column)
            if other_value > value + 1e-6 * penalty:
                value, rule = other_value, other_rule
        if value > 0 and self.limits.min_size > 1 and not self._is_valid(rule):
            expand_rule(rule, self.table, weights, self.row_counts, self.limits.min_size)
            value = (weights * rule.memberships).sum() - penalty * rule.complexities.sum()
        return rule if value > 0 and rule.complexities.any() else None

    def _run_ascent(
        self, start: EncodedRule, weights: np.ndarray, penalty: float, dropped_column: int = -1
    ) -> tuple[float, EncodedRule]:
        rule = start.copy()
        if dropped_column >= 0:
            rule.is_allowed[dropped_column] = True
            rule.complexities[dropped_column] = 0
        value = optimize_rule(
            self._search_table,
            weights,
            float(penalty),
            self.limits.max_conditions,
            dropped_column,
            *rule,
            self._buffers,
        )
        return value, rule


def _build_coarse_codes(table: CodeTable, weights: np.ndarray) -> np.ndarray:
    """Map each column's codes to at most _PROPOSAL_BINS ordered bins. Categories sort by mean weight."""
    coarse_codes = np.zeros((len(table.n_codes), table.n_codes.max()), np.int32)
    for column, n_codes in enumerate(table.n_codes):
        codes = table.codes[:, column]
        sizes = np.bincount(codes, minlength=n_codes)[1:]
        order = np.arange(n_codes - 1)
        if table.is_nominal[column]:
            means = np.bincount(codes, weights, n_codes)[1:] / (sizes + _CATEGORY_PRIOR_ROWS)
            order = np.argsort(means, kind="stable")
        bins = np.arange(n_codes - 1)
        if len(bins) > _PROPOSAL_BINS:
            doubled_midranks = 2 * sizes[order].cumsum() - sizes[order]
            bins = doubled_midranks * _PROPOSAL_BINS // (2 * sizes.sum() + 1)
        coarse_codes[column, order + 1] = bins + 1
    return coarse_codes
