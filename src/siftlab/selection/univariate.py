"""Rankers that score each column separately, for a class, multi-label or numeric target."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
lazy from sklearn.feature_selection import f_classif, f_regression, mutual_info_regression

from siftlab.core.errors import InputError
from siftlab.core.preprocessing import scale_table
from siftlab.core.selector import BaseRanker
from siftlab.core.table import MixedTable
from siftlab.core.tags import EstimatorTags, TargetType
from siftlab.core.target import Target
from siftlab.core.validation import encode_classes
from siftlab.selection.knn_information import estimate_class_information

_MAX_F = 1e12  # the score of a column that determines the target; finite, so that labels can be averaged
_MAX_SPARSE_DENSITY = 0.25  # on word counts, the sparse computation is ten times as fast


class AnovaF(BaseRanker):
    """Rank columns by the one-way ANOVA F statistic.

    For a multi-label target the score is the mean over the labels. For a numeric target it is the F statistic
    of a simple linear regression. Missing values are imputed.

    Parameters
    ----------
    n_features : int or None, default=10
        The number of columns to select. None ranks all.
    nominal : {"indicator", "codes"}, default="indicator"
        How to score a nominal column: by its best one-hot indicator, or by its ordinal codes in sorted order.
        The FSSD++ paper uses codes, whose score depends on the spelling of the categories.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features_in,)
        The F statistic of each column; 0 for a constant column.
    selected_ : ndarray of shape (n_features,)
        Column indices, best first.

    See Also
    --------
    MutualInformation : A univariate ranker that also detects nonlinear dependence.

    References
    ----------
    Fisher, "Statistical Methods for Research Workers", 1925.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> AnovaF(2).fit(*load_iris(return_X_y=True)).selected_
    array([2, 3])
    """

    estimator_tags = EstimatorTags(tuple(TargetType), nested_subsets=True)

    def __init__(self, n_features: int | None = 10, nominal: str = "indicator") -> None:
        self.n_features = n_features
        self.nominal = nominal

    def _score_columns(self, table: MixedTable, target: Target) -> np.ndarray:
        if self.nominal not in ("indicator", "codes"):
            raise InputError(f"nominal must be 'indicator' or 'codes'; got {self.nominal!r}.")
        if target.target_type == TargetType.CLASSIFICATION:
            encode_classes(type(self).__name__, target, len(target), minimum=2)
        values = scale_table(table).values
        is_sparse = np.count_nonzero(values) < values.size * _MAX_SPARSE_DENSITY
        scores = _compute_mean_f(csr_array(values) if is_sparse else values, target)
        if self.nominal == "indicator":
            for column in np.flatnonzero(table.nominal & (values.max(axis=0) > 1)):
                rows = np.flatnonzero(table.values[:, column] >= 0)
                codes = table.values[rows, column].astype(int)
                indicators = csr_array((np.ones(len(rows)), (rows, codes)), (len(values), codes.max() + 1))
                scores[column] = _compute_mean_f(indicators, target).max()
        return scores


class MutualInformation(BaseRanker):
    """Rank columns by scikit-learn's nearest-neighbor estimate of their mutual information with the target.

    For a multi-label target the score is the mean over the labels. Missing values are imputed.

    Parameters
    ----------
    n_features : int or None, default=10
        The number of columns to select. None ranks all.
    random_state : int or None, default=0
        Seeds the jitter that breaks ties between equal values.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features_in,)
        The estimates, in nats.
    selected_ : ndarray of shape (n_features,)
        Column indices, best first.

    See Also
    --------
    MRMR, JMI : Greedy selectors that also account for redundancy.

    References
    ----------
    Ross, "Mutual information between discrete and continuous data sets", PLoS ONE 9(2), 2014.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> MutualInformation(2).fit(*load_iris(return_X_y=True)).get_support()
    array([False, False,  True,  True])
    """

    estimator_tags = EstimatorTags(tuple(TargetType), nested_subsets=True)

    def __init__(self, n_features: int | None = 10, random_state: int | None = 0) -> None:
        self.n_features = n_features
        self.random_state = random_state

    def _score_columns(self, table: MixedTable, target: Target) -> np.ndarray:
        is_regression = target.target_type == TargetType.REGRESSION
        estimate_information = mutual_info_regression if is_regression else estimate_class_information
        values = scale_table(table).values
        scores = [
            estimate_information(values, y, discrete_features=table.nominal, random_state=self.random_state)
            for y in _list_varying_outputs(target)
            if is_regression or np.bincount(y).max() > 1  # the estimate needs a neighbor in the same class
        ]
        return np.mean(scores, axis=0) if scores else np.zeros(len(table.names))


def _compute_mean_f(X: Any, target: Target) -> np.ndarray:
    compute_f = f_regression if target.target_type == TargetType.REGRESSION else f_classif
    with warnings.catch_warnings(action="ignore"):  # a constant column gives NaN, which becomes 0
        scores = np.nan_to_num([compute_f(X, y)[0] for y in _list_varying_outputs(target)])
    # With zero within-class variance, rounding leaves a tiny denominator of either sign.
    scores = np.where(np.abs(scores) > _MAX_F, _MAX_F, scores)
    return scores.mean(axis=0) if len(scores) else np.zeros(X.shape[1])


def _list_varying_outputs(target: Target) -> list[np.ndarray]:
    outputs = [y for y in target.values.reshape(len(target), -1).T if (y != y[0]).any()]
    if target.target_type == TargetType.REGRESSION:
        return outputs
    # Number the classes by first appearance, so that their spelling does not affect the order of summation.
    return [pd.factorize(y)[0] for y in outputs]
