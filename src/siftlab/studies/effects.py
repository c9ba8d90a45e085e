"""Effect sizes: the mean paired difference over data sets, with Student's t interval."""

import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from siftlab.stats.ties import compute_differences
from siftlab.studies.metric_display import get_metric_display
from siftlab.studies.results import StudyResults
from siftlab.studies.verdicts import SIGNIFICANCE_LEVEL

EFFECT_COLUMNS = [
    "baseline",
    "classifier",
    "metric",
    "n_datasets",
    "difference",
    "ci_low",
    "ci_high",
    "p_value",
]

# An interval that contains 0 is informative if its half-width is at most this many equivalence margins.
_MAX_HALF_WIDTH_IN_MARGINS = 3


class Finding(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    BOUNDED = "bounded"
    TOO_FEW = "too few sets"


@dataclass(frozen=True)
class Effect:
    """A method's score minus that of `baseline`, in the units of scores.csv.

    `wins` and `losses` count data sets, and take the metric's direction into account.
    """

    baseline: str
    classifier: str
    metric: str
    higher_is_better: bool
    n_datasets: int
    difference: float
    std: float
    wins: int
    losses: int

    @property
    def half_width(self) -> float:
        return _compute_half_width(self.std, self.n_datasets)

    @property
    def ci_low(self) -> float:
        return self.difference - self.half_width

    @property
    def ci_high(self) -> float:
        return self.difference + self.half_width

    @property
    def p_value(self) -> float:
        """The two-sided p-value of the paired t-test."""
        if self.std == 0:
            return float(self.difference == 0)
        t_statistic = self.difference / self.std * math.sqrt(self.n_datasets)
        return float(2 * stdtr(self.n_datasets - 1, -abs(t_statistic)))

    @property
    def finding(self) -> Finding:
        if self.p_value < SIGNIFICANCE_LEVEL:
            return Finding.BETTER if (self.difference > 0) == self.higher_is_better else Finding.WORSE
        return Finding.BOUNDED if self.half_width <= self._max_half_width else Finding.TOO_FEW

    @property
    def _max_half_width(self) -> float:
        return _MAX_HALF_WIDTH_IN_MARGINS * get_metric_display(self.metric).margin

    def estimate_required_datasets(self) -> int:
        """Return how many data sets with this standard deviation would give an informative interval."""
        lower_bound = max(int((1.95 * self.std / self._max_half_width) ** 2), 2)
        counts = itertools.count(lower_bound)
        return next(n for n in counts if _compute_half_width(self.std, n) <= self._max_half_width)

    def describe_finding(self) -> str:
        format_difference = get_metric_display(self.metric).format_difference
        if self.finding in (Finding.BETTER, Finding.WORSE):
            return f"{self.finding} by {format_difference(abs(self.difference))}"
        if self.finding == Finding.BOUNDED:
            return f"within {format_difference(abs(self.difference) + self.half_width)} either way"
        if self.n_datasets < 2:
            return "too few sets to say"
        return f"too few sets to say; about {self.estimate_required_datasets():,} would do"

    def describe_interval(self) -> str:
        format_number = get_metric_display(self.metric).number_format.as_signed().format_number
        return f"{format_number(self.ci_low)} to {format_number(self.ci_high)}"


def _compute_half_width(std: float, n_datasets: int) -> float:
    return float(stdtrit(n_datasets - 1, 1 - SIGNIFICANCE_LEVEL / 2) * std / math.sqrt(n_datasets))


def estimate_effects(
    scores: pd.DataFrame, subject: str, metric: str, higher_is_better: bool, classifier: str = ""
) -> list[Effect]:
    """Compare the column `subject` of `scores` with each other column, over the rows that both have."""
    effects = []
    for baseline in scores.columns.drop(subject) if subject in scores else []:
        pairs = scores[[subject, baseline]].dropna()
        if pairs.empty:
            continue
        paired = compute_differences(pairs[subject], pairs[baseline])
        gains = paired if higher_is_better else -paired
        effect = Effect(
            baseline,
            classifier,
            metric,
            higher_is_better,
            n_datasets=len(paired),
            difference=float(paired.mean()),
            std=float(paired.std(ddof=1)) if len(paired) > 1 else np.nan,
            wins=int((gains > 0).sum()),
            losses=int((gains < 0).sum()),
        )
        effects.append(effect)
    return effects


def compute_effects(
    results: StudyResults,
    subject: str,
    metric: str,
    higher_is_better: bool,
    protocol: str = "nested",
    baselines: Iterable[str] | None = None,
) -> list[Effect]:
    """Return the effect against each baseline under each classifier, grouped by baseline."""
    methods = [subject, *(results.methods if baselines is None else baselines)]
    effects = []
    for classifier in results.list_classifiers(metric, protocol):
        scores = results.get_mean_scores(metric, protocol, classifier, methods)
        effects += estimate_effects(scores, subject, metric, higher_is_better, classifier)
    return sorted(effects, key=lambda effect: methods.index(effect.baseline))
