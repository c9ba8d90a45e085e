"""Greedy forward selection by mutual information: mRMR and JMI."""

from abc import abstractmethod
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import entr

from siftlab.core.encoding import validate_table
from siftlab.core.errors import InputError
from siftlab.core.selector import BaseSelector
from siftlab.core.tags import EstimatorTags, TargetType, accepts_encoded
from siftlab.core.target import Target
from siftlab.core.validation import check_counts, check_size
from siftlab.selection._kernels.counts import compute_joint_entropies
from siftlab.selection.binning import discretize_columns, discretize_table

MAX_ROWS = 2_000_000
_FIXED_POINT_UNIT = 2.0**-44  # entropies are summed as integers, so the order of summation is irrelevant
_TIE_TOLERANCE = 1e-10


class ColumnEntropies:
    """Plug-in entropies, in nats, of each column of `codes`, which has shape (n_columns, n_rows)."""

    def __init__(self, codes: np.ndarray) -> None:
        n_rows = codes.shape[1]
        self.codes = codes
        self._n_codes = codes.max(axis=1) + 1
        self._entropy_terms = np.rint(entr(np.arange(n_rows + 1) / n_rows) / _FIXED_POINT_UNIT).astype(
            np.int64
        )
        self.marginal = self.compute_joint_entropy(np.zeros(n_rows, np.int64))

    def compute_joint_entropy(self, other_codes: np.ndarray) -> np.ndarray:
        """Return H(column, other) for each column."""
        other_codes = other_codes.astype(np.int64)
        entropies = compute_joint_entropies(self.codes, self._n_codes, other_codes, self._entropy_terms)
        return entropies * _FIXED_POINT_UNIT

    def compute_mutual_information(self, other_codes: np.ndarray) -> np.ndarray:
        """Return I(column; other) for each column."""
        other_entropy = self._entropy_terms[np.bincount(other_codes)].sum() * _FIXED_POINT_UNIT
        return self.marginal + other_entropy - self.compute_joint_entropy(other_codes)


class _InformationSelector(BaseSelector):
    """Start with the most relevant column, then maximize a criterion averaged over the selected columns."""

    estimator_tags = EstimatorTags((TargetType.CLASSIFICATION, TargetType.REGRESSION), nested_subsets=True)
    n_features: int | None
    n_bins: int

    @accepts_encoded
    def fit(self, X: Any, y: Any) -> Self:
        """Select columns of `X`, of shape (n_samples, n_features_in), for `y` of shape (n_samples,)."""
        name = type(self).__name__
        check_counts(n_features=self.n_features, optional=True)
        check_counts(n_bins=self.n_bins, minimum=2)
        check_size(name, X, MAX_ROWS)
        table = validate_table(self, X, y=y)
        target = Target.from_values(y, len(table.values), self.estimator_tags.target_types, name)
        target_codes = target.values
        if target.target_type == TargetType.REGRESSION:
            target_codes = discretize_columns(np.array([target.values]), self.n_bins)[0]
        entropies = ColumnEntropies(discretize_table(table, self.n_bins))
        self.relevance_ = entropies.compute_mutual_information(target_codes)

        n_columns = len(table.names)
        is_candidate = np.ones(n_columns, bool)
        term_sums = np.zeros(n_columns)
        scores = self.relevance_
        selected: list[int] = []
        for n_selected in range(min(self.n_features or n_columns, n_columns)):
            if n_selected:
                term_sums += self._compute_pair_terms(entropies, entropies.codes[selected[-1]], target_codes)
                scores = self._compute_criterion(term_sums / n_selected)
            # A constant column has no redundancy, which must not rank it above an informative one.
            is_varying = is_candidate & (entropies.marginal > 0)
            scores = np.where(is_varying if is_varying.any() else is_candidate, scores, -np.inf)
            best_column = int(np.argmax(scores >= scores.max() - _TIE_TOLERANCE))
            selected.append(best_column)
            is_candidate[best_column] = False
        self.selected_ = np.array(selected)
        return self

    @abstractmethod
    def _compute_pair_terms(
        self, entropies: ColumnEntropies, selected_codes: np.ndarray, target_codes: np.ndarray
    ) -> np.ndarray:
        """Return the term that one selected column adds to each candidate's sum."""

    def _compute_criterion(self, mean_terms: np.ndarray) -> np.ndarray:
        return mean_terms


