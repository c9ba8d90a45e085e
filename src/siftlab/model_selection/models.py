"""The models that evaluators train: one of the short names, or any scikit-learn estimator."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import has_fit_parameter
lazy from sklearn.compose import TransformedTargetRegressor
lazy from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
lazy from sklearn.linear_model import LogisticRegression, RidgeCV
lazy from sklearn.multioutput import MultiOutputClassifier
lazy from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
lazy from sklearn.preprocessing import StandardScaler
lazy from sklearn.svm import SVC, SVR
lazy from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from siftlab.core.embedding import Embedding
from siftlab.core.errors import InputError
from siftlab.core.tags import TargetType
from siftlab.metrics.scoring import Prediction
from siftlab.model_selection import classifiers
from siftlab.model_selection.fold import Fold
from siftlab.model_selection.label_knn import LabelPosteriors

# A model is bound to a fold once, and then predicts its test rows from any subset of column indices.
type Predictor = Callable[[np.ndarray], Prediction]
type Model = Callable[[Fold], Predictor]

# Each factory receives the seed.
_ESTIMATOR_FACTORIES: dict[TargetType, dict[str, Callable[[int | None], Any]]] = {
    TargetType.CLASSIFICATION: {
        "SVM": lambda seed: SVC(random_state=seed),
        "logistic": lambda seed: LogisticRegression(max_iter=1000, random_state=seed),
        "forest": lambda seed: RandomForestClassifier(random_state=seed),
        "boosting": lambda seed: HistGradientBoostingClassifier(early_stopping=False, random_state=seed),
    },
    TargetType.REGRESSION: {
        "kNN": lambda _: KNeighborsRegressor(),
        # SVR's epsilon is in the target's unit, so the target is standardized.
        "SVM": lambda _: TransformedTargetRegressor(SVR(), transformer=StandardScaler()),
        "CART": lambda seed: DecisionTreeRegressor(min_samples_leaf=5, random_state=seed),
        "linear": lambda _: RidgeCV(),
        "forest": lambda seed: RandomForestRegressor(random_state=seed),
        "boosting": lambda seed: HistGradientBoostingRegressor(early_stopping=False, random_state=seed),
    },
    TargetType.MULTILABEL: {
        "kNN": lambda _: KNeighborsClassifier(),
        "CART": lambda seed: DecisionTreeClassifier(random_state=seed),
        "forest": lambda seed: RandomForestClassifier(random_state=seed),
        "boosting": lambda seed: MultiOutputClassifier(
            HistGradientBoostingClassifier(early_stopping=False, random_state=seed)
        ),
    },
}
_PENALIZED_LINEAR_MODELS = ("logistic", "linear")  # their penalty assumes features of equal variance


def make_model(name: str, target_type: TargetType, seed: int | None, **params: Any) -> Model:
    """Return the model with a short name. `params` go to it, such as `neighbours` for kNN and ML-kNN."""
    native_models: dict[str, Any] = {}
    if target_type == TargetType.CLASSIFICATION:
        native_models = classifiers.list_classifiers(seed)
    elif target_type == TargetType.MULTILABEL:
        native_models = {"ML-kNN": lambda fold, **params: partial(_predict_with_label_knn, fold, **params)}
    if name in native_models:
        return partial(native_models[name], **params)
    factories = _ESTIMATOR_FACTORIES[target_type]
    if name not in factories:
        description = "several labels" if target_type == TargetType.MULTILABEL else f"a {target_type}"
        raise InputError(
            f"For {description} the models are {', '.join([*native_models, *factories])}, not {name!r}."
        )
    estimator = factories[name](seed).set_params(**params)
    return make_estimator_model(estimator, standardize=name in _PENALIZED_LINEAR_MODELS)


def make_estimator_model(estimator: Any, standardize: bool = False) -> Model:
    """Wrap a classifier or regressor. It receives numbers scaled to [0, 1] and one-hot encoded categories."""
    return lambda fold: partial(_fit_and_predict, estimator, standardize, fold)


def predict_prior(fold: Fold) -> Prediction:
    """Predict the training rows' class frequencies, mean, or label frequencies for every test row."""
    target, weights = fold.train.target, fold.train.weights
    if target.target_type == TargetType.CLASSIFICATION:
        counts = np.bincount(target.values, weights, _count_classes(fold))
        return Prediction.from_probabilities(np.tile(counts / counts.sum(), (len(fold.test), 1)))
    means = np.repeat([np.average(target.values, axis=0, weights=weights)], len(fold.test), axis=0)
    if target.target_type == TargetType.REGRESSION:
        return Prediction(means)
    return Prediction((means > 0.5).astype(int), means)


def _count_classes(fold: Fold) -> int:
    return len(np.asarray(fold.task.target.classes))


def _embed_columns(fold: Fold, indices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    train, test = (table.take_columns(indices) for table in fold.scaled)
    embedding = Embedding.from_table(train, "The evaluation model")
    return embedding.transform(train), embedding.transform(test)


def _predict_with_label_knn(fold: Fold, indices: np.ndarray, neighbours: int = 10) -> Prediction:
    X_train, X_test = _embed_columns(fold, indices)
    posteriors = LabelPosteriors(X_train, fold.train.target.values, neighbours)(X_test)
    return Prediction((posteriors > 0.5).astype(np.uint8), posteriors)


def _fit_and_predict(estimator: Any, standardize: bool, fold: Fold, indices: np.ndarray) -> Prediction:
    X_train, X_test = _embed_columns(fold, indices)
    target, weights = fold.train.target, fold.train.weights
    if not X_train.size or (target.values == target.values[0]).all():
        return predict_prior(fold)
    if standardize:
        means, deviations = X_train.mean(axis=0), X_train.std(axis=0)
        X_train, X_test = (X_train - means) / deviations, (X_test - means) / deviations
    fit_params = {}
    if weights is not None and has_fit_parameter(estimator, "sample_weight"):
        fit_params["sample_weight"] = weights / weights.mean()
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fitted = clone(estimator).fit(X_train, target.values.copy(), **fit_params)
    values = fitted.predict(X_test)
    if target.target_type == TargetType.REGRESSION:
        return Prediction(values)
    if target.target_type == TargetType.MULTILABEL:
        return Prediction(values, _compute_label_scores(fitted, X_test))
    return Prediction(values, _compute_class_scores(fitted, X_test, values, _count_classes(fold)))


def _compute_class_scores(fitted: Any, X: np.ndarray, predicted: np.ndarray, n_classes: int) -> np.ndarray:
    """Return scores of shape (n_samples, n_classes). A class absent from training gets the lowest."""
    has_probabilities = hasattr(fitted, "predict_proba")
    if has_probabilities:
        fitted_scores = fitted.predict_proba(X)
    elif hasattr(fitted, "decision_function"):
        fitted_scores = fitted.decision_function(X)
        if fitted_scores.ndim == 1:
            fitted_scores = np.column_stack([-fitted_scores, fitted_scores])
    else:
        fitted_scores = predicted[:, None] == fitted.classes_
    scores = np.full((len(X), n_classes), 0.0 if has_probabilities else fitted_scores.min() - 1.0)
    scores[:, fitted.classes_] = fitted_scores
    return scores


def _compute_label_scores(fitted: Any, X: np.ndarray) -> np.ndarray:
    scores = fitted.predict_proba(X) if hasattr(fitted, "predict_proba") else fitted.decision_function(X)
    if not isinstance(scores, list):
        return scores
    # One matrix per label, with a column for each value that the label took in training.
    return np.column_stack(
        [matrix[:, : len(values)] @ values for matrix, values in zip(scores, fitted.classes_)]
    )
