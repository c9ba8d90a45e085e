"""Paired tests of one method against each baseline: over data sets, and over the folds of one data set."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr, stdtr

from siftlab.stats.bayesian import compute_bayesian_signed_rank
from siftlab.stats.ties import compute_differences

BETTER = "better"
WORSE = "worse"
EQUIVALENT = "no difference worth having"
UNDECIDED = "too few sets to say"

# Above these numbers of data sets, SciPy's test uses the normal approximation too.
_MAX_EXACT_DATASETS = 50
_MAX_EXACT_DATASETS_WITH_TIES = 13
_MIN_EQUIVALENCE_DATASETS = 5


@dataclass(frozen=True)
class Comparison:
    """A method against one baseline, as `against_rivals` returns it.

    Attributes
    ----------
    wins, ties, losses : int
        Counts of data sets. `tally` has them as text.
    median : float
        The median difference. A positive one favours the method.
    p_value, p_holm : float
        The p-value of Wilcoxon's signed-rank test, and the same with Holm's correction over the baselines.
    chances : tuple of float
        The Bayesian signed-rank test's probabilities that the method is worse, equivalent and better.
    reading : str
        The outcome: "better", "worse", "no difference worth having" or "too few sets to say".
    """

    wins: int
    ties: int
    losses: int
    median: float
    p_value: float
    p_holm: float
    chances: tuple[float, float, float]
    reading: str

    @property
    def tally(self) -> str:
        return f"{self.wins}/{self.ties}/{self.losses}"

    @property
    def significant(self) -> bool:
        return self.reading in (BETTER, WORSE)


def against_rivals(
    scores: pd.DataFrame,
    subject: Hashable,
    higher_is_better: bool = True,
    alpha: float = 0.05,
    rope: float | None = None,
) -> dict[Hashable, Comparison]:
    """Compare one method with each other, over the data sets that both have.

    The tests are Wilcoxon's signed-rank test with Holm's correction (Demšar, JMLR 7, 2006), and the
    Bayesian signed-rank test (Benavoli et al., JMLR 18, 2017). Where the first finds no difference,
    the second tells practical equivalence from a lack of evidence.

    Parameters
    ----------
    scores : DataFrame of shape (n_datasets, n_methods)
        A row for each data set and a column for each method.
    subject : str
        The column to compare with the others.
    higher_is_better : bool
        False for errors and losses.
    alpha : float
        The significance level.
    rope : float, optional
        The region of practical equivalence: a smaller difference is negligible. The default is about 1% of
        the median score, which is 0.01 for accuracies.

    Examples
    --------
    >>> scores = pd.DataFrame({"new": np.linspace(0.7, 0.9, 8), "old": np.linspace(0.6, 0.85, 8)})
    >>> result = against_rivals(scores, "new")["old"]
    >>> result.reading, result.tally, round(result.p_holm, 4)
    ('better', '8/0/0', 0.0078)
    """
    sign = 1 if higher_is_better else -1
    rope = choose_equivalence_margin(scores) if rope is None else rope
    gains_by_baseline = {}
    for baseline in scores.columns.drop(subject):
        if len(pair := scores[[subject, baseline]].dropna()):
            gains_by_baseline[baseline] = sign * compute_differences(pair[subject], pair[baseline])
    p_values = [_compute_signed_rank_p_value(gains[gains != 0]) for gains in gains_by_baseline.values()]
    adjusted_p_values = adjust_p_values(p_values).tolist()
    comparisons = {}
    for (baseline, gains), p_value, p_holm in zip(gains_by_baseline.items(), p_values, adjusted_p_values):
        probabilities = compute_bayesian_signed_rank(gains, rope)
        if p_holm < alpha:
            nonzero_gains = gains[gains != 0]
            outcome = BETTER if _rank_magnitudes(nonzero_gains) @ np.sign(nonzero_gains) > 0 else WORSE
        elif probabilities[1] >= 1 - alpha and len(gains) >= _MIN_EQUIVALENCE_DATASETS:
            outcome = EQUIVALENT
        else:
            outcome = UNDECIDED
        comparisons[baseline] = Comparison(
            wins=int((gains > 0).sum()),
            ties=int((gains == 0).sum()),
            losses=int((gains < 0).sum()),
            median=float(np.median(gains)),
            p_value=p_value,
            p_holm=p_holm,
            chances=probabilities,
            reading=outcome,
        )
    return comparisons


def choose_equivalence_margin(scores: ArrayLike) -> float:
    """Return 1% of the median absolute score, to one significant digit.

    A median of 0.5 to 1, or 50 to 100, is taken for an accuracy, whose customary margin is one point.
    """
    magnitudes = np.abs(np.asarray(scores, float))
    median = float(np.nanmedian(magnitudes))
    for maximum in (1, 100):
        if median >= maximum / 2 and np.nanmax(magnitudes) <= maximum:
            return maximum / 100
    return float(f"{median / 100:.1g}")


def _rank_magnitudes(values: np.ndarray) -> np.ndarray:
    return pd.Series(np.abs(values)).rank().to_numpy()


def _compute_signed_rank_p_value(differences: np.ndarray) -> float:
    """Return the p-value of `scipy.stats.wilcoxon`, whose import would take longer than a comparison."""
    ranks = _rank_magnitudes(differences)
    positive_sum = ranks[differences > 0].sum()
    has_ties = len(np.unique(ranks)) < len(ranks)
    if len(differences) > (_MAX_EXACT_DATASETS_WITH_TIES if has_ties else _MAX_EXACT_DATASETS):
        return float(2 * ndtr(-abs(positive_sum - ranks.sum() / 2) / np.sqrt((ranks**2).sum() / 4)))
    # The null distribution of twice the sum, as tied ranks may be halves.
    distribution = np.ones(1)
    for doubled_rank in (2 * ranks).astype(int):
        distribution = (np.pad(distribution, (0, doubled_rank)) + np.pad(distribution, (doubled_rank, 0))) / 2
    smaller_sum = min(positive_sum, ranks.sum() - positive_sum)
    return min(2 * float(distribution[: int(2 * smaller_sum) + 1].sum()), 1.0)


def adjust_p_values(p_values: ArrayLike) -> np.ndarray:
    """Apply Holm's step-down correction."""
    p_values = np.asarray(p_values, float)
    order = np.argsort(p_values, kind="stable")
    adjusted = np.maximum.accumulate(p_values[order] * np.arange(len(p_values), 0, -1))
    return np.minimum(adjusted, 1)[np.argsort(order)]


