"""For each row, the other rows within a distance limit on the selected features.

Distances only grow as features are added, so a pair that exceeds its limit is removed permanently.
"""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from siftlab.core._kernels.bits import from_bits, to_bits
from siftlab.core._kernels.jit import compile_helper, compile_kernel, int64, uint64
from siftlab.fuzzy._kernels.blocks import PairBlocks, RowRange, partition_rows
from siftlab.fuzzy._kernels.sorted_table import TIE_TOLERANCE, ClassSortedTable, to_padded_rows

CHEBYSHEV, MANHATTAN = range(2)
_BATCHES_PER_BOUND = 8


class NeighborBlock(NamedTuple):
    """CSR format: the neighbors of `rows[r]` are at `offsets[r]` to `offsets[r + 1]`, in row order."""

    rows: np.ndarray
    offsets: np.ndarray
    neighbors: np.ndarray
    distances: np.ndarray


class NeighborPairs(PairBlocks[NeighborBlock]):
    """The ordered pairs (i, j) whose distance on the selected features is below `limits`, or `limits[i]`.

    Under CHEBYSHEV, a difference above `cutoff` makes the distance infinite. If `initial_distances` is given,
    a pair's distance starts at `initial_distances[class of i, j]` instead of 0.
    """

    def __init__(
        self,
        table: ClassSortedTable,
        columns: np.ndarray,
        metric: int,
        limits: float | np.ndarray,
        selected: Sequence[int] = (),
        *,
        cross_pairs_only: bool = True,
        cutoff: float = np.inf,
        initial_distances: np.ndarray | None = None,
        use_cache: bool = True,
    ) -> None:
        if cross_pairs_only:
            self._excluded_ranges = np.array([table.class_starts, table.class_stops])
        else:
            self._excluded_ranges = np.arange(table.n_rows) + np.array([[0], [1]])
        pair_counts = table.n_rows - (self._excluded_ranges[1] - self._excluded_ranges[0])
        super().__init__(partition_rows(pair_counts), len(columns), selected, use_cache)
        self.columns = columns
        self.points = to_padded_rows(columns)
        self._metric = metric
        self._cutoff = float(cutoff)
        self._limits = np.full(table.n_rows, limits, dtype=float)
        if initial_distances is None:
            self._initial_distances = np.zeros((1, table.n_rows))
            self._initial_indices = np.zeros(table.n_rows, int)
        else:
            self._initial_distances = initial_distances
            self._initial_indices = table.classes

    def compute_nearest_distances(self) -> np.ndarray:
        """Return each row's distance to its nearest neighbor, or its limit if it has none."""

        def reduce_block(block: NeighborBlock) -> np.ndarray:
            nearest = self._limits[block.rows]
            has_neighbors = np.diff(block.offsets) > 0
            distances = block.distances[: block.offsets[-1]]
            nearest[has_neighbors] = np.minimum.reduceat(distances, block.offsets[:-1][has_neighbors])
            return nearest

        return np.concatenate(self.map_blocks(reduce_block))

    def score_candidates(self) -> np.ndarray:
        """Return, per feature, the mean of `compute_nearest_distances` if that feature were added."""

        def sum_block(block: NeighborBlock) -> np.ndarray:
            nearest, sums = np.zeros((2, self.points.shape[1]))
            _sum_nearest_distances(
                *block, self.points, self._metric, self._cutoff, self._limits, nearest, sums
            )
            return sums

        return reduce(np.add, self.map_blocks(sum_block)) / len(self.points)

    def _compute_block(self, row_range: RowRange) -> NeighborBlock:
        rows = np.arange(row_range.start, row_range.stop)
        offsets = np.zeros(len(rows) + 1, int)
        neighbors = np.empty(row_range.n_pairs, np.uint16)
        distances = np.empty(row_range.n_pairs)
        _fill_block(
            rows,
            offsets,
            neighbors,
            distances,
            self.columns,
            np.array(self.selected, int),
            self._excluded_ranges,
            self._initial_distances,
            self._initial_indices,
            self._metric,
            self._cutoff,
            self._limits,
            np.empty(len(self.points)),
        )
        block = NeighborBlock(rows, offsets, neighbors[: offsets[-1]], distances[: offsets[-1]])
        return NeighborBlock(*map(np.copy, block)) if self._use_cache else block  # frees the unused capacity

    def _update_block(self, block: NeighborBlock, feature: int) -> NeighborBlock:
        _add_column(*block, self.columns[feature], self._metric, self._cutoff, self._limits)
        return block


