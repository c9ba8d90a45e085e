"""The base class of FSSD, FSSD++ and MCTS4DM: input validation, column selection, results and prediction."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from siftlab.core.encoding import validate_table
from siftlab.core.errors import InputError
from siftlab.core.table import MixedTable
from siftlab.core.tags import EstimatorTags, accepts_encoded
from siftlab.core.validation import check_counts, check_size, encode_classes
from siftlab.subgroups.rule import Rule, add_storage_types, compute_coverage_matrix

MAX_ROWS = 2_000_000


class DiscoveredRule(NamedTuple):
    """A rule, whether its gain is proven maximal, and an upper bound on the maximal gain."""

    rule: Rule
    is_optimal: bool = False
    upper_bound: float = np.nan


class RuleSet(ClassifierMixin, BaseEstimator, ABC):
    """Base class of binary classifiers that predict the positive class where any rule covers the row.

    The positive class is `classes_[1]`: True, or 1. Rules are scored by weighted relative accuracy,
    WRAcc = coverage * (positive rate among the covered rows - positive rate among all rows).

    Attributes
    ----------
    subgroups_ : DataFrame of shape (n_rules, 6)
        `rule` is an expression for `X.query`. `size` and `positives` count the training rows that it covers,
        and `gain` is its increment to the rule set's WRAcc. `optimal` is True if no rule has a larger gain,
        and `upper_bound` bounds the largest gain (NaN if the method gives no bound).
    rules_ : list of Rule
        The same rules, as objects.
    wracc_ : float
        The WRAcc of the union of the rules on the training rows.
    features_ : list of str
        The names of the columns searched.
    classes_ : ndarray of shape (2,)
        The class labels, sorted.
    """

    estimator_tags = EstimatorTags()
    k: int
    n_features: int | None

    @accepts_encoded
    def fit(self, X: Any, y: Any) -> Self:
        """Find the rules.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix of shape (n_samples, n_features_in)
            A missing value fails every condition on its column.
        y : array of shape (n_samples,)
            A binary target.
        """
        check_counts(k=self.k)
        check_counts(n_features=self.n_features, optional=True)
        self._check_parameters()
        check_size(type(self).__name__, X, MAX_ROWS)
        table = validate_table(self, X, y=y)
        classes, class_codes = encode_classes(type(self).__name__, y, len(table.values), minimum=2)
        if len(classes) > 2:
            raise InputError(
                f"Only binary classification is supported, but y contains {len(classes)} classes. "
                f"Pass a boolean target, such as y == {classes.tolist()[-1]!r}."
            )
        is_positive = class_codes == 1
        if self.n_features is None:
            columns = np.arange(len(table.names))
        else:
            columns = self._rank_columns(table, is_positive)[: self.n_features]
        discovered = [
            result._replace(rule=add_storage_types(result.rule, X))
            for result in self._search_rules(table, columns, is_positive)
        ]

        self.classes_ = classes
        self._schema = table.to_schema()
        self.features_ = [table.names[column] for column in columns]
        self.rules_ = [result.rule for result in discovered]
        self.subgroups_ = _summarize_rules(discovered, table, is_positive)
        self.wracc_ = float(self.subgroups_["gain"].sum())
        return self

    def covers(self, X: Any) -> np.ndarray:
        """Return a boolean array of shape (n_samples, n_rules). An unseen category fails every condition."""
        check_is_fitted(self, "rules_")
        table = X if isinstance(X, MixedTable) else validate_table(self, X, reference=self._schema)
        return compute_coverage_matrix(self.rules_, table)

    def predict(self, X: Any) -> np.ndarray:
        """Return class labels of shape (n_samples,): `classes_[1]` where any rule covers the row."""
        is_covered = self.covers(X).any(axis=1)
        return self.classes_[is_covered.astype(int)]

    def _rank_columns(self, table: MixedTable, is_positive: np.ndarray) -> np.ndarray:
        """Return FSSD's column order: nominal before numeric, then fewer distinct values, then index."""
        return np.lexsort((count_distinct_values(table), ~table.nominal))

    @abstractmethod
    def _check_parameters(self) -> None: ...

    @abstractmethod
    def _search_rules(
        self, table: MixedTable, columns: np.ndarray, is_positive: np.ndarray
    ) -> list[DiscoveredRule]: ...

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = True
        tags.input_tags.sparse = True
        return tags


def count_distinct_values(table: MixedTable) -> np.ndarray:
    """Return the number of distinct non-missing values in each column."""
    return np.array([np.count_nonzero(~np.isnan(pd.unique(column))) for column in table.values.T])


def compute_wracc_weights(is_positive: np.ndarray) -> np.ndarray:
    """Return integer row weights whose sum over a set of rows is its WRAcc * n_samples**2."""
    n_positive = int(is_positive.sum())
    n_negative = len(is_positive) - n_positive
    return np.where(is_positive, n_negative, -n_positive)


def _summarize_rules(
    discovered: list[DiscoveredRule], table: MixedTable, is_positive: np.ndarray
) -> pd.DataFrame:
    uncovered_weights = compute_wracc_weights(is_positive)
    sizes, positive_counts, gains = np.zeros((3, len(discovered)), np.int64)
    for i, result in enumerate(discovered):
        rows = np.flatnonzero(result.rule.covers(table))
        sizes[i] = len(rows)
        positive_counts[i] = is_positive[rows].sum()
        gains[i] = uncovered_weights[rows].sum()
        uncovered_weights[rows] = 0
    return pd.DataFrame(
        {
            "rule": pd.array([str(result.rule) for result in discovered], dtype="str"),
            "size": sizes,
            "positives": positive_counts,
            "gain": gains / len(is_positive) ** 2,
            "optimal": np.array([result.is_optimal for result in discovered], bool),
            "upper_bound": np.array([result.upper_bound for result in discovered], float),
        }
    )
