"""KFCMI's sums of the Gaussian kernel over cross pairs.

A feature's kernel is exp(-gamma * difference**2), and a pair's weight is the product of the selected
features' kernels. A feature's gain is the weight that it would remove: the sum of weight * (1 - kernel).

Most features are far from the best, so a float32 upper bound is computed first. A feature whose bound is
below the best exact gain needs no float64 sum.
"""

from typing import NamedTuple

import numpy as np

from siftlab.core._kernels.fast_exp import compute_negative_exp
from siftlab.core._kernels.jit import compile_fastmath_helper, compile_helper, compile_kernel, uint64

LOSS_BATCH_SIZE = 256  # pairs between two early-stopping checks in `add_losses`
_MIN_WEIGHT = 1e-17  # effectively 0; smaller products would become denormal, which is slow


class PairLayout(NamedTuple):
    """The order of the pairs: row i is paired with consecutive rows from `first_partners[i]` on.

    Consecutive rows form *tiles*, whose squared differences fit in the L1 cache.
    """

    columns: np.ndarray  # (n_features, n_rows)
    columns32: np.ndarray
    gammas: np.ndarray
    first_partners: np.ndarray
    pair_offsets: np.ndarray  # the index of each row's first pair, then the total
    tile_starts: np.ndarray  # the first row of each tile, then n_rows


class PairWeights(NamedTuple):
    """The weights of the pairs in the half-open `tile_range`, and buffers for one tile."""

    tile_range: np.ndarray
    values: np.ndarray
    values32: np.ndarray
    squares: np.ndarray
    squares32: np.ndarray


@compile_helper
def _fill_squares(layout: PairLayout, column: np.ndarray, tile: int, out: np.ndarray) -> int:
    """Write a tile's squared differences contiguously, for one long SIMD loop, and return their count."""
    pair_offsets = layout.pair_offsets
    tile_offset = pair_offsets[layout.tile_starts[tile]]
    for i in range(uint64(layout.tile_starts[tile]), uint64(layout.tile_starts[tile + 1])):
        value = column[i]
        first_partner = uint64(layout.first_partners[i])
        row_offset = uint64(pair_offsets[i] - tile_offset)
        for partner in range(uint64(pair_offsets[i + uint64(1)] - pair_offsets[i])):
            difference = value - column[first_partner + partner]
            out[row_offset + partner] = difference * difference
    return pair_offsets[layout.tile_starts[tile + 1]] - tile_offset


@compile_helper
def _get_tile_offset(layout: PairLayout, weights: PairWeights, tile: int) -> int:
    """Return the index in `weights.values` of the tile's first pair."""
    first_tile = weights.tile_range[0]
    return layout.pair_offsets[layout.tile_starts[tile]] - layout.pair_offsets[layout.tile_starts[first_tile]]


@compile_kernel
def apply_kernels(
    layout: PairLayout, weights: PairWeights, features: np.ndarray, exponents: np.ndarray
) -> None:
    """Multiply the weights by the kernels of `features`. `exponents` is a zero-filled buffer for one tile."""
    for tile in range(weights.tile_range[0], weights.tile_range[1]):
        n_pairs = 0
        for index in range(len(features)):
            n_pairs = _fill_squares(layout, layout.columns[features[index]], tile, weights.squares)
            gamma = layout.gammas[features[index]]
            for pair in range(n_pairs):
                exponents[pair] += gamma * weights.squares[pair]
        offset = _get_tile_offset(layout, weights, tile)
        values = weights.values[offset:]
        values32 = weights.values32[offset:]
        for pair in range(n_pairs):
            values[pair] = values32[pair] = max(
                values[pair] * compute_negative_exp(exponents[pair]), _MIN_WEIGHT
            )
            exponents[pair] = 0.0


@compile_fastmath_helper
def _compute_gain(
    layout: PairLayout, weights: PairWeights, feature: int, tile: int, kernels: np.ndarray
) -> float:
    """Return the feature's gain on one tile, and write its kernel values to `kernels`."""
    n_pairs = _fill_squares(layout, layout.columns[feature], tile, weights.squares)
    gamma = layout.gammas[feature]
    values = weights.values[_get_tile_offset(layout, weights, tile) :]
    gain = 0.0
    for pair in range(n_pairs):
        kernel = compute_negative_exp(gamma * weights.squares[pair])
        kernels[pair] = kernel
        gain += values[pair] * (1 - kernel)
    return gain


@compile_fastmath_helper
def _compute_gain_bound(layout: PairLayout, weights: PairWeights, feature: int, tile: int) -> float:
    """Return an upper bound on the feature's gain on one tile, using (1 - t / 64)**64 <= exp(-t)."""
    n_pairs = _fill_squares(layout, layout.columns32[feature], tile, weights.squares32)
    gamma = layout.gammas[feature]
    # float32 rounds by 6e-8, which six squarings amplify to less than 1e-5. It also changes a difference by
    # up to 1.2e-7, and the kernel's slope is below sqrt(gamma).
    one_plus_error = np.float32(1 + 1e-5 + 2e-7 * min(np.sqrt(gamma), 1e7))
    scale = np.float32(min(gamma / 64, 1e30))
    values32 = weights.values32[_get_tile_offset(layout, weights, tile) :]
    gain = np.float32(0)
    for pair in range(n_pairs):
        # 0.5**64 is effectively 0, and a smaller base would underflow.
        kernel = max(np.float32(1) - scale * weights.squares32[pair], np.float32(0.5))
        for _ in range(6):
            kernel *= kernel
        gain += values32[pair] * (one_plus_error - kernel)
    return float(gain) * (1 + (n_pairs + 2) * 2.0**-23)  # allows for the rounding of each addition


