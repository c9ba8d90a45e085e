"""A feature of the stream, standardized so that it can be added to the squared distances between rows."""

from typing import NamedTuple, Self

import numpy as np


class StandardizedColumn(NamedTuple):
    """Adds min((values[i] - values[j])**2, cap) to the squared distance between rows i and j."""

    values: np.ndarray
    cap: float  # the cost of a mismatch for a nominal column, and inf for a numeric one
    nonzero_rows: np.ndarray  # sorted by value

    @classmethod
    def from_values(cls, raw_values: np.ndarray, is_nominal: bool) -> Self | None:
        """Return None for a constant column. Missing values are imputed with the most frequent value.

        The median, or the most frequent category, maps to 0, which keeps a sparse column sparse.
        """
        n_rows = len(raw_values)
        is_missing = np.isnan(raw_values)
        observed = np.sort(raw_values)[: n_rows - np.count_nonzero(is_missing)]  # NaN sorts last
        if len(observed) == 0 or observed[0] == observed[-1]:
            return None
        run_starts = np.concatenate([[True], observed[1:] != observed[:-1], [True]]).nonzero()[0]
        levels = observed[run_starts[:-1]]
        counts = run_starts[1:] - run_starts[:-1]
        mode_index = counts.argmax()
        counts[mode_index] += n_rows - len(observed)
        imputed = np.where(is_missing, levels[mode_index], raw_values)
        if is_nominal:
            gini_impurity = 1 - ((counts / n_rows) ** 2).sum()
            cap = float(2 * (n_rows - 1) / (n_rows * gini_impurity))
            # Categories are spaced wider than sqrt(cap), so that every mismatch costs exactly `cap`.
            values = (levels.searchsorted(imputed) - mode_index) * 2 * np.sqrt(cap)
        else:
            cap = np.inf
            median = levels[counts.cumsum().searchsorted(n_rows / 2)]
            value_range = levels[-1] - levels[0]
            scaled_levels = (levels - median) / value_range
            mean = (counts * scaled_levels).sum() / n_rows
            variance = (counts * (scaled_levels - mean) ** 2).sum() / (n_rows - 1)
            values = (imputed - median) / value_range / np.sqrt(variance)
        nonzero_rows = (values != 0).nonzero()[0]
        return cls(values, cap, nonzero_rows[values[nonzero_rows].argsort()].astype(np.uint16))

    @classmethod
    def create_zeros(cls, n_rows: int) -> Self:
        return cls(np.zeros(n_rows), np.inf, np.empty(0, np.uint16))

    @property
    def squared_norms(self) -> np.ndarray:
        """The column's contribution to each row's squared distance from the origin."""
        return np.minimum(self.values * self.values, self.cap)

    @property
    def is_nonnegative(self) -> bool:
        """Whether no two rows are on opposite sides of 0. Categories are orthogonal, so they never are."""
        return bool(self.cap < np.inf or self.values[self.nonzero_rows[0]] > 0)

    @property
    def is_sparse(self) -> bool:
        return 2 * len(self.nonzero_rows) <= len(self.values)
