"""Rankers based on a fitted model: the lasso, a random forest and a linear support vector machine."""

import warnings
from abc import abstractmethod
from dataclasses import replace

import numpy as np
from sklearn.exceptions import ConvergenceWarning
lazy from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
lazy from sklearn.linear_model import lasso_path
lazy from sklearn.svm import SVC, LinearSVC, LinearSVR

from siftlab.core.embedding import Embedding
from siftlab.core.preprocessing import scale_table
from siftlab.core.selector import BaseRanker
from siftlab.core.table import MixedTable
from siftlab.core.tags import EstimatorTags, TargetType
from siftlab.core.target import Target
from siftlab.core.validation import check_counts, check_numbers


class _ModelRanker(BaseRanker):
    """Fit a model on imputed, standardized features, with nominal columns one-hot encoded."""

    estimator_tags = EstimatorTags((TargetType.CLASSIFICATION, TargetType.REGRESSION), nested_subsets=True)

    def _score_columns(self, table: MixedTable, target: Target) -> np.ndarray:
        table = scale_table(table)
        embedding = Embedding.from_table(table, type(self).__name__)
        scores = np.full(
            len(table.names), -np.inf
        )  # a constant column has no encoded feature, and ranks last
        if len(embedding.column_indices) and np.ptp(target.values):
            varying_columns, source_columns = np.unique(embedding.column_indices, return_inverse=True)
            features = _standardize_columns(embedding.transform(table))
            if target.target_type == TargetType.REGRESSION:
                target = Target(_standardize_columns(target.values), TargetType.REGRESSION)
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                scores[varying_columns] = self._score_features(features, source_columns, target)
        return scores

    @abstractmethod
    def _score_features(self, features: np.ndarray, source_columns: np.ndarray, target: Target) -> np.ndarray:
        """Return a score per column, where `features[:, j]` encodes column `source_columns[j]`."""


def _standardize_columns(values: np.ndarray) -> np.ndarray:
    return (values - values.mean(axis=0)) / values.std(axis=0)


class L1(_ModelRanker):
    """Rank columns by the order in which they enter the lasso's regularization path.

    A class target is one-hot encoded, and its outputs share their support (the multi-task lasso).

    Parameters
    ----------
    n_features : int or None, default=10
        The number of columns to select. None ranks all.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features_in,)
        Higher for a column that enters earlier.
    selected_ : ndarray of shape (n_features,)
        Column indices, best first.

    See Also
    --------
    SVMRFE : Backward elimination with a linear model.

    References
    ----------
    Tibshirani, "Regression shrinkage and selection via the lasso", JRSS B 58(1), 1996.

    Examples
    --------
    >>> from sklearn.datasets import load_diabetes
    >>> L1(3).fit(*load_diabetes(return_X_y=True)).selected_
    array([2, 8, 3])
    """

    def __init__(self, n_features: int | None = 10) -> None:
        self.n_features = n_features

    def _score_features(self, features: np.ndarray, source_columns: np.ndarray, target: Target) -> np.ndarray:
        outputs = target.values[:, None]
        if target.target_type == TargetType.CLASSIFICATION:
            classes = np.unique(outputs)
            outputs = outputs == (classes[1:] if len(classes) == 2 else classes)
        outputs = _standardize_columns(outputs)
        features = np.asfortranarray(features)
        n_samples, n_outputs = outputs.shape
        n_columns = source_columns[-1] + 1
        n_to_select = min(self.n_features or n_columns, n_columns)

        def compute_column_norms(matrix: np.ndarray) -> np.ndarray:
            """Return the largest norm among each column's encoded features."""
            norms = np.zeros(n_columns)
            np.maximum.at(norms, source_columns, np.linalg.norm(matrix, axis=0).round(10))
            return norms

        max_alpha = max(compute_column_norms(outputs.T @ features / n_samples).max(), 1e-9)
        alphas = max_alpha * np.geomspace(1, 1e-3, 80)[1:]
        coefficients = np.zeros((n_outputs, len(source_columns)))
        scores = np.zeros(n_columns)
        for step, alpha in enumerate(alphas):
            y = outputs[:, 0] if n_outputs == 1 else outputs
            initial = coefficients[0] if n_outputs == 1 else coefficients
            _, path, _ = lasso_path(features, y, alphas=[alpha], coef_init=initial, precompute=False)
            coefficients = path.reshape(n_outputs, -1)
            norms = compute_column_norms(coefficients)
            has_entered = (norms > 0) & (scores == 0)
            scores[has_entered] = len(alphas) - step + norms[has_entered] / (1 + norms[has_entered])
            if np.count_nonzero(scores) >= n_to_select:
                break
        # Rank the remaining columns by their correlation with the residuals, mapped into [0, 1).
        residuals = outputs - features @ coefficients.T
        correlations = compute_column_norms(residuals.T @ features / n_samples)
        return np.where(scores > 0, scores, correlations / (1 + correlations))


