"""Each row's nearest rows, sorted by distance and updated incrementally as columns are added.

Invariant: every row closer than the list's *radius* is in the list. Adding a column never decreases a
distance, so the invariant survives without looking at unlisted rows.

Example: row i lists a: 1, b: 2, c: 4, with radius 5. A column that is nonzero only in b adds 2.5 to that
distance, which gives a: 1, c: 4, b: 4.5. If the column is nonzero in i itself and contributes 3, all rows
where it is zero shift by 3 and keep their order, and the radius becomes 8. Only the distances to the column's
nonzero rows, listed or not, are then recomputed.
"""

from threading import Lock
from typing import NamedTuple, Self

import numpy as np

from siftlab.core._kernels.bits import INFINITY_BITS, from_bits, to_bits
from siftlab.core._kernels.jit import compile_helper, compile_kernel, int64, uint64
from siftlab.multilabel._kernels.neighborhood.columns import StandardizedColumn

WORD_BITS = 64  # list entries are tested in bitmasks of this size
_N_SAMPLES = 64
# A list that ends within a tie resolves nothing, so its radius is extended, relatively and absolutely.
_RADIUS_FACTOR = 1.001
_RADIUS_OFFSET = 1e-300
_MAX_INSERTION_SORT_SIZE = 24


class NeighborLists(NamedTuple):
    """The list in slot s starts at `starts[s]` and has `lengths[s]` of at most `capacities[s]` entries.

    Entry 0 is a sentinel for the row itself, at distance 0. The distance after the last entry is the radius.
    """

    rows: np.ndarray
    distances: np.ndarray
    starts: np.ndarray
    capacities: np.ndarray
    lengths: np.ndarray


class ListArena:
    """A bump allocator for neighbor lists. Memory is reclaimed only by `clear_lists`."""

    def __init__(self, n_slots: int, capacity: int) -> None:
        padded_capacity = capacity + 2 * WORD_BITS  # a bitmask may read past the end of the last list
        starts, capacities, lengths = np.zeros((3, n_slots), np.int64)
        rows = np.zeros(padded_capacity, np.uint16)
        self.lists = NeighborLists(rows, np.zeros(padded_capacity), starts, capacities, lengths)
        self._capacity = capacity
        self._lock = Lock()
        self.clear_lists()

    def clear_lists(self) -> None:
        """Point every slot at one shared empty list of radius 0."""
        self.lists.starts[:] = 0
        self.lists.capacities[:] = 0
        self.lists.lengths[:] = 1
        self._n_used = 2

    def allocate_lists(self, slots: np.ndarray, capacities: np.ndarray) -> None:
        """Give `slots` new empty lists. Those that do not fit in the arena keep their old lists."""
        with self._lock:
            stops = self._n_used + (capacities + 1).cumsum()
            n_allocated = stops.searchsorted(self._capacity + 2, side="right")
            if n_allocated:
                self._n_used = stops[n_allocated - 1]
        slots = slots[:n_allocated]
        capacities = capacities[:n_allocated]
        starts = stops[:n_allocated] - capacities - 1
        self.lists.starts[slots] = starts
        self.lists.capacities[slots] = capacities
        self.lists.lengths[slots] = 1
        self.lists.distances[starts] = 0


class DistanceBlock(NamedTuple):
    """`distances[p, t]` is the distance from the p-th row passed to a kernel to `target_rows[t]`."""

    target_rows: np.ndarray
    distances: np.ndarray


EMPTY_BLOCK = DistanceBlock(np.empty(0, np.uint16), np.empty((0, 0)))


class ListBuffers(NamedTuple):
    """Three scratch arrays of each type. `rows[0]` and `distances[0]` hold the *pending* entries.

    A pending entry has a new distance, and is not yet merged into the sorted list.
    """

    rows: np.ndarray
    distances: np.ndarray
    integers: np.ndarray

    @classmethod
    def allocate_buffers(cls, length: int) -> Self:
        shape = 3, 2 * length + _N_SAMPLES  # a row can be pending twice: from the list and from the block
        return cls(np.zeros(shape, np.uint16), np.zeros(shape), np.zeros(shape, np.int64))


