"""Equal-frequency binning, and joint entropies from contingency counts.

Tables have shape (n_columns, n_rows). Binning scans each sorted column once to find the edges, and then takes
O(n_rows * n_bins) time per column. Joint entropies visit the rows grouped by the second variable, with one
counter array that is reset after each group: O(n_rows) time per column and O(n_codes) memory.
"""

import numpy as np

from siftlab.core._kernels.jit import compile_kernel, uint64


@compile_kernel
def bin_columns(
    columns: np.ndarray, sorted_columns: np.ndarray, edges: np.ndarray, codes: np.ndarray
) -> None:
    """Fill `codes` with equal-frequency bin indices from 0. NaN gets the index after the last bin.

    Equal values share a bin. A column with at most n_bins distinct values gets one bin for each. `edges` is a
    buffer of length n_bins.
    """
    n_bins = len(edges)
    n_rows = columns.shape[1]
    for column in range(len(columns)):
        values = sorted_columns[column]
        n_present = n_rows
        while n_present and np.isnan(values[n_present - 1]):
            n_present -= 1
        n_distinct = 1
        for i in range(1, n_present):
            n_distinct += values[i] != values[i - 1]

        # A run of equal values goes to the quantile bin of its midpoint.
        n_edges = 0
        run_start = 0
        previous_bin = -1
        for run_stop in range(1, n_present + 1):
            if run_stop == n_present or values[run_stop] != values[run_start]:
                run_bin = (run_start + run_stop) * n_bins // (2 * n_present)
                if run_start and (run_bin > previous_bin or n_distinct <= n_bins):
                    edges[n_edges] = values[run_start]
                    n_edges += 1
                run_start = run_stop
                previous_bin = run_bin

        for i in range(n_rows):
            code = 0
            for edge_index in range(n_edges):
                code += columns[column, i] >= edges[edge_index]
            codes[column, i] = n_edges + 1 if np.isnan(columns[column, i]) else code


def compute_joint_entropies(
    codes: np.ndarray, n_codes: np.ndarray, other_codes: np.ndarray, entropy_terms: np.ndarray
) -> np.ndarray:
    """Return the joint entropy of each column with `other_codes`, in fixed point.

    A cell of the contingency table with count k contributes the integer `entropy_terms[k]`.
    """
    counts = np.zeros(n_codes.max(), np.int64)
    entropies = np.zeros(len(codes), np.int64)
    group_stops = np.bincount(other_codes).cumsum()
    _sum_entropy_terms(codes, n_codes, other_codes.argsort(), group_stops, entropy_terms, counts, entropies)
    return entropies


@compile_kernel
def _sum_entropy_terms(
    codes: np.ndarray,
    n_codes: np.ndarray,
    sorted_rows: np.ndarray,
    group_stops: np.ndarray,
    entropy_terms: np.ndarray,
    counts: np.ndarray,
    entropies: np.ndarray,
) -> None:
    """`sorted_rows` is sorted by the second variable, whose groups end at `group_stops`."""
    for column in range(len(codes)):
        column_codes = codes[column]
        entropy = 0
        start = 0
        for stop in group_stops:
            for i in range(start, stop):
                counts[uint64(column_codes[uint64(sorted_rows[i])])] += 1
            # Iterate over the codes or over the group's rows, whichever are fewer.
            if n_codes[column] <= stop - start:
                for code in range(n_codes[column]):
                    entropy += entropy_terms[counts[code]]
                    counts[code] = 0
            else:
                for i in range(start, stop):
                    row_code = column_codes[sorted_rows[i]]
                    entropy += entropy_terms[counts[row_code]]
                    counts[row_code] = 0
            start = stop
        entropies[column] = entropy
