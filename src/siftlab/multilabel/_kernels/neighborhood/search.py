"""Resolves every row's neighborhood with one column added or removed, by the cheapest exact method.

A row tries its neighbor list, then a longer list, and only then all of its distances. Small tables skip the
lists.
"""

import numpy as np

from siftlab.multilabel._kernels.neighborhood.columns import StandardizedColumn
from siftlab.multilabel._kernels.neighborhood.distances import ALL_ROWS
from siftlab.multilabel._kernels.neighborhood.full_scan import scan_all_distances
from siftlab.multilabel._kernels.neighborhood.index import NeighborIndex, ThreadWorkspace
from siftlab.multilabel._kernels.neighborhood.list_scan import ScanState, scan_lists
from siftlab.multilabel._kernels.neighborhood.neighbor_lists import (
    EMPTY_BLOCK,
    DistanceBlock,
    NeighborLists,
    update_lists,
)
from siftlab.multilabel._kernels.neighborhood.rules import DENSITY, GAP, RESOLVED, TIE_FACTOR, UNRESOLVED

# With fewer rows, the gap and fixed rules are faster on all distances than on neighbor lists.
MIN_LIST_ROWS = 300
LIST_MARGIN = 48  # entries beyond a small neighborhood, so that a list stays sufficient for many columns


