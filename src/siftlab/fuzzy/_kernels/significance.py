"""KFCMI's inner significance: the mutual information that the full feature set loses without one feature.

Distances do not depend on sigma, so one pass over the cross pairs serves every sigma of a grid.
"""

from collections.abc import Mapping, Sequence
from threading import Lock
from typing import NamedTuple

import numpy as np

from siftlab.core._kernels.fast_exp import MAX_EXPONENT
from siftlab.core._kernels.jit import compile_kernel
from siftlab.core._kernels.thread_pool import map_in_threads
from siftlab.fuzzy._kernels.blocks import RowRange, partition_rows
from siftlab.fuzzy._kernels.gaussian import LOSS_BATCH_SIZE, add_losses
from siftlab.fuzzy._kernels.sorted_table import ClassSortedTable


class InnerSignificance(NamedTuple):
    full_information: float  # CMI(C; D)
    losses: np.ndarray  # per feature; exact up to the largest epsilon, and a lower bound above it


class _MatchedPairs(NamedTuple):
    """Pairs that agree on all nominal features.

    The largest squared difference is stored apart from the sum of the others, so that subtracting it is
    exact.
    """

    first_rows: np.ndarray
    second_rows: np.ndarray
    max_squares: np.ndarray
    other_squares: np.ndarray


class _MismatchedPairs(NamedTuple):
    """Pairs that differ in exactly one nominal feature, and so contribute only without that feature."""

    features: np.ndarray
    squared_distances: np.ndarray


def to_gamma(sigma: float) -> float:
    """Return gamma such that the kernel is exp(-gamma * difference**2). The floor prevents overflow."""
    sigma = max(sigma, 1e-100)
    return 0.5 / sigma / sigma


def compute_inner_significance(
    table: ClassSortedTable, epsilons_by_sigma: Mapping[float, Sequence[float]]
) -> dict[float, InnerSignificance]:
    """Return the significances for each sigma, given the epsilons that they will be compared with."""
    equality = {sigma: max(epsilons) for sigma, epsilons in epsilons_by_sigma.items() if sigma == 0}
    gaussian = {sigma: max(epsilons) for sigma, epsilons in epsilons_by_sigma.items() if sigma > 0}
    all_nominal = np.ones_like(table.is_nominal)
    return _scan_pairs(table, all_nominal, equality) | _scan_pairs(table, table.is_nominal, gaussian)


def _scan_pairs(
    table: ClassSortedTable, is_nominal: np.ndarray, max_epsilons: Mapping[float, float]
) -> dict[float, InnerSignificance]:
    if not max_epsilons:
        return {}
    numeric_columns = table.columns[~is_nominal]
    nominal_columns = table.columns[is_nominal]
    max_distance = MAX_EXPONENT / to_gamma(max(max_epsilons))
    # A sum stops early only above every epsilon, so the order in which blocks finish changes no comparison.
    running_losses = np.zeros((len(max_epsilons), len(numeric_columns)))
    lock = Lock()

    def scan_block(row_range: RowRange) -> tuple[np.ndarray, np.ndarray]:
        """Return each sigma's kernel sum, and its losses of shape (n_sigmas, n_features)."""
        matched, mismatched = _find_close_pairs(
            numeric_columns, nominal_columns, table.class_stops, row_range, max_distance
        )
        terms = np.empty(LOSS_BATCH_SIZE)
        kernel_sums = np.zeros(len(max_epsilons))
        losses = np.zeros((len(max_epsilons), table.n_features))
        numeric_losses = np.zeros_like(running_losses)
        with lock:
            previous_losses = running_losses.copy()
        for index, (sigma, epsilon) in enumerate(max_epsilons.items()):
            gamma = to_gamma(sigma)
            kernels = np.exp(-np.minimum(gamma * mismatched.squared_distances, MAX_EXPONENT))
            losses[index, is_nominal] = np.bincount(mismatched.features, kernels, len(nominal_columns))
            max_losses = epsilon / table.pair_weight - previous_losses[index]
            kernel_sums[index] = add_losses(
                *matched, numeric_columns, gamma, max_losses, numeric_losses[index], terms
            )
        losses[:, ~is_nominal] = numeric_losses
        with lock:
            running_losses[:] += numeric_losses
        return kernel_sums, losses

    row_ranges = partition_rows(table.n_rows - table.class_stops)
    block_sums, block_losses = zip(
        *map_in_threads(scan_block, row_ranges, table.n_cross_pairs * table.n_features)
    )
    return {
        sigma: InnerSignificance(
            (table.n_cross_pairs - kernel_sum) * table.pair_weight, losses * table.pair_weight
        )
        for sigma, kernel_sum, losses in zip(
            max_epsilons, np.sum(block_sums, axis=0), np.sum(block_losses, axis=0)
        )
    }


