"""MDDMspc (Zhang and Zhou 2010): the projection that depends most on the labels."""

from typing import Any, Self

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from siftlab.core.encoding import validate_table
from siftlab.core.errors import InputError
from siftlab.core.preprocessing import compute_imputation_values, prepare_new_rows
from siftlab.core.tags import EstimatorTags, TargetType, accepts_encoded
from siftlab.core.validation import check_counts, check_numbers, check_size
from siftlab.multilabel._kernels.gram import add_diagonal, compute_centered_gram_matrices
from siftlab.multilabel.base import MAX_ROWS, prepare_training_data


class MDDM(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Project on the directions that depend most on the labels. It makes new columns and selects none.

    MDDMspc: the leading solutions of X'YY'X p = lambda (mu X'X + (1 - mu) I) p,
    with X centered. Scale X first.

    Parameters
    ----------
    n_features : int, default=10
        The maximum number of components. There are at most rank(Y).
    mu : float, default=0.5
        From 0, for orthogonal directions, to just under 1, for uncorrelated new columns.

    Attributes
    ----------
    components_ : ndarray of shape (n_components, n_encoded_features)
        The directions, as rows.
    eigenvalues_ : ndarray of shape (n_components,)
        The lambda of each.

    See Also
    --------
    LLSF : Selects a subset of the original features.

    References
    ----------
    .. [1] Y. Zhang and Z.-H. Zhou, "Multilabel dimensionality reduction via dependence maximization", ACM
           Transactions on Knowledge Discovery from Data, 2010.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).random((200, 6))
    >>> Y = X[:, [1, 4]] > 0.5
    >>> MDDM().fit_transform(X, Y).shape
    (200, 2)
    """

    estimator_tags = EstimatorTags((TargetType.MULTILABEL, TargetType.CLASSIFICATION), requires_scaling=True)

    def __init__(self, n_features: int = 10, mu: float = 0.5) -> None:
        self.n_features = n_features
        self.mu = mu

    @accepts_encoded
    def fit(self, X: Any, y: Any) -> Self:
        """Fit on X of shape (n_samples, n_features) and y of shape (n_samples, n_labels)."""
        check_counts(n_features=self.n_features)
        check_numbers(mu=self.mu)
        if self.mu >= 1:
            raise InputError(f"mu must be below 1; got {self.mu!r}.")
        check_size("MDDM", X, MAX_ROWS)
        table = validate_table(self, X, y=y)
        self._embedding, points, Y = prepare_training_data("MDDM", table, y)
        self._imputation_values = compute_imputation_values(table)
        self.mean_ = points.mean(axis=0)
        gram, cross = compute_centered_gram_matrices(points, self.mean_, Y - Y.mean(axis=0))
        # The left side has low rank, so a thin SVD in whitened coordinates solves the eigenproblem.
        cholesky_factor = cholesky(add_diagonal(self.mu * gram, 1 - self.mu))
        whitened = solve_triangular(cholesky_factor, cross, trans="T")
        directions, singular_values, _ = np.linalg.svd(whitened, full_matrices=False)
        n_components = min(
            self.n_features, int(np.sum(singular_values > 1e-8 * singular_values.max(initial=0)))
        )
        if n_components == 0:
            raise InputError("No column varies with any label, so MDDM has no direction to project on.")
        components = solve_triangular(cholesky_factor, directions[:, :n_components]).T
        largest_entries = components[np.arange(n_components), np.abs(components).argmax(axis=1)]
        self.components_ = components * np.sign(largest_entries)[:, None]
        self.eigenvalues_ = singular_values[:n_components] ** 2
        self._n_features_out = n_components
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Return the projection of X, of shape (n_samples, n_components)."""
        check_is_fitted(self)
        points = self._embedding.transform(prepare_new_rows(self, X, self._imputation_values))
        return (points - self.mean_) @ self.components_.T

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.target_tags.required = True
        return tags
