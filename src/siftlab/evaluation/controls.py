"""Control selectors that a published method should beat, for a class, multi-label or numeric target."""

from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state

from siftlab.core.encoding import validate_table
from siftlab.core.selector import BaseSelector
from siftlab.core.tags import EstimatorTags, TargetType, accepts_encoded
from siftlab.core.validation import check_counts
from siftlab.selection.univariate import AnovaF, MutualInformation

__all__ = ["AllFeatures", "Anova", "MutualInformation", "RandomSubset"]


class AllFeatures(BaseSelector):
    """Select every column.

    Attributes
    ----------
    selected_ : ndarray of shape (n_features_in,)
        All column indices.

    See Also
    --------
    RandomSubset : The control for a given subset size.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> AllFeatures().fit(*load_iris(return_X_y=True)).selected_
    array([0, 1, 2, 3])
    """

    estimator_tags = EstimatorTags(tuple(TargetType))

    @accepts_encoded
    def fit(self, X: Any, y: Any = None) -> Self:
        self.selected_ = np.arange(len(validate_table(self, X, y=y).names))
        return self


class RandomSubset(BaseSelector):
    """Select columns uniformly at random.

    Parameters
    ----------
    n_features : int, default=10
        The number of columns to select.
    random_state : int or None, default=0
        Seeds the permutation.

    Attributes
    ----------
    selected_ : ndarray of shape (n_features,)
        Column indices.

    See Also
    --------
    AllFeatures : The control without selection.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> RandomSubset(2).fit(*load_iris(return_X_y=True)).selected_
    array([2, 3])
    """

    estimator_tags = EstimatorTags(tuple(TargetType), nested_subsets=True)

    def __init__(self, n_features: int = 10, random_state: int | None = 0) -> None:
        self.n_features = n_features
        self.random_state = random_state

    @accepts_encoded
    def fit(self, X: Any, y: Any = None) -> Self:
        check_counts(n_features=self.n_features, minimum=0)
        n_columns = len(validate_table(self, X, y=y).names)
        self.selected_ = check_random_state(self.random_state).permutation(n_columns)[: self.n_features]
        return self


class Anova(AnovaF):
    """`AnovaF` with nominal columns as ordinal codes by default.

    Parameters
    ----------
    n_features : int or None, default=10
        The number of columns to select. None ranks all.
    nominal : {"codes", "indicator"}, default="codes"
        As in `AnovaF`. The two agree for a column of two categories.

    See Also
    --------
    siftlab.selection.AnovaF : The implementation and its attributes.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> Anova(2).fit(*load_iris(return_X_y=True)).selected_
    array([2, 3])
    """

    def __init__(self, n_features: int | None = 10, nominal: str = "codes") -> None:
        super().__init__(n_features, nominal)
