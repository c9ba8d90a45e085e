"""MCLS (Huang, Jiang and Sun 2018): a Laplacian score on a graph that rows and labels agree on."""

import numpy as np
from scipy import sparse

from siftlab.core._kernels.neighbors import find_nearest_neighbors
from siftlab.core.validation import check_counts, check_min_rows
from siftlab.multilabel._kernels.numeric_labels import solve_numeric_labels
from siftlab.multilabel.base import BaseMultilabelRanker, normalize_rows


class MCLS(BaseMultilabelRanker):
    """Rank columns by how smoothly they vary between rows that are similar in both features and labels.

    The manifold-based constraint Laplacian score. Scale X first.

    Parameters
    ----------
    n_features : int, default=10
        The number of features to select.
    k : int, default=5
        The number of neighbors in each graph.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        Column indices, best first.
    scores_ : ndarray of shape (n_features_in_,)
        Each column's score.
    numeric_labels_ : ndarray of shape (n_samples, n_labels)
        The real-valued labels that the label graph is built on.
    converged_ : ndarray of shape (n_labels,)
        False for a label whose quadratic program did not converge in 20,000 iterations.

    See Also
    --------
    LLSF : Ranks features by the weights of a sparse linear model.

    References
    ----------
    .. [1] R. Huang, W. Jiang and G. Sun, "Manifold-based constraint Laplacian score for multi-label feature
           selection", Pattern Recognition Letters, 2018.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).random((200, 6))
    >>> Y = X[:, [1, 4]] > 0.5
    >>> MCLS(n_features=2).fit(X, Y).transform(X).shape
    (200, 2)
    """

    _max_columns = 100_000

    def __init__(self, n_features: int = 10, k: int = 5) -> None:
        self.n_features = n_features
        self.k = k

    def _check_params(self) -> None:
        check_counts(k=self.k)

    def _compute_scores(self, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
        check_min_rows(f"MCLS with k={self.k}", len(X), self.k + 2)
        indices, distances = find_nearest_neighbors(X, self.k + 1)
        neighbors = indices[:, :-1]
        weights = _compute_reconstruction_weights(X, neighbors)
        self.numeric_labels_, self.converged_ = solve_numeric_labels(neighbors, weights, 2 * Y - 1)
        feature_graph = _build_adaptive_graph(indices, distances)
        label_graph = _build_adaptive_graph(
            *find_nearest_neighbors(normalize_rows(self.numeric_labels_), self.k + 1)
        )
        laplacian_scores = _compute_laplacian_scores(normalize_rows(X), feature_graph * label_graph)

        adjacency = _build_graph(neighbors, np.ones(neighbors.shape))
        adjacency = adjacency.maximum(adjacency.T)
        centered = X - X.mean(axis=0)
        squares = centered**2
        neighbor_variation = adjacency.sum(axis=1) @ squares - np.einsum(
            "ij,ij->j", centered, adjacency @ centered
        )
        # The Laplacians of a graph and of its complement sum to that of the complete graph.
        total_variation = len(X) * squares.sum(axis=0)
        complement_variation = np.maximum(total_variation - neighbor_variation, 1e-12 * total_variation)
        return laplacian_scores * neighbor_variation / complement_variation


def _compute_reconstruction_weights(X: np.ndarray, neighbors: np.ndarray) -> np.ndarray:
    """Return the locally linear embedding weights, which sum to 1 and best reconstruct each row."""
    n_samples, k = neighbors.shape
    grams = np.empty((n_samples, k, k))
    for start in range(0, n_samples, 64):
        offsets = X[neighbors[start : start + 64]] - X[start : start + 64, None]
        grams[start : start + 64] = offsets @ offsets.transpose(0, 2, 1)
    eigenvalues = np.linalg.eigvalsh(grams)
    traces = eigenvalues.sum(axis=1)
    is_singular = eigenvalues[:, 0] < 1e-10 * traces
    ridge = np.where(traces > 0, 1e-3 * traces * is_singular, 1.0)
    weights = np.linalg.solve(grams + ridge[:, None, None] * np.eye(k), np.ones((n_samples, k, 1)))[..., 0]
    return weights / weights.sum(axis=1, keepdims=True)


def _build_graph(neighbors: np.ndarray, weights: np.ndarray) -> sparse.csr_array:
    n_samples, k = neighbors.shape
    edges = np.repeat(np.arange(n_samples), k), neighbors.ravel()
    return sparse.csr_array((weights.ravel(), edges), shape=(n_samples, n_samples))


def _build_adaptive_graph(indices: np.ndarray, distances: np.ndarray) -> sparse.csr_array:
    """Weight each of the k nearest neighbors by its margin to neighbor k + 1 (Nie et al. 2016)."""
    margins = distances[:, -1:] - distances[:, :-1]
    margins[margins < 1e-12 * distances[:, -1:]] = 0  # rounding must not turn a tie into a full weight
    graph = _build_graph(
        indices[:, :-1], margins / (margins.sum(axis=1, keepdims=True) + np.finfo(float).eps)
    )
    return (graph + graph.T) / 2


def _compute_laplacian_scores(X: np.ndarray, graph: sparse.csr_array) -> np.ndarray:
    """Return f'Wf / f'Df for each degree-centered column f, or 0 if it is constant on the graph."""
    degrees = graph.sum(axis=1)
    centered = X - degrees @ X / (degrees.sum() or 1.0)
    variance = degrees @ centered**2
    return np.einsum("ij,ij->j", centered, graph @ centered) / np.where(variance < 1e-12, np.inf, variance)
