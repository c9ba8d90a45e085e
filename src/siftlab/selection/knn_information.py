"""scikit-learn's `mutual_info_classif`, vectorized over the numeric columns.

scikit-learn builds a k-d tree for each column and class, which takes far longer than the queries. In one
dimension, sorting finds the same neighbors. Each formula keeps scikit-learn's order of floating-point
operations, so that the scores are bitwise equal.
"""

from typing import Any

import numpy as np
from scipy.special import digamma
from sklearn import preprocessing
from sklearn.utils import check_random_state
lazy from sklearn.metrics import mutual_info_score

_N_NEIGHBORS = 3
_CELLS_PER_BATCH = 100_000


def estimate_class_information(
    X: np.ndarray, class_codes: np.ndarray, *, discrete_features: np.ndarray, random_state: Any
) -> np.ndarray:
    """Return each column's mutual information with `class_codes`. Some class must have at least 2 rows."""
    scores = np.zeros(X.shape[1])
    n_classes = class_codes.max() + 1
    for column in np.flatnonzero(discrete_features):
        categories, codes = np.unique(X[:, column], return_inverse=True)
        counts = np.bincount(codes * n_classes + class_codes, minlength=len(categories) * n_classes)
        scores[column] = mutual_info_score(None, None, contingency=counts.reshape(-1, n_classes))

    numeric_columns = np.flatnonzero(~discrete_features)
    if len(numeric_columns):
        values = preprocessing.scale(X[:, numeric_columns], with_mean=False)
        jitter = check_random_state(random_state).standard_normal(values.shape)
        values += 1e-10 * np.maximum(1, np.abs(values).mean(axis=0)) * jitter
        has_neighbor = np.bincount(class_codes)[class_codes] > 1
        batch_size = 1 + _CELLS_PER_BATCH // len(values)
        for start in range(0, len(numeric_columns), batch_size):
            batch = slice(start, start + batch_size)
            columns = values[has_neighbor, batch].T.copy()
            scores[numeric_columns[batch]] = _compute_ross_estimate(columns, class_codes[has_neighbor])
    return scores


def _compute_ross_estimate(columns: np.ndarray, class_codes: np.ndarray) -> np.ndarray:
    """Apply the estimator of Ross (2014) to `columns`, of shape (n_columns, n_rows)."""
    radii = np.empty_like(columns)
    for class_code in np.unique(class_codes):
        in_class = class_codes == class_code
        radii[:, in_class] = _compute_kth_neighbor_distances(columns[:, in_class])
    counts = [_count_within_radius(values, radius) for values, radius in zip(columns, np.nextafter(radii, 0))]
    class_sizes = np.bincount(class_codes)[class_codes]
    n_neighbors = np.minimum(class_sizes - 1, _N_NEIGHBORS)
    constant_term = digamma(len(class_codes)) + digamma(n_neighbors).mean() - digamma(class_sizes).mean()
    return np.maximum(constant_term - digamma(counts).mean(axis=1), 0)


def _compute_kth_neighbor_distances(columns: np.ndarray) -> np.ndarray:
    n_rows = columns.shape[1]
    k = min(_N_NEIGHBORS, n_rows - 1)
    if (
        k >= n_rows // 2
    ):  # scikit-learn then uses brute force with the expanded square, which rounds differently
        first, second = columns[:, :, None], columns[:, None, :]
        squared_distances = np.sort(first * first - 2 * first * second + second * second)
        return np.sqrt(np.maximum(squared_distances[:, :, k], 0))
    order = columns.argsort(axis=1)
    sorted_values = np.take_along_axis(columns, order, 1)
    padded = np.pad(sorted_values, ((0, 0), (k, k)), constant_values=(-np.inf, np.inf))
    # A value and its k nearest neighbors are k + 1 consecutive values, so minimize over those windows.
    window_radii = []
    for start in range(k + 1):
        window_first = padded[:, start : start + n_rows]
        window_last = padded[:, start + k : start + k + n_rows]
        window_radii.append(np.maximum(sorted_values - window_first, window_last - sorted_values))
    distances = np.empty_like(columns)
    np.put_along_axis(distances, order, np.min(window_radii, axis=0), 1)
    return distances


def _count_within_radius(values: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Return, for each value, the number of values within its radius, including itself."""
    order = values.argsort()
    sorted_values, sorted_radii = values[order], radii[order]
    n_not_above = _find_upper_limits(sorted_values, sorted_radii)
    n_not_below = _find_upper_limits(-sorted_values[::-1], sorted_radii[::-1])[::-1]
    counts = np.empty(len(values))
    counts[order] = n_not_above + n_not_below - len(values)
    return counts


def _find_upper_limits(sorted_values: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Return, for each value, the index of the first value that exceeds it by more than its radius."""
    limits = sorted_values.searchsorted(sorted_values + radii, "right")
    padded = np.append(sorted_values, np.inf)
    # value + radius rounds differently from other - value, so correct the indices until both agree.
    while True:
        is_too_low = padded[limits] - sorted_values <= radii
        is_too_high = padded[limits - 1] - sorted_values > radii
        shift = is_too_low.astype(int) - is_too_high
        if not shift.any():
            return limits
        limits += shift
