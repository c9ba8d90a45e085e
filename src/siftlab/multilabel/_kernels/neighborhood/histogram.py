"""The density rule's neighborhoods from all of a row's distances, in O(n) time without sorting.

The distances are counted into narrow float32 bins. A boundary needs a run of empty bins, so only such runs
are evaluated exactly. For example, 100 neighbors within a squared distance of 50 exclude a row beyond 50 *
(101 / 100)**2. That is a gap of 1.005, or 7 consecutive empty bins of width 0.125.

A row stays unresolved if it has a duplicate, or a gap too close to the threshold for float32 to decide.
"""

import numpy as np

from siftlab.core._kernels.bits import count_leading_zeros, count_set_bits, count_trailing_zeros
from siftlab.core._kernels.jit import allocate_aligned, compile_helper, compile_kernel, int64, uint64
from siftlab.multilabel._kernels.neighborhood.labels import pack_bits
from siftlab.multilabel._kernels.neighborhood.rules import RESOLVED

_BINS_PER_GAP = 8
_MAX_ATTEMPTS = 4
_RATIO_TOLERANCE = 3e-7  # float32 rounding changes each side of a gap by at most a relative 6e-8
_MIN_DISTANCE = 1e-25  # keeps the bin width and its reciprocal within the range of float32
_WORD_BITS = 64  # bins are scanned as occupancy bitmasks of this size
_UINT32_MAX = 2**32 - 1


class DistanceHistogram:
    """The histogram buffers of one thread."""

    def __init__(self, Y: np.ndarray) -> None:
        n_rows, self._n_labels = Y.shape
        n_bins = min(2 * n_rows + -2 * n_rows % _WORD_BITS, 2**16 - _WORD_BITS)
        distances = allocate_aligned(n_rows, dtype=np.float32)
        # Distant rows go to 64 different overflow bins, so that their increments do not serialize.
        overflow_bins = allocate_aligned(n_rows, dtype=np.float32)
        overflow_bins[:] = n_bins + np.arange(n_rows) % _WORD_BITS
        bin_indices = allocate_aligned(n_rows, dtype=np.uint16)
        bin_counts = allocate_aligned(n_bins + _WORD_BITS, dtype=np.uint16)
        label_words = pack_bits(Y, np.uint32)
        self._buffers = (
            label_words,
            distances,
            distances.view(np.uint32),
            overflow_bins,
            bin_indices,
            bin_counts,
        )

    def resolve_rows(
        self, rows: np.ndarray, row_distances: np.ndarray, neighborhoods: np.ndarray, statuses: np.ndarray
    ) -> None:
        """`row_distances` has shape (len(rows), n_rows). `neighborhoods` and `statuses` are updated."""
        _resolve_rows(rows, row_distances, self._n_labels, *self._buffers, neighborhoods, statuses)


@compile_kernel
def _resolve_rows(
    rows: np.ndarray,
    row_distances: np.ndarray,
    n_labels: int,
    label_words: np.ndarray,
    distances: np.ndarray,
    distance_bits: np.ndarray,
    overflow_bins: np.ndarray,
    bin_indices: np.ndarray,
    bin_counts: np.ndarray,
    neighborhoods: np.ndarray,
    statuses: np.ndarray,
) -> None:
    """`distance_bits` is a uint32 view of `distances`, and has the same order."""
    for position in range(len(rows)):
        i = rows[position]
        neighborhood = neighborhoods[i]
        min_bits = np.uint32(_UINT32_MAX)
        for j in range(len(distance_bits)):
            bits = np.float32(row_distances[position, j]).view(np.uint32)
            distance_bits[j] = bits
            min_bits = min(min_bits, bits)
        lower_edge = _decode_float32(int64(min_bits))
        if not lower_edge > _MIN_DISTANCE:
            continue

        # The previous neighborhood suggests the bin width. A poor estimate only costs another attempt.
        expected_gap = 2 * max(neighborhood["radius"], lower_edge) / max(neighborhood["size"], 32)
        bin_width = expected_gap / _BINS_PER_GAP
        ratio, size, radius, next_distance = 0.0, 0, 0.0, 0.0
        for _ in range(_MAX_ATTEMPTS):
            _fill_histogram(distances, lower_edge, bin_width, overflow_bins, bin_indices, bin_counts)
            ratio, size, radius, next_distance = _find_boundary(
                distance_bits, bin_counts, lower_edge, bin_width
            )
            if ratio > 1 - _RATIO_TOLERANCE:
                break
            lower_edge = radius
            bin_width = radius / max(size, 1) / _BINS_PER_GAP
        if ratio > 1 + _RATIO_TOLERANCE:
            n_disagreements = _count_disagreements_within(i, np.float32(radius), distances, label_words)
            neighborhood["n_agreements"] = size * n_labels - n_disagreements
            neighborhood["size"] = size
            neighborhood["radius"] = radius
            neighborhood["next_distance"] = next_distance
            statuses[i] = RESOLVED


