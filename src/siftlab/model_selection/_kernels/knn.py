"""Brute-force k-nearest-neighbor voting on a subset of columns, in O(n_test * n_train * n_columns) time."""

import numpy as np

from siftlab.core._kernels.jit import compile_kernel


def count_votes(
    train: np.ndarray, test: np.ndarray, caps: np.ndarray, columns: np.ndarray, classes: np.ndarray, k: int
) -> np.ndarray:
    """Return the class counts among each test row's k nearest training rows. Ties go to the lower index.

    `train` has shape (n_features, n_train) and `test` has shape (n_test, n_features). Column c adds at most
    `caps[c]` to a squared distance.
    """
    k = min(k, len(classes))
    votes = np.zeros((len(test), classes.max() + 1))
    _add_votes(
        train, test, caps, columns, classes, np.empty(len(classes)), np.empty(k), np.empty(k, int), votes
    )
    return votes


@compile_kernel
def _add_votes(
    train: np.ndarray,
    test: np.ndarray,
    caps: np.ndarray,
    columns: np.ndarray,
    classes: np.ndarray,
    distances: np.ndarray,
    best_distances: np.ndarray,
    best_rows: np.ndarray,
    votes: np.ndarray,
) -> None:
    k = len(best_rows)
    for i in range(len(test)):
        for j in range(len(distances)):
            distances[j] = 0.0
        for column in columns:
            value = test[i, column]
            cap = caps[column]
            train_values = train[column]
            for j in range(len(distances)):
                difference = value - train_values[j]
                square = difference * difference
                distances[j] += square if square < cap else cap
        for rank in range(k):
            best_distances[rank] = np.inf
            best_rows[rank] = rank
        kth_distance = np.inf
        for j in range(len(distances)):
            if distances[j] < kth_distance:  # insert into the sorted best k
                rank = k - 1
                while rank > 0 and distances[j] < best_distances[rank - 1]:
                    best_distances[rank] = best_distances[rank - 1]
                    best_rows[rank] = best_rows[rank - 1]
                    rank -= 1
                best_distances[rank] = distances[j]
                best_rows[rank] = j
                kth_distance = best_distances[k - 1]
        for j in best_rows:
            votes[i, classes[j]] += 1
