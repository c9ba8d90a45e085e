"""Greedy multi-label selectors by mutual information: PMU, D2F, SCLS, MDMR and LRFS.

In the formulas, f is a candidate feature, s ranges over the selected features S, and l and m over the labels.
I(f; s; l) = I(f; l) - I(f; l | s) is the interaction information.
"""

from abc import abstractmethod
from typing import Any, Self, override

import numpy as np

from siftlab.core.encoding import validate_table
from siftlab.core.labels import to_label_matrix
from siftlab.core.options import check_option
from siftlab.core.selector import BaseSelector
from siftlab.core.tags import EstimatorTags, TargetType, accepts_encoded
from siftlab.core.target import Target
from siftlab.core.validation import check_counts, check_min_rows, check_size
from siftlab.multilabel._kernels.joint_entropy import EntropyCounter
from siftlab.multilabel.base import MAX_ROWS, get_raw_target
from siftlab.selection.binning import discretize_table

_TIE_TOLERANCE = 1e-9


class _BaseInformationSelector(BaseSelector):
    """Forward selection by J = relevance - redundancy.

    Ties go to the lower index; constant columns are last.
    """

    estimator_tags = EstimatorTags((TargetType.MULTILABEL, TargetType.CLASSIFICATION), nested_subsets=True)
    _averages_redundancy = False

    def __init__(self, n_features: int | None = 10, n_bins: int = 3) -> None:
        self.n_features = n_features
        self.n_bins = n_bins

    @accepts_encoded
    def fit(self, X: Any, y: Any) -> Self:
        """Fit on X of shape (n_samples, n_features), and y of shape (n_samples, n_labels) or (n_samples,)."""
        name = type(self).__name__
        check_counts(n_features=self.n_features, optional=True)
        check_counts(n_bins=self.n_bins, minimum=2)
        check_size(name, X, MAX_ROWS)
        table = validate_table(self, X, y=y)
        n_rows, n_columns = table.values.shape
        Y = to_label_matrix(get_raw_target(y) if isinstance(y, Target) else y, n_rows)
        check_min_rows(name, n_rows, 2)
        codes = discretize_table(table, min(int(self.n_bins), n_rows))
        counter = EntropyCounter(codes, Y)
        label_information = counter.compute_information().with_labels
        relevance = self._compute_relevance(counter, Y, label_information)

        is_constant = (codes == codes[:, :1]).all(axis=1)
        is_candidate = ~is_constant
        n_selected = min(self.n_features or n_columns, n_columns)
        redundancy = np.zeros(n_columns)
        selected: list[int] = []
        path = []
        while len(selected) < n_selected and is_candidate.any():
            if selected:
                redundancy += self._compute_redundancy(counter, codes[selected[-1]], label_information)
            divisor = max(len(selected), 1) if self._averages_redundancy else 1
            scores = np.where(is_candidate, relevance - redundancy / divisor, -np.inf)
            best_feature = int((scores >= scores.max() - _TIE_TOLERANCE).argmax())
            selected.append(best_feature)
            path.append(scores[best_feature])
            is_candidate[best_feature] = False
        self.selected_ = np.array([*selected, *np.flatnonzero(is_constant)][:n_selected], int)
        self.path_ = np.pad(path, (0, n_selected - len(path)), constant_values=-np.inf)
        return self

    def _compute_relevance(
        self, counter: EntropyCounter, Y: np.ndarray, label_information: np.ndarray
    ) -> np.ndarray:
        """Return each feature's relevance. `label_information` is the sum over l of I(f; l)."""
        return label_information

    @abstractmethod
    def _compute_redundancy(
        self, counter: EntropyCounter, codes: np.ndarray, label_information: np.ndarray
    ) -> np.ndarray:
        """Return each feature's redundancy with the one selected feature that has `codes`."""


def _sum_conditional_information(counter: EntropyCounter, Y: np.ndarray) -> np.ndarray:
    """Return the sum of I(f; l | m) over all ordered pairs of labels. The terms with l = m are 0."""
    return np.sum([counter.compute_information(label).with_labels for label in Y.T], axis=0)


class D2F(_BaseInformationSelector):
    """Multi-label selection by mutual information, penalized by interaction information.

    J(f) = sum_l I(f; l) - sum_s sum_l I(f; s; l).

    Parameters
    ----------
    n_features : int or None, default=10
        The number of features to select. None ranks all.
    n_bins : int, default=3
        The number of equal-frequency bins of a numeric feature. Each category, and NaN, is a bin of its own.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        Column indices, in order of selection.
    path_ : ndarray of shape (n_selected,)
        The criterion J of each feature when it was selected, in bits.

    See Also
    --------
    PMU : Also accounts for pairs of labels.

    References
    ----------
    .. [1] J. Lee and D.-W. Kim, "Mutual information-based multi-label feature selection using interaction
           information", Expert Systems with Applications, 2015.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).random((200, 6))
    >>> Y = X[:, [1, 4]] > 0.5
    >>> sorted(D2F(n_features=2).fit(X, Y).selected_.tolist())
    [1, 4]
    """

    @override
    def _compute_redundancy(
        self, counter: EntropyCounter, codes: np.ndarray, label_information: np.ndarray
    ) -> np.ndarray:
        return label_information - counter.compute_information(codes).with_labels


