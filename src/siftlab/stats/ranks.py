"""Friedman's test and Nemenyi's critical difference (Demšar, JMLR 7, 2006)."""

import itertools
import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import fdtrc, fdtri, ndtr

from siftlab.core.errors import InputError
from siftlab.core.text import format_p_value, join_words
from siftlab.stats.ties import snap_ties

_MAX_EXACT_PERMUTATIONS = 200_000
_MAX_PERMUTATION_DATASETS = 30
_N_PERMUTATIONS = 19_999


@dataclass(frozen=True, eq=False)
class FriedmanResult:
    """The outcome of `friedman`.

    Attributes
    ----------
    ranks : Series
        The mean rank of each method, in the table's column order; 1 is best.
    chi2 : float
        Friedman's statistic, corrected for ties.
    ff, critical_ff : float
        Iman and Davenport's F and its critical value. `ff` is infinite when every data set gives the same
        order.
    p_value : float
        The p-value. `p_method` says how it was computed: "exact" for the smallest tables, "permutation" for
        up to 30 data sets, and "F distribution" for more.
    cd : float
        Nemenyi's critical difference between two mean ranks.
    """

    ranks: pd.Series
    chi2: float
    ff: float
    critical_ff: float
    p_value: float
    cd: float
    alpha: float
    n_datasets: int
    p_method: str = "F distribution"
    pair_differs: bool = False  # for two methods: a paired test has found that they differ

    @property
    def significant(self) -> bool:
        """Whether the test rejects that all methods are alike."""
        return self.p_value < self.alpha

    @property
    def order(self) -> list[Hashable]:
        """The methods, best first."""
        return list(self.ranks.sort_values(kind="stable").index)

    @property
    def groups(self) -> list[tuple[Hashable, ...]]:
        """The longest runs of methods that cannot be told apart, best first.

        A method that differs from all others is a group of one. Nemenyi's test only follows a
        rejection by Friedman's; without one, all methods form one group.
        """
        order, ranks = self.order, np.sort(self.ranks.to_numpy())
        if not self.significant:
            return [tuple(order)]
        if self.pair_differs:
            return [(method,) for method in order]
        ends, starts = np.unique(np.searchsorted(ranks, ranks + self.cd), return_index=True)
        return [tuple(order[start:end]) for start, end in zip(starts, ends, strict=True)]

    def differs(self, a: Hashable, b: Hashable) -> bool:
        """Whether two methods differ significantly, that is, share no group."""
        for method in (a, b):
            if method not in self.ranks.index:
                raise InputError(f"No method {method!r} in this test; it has {join_words(self.order)}.")
        return not any(a in group and b in group for group in self.groups)

    @property
    def conclusion(self) -> str:
        """The test in words."""
        order = self.order
        test = f"Friedman test over {self.n_datasets} data sets"
        p_text = format_p_value(self.p_value)
        if not self.significant:
            return f"The {test} finds no significant difference between the methods ({p_text})."
        best = [method for method in order if self.ranks[method] == self.ranks.min()]
        best_text = f"{join_words(best)} {'has' if len(best) == 1 else 'share'} the best mean rank"
        worse = [method for method in order if self.differs(order[0], method)]
        undecided = [method for method in order if method not in best + worse]
        verdict = f"significantly better than {join_words(worse) if worse else 'no other method'}"
        if worse and undecided:
            verdict += f", but not than {join_words(undecided, 'or')}"
        return (
            f"The methods differ ({test}, {p_text}): {best_text} ({self.ranks.min():.2f}) and "
            f"{'is' if len(best) == 1 else 'are'} {verdict} "
            f"(Nemenyi test at {self.alpha:g}, CD = {self.cd:.2f})."
        )

    def to_dict(self) -> dict[str, Any]:
        """Every field as plain Python values. `ff` may be infinite, which JSON cannot hold."""
        return {
            **{key: value for key, value in vars(self).items() if key != "pair_differs"},
            "ranks": {str(method): float(rank) for method, rank in self.ranks.items()},
            "significant": self.significant,
            "groups": [[str(method) for method in group] for group in self.groups],
            "conclusion": self.conclusion,
        }