@compile_helper
def _fill_histogram(
    distances: np.ndarray,
    lower_edge: float,
    bin_width: float,
    overflow_bins: np.ndarray,
    bin_indices: np.ndarray,
    bin_counts: np.ndarray,
) -> None:
    offset = np.float32(lower_edge)
    scale = np.float32(1 / bin_width)
    zero = np.float32(0)
    for j in range(len(bin_indices)):
        coordinate = (distances[j] - offset) * scale
        coordinate = coordinate if coordinate < overflow_bins[j] else overflow_bins[j]
        bin_indices[j] = np.int32(coordinate if coordinate > zero else zero)
    for bin_index in range(len(bin_counts)):
        bin_counts[bin_index] = 0
    for j in range(len(bin_indices)):
        bin_counts[bin_indices[j]] += 1


@compile_helper
def _count_disagreements_within(
    i: int, radius: np.float32, distances: np.ndarray, label_words: np.ndarray
) -> int:
    total = 0
    for word in range(len(label_words)):
        row_word = label_words[word, i]
        count = np.uint32(0)
        for j in range(len(distances)):
            differences = (
                np.uint32(label_words[word, j] ^ row_word) if distances[j] <= radius else np.uint32(0)
            )
            count = np.uint32(count + np.uint32(count_set_bits(uint64(differences))))
        total += int64(count)
    return total


@compile_helper
def _find_boundary(
    distance_bits: np.ndarray, bin_counts: np.ndarray, lower_edge: float, bin_width: float
) -> tuple[float, int, float, float]:
    """Return (gap ratio, size, radius, next distance) of the first gap that may be a boundary.

    The ratio is 1 at the threshold. If the bins run out or are too coarse, it is 0, and the radius is the
    distance up to which no boundary exists.
    """
    n_counted = 0
    last_occupied = 0
    edge_in_bins = lower_edge / bin_width
    for first_bin in range(0, len(bin_counts) - _WORD_BITS, _WORD_BITS):
        occupied = uint64(0)
        n_in_word = np.uint32(0)
        for bit in range(_WORD_BITS):
            occupied |= uint64(bin_counts[uint64(first_bin + bit)] != 0) << uint64(bit)
            n_in_word = np.uint32(n_in_word + bin_counts[uint64(first_bin + bit)])
        n_counted += int64(n_in_word)
        # A boundary at distance d needs a gap of at least 2 d / n_counted. A gap of g bins leaves only g - 1
        # of them empty, and 1/8 of a bin allows for rounding.
        min_run_length = int64(min(2 * (edge_in_bins + last_occupied) / max(n_counted, 1) - 1 - 1 / 8, 1e9))
        if min_run_length <= 0:
            break
        run_ends = _find_run_ends(occupied, min_run_length, first_bin - last_occupied - 1)
        while run_ends:
            bit = count_trailing_zeros(run_ends)
            run_ends &= run_ends - uint64(1)
            pivot = np.float32(lower_edge + (first_bin + bit - 0.5) * bin_width).view(np.uint32)
            size, radius, next_distance = _partition_distances(distance_bits, pivot)
            ratio = next_distance * size * size / (radius * (size + 1) * (size + 1)) if size else 0.0
            if ratio > 1 - _RATIO_TOLERANCE:
                return ratio, size, radius, next_distance
        if occupied:
            last_occupied = first_bin + 63 - count_leading_zeros(occupied)
    return 0.0, n_counted, lower_edge + last_occupied * bin_width, 0.0


@compile_helper
def _partition_distances(distance_bits: np.ndarray, pivot: np.uint32) -> tuple[int, float, float]:
    """Return the number of distances below `pivot`, the largest of them, and the smallest of the others."""
    n_below = np.uint32(0)
    max_offset = np.uint32(0)
    min_offset = np.uint32(_UINT32_MAX)
    for j in range(len(distance_bits)):
        n_below = np.uint32(n_below + np.uint32(distance_bits[j] < pivot))
        # Below the pivot the offset wraps around, so its maximum is the predecessor of the pivot.
        offset = np.uint32(int64(distance_bits[j]) - int64(pivot) & _UINT32_MAX)
        max_offset = max(max_offset, offset)
        min_offset = min(min_offset, offset)
    predecessor = _decode_float32(int64(max_offset) + int64(pivot))
    successor = _decode_float32(int64(min_offset) + int64(pivot))
    return int64(n_below), predecessor, successor


@compile_helper
def _decode_float32(bits: int) -> float:
    return np.float64(np.uint32(bits & _UINT32_MAX).view(np.float32))


@compile_helper
def _find_run_ends(occupied: int, run_length: int, n_leading_empty: int) -> int:
    """Return the set bits of `occupied` that follow `run_length` clear bits.

    `n_leading_empty` clear bits precede the word.
    """
    dilated = occupied  # each set bit is extended over the next run_length - 1 bits, by halving shifts
    remaining = min(run_length, _WORD_BITS)
    for _ in range(6):
        dilated |= dilated << uint64(remaining >> 1)
        remaining -= remaining >> 1
    n_excluded = min(max(run_length - n_leading_empty, 0), _WORD_BITS)
    excluded_prefix = ~uint64(0) >> uint64(_WORD_BITS - n_excluded) if n_excluded else uint64(0)
    return occupied & ~(dilated << uint64(1) | excluded_prefix)