class PMU(D2F):
    """Multi-label selection by a three-way approximation of the joint mutual information.

    J(f) = sum_l I(f; l) - sum_s sum_l I(f; s; l) - sum over pairs of labels of I(f; l; m).

    Parameters
    ----------
    n_features : int or None, default=10
        The number of features to select. None ranks all.
    n_bins : int, default=3
        The number of equal-frequency bins of a numeric feature. Each category, and NaN, is a bin of its own.
    label_pairs : {"distinct", "all"}, default="distinct"
        "distinct" counts each unordered pair of different labels once, as the expansion of the joint
        information does. "all" counts every ordered pair, as PyIT-MLFS does; its terms with l = m cancel the
        first sum.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        Column indices, in order of selection.
    path_ : ndarray of shape (n_selected,)
        The criterion J of each feature when it was selected, in bits.

    See Also
    --------
    D2F : The same criterion without pairs of labels.

    References
    ----------
    .. [1] J. Lee and D.-W. Kim, "Feature selection for multi-label classification using multivariate mutual
           information", Pattern Recognition Letters, 2013.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).random((200, 6))
    >>> Y = X[:, [1, 4]] > 0.5
    >>> sorted(PMU(n_features=2).fit(X, Y).selected_.tolist())
    [1, 4]
    """

    def __init__(self, n_features: int | None = 10, n_bins: int = 3, label_pairs: str = "distinct") -> None:
        super().__init__(n_features, n_bins)
        self.label_pairs = label_pairs

    @override
    def _compute_relevance(
        self, counter: EntropyCounter, Y: np.ndarray, label_information: np.ndarray
    ) -> np.ndarray:
        check_option("label_pairs", self.label_pairs, ("distinct", "all"))
        all_pairs = Y.shape[1] * label_information - _sum_conditional_information(counter, Y)
        if self.label_pairs == "all":
            return label_information - all_pairs
        return label_information - (all_pairs - label_information) / 2


class SCLS(_BaseInformationSelector):
    """Multi-label selection whose redundancy term does not grow with the number of labels.

    J(f) = (1 - sum_s I(f; s) / H(f)) sum_l I(f; l).

    Parameters
    ----------
    n_features : int or None, default=10
        The number of features to select. None ranks all.
    n_bins : int, default=3
        The number of equal-frequency bins of a numeric feature. Each category, and NaN, is a bin of its own.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        Column indices, in order of selection.
    path_ : ndarray of shape (n_selected,)
        The criterion J of each feature when it was selected, in bits.

    See Also
    --------
    D2F : Measures redundancy on each label.

    References
    ----------
    .. [1] J. Lee and D.-W. Kim, "SCLS: Multi-label feature selection based on scalable criterion for large
           label set", Pattern Recognition, 2017.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).random((200, 6))
    >>> Y = X[:, [1, 4]] > 0.5
    >>> sorted(SCLS(n_features=2).fit(X, Y).selected_.tolist())
    [1, 4]
    """

    @override
    def _compute_redundancy(
        self, counter: EntropyCounter, codes: np.ndarray, label_information: np.ndarray
    ) -> np.ndarray:
        shared_information = counter.compute_information(codes, with_labels=False).with_condition
        return label_information * shared_information / np.maximum(counter.entropies, _TIE_TOLERANCE)


class MDMR(_BaseInformationSelector):
    """Multi-label selection by maximum dependency and minimum redundancy.

    J(f) = sum_l I(f; l) - mean_s (I(f; s) - sum_l I(f; l | s)).

    Parameters
    ----------
    n_features : int or None, default=10
        The number of features to select. None ranks all.
    n_bins : int, default=3
        The number of equal-frequency bins of a numeric feature. Each category, and NaN, is a bin of its own.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        Column indices, in order of selection.
    path_ : ndarray of shape (n_selected,)
        The criterion J of each feature when it was selected, in bits.

    See Also
    --------
    D2F : Sums its redundancy instead of averaging it.

    References
    ----------
    .. [1] Y. Lin, Q. Hu, J. Liu and J. Duan, "Multi-label feature selection based on max-dependency and
           min-redundancy", Neurocomputing, 2015.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).random((200, 6))
    >>> Y = X[:, [1, 4]] > 0.5
    >>> sorted(MDMR(n_features=2).fit(X, Y).selected_.tolist())
    [1, 4]
    """

    _averages_redundancy = True

    @override
    def _compute_redundancy(
        self, counter: EntropyCounter, codes: np.ndarray, label_information: np.ndarray
    ) -> np.ndarray:
        information = counter.compute_information(codes)
        return information.with_condition - information.with_labels


class LRFS(_BaseInformationSelector):
    """Multi-label selection by the information on each label that another label does not give.

    J(f) = sum_l sum_m I(f; l | m) - mean_s I(f; s). With a single label, the first term is I(f; l).

    Parameters
    ----------
    n_features : int or None, default=10
        The number of features to select. None ranks all.
    n_bins : int, default=3
        The number of equal-frequency bins of a numeric feature. Each category, and NaN, is a bin of its own.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        Column indices, in order of selection.
    path_ : ndarray of shape (n_selected,)
        The criterion J of each feature when it was selected, in bits.

    See Also
    --------
    PMU : Also uses pairs of labels.

    References
    ----------
    .. [1] P. Zhang, G. Liu and W. Gao, "Distinguishing two types of labels for multi-label feature
           selection", Pattern Recognition, 2019.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).random((200, 6))
    >>> Y = X[:, [1, 4]] > 0.5
    >>> sorted(LRFS(n_features=2).fit(X, Y).selected_.tolist())
    [1, 4]
    """

    _averages_redundancy = True

    @override
    def _compute_relevance(
        self, counter: EntropyCounter, Y: np.ndarray, label_information: np.ndarray
    ) -> np.ndarray:
        return label_information if Y.shape[1] == 1 else _sum_conditional_information(counter, Y)

    @override
    def _compute_redundancy(
        self, counter: EntropyCounter, codes: np.ndarray, label_information: np.ndarray
    ) -> np.ndarray:
        return counter.compute_information(codes, with_labels=False).with_condition
