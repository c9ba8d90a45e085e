"""FIE: selection by fuzzy information entropy."""

import numpy as np

from siftlab.core._kernels.jit import allocate_aligned
from siftlab.core.validation import check_numbers
from siftlab.fuzzy._kernels.neighbor_pairs import (
    CHEBYSHEV,
    NeighborBlock,
    NeighborPairs,
    sum_similarities,
)
from siftlab.fuzzy._kernels.sorted_table import TIE_TOLERANCE, ClassSortedTable
from siftlab.fuzzy.base import BaseFuzzySelector, Reduct, select_greedily


class FIE(BaseFuzzySelector):
    """Add the feature that lowers the fuzzy conditional entropy of the class most, while one does.

    The input is as for `KFCMI`.

    Parameters
    ----------
    radius : float, default=0.25
        The scaled difference at which the similarity reaches 0.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        Column indices, in order of selection. May be empty, with a warning.
    path_ : ndarray of shape (n_steps + 1,)
        The negative conditional entropy, at the start and after each addition.

    See Also
    --------
    KFCMI : Selection by kernel mutual information.

    References
    ----------
    .. [1] Q. Hu, D. Yu and Z. Xie, "Information-preserving hybrid data reduction based on fuzzy-rough
           techniques", Pattern Recognition Letters 27(5), 2006.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> X, y = load_wine(return_X_y=True)
    >>> FIE().fit(X, y).selected_
    array([ 6,  0,  9, 12,  4,  1,  7, 10,  2,  8, 11,  5,  3])
    """

    def __init__(self, radius: float = 0.25) -> None:
        self.radius = radius

    def _find_reduct(self, table: ClassSortedTable) -> Reduct:
        check_numbers(radius=self.radius, positive=True)
        pairs = NeighborPairs(
            table, table.scale_columns(1 / self.radius), CHEBYSHEV, 1.0, cross_pairs_only=False
        )

        def compute_block_entropies(block: NeighborBlock) -> np.ndarray:
            """Return these rows' terms of H(D|B), with each candidate feature added to B."""
            sums = allocate_aligned(2, len(block.rows), pairs.points.shape[1])
            sum_similarities(*block, pairs.points, table.classes, sums)
            same_class, other_classes = sums
            same_class += 1  # the row's similarity to itself
            other_classes /= same_class
            return np.log1p(other_classes, out=other_classes).sum(axis=0) / (np.log(2) * table.n_rows)

        def score_candidates() -> np.ndarray:
            return -np.sum(pairs.map_blocks(compute_block_entropies), axis=0)

        class_entropy = -np.log2(np.bincount(table.classes)[table.classes] / table.n_rows).mean()
        return select_greedily(pairs, score_candidates, -class_entropy, min_gain=TIE_TOLERANCE)
