"""Any model and metric give what scikit-learn's own pipeline and scorer give."""

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_diabetes, load_wine
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.metrics import get_scorer, log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.svm import SVC

from siftlab.core.errors import InputError
from siftlab.core.tags import TargetType
from siftlab.model_selection.adapter import SelectionResult
from siftlab.model_selection.evaluators import Evaluator
from siftlab.model_selection.fold import Fold
from siftlab.model_selection.splitter import make_splits
from siftlab.model_selection.task import Task

LOGISTIC = make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
FOR_CLASSES = {name: name for name in ("accuracy", "balanced_accuracy", "f1_macro", "matthews_corrcoef")}


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("load", "name", "pipeline", "scorers"),
    [
        (
            load_breast_cancer,
            "SVM",
            make_pipeline(MinMaxScaler(), SVC()),
            FOR_CLASSES | {"roc_auc": "roc_auc"},
        ),
        (load_breast_cancer, "logistic", LOGISTIC, {"average_precision": "average_precision", "f1": "f1"}),
        (load_wine, "logistic", LOGISTIC, {"roc_auc": "roc_auc_ovr", "log_loss": "neg_log_loss"}),
        (
            load_diabetes,
            "linear",
            make_pipeline(StandardScaler(), RidgeCV()),
            {"r2": "r2", "mean_absolute_error": "neg_mean_absolute_error"},
        ),
    ],
)
def test_evaluator_agrees_with_scikit_learn(load, name, pipeline, scorers, weighted):
    X, y = load(return_X_y=True)
    weights = np.random.default_rng(0).uniform(0.2, 2, len(y)) if weighted else np.ones(len(y))
    task, columns = Task.from_data(X, y, weights=weights if weighted else None), np.array([1, 2, 4])
    train, test = make_splits(task, 3, 0)[0]
    evaluator = Evaluator.from_name(name, list(scorers), task.target.target_type)
    size, values = evaluator.score(Fold(task, (train, test)), SelectionResult(columns))
    fit_weights = {f"{pipeline.steps[-1][0]}__sample_weight": weights[train] / weights[train].mean()}
    pipeline.fit(X[train][:, columns], y[train], **fit_weights)
    for metric, (metric_name, scorer_name) in zip(evaluator.metrics, scorers.items(), strict=True):
        expected = get_scorer(scorer_name)(
            pipeline, X[test][:, columns], y[test], sample_weight=weights[test]
        )
        assert (size, values[metric_name]) == (3, pytest.approx(abs(expected), abs=1e-6))
        assert metric.higher_is_better != scorer_name.startswith("neg_")


def test_evaluator_rejects_unknown_names():
    with pytest.raises(InputError, match=r"Close names: .*f1_macro"):
        Evaluator.from_name("kNN", ["f1_marco"], TargetType.CLASSIFICATION)
    with pytest.raises(InputError, match="For a number the models are"):
        Evaluator.from_name("NB", ["r2"], TargetType.REGRESSION)


def test_log_loss_with_a_class_absent_from_the_test_rows():
    X, y = load_wine(return_X_y=True)
    train, test = np.arange(0, 178, 2), np.arange(1, 120, 2)
    result = Evaluator.from_name("logistic", ["log_loss"], TargetType.CLASSIFICATION).score(
        Fold(Task.from_data(X, y), (train, test)), SelectionResult(np.arange(3))
    )
    probabilities = LOGISTIC.fit(X[train, :3], y[train]).predict_proba(X[test, :3])
    assert result[1]["log_loss"] == pytest.approx(log_loss(y[test], probabilities, labels=[0, 1, 2]))