@compile_kernel
def update_lists(
    rows: np.ndarray,
    slots: np.ndarray,
    column: StandardizedColumn,
    block: DistanceBlock,
    target_lengths: np.ndarray,
    lists: NeighborLists,
    buffers: ListBuffers,
) -> None:
    """Add `column` to the lists of `rows`, which are in `slots`, or extend the lists to `target_lengths`.

    To add a column, `target_lengths` is empty, and `block` is empty or has the distances to the column's
    nonzero rows. To extend, `column` is all zeros, and `block` has all distances and is overwritten.
    """
    values = column.values
    has_block = len(block.target_rows) > 0
    pending_rows, affected_entries, kept_rows = buffers.rows[0], buffers.rows[1], buffers.rows[2]
    pending_distances, kept_distances = buffers.distances[0], buffers.distances[2]
    for position in range(len(rows)):
        i = rows[position]
        slot = slots[position]
        list_rows = lists.rows[lists.starts[slot] :]
        list_distances = lists.distances[lists.starts[slot] :]
        length = lists.lengths[slot]
        # Entries whose value is `reference_value` keep their order, and their distance grows by `shift`.
        reference_value = 0.0 if has_block else values[i]
        shift = min(values[i] * values[i], column.cap) if has_block else 0.0
        radius = list_distances[length] + shift
        if len(target_lengths):
            for entry in range(1, length):
                block.distances[position, list_rows[entry]] = np.inf
            n_missing = target_lengths[position] - length
            radius = _estimate_radius(block.distances[position], n_missing, buffers.integers[0])

        # These loops are branchless: they always write, and advance only on a match.
        n_kept = 0
        for entry in range(1, length):
            kept_rows[uint64(n_kept)] = list_rows[uint64(entry)]
            kept_distances[uint64(n_kept)] = list_distances[uint64(entry)] + shift
            affected_entries[uint64(entry - 1 - n_kept)] = entry
            n_kept += values[list_rows[uint64(entry)]] == reference_value
        n_pending = int64(0)
        for affected in range(0 if has_block else length - 1 - n_kept):
            j = list_rows[affected_entries[affected]]
            increment = min((values[j] - reference_value) ** 2, column.cap)
            distance = list_distances[affected_entries[affected]] + increment
            pending_rows[uint64(n_pending)] = j
            pending_distances[uint64(n_pending)] = distance
            n_pending += distance < radius
        n_pending = append_pending(block, position, radius, n_pending, pending_rows, pending_distances)
        sort_pending(n_pending, buffers)

        while 1 + n_kept + n_pending > lists.capacities[slot]:  # evict the farthest, which sets the radius
            if n_kept == 0 or (n_pending and pending_distances[n_pending - 1] > kept_distances[n_kept - 1]):
                n_pending -= 1
                radius = pending_distances[n_pending]
            else:
                n_kept -= 1
                radius = kept_distances[n_kept]

        # Merge the two sorted sequences, with inf as the sentinel of each.
        pending_distances[n_pending] = np.inf
        kept_distances[n_kept] = np.inf
        kept = uint64(0)
        for pending in range(n_pending + 1):
            distance = pending_distances[pending]
            offset = uint64(pending + 1)
            while kept_distances[kept] < distance:
                list_rows[offset + kept] = kept_rows[kept]
                list_distances[offset + kept] = kept_distances[kept]
                kept += uint64(1)
            list_rows[offset + kept] = pending_rows[pending]
            list_distances[offset + kept] = distance
        lists.lengths[slot] = 1 + n_kept + n_pending
        list_distances[1 + n_kept + n_pending] = radius


