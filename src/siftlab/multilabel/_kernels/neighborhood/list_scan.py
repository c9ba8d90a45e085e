"""Finds a neighborhood in a neighbor list, with one column added or removed, without modifying the list.

The scan runs outward. Entries that the column affects become *pending*, with their new distance; the others
are *stationary*. A pending entry can split a gap between stationary entries but never widen it, so the
pending entries are searched only inside a gap that is wide enough to be a boundary.

Example: around its 100th entry, where a boundary needs a gap over 0.8, a list has 40.0, 40.1, 40.6 and 41.5.
If the entry at 40.6 is affected, the gap from 40.1 to 41.5 is wide enough. If a pending entry is now at 40.3,
the neighborhood ends there.
"""

from typing import NamedTuple

import numpy as np

from siftlab.core._kernels.bits import INFINITY_BITS, count_trailing_zeros, from_bits, to_bits
from siftlab.core._kernels.jit import compile_helper, compile_kernel, int64, uint64
from siftlab.multilabel._kernels.neighborhood.columns import StandardizedColumn
from siftlab.multilabel._kernels.neighborhood.labels import (
    PackedLabels,
    count_disagreements,
    score_duplicates,
)
from siftlab.multilabel._kernels.neighborhood.neighbor_lists import (
    WORD_BITS,
    DistanceBlock,
    ListBuffers,
    NeighborLists,
    append_pending,
)
from siftlab.multilabel._kernels.neighborhood.rules import (
    AMBIGUOUS,
    GAP,
    RESOLVED,
    UNRESOLVED,
    NeighborhoodRule,
    compute_gap_threshold,
    is_boundary,
)

_MAX_PENDING_SEARCHES = 100  # beyond this many linear searches, sorting all distances is faster


class ScanState(NamedTuple):
    """The per-row inputs and outputs of one search."""

    neighborhoods: np.ndarray  # the previous ones, until a row is resolved
    statuses: np.ndarray
    representatives: np.ndarray
    has_duplicates: np.ndarray
    farthest_bounds: np.ndarray  # (2, n_rows): lower and upper bounds on the row's largest distance


class _ListView(NamedTuple):
    """One row's list. Entries whose value is `reference_value` are stationary, `shift` farther away."""

    rows: np.ndarray
    distances: np.ndarray
    length: int
    reference_value: float
    shift: float
    has_block: bool  # the affected rows' distances come from a DistanceBlock, not from their list entries