@compile_kernel
def add_gains(
    layout: PairLayout,
    weights: PairWeights,
    features: np.ndarray,
    is_exact: bool,
    tile_buffer: np.ndarray,
    gains: np.ndarray,
) -> None:
    """Add to `gains` each feature's gain on `weights`, or an upper bound on it unless `is_exact`."""
    for tile in range(weights.tile_range[0], weights.tile_range[1]):
        for index in range(len(features)):
            if is_exact:
                gains[index] += _compute_gain(layout, weights, features[index], tile, tile_buffer)
            else:
                gains[index] += _compute_gain_bound(layout, weights, features[index], tile)


@compile_kernel
def select_best_feature(
    layout: PairLayout,
    weights: PairWeights,
    bounds: np.ndarray,
    order: np.ndarray,
    is_exact: np.ndarray,
    kernels: np.ndarray,
    tolerance: float,
) -> tuple[int, float]:
    """Run one lazy greedy step on all tiles: return the best feature and its gain, and apply its kernel.

    `bounds` has an upper bound on each gain, or -inf for a selected feature, and `order` is its argsort.
    Competitive bounds are first refreshed in float32, then replaced by exact gains, both highest first.
    """
    n_tiles = weights.tile_range[1]
    threshold = 0.0
    for rank in range(len(order) - 1, -1, -1):
        candidate = order[rank]
        is_exact[candidate] = False
        if bounds[candidate] >= threshold:
            bound = 0.0
            for tile in range(n_tiles):
                bound += _compute_gain_bound(layout, weights, candidate, tile)
            bounds[candidate] = min(bounds[candidate], bound)
        threshold = max(threshold, 0.99 * bounds[candidate])  # a fresh bound is rarely 1% too high

    best_gain = -1.0
    feature_in_kernels = -1
    while True:
        feature = -1
        highest_bound = best_gain - 2 * tolerance
        for candidate in range(len(bounds)):
            if bounds[candidate] > highest_bound and not is_exact[candidate]:
                feature = candidate
                highest_bound = bounds[candidate]
        if feature < 0:  # ties go to the lowest index, whose kernel values may need recomputing
            feature = 0
            while bounds[feature] < best_gain - tolerance:
                feature += 1
            if feature == feature_in_kernels:
                break
        gain = 0.0
        for tile in range(n_tiles):
            gain += _compute_gain(
                layout, weights, feature, tile, kernels[_get_tile_offset(layout, weights, tile) :]
            )
        bounds[feature] = gain
        is_exact[feature] = True
        feature_in_kernels = feature
        best_gain = max(best_gain, gain)

    gain = bounds[feature]
    bounds[feature] = -np.inf
    for pair in range(len(kernels)):
        weights.values[pair] = weights.values32[pair] = max(weights.values[pair] * kernels[pair], _MIN_WEIGHT)
    return feature, gain


@compile_fastmath_helper
def _sum_terms(terms: np.ndarray) -> float:
    total = 0.0
    for index in range(len(terms)):
        total += terms[index]
    return total


@compile_kernel
def add_losses(
    first_rows: np.ndarray,
    second_rows: np.ndarray,
    max_squares: np.ndarray,
    other_squares: np.ndarray,
    columns: np.ndarray,
    gamma: float,
    max_losses: np.ndarray,
    losses: np.ndarray,
    terms: np.ndarray,
) -> float:
    """Return the kernel sum over all columns, and add to `losses` its increase without each column.

    A pair's squared distance is max_squares + other_squares. A column's sum stops once it exceeds its entry
    in `max_losses`. `terms` is a buffer of LOSS_BATCH_SIZE values.
    """
    kernel_sum = 0.0
    for start in range(0, len(first_rows), LOSS_BATCH_SIZE):
        size = min(LOSS_BATCH_SIZE, len(first_rows) - start)
        batch_first, batch_second = first_rows[start:], second_rows[start:]
        batch_max, batch_other = max_squares[start:], other_squares[start:]
        for pair in range(size):
            terms[pair] = compute_negative_exp(gamma * (batch_other[pair] + batch_max[pair]))
        batch_sum = _sum_terms(terms[:size])
        kernel_sum += batch_sum
        for feature in range(len(columns)):
            if losses[feature] <= max_losses[feature]:
                for pair in range(size):  # a separate gather loop lets the next one vectorize
                    terms[pair] = columns[feature, batch_first[pair]] - columns[feature, batch_second[pair]]
                for pair in range(size):
                    distance = batch_other[pair] + (batch_max[pair] - terms[pair] * terms[pair])
                    terms[pair] = compute_negative_exp(gamma * distance)
                losses[feature] += _sum_terms(terms[:size]) - batch_sum
    return kernel_sum
