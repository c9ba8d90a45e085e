"""A regularized additive model on a code table, which denoises the target of a constrained rule search."""

import numpy as np
from scipy import sparse
lazy from sklearn.linear_model import LogisticRegression, Ridge

from siftlab.subgroups.rule_encoding import CodeTable

_L2_PENALTY = 15.0


def predict_additive(table: CodeTable, y: np.ndarray, sample_weight: np.ndarray) -> np.ndarray:
    """Return fitted values of `y`, by logistic regression if it is binary and else by ridge regression."""
    features = _build_features(table)
    sample_weight = sample_weight / sample_weight.mean()
    low, high = y.min(), y.max()
    if ((y == low) | (y == high)).all():
        classifier = LogisticRegression(alpha=_L2_PENALTY, tol=1e-3, max_iter=1000).fit(
            features, y == high, sample_weight
        )
        predictions = low + (high - low) * classifier.predict_proba(features)[:, 1]
    else:
        predictions = Ridge(alpha=_L2_PENALTY).fit(features, y, sample_weight).predict(features)
    return predictions.round(4)  # the last digits depend on the processor


def _build_features(table: CodeTable) -> sparse.csr_array:
    """Return indicators of categories and missing values, and linear and quadratic terms in the ranks."""
    n_rows = len(table.codes)
    blocks = []
    for codes, n_codes, is_nominal in zip(table.codes.T, table.n_codes, table.is_nominal):
        if is_nominal:
            blocks.append(
                sparse.csc_array((np.full(n_rows, 2.0), (np.arange(n_rows), codes)), (n_rows, n_codes))
            )
            continue
        sizes = np.bincount(codes, minlength=n_codes)[1:]
        midranks = (2 * sizes.cumsum() - sizes) / (sizes.sum() or 1) - 1
        terms = np.zeros((n_codes, 3))
        terms[0, 0] = 2.0
        terms[1:, 1] = np.sqrt(3) * midranks
        terms[1:, 2] = midranks**2 - 1 / 3
        blocks.append(sparse.csc_array(terms[codes]))
    return sparse.hstack(blocks, format="csr")
