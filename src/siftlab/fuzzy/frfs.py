"""FRFS: fuzzy-rough QuickReduct."""

import numpy as np

from siftlab.core.options import check_option
from siftlab.fuzzy._kernels.neighbor_pairs import (
    CHEBYSHEV,
    MANHATTAN,
    NeighborPairs,
)
from siftlab.fuzzy._kernels.sorted_table import TIE_TOLERANCE, ClassSortedTable
from siftlab.fuzzy.base import BaseFuzzySelector, Reduct, select_greedily


class FRFS(BaseFuzzySelector):
    """Add the feature that raises the fuzzy-rough dependency most, until it equals that of all features.

    Fuzzy-rough QuickReduct [1]_, with the Lukasiewicz connectives and
    a similarity that falls to 0 at one standard deviation. The input is as for `KFCMI`.

    Parameters
    ----------
    t_norm : {"lukasiewicz", "minimum"}, default="lukasiewicz"
        How the features' similarities combine. With "minimum", the search also stops at zero gain.
    constant_columns : {"similar", "dissimilar"}, default="similar"
        The similarity of two rows on a constant column, where the formula gives 0 / 0. "dissimilar" is a
        defect: such a column seems to separate all classes, and is selected alone. It exists only to
        reproduce the FRFS results in the KFCMI paper.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        Column indices, in order of selection. May be empty, with a warning.
    path_ : ndarray of shape (n_steps + 1,)
        The dependency, at the start and after each addition.

    See Also
    --------
    FFRS : A dependency that tolerates noisy classes.

    References
    ----------
    .. [1] R. Jensen and Q. Shen, "New approaches to fuzzy-rough feature selection", IEEE Transactions on
           Fuzzy Systems 17(4), 2009.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> X, y = load_wine(return_X_y=True)
    >>> FRFS().fit(X, y).selected_
    array([12,  9,  6, 10,  0])
    """

    def __init__(self, t_norm: str = "lukasiewicz", constant_columns: str = "similar") -> None:
        self.t_norm = t_norm
        self.constant_columns = constant_columns

    def _find_reduct(self, table: ClassSortedTable) -> Reduct:
        check_option("t_norm", self.t_norm, ("lukasiewicz", "minimum"))
        check_option("constant_columns", self.constant_columns, ("similar", "dissimilar"))
        deviations = table.columns.std(axis=1, ddof=int(table.n_rows > 1))
        columns = table.scale_columns(1 / np.where(deviations > 0, deviations, 1))
        if self.constant_columns == "dissimilar":
            columns[deviations == 0] = np.arange(table.n_rows)
        # The lower approximation is the distance to the nearest row of another class, capped at 1.
        metric = MANHATTAN if self.t_norm == "lukasiewicz" else CHEBYSHEV
        full_pairs = NeighborPairs(table, columns, metric, 1.0, range(table.n_features), use_cache=False)
        full_distances = full_pairs.compute_nearest_distances()
        target_dependency = full_distances.mean() - TIE_TOLERANCE
        initial_dependency = 0.0 if table.n_cross_pairs else 1.0
        if metric == MANHATTAN:
            pairs = NeighborPairs(table, columns, metric, 1.0)
            return select_greedily(pairs, pairs.score_candidates, initial_dependency, target_dependency)
        pairs = NeighborPairs(table, columns, metric, full_distances)
        return select_greedily(
            pairs, pairs.score_candidates, initial_dependency, target_dependency, TIE_TOLERANCE
        )