@compile_kernel
def scan_lists(
    rows: np.ndarray,
    slots: np.ndarray,
    column: StandardizedColumn,
    is_nonzero: np.ndarray | None,
    block: DistanceBlock,
    rule: NeighborhoodRule,
    labels: PackedLabels,
    lists: NeighborLists,
    buffers: ListBuffers,
    state: ScanState,
) -> None:
    """Resolve `rows` and their duplicates from the lists in `slots`.

    `block` is empty or has the distances to the column's nonzero rows; a removal requires it. `is_nonzero`
    marks those rows, and is passed for the density rule, whose long lists are scanned by bitmask.
    """
    values = column.values
    pending_rows, pending_distances, weights = buffers.rows[0], buffers.distances[0], buffers.integers[0]
    n_labels = labels.matrix.shape[1]
    has_block = len(block.target_rows) > 0
    for position in range(len(rows)):
        i = rows[position]
        start = lists.starts[slots[position]]
        length = lists.lengths[slots[position]]
        reference_value = 0.0 if has_block else values[i]
        shift = min(values[i] * values[i], column.cap) if has_block else 0.0
        view = _ListView(
            lists.rows[start:], lists.distances[start:], length, reference_value, shift, has_block
        )
        list_radius = view.distances[length] + shift
        n_from_block = append_pending(block, position, list_radius, int64(0), pending_rows, pending_distances)
        neighborhood = state.neighborhoods[i]
        previous_size = neighborhood["size"]
        previous_disagreements = previous_size * n_labels - neighborhood["n_agreements"]
        farthest = (
            (state.farthest_bounds[0, i], state.farthest_bounds[1, i]) if rule.kind == GAP else (0.0, 0.0)
        )
        status, last_entry, n_pending = _find_boundary(
            view, column, is_nonzero, rule, farthest, n_from_block, buffers, neighborhood
        )
        state.statuses[i] = status
        if status != RESOLVED:
            continue

        # The neighbors are the stationary entries up to `last_entry`, and the pending ones within the radius.
        # The previous neighborhood is a prefix of a cached list, so a large one is updated incrementally.
        is_incremental = (
            is_nonzero is not None
            and len(column.nonzero_rows) > 0
            and previous_size < min(2 * last_entry, length)
            and not state.has_duplicates[i]
        )
        n_counted = previous_size if is_incremental else 0
        for pending in range(n_pending):
            is_neighbor = pending_distances[pending] <= neighborhood["radius"]
            was_counted = (n_counted > 0) & (pending >= n_from_block)
            weights[pending] = int64(is_neighbor) - int64(was_counted)
        for entry in range(min(last_entry, n_counted) + 1, max(last_entry, n_counted) + 1):
            j = view.rows[uint64(entry)]
            pending_rows[uint64(n_pending)] = j
            if n_counted:
                weights[uint64(n_pending)] = 1 if last_entry > n_counted else -1
            else:
                weights[uint64(n_pending)] = int64(values[j] == reference_value)
            n_pending += 1
        if state.has_duplicates[i]:
            pending_rows[n_pending] = i
            weights[n_pending] = 1
            members = pending_rows[: n_pending + 1]
            label_buffer = buffers.integers[1]
            score_duplicates(
                i, members, weights, labels, state.representatives, label_buffer, state.neighborhoods
            )
        else:
            size = neighborhood["size"]
            n_disagreements = count_disagreements(i, size, pending_rows[:n_pending], weights, labels)
            if n_counted:
                n_disagreements += previous_disagreements
            neighborhood["n_agreements"] = size * n_labels - n_disagreements


