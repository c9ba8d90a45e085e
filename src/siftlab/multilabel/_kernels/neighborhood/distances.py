"""Squared distances between rows, on a changing selection of columns.

The dense columns' contribution is cached in a matrix whose rows are updated lazily. The sparse columns'
contribution is computed on demand, as

    squared_norm(i) + squared_norm(j) - 2 dot(i, j)

where only columns that are nonzero in both rows enter the dot product. With 100 columns of density 5%, the
dot products of one row take 100 * 0.05 * 0.05 * n = n / 4 operations, which is faster than reading n cached
values.
"""

from collections.abc import Iterable
from itertools import takewhile
from operator import is_
from typing import Any, NamedTuple

import numpy as np

from siftlab.core._kernels.jit import compile_helper, compile_kernel, int64, uint64
from siftlab.multilabel._kernels.neighborhood.columns import StandardizedColumn

# 800 MB, or every distance for up to 10,000 rows. Rows beyond the cache are recomputed on each use.
MAX_CACHED_DISTANCES = 100_000_000
# Once the sparse dot products cost this many operations per distance, further columns are cached as dense.
MAX_SPARSE_OPERATIONS = 6
# A distance below this fraction of its terms has lost 4 of 16 digits to cancellation, and is recomputed.
_CANCELLATION_RATIO = 1e-4
ALL_ROWS = np.empty(0, np.uint16)  # as `targets`, stands for every row


class _SparseRows(NamedTuple):
    """The sparse columns in ELLPACK format: row i has `counts[i]` nonzero entries."""

    counts: np.ndarray
    column_indices: np.ndarray
    values: np.ndarray


class _SparseColumns(NamedTuple):
    """The same entries in compressed column format: column c spans `starts[c]` to `stops[c]`."""

    starts: np.ndarray
    stops: np.ndarray
    rows: np.ndarray
    values: np.ndarray


class _Targets(NamedTuple):
    """The rows to which distances are computed."""

    rows: np.ndarray
    sparse_norms: np.ndarray
    values: np.ndarray  # in the column that is added or removed
    positions: np.ndarray  # each table row's index in `rows`, or len(rows) if it is absent


class _DenseCache(NamedTuple):
    distances: np.ndarray
    n_columns_applied: np.ndarray  # per cached row, the length of the selection at its last update
    overflow_buffer: np.ndarray  # used for a row beyond the cache


class _SelectedColumns(NamedTuple):
    values: np.ndarray  # (n_columns, n_rows)
    caps: np.ndarray
    dense_indices: np.ndarray
    sparse_norms: np.ndarray
    representatives: np.ndarray