@compile_helper
def _extend_distance(distance: float, difference: float, metric: int, cutoff: float) -> float:
    magnitude = abs(difference)
    if metric == MANHATTAN:
        return distance + magnitude
    maximum = magnitude if magnitude > distance else distance
    return maximum if cutoff == np.inf or magnitude <= cutoff else np.inf


@compile_kernel
def _fill_block(
    rows: np.ndarray,
    offsets: np.ndarray,
    neighbors: np.ndarray,
    distances: np.ndarray,
    columns: np.ndarray,
    selected: np.ndarray,
    excluded_ranges: np.ndarray,
    initial_distances: np.ndarray,
    initial_indices: np.ndarray,
    metric: int,
    cutoff: float,
    limits: np.ndarray,
    buffer: np.ndarray,
) -> None:
    """Row i is paired with every row outside the half-open range `excluded_ranges[:, i]`."""
    n_pairs = uint64(0)
    for position in range(len(rows)):
        i = rows[position]
        for side in range(2):
            first = excluded_ranges[1, i] if side else 0
            size = len(buffer) - first if side else excluded_ranges[0, i]
            for j in range(size):
                buffer[j] = initial_distances[initial_indices[i], uint64(first + j)]
            for index in range(len(selected)):
                value = columns[selected[index], i]
                other_values = columns[selected[index], first:]
                for j in range(size):
                    buffer[j] = _extend_distance(buffer[j], value - other_values[j], metric, cutoff)
            for j in range(size):  # branchless: always write, and advance only on a match
                neighbors[n_pairs] = first + j
                distances[n_pairs] = buffer[j]
                n_pairs += uint64(buffer[j] < limits[i])
        offsets[position + 1] = n_pairs


@compile_kernel
def _add_column(
    rows: np.ndarray,
    offsets: np.ndarray,
    neighbors: np.ndarray,
    distances: np.ndarray,
    column: np.ndarray,
    metric: int,
    cutoff: float,
    limits: np.ndarray,
) -> None:
    """Add one feature to the distances, and compact the remaining pairs in place."""
    n_pairs = start = uint64(0)
    for position in range(len(rows)):
        value = column[rows[position]]
        limit = limits[rows[position]]
        stop = uint64(offsets[position + 1])
        for pair in range(start, stop):
            j = neighbors[pair]
            distance = _extend_distance(distances[pair], value - column[j], metric, cutoff)
            neighbors[n_pairs] = j
            distances[n_pairs] = distance
            n_pairs += uint64(distance < limit)
        start = stop
        offsets[position + 1] = n_pairs


