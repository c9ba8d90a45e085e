"""Finds a neighborhood from all of a row's distances, by sorting only the smallest of them.

The minima of 32 strided lanes give a threshold that a known number of distances are within. Those are sorted
and scanned. If they hold no boundary, the threshold rises, finally to infinity. Expected time is O(n) per
row.
"""

import numpy as np

from siftlab.core._kernels.bits import INFINITY_BITS, count_trailing_zeros, from_bits, to_bits
from siftlab.core._kernels.jit import compile_helper, compile_kernel, uint64
from siftlab.multilabel._kernels.neighborhood.labels import (
    PackedLabels,
    count_disagreements,
    score_duplicates,
)
from siftlab.multilabel._kernels.neighborhood.list_scan import ScanState
from siftlab.multilabel._kernels.neighborhood.neighbor_lists import WORD_BITS, ListBuffers, sort_pending
from siftlab.multilabel._kernels.neighborhood.rules import (
    FIXED,
    RESOLVED,
    NeighborhoodRule,
    compute_gap_threshold,
    is_boundary,
)

_N_LANES = 32


@compile_kernel
def scan_all_distances(
    rows: np.ndarray,
    row_distances: np.ndarray,
    rule: NeighborhoodRule,
    labels: PackedLabels,
    buffers: ListBuffers,
    state: ScanState,
) -> None:
    """Resolve `rows`, and their duplicates, that are not resolved yet. Self-distances must be inf."""
    members, member_distances, weights = buffers.rows[0], buffers.distances[0], buffers.integers[0]
    lane_minima = np.empty(_N_LANES, np.int64)
    n_labels = labels.matrix.shape[1]
    for position in range(len(rows)):
        i = rows[position]
        if state.statuses[i] == RESOLVED:
            continue
        distances = row_distances[position]
        farthest = _fill_lane_minima(distances, lane_minima)
        neighborhood = state.neighborhoods[i]
        n_lanes = rule.n_neighbors + 1 if rule.kind == FIXED else neighborhood["size"] + 3
        size = 0
        next_distance = np.inf
        while size == 0:
            threshold = _select_threshold(lane_minima, n_lanes)
            count = _collect_within(distances, threshold, members, member_distances)
            sort_pending(count, buffers)
            gap_threshold = compute_gap_threshold(member_distances[0], farthest, len(distances))
            for entry in range(1, count):
                if is_boundary(
                    rule, entry, member_distances[entry - 1], member_distances[entry], gap_threshold
                ):
                    size = entry
                    next_distance = member_distances[entry]
                    break
            if size == 0 and count == len(distances) - 1:
                size = count
            n_lanes *= 3

        neighborhood["size"] = size
        neighborhood["nearest"] = member_distances[0]
        neighborhood["radius"] = member_distances[size - 1]
        neighborhood["next_distance"] = next_distance
        state.statuses[i] = RESOLVED
        for entry in range(size + 1):
            weights[entry] = 1
        if state.has_duplicates[i]:
            members[size] = i
            label_buffer = buffers.integers[1]
            score_duplicates(
                i,
                members[: size + 1],
                weights,
                labels,
                state.representatives,
                label_buffer,
                state.neighborhoods,
            )
        else:
            neighborhood["n_agreements"] = size * n_labels - count_disagreements(
                i, size, members[:size], weights, labels
            )


@compile_helper
def _fill_lane_minima(distances: np.ndarray, lane_minima: np.ndarray) -> float:
    """Write the bits of each lane's minimum, and return the largest finite distance."""
    max_bits = 0
    for j in range(len(distances)):
        bits = to_bits(distances[j])
        max_bits = max(max_bits, bits if bits < INFINITY_BITS else 0)
    for lane in range(_N_LANES):
        lane_minima[lane] = INFINITY_BITS
    for start in range(0, len(distances), _N_LANES):
        for lane in range(min(_N_LANES, len(distances) - start)):
            lane_minima[lane] = min(lane_minima[lane], to_bits(distances[uint64(start + lane)]))
    return from_bits(max_bits)


@compile_helper
def _select_threshold(lane_minima: np.ndarray, rank: int) -> float:
    """Return the rank-th smallest lane minimum, counted from 1, or the largest float if there is none."""
    threshold_bits = INFINITY_BITS - 1
    for candidate in range(_N_LANES):
        n_within = 0
        for lane in range(len(lane_minima)):
            n_within += lane_minima[lane] <= lane_minima[candidate]
        threshold_bits = min(threshold_bits, lane_minima[candidate] if n_within >= rank else threshold_bits)
    return from_bits(threshold_bits)


@compile_helper
def _collect_within(distances: np.ndarray, threshold: float, rows: np.ndarray, out: np.ndarray) -> int:
    """Copy the distances up to `threshold`, with their rows, and return their count."""
    count = 0
    for start in range(0, len(distances), WORD_BITS):
        mask = uint64(0)
        for bit in range(min(WORD_BITS, len(distances) - start)):
            mask |= uint64(distances[uint64(start + bit)] <= threshold) << uint64(bit)
        while mask:
            j = uint64(start + count_trailing_zeros(mask))
            mask &= mask - uint64(1)
            rows[uint64(count)] = j
            out[uint64(count)] = distances[j]
            count += 1
    return count
