"""Gram matrices X'X and X'Y, the sufficient statistics of the linear methods.

A wide, sparse X is multiplied row by row over its nonzero entries, in O(sum of nnz(row)^2) time.
Any other X goes to BLAS, in O(n_samples * n_features^2) time.
"""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.linalg import eigvalsh
from scipy.sparse.linalg import eigsh

from siftlab.core._kernels.jit import compile_kernel, uint64

_MIN_SPARSE_FEATURES = 256  # with fewer features, dense routines are faster than any setup


def compute_gram_matrices(X: np.ndarray, Y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return X'X and X'Y."""
    return _compute_sparse_gram_matrices(X, Y) if _is_sparse(X) else (X.T @ X, X.T @ Y)


def build_gram_operator(X: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """Return the function M -> X'X M. It uses two sparse products if X has far fewer entries than X'X."""
    if 8 * np.count_nonzero(X) < X.shape[1] ** 2:  # BLAS is about 4 times as fast per term
        X_sparse = sparse.csr_array(X)
        X_transposed = X_sparse.T.tocsr()
        return lambda M: X_transposed @ (X_sparse @ M)
    gram, _ = compute_gram_matrices(X, X[:, :0])
    return gram.__matmul__


def compute_centered_gram_matrices(
    X: np.ndarray, mean: np.ndarray, Y: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the Gram matrices of X - mean. Y must be centered."""
    if _is_sparse(X):
        gram, cross = _compute_sparse_gram_matrices(X, Y)
        if (len(X) * mean**2 <= 0.9 * gram.diagonal()).all():  # otherwise the subtraction would cancel
            gram -= len(X) * np.outer(mean, mean)
            return gram, cross
    return compute_gram_matrices(X - mean, Y)


def add_diagonal(matrix: np.ndarray, value: float) -> np.ndarray:
    """Return matrix + value * I."""
    result = matrix.copy()
    result.flat[:: len(result) + 1] += value
    return result


def compute_largest_eigenvalue(gram: np.ndarray) -> float:
    if len(gram) < _MIN_SPARSE_FEATURES or not gram.any():
        return float(eigvalsh(gram, driver="ev")[-1])
    initial_vector = np.random.default_rng(0).random(len(gram))
    return float(eigsh(gram, 1, which="LA", v0=initial_vector, return_eigenvectors=False, rng=0)[0])


def _is_sparse(X: np.ndarray) -> bool:
    """Estimate from a sample of rows whether the sparse product is faster than the dense one."""
    if X.shape[1] < _MIN_SPARSE_FEATURES or len(X) == 0:
        return False
    row_densities = (X[:: 1 + len(X) // 64] != 0).mean(axis=1)
    return bool(np.mean(row_densities**2) < 1 / 40)


def _compute_sparse_gram_matrices(X: np.ndarray, Y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    n_features = X.shape[1]
    gram = np.zeros((n_features, n_features))
    cross = np.zeros((n_features, Y.shape[1]))
    indices = np.empty(n_features, np.uint32)
    values = np.empty(n_features)
    _add_outer_products(np.ascontiguousarray(X), np.ascontiguousarray(Y), indices, values, gram, cross)
    return gram, cross


@compile_kernel
def _add_outer_products(
    X: np.ndarray, Y: np.ndarray, indices: np.ndarray, values: np.ndarray, gram: np.ndarray, cross: np.ndarray
) -> None:
    """`indices` and `values` are buffers for one row's nonzero entries."""
    n_features = X.shape[1]
    for i in range(len(X)):
        n_nonzero = 0
        for feature in range(n_features):
            indices[uint64(n_nonzero)] = feature
            values[uint64(n_nonzero)] = X[i, feature]
            n_nonzero += X[i, feature] != 0
        for entry in range(n_nonzero):
            feature = indices[entry]
            value = values[entry]
            for other in range(entry + 1):
                gram[feature, indices[other]] += value * values[other]
            for label in range(Y.shape[1]):
                cross[feature, label] += value * Y[i, label]
    for row in range(n_features):
        for column in range(row):
            gram[column, row] = gram[row, column]