def compute_variance_factor(n_scores: int, n_folds: int) -> float:
    """Return the variance of the mean score, relative to that of one fold's (Nadeau and Bengio 2003).

    Folds share training rows, so the ratio of test rows to training rows is added to the usual 1 / n.
    """
    return 1 / n_scores + 1 / (n_folds - 1)


def corrected_t_test(first: ArrayLike, second: ArrayLike, n_folds: int) -> float:
    """The p-value of the corrected resampled t-test (Nadeau and Bengio 2003; Bouckaert and Frank 2004).

    The folds of a cross-validation share training rows, so their scores vary less than independent ones
    would. The test widens the variance by the ratio of test rows to training rows.

    Parameters
    ----------
    first, second : array-like
        Two methods' scores on the same folds, of one or more rounds.
    n_folds : int
        The folds in one round.

    Examples
    --------
    >>> round(corrected_t_test([0.9, 0.8, 0.85, 0.9], [0.8, 0.8, 0.75, 0.7], n_folds=4), 3)
    0.207
    """
    differences = compute_differences(first, second)
    if len(differences) < 2 or not differences.any():
        return 1.0
    if (differences == differences[0]).all():
        return 0.0
    variance = compute_variance_factor(len(differences), n_folds) * differences.var(ddof=1)
    return float(2 * stdtr(len(differences) - 1, -abs(differences.mean()) / np.sqrt(variance)))
