"""A Nadaraya-Watson kernel smoother whose distance matrix grows by one column at a time.

Algorithm. Row j's weight for query i is (1 + d(i, j) / bandwidth[i]) ** -16, a rational approximation of a
Gaussian kernel in the squared distance d. A coordinate adds min(difference ** 2, cap) to d, so that a nominal
column, with widely spaced codes, adds its cap for any mismatch.

Data structures. `distances` is the float32 matrix of the selected columns. An infinite entry excludes a pair,
which gives leave-one-out or leave-one-group-out predictions. The inner loops run over the queries, so they
vectorize without reordering any sum.

Complexity. O(n_rows**2 * (n_coordinates + n_nonzero_outputs)) time per call, and O(n_rows**2) memory.
"""

import numpy as np

from siftlab.core._kernels.jit import compile_kernel

_MIN_KERNEL_BASE = np.float32(0.02)  # a smaller base gives subnormal numbers, which are slow


@compile_kernel
def accumulate_distances(distances: np.ndarray, coordinates: np.ndarray, caps: np.ndarray) -> None:
    """Add `coordinates`, of shape (n_coordinates, n_rows), to the squared `distances`."""
    n_rows = len(distances)
    for j in range(n_rows):
        for index in range(len(coordinates)):
            value, cap = coordinates[index, j], caps[index]
            for i in range(n_rows):
                difference = coordinates[index, i] - value
                square = difference * difference
                distances[j, i] += square if square < cap else cap


@compile_kernel
def accumulate_kernel_sums(
    distances: np.ndarray,
    coordinates: np.ndarray,
    caps: np.ndarray,
    bandwidths: np.ndarray,
    output_indices: np.ndarray,
    output_values: np.ndarray,
    weights: np.ndarray,
    sums: np.ndarray,
    buffer: np.ndarray,
) -> None:
    """Add the kernel-weighted sum of output k to `sums[k, i]`, and the sum of the weights to `sums[-1, i]`.

    The squared distances are `distances` plus `coordinates`. `buffer` has length n_rows.
    """
    n_rows = len(distances)
    total_index = len(sums) - 1
    for j in range(n_rows):
        for i in range(n_rows):
            buffer[i] = distances[j, i] + bandwidths[i]
        for index in range(len(coordinates)):
            value, cap = coordinates[index, j], caps[index]
            for i in range(n_rows):
                difference = coordinates[index, i] - value
                square = difference * difference
                buffer[i] += square if square < cap else cap
        weight = np.float32(weights[j])
        for i in range(n_rows):
            power = bandwidths[i] / buffer[i]
            power = power if power > _MIN_KERNEL_BASE else np.float32(0)
            power *= power
            power *= power
            power *= power
            buffer[i] = power * power * weight
            sums[total_index, i] += buffer[i]
        for k in range(output_indices.shape[1]):
            output_value, output = np.float32(output_values[j, k]), output_indices[j, k]
            if output_value != 0:
                for i in range(n_rows):
                    sums[output, i] += output_value * buffer[i]