class MRMR(_InformationSelector):
    """Minimum redundancy, maximum relevance, for a class or numeric target.

    Each step adds the column x that maximizes I(x; y) - mean I(x; s) over the selected columns s. Each
    category is a value, and so is a missing value.

    Parameters
    ----------
    n_features : int or None, default=10
        The number of columns to select. None ranks all.
    criterion : {"difference", "quotient"}, default="difference"
        Subtract the redundancy from the relevance (MID), or divide the relevance by it (MIQ).
    n_bins : int, default=5
        The number of equal-frequency bins for a numeric column or target with more distinct values.

    Attributes
    ----------
    selected_ : ndarray of shape (n_features,)
        Column indices, in order of selection. Ties go to the lower index.
    relevance_ : ndarray of shape (n_features_in,)
        Each column's mutual information with the target, in nats.

    See Also
    --------
    JMI : Also rewards columns that complement the selected ones.

    References
    ----------
    Peng, Long and Ding, "Feature selection based on mutual information: criteria of max-dependency,
    max-relevance, and min-redundancy", IEEE TPAMI 27(8), 2005.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> MRMR(3).fit(*load_wine(return_X_y=True)).selected_
    array([ 6,  0, 12])
    """

    def __init__(self, n_features: int | None = 10, criterion: str = "difference", n_bins: int = 5) -> None:
        self.n_features = n_features
        self.criterion = criterion
        self.n_bins = n_bins

    def _compute_pair_terms(
        self, entropies: ColumnEntropies, selected_codes: np.ndarray, target_codes: np.ndarray
    ) -> np.ndarray:
        return entropies.compute_mutual_information(selected_codes)

    def _compute_criterion(self, mean_terms: np.ndarray) -> np.ndarray:
        if self.criterion == "difference":
            return self.relevance_ - mean_terms
        if self.criterion == "quotient":
            return self.relevance_ / np.maximum(mean_terms, 1e-9)
        raise InputError(f"criterion must be 'difference' or 'quotient'; got {self.criterion!r}.")


class JMI(_InformationSelector):
    """Joint mutual information, for a class or numeric target.

    Each step adds the column x that maximizes the sum of I(x, s; y) over the selected columns s, so it
    detects an interaction with a selected column. Each category is a value, and so is a missing value.

    Parameters
    ----------
    n_features : int or None, default=10
        The number of columns to select. None ranks all.
    n_bins : int, default=5
        The number of equal-frequency bins for a numeric column or target with more distinct values.

    Attributes
    ----------
    selected_ : ndarray of shape (n_features,)
        Column indices, in order of selection. Ties go to the lower index.
    relevance_ : ndarray of shape (n_features_in,)
        Each column's mutual information with the target, in nats.

    See Also
    --------
    MRMR : Penalizes redundancy without modeling interactions.

    References
    ----------
    Yang and Moody, "Data visualization and feature selection: new algorithms for nongaussian data",
    NIPS 1999.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> JMI(3).fit(*load_wine(return_X_y=True)).selected_
    array([ 6,  0, 12])
    """

    def __init__(self, n_features: int | None = 10, n_bins: int = 5) -> None:
        self.n_features = n_features
        self.n_bins = n_bins

    def _compute_pair_terms(
        self, entropies: ColumnEntropies, selected_codes: np.ndarray, target_codes: np.ndarray
    ) -> np.ndarray:
        # This is I(x, s; y) - H(y), and H(y) is the same for every candidate x.
        n_classes = int(target_codes.max()) + 1
        pair_codes = pd.factorize(selected_codes.astype(np.int64) * n_classes + target_codes)[0]
        return entropies.compute_joint_entropy(selected_codes) - entropies.compute_joint_entropy(pair_codes)