@compile_kernel
def _sum_nearest_distances(
    rows: np.ndarray,
    offsets: np.ndarray,
    neighbors: np.ndarray,
    distances: np.ndarray,
    points: np.ndarray,
    metric: int,
    cutoff: float,
    limits: np.ndarray,
    nearest: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Add to `sums` each row's nearest distance with each candidate feature.

    For speed, the first pass ignores `cutoff`, and its results above the cutoff are discarded. Only a
    neighbor whose initial distance is above the cutoff can then still be nearest, and those get a second
    pass.
    """
    for position in range(len(rows)):
        i = uint64(rows[position])
        limit = limits[i]
        row_pairs = neighbors, distances, offsets[position], offsets[position + 1] - 1
        for feature in range(len(nearest)):
            nearest[feature] = limit
        _update_nearest(
            row_pairs, points, i, metric, np.inf, -1.0, min(limit, cutoff + TIE_TOLERANCE), nearest
        )
        max_bits = 0
        for feature in range(len(nearest)):
            distance = nearest[feature] if nearest[feature] <= cutoff else limit
            nearest[feature] = distance
            max_bits = max(max_bits, to_bits(distance))
        if from_bits(max_bits) > cutoff:
            _update_nearest(
                row_pairs, points, i, int64(CHEBYSHEV), cutoff, cutoff, from_bits(max_bits), nearest
            )
        for feature in range(len(nearest)):
            sums[feature] += nearest[feature]


@compile_helper
def _update_nearest(
    row_pairs: tuple[np.ndarray, np.ndarray, int, int],
    points: np.ndarray,
    i: int,
    metric: int,
    cutoff: float,
    min_distance: float,
    max_distance: float,
    nearest: np.ndarray,
) -> None:
    """Lower `nearest` using the neighbors of row i whose current distance is strictly between the bounds."""
    neighbors, distances, pair, last_pair = row_pairs
    n_batches = 0
    while pair <= last_pair:
        if not (min_distance < distances[uint64(pair)]) & (distances[uint64(pair)] < max_distance):
            pair += 1
            continue
        batch_rows, batch_distances = _load_batch(neighbors, distances, pair, last_pair)
        for feature in range(len(nearest)):
            minimum = nearest[feature]
            for index in range(4):
                difference = points[i, feature] - points[batch_rows[index], feature]
                minimum = min(minimum, _extend_distance(batch_distances[index], difference, metric, cutoff))
            nearest[feature] = minimum
        pair += 4
        n_batches += 1
        if n_batches % _BATCHES_PER_BOUND == 0:  # a pair beyond every current minimum can lower none
            max_bits = 0
            for feature in range(len(nearest)):
                max_bits = max(max_bits, to_bits(nearest[feature]))
            max_distance = min(max_distance, from_bits(max_bits))


@compile_kernel
def sum_similarities(
    rows: np.ndarray,
    offsets: np.ndarray,
    neighbors: np.ndarray,
    distances: np.ndarray,
    points: np.ndarray,
    classes: np.ndarray,
    sums: np.ndarray,
) -> None:
    """For FIE: sum each row's similarities 1 - distance with each candidate feature added.

    `sums` has shape (2, len(rows), n_features): the row's class first, then all other classes.
    """
    for position in range(len(rows)):
        i = uint64(rows[position])
        pair = offsets[position]
        last_pair = offsets[position + 1] - 1
        while pair <= last_pair:
            batch_rows, batch_distances = _load_batch(neighbors, distances, pair, last_pair)
            batch_size = 4
            if pair + 3 > last_pair or classes[batch_rows[0]] != classes[batch_rows[3]]:
                batch_distances = (batch_distances[0], 1.0, 1.0, 1.0)  # distance 1 contributes nothing
                batch_size = 1
            is_cross_pair = uint64(classes[i] != classes[batch_rows[0]])
            for feature in range(points.shape[1]):
                total = sums[is_cross_pair, position, feature]
                for index in range(4):
                    difference = points[i, feature] - points[batch_rows[index], feature]
                    total += 1 - min(max(batch_distances[index], abs(difference)), 1.0)
                sums[is_cross_pair, position, feature] = total
            pair += batch_size


@compile_helper
def _load_batch(
    neighbors: np.ndarray, distances: np.ndarray, pair: int, last_pair: int
) -> tuple[tuple[int, ...], tuple[float, ...]]:
    """Return the next four neighbors and distances, for an unrolled loop. The last pair may repeat."""
    pair0 = uint64(pair)
    pair1 = uint64(min(pair + 1, last_pair))
    pair2 = uint64(min(pair + 2, last_pair))
    pair3 = uint64(min(pair + 3, last_pair))
    batch_rows = neighbors[pair0], neighbors[pair1], neighbors[pair2], neighbors[pair3]
    return batch_rows, (distances[pair0], distances[pair1], distances[pair2], distances[pair3])
