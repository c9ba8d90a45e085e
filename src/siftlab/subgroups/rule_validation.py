"""RuleFinder's inner cross-validation for one target: tuning, the test and held-out estimates."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from siftlab.core.tags import TargetType
from siftlab.model_selection.cross_validation import cross_validate
from siftlab.model_selection.inference import Estimate, compute_coverage_p_value, estimate_mean
from siftlab.model_selection.splitter import Split
from siftlab.model_selection.task import Task
from siftlab.subgroups.rule import Rule, compute_coverage_matrix
from siftlab.subgroups.rule_search import (
    RuleSearch,
    SearchData,
    SearchSettings,
    center_target,
    compute_standard_error,
)

PENALTY_PATH = (0.2, 0.1, 0.05, 0.025)
# These two are fractions of the total absolute deviation of y, which for a class is balanced accuracy.
_MIN_PENALTY = 0.0008
_HELD_OUT_PENALTY = 0.0005
_PENALTY_TOLERANCE = 0.5  # standard errors by which a smaller penalty must improve the held-out objective
_FUTILITY_P_VALUE = 0.2  # above this, the rest of the path is skipped
_MIN_RULE_Z_SCORE = 0.5
_MIN_COUNTERPART_SIMILARITY = 0.2

type FoldMasks = list[np.ndarray]  # for each fold, the rows that its rules cover, training and test alike


class CrossValidatedSearch:
    """One rule search per fold. `task` and `data` have the same rows."""

    def __init__(self, task: Task, data: SearchData, splits: list[Split], settings: SearchSettings) -> None:
        self.task = task
        self.data = data
        self.splits = splits
        self.searches = cross_validate(lambda fold: RuleSearch(data, fold.split[0], settings), task, splits)
        is_regression = task.target.target_type == TargetType.REGRESSION
        test_target = (
            replace(task.target, values=winsorize_target(task.target.values))
            if is_regression
            else task.target
        )
        # Rows are sampled by y alone, so the test needs no sampling weights, which would only add variance.
        self._test_task = replace(task, target=test_target, weights=data.sample_weight / data.row_counts)
        self._test_deviations = np.zeros(len(task))  # 0 for a row that is in no test set
        for _, test in splits:
            deviations = center_target(data.y[test], data.sample_weight[test])
            self._test_deviations[test] = data.sample_weight[test] * deviations

    def choose_penalty(self) -> tuple[float, float]:
        """Return the largest penalty whose held-out objective is close to the best, and its p-value."""
        total_deviation = abs(self._test_deviations).sum()
        standard_error = compute_standard_error(self._test_deviations, self.data.group_ids)
        min_penalty = _MIN_PENALTY * total_deviation / (standard_error or 1)
        chosen: _PathPoint | None = None
        n_without_gain = 0
        for penalty in dict.fromkeys(max(penalty, min_penalty) for penalty in PENALTY_PATH):
            coverages = [search.compute_coverage(penalty) for search in self.searches]
            masks = [mask for mask, _ in coverages]
            n_conditions = np.mean([count for _, count in coverages])
            gains = self._test_deviations * self.merge_test_rows(masks)
            objective = gains.sum() - _HELD_OUT_PENALTY * total_deviation * n_conditions
            n_without_gain += 1
            if chosen is None or objective - chosen.objective > _PENALTY_TOLERANCE * compute_standard_error(
                gains - chosen.gains, self.data.group_ids
            ):
                chosen = _PathPoint(penalty, objective, gains, self.compute_p_value(masks))
                n_without_gain = 0
            if n_without_gain == 2 or (n_without_gain == 1 and chosen.p_value > _FUTILITY_P_VALUE):
                break
        assert chosen is not None
        return chosen.penalty, chosen.p_value

    def compute_masks(self, rule_sets: list[list[Rule]]) -> FoldMasks:
        return [compute_coverage_matrix(rules, self.task.table).any(axis=1) for rules in rule_sets]

    def merge_test_rows(self, masks: FoldMasks) -> np.ndarray:
        """Return whether each row is covered by the rules of the fold that holds it out."""
        pooled = np.zeros(len(self.task), bool)
        for (_, test), mask in zip(self.splits, masks):
            pooled[test] = mask[test]
        return pooled

    def compute_p_value(self, masks: FoldMasks) -> float:
        """Test the null hypothesis that the covered test rows have the same mean as the others."""
        task = self._test_task
        coverages = [mask[test] for (_, test), mask in zip(self.splits, masks)]
        p_value = compute_coverage_p_value(task, self.splits, coverages)
        if task.times is not None:
            return p_value
        # In k-fold cross-validation each of two rows trains the other's rules, which can double the variance.
        return float(ndtr(ndtri(p_value) / np.sqrt(2)))

    def estimate_out_of_fold(self, masks: FoldMasks) -> tuple[float, Estimate] | None:
        """Return the coverage and the mean of the covered test rows, or None if there are none."""
        pooled = self.merge_test_rows(masks)
        if not pooled.any():
            return None
        test_weight = sum(self.data.sample_weight[test].sum() for _, test in self.splits)
        return self.data.sample_weight[pooled].sum() / test_weight, estimate_mean(pooled, self.task)

    def correct_optimism(self, apparent: Estimate, masks: FoldMasks) -> Estimate:
        """Subtract from a training estimate what the folds' rules lose between training and test rows.

        The out-of-fold mean itself would describe the folds' rules, which can be wider or narrower. Each loss
        is relative to the base rate, so drift is not counted. The interval is the wider of the two.
        """
        pooled = self.merge_test_rows(masks)
        if not pooled.any():
            return Estimate(np.nan, np.nan, np.nan)
        y, weights = self.data.y, self.data.sample_weight
        expected_total = 0.0
        for (train, test), mask in zip(self.splits, masks):
            if mask[train].any():
                deviations = center_target(y[train], weights[train])
                training_excess = np.average(deviations, weights=weights[train] * mask[train])
                expected_total += training_excess * weights[test][mask[test]].sum()
        optimism = (expected_total - self._test_deviations[pooled].sum()) / weights[pooled].sum()
        out_of_fold = estimate_mean(pooled, self.task)
        lower_margin = np.fmax(apparent.value - apparent.low, out_of_fold.value - out_of_fold.low)
        upper_margin = np.fmax(apparent.high - apparent.value, out_of_fold.high - out_of_fold.value)
        corrected = apparent.value - optimism + np.array([0, -lower_margin, upper_margin])
        if self.task.target.target_type == TargetType.CLASSIFICATION:
            corrected = corrected.clip(0, 1)
        return Estimate(*corrected.tolist())

    def find_supported_rules(
        self, rules: list[Rule], refine: Callable[[RuleSearch], list[Rule]]
    ) -> list[tuple[Rule, FoldMasks]]:
        """Return each rule whose counterparts add to the earlier rules' on test rows, with their masks.

        A final rule has seen every row, so it cannot be tested itself. Its counterpart in a fold is the rule
        of `refine(search)` with the highest Jaccard similarity on the training rows.
        """
        fold_coverages = [
            compute_coverage_matrix(refine(search), self.task.table) for search in self.searches
        ]
        uncovered_deviations = self._test_deviations.copy()
        supported = []
        for rule in rules:
            is_covered = rule.covers(self.task.table)
            masks = [
                _find_counterpart(is_covered, coverage, train)
                for (train, _), coverage in zip(self.splits, fold_coverages)
            ]
            pooled = self.merge_test_rows(masks)
            gains = uncovered_deviations * pooled
            if gains.sum() > _MIN_RULE_Z_SCORE * compute_standard_error(gains, self.data.group_ids):
                supported.append((rule, masks))
                uncovered_deviations[pooled] = 0
        return supported


class _PathPoint(NamedTuple):
    penalty: float
    objective: float
    gains: np.ndarray  # each row's term of the held-out objective
    p_value: float


def _find_counterpart(is_covered: np.ndarray, coverage: np.ndarray, train: np.ndarray) -> np.ndarray:
    """Return the column of `coverage` that is most similar to `is_covered`, or no rows if none is similar."""
    intersections = (coverage[train] & is_covered[train, None]).sum(axis=0)
    unions = (coverage[train] | is_covered[train, None]).sum(axis=0)
    similarities = intersections / np.maximum(unions, 1)
    if similarities.max(initial=0) < _MIN_COUNTERPART_SIMILARITY:
        return np.zeros(len(is_covered), bool)
    return coverage[:, similarities.argmax()]


def winsorize_target(y: np.ndarray) -> np.ndarray:
    """Clip `y` to its central 90% range, extended by its width on each side, so that no outlier dominates."""
    low, high = np.quantile(y, [0.05, 0.95])
    return y.clip(2 * low - high, 2 * high - low) if high > low else y
