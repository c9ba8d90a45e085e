"""One-hot encoding of a mixed table, for models that accept only numeric features."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from siftlab.core.table import MixedTable
from siftlab.core.validation import MAX_CELLS, check_limit


@dataclass(frozen=True)
class Embedding:
    """A map into Euclidean space, in which a nominal mismatch adds 1 to the squared distance.

    Numeric columns are unchanged, constant columns are dropped, and missing values are not allowed.
    Encoded feature `i` comes from column `column_indices[i]`. Unless `categories[i]` is NaN, it is the
    indicator of that category code, multiplied by `weights[i]`.
    """

    column_indices: np.ndarray
    categories: np.ndarray
    weights: np.ndarray

    @classmethod
    def from_table(cls, table: MixedTable, estimator_name: str = "ML-kNN") -> Self:
        minima = table.values.min(axis=0)
        maxima = table.values.max(axis=0)
        is_one_hot = table.nominal & (maxima - minima > 1)  # a binary column needs one indicator only
        one_hot_codes = [np.unique(column) for column in table.values[:, is_one_hot].T]
        feature_counts = (minima < maxima).astype(np.intp)
        feature_counts[is_one_hot] = [len(codes) for codes in one_hot_codes]
        check_limit(estimator_name, len(table.values) * int(feature_counts.sum()), MAX_CELLS, "cells")
        column_indices = np.repeat(np.arange(len(feature_counts)), feature_counts)
        categories = np.where(table.nominal, maxima, np.nan)[column_indices]
        categories[is_one_hot[column_indices]] = np.concatenate([[], *one_hot_codes])
        return cls(column_indices, categories, np.where(is_one_hot[column_indices], np.sqrt(0.5), 1.0))

    def transform(self, table: MixedTable) -> np.ndarray:
        """Return an array of shape (n_samples, n_encoded_features), which may be `table.values` itself."""
        is_identity = np.array_equal(self.column_indices, np.arange(len(table.names)))
        values = table.values if is_identity else np.take(table.values, self.column_indices, axis=1)
        points = values
        is_indicator = ~np.isnan(self.categories)
        if is_indicator.any():
            points = np.where(is_indicator, (values == self.categories) * self.weights, values)
            # An unseen category is equidistant from both categories of a binary column.
            is_unseen = (values > self.categories) | (values < self.categories - 1)
            points[(self.weights == 1) & is_unseen] = 0.5
        return np.require(points, requirements=["C", "W"])
