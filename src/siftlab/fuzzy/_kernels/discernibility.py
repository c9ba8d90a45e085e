"""The discernibility matrix of FDMAR and DNCFS, as a bitset. Both search it by greedy set cover.

A feature discerns the ordered cross pair (i, j) if its values differ by more than `thresholds[i]`. One word
holds a feature's bits for 64 pairs. If the selected features cover the pairs 1100 and a candidate discerns
0110, its gain is the population count of 0010.
"""

from collections.abc import Sequence
from copy import copy
from functools import reduce
from typing import NamedTuple

import numpy as np

from siftlab.core._kernels.bits import count_set_bits
from siftlab.core._kernels.jit import compile_kernel, uint64
from siftlab.fuzzy._kernels.blocks import PairBlocks, RowRange, partition_rows
from siftlab.fuzzy._kernels.sorted_table import ClassSortedTable, to_padded_rows

_PAIRS_PER_WORD = 64
_BATCH_SIZE = 8  # pairs compared in one pass over the features


class BitBlock(NamedTuple):
    bits: np.ndarray  # (n_words, n_features)
    uncovered: np.ndarray  # per word, the pairs that some feature discerns, but no selected one


class DiscernibilityMatrix(PairBlocks[BitBlock]):
    def __init__(self, table: ClassSortedTable, columns: np.ndarray, thresholds: float | np.ndarray) -> None:
        # With one threshold for all rows the matrix is symmetric, and only pairs with i < j are stored.
        is_symmetric = np.ndim(thresholds) == 0
        self._pair_multiplicity = 2 if is_symmetric else 1
        excluded_starts = np.zeros_like(table.class_starts) if is_symmetric else table.class_starts
        self._excluded_ranges = np.array([excluded_starts, table.class_stops])
        super().__init__(
            partition_rows(table.n_rows - (table.class_stops - excluded_starts)), len(columns), ()
        )
        self._points = to_padded_rows(columns)
        self._thresholds = np.full(table.n_rows, thresholds, dtype=float)
        self._n_covered = 0
        self._gains = np.zeros(len(columns), np.int64)
        self._has_dropped_words = False

    def score_candidates(self) -> np.ndarray:
        """Return, per feature, the ordered pairs covered if it were added.

        Pairs that were already covered at the first call are not counted.
        """

        def count_gains(block: BitBlock) -> np.ndarray:
            gains = np.zeros(self._points.shape[1], np.int64)
            _count_uncovered(block.bits, block.uncovered, gains)
            return gains

        self._gains = reduce(np.add, self.map_blocks(count_gains))
        return (self._n_covered + self._gains) * self._pair_multiplicity

    def add_feature(self, feature: int) -> None:
        self._n_covered += self._gains[feature]
        super().add_feature(feature)

    def find_indispensable(self, features: Sequence[int]) -> np.ndarray:
        """Return a mask over `features`: true for those that are the only one to discern some pair."""
        feature_indices = np.array(features, np.uint32)
        is_indispensable = np.zeros(len(features), bool)
        full_matrix = self
        if self._has_dropped_words:
            full_matrix = copy(self)
            full_matrix.selected = []
            full_matrix._cached_blocks = None
        full_matrix.map_blocks(
            lambda block: _mark_indispensable(block.bits, feature_indices, is_indispensable)
        )
        return is_indispensable

    def _compute_block(self, row_range: RowRange) -> BitBlock:
        start, stop, n_pairs = row_range
        max_padding = 2 * _BATCH_SIZE * (stop - start)
        bits = np.zeros(((n_pairs + max_padding) // _PAIRS_PER_WORD + 1, self._points.shape[1]), np.uint64)
        _fill_bits(self._points, self._thresholds, self._excluded_ranges, start, stop, bits)
        uncovered = np.bitwise_or.reduce(bits, axis=1)
        if not self.selected:
            return BitBlock(bits, uncovered)
        # The full matrix did not fit in the cache, but the words with an uncovered pair soon will.
        self._has_dropped_words = True
        uncovered &= ~np.bitwise_or.reduce(bits.T[self.selected])
        return BitBlock(bits[uncovered > 0], uncovered[uncovered > 0])

    def _update_block(self, block: BitBlock, feature: int) -> BitBlock:
        return BitBlock(block.bits, block.uncovered & ~block.bits[:, feature])


@compile_kernel
def _fill_bits(
    points: np.ndarray,
    thresholds: np.ndarray,
    excluded_ranges: np.ndarray,
    start: int,
    stop: int,
    bits: np.ndarray,
) -> None:
    """Row i is paired with every row outside the half-open range `excluded_ranges[:, i]`."""
    pair = 0
    for i in range(start, stop):
        point = points[i]
        threshold = thresholds[i]
        for first, end in ((0, excluded_ranges[0, i]), (excluded_ranges[1, i], len(points))):
            for j in range(first, end, _BATCH_SIZE):
                word = uint64(pair // _PAIRS_PER_WORD)
                shift = uint64(pair % _PAIRS_PER_WORD)
                valid_mask = (1 << min(end - j, _BATCH_SIZE)) - 1  # a short batch repeats its last row
                for feature in range(len(point)):
                    batch_bits = 0
                    for offset in range(_BATCH_SIZE):
                        difference = point[feature] - points[uint64(min(j + offset, end - 1)), feature]
                        batch_bits |= (abs(difference) > threshold) << offset
                    bits[word, feature] |= uint64(batch_bits & valid_mask) << shift
                pair += _BATCH_SIZE


@compile_kernel
def _count_uncovered(bits: np.ndarray, uncovered: np.ndarray, counts: np.ndarray) -> None:
    for word in range(len(bits)):
        if uncovered[word]:
            for feature in range(len(counts)):
                counts[feature] += count_set_bits(uint64(bits[word, feature] & uncovered[word]))


@compile_kernel
def _mark_indispensable(bits: np.ndarray, features: np.ndarray, is_indispensable: np.ndarray) -> None:
    for word in range(len(bits)):
        at_least_once = at_least_twice = uint64(0)
        for index in range(len(features)):
            at_least_twice |= at_least_once & bits[word, features[index]]
            at_least_once |= bits[word, features[index]]
        if at_least_once != at_least_twice:
            for index in range(len(features)):
                if bits[word, features[index]] & ~at_least_twice:
                    is_indispensable[index] = True
