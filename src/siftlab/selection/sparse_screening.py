"""Screen the columns of a sparse matrix that is too large to make dense."""

import numpy as np
from scipy import sparse

from siftlab.core.encoding import check_magnitude
from siftlab.core.tags import TargetType
from siftlab.core.target import Target


def rank_sparse_columns(X: sparse.sparray | sparse.spmatrix, target: Target) -> np.ndarray:
    """Return the columns by decreasing squared correlation with the outputs, in O(nnz * n_outputs) time."""
    check_magnitude(X)
    X = sparse.csc_array(X, dtype=float, copy=True)
    np.nan_to_num(X.data, copy=False)
    n_rows = X.shape[0]
    if target.target_type == TargetType.CLASSIFICATION:
        outputs = sparse.csc_array((np.ones(n_rows), (np.arange(n_rows), target.values)))
    elif target.target_type == TargetType.REGRESSION:
        outputs = sparse.csc_array(
            np.unique(target.values, return_inverse=True)[1][:, None], dtype=float
        )  # ranks
    else:
        outputs = sparse.csc_array(target.values, dtype=float)
    column_sums = X.sum(axis=0)
    column_variations = X.power(2).sum(axis=0) - column_sums**2 / n_rows
    scores = np.zeros(X.shape[1])
    for index in range(outputs.shape[1]):
        output = outputs[:, [index]].toarray()[:, 0]
        if output.std():
            scores += (X.T @ ((output - output.mean()) / output.std())) ** 2
    scores /= np.where(column_variations > 1e-12, column_variations, np.inf)
    return np.argsort(-scores.astype(np.float32), kind="stable")
