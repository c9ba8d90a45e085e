"""Base classes of the feature selectors."""

from abc import abstractmethod
from typing import Any, ClassVar, Self

import narwhals.stable.v2 as narwhals
import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from siftlab.core.encoding import check_columns, to_pandas, validate_table
from siftlab.core.table import MixedTable
from siftlab.core.tags import EstimatorTags, accepts_encoded
from siftlab.core.target import Target
from siftlab.core.validation import check_counts, check_size


class BaseSelector(SelectorMixin, BaseEstimator):
    """A selector whose `fit` sets `selected_`: column indices, in order of selection."""

    selected_: np.ndarray
    n_features_in_: int

    def transform(self, X: Any) -> Any:
        """Return the selected columns, in input order.

        A pandas, polars or Arrow table with a non-numeric column keeps its container and its column types.
        Any other input gives an array, as in scikit-learn.
        """
        check_is_fitted(self)
        frame = to_pandas(X)
        if not narwhals.dependencies.is_pandas_dataframe(frame):
            return super().transform(X)
        check_columns(self, frame, reset=False)
        if all(dtype.kind in "iuf" for dtype in frame.dtypes):
            return super().transform(frame)
        if frame is X:
            return frame.loc[:, self.get_support()]
        return narwhals.from_native(X, eager_only=True)[
            :, self.get_support(indices=True).tolist()
        ].to_native()

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self.selected_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.sparse = True
        tags.target_tags.required = True
        return tags


class BaseRanker(BaseSelector):
    """Select the `n_features` columns of highest score, or all for None. Ties go to the lower index.

    `fit` sets `scores_`, `order_` (all column indices, best first) and `selected_`.
    """

    estimator_tags = EstimatorTags(nested_subsets=True)
    n_features: int | None
    _max_rows: ClassVar[int] = 2_000_000

    @accepts_encoded
    def fit(self, X: Any, y: Any) -> Self:
        """Score and rank the columns of X, of shape (n_samples, n_features), against the target y."""
        name = type(self).__name__
        check_counts(n_features=self.n_features, optional=True)
        check_size(name, X, self._max_rows)
        table = validate_table(self, X, y=y)
        target = Target.from_values(y, len(table.values), self.estimator_tags.target_types, name)
        self.scores_ = self._score_columns(table, target)
        self.order_ = self._rank_columns(table)
        self.selected_ = self.order_[: self.n_features]
        return self

    @abstractmethod
    def _score_columns(self, table: MixedTable, target: Target) -> np.ndarray:
        """Return scores of shape (n_features,). The table may contain missing values."""

    def _rank_columns(self, table: MixedTable) -> np.ndarray:
        return np.argsort(-self.scores_, kind="stable")
