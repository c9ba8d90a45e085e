"""The preprocessed table that all fuzzy-rough searches read."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from siftlab.core._kernels.jit import allocate_aligned
from siftlab.core.preprocessing import scale_table
from siftlab.core.table import MixedTable

TIE_TOLERANCE = 1e-12  # values this close are equal, so that rounding never decides a selection
MAX_ROWS = 50_000  # time is quadratic in the rows, and row indices are uint16


@dataclass(frozen=True)
class ClassSortedTable:
    """Imputed, min-max scaled values. Rows are sorted by class, so a row's cross pairs are contiguous."""

    columns: np.ndarray  # (n_features, n_rows)
    is_nominal: np.ndarray
    classes: np.ndarray

    @classmethod
    def from_table(cls, table: MixedTable, classes: np.ndarray) -> Self:
        order = np.argsort(classes, kind="stable")
        return cls(np.ascontiguousarray(scale_table(table).values[order].T), table.nominal, classes[order])

    @property
    def n_rows(self) -> int:
        return len(self.classes)

    @property
    def n_features(self) -> int:
        return len(self.columns)

    @property
    def pair_weight(self) -> float:
        """The weight of one unordered pair in a mean over all n_rows**2 ordered pairs."""
        return 2 / self.n_rows**2

    @cached_property
    def class_starts(self) -> np.ndarray:
        """For each row, the first row of its class."""
        return np.searchsorted(self.classes, self.classes)

    @cached_property
    def class_stops(self) -> np.ndarray:
        """For each row, one past the last row of its class."""
        return np.searchsorted(self.classes, self.classes, side="right")

    @cached_property
    def n_cross_pairs(self) -> int:
        """The number of unordered pairs of rows in different classes."""
        return int((self.n_rows - self.class_stops).sum())

    def scale_columns(self, numeric_factor: float | np.ndarray = 1.0) -> np.ndarray:
        """Multiply the numeric columns by `numeric_factor`, and the nominal codes by 2.

        Different categories then differ by more than 1, so one absolute difference serves both column types.
        """
        return self.columns * np.where(self.is_nominal, 2, numeric_factor)[:, None]


def to_padded_rows(columns: np.ndarray) -> np.ndarray:
    """Transpose to (n_rows, n_features), zero-padded to a multiple of 8 features for SIMD loops."""
    n_features, n_rows = columns.shape
    padded = allocate_aligned(n_rows, n_features + -n_features % 8)
    padded[:, :n_features] = columns.T
    return padded
