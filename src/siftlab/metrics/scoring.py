"""Metrics by name: any scikit-learn scorer, and the five multi-label metrics."""

import difflib
import pkgutil
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
lazy from sklearn.metrics import get_scorer, get_scorer_names

from siftlab.core.errors import InputError
from siftlab.core.tags import TargetType
from siftlab.core.target import Target
from siftlab.metrics.multilabel import HIGHER_IS_BETTER, evaluate


@dataclass(frozen=True)
class Prediction:
    """A model's output for the test rows. `values` is encoded like `Target.values`.

    `scores` has shape (n_samples, n_classes or n_labels), and holds probabilities if the model has them.
    """

    values: np.ndarray
    scores: np.ndarray | None = None
    multilabel_metrics: dict[str, float] = field(default_factory=dict)  # cached, as all five share one sort

    @classmethod
    def from_probabilities(cls, probabilities: np.ndarray) -> Self:
        return cls(probabilities.argmax(axis=1), probabilities)


@dataclass(frozen=True)
class Metric:
    """`compute(target, prediction, weights)` returns NaN where the test rows leave the metric undefined."""

    name: str
    compute: Callable[[Target, Prediction, np.ndarray | None], float]
    higher_is_better: bool = True


def get_metric(name: str, target_type: TargetType) -> Metric:
    """Look up a scikit-learn scorer's name, with or without `neg_`, or the import path of a scorer."""
    if target_type == TargetType.MULTILABEL and name in HIGHER_IS_BETTER:
        return Metric(name, partial(_compute_multilabel_metric, name), HIGHER_IS_BETTER[name])
    if target_type == TargetType.MULTILABEL and name == "macro_auc":
        return Metric(name, _compute_macro_auc)
    if target_type == TargetType.CLASSIFICATION and name in _CLASSIFICATION_METRICS:
        return Metric(name, _CLASSIFICATION_METRICS[name])
    if "." in name:
        return Metric(name, partial(_compute_with_scorer, pkgutil.resolve_name(name), 1))
    scorer_names = get_scorer_names()
    if name in scorer_names:
        return Metric(name, partial(_compute_with_scorer, get_scorer(name), 1))
    if f"neg_{name}" in scorer_names:
        return Metric(
            name, partial(_compute_with_scorer, get_scorer(f"neg_{name}"), -1), higher_is_better=False
        )
    close_names = difflib.get_close_matches(name, [*scorer_names, *HIGHER_IS_BETTER])
    raise InputError(f"There is no metric {name!r}. Close names: {', '.join(close_names) or 'none'}.")


def _compute_accuracy(target: Target, prediction: Prediction, weights: np.ndarray | None) -> float:
    is_correct = prediction.values == target.values
    return is_correct.mean() if weights is None else np.average(is_correct, weights=weights)


def _compute_balanced_accuracy(target: Target, prediction: Prediction, weights: np.ndarray | None) -> float:
    weights = np.ones(len(target)) if weights is None else weights
    class_weights = np.bincount(target.values, weights)
    correct_weights = np.bincount(target.values, weights * (prediction.values == target.values))
    is_present = class_weights > 0
    return float(np.mean(correct_weights[is_present] / class_weights[is_present]))


def _compute_roc_auc(target: Target, prediction: Prediction, weights: np.ndarray | None) -> float:
    """Return the one-vs-rest AUC, averaged over the classes in the test rows."""
    weights = np.ones(len(target)) if weights is None else weights
    classes = np.unique(target.values[weights > 0])
    if prediction.scores is None or len(classes) < 2:
        return np.nan
    areas = []
    for class_index in classes[-1:] if prediction.scores.shape[1] == 2 else classes:
        score_ranks = np.unique(prediction.scores[:, class_index], return_inverse=True)[1]
        positives = np.bincount(score_ranks, weights * (target.values == class_index))
        negatives = np.bincount(score_ranks, weights * (target.values != class_index))
        negatives_below = negatives.cumsum() - negatives / 2  # a tie counts half
        areas.append((positives * negatives_below).sum() / (positives.sum() * negatives.sum()))
    return float(np.mean(areas))


def _compute_macro_auc(target: Target, prediction: Prediction, weights: np.ndarray | None) -> float:
    """Return the mean AUC of the labels that vary in the test rows."""
    areas = []
    for label, scores in zip(target.values.T, np.asarray(prediction.scores).T):
        label_prediction = Prediction(label, np.column_stack([-scores, scores]))
        areas.append(_compute_roc_auc(Target(label, TargetType.CLASSIFICATION), label_prediction, weights))
    return float(pd.Series(areas).mean())


# scikit-learn's input checks take longer than a small fit, and its AUC fails if a fold lacks a class.
_CLASSIFICATION_METRICS = {
    "accuracy": _compute_accuracy,
    "balanced_accuracy": _compute_balanced_accuracy,
    "roc_auc": _compute_roc_auc,
}


def _compute_multilabel_metric(
    name: str, target: Target, prediction: Prediction, weights: np.ndarray | None
) -> float:
    if not prediction.multilabel_metrics:
        prediction.multilabel_metrics.update(evaluate(target, prediction.scores, prediction.values, weights))
    return prediction.multilabel_metrics[name]


def _compute_with_scorer(
    scorer: Any, sign: int, target: Target, prediction: Prediction, weights: np.ndarray | None
) -> float:
    absent_classes = np.array([], int)
    if target.classes is not None:
        absent_classes = np.setdiff1d(np.arange(len(target.classes)), target.values)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # a never-predicted class scores 0
        try:
            return sign * _call_scorer(scorer, target.target_type, target.values, prediction, weights)
        except ValueError:
            if not len(absent_classes):
                raise
        # A probability metric requires every class in y, so append a zero-weight row for each absent one.
        n_absent = len(absent_classes)
        rows = np.append(np.arange(len(target)), np.zeros(n_absent, int))
        weights = np.append(np.ones(len(target)) if weights is None else weights, np.zeros(n_absent))
        padded = Prediction(prediction.values[rows], np.asarray(prediction.scores)[rows])
        return sign * _call_scorer(
            scorer, target.target_type, np.append(target.values, absent_classes), padded, weights
        )


def _call_scorer(
    scorer: Any, target_type: TargetType, y: np.ndarray, prediction: Prediction, weights: np.ndarray | None
) -> float:
    estimator_class = (
        _PrecomputedRegressor if target_type == TargetType.REGRESSION else _PrecomputedClassifier
    )
    score_params = {} if weights is None else {"sample_weight": weights}
    return scorer(estimator_class(prediction), np.empty((len(y), 0)), y, **score_params)


class _PrecomputedEstimator(BaseEstimator):
    """Presents a Prediction as the fitted estimator that a scorer expects."""

    def __init__(self, prediction: Prediction) -> None:
        self.prediction = prediction

    def predict(self, X: Any) -> np.ndarray:
        return self.prediction.values


class _PrecomputedRegressor(RegressorMixin, _PrecomputedEstimator):
    pass


class _PrecomputedClassifier(ClassifierMixin, _PrecomputedEstimator):
    @property
    def classes_(self) -> np.ndarray:
        return np.arange(np.asarray(self.prediction.scores).shape[1])

    def predict_proba(self, X: Any) -> np.ndarray | None:
        return self.prediction.scores
