"""Labels as bitsets, and counts of the agreements between a row and its neighbors.

Neighbors are passed as `rows` with `weights`: 1 for a neighbor and 0 for any other row. In an incremental
count, a row that has left the neighborhood has weight -1.
"""

from typing import NamedTuple, Self

import numpy as np

from siftlab.core._kernels.bits import count_set_bits
from siftlab.core._kernels.jit import compile_helper, int64, uint64


class PackedLabels(NamedTuple):
    matrix: np.ndarray  # (n_rows, n_labels) of 0 and 1
    strict_classes: np.ndarray  # per label, the class that scores all or nothing, or -1
    words: np.ndarray  # (n_words, n_rows), one bit per label
    strict_words: np.ndarray  # likewise; set where the row is in the label's strict class

    @classmethod
    def from_matrix(cls, Y: np.ndarray, is_strict: bool) -> Self:
        strict_classes = (Y.mean(axis=0) > 0.5).astype(np.int64) if is_strict else np.full(Y.shape[1], -1)
        return cls(Y, strict_classes, pack_bits(Y, np.uint64), pack_bits(strict_classes == Y, np.uint64))


def pack_bits(flags: np.ndarray, dtype: type) -> np.ndarray:
    """Pack `flags` of shape (n_rows, n_flags) into words of shape (n_words, n_rows)."""
    bits_per_word = 8 * np.dtype(dtype).itemsize
    padded = np.pad(flags, ((0, 0), (0, -flags.shape[1] % bits_per_word)))
    return np.packbits(padded, axis=1).view(dtype).T.copy()


@compile_helper
def count_agreements(value: int, n_positives: int, n_rows: int, strict_class: int) -> int:
    """Count the neighbors that agree with a row whose label is `value`. Both counts include that row."""
    n_equal = n_positives if value else n_rows - n_positives
    return 0 if (value == strict_class) & (n_equal < n_rows) else n_equal - 1


@compile_helper
def count_disagreements(
    i: int, size: int, rows: np.ndarray, weights: np.ndarray, labels: PackedLabels
) -> int:
    """Count (neighbor, label) pairs that differ from row i.

    On a strict label, any difference counts `size`.
    """
    total = 0
    for word in range(len(labels.words)):
        strict_mask = labels.strict_words[word, i]
        any_differences = uint64(0)
        for entry in range(len(rows)):
            differences = labels.words[word, rows[entry]] ^ labels.words[word, i]
            total += weights[entry] * count_set_bits(differences & ~strict_mask)
            any_differences |= differences * uint64(weights[entry] > 0)
        total += size * count_set_bits(any_differences & strict_mask)
    return total


@compile_helper
def score_duplicates(
    representative: int,
    rows: np.ndarray,
    weights: np.ndarray,
    labels: PackedLabels,
    representatives: np.ndarray,
    positive_counts: np.ndarray,
    neighborhoods: np.ndarray,
) -> None:
    """Copy the representative's neighborhood to its duplicates, and count the agreements of each.

    `rows` includes the representative. `positive_counts` is a buffer with one entry per label.
    """
    Y = labels.matrix
    n_rows = neighborhoods[representative]["size"] + 1
    for entry in range(len(rows)):
        for label in range(Y.shape[1]):
            previous_count = positive_counts[label] if entry else 0
            positive_counts[label] = previous_count + Y[rows[entry], label] * weights[entry]
    for j in rows:
        if representatives[j] == representative:
            n_agreements = 0
            for label in range(Y.shape[1]):
                n_agreements += count_agreements(
                    int64(Y[j, label]), positive_counts[label], n_rows, labels.strict_classes[label]
                )
            neighborhoods[j] = neighborhoods[representative]
            neighborhoods[j]["n_agreements"] = n_agreements
