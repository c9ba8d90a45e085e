"""KFCMI's forward search, which raises CMI(B; D) by lowering the kernel sum over the cross pairs.

CMI is submodular: a feature's gain only decreases as B grows. A stale gain is therefore an upper bound, and
lazy greedy evaluation is exact.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from siftlab.core._kernels.fast_exp import MAX_EXPONENT
from siftlab.core._kernels.jit import compile_kernel
from siftlab.fuzzy._kernels import blocks
from siftlab.fuzzy._kernels.blocks import PairBlocks, RowRange, partition_rows
from siftlab.fuzzy._kernels.gaussian import (
    PairLayout,
    PairWeights,
    add_gains,
    apply_kernels,
    select_best_feature,
)
from siftlab.fuzzy._kernels.significance import to_gamma
from siftlab.fuzzy._kernels.sorted_table import TIE_TOLERANCE, ClassSortedTable

PAIRS_PER_TILE = 2048  # fits in the L1 cache

# Each added feature (-1 for the initial set), with the kernel sum after it.
type _Steps = Iterator[tuple[int, float]]


def search_forward(
    table: ClassSortedTable, sigma: float, core: list[int], target: float
) -> tuple[list[int], list[float]]:
    """Add features to `core` until CMI reaches `target`. Return the selection, and CMI at each step."""
    selected = list(core)
    path = []
    for feature, kernel_sum in _iter_steps(table, sigma, core):
        if feature >= 0:
            selected.append(feature)
        path.append((table.n_cross_pairs - kernel_sum) * table.pair_weight)
        if path[-1] >= target or len(selected) == table.n_features:
            break
    return selected, path


def compute_kernel_sum(table: ClassSortedTable, sigma: float, features: list[int]) -> float:
    """Return the kernel of `features`, summed over the unordered cross pairs."""
    _, kernel_sum = next(_iter_steps(table, sigma, features))
    return kernel_sum


def _iter_steps(table: ClassSortedTable, sigma: float, core: list[int]) -> _Steps:
    layout = _build_layout(table, sigma, [feature for feature in core if table.is_nominal[feature]])
    numeric_core = [feature for feature in core if not table.is_nominal[feature]]
    bounds = np.full(table.n_features, np.inf)
    bounds[core] = -np.inf
    tolerance = TIE_TOLERANCE / table.pair_weight
    if layout.pair_offsets[-1] <= blocks.MAX_SINGLE_BLOCK_PAIRS:
        return _iter_single_block_steps(layout, numeric_core, bounds, tolerance)
    return _iter_multi_block_steps(layout, numeric_core, bounds, tolerance)


def _build_layout(table: ClassSortedTable, sigma: float, nominal_features: list[int]) -> PairLayout:
    """Lay out the cross pairs that agree on `nominal_features`. The kernel of any other pair is 0."""
    order = np.lexsort((table.classes, *table.columns[nominal_features]))
    columns = (table.columns if sigma else _compute_ranks(table.columns)).take(order, axis=1)
    # Different codes or ranks differ by at least 1, so gamma = MAX_EXPONENT gives the equality kernel.
    gammas = np.where(table.is_nominal, MAX_EXPONENT, to_gamma(sigma) if sigma else MAX_EXPONENT)
    first_partners = np.zeros(table.n_rows, np.int64)
    pair_offsets, tile_starts = np.zeros((2, table.n_rows + 1), np.int64)
    n_tiles = _fill_layout(
        columns[nominal_features], table.classes[order], first_partners, pair_offsets, tile_starts
    )
    columns32 = columns.astype(np.float32)
    return PairLayout(columns, columns32, gammas, first_partners, pair_offsets, tile_starts[: n_tiles + 1])


def _compute_ranks(columns: np.ndarray) -> np.ndarray:
    """Return integers that differ wherever the values differ, however slightly."""
    return np.array([np.sort(column).searchsorted(column) for column in columns], float)


@compile_kernel
def _fill_layout(
    codes: np.ndarray,
    classes: np.ndarray,
    first_partners: np.ndarray,
    pair_offsets: np.ndarray,
    tile_starts: np.ndarray,
) -> int:
    """Rows must be sorted by `codes`, then by class. Return the number of tiles."""
    n_rows = len(classes)
    group_stop = partner = n_tiles = 0
    for i in range(n_rows):
        if i == group_stop:  # find the end of the rows whose codes equal those of row i
            group_stop = n_rows
            for feature in range(len(codes)):
                limit = group_stop
                group_stop = i + 1
                while group_stop < limit and codes[feature, group_stop] == codes[feature, i]:
                    group_stop += 1
        while partner < group_stop and classes[partner] == classes[i]:
            partner += 1
        first_partners[i] = partner
        pair_offsets[i + 1] = pair_offsets[i] + group_stop - partner
        if pair_offsets[i + 1] - pair_offsets[tile_starts[n_tiles]] >= PAIRS_PER_TILE or i == n_rows - 1:
            n_tiles += 1
            tile_starts[n_tiles] = i + 1
    return n_tiles


def _compute_weights(
    layout: PairLayout, start_tile: int, stop_tile: int, features: Sequence[int]
) -> PairWeights:
    start_pair, stop_pair = layout.pair_offsets[layout.tile_starts[[start_tile, stop_tile]]]
    max_tile_size = PAIRS_PER_TILE + layout.columns.shape[1]
    weights = PairWeights(
        tile_range=np.array([start_tile, stop_tile]),
        values=np.ones(stop_pair - start_pair),
        values32=np.ones(stop_pair - start_pair, np.float32),
        squares=np.empty(max_tile_size),
        squares32=np.empty(max_tile_size, np.float32),
    )
    if len(features):
        apply_kernels(layout, weights, np.array(features), np.zeros(max_tile_size))
    return weights


def _iter_single_block_steps(
    layout: PairLayout, core: list[int], bounds: np.ndarray, tolerance: float
) -> _Steps:
    weights = _compute_weights(layout, 0, len(layout.tile_starts) - 1, core)
    kernel_sum = weights.values.sum()
    yield -1, kernel_sum
    is_exact = np.empty(len(bounds), bool)
    kernels = np.empty_like(weights.values)
    while True:
        feature, gain = select_best_feature(
            layout, weights, bounds, bounds.argsort(), is_exact, kernels, tolerance
        )
        kernel_sum -= gain
        yield feature, kernel_sum


class _WeightBlocks(PairBlocks[PairWeights]):
    """Pair weights in blocks. Here a RowRange is a range of tiles."""

    def __init__(self, layout: PairLayout, core: list[int]) -> None:
        tile_sizes = np.diff(layout.pair_offsets[layout.tile_starts])
        super().__init__(partition_rows(tile_sizes), len(layout.columns), core)
        self._layout = layout

    def compute_gains(self, features: np.ndarray, is_exact: bool) -> np.ndarray:
        def compute_block_gains(weights: PairWeights) -> np.ndarray:
            gains = np.zeros(len(features))
            add_gains(self._layout, weights, features, is_exact, np.empty_like(weights.squares), gains)
            return gains

        return np.sum(self.map_blocks(compute_block_gains), axis=0)

    def _compute_block(self, row_range: RowRange) -> PairWeights:
        return _compute_weights(self._layout, row_range.start, row_range.stop, self.selected)

    def _update_block(self, block: PairWeights, feature: int) -> PairWeights:
        apply_kernels(self._layout, block, np.array([feature]), np.zeros_like(block.squares))
        return block


def _iter_multi_block_steps(
    layout: PairLayout, core: list[int], bounds: np.ndarray, tolerance: float
) -> _Steps:
    """Like `select_best_feature`, but each pass over the blocks evaluates a batch of features."""
    weights = _WeightBlocks(layout, core)
    kernel_sum = sum(weights.map_blocks(lambda block: block.values.sum()))
    yield -1, kernel_sum
    while True:
        is_stale = bounds > -np.inf
        is_bound = bounds > -np.inf
        # A pass that has to recompute the weights is expensive, so it evaluates all features at once.
        threshold = bounds.max() if weights.is_cached else -np.inf
        while len(batch := np.flatnonzero(is_bound & (bounds >= threshold))):
            is_exact = not is_stale[batch].any()
            if not is_exact:
                batch = batch[is_stale[batch]]
            bounds[batch] = weights.compute_gains(batch, is_exact)
            is_stale[batch] = False
            is_bound[batch] = not is_exact
            # Until there is an exact gain, the highest fresh bound sets the threshold.
            best_gain = bounds[~is_bound].max(initial=-np.inf)
            threshold = (best_gain if best_gain > -np.inf else bounds[~is_stale].max()) - 2 * tolerance
        feature = int((bounds >= bounds.max() - tolerance).argmax())
        kernel_sum -= bounds[feature]
        bounds[feature] = -np.inf
        yield feature, kernel_sum
        weights.add_feature(feature)
