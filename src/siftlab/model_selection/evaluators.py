"""Evaluators score a selection: a model is trained on the selected features, and metrics rate it."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import MutableMapping, Sequence
from copy import copy
from typing import Any, Self

import numpy as np

from siftlab.core.encoding import encode_table
from siftlab.core.tags import TargetType
from siftlab.metrics.scoring import Metric, Prediction, get_metric
from siftlab.model_selection.adapter import SelectionResult, prepare_input
from siftlab.model_selection.fold import Fold
from siftlab.model_selection.models import Model, make_model, predict_prior
from siftlab.model_selection.records import RecordKey, Records


class BaseEvaluator(ABC):
    """The interface that experiments and grid searches use. A grid search optimizes `primary_metric`."""

    name: str
    primary_metric: str
    higher_is_better = True
    cache: MutableMapping[Any, Any] | None = None  # predictions of earlier runs

    @abstractmethod
    def score(
        self, fold: Fold, selection: SelectionResult, primary_only: bool = False
    ) -> tuple[int, dict[str, float]]:
        """Return the number of features, and each metric on the fold's test rows."""

    def record_result(self, records: Records, key: RecordKey, fold: Fold, selection: SelectionResult) -> None:
        """Add the scores of a reported selection to `records`. A study's evaluator may add more."""
        records.add_scores(key, *self.score(fold, selection))

    def score_candidates(self, fold: Fold, selections: Sequence[SelectionResult]) -> list[tuple[float, int]]:
        """Return the primary metric and the size of each selection. Equal subsets are scored once."""
        keys = [
            np.sort(np.asarray(selection.indices)).tobytes() if selection.estimator is None else id(selection)
            for selection in selections
        ]
        results = {}
        for key, selection in dict(zip(keys, selections)).items():
            size, scores = self.score(fold, selection, primary_only=True)
            results[key] = scores[self.primary_metric], size
        return [results[key] for key in keys]


class Evaluator(BaseEvaluator):
    """Train a model on the selected features of the training rows, and score its test predictions.

    With a `cache_key`, which identifies the model, the predictions are stored in `cache`.
    """

    def __init__(self, name: str, model: Model, metrics: Sequence[Metric], cache_key: str = "") -> None:
        self.name = name
        self.model = model
        self.metrics = metrics
        self.cache_key = cache_key
        self.primary_metric = metrics[0].name
        self.higher_is_better = metrics[0].higher_is_better
        self._fold: Fold | None = None

    @classmethod
    def from_name(
        cls, name: str, metrics: Sequence[str], target_type: TargetType, seed: int | None = 0, **params: Any
    ) -> Self:
        model = make_model(name, target_type, seed, **params)
        return cls(name, model, [get_metric(metric, target_type) for metric in metrics])

    def score(
        self, fold: Fold, selection: SelectionResult, primary_only: bool = False
    ) -> tuple[int, dict[str, float]]:
        size, prediction = self.predict(fold, selection)
        metrics = self.metrics[:1] if primary_only else self.metrics
        test = fold.test
        return size, {
            metric.name: float(metric.compute(test.target, prediction, test.weights)) for metric in metrics
        }

    def predict(self, fold: Fold, selection: SelectionResult) -> tuple[int, Prediction]:
        """Return the number of features, and the prediction for the fold's test rows."""
        indices = selection.indices
        if indices is None:
            return self._predict_from_projection(fold, selection.estimator)
        if not len(indices):
            return 0, predict_prior(fold)
        if self._fold is not fold:  # a model's per-fold state serves every subset of the columns
            self._fold = fold
            self._predictor = self.model(fold)
        if self.cache is None or not self.cache_key:
            return len(indices), self._predictor(indices)
        arrays = [fold.train.target.values, *(table.values[:, indices] for table in fold.scaled)]
        key = self.cache_key, hashlib.sha256(b"".join(array.tobytes() for array in arrays)).digest()
        if key not in self.cache:
            self.cache[key] = self._predictor(indices)
        return len(indices), self.cache[key]

    def _predict_from_projection(self, fold: Fold, projection: Any) -> tuple[int, Prediction]:
        train, test = (
            encode_table(projection.transform(prepare_input(projection, task.table, fold.train)))
            for task in (fold.train, fold.test)
        )
        projected_fold = copy(fold)
        projected_fold.scaled = train, test
        return len(train.names), self.model(projected_fold)(np.arange(len(train.names)))
