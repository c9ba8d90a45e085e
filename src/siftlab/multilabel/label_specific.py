"""LLSF and LSML (Huang et al. 2015, 2019): sparse linear models that give each label its own features.

Both work on rows of unit length, and after one pass over them only on X'X, X'Y and Y'Y.
"""

from collections.abc import Iterator
from math import sqrt

import numpy as np
from scipy.linalg import solve

from siftlab.core.validation import check_counts, check_numbers
from siftlab.multilabel._kernels.gram import add_diagonal, compute_gram_matrices, compute_largest_eigenvalue
from siftlab.multilabel.base import BaseMultilabelRanker, normalize_rows


class LLSF(BaseMultilabelRanker):
    """Rank columns by their weights in a sparse linear model that gives each label its own features.

    It minimizes 1/2 |XW - Y|^2 + alpha/2 tr(R W'W) + beta |W|_1, where R is 1 minus the
    cosine similarity of the labels. Scale X first.

    Parameters
    ----------
    n_features : int, default=10
        The number of features to select.
    alpha : float, default=2**-5
        The penalty on dissimilar labels that share features.
    beta : float, default=2**-3
        The L1 penalty.
    gamma : float, default=0.1
        The penalty of the initial ridge solution.
    max_iter : int, default=100
        The number of accelerated proximal steps.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        Column indices, best first.
    scores_ : ndarray of shape (n_features_in_,)
        Each column's score.
    coef_ : ndarray of shape (n_encoded_features, n_labels)
        W, without constant columns. A feature's score is the norm of its row.

    See Also
    --------
    LSML : The same model with learned label correlations.

    References
    ----------
    .. [1] J. Huang, G. Li, Q. Huang and X. Wu, "Learning label specific features for multi-label
           classification", ICDM 2015.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).random((200, 6))
    >>> Y = X[:, [1, 4]] > 0.5
    >>> sorted(LLSF(n_features=2).fit(X, Y).selected_.tolist())
    [1, 4]
    """

    def __init__(
        self,
        n_features: int = 10,
        alpha: float = 2**-5,
        beta: float = 2**-3,
        gamma: float = 0.1,
        max_iter: int = 100,
    ) -> None:
        self.n_features = n_features
        self.alpha = alpha
        self.beta = beta
        self.gamma = gamma
        self.max_iter = max_iter

    def _check_params(self) -> None:
        check_counts(max_iter=self.max_iter)
        check_numbers(alpha=self.alpha, beta=self.beta)
        check_numbers(gamma=self.gamma, positive=True)

    def _compute_scores(self, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
        gram, cross, lipschitz_constant, W = _initialize_with_ridge(X, Y, self.gamma)
        unit_labels = normalize_rows(
            Y.T + np.finfo(float).eps
        )  # the authors' rule for a label that never occurs
        coupling = self.alpha * (1 - unit_labels @ unit_labels.T)
        step_size = 1 / (np.sqrt(2) * np.hypot(lipschitz_constant, np.linalg.norm(coupling, 2)))
        previous = W
        for momentum in _iter_momenta(self.max_iter):
            lookahead = W + momentum * (W - previous)
            gradient = gram @ lookahead - cross + lookahead @ coupling
            previous = W
            W = _apply_soft_threshold(lookahead - step_size * gradient, step_size * self.beta)
        self.coef_ = W
        self.n_iter_ = self.max_iter
        return np.linalg.norm(W, axis=1)


class LSML(BaseMultilabelRanker):
    """Rank columns by their weights in a sparse linear model that also learns label correlations.

    Over W and C >= 0, with L the Laplacian of (C + C')/2, it minimizes
    1/2 |XW - YC|^2 + lambda1/2 |YC - Y|^2 + lambda2 |C|_1 + lambda3 |W|_1 + lambda4 tr(W L W').
    Scale X first.

    Parameters
    ----------
    n_features : int, default=10
        The number of features to select.
    lambda1 : float, default=100
        The penalty on the difference between the completed labels YC and Y.
    lambda2 : float, default=1e-3
        The L1 penalty on C.
    lambda3 : float, default=1e-5
        The L1 penalty on W.
    lambda4 : float, default=1e-5
        The penalty on weight differences between correlated labels.
    gamma : float, default=1
        The penalty of the initial ridge solution, with C = I.
    max_iter : int, default=100
        The number of accelerated proximal steps, on C and W in turn.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        Column indices, best first.
    scores_ : ndarray of shape (n_features_in_,)
        Each column's score.
    coef_ : ndarray of shape (n_encoded_features, n_labels)
        W, without constant columns. A feature's score is the norm of its row.
    correlation_ : ndarray of shape (n_labels, n_labels)
        C.

    See Also
    --------
    LLSF : The same model with fixed label correlations.

    References
    ----------
    .. [1] J. Huang et al., "Improving multi-label classification with missing labels by learning
           label-specific features", Information Sciences, 2019.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).random((200, 6))
    >>> Y = X[:, [1, 4]] > 0.5
    >>> sorted(LSML(n_features=2).fit(X, Y).selected_.tolist())
    [1, 4]
    """

    def __init__(
        self,
        n_features: int = 10,
        lambda1: float = 100.0,
        lambda2: float = 1e-3,
        lambda3: float = 1e-5,
        lambda4: float = 1e-5,
        gamma: float = 1.0,
        max_iter: int = 100,
    ) -> None:
        self.n_features = n_features
        self.lambda1 = lambda1
        self.lambda2 = lambda2
        self.lambda3 = lambda3
        self.lambda4 = lambda4
        self.gamma = gamma
        self.max_iter = max_iter

    def _check_params(self) -> None:
        check_counts(max_iter=self.max_iter)
        check_numbers(lambda1=self.lambda1, lambda2=self.lambda2, lambda3=self.lambda3, lambda4=self.lambda4)
        check_numbers(gamma=self.gamma, positive=True)

    def _compute_scores(self, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
        gram, cross, lipschitz_constant, W = _initialize_with_ridge(X, Y, self.gamma)
        label_gram = Y.T @ Y
        C = np.eye(Y.shape[1])
        C_step_size = 1 / ((1 + self.lambda1) * max(compute_largest_eigenvalue(label_gram), 1))
        previous_W, previous_C = W, C
        for momentum in _iter_momenta(self.max_iter):
            lookahead = C + momentum * (C - previous_C)
            weight_gram = W.T @ W
            weight_distances = weight_gram.diagonal()[:, None] + weight_gram.diagonal() - 2 * weight_gram
            gradient = label_gram @ ((1 + self.lambda1) * lookahead) - self.lambda1 * label_gram - cross.T @ W
            gradient += self.lambda4 / 2 * weight_distances + self.lambda2
            previous_C = C
            C = np.maximum(lookahead - C_step_size * gradient, 0)

            adjacency = C + C.T
            coupling = self.lambda4 * (np.diag(adjacency.sum(axis=1)) - adjacency)
            step_size = 1 / (lipschitz_constant + 2 * coupling.diagonal().max())
            lookahead = W + momentum * (W - previous_W)
            gradient = gram @ lookahead - cross @ C + lookahead @ coupling
            previous_W = W
            W = _apply_soft_threshold(lookahead - step_size * gradient, step_size * self.lambda3)
        self.coef_ = W
        self.correlation_ = C
        self.n_iter_ = self.max_iter
        return np.linalg.norm(W, axis=1)


def _initialize_with_ridge(
    X: np.ndarray, Y: np.ndarray, penalty: float
) -> tuple[np.ndarray, np.ndarray, float, np.ndarray]:
    """Return X'X, X'Y, the largest eigenvalue of X'X and the ridge solution, for rows of unit length."""
    gram, cross = compute_gram_matrices(normalize_rows(X), Y)
    W = solve(add_diagonal(gram, penalty), cross, assume_a="pos")
    return gram, cross, compute_largest_eigenvalue(gram), W


def _iter_momenta(n_iterations: int) -> Iterator[float]:
    """Yield the momentum coefficients of FISTA."""
    previous_t = t = 1.0
    for _ in range(n_iterations):
        yield (previous_t - 1) / t
        previous_t, t = t, (1 + sqrt(1 + 4 * t**2)) / 2


def _apply_soft_threshold(values: np.ndarray, threshold: float) -> np.ndarray:
    return values - values.clip(-threshold, threshold)