class NeighborhoodSearch:
    """One evaluation. `column` is added if `removed_index` is -1, and otherwise removed from that index."""

    def __init__(
        self, index: NeighborIndex, column: StandardizedColumn, removed_index: int, previous: np.ndarray
    ) -> None:
        self.index = index
        self.column = column
        self.removed_index = removed_index
        self.is_addition = removed_index < 0
        self.kind = index.rule.kind
        if self.kind == DENSITY:
            self.uses_lists = column.is_sparse
        else:
            self.uses_lists = len(previous) >= MIN_LIST_ROWS and (column.is_sparse or self.is_addition)
        # NumPy copies a structured array field by field; a plain view copies faster.
        self.neighborhoods = previous.view(np.int64).copy().view(previous.dtype)
        distances = index.distances
        representatives = (
            distances.split_duplicates(column) if self.is_addition else distances.representatives
        )
        is_represented = representatives != index.row_indices
        has_duplicates = np.zeros(len(previous), bool)
        has_duplicates[representatives[is_represented]] = True
        self.statuses = is_represented * np.uint8(RESOLVED)
        self.state = ScanState(
            self.neighborhoods,
            self.statuses,
            representatives,
            has_duplicates,
            self._compute_farthest_bounds(),
        )

    def run(self) -> np.ndarray:
        if not self.is_addition and self.column.is_sparse:
            self._resolve_sparse_removal()
        self.index.process_rows(self._resolve_rows, (self.statuses == UNRESOLVED).nonzero()[0])
        return self.neighborhoods

    def _resolve_rows(self, rows: np.ndarray, workspace: ThreadWorkspace) -> None:
        if self.uses_lists:
            rows = self._scan_cached_lists(rows, workspace)
            exhausted_rows = rows[self.statuses[rows] == UNRESOLVED]
            if len(exhausted_rows):
                self._scan_cached_lists(self._extend_lists(exhausted_rows, workspace), workspace)
        for batch in workspace.iter_batches(rows[self.statuses[rows] != RESOLVED]):
            self._resolve_from_distances(batch, self._compute_all_distances(batch, workspace), workspace)

    def _scan_cached_lists(self, rows: np.ndarray, workspace: ThreadWorkspace) -> np.ndarray:
        """Return a subset of `rows` that includes all that remain unresolved."""
        column = self.column
        lists = self.index.arena.lists
        rows_needing_distances = rows
        if self.is_addition:  # a short list often suffices without distances to the nonzero rows
            first_pass = rows[column.values[rows] == 0] if self.kind == DENSITY else rows
            self._scan_lists(first_pass, first_pass, column, EMPTY_BLOCK, lists, workspace)
            rows = rows[self.statuses[rows] != RESOLVED]
            if not column.is_sparse:
                return rows
            rows_needing_distances = rows[(self.statuses[rows] == UNRESOLVED) & (column.values[rows] != 0)]
        for batch, block in self.index.iter_nonzero_distances(
            rows_needing_distances, column, self.removed_index, workspace
        ):
            self._scan_lists(batch, batch, column, block, lists, workspace)
        return rows

    def _extend_lists(self, rows: np.ndarray, workspace: ThreadWorkspace) -> np.ndarray:
        """Extend the lists to the previous neighborhoods plus a margin. Return the rows whose lists grew."""
        index = self.index
        lists = index.arena.lists
        n_rows = len(self.neighborhoods)
        sizes = self.neighborhoods["size"][rows]
        margins = sizes // 4 + 3 * LIST_MARGIN if self.kind == DENSITY else LIST_MARGIN
        target_lengths = np.minimum(sizes + margins, n_rows)
        # All-zero rows are often numerous. One that becomes nonzero does not need a list of them all.
        leaves_origin = (index.distances.squared_norms[rows] == 0) & (self.column.values[rows] != 0)
        target_lengths[leaves_origin | (lists.lengths[rows] > 0.8 * target_lengths)] = 0
        lacks_capacity = lists.capacities[rows] < target_lengths
        if lacks_capacity.any():
            capacities = np.minimum(3 * target_lengths[lacks_capacity] // 2, n_rows)
            index.arena.allocate_lists(rows[lacks_capacity], capacities)
        can_grow = (target_lengths > 0) & (target_lengths <= lists.capacities[rows])
        rows = rows[can_grow]
        for batch, lengths in zip(
            workspace.iter_batches(rows), workspace.iter_batches(target_lengths[can_grow])
        ):
            buffer = workspace.distance_buffer
            distances = index.distances.compute_distances(batch, ALL_ROWS, index.zero_column, -1, buffer)
            block = DistanceBlock(index.row_indices, distances)
            update_lists(batch, batch, index.zero_column, block, lengths, lists, workspace.list_buffers)
        return rows

    def _compute_all_distances(self, rows: np.ndarray, workspace: ThreadWorkspace) -> np.ndarray:
        buffer = workspace.distance_buffer
        return self.index.distances.compute_distances(rows, ALL_ROWS, self.column, self.removed_index, buffer)

    def _resolve_from_distances(
        self, rows: np.ndarray, distances: np.ndarray, workspace: ThreadWorkspace
    ) -> None:
        """`distances` has shape (len(rows), n_rows)."""
        index = self.index
        if self.kind == DENSITY:
            if self.is_addition and self.column.is_sparse:  # the bin width is estimated from the radius
                self.neighborhoods["radius"][rows] += np.minimum(
                    self.column.values[rows] ** 2, self.column.cap
                )
            workspace.histogram.resolve_rows(rows, distances, self.neighborhoods, self.statuses)
        scan_all_distances(rows, distances, index.rule, index.labels, workspace.list_buffers, self.state)

    def _scan_lists(
        self,
        rows: np.ndarray,
        slots: np.ndarray,
        column: StandardizedColumn,
        block: DistanceBlock,
        lists: NeighborLists,
        workspace: ThreadWorkspace,
    ) -> None:
        index = self.index
        is_nonzero = column.values != 0 if self.kind == DENSITY else None
        buffers = workspace.list_buffers
        scan_lists(
            rows, slots, column, is_nonzero, block, index.rule, index.labels, lists, buffers, self.state
        )

    def _compute_farthest_bounds(self) -> np.ndarray:
        """Return lower and upper bounds on each row's largest distance, for the gap rule.

        The lower bound is the distance to the row of largest norm. The upper bound is the triangle inequality
        through the origin; with nonnegative values, dot products are nonnegative and its cross term vanishes.
        """
        if self.kind != GAP or not self.uses_lists:
            return np.empty((2, 0))
        index = self.index
        norms = index.distances.squared_norms
        if self.is_addition:
            norms = norms + self.column.squared_norms
        outermost_row = np.array([norms.argmax()])
        bounds = np.empty((2, len(norms)))
        bounds[0] = self._compute_all_distances(outermost_row, index.workspaces[0])
        bounds[0, outermost_row] = 0
        bounds[1] = (norms + norms[outermost_row]) * TIE_FACTOR
        if not (index.is_nonnegative and self.column.is_nonnegative):
            bounds[1] += 2 * np.sqrt(norms * norms[outermost_row])
        return bounds

    def _resolve_sparse_removal(self) -> None:
        """Resolve the removed column's nonzero rows.

        Other rows are unchanged unless one of those comes near.
        """
        workspace = self.index.workspaces[0]
        nearest_affected = np.full(len(self.neighborhoods), np.inf)
        affected_rows = self.column.nonzero_rows.astype(np.intp)
        affected_representatives = affected_rows[self.statuses[affected_rows] == UNRESOLVED]
        for batch in workspace.iter_batches(affected_representatives):
            distances = self._compute_all_distances(batch, workspace)
            np.minimum(nearest_affected, distances.min(axis=0), out=nearest_affected)
            self._resolve_from_distances(batch, distances, workspace)
        is_unchanged = nearest_affected > self.neighborhoods["next_distance"] * TIE_FACTOR
        if self.kind == GAP:  # the threshold may shrink, which splits no neighborhood of equidistant rows
            is_unchanged &= self.neighborhoods["radius"] <= self.neighborhoods["nearest"] * TIE_FACTOR
        self.statuses[is_unchanged] = RESOLVED
