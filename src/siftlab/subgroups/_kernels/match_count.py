"""The agreement counts of the MatchCount ranker, in O(n_rows * n_neighbors * n_columns) time."""

import numpy as np

from siftlab.core._kernels.jit import compile_kernel, uint64


@compile_kernel
def accumulate_agreements(
    values: np.ndarray, class_codes: np.ndarray, neighbors: np.ndarray, counts: np.ndarray
) -> None:
    """Add to `counts[column]` the (row, neighbor) pairs that are equal in both value and class, or neither.

    `values` has shape (n_rows, n_columns), and `neighbors` has shape (n_rows, n_neighbors).
    """
    for row in range(len(neighbors)):
        for rank in range(neighbors.shape[1]):
            neighbor = uint64(neighbors[row, rank])
            is_same_class = class_codes[row] == class_codes[neighbor]
            for column in range(len(counts)):
                counts[column] += (values[row, column] == values[neighbor, column]) == is_same_class
