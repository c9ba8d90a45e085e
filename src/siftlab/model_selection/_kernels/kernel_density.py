"""Gaussian kernel density estimates of each column, in the log domain.

Equal training values are merged into weighted centers, and equal test values are evaluated once. Sums are
shifted by the nearest center, so that a density far in the tails does not underflow. Time is
O(distinct training values * distinct test values) per column.
"""

import numpy as np

from siftlab.core._kernels.fast_exp import compute_negative_exp
from siftlab.core._kernels.jit import compile_fastmath_helper, compile_kernel


def compute_log_densities(
    sorted_train: np.ndarray, bandwidths: np.ndarray, test: np.ndarray, test_order: np.ndarray
) -> np.ndarray:
    """Return log densities, up to a constant, in the shape of `test`.

    All arrays have one row per feature. The rows of `sorted_train` are sorted, and `test_order` sorts `test`.
    """
    log_densities = np.empty(test.shape)
    centers, counts = np.empty((2, sorted_train.shape[1]))
    _fill_log_densities(sorted_train, bandwidths, test, test_order, centers, counts, log_densities)
    return log_densities


@compile_kernel
def _fill_log_densities(
    sorted_train: np.ndarray,
    bandwidths: np.ndarray,
    test: np.ndarray,
    test_order: np.ndarray,
    centers: np.ndarray,
    counts: np.ndarray,
    out: np.ndarray,
) -> None:
    for feature in range(len(test)):
        n_centers = 0
        for value in sorted_train[feature]:
            if n_centers == 0 or value != centers[n_centers - 1]:
                centers[n_centers] = value
                counts[n_centers] = 0
                n_centers += 1
            counts[n_centers - 1] += 1
        gamma = 0.5 / bandwidths[feature] ** 2
        log_normalizer = np.log(sorted_train.shape[1] * bandwidths[feature])
        nearest = 0
        previous_value = log_density = np.nan
        for row in test_order[feature]:
            value = test[feature, row]
            if value != previous_value:
                while nearest + 1 < n_centers and centers[nearest + 1] - value < value - centers[nearest]:
                    nearest += 1
                min_square = (value - centers[nearest]) ** 2
                total = _sum_kernels(centers[:n_centers], counts, value, gamma, min_square)
                log_density = np.log(total) - gamma * min_square - log_normalizer
                previous_value = value
            out[feature, row] = log_density


@compile_fastmath_helper
def _sum_kernels(
    centers: np.ndarray, counts: np.ndarray, value: float, gamma: float, min_square: float
) -> float:
    total = 0.0
    for index in range(len(centers)):
        difference = value - centers[index]
        total += counts[index] * compute_negative_exp(gamma * max(difference * difference - min_square, 0.0))
    return total
