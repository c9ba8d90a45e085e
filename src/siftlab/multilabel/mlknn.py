"""ML-kNN (Zhang and Zhou 2007): each label by Bayes' rule on its count among the nearest rows."""

from typing import Any, Self

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from siftlab.core.embedding import Embedding
from siftlab.core.encoding import validate_table
from siftlab.core.labels import to_label_matrix
from siftlab.core.preprocessing import compute_imputation_values, impute_missing, prepare_new_rows
from siftlab.core.validation import check_counts, check_numbers, check_size
from siftlab.model_selection.label_knn import LabelPosteriors

MAX_ROWS = 200_000


class MLkNN(ClassifierMixin, BaseEstimator):
    """Predict each label from how many of the nearest rows have it.

    Distance is Euclidean on X as given, so scale it first; a nominal mismatch counts 1, and missing values
    are imputed with the most frequent value. Labels may be 0/1, -1/+1, boolean or sparse, and are predicted
    as 0/1. Given one column of classes, it predicts the most probable class.

    Parameters
    ----------
    k : int, default=10
        The number of neighbors.
    s : float, default=1
        The Laplace smoothing constant.

    Attributes
    ----------
    classes_ : ndarray of shape (n_labels,)
        The label indices, or the classes if y was one column.

    See Also
    --------
    evaluate : Five multi-label metrics for its predictions.

    References
    ----------
    .. [1] M.-L. Zhang and Z.-H. Zhou, "ML-KNN: A lazy learning approach to multi-label learning", Pattern
           Recognition, 2007.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).random((200, 6))
    >>> Y = X[:, [1, 4]] > 0.5
    >>> MLkNN().fit(X, Y).predict([[0.5, 0.9, 0.5, 0.5, 0.1, 0.5]])
    array([[1, 0]])
    """

    def __init__(self, k: int = 10, s: float = 1.0) -> None:
        self.k = k
        self.s = s

    def fit(self, X: Any, y: Any) -> Self:
        """Fit on X of shape (n_samples, n_features) and y of shape (n_samples, n_labels)."""
        check_counts(k=self.k)
        check_numbers(s=self.s, positive=True)
        check_size(type(self).__name__, X, MAX_ROWS)
        table = validate_table(self, X, y=y)
        Y = to_label_matrix(y, len(table.values))
        raw_target = y if issparse(y) else np.asarray(y)
        self._is_multiclass = raw_target.ndim == 1 or (
            raw_target.shape[1] == 1
            and not issparse(raw_target)
            and not set(raw_target.ravel()) <= {-1, 0, 1}
        )
        if self._is_multiclass:
            self.classes_, codes = np.unique(raw_target.ravel(), return_inverse=True)
            Y = (codes[:, None] == np.arange(len(self.classes_))).astype(np.uint8)
        else:
            self.classes_ = np.arange(Y.shape[1])
        self._dtype = raw_target.dtype if raw_target.dtype.kind in "if" else np.dtype(int)
        self._imputation_values = compute_imputation_values(table)
        table = impute_missing(table, self._imputation_values)
        self._embedding = Embedding.from_table(table)
        points = self._embedding.transform(table).copy()  # the caller may change X afterwards
        self._posteriors = LabelPosteriors(points, Y, int(self.k), self.s)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return the posterior of each label, of shape (n_samples, n_labels)."""
        check_is_fitted(self)
        posteriors = self._posteriors(
            self._embedding.transform(prepare_new_rows(self, X, self._imputation_values))
        )
        return posteriors / posteriors.sum(axis=1, keepdims=True) if self._is_multiclass else posteriors

    def predict(self, X: Any) -> np.ndarray:
        """Return 0/1 labels of shape (n_samples, n_labels), or classes of shape (n_samples,)."""
        posteriors = self.predict_proba(X)
        if self._is_multiclass:
            return self.classes_[posteriors.argmax(axis=1)]
        return (posteriors > 0.5).astype(self._dtype)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        tags.classifier_tags.multi_label = tags.target_tags.multi_output = True
        return tags
