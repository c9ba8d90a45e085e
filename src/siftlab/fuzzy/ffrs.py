"""FFRS: the fitting model of fuzzy rough sets."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from siftlab.core.options import check_option
from siftlab.core.validation import check_numbers
from siftlab.fuzzy._kernels.memberships import compute_lower_approximations, compute_memberships
from siftlab.fuzzy._kernels.neighbor_pairs import (
    CHEBYSHEV,
    NeighborPairs,
)
from siftlab.fuzzy._kernels.sorted_table import TIE_TOLERANCE, ClassSortedTable
from siftlab.fuzzy.base import BaseFuzzySelector, Reduct, select_greedily


class FFRS(BaseFuzzySelector):
    """Add the feature that raises the dependency on fuzzy class memberships most.

    Row i's lower approximation is the minimum, over its neighbors j, of their distance or j's membership in
    i's class, whichever is larger. The dependency is the mean of that.

    A reconstruction of [1]_, whose text was not available. The input is as for `KFCMI`.

    Parameters
    ----------
    epsilon : float, default=0.1
        The radius of a row's neighborhood under the chosen features.
    lam : float, default=0.3
        The radius, under all features, of the neighborhood that defines a row's class memberships.
    min_gain : float, default=1e-3
        The search stops when the dependency would rise by at most this.
    cutoff : {"distance", "similarity"}, default="distance"
        How `epsilon` and `lam` bound a neighborhood: as the largest distance, or as the smallest similarity,
        which is 1 minus the distance.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        Column indices, in order of selection. May be empty, with a warning.
    path_ : ndarray of shape (n_steps + 1,)
        The dependency, at the start and after each addition.

    See Also
    --------
    FRFS : The dependency on crisp classes.

    References
    ----------
    .. [1] C. Wang et al., "A fitting model for feature selection with fuzzy rough sets", IEEE Transactions on
           Fuzzy Systems 25(4), 2017.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> X, y = load_wine(return_X_y=True)
    >>> FFRS().fit(X, y).selected_
    array([12,  9, 11,  7,  3,  0,  2])
    """

    def __init__(
        self, epsilon: float = 0.1, lam: float = 0.3, min_gain: float = 1e-3, cutoff: str = "distance"
    ) -> None:
        self.epsilon = epsilon
        self.lam = lam
        self.min_gain = min_gain
        self.cutoff = cutoff

    @classmethod
    def _find_reducts(cls, table: ClassSortedTable, estimators: Sequence[Self]) -> list[Reduct]:
        for estimator in estimators:
            check_numbers(epsilon=estimator.epsilon, lam=estimator.lam, min_gain=estimator.min_gain)
            check_option("cutoff", estimator.cutoff, ("distance", "similarity"))
        if not table.n_cross_pairs or not estimators:
            return [Reduct([], [], [0.0]) for _ in estimators]
        columns = table.scale_columns()
        membership_cutoffs, membership_indices = np.unique(
            [estimator._to_distance(estimator.lam) for estimator in estimators], return_inverse=True
        )
        cutoffs, cutoff_indices = np.unique(
            [estimator._to_distance(estimator.epsilon) for estimator in estimators], return_inverse=True
        )
        all_memberships = compute_memberships(columns, table.classes, membership_cutoffs)
        all_limits = compute_lower_approximations(columns, table.classes, all_memberships, cutoffs)

        reducts: dict[tuple[bytes, bytes, float, float], Reduct] = {}
        results = []
        for estimator, membership_index, cutoff_index in zip(estimators, membership_indices, cutoff_indices):
            memberships = all_memberships[membership_index]
            limits = all_limits[membership_index, cutoff_index]
            # Only distances below a row's limit matter, so a cutoff above all limits has no effect. Grid
            # points then often have equal inputs, and share one search.
            cutoff = cutoffs[cutoff_index] if cutoffs[cutoff_index] < limits.max() else np.inf
            key = memberships.tobytes(), limits.tobytes(), cutoff, estimator.min_gain
            if key not in reducts:
                pairs = NeighborPairs(
                    table,
                    columns,
                    CHEBYSHEV,
                    limits,
                    cross_pairs_only=False,
                    cutoff=cutoff,
                    initial_distances=memberships,
                )
                reducts[key] = select_greedily(
                    pairs, pairs.score_candidates, min_gain=max(estimator.min_gain, TIE_TOLERANCE)
                )
            results.append(reducts[key])
        return results

    def _to_distance(self, threshold: float) -> float:
        """Return the largest distance between neighbors. At 1 the similarity is 0, whatever the threshold."""
        distance = threshold if self.cutoff == "distance" else max(1 - threshold, 0)
        return min(distance + TIE_TOLERANCE, 1.0)
