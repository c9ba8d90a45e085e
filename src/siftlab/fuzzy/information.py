"""The paper's complementary entropy and mutual information under the hybrid kernel.

Each function imputes and scales X, of shape (n_samples, n_features), as the selectors do, and uses the column
indices `features` (all of them by default). `sigma` is the kernel's width; at 0, only equal values are
similar.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from siftlab.core.encoding import encode_table
from siftlab.core.errors import InputError
from siftlab.core.validation import check_numbers, check_size, encode_classes
from siftlab.fuzzy._kernels.lazy_greedy import compute_kernel_sum
from siftlab.fuzzy._kernels.sorted_table import MAX_ROWS, ClassSortedTable

type Features = Sequence[int] | None


def entropy(X: Any, sigma: float = 0.1, features: Features = None) -> float:
    """CH(B): one minus the mean kernel over all ordered pairs of rows."""
    table, indices = _prepare_input(X, None, sigma, features, has_classes=False)
    return 1 - 1 / table.n_rows - _compute_kernel_mean(table, sigma, indices)


def conditional_entropy(X: Any, y: Any, sigma: float = 0.1, features: Features = None) -> float:
    """CH(D|B): the kernel summed over ordered pairs in different classes, over n squared."""
    table, indices = _prepare_input(X, y, sigma, features)
    return _compute_kernel_mean(table, sigma, indices)


def joint_entropy(X: Any, y: Any, sigma: float = 0.1, features: Features = None) -> float:
    """CH(B, D) = CH(B) + CH(D|B)."""
    return entropy(X, sigma, features) + conditional_entropy(X, y, sigma, features)


def mutual_information(X: Any, y: Any, sigma: float = 0.1, features: Features = None) -> float:
    """CMI(B; D) = CH(D) - CH(D|B), between 0 and the Gini impurity of y.

    >>> round(mutual_information([[0.0], [0.0], [1.0], [1.0]], ["a", "a", "b", "b"]), 12)
    0.5
    """
    table, indices = _prepare_input(X, y, sigma, features)
    return table.n_cross_pairs * table.pair_weight - _compute_kernel_mean(table, sigma, indices)


def _prepare_input(
    X: Any, y: Any, sigma: float, features: Features, has_classes: bool = True
) -> tuple[ClassSortedTable, list[int]]:
    """Unless `has_classes`, each row is a class of its own, so that all pairs are cross pairs."""
    check_numbers(sigma=sigma)
    check_size("The kernel entropy", X, MAX_ROWS)
    encoded = encode_table(X)
    n_rows, n_features = encoded.values.shape
    indices = range(n_features) if features is None else list(dict.fromkeys(features))
    if not set(indices) <= set(range(n_features)):
        raise InputError(f"features must be column indices from 0 to {n_features - 1}; got {features!r}.")
    classes = encode_classes("The kernel entropy", y, n_rows)[1] if has_classes else np.arange(n_rows)
    return ClassSortedTable.from_table(encoded, classes), list(indices)


def _compute_kernel_mean(table: ClassSortedTable, sigma: float, features: list[int]) -> float:
    return float(compute_kernel_sum(table, sigma, features) * table.pair_weight)