def _find_close_pairs(
    numeric_columns: np.ndarray,
    nominal_columns: np.ndarray,
    first_partners: np.ndarray,
    row_range: RowRange,
    max_distance: float,
) -> tuple[_MatchedPairs, _MismatchedPairs]:
    """Return the cross pairs whose squared distance, without some feature, is at most `max_distance`."""
    start, stop, n_pairs = row_range
    n_rows = len(first_partners)
    max_mismatched = n_pairs if len(nominal_columns) else 0
    matched = _MatchedPairs(*np.empty((2, n_pairs), np.uint16), *np.empty((2, n_pairs)))
    mismatched = _MismatchedPairs(np.empty(max_mismatched, np.int64), np.empty(max_mismatched))
    buffers = np.zeros(n_rows), np.zeros(n_rows), np.zeros(n_rows, np.int64)
    n_matched, n_mismatched = _fill_close_pairs(
        numeric_columns,
        nominal_columns,
        first_partners,
        start,
        stop,
        max_distance,
        matched,
        mismatched,
        *buffers,
    )
    return (
        _MatchedPairs(*(array[:n_matched] for array in matched)),
        _MismatchedPairs(*(array[:n_mismatched] for array in mismatched)),
    )


@compile_kernel
def _fill_close_pairs(
    numeric_columns: np.ndarray,
    nominal_columns: np.ndarray,
    first_partners: np.ndarray,
    start: int,
    stop: int,
    max_distance: float,
    matched: _MatchedPairs,
    mismatched: _MismatchedPairs,
    max_squares: np.ndarray,
    other_squares: np.ndarray,
    mismatch_codes: np.ndarray,
) -> tuple[int, int]:
    """Return the number of pairs written to `matched` and `mismatched`. The last three are zeroed buffers."""
    n_nominal = len(nominal_columns)
    n_matched = n_mismatched = 0
    for i in range(start, stop):
        first_partner = first_partners[i]
        for feature in range(len(numeric_columns)):
            value = numeric_columns[feature, i]
            partner_values = numeric_columns[feature, first_partner:]
            for partner in range(len(partner_values)):
                difference = value - partner_values[partner]
                square = difference * difference
                other_squares[partner] += min(max_squares[partner], square)
                max_squares[partner] = max(max_squares[partner], square)
        # A mismatch adds n_nominal + feature, so a code below 2 * n_nominal identifies a single mismatch.
        for feature in range(n_nominal):
            value = nominal_columns[feature, i]
            partner_values = nominal_columns[feature, first_partner:]
            for partner in range(len(partner_values)):
                mismatch_codes[partner] += n_nominal + feature if value != partner_values[partner] else 0
        for partner in range(len(first_partners) - first_partner):
            if other_squares[partner] <= max_distance:
                if mismatch_codes[partner] == 0:
                    matched.first_rows[n_matched] = i
                    matched.second_rows[n_matched] = first_partner + partner
                    matched.max_squares[n_matched] = max_squares[partner]
                    matched.other_squares[n_matched] = other_squares[partner]
                    n_matched += 1
                elif mismatch_codes[partner] < 2 * n_nominal:
                    mismatched.features[n_mismatched] = mismatch_codes[partner] - n_nominal
                    mismatched.squared_distances[n_mismatched] = max_squares[partner] + other_squares[partner]
                    n_mismatched += 1
            max_squares[partner] = 0.0
            other_squares[partner] = 0.0
            mismatch_codes[partner] = 0
    return n_matched, n_mismatched
