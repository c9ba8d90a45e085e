"""FDMAR: attribute reduction by a fuzzy discernibility matrix."""

import numpy as np

from siftlab.fuzzy._kernels.discernibility import DiscernibilityMatrix
from siftlab.fuzzy._kernels.neighbor_pairs import (
    CHEBYSHEV,
    NeighborPairs,
)
from siftlab.fuzzy._kernels.sorted_table import TIE_TOLERANCE, ClassSortedTable
from siftlab.fuzzy.base import BaseFuzzySelector, Reduct, select_greedily


class FDMAR(BaseFuzzySelector):
    """Select features that preserve each row's Chebyshev distance to the nearest row of another class.

    The method of [1]_, without the final pruning. On numeric data it
    usually keeps every feature. The input is as for `KFCMI`.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        Column indices, in order of selection. May be empty, with a warning.
    core_ : ndarray of shape (n_core,)
        The features that are the only one to discern some pair of rows.
    path_ : ndarray of shape (n_steps + 1,)
        The number of pairs discerned beyond the core's, at the start and after each addition.

    See Also
    --------
    DNCFS : The same search with one threshold for all rows.

    References
    ----------
    .. [1] D. Chen and S. Zhao, "Local reduction of decision system with fuzzy rough sets", Fuzzy Sets and
           Systems 161(13), 2010.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> X, y = load_wine(return_X_y=True)
    >>> len(FDMAR().fit(X, y).selected_)
    13
    """

    def _find_reduct(self, table: ClassSortedTable) -> Reduct:
        all_features = range(table.n_features)
        pairs = NeighborPairs(table, table.columns, CHEBYSHEV, 1.0, all_features, use_cache=False)
        lower_approximations = pairs.compute_nearest_distances()
        thresholds = np.nextafter(lower_approximations - TIE_TOLERANCE, -np.inf)  # equality discerns
        matrix = DiscernibilityMatrix(table, table.columns, thresholds)
        for feature in np.flatnonzero(matrix.find_indispensable(all_features)).tolist():
            matrix.add_feature(feature)
        reduct = select_greedily(matrix, matrix.score_candidates, min_gain=0)
        if table.n_cross_pairs and not reduct.selected:
            # Every row has a duplicate in another class, so any one feature meets all thresholds.
            return reduct._replace(selected=[0])
        return reduct
