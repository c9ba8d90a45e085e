"""A table of numeric and nominal columns, stored as the arrays that kernels accept."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
import pandas as pd

UNSEEN = -1.0  # the code of a category that the training rows lack

# How a missing numeric value is imputed; a missing category always takes the mode.
# "published": the mode, and the smallest on a tie, as in the papers.
# "most_frequent": the same, but the median if no value repeats, where the mode would be the minimum.
type Imputation = Literal["most_frequent", "median", "published"]


@dataclass(frozen=True)
class MixedTable:
    """`values` has shape (n_samples, n_features) and dtype float64, with NaN for a missing value.

    A nominal value is an index into `categories[column]`, which is sorted, or UNSEEN. The categories of a
    numeric column are None.
    """

    values: np.ndarray
    nominal: np.ndarray
    names: tuple[str, ...]
    categories: tuple[pd.Index | None, ...]
    imputation: Imputation = "most_frequent"
    dates: frozenset[str] = frozenset()  # the numeric columns that hold seconds since 1970

    def take_rows(self, row_indices: np.ndarray | slice) -> Self:
        return replace(self, values=self.values[row_indices])

    def take_columns(self, column_indices: np.ndarray | list[int]) -> Self:
        names = tuple(self.names[index] for index in column_indices)
        return replace(
            self,
            values=self.values[:, column_indices],
            nominal=self.nominal[column_indices],
            names=names,
            dates=self.dates.intersection(names),
            categories=tuple(self.categories[index] for index in column_indices),
        )

    def to_schema(self) -> Self:
        """Return the columns without rows, which a fitted estimator stores to encode new input."""
        return replace(self, values=np.empty((0, len(self.names))))

    def to_frame(self) -> pd.DataFrame:
        """Return a copy as a DataFrame, with categorical nominal columns."""
        columns = {}
        for name, values, categories in zip(self.names, self.values.T, self.categories):
            if categories is None:
                columns[name] = values.copy()
            else:
                columns[name] = pd.Categorical.from_codes(
                    np.nan_to_num(values, nan=-1).astype(int), categories
                )
        return pd.DataFrame(columns)
