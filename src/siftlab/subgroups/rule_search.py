"""RuleFinder's searches on one set of training rows: along the penalty path, or within a coverage limit."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from siftlab.core.table import MixedTable
from siftlab.subgroups.rule import Rule
from siftlab.subgroups.rule_encoding import CodeTable, EncodedRule, compute_union, sum_complexities
from siftlab.subgroups.rule_optimizer import RuleLimits, RuleSetOptimizer
from siftlab.subgroups.rule_resizing import peel_rules
lazy from siftlab.subgroups.additive_model import predict_additive
lazy from siftlab.subgroups.rankers import MinRankEnsemble, rank_columns

# Penalties per condition are in standard errors of the total of y.
CONSTRAINED_PENALTY = 0.0125
_NARROWING_PENALTY = 0.03
_MAX_RANKED_ROWS = 3_000  # ReliefF's time is quadratic in the rows
_N_BISECTIONS = 5
_ADDITIVE_MODEL_WEIGHT = 0.6


class SearchSettings(NamedTuple):
    limits: RuleLimits
    n_bins: int
    n_features: int | None
    n_folds: int | None
    max_coverage: float | None
    min_precision: float | None
    seed: int

    @property
    def is_constrained(self) -> bool:
        return self.max_coverage is not None or self.min_precision is not None


class SearchData(NamedTuple):
    """Aligned rows to search. Row i represents `row_counts[i]` rows of the unsampled table."""

    table: CodeTable
    y: np.ndarray
    sample_weight: np.ndarray
    row_counts: np.ndarray
    group_ids: np.ndarray | None


def center_target(y: np.ndarray, sample_weight: np.ndarray) -> np.ndarray:
    """Return y minus its weighted mean, which is exactly 0 for a constant y."""
    if not len(y) or np.ptp(y) == 0:
        return np.zeros(len(y))
    return y - np.average(y, weights=sample_weight)


def compute_standard_error(terms: np.ndarray, group_ids: np.ndarray | None) -> float:
    """Return the standard error of the sum of zero-mean `terms`: plain or clustered, if larger."""
    group_sums = terms if group_ids is None else np.bincount(group_ids, terms)
    return float(np.sqrt(max((terms**2).sum(), (group_sums**2).sum())))


class RuleSearch:
    """Find rules for high y on `rows` of `data`. Results are cached, and warm-start the later searches."""

    def __init__(self, data: SearchData, rows: np.ndarray, settings: SearchSettings) -> None:
        self.rows = rows
        self._sample_weight = data.sample_weight[rows]
        self._row_counts = data.row_counts[rows]
        self._y = center_target(data.y[rows], self._sample_weight)
        self._y /= abs(self._y).max() or 1
        group_ids = None if data.group_ids is None else data.group_ids[rows]
        self._standard_error = compute_standard_error(self._sample_weight * self._y, group_ids)
        self._limits = settings.limits._replace(min_size=settings.limits.min_size * len(rows) / len(data.y))
        self.columns = np.arange(len(data.table.n_codes))
        if self._y.any() and settings.n_features is not None and settings.n_features < len(self.columns):
            ranking = _rank_columns(data.table.source.take_rows(rows), self._y > 0, settings.seed)
            self.columns = ranking[: settings.n_features]
        self._table = data.table.extract_subtable(rows, self.columns)
        self._all_codes = data.table.codes[:, self.columns]
        self._rules_by_penalty: dict[float, list[EncodedRule]] = {}
        self._rules_by_threshold: dict[float, list[EncodedRule]] = {}

    def find_rules(self, penalty: float) -> list[Rule]:
        """Maximize WRAcc minus `penalty` per condition, starting from the result for the previous penalty."""
        return self._decode_rules(self._find_encoded_rules(penalty))

    def compute_coverage(self, penalty: float) -> tuple[np.ndarray, int]:
        """Return which of all the rows of `data` the rules for `penalty` cover, and their condition count."""
        rules = self._find_encoded_rules(penalty)
        return compute_union(rules, self._all_codes), sum(
            int(np.count_nonzero(rule.complexities)) for rule in rules
        )

    def list_narrower_coverages(self, penalty: float, n_steps: int) -> list[np.ndarray]:
        """Return the coverages of `n_steps` rule sets, each with the previous one's mean as threshold."""
        rules = self._find_encoded_rules(penalty)
        is_covered = compute_union(rules, self._all_codes)
        coverages = []
        for _ in range(n_steps):
            weights = self._sample_weight * is_covered[self.rows]
            if weights.any():
                threshold = np.average(self._y, weights=weights)
                rules = self._optimizer.shrink_rules(
                    rules, threshold, _NARROWING_PENALTY * self._standard_error
                )
                is_covered = compute_union(rules, self._all_codes)
            coverages.append(is_covered)
        return coverages

    def _find_encoded_rules(self, penalty: float) -> list[EncodedRule]:
        if not self._y.any():
            return []
        if penalty not in self._rules_by_penalty:
            initial_rules = next(reversed(self._rules_by_penalty.values()), [])
            self._rules_by_penalty[penalty] = self._optimizer.optimize_rules(
                initial_rules, 0.0, penalty * self._standard_error
            )
        return self._rules_by_penalty[penalty]

    def find_rules_within(self, max_coverage: float, maximize_recall: bool) -> list[Rule]:
        """Return the best rules that cover at most the fraction `max_coverage` of the sample weight.

        The threshold is a Lagrange multiplier for the coverage, and is found by bisection. A rule set that is
        too wide is peeled. The best has the largest total of y if `maximize_recall`. Otherwise it has the
        largest sqrt(coverage) * (mean - base rate), which fills the limit unless that dilutes the mean.
        """
        if not self._y.any():
            return []
        optimizer = self._denoised_optimizer
        y, sample_weight, codes = optimizer.y, self._sample_weight, self._table.codes
        max_weight = max_coverage * sample_weight.sum()
        penalty = CONSTRAINED_PENALTY * self._standard_error
        best_quality, best_rules = -np.inf, []
        initial_rules: list[EncodedRule] = []
        low, high = float(y.min()), float(y.max())
        threshold = 0.0 if maximize_recall else high / 2
        low = low if maximize_recall else 0.0
        for _ in range(_N_BISECTIONS + maximize_recall):
            if threshold not in self._rules_by_threshold:
                self._rules_by_threshold[threshold] = optimizer.optimize_rules(
                    initial_rules, threshold, penalty
                )
            rules = self._rules_by_threshold[threshold]
            initial_rules = rules or initial_rules
            covered_weight = sample_weight[compute_union(rules, codes)].sum()
            # No rule at a threshold below the mean says that it is best to cover all rows.
            if covered_weight > max_weight or (not rules and threshold < 0):
                low = threshold
                rules = peel_rules(
                    rules, self._table, y, sample_weight, max_weight, penalty, self._limits.max_conditions
                )
            else:
                high = threshold
            threshold = (low + high) / 2

            weights = sample_weight * compute_union(rules, codes)
            if weights.any():
                quality = (weights * y).sum() - penalty * sum_complexities(rules)
                quality = (
                    quality - y.min() * weights.sum() if maximize_recall else quality / np.sqrt(weights.sum())
                )
                if quality > best_quality:
                    best_quality, best_rules = quality, rules
        return self._decode_rules(best_rules)

    @cached_property
    def _optimizer(self) -> RuleSetOptimizer:
        return RuleSetOptimizer(self._table, self._y, self._sample_weight, self._row_counts, self._limits)

    @cached_property
    def _denoised_optimizer(self) -> RuleSetOptimizer:
        """A narrow rule has few rows to learn from, so y is shrunk toward a model that learns from all."""
        predictions = predict_additive(self._table, self._y, self._sample_weight)
        denoised = center_target(
            self._y + _ADDITIVE_MODEL_WEIGHT * (predictions - self._y), self._sample_weight
        )
        return RuleSetOptimizer(self._table, denoised, self._sample_weight, self._row_counts, self._limits)

    def _decode_rules(self, rules: list[EncodedRule]) -> list[Rule]:
        return [self._table.decode_rule(rule) for rule in rules]


def _rank_columns(table: MixedTable, is_high: np.ndarray, seed: int) -> np.ndarray:
    """Return FSSD++'s ranking, computed on a balanced sample of the rows above and below the mean."""
    order = np.random.default_rng(seed).permutation(len(is_high))
    halves = [order[is_high[order] == side][: _MAX_RANKED_ROWS // 2] for side in (True, False)]
    rows = np.sort(np.concatenate(halves))
    return rank_columns(MinRankEnsemble(), table.take_rows(rows), is_high[rows].astype(int))
