"""The state that persists between searches: distances on the selected columns, and neighbor lists."""

from collections.abc import Callable, Iterator

import numpy as np

from siftlab.core._kernels.thread_pool import choose_thread_count, run_in_threads
from siftlab.multilabel._kernels.neighborhood.columns import StandardizedColumn
from siftlab.multilabel._kernels.neighborhood.distances import ALL_ROWS, DistanceCache
from siftlab.multilabel._kernels.neighborhood.histogram import DistanceHistogram
from siftlab.multilabel._kernels.neighborhood.labels import PackedLabels
from siftlab.multilabel._kernels.neighborhood.neighbor_lists import (
    EMPTY_BLOCK,
    DistanceBlock,
    ListArena,
    ListBuffers,
    update_lists,
)
from siftlab.multilabel._kernels.neighborhood.rules import DENSITY, NeighborhoodRule

MAX_LIST_ENTRIES = 30_000_000  # in all neighbor lists together: 300 MB
DISTANCES_PER_BATCH = 200_000  # small enough to stay in the CPU cache between two kernels
_NO_TARGET_LENGTHS = np.empty(0, np.int64)


class ThreadWorkspace:
    """The buffers of one thread."""

    def __init__(self, labels: PackedLabels) -> None:
        n_rows = len(labels.matrix)
        batch_size = min(max(DISTANCES_PER_BATCH // n_rows, 16), n_rows)
        self._n_rows = n_rows
        self._batch_size = batch_size
        self.distance_buffer = np.empty((batch_size + 1) * n_rows)
        self.histogram = DistanceHistogram(labels.matrix)
        self.list_buffers = ListBuffers.allocate_buffers(max(labels.matrix.shape))

    def iter_batches(self, rows: np.ndarray, target_rows: np.ndarray = ALL_ROWS) -> Iterator[np.ndarray]:
        """Split `rows` into batches whose distances to `target_rows` fit in the distance buffer."""
        size = self._batch_size * self._n_rows // (len(target_rows) or self._n_rows)
        return (rows[start : start + size] for start in range(0, len(rows), size))


class NeighborIndex:
    """The selected columns, indexed so that a search with one column more or less is fast."""

    def __init__(
        self, labels: PackedLabels, rule: NeighborhoodRule, columns: tuple[StandardizedColumn, ...]
    ) -> None:
        n_rows = len(labels.matrix)
        self.labels = labels
        self.rule = rule
        self.distances = DistanceCache(n_rows)
        self.row_indices = self.distances.row_indices
        self.zero_column = StandardizedColumn.create_zeros(n_rows)
        self.arena = ListArena(n_rows, min(MAX_LIST_ENTRIES, 2 * n_rows * n_rows))
        self.workspaces = [ThreadWorkspace(labels)]
        self.set_columns(columns)

    def set_columns(self, columns: tuple[StandardizedColumn, ...]) -> None:
        self.distances.set_columns(columns)
        self.arena.clear_lists()
        self.is_nonnegative = all(column.is_nonnegative for column in columns)

    def add_column(self, column: StandardizedColumn) -> None:
        lists = self.arena.lists

        def update_rows(rows: np.ndarray, workspace: ThreadWorkspace) -> None:
            buffers = workspace.list_buffers
            needs_distances = (column.values[rows] != 0) & column.is_sparse
            other_rows = rows[~needs_distances]
            update_lists(other_rows, other_rows, column, EMPTY_BLOCK, _NO_TARGET_LENGTHS, lists, buffers)
            for batch, block in self.iter_nonzero_distances(rows[needs_distances], column, -1, workspace):
                update_lists(batch, batch, column, block, _NO_TARGET_LENGTHS, lists, buffers)

        if self.rule.kind == DENSITY and not column.is_sparse:
            self.arena.clear_lists()  # every entry would move, and the histogram is cheaper than sorting
        self.process_rows(update_rows, (lists.lengths > 1).nonzero()[0])
        self.distances.add_column(column)
        self.is_nonnegative &= column.is_nonnegative

    def iter_nonzero_distances(
        self, rows: np.ndarray, column: StandardizedColumn, removed_index: int, workspace: ThreadWorkspace
    ) -> Iterator[tuple[np.ndarray, DistanceBlock]]:
        """Yield `rows` in batches, each with its distances to the rows that are nonzero in `column`."""
        targets = column.nonzero_rows
        for batch in workspace.iter_batches(rows, targets):
            buffer = workspace.distance_buffer
            distances = self.distances.compute_distances(batch, targets, column, removed_index, buffer)
            yield batch, DistanceBlock(targets, distances)

    def process_rows(self, function: Callable[[np.ndarray, ThreadWorkspace], None], rows: np.ndarray) -> None:
        """Partition `rows` among threads. Each row's result is exact, and so independent of the partition."""
        operations_per_row = len(self.row_indices) // (2 if self.rule.kind == DENSITY else 16)
        n_threads = choose_thread_count(len(rows) * operations_per_row)
        if n_threads == 1:
            function(rows, self.workspaces[0])
            return
        while len(self.workspaces) < n_threads:
            self.workspaces.append(ThreadWorkspace(self.labels))
        # Round-robin in runs of 64 rows, which avoids false sharing of cache lines.
        partitions = [rows[(rows >> 6) % n_threads == thread] for thread in range(n_threads)]
        run_in_threads(lambda thread: function(partitions[thread], self.workspaces[thread]), range(n_threads))