@compile_helper
def append_pending(
    block: DistanceBlock,
    position: int,
    radius: float,
    n_pending: int,
    pending_rows: np.ndarray,
    pending_distances: np.ndarray,
) -> int:
    """Append the block's target rows within `radius` to the pending entries, and return their new count."""
    for target in range(len(block.target_rows)):
        distance = block.distances[position, target]
        pending_rows[uint64(n_pending)] = block.target_rows[target]
        pending_distances[uint64(n_pending)] = distance
        n_pending += distance < radius
    return n_pending


@compile_helper
def _estimate_radius(distances: np.ndarray, target_count: int, samples: np.ndarray) -> float:
    """Return a radius that about `target_count` of the distances are below. A poor estimate only costs time.

    Each sample is the minimum of a group of distances, so that 64 samples resolve even a low quantile: for
    the 1% quantile and groups of 50, a fraction 0.99**50 = 60% of the samples is expected above the radius.
    """
    n_rows = len(distances)
    n_samples = min(n_rows, _N_SAMPLES)
    group_size = max(n_rows // max(2 * target_count, n_samples), 1)
    expected_above = float(n_samples)
    for member in range(group_size):
        start = member * (n_rows // group_size)
        expected_above *= 1 - target_count / n_rows
        for sample in range(n_samples):
            previous = samples[sample] if member else INFINITY_BITS
            samples[sample] = min(to_bits(distances[uint64(start + sample)]), previous)
    radius_bits = INFINITY_BITS
    for sample in range(n_samples):
        n_above = 0
        for other in range(n_samples):
            n_above += samples[other] > samples[sample]
        radius_bits = min(radius_bits, samples[sample] if n_above + 1 <= expected_above else radius_bits)
    return from_bits(radius_bits) * _RADIUS_FACTOR + _RADIUS_OFFSET


@compile_helper
def sort_pending(count: int, buffers: ListBuffers) -> None:
    """Sort the pending entries by distance: recursive bucket sort, then one insertion sort over all."""
    rows, row_copies = buffers.rows[0], buffers.rows[1]
    distances, distance_copies = buffers.distances[0], buffers.distances[1]
    buckets, offsets, stack = buffers.integers[0], buffers.integers[1], buffers.integers[2]
    stack[0] = 0  # the stack holds (start, size) pairs
    stack[1] = count
    stack_size = 2 if count > _MAX_INSERTION_SORT_SIZE else 0
    while stack_size:
        stack_size -= 2
        start = stack[stack_size]
        size = stack[stack_size + 1]
        min_bits = INFINITY_BITS
        max_bits = 0
        for entry in range(size):
            distance_copies[entry] = distances[uint64(start + entry)]
            row_copies[entry] = rows[uint64(start + entry)]
            offsets[entry] = 0
            min_bits = min(min_bits, to_bits(distance_copies[entry]))
            max_bits = max(max_bits, to_bits(distance_copies[entry]))
        if max_bits == min_bits:
            continue
        scale = (size - 0.5) / (max_bits - min_bits)  # the 0.5 keeps the maximum inside the last bucket
        for entry in range(size):
            bucket = int64((to_bits(distance_copies[entry]) - min_bits) * scale)
            buckets[entry] = bucket
            offsets[uint64(bucket)] += 1
        for bucket in range(size):
            bucket_size = offsets[bucket]
            offsets[bucket] = start
            if bucket_size > _MAX_INSERTION_SORT_SIZE:
                stack[stack_size] = start
                stack[stack_size + 1] = bucket_size
                stack_size += 2
            start += bucket_size
        for entry in range(size):
            destination = uint64(offsets[uint64(buckets[entry])])
            offsets[uint64(buckets[entry])] += 1
            distances[destination] = distance_copies[entry]
            rows[destination] = row_copies[entry]

    for entry in range(1, count):
        distance = distances[entry]
        row = rows[entry]
        hole = entry
        while hole > 0 and distances[uint64(hole - 1)] > distance:
            distances[uint64(hole)] = distances[uint64(hole - 1)]
            rows[uint64(hole)] = rows[uint64(hole - 1)]
            hole -= 1
        distances[uint64(hole)] = distance
        rows[uint64(hole)] = row
