"""The ReliefF ranker."""

import numpy as np

from siftlab.core.preprocessing import scale_table
from siftlab.core.selector import BaseRanker
from siftlab.core.table import MixedTable
from siftlab.core.target import Target
from siftlab.core.validation import check_counts, encode_classes
from siftlab.selection._kernels.manhattan import accumulate_differences, iter_nearest_neighbors

MAX_PAIRWISE_ROWS = 100_000


class ReliefF(BaseRanker):
    """Rank columns by how much more they differ between neighbors across classes than within a class.

    A row's hits are its nearest rows of the same class, and its misses are those of each other class. A
    column's score is its mean difference to the misses minus its mean difference to the hits, over all rows.

    Differences are divided by the column's range, or are 0 or 1 in a nominal column, and the distance is
    their sum. Misses are weighted by class frequency. A class with fewer than `n_neighbors` rows contributes
    all of them. Missing values are imputed.

    Parameters
    ----------
    n_features : int or None, default=10
        The number of columns to select. None ranks all.
    n_neighbors : int, default=10
        The number of hits per row, and of misses per row and other class.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features_in,)
        The score of each column, in [-1, 1].
    selected_ : ndarray of shape (n_features,)
        Column indices, best first.

    See Also
    --------
    AnovaF : A univariate ranker, which cannot detect interactions.

    References
    ----------
    Kononenko, "Estimating attributes: analysis and extensions of RELIEF", ECML 1994.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> ReliefF(2).fit(*load_iris(return_X_y=True)).selected_
    array([3, 2])
    """

    _max_rows = MAX_PAIRWISE_ROWS

    def __init__(self, n_features: int | None = 10, n_neighbors: int = 10) -> None:
        self.n_features = n_features
        self.n_neighbors = n_neighbors

    def _score_columns(self, table: MixedTable, target: Target) -> np.ndarray:
        check_counts(n_neighbors=self.n_neighbors)
        _, class_codes = encode_classes(type(self).__name__, target, len(target), minimum=2)
        values = np.ascontiguousarray(scale_table(table).values)
        n_samples = len(values)
        class_sizes = np.bincount(class_codes)
        n_neighbors = min(self.n_neighbors, int(class_sizes.max()))

        # These arrays are indexed by [class of the row, class of the neighbor].
        is_hit = np.eye(len(class_sizes), dtype=bool)
        class_weights = np.where(is_hit, -1.0, class_sizes / (n_samples - class_sizes[:, None]))
        neighbor_weights = class_weights / np.clip(class_sizes - is_hit, 1, n_neighbors)

        scores = np.zeros(values.shape[1])
        for rows, neighbors in iter_nearest_neighbors(values, class_codes, n_neighbors):
            accumulate_differences(values, rows, neighbors, neighbor_weights[class_codes[rows]], scores)
        return scores / n_samples
