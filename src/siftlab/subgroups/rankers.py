"""The rankers that are specific to FSSD++. Each is also a scikit-learn selector for two or more classes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.base import clone

from siftlab.core._kernels.neighbors import find_nearest_neighbors
from siftlab.core.errors import InputError
from siftlab.core.preprocessing import impute_missing
from siftlab.core.selector import BaseRanker
from siftlab.core.table import MixedTable
from siftlab.core.target import Target
from siftlab.core.validation import check_counts, encode_classes
from siftlab.model_selection.adapter import fit_estimator
from siftlab.model_selection.task import Task
from siftlab.selection.relieff import MAX_PAIRWISE_ROWS, ReliefF
from siftlab.selection.univariate import AnovaF
from siftlab.subgroups._kernels.match_count import accumulate_agreements
from siftlab.subgroups.base import count_distinct_values


class MatchCount(BaseRanker):
    """The score of the Python package "ReliefF", which reproduces the FSSD++ paper's NHANES features.

    Neighbors are of any class, by Euclidean distance on unscaled values and category codes. A column's score
    is the mean over (row, neighbor) pairs of s(equal values) * s(equal classes), where s is +1 or -1. It
    rewards nearly constant columns regardless of the target: use it to reproduce the paper, not to select.

    Parameters
    ----------
    n_features : int or None, default=10
        The number of columns to select. None ranks all.
    n_neighbors : int, default=100
        The number of neighbors per row.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features_in,)
        The score of each column, in [-1, 1].
    selected_ : ndarray of shape (n_features,)
        Column indices, best first.

    See Also
    --------
    ReliefF : The standard algorithm.

    References
    ----------
    Zhang and He, "FSSD algorithm based on ensemble feature selection" (in Chinese).

    Examples
    --------
    >>> X, y = [[0, 7], [0, 7], [1, 7], [1, 7]], ["a", "a", "b", "b"]
    >>> MatchCount(1, n_neighbors=3).fit(X, y).selected_
    array([0])
    """

    _max_rows = MAX_PAIRWISE_ROWS

    def __init__(self, n_features: int | None = 10, n_neighbors: int = 100) -> None:
        self.n_features = n_features
        self.n_neighbors = n_neighbors

    def _score_columns(self, table: MixedTable, target: Target) -> np.ndarray:
        check_counts(n_neighbors=self.n_neighbors)
        _, class_codes = encode_classes(type(self).__name__, target, len(target), minimum=2)
        values = np.ascontiguousarray(impute_missing(table).values)
        n_neighbors = min(self.n_neighbors, len(values) - 1)
        neighbors, _ = find_nearest_neighbors(values, n_neighbors, exact_distances=False)
        agreement_counts = np.zeros(values.shape[1], np.int64)
        accumulate_agreements(values, class_codes, neighbors, agreement_counts)
        return 2 * agreement_counts / (n_neighbors * len(values)) - 1


class MinRankEnsemble(BaseRanker):
    """Order columns by their best rank under any of several rankers, then by fewer distinct values.

    Parameters
    ----------
    rankers : list of estimators, optional
        Each must set `scores_`, as `ReliefF` and scikit-learn's `SelectKBest` do. The default is
        `[ReliefF(), AnovaF()]`.
    n_features : int or None, default=10
        The number of columns to select. None ranks all.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features_in,)
        The negative of each column's best rank.
    selected_ : ndarray of shape (n_features,)
        Column indices, best first.
    rankers_ : list of estimators
        The fitted rankers.

    See Also
    --------
    FSSDPlusPlus : Searches for rules in the selected columns.

    References
    ----------
    Zhang and He, "FSSD algorithm based on ensemble feature selection" (in Chinese).

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> MinRankEnsemble(n_features=2).fit(*load_iris(return_X_y=True)).selected_
    array([3, 2])
    """

    def __init__(self, rankers: Sequence[Any] | None = None, n_features: int | None = 10) -> None:
        self.rankers = rankers
        self.n_features = n_features

    def _score_columns(self, table: MixedTable, target: Target) -> np.ndarray:
        rankers = [ReliefF(), AnovaF()] if self.rankers is None else self.rankers
        if not isinstance(rankers, list | tuple) or not rankers:
            raise InputError(f"rankers must be a non-empty list of estimators; got {rankers!r}.")
        self.rankers_ = [clone(ranker) for ranker in rankers]
        ranks = [np.argsort(rank_columns(ranker, table, target)) + 1 for ranker in self.rankers_]
        return -np.min(ranks, axis=0).astype(float)

    def _rank_columns(self, table: MixedTable) -> np.ndarray:
        return np.lexsort((count_distinct_values(table), -self.scores_))


def rank_columns(ranker: Any, table: MixedTable, y: Any) -> np.ndarray:
    """Fit `ranker` in place, and return all column indices, best first."""
    fit_estimator(ranker, Task(table, Target.from_values(y)))
    if hasattr(ranker, "order_"):
        return ranker.order_
    if not hasattr(ranker, "scores_"):
        raise InputError(f"ranker must set scores_ in fit, but {type(ranker).__name__} does not.")
    return np.argsort(-np.asarray(ranker.scores_, float), kind="stable")
