"""A table as integer bin codes, and the conditions on it as numbered items.

A box has one *side* for a nominal column (`== value`) and two for a numeric column (`>= bin` and `<= bin`).
An *item* is one possible condition on a side. The items of a side are consecutive integers. The first, the
*null item*, is no condition, and on an ordered side each item is stricter than the previous one. A row is
encoded as the strictest item that it satisfies on each side, so a missing value is encoded as the null item.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from siftlab.core.table import MixedTable


class Sides(NamedTuple):
    start: np.ndarray  # (n_sides + 1,): the null item of each side, then the number of items
    is_ordered: np.ndarray  # (n_sides,): whether the side belongs to a numeric column
    column: np.ndarray  # (n_sides,)


class Box(NamedTuple):
    """An inclusive range of codes for each column. `low == 0` means no condition."""

    low: np.ndarray
    high: np.ndarray

    def covers(self, codes: np.ndarray) -> np.ndarray:
        """Return a row mask for `codes` of shape (n_columns, n_rows)."""
        has_condition = self.low > 0
        tested = codes[has_condition]
        is_inside = (tested >= self.low[has_condition, None]) & (tested <= self.high[has_condition, None])
        return np.logical_and.reduce(is_inside, axis=0)


@dataclass(frozen=True)
class BinnedTable:
    """`codes` has shape (n_columns, n_rows). Bins are numbered from 1, and 0 is a missing value.

    Bin b of a column spans `bin_minima[column][b - 1]` to `bin_maxima[column][b - 1]`.
    """

    codes: np.ndarray
    is_nominal: np.ndarray
    bin_minima: list[np.ndarray]
    bin_maxima: list[np.ndarray]

    @classmethod
    def from_table(cls, table: MixedTable, is_positive: np.ndarray, n_bins: int | None) -> Self:
        """Bin numeric columns as FSSD's authors do. With `n_bins=None`, each distinct value is a bin."""
        codes = np.zeros(table.values.shape[::-1], np.int32)
        bin_minima, bin_maxima = [], []
        for column, values in enumerate(table.values.T):
            ranks, distinct = pd.factorize(np.ascontiguousarray(values), sort=True)
            is_bin_start = np.ones(len(distinct), bool)
            if n_bins is not None and not table.nominal[column] and len(distinct) > n_bins:
                is_bin_start = _find_bin_starts(ranks[is_positive], len(distinct), n_bins)
            # A missing value has rank -1, which indexes the appended 0.
            codes[column] = np.append(is_bin_start.cumsum(), 0)[ranks]
            bin_minima.append(distinct[is_bin_start])
            bin_maxima.append(distinct[np.roll(is_bin_start, -1)])
        return cls(codes, table.nominal, bin_minima, bin_maxima)

    @cached_property
    def n_bins(self) -> np.ndarray:
        """The number of bins in each column."""
        return np.array([len(minima) for minima in self.bin_minima], np.int64)

    @cached_property
    def sides(self) -> Sides:
        column = np.repeat(np.arange(len(self.is_nominal)), np.where(self.is_nominal, 1, 2))
        start = np.append(0, np.cumsum(self.n_bins[column] + 1))
        return Sides(start, ~self.is_nominal[column], column)

    def encode_items(self, rows: np.ndarray) -> np.ndarray:
        """Return the items of `rows`, with shape (len(rows), n_sides)."""
        start, _, columns = self.sides
        items = np.empty((len(rows), len(columns)), np.uint32)
        for side, column in enumerate(columns):
            codes = self.codes[column, rows]
            is_upper_side = side > 0 and columns[side - 1] == column
            if is_upper_side:
                items[:, side] = np.where(codes > 0, start[side + 1] - codes, start[side])
            else:
                items[:, side] = start[side] + codes
        return items

    def decode_box(self, items: np.ndarray) -> Box:
        """Convert one item per side to ranges of codes."""
        strictness = items - self.sides.start[:-1]
        lower_side = np.searchsorted(self.sides.column, np.arange(len(self.is_nominal)))
        lower_strictness = strictness[lower_side]
        upper_strictness = strictness[lower_side + ~self.is_nominal]
        low = np.maximum(lower_strictness, upper_strictness > 0)
        high = np.where(self.is_nominal, lower_strictness, self.n_bins + 1 - np.maximum(upper_strictness, 1))
        return Box(low, high)

    def deduplicate_rows(self) -> tuple[np.ndarray, np.ndarray]:
        """Group the rows with equal codes. Return each row's group, and one row of each group."""
        keys = np.zeros(self.codes.shape[1], np.int64)
        key_limit = 1
        for codes, n_bins in zip(self.codes, self.n_bins.tolist()):
            if key_limit * (n_bins + 1) >= 2**63:  # renumber the keys before they overflow
                keys = pd.factorize(keys)[0]
                key_limit = len(keys)
            keys = keys * (n_bins + 1) + codes
            key_limit *= n_bins + 1
        group_ids, distinct_keys = pd.factorize(keys)
        representatives = np.empty(len(distinct_keys), np.intp)
        representatives[group_ids] = np.arange(len(group_ids))
        return group_ids, representatives


def _find_bin_starts(positive_ranks: np.ndarray, n_distinct: int, n_bins: int) -> np.ndarray:
    """Return which sorted distinct values start a bin: quantiles of the positives' distinct values."""
    is_candidate = np.zeros(n_distinct, bool)
    is_candidate[positive_ranks[positive_ranks >= 0]] = True
    is_candidate[-1] = True
    candidates = np.flatnonzero(is_candidate)
    if len(candidates) <= n_bins:
        return np.ones(n_distinct, bool)
    is_bin_start = np.zeros(n_distinct, bool)
    is_bin_start[candidates[np.arange(n_bins - 1) * len(candidates) // (n_bins - 1)]] = True
    is_bin_start[[0, -1]] = True
    return is_bin_start
