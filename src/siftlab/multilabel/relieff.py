"""ReliefF for multi-label data."""

from typing import override

import numpy as np

from siftlab.core._kernels.neighbors import find_nearest_neighbors
from siftlab.core.validation import check_counts
from siftlab.multilabel.base import BaseMultilabelRanker


class MultilabelReliefF(BaseMultilabelRanker):
    """Rank features by how much more they differ between near rows whose labels differ.

    This is RReliefF with the Hamming distance between label sets as the difference of the targets. Over all
    pairs of a row and one of its k nearest rows, a feature's score is its mean absolute difference weighted
    by the label distance, minus that weighted by 1 minus the label distance. Features are scaled to [0, 1],
    and neighbors are by Euclidean distance.

    Parameters
    ----------
    n_features : int or None, default=10
        The number of features to select. None ranks all.
    k : int, default=10
        The number of neighbors, or all other rows if there are fewer.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        Column indices, best first.
    scores_ : ndarray of shape (n_features_in_,)
        Each column's score, from -1 to 1. A nominal column has that of its best category.

    See Also
    --------
    siftlab.selection.ReliefF : The method for one class column.

    References
    ----------
    .. [1] N. Spolaor, E. A. Cherman, M. C. Monard and H. D. Lee, "ReliefF for multi-label feature selection",
       Brazilian Conference on Intelligent Systems, 2013.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).random((200, 6))
    >>> Y = X[:, [1, 4]] > 0.5
    >>> sorted(MultilabelReliefF(n_features=2).fit(X, Y).selected_.tolist())
    [1, 4]
    """

    _max_columns = 100_000

    def __init__(self, n_features: int | None = 10, k: int = 10) -> None:
        self.n_features = n_features
        self.k = k

    @override
    def _check_params(self) -> None:
        check_counts(k=self.k)

    @override
    def _compute_scores(self, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
        # Indicator columns keep their scale in the search, so that a nominal mismatch counts 1.
        ranges = np.ptp(X, axis=0)
        is_indicator = ((X == 0) | (np.sqrt(0.5) == X)).all(axis=0)
        points = X / np.where(is_indicator, 1, ranges)
        neighbors, _ = find_nearest_neighbors(points, min(int(self.k), len(X) - 1), exact_distances=False)
        weight_sums = np.zeros(2)
        difference_sums = np.zeros((2, X.shape[1]))
        for rows in np.sort(neighbors, axis=1).T:
            label_distances = np.abs(Y - Y[rows]).mean(axis=1)
            weights = np.array([label_distances, 1 - label_distances])
            weight_sums += weights.sum(axis=1)
            difference_sums += weights @ np.abs(X - X[rows])
        given_different, given_equal = difference_sums / np.where(weight_sums > 0, weight_sums, 1)[:, None]
        return (given_different - given_equal) / ranges
