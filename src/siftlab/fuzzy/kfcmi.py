"""KFCMI: selection by hybrid-kernel fuzzy complementary mutual information."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Self

import numpy as np

from siftlab.core.validation import check_numbers
from siftlab.fuzzy._kernels.lazy_greedy import search_forward
from siftlab.fuzzy._kernels.significance import InnerSignificance, compute_inner_significance
from siftlab.fuzzy._kernels.sorted_table import ClassSortedTable
from siftlab.fuzzy.base import BaseFuzzySelector, Reduct


class KFCMI(BaseFuzzySelector):
    """Select features whose kernel mutual information with the class is within `epsilon` of that of all.

    The search starts from the core, the features that the others cannot replace, and then adds the most
    informative one at a time. Features may be numeric or nominal, with missing values.

    Parameters
    ----------
    sigma : float, default=0.1
        The Gaussian kernel's width on scaled numeric columns. At 0, only equal values are similar.
    epsilon : float, default=1e-3
        The loss of mutual information that is tolerated.
    drop_last : bool, default=False
        If every feature is selected, drop the last, as the paper's Algorithm 1 does.
    use_core : bool, default=True
        If False, start from the empty set instead of the core.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        Column indices, in order of selection. May be empty, with a warning.
    core_ : ndarray of shape (n_core,)
        The features that the others cannot replace.
    path_ : ndarray of shape (n_steps + 1,)
        The mutual information, at the start and after each addition.

    See Also
    --------
    KFCMICV : Chooses `sigma` and `epsilon` by cross-validation.
    mutual_information : The criterion.

    References
    ----------
    .. [1] Z. Yuan, H. Chen, Z. Wang and T. Li, "Exploiting hybrid kernel-based fuzzy complementary mutual
           information for selecting features", Journal of Computer Research and Development 60(5), 2023,
           doi:10.7544/issn1000-1239.202111272.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> X, y = load_wine(return_X_y=True)
    >>> KFCMI().fit(X, y).selected_
    array([ 6,  0, 10, 12,  4])
    """

    def __init__(
        self, sigma: float = 0.1, epsilon: float = 1e-3, drop_last: bool = False, use_core: bool = True
    ) -> None:
        self.sigma = sigma
        self.epsilon = epsilon
        self.drop_last = drop_last
        self.use_core = use_core

    @classmethod
    def _find_reducts(cls, table: ClassSortedTable, estimators: Sequence[Self]) -> list[Reduct]:
        epsilons_by_sigma = defaultdict(list)
        for estimator in estimators:
            check_numbers(sigma=estimator.sigma)
            check_numbers(epsilon=estimator.epsilon, positive=True)
            epsilons_by_sigma[estimator.sigma].append(float(estimator.epsilon))
        significances = compute_inner_significance(table, epsilons_by_sigma)
        reducts = {
            (sigma, use_core): _search_epsilons(
                table, sigma, epsilons_by_sigma[sigma], significances[sigma], use_core
            )
            for sigma, use_core in {(estimator.sigma, estimator.use_core) for estimator in estimators}
        }
        results = []
        for estimator in estimators:
            reduct = reducts[estimator.sigma, estimator.use_core][estimator.epsilon]
            if estimator.drop_last and len(reduct.selected) == table.n_features:
                reduct = reduct._replace(selected=reduct.selected[:-1])
            results.append(reduct)
        return results


def _search_epsilons(
    table: ClassSortedTable,
    sigma: float,
    epsilons: list[float],
    significance: InnerSignificance,
    use_core: bool,
) -> dict[float, Reduct]:
    """Return the reduct for each epsilon. With the same core, a larger epsilon gives a prefix of the path."""
    reducts: dict[float, Reduct] = {}
    longest = None
    for epsilon in sorted(epsilons):
        core = np.flatnonzero(significance.losses > epsilon).tolist() if use_core else []
        target = significance.full_information - epsilon
        if len(core) == table.n_features:
            longest = Reduct(core, core, [significance.full_information])
        elif longest is None or core != longest.core:
            selected, path = search_forward(table, sigma, core, target)
            longest = Reduct(selected, core, path)
        n_steps = sum(information < target for information in longest.path)
        reducts[epsilon] = Reduct(longest.selected[: len(core) + n_steps], core, longest.path[: n_steps + 1])
    return reducts
