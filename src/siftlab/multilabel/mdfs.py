"""MDFS: row-sparse regression onto labels that are smoothed over a graph of rows and a graph of labels."""

from typing import override

import numpy as np
from scipy import sparse
from scipy.linalg import solve
from scipy.sparse.csgraph import laplacian
from scipy.sparse.linalg import LinearOperator, cg

from siftlab.core._kernels.neighbors import find_nearest_neighbors
from siftlab.core.validation import check_counts, check_numbers
from siftlab.multilabel._kernels.gram import compute_centered_gram_matrices
from siftlab.multilabel.base import BaseMultilabelRanker

_SMOOTHING = float(np.finfo(float).eps)  # keeps the reweighting finite for a zero row of W


class MDFS(BaseMultilabelRanker):
    """Rank features by their weights in a row-sparse regression onto manifold-regularized labels.

    With X and Y centered, it minimizes over W and the embedding F::

        tr(F'LF) + alpha |XW - F|^2 + alpha |F - Y|^2 + beta tr(F L0 F') + gamma |W|_2,1

    L and L0 are the Laplacians of the k-nearest-neighbor graphs of the rows and of the labels. Each iteration
    solves for F by conjugate gradients, and for W by reweighted least squares. Scale X first.

    Parameters
    ----------
    n_features : int or None, default=10
        The number of features to select. None ranks all.
    alpha : float, default=1
        The weight of the two least-squares terms.
    beta : float, default=1
        The weight of the label graph.
    gamma : float, default=100
        The penalty on the norms of the rows of W.
    k : int, default=5
        The number of neighbors in each graph, or all other nodes if there are fewer.
    tol : float, default=1e-3
        The relative change of the objective at which the iteration stops.
    max_iter : int, default=100
        The maximum number of iterations.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        Column indices, best first.
    scores_ : ndarray of shape (n_features_in_,)
        The norm of each feature's row of W.
    coef_ : ndarray of shape (n_encoded_features, n_labels)
        W, without constant columns.
    n_iter_ : int
        The number of iterations run.

    See Also
    --------
    LLSF : A sparse linear model with label-specific features.

    References
    ----------
    .. [1] J. Zhang, Z. Luo, C. Li, C. Zhou and S. Li, "Manifold regularized discriminative feature selection
       for multi-label learning", Pattern Recognition, 2019. The defaults are those of the authors' demo.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).random((200, 6))
    >>> Y = X[:, [1, 4]] > 0.5
    >>> sorted(MDFS(n_features=2).fit(X, Y).selected_.tolist())
    [1, 4]
    """

    def __init__(
        self,
        n_features: int | None = 10,
        alpha: float = 1.0,
        beta: float = 1.0,
        gamma: float = 100.0,
        k: int = 5,
        tol: float = 1e-3,
        max_iter: int = 100,
    ) -> None:
        self.n_features = n_features
        self.alpha = alpha
        self.beta = beta
        self.gamma = gamma
        self.k = k
        self.tol = tol
        self.max_iter = max_iter

    @override
    def _check_params(self) -> None:
        check_counts(k=self.k, max_iter=self.max_iter)
        check_numbers(beta=self.beta, tol=self.tol)
        check_numbers(alpha=self.alpha, gamma=self.gamma, positive=True)

    @override
    def _compute_scores(self, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
        row_laplacian = _build_laplacian(X, self.k)
        # In the eigenbasis of L0 the labels decouple, and the row norms of W are unchanged.
        eigenvalues, rotation = np.linalg.eigh(_build_laplacian(np.ascontiguousarray(Y.T), self.k).toarray())
        label_penalties = self.beta * np.maximum(eigenvalues, 0)
        Y = (Y - Y.mean(axis=0)) @ rotation
        mean = X.mean(axis=0)
        gram, _ = compute_centered_gram_matrices(X, mean, Y[:, :0])
        X = X - mean

        F = np.zeros_like(Y)
        predictions = np.zeros_like(Y)
        row_norms = np.ones(X.shape[1])
        previous_objective = np.inf
        for iteration in range(self.max_iter):
            self.n_iter_ = iteration + 1
            F = _solve_shifted_systems(
                row_laplacian, 2 * self.alpha + label_penalties, self.alpha * (predictions + Y), F
            )
            system = self.alpha * gram + np.diag(self.gamma / (2 * row_norms))
            W = solve(system, self.alpha * X.T @ F, assume_a="pos")
            predictions = X @ W
            row_norms = np.sqrt((W**2).sum(axis=1) + _SMOOTHING)
            objective = (
                np.vdot(F, row_laplacian @ F + F * label_penalties)
                + self.alpha * (((predictions - F) ** 2).sum() + ((F - Y) ** 2).sum())
                + self.gamma * row_norms.sum()
            )
            if previous_objective - objective <= self.tol * objective:
                break
            previous_objective = objective
        self.coef_ = W @ rotation.T
        return np.linalg.norm(W, axis=1)


def _build_laplacian(points: np.ndarray, k: int) -> sparse.csr_array:
    """Return the Laplacian of the k-nearest-neighbor graph. An edge in one direction only has weight 1/2."""
    n_points = len(points)
    k = min(int(k), n_points - 1)
    if k == 0:
        return sparse.csr_array((1, 1))
    neighbors, _ = find_nearest_neighbors(points, k, exact_distances=False)
    edges = np.repeat(np.arange(n_points), k), neighbors.ravel()
    graph = sparse.csr_array((np.full(n_points * k, 0.5), edges), shape=(n_points, n_points))
    return sparse.csr_array(laplacian(graph + graph.T))


def _solve_shifted_systems(
    matrix: sparse.csr_array, shifts: np.ndarray, targets: np.ndarray, initial: np.ndarray
) -> np.ndarray:
    """Solve (matrix + shifts[j] I) f = targets[:, j] for each j, by preconditioned conjugate gradients."""

    def apply_matrix(vector: np.ndarray) -> np.ndarray:
        columns = vector.reshape(targets.shape)
        return (matrix @ columns + columns * shifts).ravel()

    operator = LinearOperator((targets.size, targets.size), apply_matrix, dtype=float)
    preconditioner = sparse.diags_array(1 / (matrix.diagonal()[:, None] + shifts).ravel())
    solution, _ = cg(operator, targets.ravel(), initial.ravel(), rtol=1e-8, M=preconditioner)
    return solution.reshape(targets.shape)
