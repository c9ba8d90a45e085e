"""Cross-validated scores of a selector's subsets, beside all features, random subsets and no features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit
from threadpoolctl import threadpool_limits

from siftlab.core.tags import TargetType
from siftlab.evaluation.reference_models import bind_reference_models
from siftlab.metrics.multilabel import HIGHER_IS_BETTER
from siftlab.metrics.scoring import Prediction, get_metric
from siftlab.model_selection.adapter import (
    SelectionResult,
    clone_with_seed,
    fit_selector,
    get_estimator_tags,
    get_size_parameter,
    seed_global_generators,
)
from siftlab.model_selection.fold import Fold
from siftlab.model_selection.inference import compute_covariance_p_value
from siftlab.model_selection.splitter import Split
from siftlab.model_selection.task import Task
from siftlab.stats.paired import compute_variance_factor

CONTROLS = ("all", "random", "none")
METRICS = {  # the first is the primary metric
    TargetType.CLASSIFICATION: ["balanced_accuracy", "roc_auc"],
    TargetType.REGRESSION: ["r2"],
    TargetType.MULTILABEL: [*HIGHER_IS_BETTER, "macro_auc"],
}

type SubsetName = str | int  # "chosen", one of CONTROLS, or the size of a point on the curve


class FoldResult(NamedTuple):
    selected: np.ndarray
    records: list[dict[str, Any]]  # subset, model, fold, features and each metric
    prediction_ranks: np.ndarray  # of the chosen subset, summed over the models


def fit_reproducibly(selector: Any, task: Task, size: int | None = None, seed: int = 0) -> SelectionResult:
    """Call `fit_selector`, with the same result in any process and on any number of cores."""
    seed_global_generators(seed)
    with threadpool_limits(1):
        return fit_selector(clone_with_seed(selector, seed), task, size, keep_estimator=True)


@dataclass(frozen=True)
class SubsetScorer:
    """Repeats the selection on a fold's training rows, and scores it.

    `size` is that of the subset named "chosen", or None if the selector decides it. `class_totals` is the
    weight of each class in the test rows of all `n_folds` folds.
    """

    selector: Any
    size: int | None
    subsets: Sequence[SubsetName]
    class_totals: np.ndarray | None
    n_folds: int
    seed: int

    def __call__(self, fold: Fold) -> FoldResult:
        n_features = len(fold.task.table.names)
        curve_sizes = [name for name in self.subsets if isinstance(name, int)]
        selections = self._select_at_sizes(fold.train, [self.size, *curve_sizes])
        chosen = selections[self.size]
        # Consecutive folds take consecutive runs of one permutation, so together they sample features evenly.
        permutation = np.roll(
            np.random.default_rng(self.seed).permutation(n_features), -fold.index * len(chosen)
        )
        subsets: dict[Any, np.ndarray] = {
            "chosen": chosen,
            "all": np.arange(n_features),
            "random": permutation[: len(chosen)],
            "none": np.arange(0),
        }
        subsets |= selections
        return self.score_subsets(fold, {name: subsets[name] for name in self.subsets})

    def score_subsets(self, fold: Fold, subsets: Mapping[SubsetName, np.ndarray]) -> FoldResult:
        predictors = bind_reference_models(fold, self.seed)
        predictions: dict[frozenset[int], dict[str, Prediction]] = {}
        records = []
        with threadpool_limits(1):
            for name, indices in subsets.items():
                key = frozenset(indices.tolist())
                if key not in predictions:
                    predictions[key] = {model: predict(indices) for model, predict in predictors.items()}
                for model, prediction in predictions[key].items():
                    labels = {"subset": name, "model": model, "fold": fold.index, "features": len(indices)}
                    records.append(labels | self._compute_metrics(fold.test, prediction))
        chosen = next(iter(subsets.values()))
        ranks = [
            pd.DataFrame(prediction.values if prediction.scores is None else prediction.scores).rank(pct=True)
            for prediction in predictions[frozenset(chosen.tolist())].values()
        ]
        return FoldResult(chosen, records, np.sum(ranks, axis=0))

    def _select_at_sizes(self, train: Task, sizes: list[int | None]) -> dict[int | None, np.ndarray]:
        def select_indices(size: int | None) -> np.ndarray:
            return np.asarray(fit_reproducibly(self.selector, train, size, self.seed).indices)

        if (train.target.values == train.target.values[0]).all():  # as the start of a series may be
            ranking = np.arange(0)
        elif get_size_parameter(self.selector) is None:
            ranking = select_indices(None)
        elif get_estimator_tags(self.selector).nested_subsets and None not in sizes:
            ranking = select_indices(max(size or 0 for size in sizes))
        else:
            return {size: select_indices(size) for size in sizes}
        return {size: ranking[:size] for size in sizes}

    def _compute_metrics(self, test: Task, prediction: Prediction) -> dict[str, float]:
        target_type = test.target.target_type
        scores = {
            name: float(get_metric(name, target_type).compute(test.target, prediction, test.weights))
            for name in METRICS[target_type]
        }
        if self.class_totals is not None:
            # The fold's part of the pooled balanced accuracy. Its own would ignore the classes that it lacks.
            is_correct = prediction.values == test.target.values
            recall_sum = (is_correct * test.row_weights / self.class_totals[test.target.values]).sum()
            scores["balanced_accuracy"] = float(
                self.n_folds * recall_sum / np.count_nonzero(self.class_totals)
            )
        return scores


def compute_class_totals(task: Task, splits: Sequence[Split]) -> np.ndarray | None:
    if task.target.classes is None:
        return None
    test_rows = np.concatenate([test for _, test in splits])
    return np.bincount(task.target.values[test_rows], task.row_weights[test_rows])


def compute_selection_p_value(task: Task, splits: Sequence[Split], results: Sequence[FoldResult]) -> float:
    """Test whether the ranks of the held-out predictions covary with the target."""
    target = task.target
    if target.target_type == TargetType.REGRESSION:
        outcomes = pd.DataFrame(target.values).rank(pct=True).to_numpy()
    elif target.classes is not None:
        outcomes = target.values[:, None] == np.arange(len(target.classes))
    else:
        outcomes = target.values
    return compute_covariance_p_value(
        task, splits, outcomes.astype(float), [result.prediction_ranks for result in results]
    )


class SubsetScores:
    """The scores of all folds, indexed by subset, model and fold."""

    def __init__(self, results: Sequence[FoldResult], target_type: TargetType) -> None:
        self.frame = pd.DataFrame([record for result in results for record in result.records])
        self.metrics = METRICS[target_type]
        self.primary_metric = self.metrics[0]
        # Average precision ranks the labels within a row, so it misses an effect on all labels together.
        if target_type == TargetType.MULTILABEL:
            gain, margin = self.compare_subsets("chosen", "none")
            if not gain > (margin if np.isfinite(margin) else 0):
                self.primary_metric = "macro_auc"

    def get_fold_scores(self, subset: SubsetName) -> pd.Series:
        """Return the primary metric in each fold, for the model that scores best with this subset."""
        scores = self.frame[self.frame.subset == subset].pivot(
            index="fold", columns="model", values=self.primary_metric
        )
        return scores[scores.mean().fillna(-np.inf).idxmax()]

    def compare_subsets(self, first: SubsetName, second: SubsetName) -> tuple[float, float]:
        """Return the mean score difference, and the half-width of its corrected 95% interval."""
        differences = (self.get_fold_scores(first) - self.get_fold_scores(second)).dropna()
        count = len(differences)
        if count < 2:
            return float(differences.mean()), np.inf
        standard_error = differences.std() * np.sqrt(compute_variance_factor(count, count))
        return float(differences.mean()), float(stdtrit(count - 1, 0.975) * standard_error)

    def compute_means(self) -> pd.DataFrame:
        """Return a row for "chosen" and each control, and a column for each model and metric."""
        named = self.frame[self.frame.subset.isin(["chosen", *CONTROLS])]
        means = named.groupby(["subset", "model"], sort=False).mean()
        models = means.index.unique("model")
        columns = {"features": means.features.xs(models[0], level="model")}
        for metric in self.metrics:
            for model in models:
                columns[f"{model}_{metric}" if len(models) > 1 else metric] = means[metric].xs(
                    model, level="model"
                )
        return pd.DataFrame(columns)

    def compute_curve(self) -> pd.DataFrame:
        """Return the mean primary metric and its standard error, by mean number of features."""
        points = []
        for subset, records in self.frame.groupby("subset", sort=False):
            if subset not in CONTROLS:
                scores = self.get_fold_scores(subset)
                points.append((records.features.mean(), scores.mean(), scores.sem()))
        curve = pd.DataFrame(points, columns=["features", "score", "standard_error"])
        return curve.drop_duplicates("features").sort_values("features", ignore_index=True)