@compile_helper
def _find_boundary(
    view: _ListView,
    column: StandardizedColumn,
    is_nonzero: np.ndarray | None,
    rule: NeighborhoodRule,
    farthest_bounds: tuple[float, float],
    n_from_block: int,
    buffers: ListBuffers,
    neighborhood: np.ndarray,
) -> tuple[int, int, int]:
    """Return (status, last entry visited, number of pending entries). If resolved, update `neighborhood`."""
    list_rows, list_distances, length, reference_value, shift, has_block = view
    values = column.values
    pending_rows, pending_distances, candidates = buffers.rows[0], buffers.distances[0], buffers.rows[1]
    n_pending = n_from_block
    n_searches = 0
    nearest = np.inf
    min_gap_threshold = -1.0  # computed at the first gap, which determines `nearest`
    for pending in range(n_from_block if rule.kind == GAP else 0):
        nearest = min(nearest, pending_distances[pending])
    last_stationary = last_affected = n_scanned = int64(0)
    while n_scanned < length:
        n_candidates = stop = length
        if is_nonzero is not None:  # first as far as the previous neighborhood, then three words at a time
            n_words = n_scanned // WORD_BITS + 3 if n_scanned else neighborhood["size"] // WORD_BITS + 1
            stop = min(n_words * WORD_BITS, length)
            masks = buffers.integers[0]
            n_candidates = _list_candidates(
                view, n_scanned, stop, is_nonzero, n_from_block, masks, candidates
            )
        n_scanned = stop
        for candidate in range(n_candidates):
            entry = candidate if is_nonzero is None else int64(candidates[candidate])
            if entry >= length:
                break
            j = list_rows[uint64(entry)]
            if entry > 0 and values[j] != reference_value:
                if last_affected != entry - 1:
                    last_stationary = entry - 1
                last_affected = entry
                increment = np.inf if has_block else min((values[j] - reference_value) ** 2, column.cap)
                distance = list_distances[uint64(entry)] + increment
                pending_rows[uint64(n_pending)] = j
                pending_distances[uint64(n_pending)] = distance
                n_pending += 1
                nearest = min(nearest, distance)
            else:
                last_stationary = entry
            if entry + 1 < length and values[list_rows[uint64(entry + 1)]] != reference_value:
                continue

            # This gap is between two stationary entries. At most entry + n_from_block rows precede it.
            radius = list_distances[uint64(last_stationary)] + shift if last_stationary else 0.0
            gap_end = list_distances[uint64(entry + 1)] + shift
            if rule.kind == GAP and min_gap_threshold < 0:
                nearest = min(nearest, gap_end)
                min_gap_threshold = compute_gap_threshold(nearest, farthest_bounds[0], len(values))
            while is_boundary(rule, entry + n_from_block, radius, gap_end, min_gap_threshold):
                n_pending_within, next_distance = _search_pending(
                    radius, gap_end, pending_distances, n_pending
                )
                n_searches += 1
                size = entry - (n_pending - n_from_block) + n_pending_within
                if is_boundary(rule, size, radius, next_distance, min_gap_threshold):
                    if rule.kind == GAP:
                        max_gap_threshold = compute_gap_threshold(nearest, farthest_bounds[1], len(values))
                        if not is_boundary(rule, size, radius, next_distance, max_gap_threshold):
                            return AMBIGUOUS, entry, n_pending
                    neighborhood["size"] = size
                    neighborhood["radius"] = radius
                    neighborhood["nearest"] = nearest
                    neighborhood["next_distance"] = next_distance
                    return RESOLVED, entry, n_pending
                if n_pending and n_searches > _MAX_PENDING_SEARCHES + rule.n_neighbors:
                    return AMBIGUOUS, entry, n_pending
                radius = next_distance
    return UNRESOLVED, length, n_pending


@compile_helper
def _search_pending(radius: float, gap_end: float, distances: np.ndarray, count: int) -> tuple[int, float]:
    """Return the number of distances within `radius`, and the next distance beyond it, at most `gap_end`."""
    n_within = 0
    next_bits = to_bits(gap_end)
    for pending in range(count):
        bits = to_bits(distances[pending])
        n_within += bits <= to_bits(radius)
        next_bits = min(next_bits, bits if bits > to_bits(radius) else INFINITY_BITS)
    return n_within, from_bits(next_bits)


@compile_helper
def _list_candidates(
    view: _ListView,
    start: int,
    stop: int,
    is_nonzero: np.ndarray,
    n_from_block: int,
    masks: np.ndarray,
    candidates: np.ndarray,
) -> int:
    """List the entries that are affected or may precede a density boundary, and return their count.

    After c rows within distance d, a boundary needs a gap of at least 2 d / c. The branchless tests are
    vectorized into bitmasks, which a second loop decodes.
    """
    for first in range(start, stop, WORD_BITS):
        mask = uint64(first == 0)
        min_relative_gap = 2 / (first + WORD_BITS + n_from_block)
        for bit in range(WORD_BITS):
            distance = view.distances[uint64(first + bit)]
            next_distance = view.distances[uint64(first + bit + 1)]
            is_wide = next_distance > distance * (1 + min_relative_gap) + min_relative_gap * view.shift
            mask |= uint64(is_wide) << uint64(bit)
        for bit in range(WORD_BITS):
            mask |= uint64(is_nonzero[view.rows[uint64(first + bit)]]) << uint64(bit)
        masks[uint64(first)] = int64(mask)
    count = 0
    for first in range(start, stop, WORD_BITS):
        mask = uint64(masks[uint64(first)])
        while mask:
            candidates[uint64(count)] = first + count_trailing_zeros(mask)
            count += 1
            mask &= mask - uint64(1)  # clear the lowest set bit
    return count
