"""GLOCAL (Zhu, Kwok and Zhou 2018): low-rank labels, with global and local label correlation.

Rows are samples here, so the paper's V and F are transposed. V has a closed form in Y and XW and is
never built: after the Gram matrices, no step depends on the number of rows.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import inv
from sklearn.cluster import KMeans
from sklearn.utils import check_random_state
from threadpoolctl import threadpool_limits

from siftlab.core.validation import check_counts, check_numbers
from siftlab.multilabel._kernels.gram import add_diagonal, build_gram_operator, compute_gram_matrices
from siftlab.multilabel.base import BaseMultilabelRanker, normalize_rows

_CONJUGATE_STEPS = 2
_CORRELATION_STEPS = 10


class GLOCAL(BaseMultilabelRanker):
    """Rank columns by their weights in a linear model of a few factors that underlie the labels.

    Scale X first. With Y in -1/+1, F = XWU' and unit rows in Z_g, it minimizes::

        |Y - VU'|^2 + |V - XW|^2 + lambda2 (|U|^2 + |V|^2 + |W|^2)
        + sum over groups g of lambda3 n_g/n |F Z_g|^2 + lambda4 |F_g Z_g|^2

    Parameters
    ----------
    n_features : int, default=10
        The number of features to select.
    n_groups : int, default=3
        The number of k-means groups of rows, each with its own label correlations.
    n_factors : int, default=20
        The maximum number of latent factors.
    lambda2 : float, default=0.125
        The ridge penalty.
    lambda3, lambda4 : float, default=1e-3
        The weights of label correlation over all rows, and within a group.
    max_iter : int, default=50
        The number of rounds of alternating minimization.
    random_state : int, RandomState or None, default=0
        Seeds k-means and the initial Z_g.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        Column indices, best first.
    scores_ : ndarray of shape (n_features_in_,)
        Each column's score.
    coef_ : ndarray of shape (n_encoded_features, n_labels)
        WU'. A feature's score is the norm of its row.
    U_ : ndarray of shape (n_labels, n_factors)
        The label factors.
    W_ : ndarray of shape (n_encoded_features, n_factors)
        The feature weights of the factors.
    Z_ : ndarray of shape (n_groups, n_labels, n_factors)
        The factors of each group's label Laplacian.
    groups_ : ndarray of shape (n_samples,)
        Each row's group.

    See Also
    --------
    LLSF : A sparse linear model with label-specific features.

    References
    ----------
    .. [1] Y. Zhu, J. T. Kwok and Z.-H. Zhou, "Multi-label learning with global and local label correlation",
           IEEE Transactions on Knowledge and Data Engineering, 2018.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).random((200, 6))
    >>> Y = X[:, [1, 4]] > 0.5
    >>> sorted(GLOCAL(n_features=2).fit(X, Y).selected_.tolist())
    [1, 4]
    """

    _max_columns = 3_000

    def __init__(
        self,
        n_features: int = 10,
        n_groups: int = 3,
        n_factors: int = 20,
        lambda2: float = 0.125,
        lambda3: float = 1e-3,
        lambda4: float = 1e-3,
        max_iter: int = 50,
        random_state: Any = 0,
    ) -> None:
        self.n_features = n_features
        self.n_groups = n_groups
        self.n_factors = n_factors
        self.lambda2 = lambda2
        self.lambda3 = lambda3
        self.lambda4 = lambda4
        self.max_iter = max_iter
        self.random_state = random_state

    def _check_params(self) -> None:
        check_counts(n_groups=self.n_groups, n_factors=self.n_factors, max_iter=self.max_iter)
        check_numbers(lambda3=self.lambda3, lambda4=self.lambda4)
        check_numbers(lambda2=self.lambda2, positive=True)

    def _compute_scores(self, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
        random_state = check_random_state(self.random_state)
        Y = 2 * Y - 1
        n_groups = min(self.n_groups, len(X))
        n_factors = min(self.n_factors, Y.shape[1])
        self.groups_ = _cluster_rows(X, n_groups, random_state)
        group_masks = self.groups_ == np.arange(n_groups)[:, None]
        group_grams = [build_gram_operator(X[mask]) for mask in group_masks]
        group_fractions = group_masks.mean(axis=1)[:, None, None]
        XX, XY = compute_gram_matrices(X, Y)
        YY = Y.T @ Y
        ridge_inverse = inv(add_diagonal(XX, self.lambda2))

        def apply_left_factors(M: np.ndarray) -> np.ndarray:
            """Return (X'X + lambda2 I) M, followed by each group's penalty matrix times M."""
            group_products = np.array([multiply(M) for multiply in group_grams])
            product = group_products.sum(axis=0)
            penalties = self.lambda3 * group_fractions * product + self.lambda4 * group_products
            return np.array([product + self.lambda2 * M, *penalties])

        # The initial U and V share Y's leading singular values equally, which minimizes the ridge penalty.
        eigenvalues, eigenvectors = np.linalg.eigh(YY)
        singular_values = np.sqrt(np.maximum(eigenvalues[::-1][:n_factors], 1e-6))
        U = eigenvectors[:, ::-1][:, :n_factors] * np.sqrt(singular_values)
        W = ridge_inverse @ (XY @ U / singular_values)
        Z = normalize_rows(random_state.standard_normal((n_groups, *U.shape)))
        # Products with W dominate the time on a wide table, so they are updated incrementally.
        W_products = apply_left_factors(W)
        factor_covariances = W.T @ W_products[1:]
        identity = np.eye(n_factors)
        for _ in range(self.max_iter):
            Z = _update_correlations(Z, U @ factor_covariances @ U.T)
            laplacians = Z @ Z.transpose(0, 2, 1)

            V_map = np.linalg.inv(U.T @ U + (1 + self.lambda2) * identity)  # V = (YU + XW) V_map
            XXW = W_products[0] - self.lambda2 * W
            XV = (XY @ U + XXW) @ V_map
            YV = (YY @ U + XY.T @ W) @ V_map
            VV = V_map @ (U.T @ YV + W.T @ XV) + self.lambda2 * identity

            W, W_products = _run_conjugate_gradient(
                W, W_products, apply_left_factors, U.T @ laplacians @ U, ridge_inverse, XV
            )
            factor_covariances = W.T @ W_products[1:]
            U_factors = np.concatenate([VV[None], factor_covariances])
            U_transposed, _ = _run_conjugate_gradient(
                U.T, U_factors @ U.T, U_factors.__matmul__, laplacians, np.linalg.inv(VV), YV.T
            )
            U = U_transposed.T
        self.U_ = U
        self.W_ = W
        self.Z_ = Z
        self.coef_ = W @ U.T
        self.n_iter_ = self.max_iter
        return np.linalg.norm(self.coef_, axis=1)


def _cluster_rows(X: np.ndarray, n_groups: int, random_state: np.random.RandomState) -> np.ndarray:
    """Return each row's k-means cluster, identically on every machine.

    Many rows of text data are equidistant from two centers, so rounding decides. Sparse input and one thread
    keep the order of summation independent of BLAS and of the core count.
    """
    with threadpool_limits(1, "openmp"):
        return KMeans(n_groups, n_init=1, random_state=random_state).fit_predict(sparse.csr_matrix(X))


def _update_correlations(Z: np.ndarray, covariances: np.ndarray) -> np.ndarray:
    """Decrease each group's tr(Z' covariance Z) by projected gradient steps on rows of unit length."""
    norms = np.array([np.linalg.norm(covariance) for covariance in covariances])
    step_sizes = 1 / (1.01 * norms[:, None, None] + 1e-300)
    for _ in range(_CORRELATION_STEPS):
        Z = normalize_rows(Z - step_sizes * (covariances @ Z))
    return Z


def _run_conjugate_gradient(
    solution: np.ndarray,
    left_products: np.ndarray,
    apply_left_factors: Callable[[np.ndarray], np.ndarray],
    right_factors: np.ndarray,
    preconditioner: np.ndarray,
    target: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Improve `solution` M of the equation A_0 M + sum over g of A_g M right_factors[g - 1] = target.

    `apply_left_factors` returns all A_g M, and `left_products` is its value at `solution`. Both are returned
    updated. `preconditioner` is the inverse of A_0.
    """

    def sum_terms(products: np.ndarray) -> np.ndarray:
        return products[0] + (products[1:] @ right_factors).sum(axis=0)

    residual = target - sum_terms(left_products)
    direction = np.zeros_like(solution)
    previous_norm = 1.0
    for _ in range(_CONJUGATE_STEPS):
        preconditioned = preconditioner @ residual
        residual_norm = np.vdot(residual, preconditioned)
        if residual_norm < 1e-200:
            break
        direction = preconditioned + residual_norm / previous_norm * direction
        previous_norm = residual_norm
        direction_products = apply_left_factors(direction)
        direction_image = sum_terms(direction_products)
        step_size = residual_norm / np.vdot(direction, direction_image)
        solution = solution + step_size * direction
        residual = residual - step_size * direction_image
        left_products = left_products + step_size * direction_products
    return solution, left_products
