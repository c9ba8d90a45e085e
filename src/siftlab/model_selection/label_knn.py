"""ML-kNN (Zhang and Zhou 2007): Bayes' rule on each label's count among the nearest neighbors."""

import numpy as np

from siftlab.core._kernels.neighbors import find_nearest_neighbors
from siftlab.core.validation import check_min_rows


class LabelPosteriors:
    """ML-kNN on validated `points` and 0/1 labels `Y`, with `k` neighbors and smoothing `s`."""

    def __init__(self, points: np.ndarray, Y: np.ndarray, k: int = 10, s: float = 1.0) -> None:
        check_min_rows(f"ML-kNN with k={k}", len(Y), k + 1)
        self.points = points
        self.Y = Y
        self.k = k
        n_samples, n_labels = Y.shape
        # histogram[label, label value, number of neighbors with the label]
        bin_indices = (2 * np.arange(n_labels) + Y) * (k + 1) + self._count_neighbor_labels(None)
        bin_counts = np.bincount(bin_indices.ravel(), minlength=n_labels * 2 * (k + 1))
        histogram = bin_counts.reshape(n_labels, 2, k + 1)
        totals = histogram.sum(axis=2, keepdims=True)
        priors = (s + totals) / (2 * s + n_samples)
        joint = priors * (s + histogram) / (s * (k + 1) + totals)
        self.by_count = joint[:, 1] / joint.sum(axis=1)  # posteriors, of shape (n_labels, k + 1)

    def __call__(self, queries: np.ndarray) -> np.ndarray:
        """Return posterior probabilities of shape (n_queries, n_labels)."""
        return self.by_count[np.arange(len(self.by_count)), self._count_neighbor_labels(queries)]

    def _count_neighbor_labels(self, queries: np.ndarray | None) -> np.ndarray:
        neighbor_indices = find_nearest_neighbors(self.points, self.k, queries, exact_distances=False)[0]
        return self.Y[neighbor_indices.T].sum(axis=0, dtype=np.int32)
