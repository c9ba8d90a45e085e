"""Encode a table as the integer codes that RuleFinder searches, and decode its rules."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from siftlab.core.table import MixedTable
from siftlab.selection.binning import discretize_columns
from siftlab.subgroups.rule import Condition, Missing, OneOf, Range, Rule

MAX_BINS = 255
MAX_CATEGORIES = 2_000


class EncodedRule(NamedTuple):
    """`_kernels.coordinate_ascent` defines the fields."""

    is_allowed: np.ndarray  # (n_columns, max_codes)
    complexities: np.ndarray  # (n_columns,)
    memberships: np.ndarray  # (n_rows,)

    def covers(self, codes: np.ndarray) -> np.ndarray:
        is_covered = np.ones(len(codes), bool)
        for column in self.complexities.nonzero()[0]:
            is_covered &= self.is_allowed[column].take(codes[:, column])
        return is_covered

    def copy(self) -> Self:
        return type(self)(self.is_allowed.copy(), self.complexities.copy(), self.memberships.copy())


def sum_complexities(rules: list[EncodedRule]) -> float:
    return sum(rule.complexities.sum() for rule in rules)


def compute_union(rules: list[EncodedRule], codes: np.ndarray) -> np.ndarray:
    """Return the mask of the rows that any rule covers."""
    is_covered = np.zeros(len(codes), bool)
    for rule in rules:
        is_covered |= rule.covers(codes)
    return is_covered


@dataclass(frozen=True)
class CodeTable:
    """`codes` has shape (n_rows, n_columns): 0 for a missing value, else a bin or category numbered from 1.

    `codebooks[column]` holds the thresholds between the bins, or the code of each category (0 if absent).
    Categories beyond the MAX_CATEGORIES most frequent share the last code. Column i is column `positions[i]`
    of `source`.
    """

    codes: np.ndarray
    n_codes: np.ndarray
    is_nominal: np.ndarray
    smoothing: np.ndarray
    codebooks: list[np.ndarray]
    positions: np.ndarray
    source: MixedTable

    @classmethod
    def from_table(cls, table: MixedTable, n_bins: int, bandwidth_factor: float) -> Self:
        """Encode `table`. The codes do not depend on the target, so all folds and classes share them.

        The smoothing bandwidth, as a fraction of a column's ranks, is bandwidth_factor / n_rows ** (1 / 3),
        because the error of an estimated threshold decreases at that rate.
        """
        n_rows, n_columns = table.values.shape
        codes = np.zeros((n_rows, n_columns), np.uint16)
        n_codes = np.zeros(n_columns, np.int64)
        codebooks = []
        for column, categories in enumerate(table.categories):
            is_present = ~np.isnan(table.values[:, column])
            values = table.values[is_present, column]
            if categories is None:
                codebook = _find_thresholds(values, min(n_bins, MAX_BINS))
                codes[is_present, column] = codebook.searchsorted(values, "right") + 1
                n_codes[column] = len(codebook) + 2
            else:
                counts = np.bincount(values.astype(int), minlength=len(categories))
                frequency_ranks = np.argsort(np.argsort(-counts, kind="stable")) + 1
                codebook = np.minimum(frequency_ranks, MAX_CATEGORIES) * (counts > 0)
                codes[is_present, column] = codebook[values.astype(int)]
                n_codes[column] = codebook.max(initial=1) + 1
            codebooks.append(codebook)

        max_bins = n_codes[~table.nominal].max(initial=1)
        smoothing = np.zeros((n_columns, max_bins, max_bins))
        cube_root = float(f"{n_rows ** (1 / 3):.6g}")  # rounded, as the last digit depends on the processor
        for column in np.flatnonzero(~table.nominal).tolist():
            count = n_codes[column]
            bin_sizes = np.bincount(codes[:, column], minlength=count)[1:]
            smoothing[column, 0, 0] = 1
            smoothing[column, 1:count, 1:count] = _build_smoothing_matrix(
                bin_sizes, bandwidth_factor / cube_root
            )
        return cls(codes, n_codes, table.nominal.copy(), smoothing, codebooks, np.arange(n_columns), table)

    def extract_subtable(self, rows: np.ndarray, columns: np.ndarray) -> Self:
        return type(self)(
            codes=np.ascontiguousarray(self.codes[rows][:, columns]),
            n_codes=self.n_codes[columns],
            is_nominal=self.is_nominal[columns],
            smoothing=self.smoothing[columns],
            codebooks=[self.codebooks[column] for column in columns],
            positions=self.positions[columns],
            source=self.source,
        )

    def decode_rule(self, rule: EncodedRule) -> Rule:
        conditions = [
            self._decode_condition(column, rule.is_allowed[column, : self.n_codes[column]])
            for column in np.flatnonzero(rule.complexities).tolist()
        ]
        return Rule(tuple(conditions))

    def _decode_condition(self, column: int, is_allowed: np.ndarray) -> Condition:
        position = int(self.positions[column])
        name = self.source.names[position]
        categories = self.source.categories[position]
        codebook = self.codebooks[column]
        allows_missing = bool(is_allowed[0])
        if is_allowed[1:].all() or not is_allowed[1:].any():
            return Missing(position, name, negated=bool(is_allowed[1]))
        if categories is None:
            first_bin, last_bin = np.flatnonzero(is_allowed[1:])[[0, -1]]
            low = float(codebook[first_bin - 1]) if first_bin else None
            high = float(codebook[last_bin]) if last_bin < len(codebook) else None
            return Range(position, name, low, high, name in self.source.dates, True, missing=allows_missing)
        included = np.flatnonzero((codebook > 0) & is_allowed[codebook])
        excluded = np.flatnonzero((codebook > 0) & ~is_allowed[codebook])
        negated = len(excluded) < len(included)
        listed = (excluded if negated else included).tolist()
        values = tuple(categories[code] for code in listed)
        return OneOf(position, name, values, tuple(listed), negated, missing=allows_missing)


def compute_midpoints(lower: np.ndarray | float, upper: np.ndarray | float) -> np.ndarray:
    """Return thresholds t with lower < t <= upper, also for adjacent floats."""
    midpoints = (lower + upper) / 2
    return np.where(midpoints > lower, midpoints, upper)


def _find_thresholds(values: np.ndarray, n_bins: int) -> np.ndarray:
    """Return the midpoints between equal-frequency bins of `values`, which has no NaN."""
    sorted_values = np.sort(values)
    bin_starts = np.flatnonzero(np.diff(discretize_columns(sorted_values[None], n_bins)[0])) + 1
    return compute_midpoints(sorted_values[bin_starts - 1], sorted_values[bin_starts])


def _build_smoothing_matrix(bin_sizes: np.ndarray, bandwidth: float) -> np.ndarray:
    """Return [i, j]: the mass in bin j of an Epanechnikov kernel at the middle rank of bin i."""
    edges = np.append(0, bin_sizes.cumsum()) / max(bin_sizes.sum(), 1)
    centers = (edges[1:] + edges[:-1]) / 2
    edges[0], edges[-1] = -np.inf, np.inf
    offsets = ((edges - centers[:, None]) / bandwidth).clip(-1, 1)
    cumulative_mass = offsets * (3 - offsets * offsets) / 4
    return np.diff(cumulative_mass, axis=1)
