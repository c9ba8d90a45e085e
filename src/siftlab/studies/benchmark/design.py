"""The benchmark's design: the classifiers, metrics, sizes and rounds that the config names."""

from dataclasses import replace
from typing import Any

import numpy as np

from siftlab.core.dataset import Dataset
from siftlab.core.errors import InputError
from siftlab.core.tags import TargetType
from siftlab.core.target import Target
from siftlab.evaluation.design import Design
from siftlab.evaluation.method import build_from_config
from siftlab.evaluation.protocols import CROSS_VALIDATION
from siftlab.metrics.scoring import get_metric
from siftlab.model_selection.adapter import SelectionResult
from siftlab.model_selection.evaluators import Evaluator
from siftlab.model_selection.fold import Fold
from siftlab.model_selection.models import make_estimator_model, make_model
from siftlab.model_selection.records import RecordKey, Records
from siftlab.model_selection.task import Task
from siftlab.studies.benchmark.settings import (
    NOISE_PREFIX,
    get_size_method,
    resolve_setting,
    resolve_table_size,
)
from siftlab.studies.declaration import Settings

# The metric of a row in scores.csv that marks a method as having received its target as classes.
TARGET_AS_CLASSES = "target_as_classes"


def build_design(dataset: Dataset, task: Task, settings: Settings, seed: int) -> Design:
    target_type = task.target.target_type
    if dataset.positive is not None and dataset.y.nunique() == 2:
        task = replace(
            task, target=Target.from_values((dataset.y.astype(str) == dataset.positive).to_numpy())
        )
    if settings["noise_features"]:
        task = _inject_noise(task, settings["noise_features"], seed)
    classifiers = resolve_setting(settings, "classifiers", target_type)
    evaluators = [_build_evaluator(entry, settings, target_type, seed) for entry in classifiers]
    if len({evaluator.name for evaluator in evaluators}) < len(evaluators):
        raise InputError("Two classifiers have the same name; give one of them a `name`.")
    sizes = list(settings["sizes"])
    if "reference_size" in settings or not get_size_method(settings):
        table_size = resolve_table_size(settings, dataset.X.shape[1], settings.get("reference_size"))
        if table_size not in {min(size, len(task.table.names)) for size in sizes}:
            sizes.append(table_size)
    return Design(task, {"nested": CROSS_VALIDATION}, evaluators, sizes, rounds=settings["rounds"])


class _BenchmarkEvaluator(Evaluator):
    def record_result(self, records: Records, key: RecordKey, fold: Fold, selection: SelectionResult) -> None:
        size, scores = self.score(fold, selection)
        if selection.statistics.get(TARGET_AS_CLASSES):
            scores[TARGET_AS_CLASSES] = 1
        records.add_scores(key, size, scores)


def _build_evaluator(
    entry: str | dict[str, Any], settings: Settings, target_type: TargetType, seed: int
) -> Evaluator:
    metrics = [get_metric(name, target_type) for name in resolve_setting(settings, "metrics", target_type)]
    if isinstance(entry, str) and "." not in entry:
        return _BenchmarkEvaluator(entry, make_model(entry, target_type, seed), metrics, cache_key=entry)
    if isinstance(entry, str):
        entry = {"estimator": entry}
    name = entry.get("name", entry["estimator"].rpartition(".")[2])
    cache_key = repr((entry, settings.get("code", {}).get(entry["estimator"])))
    return _BenchmarkEvaluator(name, make_estimator_model(build_from_config(entry, seed)), metrics, cache_key)


def _inject_noise(task: Task, n_columns: int, seed: int) -> Task:
    """Insert row-permuted copies of random features, which have their distributions but no information."""
    rng = np.random.default_rng(seed)
    n_original = len(task.table.names)
    table = task.table.take_columns(np.r_[:n_original, rng.integers(n_original, size=n_columns)])
    values = table.values.copy()
    values[:, n_original:] = rng.permuted(values[:, n_original:], axis=0)
    names = (*task.table.names, *(f"{NOISE_PREFIX}{number}" for number in range(1, n_columns + 1)))
    # At random positions, so that neither a streaming method nor a tie-break by index favors the originals.
    positions = np.r_[:n_original, rng.uniform(-1, n_original, n_columns)]
    table = replace(table, values=values, names=names).take_columns(np.argsort(positions, kind="stable"))
    return replace(task, table=table)
