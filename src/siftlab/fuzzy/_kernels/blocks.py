"""Iteration over all pairs of rows in blocks, which bounds memory and lets threads share the work."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from siftlab.core._kernels.thread_pool import map_in_threads

MAX_CACHED_BYTES = 128_000_000  # per search; beyond this, blocks are recomputed in every pass
MAX_SINGLE_BLOCK_PAIRS = 1_000_000  # up to this many pairs, a pass is too short to gain from threads
PAIRS_PER_BLOCK = 70_000  # fits in the L2 cache


class RowRange(NamedTuple):
    start: int
    stop: int
    n_pairs: int


def partition_rows(pair_counts: np.ndarray) -> list[RowRange]:
    """Split the rows into ranges of about PAIRS_PER_BLOCK pairs, independently of the number of threads."""
    offsets = np.concatenate([[0], np.cumsum(pair_counts)])
    n_pairs = offsets[-1]
    block_offsets = range(
        PAIRS_PER_BLOCK, n_pairs if n_pairs > MAX_SINGLE_BLOCK_PAIRS else 0, PAIRS_PER_BLOCK
    )
    boundaries = sorted({0, *np.searchsorted(offsets, block_offsets).tolist(), len(pair_counts)})
    return [
        RowRange(start, stop, int(offsets[stop] - offsets[start])) for start, stop in pairwise(boundaries)
    ]


class PairBlocks[Block: tuple[np.ndarray, ...]](ABC):
    """The state of the pairs given the `selected` features. Blocks are cached as soon as all of them fit."""

    def __init__(
        self, row_ranges: list[RowRange], n_features: int, selected: Sequence[int], use_cache: bool = True
    ) -> None:
        self.n_features = n_features
        self.selected = list(selected)
        self._row_ranges = row_ranges
        self._use_cache = use_cache
        self._cached_blocks: list[Block] | None = None
        self._n_operations = n_features * sum(row_range.n_pairs for row_range in row_ranges)

    @property
    def is_cached(self) -> bool:
        return self._cached_blocks is not None

    @abstractmethod
    def _compute_block(self, row_range: RowRange) -> Block: ...

    @abstractmethod
    def _update_block(self, block: Block, feature: int) -> Block: ...

    def add_feature(self, feature: int) -> None:
        self.selected.append(feature)
        if self.is_cached:
            self._cached_blocks = self.map_blocks(lambda block: self._update_block(block, feature))

    def map_blocks[R](self, function: Callable[[Block], R]) -> list[R]:
        """Return `function(block)` for each block, in row order."""
        if self._cached_blocks is not None:
            return map_in_threads(function, self._cached_blocks, self._n_operations)
        blocks: dict[RowRange, Block] = {}
        n_bytes = 0

        def process_range(row_range: RowRange) -> R:
            nonlocal n_bytes
            block = self._compute_block(row_range)
            n_bytes += sum(array.nbytes for array in block)
            if self._use_cache and n_bytes <= MAX_CACHED_BYTES:
                blocks[row_range] = block
            return function(block)

        results = map_in_threads(process_range, self._row_ranges, self._n_operations)
        if len(blocks) == len(self._row_ranges):
            self._cached_blocks = [blocks[row_range] for row_range in self._row_ranges]
        return results