class DistanceCache:
    """Holds the selected columns, and computes squared distances with one column added or removed.

    `representatives[i]` is the one row that stands for all duplicates of row i.
    """

    def __init__(self, n_rows: int) -> None:
        self._dense_distances = np.zeros((min(n_rows, MAX_CACHED_DISTANCES // n_rows), n_rows))
        self._n_columns_applied = np.zeros(len(self._dense_distances), np.int64)
        self._values = np.empty((0, n_rows))
        self.row_indices = np.arange(n_rows, dtype=np.uint16)
        self._clear_columns()

    def _clear_columns(self) -> None:
        n_rows = len(self.row_indices)
        no_indices = np.empty(0, np.int64)
        self.columns: tuple[StandardizedColumn, ...] = ()
        self.squared_norms = np.zeros(n_rows)
        self.representatives = np.zeros(n_rows, np.uint16)
        self._sparse_norms = np.zeros(n_rows)
        self._caps = np.empty(0)
        self._dense_indices = no_indices
        self._sparse_operations = 0.0
        self._sparse_rows = _SparseRows(
            np.zeros(n_rows, np.int64), np.empty((n_rows, 8), np.uint32), np.empty((n_rows, 8))
        )
        self._sparse_columns = _SparseColumns(no_indices, no_indices, np.empty(0, np.uint16), np.empty(0))

    def set_columns(self, columns: tuple[StandardizedColumn, ...]) -> None:
        """Replace the selection. Cached rows that depend only on the common prefix stay valid."""
        prefix_length = sum(takewhile(bool, map(is_, columns, self.columns)))
        if prefix_length < len(self.columns):
            self._n_columns_applied[self._n_columns_applied > prefix_length] = 0
            self._clear_columns()
        for column in columns[len(self.columns) :]:
            self.add_column(column)

    def add_column(self, column: StandardizedColumn) -> None:
        column_index = len(self.columns)
        n_rows = len(self.row_indices)
        if column_index == len(self._values):
            capacity = column_index + column_index // 4 + 16
            self._values.resize((capacity, n_rows), refcheck=False)  # no view outlives a method call
        self._values[column_index] = column.values
        self._caps = np.append(self._caps, column.cap)
        self.representatives = self.split_duplicates(column)
        self.columns = (*self.columns, column)
        squared_norms = column.squared_norms
        self.squared_norms += squared_norms

        is_dense = not column.is_sparse or self._sparse_operations > MAX_SPARSE_OPERATIONS
        rows = column.nonzero_rows[:0] if is_dense else column.nonzero_rows
        start = len(self._sparse_columns.rows)
        new_entries = [start], [start + len(rows)], rows, column.values[rows]
        pairs: Iterable[tuple[Any, Any]] = zip(self._sparse_columns, new_entries)
        self._sparse_columns = _SparseColumns(*(np.concatenate(pair) for pair in pairs))
        if is_dense:
            self._dense_indices = np.append(self._dense_indices, column_index)
            return
        self._sparse_operations += (len(rows) / n_rows) ** 2
        self._sparse_norms += squared_norms
        counts, column_indices, values = self._sparse_rows
        if counts.max() == column_indices.shape[1]:  # double the capacity
            column_indices = np.tile(column_indices, 2)
            values = np.tile(values, 2)
            self._sparse_rows = _SparseRows(counts, column_indices, values)
        column_indices[rows, counts[rows]] = column_index
        values[rows, counts[rows]] = column.values[rows]
        counts[rows] += 1

    def split_duplicates(self, column: StandardizedColumn) -> np.ndarray:
        """Return the representatives that the rows would have with `column` added."""
        representatives = np.empty_like(self.representatives)
        latest = np.full(len(representatives), -1)
        _refine_partition(self.representatives, column.values, column.nonzero_rows, latest, representatives)
        return representatives

    def compute_distances(
        self,
        rows: np.ndarray,
        target_rows: np.ndarray,
        column: StandardizedColumn,
        removed_index: int,
        buffer: np.ndarray,
    ) -> np.ndarray:
        """Return the distances from `rows` to `target_rows`, or to ALL_ROWS. Self-distances are inf.

        `column` is added to the selection if `removed_index` is -1, and otherwise removed from that index.
        The result is a view of `buffer`, whose last n_rows entries are used as scratch space.
        """
        selection = _SelectedColumns(
            self._values, self._caps, self._dense_indices, self._sparse_norms, self.representatives
        )
        sparse_columns = self._sparse_columns
        if len(target_rows):
            positions = np.full_like(self.row_indices, len(target_rows))
            targets = _Targets(
                target_rows, self._sparse_norms[target_rows], column.values[target_rows], positions
            )
            starts, _, entry_rows, entry_values = sparse_columns
            sparse_columns = _SparseColumns(
                starts, starts.copy(), np.empty_like(entry_rows), np.empty_like(entry_values)
            )
            _transpose_rows(self._sparse_rows, target_rows, sparse_columns, positions)
        else:
            targets = _Targets(target_rows, self._sparse_norms, column.values, self.row_indices)
        distances = buffer[: len(rows) * len(targets.values)].reshape(len(rows), -1)
        cache = _DenseCache(self._dense_distances, self._n_columns_applied, buffer[-len(self.row_indices) :])
        max_subtracted = 0.0 if removed_index < 0 else min(float(np.ptp(column.values)) ** 2, column.cap)
        _fill_distances(
            selection,
            cache,
            self._sparse_rows,
            sparse_columns,
            rows,
            targets,
            column,
            removed_index,
            max_subtracted,
            distances,
        )
        return distances


@compile_kernel
def _refine_partition(
    old: np.ndarray, values: np.ndarray, nonzero_rows: np.ndarray, latest: np.ndarray, new: np.ndarray
) -> None:
    """Split each group of duplicates by `values`. Rows are visited by value, zeros first.

    `latest[r]` is the newest representative within the group of the old representative r.
    """
    n_rows = len(values)
    for step in range(n_rows + len(nonzero_rows)):
        i = step if step < n_rows else nonzero_rows[step - n_rows]
        if step >= n_rows or values[i] == 0:
            group = old[i]
            if latest[group] < 0 or values[latest[group]] != values[i]:
                latest[group] = i
            new[i] = latest[group]


@compile_kernel
def _transpose_rows(
    sparse_rows: _SparseRows, rows: np.ndarray, out: _SparseColumns, positions: np.ndarray
) -> None:
    """Write the entries of `rows` by column, with each row renumbered to its position in `rows`."""
    for position in range(len(rows)):
        i = rows[position]
        for entry in range(sparse_rows.counts[i]):
            column_index = sparse_rows.column_indices[i, entry]
            stop = uint64(out.stops[column_index])
            out.rows[stop] = position
            out.values[stop] = sparse_rows.values[i, entry]
            out.stops[column_index] = stop + uint64(1)
        positions[i] = position


@compile_helper
def _update_cached_row(selection: _SelectedColumns, i: int, n_applied: int, cached_row: np.ndarray) -> None:
    """Add the dense columns from index `n_applied` on to the cached distances of row i."""
    if n_applied <= selection.dense_indices[0]:
        for j in range(len(cached_row)):
            cached_row[j] = 0.0
    if n_applied == len(selection.caps):
        return
    for entry in range(len(selection.dense_indices)):
        column_index = selection.dense_indices[entry]
        if column_index >= n_applied:
            value = selection.values[column_index, i]
            cap = selection.caps[column_index]
            for j in range(len(cached_row)):
                difference = selection.values[column_index, j] - value
                square = difference * difference
                cached_row[j] += square if square < cap else cap


@compile_kernel
def _fill_distances(
    selection: _SelectedColumns,
    cache: _DenseCache,
    sparse_rows: _SparseRows,
    sparse_columns: _SparseColumns,
    rows: np.ndarray,
    targets: _Targets,
    column: StandardizedColumn,
    removed_index: int,
    max_subtracted: float,
    out: np.ndarray,
) -> None:
    """Sum the norms, the changed column and the cached part, and subtract the sparse dot products."""
    sign = 1.0 if removed_index < 0 else -1.0
    cap = column.cap
    for position in range(len(rows)):
        i = rows[position]
        distances = out[position]
        value = column.values[i]
        norm = selection.sparse_norms[i]
        for target in range(len(distances)):
            difference = targets.values[target] - value
            square = difference * difference
            distances[target] = (norm + targets.sparse_norms[target]) + sign * (
                square if square < cap else cap
            )

        if len(selection.dense_indices):
            cached_row = cache.overflow_buffer
            n_applied = 0
            if i < len(cache.distances):
                cached_row = cache.distances[i]
                n_applied = cache.n_columns_applied[i]
                cache.n_columns_applied[i] = len(selection.caps)
            _update_cached_row(selection, i, n_applied, cached_row)
            if len(targets.rows):
                for target in range(len(distances)):
                    distances[target] += cached_row[targets.rows[target]]
            else:
                for target in range(len(distances)):
                    distances[target] += cached_row[target]

        for row_entry in range(sparse_rows.counts[i]):
            column_index = sparse_rows.column_indices[i, row_entry]
            row_value = sparse_rows.values[i, row_entry]
            mismatch_cost = selection.caps[column_index]
            for entry in range(sparse_columns.starts[column_index], sparse_columns.stops[column_index]):
                target_value = sparse_columns.values[uint64(entry)]
                # For a nominal column, the two norms include two mismatches, of which at most one is real.
                excess = 2 * mismatch_cost if target_value == row_value else mismatch_cost
                overlap = 2 * row_value * target_value if mismatch_cost == np.inf else excess
                distances[sparse_columns.rows[uint64(entry)]] -= overlap
        if targets.positions[i] < len(distances):
            distances[targets.positions[i]] = np.inf

        # Very close rows have about the same norm, so 2 * norm + max_subtracted bounds the terms.
        min_accurate = _CANCELLATION_RATIO * (2 * norm + max_subtracted)
        n_inaccurate = 0
        for target in range(len(distances) if min_accurate else 0):
            n_inaccurate += distances[target] < min_accurate
        for target in range(len(distances) if n_inaccurate else 0):
            if distances[target] < min_accurate:
                j = int64(targets.rows[target]) if len(targets.rows) else target
                distance = min((targets.values[target] - value) ** 2, cap) if removed_index < 0 else 0.0
                if selection.representatives[i] != selection.representatives[j]:
                    for column_index in range(len(selection.caps)):
                        if column_index != removed_index:
                            difference = selection.values[column_index, i] - selection.values[column_index, j]
                            distance += min(difference**2, selection.caps[column_index])
                distances[target] = distance
