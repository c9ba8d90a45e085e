"""DNCFS: selection by discernible neighborhood counting."""

from siftlab.core.validation import check_numbers
from siftlab.fuzzy._kernels.discernibility import DiscernibilityMatrix
from siftlab.fuzzy._kernels.sorted_table import TIE_TOLERANCE, ClassSortedTable
from siftlab.fuzzy.base import BaseFuzzySelector, Reduct, select_greedily


class DNCFS(BaseFuzzySelector):
    """Cover the discernible pairs of rows of different classes greedily, then remove redundant features.

    A reconstruction of the batch form of [1]_, whose text was not available. The input is as for `KFCMI`.

    Parameters
    ----------
    delta : float, default=0.1
        A numeric feature discerns two rows if their scaled values differ by more than this.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        Column indices, in order of selection. May be empty, with a warning.
    path_ : ndarray of shape (n_steps + 1,)
        The number of ordered pairs discerned before pruning, at the start and after each addition.

    See Also
    --------
    FDMAR : The same search with a threshold for each row.

    References
    ----------
    .. [1] Y. Yang, S. Song, D. Chen and X. Zhang, "Discernible neighborhood counting based incremental
           feature selection for heterogeneous data", doi:10.1007/s13042-019-00997-4.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> X, y = load_wine(return_X_y=True)
    >>> DNCFS().fit(X, y).selected_
    array([ 6,  0,  3, 10, 11])
    """

    def __init__(self, delta: float = 0.1) -> None:
        self.delta = delta

    def _find_reduct(self, table: ClassSortedTable) -> Reduct:
        check_numbers(delta=self.delta)
        matrix = DiscernibilityMatrix(table, table.scale_columns(), min(self.delta, 1) + TIE_TOLERANCE)
        reduct = select_greedily(matrix, matrix.score_candidates, min_gain=0)
        # An indispensable feature stays so as others are removed, so this is one pass in order of selection.
        while not (is_indispensable := matrix.find_indispensable(reduct.selected)).all():
            del reduct.selected[is_indispensable.argmin()]
        return reduct
