"""FSSD++: FSSD on the columns that an ensemble of rankers selects."""

from typing import Any

import numpy as np
from sklearn.base import clone

from siftlab.core.table import MixedTable
from siftlab.subgroups.fssd import DEFAULT_BUDGET, FSSD
from siftlab.subgroups.rankers import MinRankEnsemble, rank_columns


class FSSDPlusPlus(FSSD):
    """FSSD on the `n_features` columns that `ranker` ranks highest.

    `fit` takes `X` of shape (n_samples, n_features_in) and a binary `y` of shape (n_samples,).

    Parameters
    ----------
    k, n_bins, max_conditions, budget
        As in `FSSD`.
    n_features : int or None, default=None
        The number of columns to search. With None, no ranker is fitted and the result is that of `FSSD`.
    ranker : estimator, optional
        Any estimator that sets `scores_` of shape (n_features_in,). The default is `MinRankEnsemble()`, which
        combines ReliefF and the ANOVA F statistic.

    Attributes
    ----------
    ranker_ : estimator
        The fitted ranker. The other attributes are those of `FSSD`.

    See Also
    --------
    FSSD : The underlying search.
    MinRankEnsemble : The default ranker.

    References
    ----------
    Zhang and He, "FSSD algorithm based on ensemble feature selection" (in Chinese).

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True, as_frame=True)
    >>> FSSDPlusPlus(k=1, n_features=2).fit(X, y == 1).features_
    ['petal width (cm)', 'sepal width (cm)']
    """

    def __init__(
        self,
        k: int = 5,
        n_bins: int | None = 8,
        n_features: int | None = None,
        max_conditions: int | None = None,
        budget: float | None = DEFAULT_BUDGET,
        ranker: Any = None,
    ) -> None:
        super().__init__(k, n_bins, n_features, max_conditions, budget)
        self.ranker = ranker

    def _rank_columns(self, table: MixedTable, is_positive: np.ndarray) -> np.ndarray:
        self.ranker_ = MinRankEnsemble() if self.ranker is None else clone(self.ranker)
        return rank_columns(self.ranker_, table, is_positive.astype(int))
