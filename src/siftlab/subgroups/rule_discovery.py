"""Find and validate the rules for one target: a number, or the 0/1 indicator of a class."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from siftlab.core.tags import TargetType
from siftlab.core.target import Target
from siftlab.model_selection.dependence.signals import subtract_group_means
from siftlab.model_selection.inference import Estimate, estimate_mean
from siftlab.model_selection.splitter import Split, make_splits
from siftlab.model_selection.task import Task
from siftlab.subgroups.rule import Rule, compute_coverage_matrix
from siftlab.subgroups.rule_encoding import CodeTable
from siftlab.subgroups.rule_refinement import refine_rules, sort_rules_by_gain
from siftlab.subgroups.rule_search import (
    CONSTRAINED_PENALTY,
    RuleSearch,
    SearchData,
    SearchSettings,
    center_target,
)
from siftlab.subgroups.rule_simplification import simplify_rule
from siftlab.subgroups.rule_validation import PENALTY_PATH, CrossValidatedSearch, FoldMasks, winsorize_target

MAX_SEARCHED_ROWS = 20_000
MAX_P_VALUE = 0.04  # below 0.05, to allow for the choice of the penalty
_COVERAGE_Z_SCORE = 1.28  # 90% one-sided confidence
_PRECISION_Z_SCORE = 2.0  # larger, because about ten coverage limits are tried
_FALLBACK_Z_SCORE = 3.0  # the maximum of many noisy estimates is optimistic, so its margin is wide
_BANDWIDTH_FACTOR = 0.9
_CONSTRAINED_BANDWIDTH_FACTOR = 0.45  # narrow rules cut in the tails
_COVERAGE_STEP = 0.7  # the ratio of successive coverage limits in the search for min_precision
_MIN_COVERED_ROWS = 40
_MIN_COVERAGE = 0.005
_MAX_COVERAGE = 0.9
_N_CURVE_STEPS = 3
_MIN_CURVE_ROWS = 10
_NO_ESTIMATE = Estimate(np.nan, np.nan, np.nan)


class CurvePoint(NamedTuple):
    coverage: float
    precision: Estimate


@dataclass(frozen=True)
class DiscoveryResult:
    """The estimates are for new rows: one per rule, one for their union, and `curve` for other coverages."""

    searched_columns: np.ndarray
    p_value: float
    penalty: float
    rules: list[Rule] = field(default_factory=list)
    rule_estimates: list[Estimate] = field(default_factory=list)
    union_estimate: Estimate = _NO_ESTIMATE
    constraint_met: bool = False
    curve: list[CurvePoint] = field(default_factory=list)


class SearchInputs:
    """The code table and the splits of a task, which the searches for all its classes share."""

    def __init__(self, task: Task, settings: SearchSettings) -> None:
        self.task = task
        self.settings = settings

    @cached_property
    def code_table(self) -> CodeTable:
        bandwidth_factor = (
            _CONSTRAINED_BANDWIDTH_FACTOR if self.settings.is_constrained else _BANDWIDTH_FACTOR
        )
        return CodeTable.from_table(self.task.table, self.settings.n_bins, bandwidth_factor)

    @cached_property
    def splits(self) -> list[Split]:
        n_groups = len(self.task) if self.task.group_ids is None else self.task.group_ids.max() + 1
        return make_splits(self.task, min(self.settings.n_folds or 2, max(n_groups, 2)), self.settings.seed)


class RuleDiscovery:
    """Find rules for high values of `target`. Above MAX_SEARCHED_ROWS, a weighted sample is searched."""

    def __init__(self, inputs: SearchInputs, target: Target) -> None:
        self.task = replace(inputs.task, target=target)
        self.settings = settings = inputs.settings
        self.y = _prepare_search_target(self.task)
        self.sample, sample_y, row_counts = self.task, self.y, np.ones(len(self.task))
        if len(self.task) > MAX_SEARCHED_ROWS:
            rows, row_counts = _sample_rows(self.y, self.task.row_weights, settings.seed)
            self.sample = replace(self.task.take_rows(rows), weights=self.task.row_weights[rows] * row_counts)
            sample_y = self.y[rows]
            if settings.limits.min_size > 1:  # a size estimated from a sample needs a margin
                limits = settings.limits._replace(min_size=1.1 * settings.limits.min_size)
                settings = settings._replace(limits=limits)
            inputs = SearchInputs(self.sample, settings)
        self.inputs = inputs
        self.data = SearchData(
            inputs.code_table, sample_y, self.sample.row_weights, row_counts, inputs.task.group_ids
        )
        self.final_search = RuleSearch(self.data, np.arange(len(self.sample)), settings)

    def find_rules(self) -> DiscoveryResult:
        columns = self.final_search.columns
        if self.settings.n_folds is None:
            return (
                self._find_constrained_rules(None, np.nan)
                if self.settings.is_constrained
                else self._find_unvalidated_rules()
            )
        validation = CrossValidatedSearch(self.sample, self.data, self.inputs.splits, self.inputs.settings)
        penalty, p_value = validation.choose_penalty()
        if p_value > MAX_P_VALUE:
            return DiscoveryResult(columns, p_value, penalty)
        if self.settings.is_constrained:
            return self._find_constrained_rules(validation, p_value)

        for path_penalty in (larger for larger in PENALTY_PATH if larger > penalty):
            self.final_search.find_rules(path_penalty)  # the same warm starts as in the folds
        candidates = self._refine_final_rules(self.final_search.find_rules(penalty))
        supported = validation.find_supported_rules(
            candidates, lambda search: self._refine_fold_rules(search, search.find_rules(penalty))
        )
        if not supported:
            return DiscoveryResult(columns, p_value, penalty)
        rules = [rule for rule, _ in supported]
        union_masks = list(np.any([masks for _, masks in supported], axis=0))
        paths = [search.list_narrower_coverages(penalty, _N_CURVE_STEPS) for search in validation.searches]
        return DiscoveryResult(
            columns,
            p_value,
            penalty,
            rules=self._simplify_rules(rules),
            rule_estimates=[
                validation.correct_optimism(self._estimate_apparent([rule]), masks)
                for rule, masks in supported
            ],
            union_estimate=validation.correct_optimism(self._estimate_apparent(rules), union_masks),
            constraint_met=True,
            curve=_estimate_curve(validation, [list(masks) for masks in zip(*paths)]),
        )

    def _find_unvalidated_rules(self) -> DiscoveryResult:
        rules = self._simplify_rules(self._refine_final_rules(self.final_search.find_rules(PENALTY_PATH[0])))
        estimates = [_NO_ESTIMATE] * len(rules)
        return DiscoveryResult(
            self.final_search.columns, np.nan, PENALTY_PATH[0], rules, estimates, constraint_met=bool(rules)
        )

    def _find_constrained_rules(
        self, validation: CrossValidatedSearch | None, p_value: float
    ) -> DiscoveryResult:
        min_precision = self.settings.min_precision
        maximize_recall = min_precision is not None

        @cache
        def find_final_rules(limit: float) -> list[Rule]:
            return self._refine_final_rules(
                self.final_search.find_rules_within(limit, maximize_recall), limit
            )

        @cache
        def find_fold_masks(limit: float) -> FoldMasks:
            assert validation is not None
            return validation.compute_masks(
                [
                    self._refine_fold_rules(search, search.find_rules_within(limit, maximize_recall), limit)
                    for search in validation.searches
                ]
            )

        def estimate_precision(rules: list[Rule], limit: float) -> Estimate:
            if validation is None or not rules:
                return _NO_ESTIMATE
            return validation.correct_optimism(self._estimate_apparent(rules), find_fold_masks(limit))

        def compute_precision_bound(limit: float, z_score: float) -> float:
            """Return a lower confidence bound on the precision, on new rows, of the rules within `limit`."""
            if not (rules := find_final_rules(limit)):
                return -np.inf
            if validation is None:
                return self._estimate_apparent(rules).value
            estimate = estimate_precision(rules, limit)
            standard_error = (estimate.value - estimate.low) / 1.96
            # Many limits are compared, so both estimates must agree.
            out_of_fold = validation.estimate_out_of_fold(find_fold_masks(limit))
            precision = -np.inf if out_of_fold is None else min(estimate.value, out_of_fold[1].value)
            return float(np.nan_to_num(precision - z_score * standard_error, nan=-np.inf))

        limit = self._compute_coverage_limit()
        is_met = True
        if min_precision is not None:
            if self.task.target.target_type == TargetType.CLASSIFICATION:
                base_rate = np.average(self.task.target.values, weights=self.task.row_weights)
                limit = min(limit, float(base_rate / min_precision))  # the coverage at a recall of 1
            min_limit = float(np.clip(_MIN_COVERED_ROWS / len(self.sample), _MIN_COVERAGE, 0.1))
            limit, is_met = _find_widest_limit(compute_precision_bound, min_precision, limit, min_limit)

        rules = find_final_rules(limit)
        curve = []
        if validation is not None and rules:
            other_limits = [limit * factor for factor in (0.25, 0.5, 2, 4) if limit * factor <= _MAX_COVERAGE]
            curve = _estimate_curve(validation, [find_fold_masks(other) for other in other_limits])
        return DiscoveryResult(
            self.final_search.columns,
            p_value,
            CONSTRAINED_PENALTY,
            rules=self._simplify_rules(rules),
            rule_estimates=[estimate_precision([rule], limit) for rule in rules],
            union_estimate=estimate_precision(rules, limit),
            constraint_met=is_met and bool(rules),
            curve=curve,
        )

    def _compute_coverage_limit(self) -> float:
        """Return the training coverage below which max_coverage is likely to hold in the population."""
        if (max_coverage := self.settings.max_coverage) is None:
            return _MAX_COVERAGE
        weights = self.task.row_weights
        if self.task.group_ids is not None:
            weights = np.bincount(self.task.group_ids, weights)
        effective_size = weights.sum() ** 2 / (weights**2).sum()
        margin = _COVERAGE_Z_SCORE * np.sqrt(max_coverage * (1 - max_coverage) / effective_size)
        return float(np.clip(max_coverage - margin, max_coverage / 2, _MAX_COVERAGE))

    def _estimate_apparent(self, rules: list[Rule]) -> Estimate:
        return estimate_mean(compute_coverage_matrix(rules, self.task.table).any(axis=1), self.task)

    def _refine_final_rules(self, rules: list[Rule], limit: float | None = None) -> list[Rule]:
        return _refine_within_limit(rules, self.task, self.y, self.settings.limits.min_size, limit)

    def _refine_fold_rules(
        self, search: RuleSearch, rules: list[Rule], limit: float | None = None
    ) -> list[Rule]:
        min_size = self.settings.limits.min_size * len(search.rows) / len(self.task)
        return _refine_within_limit(
            rules, self.sample.take_rows(search.rows), self.data.y[search.rows], min_size, limit
        )

    def _simplify_rules(self, rules: list[Rule]) -> list[Rule]:
        return [simplify_rule(rule, self.task.table, self.final_search.columns) for rule in rules]


def _prepare_search_target(task: Task) -> np.ndarray:
    """Return the target without outliers and, in a time series, without the drift that hides effects."""
    y = task.target.values.astype(float)
    if task.target.target_type == TargetType.REGRESSION:
        y = winsorize_target(y)
    if task.times is not None and task.groups is None:
        y = subtract_group_means(y[:, None], np.asarray(task.group_ids))[:, 0]
    return y


def _refine_within_limit(
    rules: list[Rule], task: Task, y: np.ndarray, min_size: float, limit: float | None
) -> list[Rule]:
    """Refine and sort `rules`. Skip the refinement if it would take their coverage above `limit`."""
    if not rules:
        return []
    table, weights = task.table, task.row_weights
    deviations = center_target(y, weights)
    deviations /= abs(deviations).max() or 1

    def compute_covered_weights(rules: list[Rule]) -> np.ndarray:
        return weights * compute_coverage_matrix(rules, table).any(axis=1)

    if limit is None:
        return sort_rules_by_gain(
            refine_rules(rules, table, weights * deviations, min_size), table, weights * deviations, min_size
        )
    threshold = np.average(deviations, weights=compute_covered_weights(rules)) / 2
    refined = refine_rules(rules, table, weights * (deviations - threshold), min_size)
    if compute_covered_weights(refined).sum() <= limit * weights.sum():
        rules = refined
    return sort_rules_by_gain(rules, table, weights * (deviations - deviations.min()), min_size)


def _find_widest_limit(
    compute_precision_bound: Callable[[float, float], float],
    min_precision: float,
    max_limit: float,
    min_limit: float,
) -> tuple[float, bool]:
    """Return the widest coverage limit that meets `min_precision` and True, or the most precise and False."""
    failed_limits = []
    limit = max_limit
    while compute_precision_bound(limit, _PRECISION_Z_SCORE) < min_precision:
        failed_limits.append(limit)
        if limit * _COVERAGE_STEP < min_limit:
            return max(
                failed_limits, key=lambda limit: compute_precision_bound(limit, _FALLBACK_Z_SCORE)
            ), False
        limit *= _COVERAGE_STEP
    if failed_limits:  # bisect toward the last limit that failed
        for step in (_COVERAGE_STEP**-0.5, _COVERAGE_STEP**-0.25):
            if compute_precision_bound(limit * step, _PRECISION_Z_SCORE) >= min_precision:
                limit *= step
    return limit, True


def _estimate_curve(validation: CrossValidatedSearch, steps: list[FoldMasks]) -> list[CurvePoint]:
    points = [
        validation.estimate_out_of_fold(masks)
        for masks in steps
        if validation.merge_test_rows(masks).sum() >= _MIN_CURVE_ROWS
    ]
    return list({point[0]: CurvePoint(*point) for point in points if point is not None}.values())


def _sample_rows(y: np.ndarray, sample_weight: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return an importance sample, which keeps a rare class, and its inverse inclusion probabilities."""
    importance = abs(sample_weight * center_target(y, sample_weight))
    importance += importance.mean() / 4 or 1
    probabilities = np.minimum(importance * (MAX_SEARCHED_ROWS / importance.sum()), 1)
    rows = np.flatnonzero(np.random.default_rng(seed).random(len(y)) < probabilities)
    return rows, 1 / probabilities[rows]