class ForestImportance(_ModelRanker):
    """Rank columns by mean decrease in impurity in scikit-learn's random forest.

    Parameters
    ----------
    n_features : int or None, default=10
        The number of columns to select. None ranks all.
    n_estimators : int, default=300
        The number of trees.
    random_state : int or None, default=0
        Seeds the forest.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features_in,)
        The importances, summed over the categories of a nominal column.
    selected_ : ndarray of shape (n_features,)
        Column indices, best first.

    See Also
    --------
    AutoSelect : Has no bias toward high-cardinality columns, and accounts for redundancy.

    References
    ----------
    Breiman, "Random forests", Machine Learning 45(1), 2001.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> ForestImportance(2).fit(*load_iris(return_X_y=True)).get_support()
    array([False, False,  True,  True])
    """

    def __init__(
        self, n_features: int | None = 10, n_estimators: int = 300, random_state: int | None = 0
    ) -> None:
        self.n_features = n_features
        self.n_estimators = n_estimators
        self.random_state = random_state

    def _score_features(self, features: np.ndarray, source_columns: np.ndarray, target: Target) -> np.ndarray:
        check_counts(n_estimators=self.n_estimators)
        if target.target_type == TargetType.REGRESSION:
            # Breiman's third of the features per split, capped for very wide tables.
            n_encoded = len(source_columns)
            max_features = max(1, int(min(n_encoded / 3, 3 * np.sqrt(n_encoded))))
            forest = RandomForestRegressor(
                self.n_estimators,
                max_features=max_features,
                min_samples_split=5,
                random_state=self.random_state,
            )
        else:
            forest = RandomForestClassifier(self.n_estimators, random_state=self.random_state)
        return np.bincount(source_columns, forest.fit(features, target.values).feature_importances_)


class SVMRFE(_ModelRanker):
    """Recursive feature elimination with a linear support vector machine.

    Each round drops the columns with the smallest squared coefficients: a fifth while more than 100 remain,
    then a tenth, and one at a time below 20.

    Parameters
    ----------
    n_features : int or None, default=10
        The number of columns to select. None ranks all.
    C : float, default=1.0
        The inverse regularization strength.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features_in,)
        Each column's position in the order of elimination.
    selected_ : ndarray of shape (n_features,)
        Column indices, best first.

    See Also
    --------
    L1 : Forward ranking with a linear model.

    References
    ----------
    Guyon et al., "Gene selection for cancer classification using support vector machines",
    Machine Learning 46, 2002.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> SVMRFE(2).fit(*load_iris(return_X_y=True)).get_support()
    array([False, False,  True,  True])
    """

    # liblinear and libsvm use one random generator per process.
    estimator_tags = replace(_ModelRanker.estimator_tags, thread_safe=False)

    def __init__(self, n_features: int | None = 10, C: float = 1.0) -> None:
        self.n_features = n_features
        self.C = C

    def _score_features(self, features: np.ndarray, source_columns: np.ndarray, target: Target) -> np.ndarray:
        check_numbers(C=self.C, positive=True)
        # The solver skips zeros, so shift a feature that is mostly at its minimum, as in text, to 0.
        minima = features.min(axis=0)
        is_sparse = (features == minima).mean(axis=0) > 0.9
        features = features - np.where(is_sparse, minima, 0)
        remaining = np.arange(source_columns[-1] + 1)
        eliminated: list[int] = []
        while len(remaining) > 1:
            is_active = np.isin(source_columns, remaining)
            svm = self._create_svm(target, int(is_active.sum())).fit(features[:, is_active], target.values)
            squared_coefficients = (np.atleast_2d(svm.coef_) ** 2).sum(axis=0)
            importances = np.bincount(source_columns[is_active], squared_coefficients)[remaining]
            worst_first = remaining[np.lexsort((-remaining, importances.round(12)))]
            n_dropped = max(1, len(remaining) // (5 if len(remaining) > 100 else 10))
            eliminated.extend(worst_first[:n_dropped])
            remaining = np.sort(worst_first[n_dropped:])
        return np.argsort([*eliminated, *remaining]).astype(float)

    def _create_svm(self, target: Target, n_encoded: int) -> SVC | LinearSVC | LinearSVR:
        dual = bool(n_encoded > 4 * len(target))  # the dual solver is faster only on very wide tables
        if target.target_type == TargetType.REGRESSION:
            return LinearSVR(C=self.C, loss="squared_epsilon_insensitive", dual=dual, random_state=0)
        n_classes = len(np.unique(target.values))
        # With many small classes, one-vs-one is hundreds of times as fast as one-vs-rest.
        if n_classes > 2 and n_encoded > max(50, len(target) / n_classes / 2):
            return SVC(C=self.C, kernel="linear")
        return LinearSVC(C=self.C, dual=dual, random_state=0)
