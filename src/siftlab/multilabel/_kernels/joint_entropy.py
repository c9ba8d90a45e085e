"""Joint entropies of every feature with one conditioning variable and each label.

All information-theoretic selectors here are sums of such entropies, so they share this kernel.

Algorithm: contingency tables by sparse counting. Only rows outside a feature's most frequent bin are visited,
and only their positive labels; the remaining cells follow by subtraction from the margins.

Data structures: the features in compressed column format, and the labels in compressed row format.

Complexity: one call takes O(nnz * label cardinality + n_features * n_bins * n_conditions * n_labels) time.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from siftlab.core._kernels.jit import compile_kernel, uint64
from siftlab.core.validation import MAX_CELLS, check_limit


class Information(NamedTuple):
    """Arrays of shape (n_features,), in bits, for a conditioning variable Z."""

    with_condition: np.ndarray  # I(f; Z)
    with_labels: np.ndarray  # the sum over labels l of I(f; l | Z)


class EntropyCounter:
    """Holds feature `codes` of shape (n_features, n_rows) and 0/1 labels Y of shape (n_rows, n_labels)."""

    def __init__(self, codes: np.ndarray, Y: np.ndarray) -> None:
        self._n_rows, self._n_labels = Y.shape
        modes = np.array([np.bincount(column).argmax() for column in codes], codes.dtype)[:, None]
        # The mode swaps codes with bin 0. A constant last feature gives the entropies without any feature.
        swapped = np.where(codes == modes, 0, np.where(codes == 0, modes, codes))
        self._features = sparse.csr_array(np.vstack([swapped, np.zeros_like(swapped[:1])]))
        self._bin_counts = np.append(codes.max(axis=1) + 1, 1).astype(np.int64)
        self._labels = sparse.csr_array(Y)
        counts = np.arange(self._n_rows + 1)
        self._count_log_counts = xlogy(counts, counts) / np.log(2)
        self.entropies = self._compute_entropies(np.zeros(self._n_rows, np.int64), n_labels=0)[0][:-1]

    def compute_information(
        self, condition: np.ndarray | None = None, with_labels: bool = True
    ) -> Information:
        """`condition` has codes from 0, of shape (n_rows,); None is a constant.

        Labels cost most of the time.
        """
        if condition is None:
            condition = np.zeros(self._n_rows, np.int64)
        n_labels = self._n_labels if with_labels else 0
        entropies, label_entropies = self._compute_entropies(condition.astype(np.int64), n_labels)
        given_condition = entropies[:-1] - entropies[-1]  # H(f | Z)
        given_labels = label_entropies[:-1] - label_entropies[-1]  # the sum of H(f | Z, l)
        return Information(self.entropies - given_condition, n_labels * given_condition - given_labels)

    def _compute_entropies(self, condition: np.ndarray, n_labels: int) -> tuple[np.ndarray, np.ndarray]:
        """Return H(f, Z) and the sum over labels of H(f, Z, l)."""
        shape = int(self._bin_counts.max()), int(condition.max()) + 1, n_labels + 1
        check_limit(
            "The contingency table", int(np.prod(shape)), MAX_CELLS, "combinations of categories and labels"
        )
        label_offsets = self._labels.indptr if n_labels else np.zeros_like(self._labels.indptr)
        sums = np.zeros((2, len(self._bin_counts)))
        _sum_count_logs(
            self._features.indptr,
            self._features.indices,
            self._features.data,
            self._bin_counts,
            label_offsets,
            self._labels.indices,
            condition,
            self._count_log_counts,
            np.zeros(shape[1:], np.int64),
            np.zeros(shape, np.int64),
            sums,
        )
        log_n = np.log2(self._n_rows)
        return log_n - sums[0] / self._n_rows, n_labels * log_n - sums[1] / self._n_rows


@compile_kernel
def _sum_count_logs(
    feature_offsets: np.ndarray,
    feature_rows: np.ndarray,
    feature_codes: np.ndarray,
    bin_counts: np.ndarray,
    label_offsets: np.ndarray,
    label_indices: np.ndarray,
    condition: np.ndarray,
    count_log_counts: np.ndarray,
    margins: np.ndarray,
    table: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Sum c log c over the cells of each feature's tables: with Z in `sums[0]`, with the labels in `sums[1]`.

    `table[bin, z, l]` counts the rows with label l, and its last entry counts all rows. `margins` is the same
    without the bins. Both must be all zeros.
    """
    _, n_conditions, n_columns = table.shape
    n_labels = n_columns - 1
    for row in range(len(condition)):
        margins[condition[row], n_labels] += 1
        for entry in range(label_offsets[row], label_offsets[row + 1]):
            margins[condition[row], label_indices[entry]] += 1
    for feature in range(len(bin_counts)):
        for entry in range(feature_offsets[feature], feature_offsets[feature + 1]):
            row = uint64(feature_rows[uint64(entry)])
            code = uint64(feature_codes[uint64(entry)])
            z = uint64(condition[row])
            table[code, z, n_labels] += 1
            for label_entry in range(label_offsets[row], label_offsets[row + uint64(1)]):
                table[code, z, uint64(label_indices[uint64(label_entry)])] += 1
        condition_sum = label_sum = 0.0
        for z_code in range(n_conditions):
            for column in range(n_columns):
                table[0, z_code, column] = margins[z_code, column]
            for bin_code in range(bin_counts[feature] - 1, -1, -1):  # bin 0 is last, and gets the remainder
                cell_size = table[bin_code, z_code, n_labels]
                if cell_size == 0:
                    continue
                condition_sum += count_log_counts[uint64(cell_size)]
                for label in range(n_labels):
                    n_positive = table[bin_code, z_code, label]
                    label_sum += (
                        count_log_counts[uint64(n_positive)]
                        + count_log_counts[uint64(cell_size - n_positive)]
                    )
                for column in range(n_columns if bin_code else 0):
                    table[0, z_code, column] -= table[bin_code, z_code, column]
                    table[bin_code, z_code, column] = 0
        sums[0, feature] = condition_sum
        sums[1, feature] = label_sum