def friedman(
    scores: pd.DataFrame | ArrayLike, higher_is_better: bool = True, alpha: float = 0.05
) -> FriedmanResult:
    """Test whether methods (columns) differ over data sets (rows).

    Scores that differ only by rounding tie, and ties share their mean rank.

    Parameters
    ----------
    scores : DataFrame or array-like
        A row for each data set and a column for each method, with no missing values.
    higher_is_better : bool
        False for errors and losses.
    alpha : float
        The significance level.

    Returns
    -------
    FriedmanResult
        The mean `ranks`, the `p_value`, the critical difference `cd` and a `conclusion` in words.

    Examples
    --------
    >>> scores = pd.DataFrame({"a": [0.9, 0.8, 0.7], "b": [0.8, 0.8, 0.6], "c": [0.1, 0.2, 0.3]})
    >>> friedman(scores).order
    ['a', 'b', 'c']
    """
    if not 0 < alpha < 1:
        raise InputError(f"alpha must lie between 0 and 1, not {alpha}.")
    table = _validate_scores(scores)
    ranks = table.apply(snap_ties, axis=1, raw=True).rank(axis=1, ascending=not higher_is_better)
    n_datasets, n_methods = ranks.shape
    # Sums of squares include the tie correction, and are exact because ranks are multiples of 0.5.
    centered_ranks = ranks.to_numpy() - (n_methods + 1) / 2
    between_squares = float((centered_ranks.sum(axis=0) ** 2).sum())
    total_squares = float((centered_ranks**2).sum())
    residual_squares = n_datasets * total_squares - between_squares
    chi2 = ff = 0.0
    if total_squares:
        chi2 = (n_methods - 1) * between_squares / total_squares
        ff = (n_datasets - 1) * between_squares / residual_squares if residual_squares else math.inf
    degrees_of_freedom = (n_methods - 1, (n_methods - 1) * (n_datasets - 1))
    if math.factorial(n_methods) ** (n_datasets - 1) <= _MAX_EXACT_PERMUTATIONS:
        p_method, p_value = "exact", _compute_exact_p_value(centered_ranks, between_squares)
    elif n_datasets <= _MAX_PERMUTATION_DATASETS:
        p_method, p_value = "permutation", _estimate_permutation_p_value(centered_ranks, between_squares)
    else:
        p_method, p_value = "F distribution", float(fdtrc(*degrees_of_freedom, ff))
    rank_deviation = np.sqrt(n_methods * (n_methods + 1) / (12 * n_datasets))
    return FriedmanResult(
        ranks=ranks.mean().rename("rank"),
        chi2=chi2,
        ff=ff,
        critical_ff=float(fdtri(*degrees_of_freedom, 1 - alpha)),
        p_value=p_value,
        cd=float(_compute_range_quantile(1 - alpha, n_methods) * rank_deviation),
        alpha=alpha,
        n_datasets=n_datasets,
        p_method=p_method,
    )


def _compute_exact_p_value(centered_ranks: np.ndarray, observed_squares: float) -> float:
    """Enumerate all permutations of the ranks within each data set but the first, which symmetry fixes."""
    rank_sums = centered_ranks[:1]
    for row in centered_ranks[1:]:
        permutations = np.array(list(itertools.permutations(row)))
        rank_sums = (rank_sums[:, None] + permutations).reshape(-1, len(row))
    return float(((rank_sums**2).sum(axis=1) >= observed_squares).mean())


def _estimate_permutation_p_value(centered_ranks: np.ndarray, observed_squares: float) -> float:
    rng = np.random.default_rng(0)
    rank_sums = np.zeros((_N_PERMUTATIONS, centered_ranks.shape[1]))
    for row in np.sort(centered_ranks):  # sorted, so that the order of the methods has no effect
        rank_sums += rng.permuted(np.tile(row, (_N_PERMUTATIONS, 1)), axis=1)
    n_extreme = int(((rank_sums**2).sum(axis=1) >= observed_squares).sum())
    return (n_extreme + 1) / (_N_PERMUTATIONS + 1)


def _validate_scores(scores: Any) -> pd.DataFrame:
    """Return the scores as a table of finite numbers."""
    try:
        table = pd.DataFrame(scores)
    except ValueError as error:
        raise InputError("Scores must be a table: a row a data set, a column a method.") from error
    for count, axis_name in zip(table.shape, ("data sets (rows)", "methods (columns)"), strict=True):
        if count < 2:
            raise InputError(f"The Friedman test needs at least 2 {axis_name}; the table has {count}.")
    if table.columns.has_duplicates:
        raise InputError(f"Method {table.columns[table.columns.duplicated()][0]!r} appears twice.")
    numbers = table.apply(pd.to_numeric, errors="coerce").astype(float)
    for row, column in np.argwhere(~np.isfinite(numbers.to_numpy()))[:1].tolist():
        cell = table.iat[row, column]
        problem = "is missing" if pd.isna(cell) else f"is not a finite number ({cell})"
        raise InputError(
            f"The score of '{table.columns[column]}' on '{table.index[row]}' {problem}; "
            "every method needs a score on every data set."
        )
    return numbers


def _compute_range_quantile(probability: float, n_samples: int) -> float:
    """Return a quantile of the studentized range at infinite degrees of freedom, by bisection.

    scipy.stats has it, but importing that takes longer than the rest of a comparison.
    """
    z, step = np.linspace(-10, 10, 2001, retstep=True)
    weights = n_samples * step * np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
    low, high = 0.0, 20.0
    while high - low > 1e-13:
        middle = (low + high) / 2
        if weights @ (ndtr(z) - ndtr(z - middle)) ** (n_samples - 1) < probability:
            low = middle
        else:
            high = middle
    return low
