"""The fuzzy study's design: three classifiers score each subset by accuracy."""

from functools import partial

from siftlab.core.dataset import Dataset
from siftlab.core.tags import TargetType
from siftlab.evaluation.design import Design
from siftlab.evaluation.protocols import CROSS_VALIDATION, Protocol
from siftlab.model_selection.evaluators import BaseEvaluator, Evaluator
from siftlab.model_selection.matlab_classifiers import (
    MatlabNaiveBayesEvaluator,
    MatlabNeighborsEvaluator,
    MatlabTreeEvaluator,
)
from siftlab.model_selection.splitter import Split, make_splits
from siftlab.model_selection.task import Task
from siftlab.studies.declaration import Settings


def build_design(dataset: Dataset, task: Task, settings: Settings, seed: int) -> Design:
    paper_protocol = Protocol(partial(_make_repeated_splits, settings["repeats"]), is_optimistic=True)
    return Design(
        task,
        {"paper": paper_protocol, "nested": CROSS_VALIDATION},
        _build_evaluators(task, settings, seed),
        max_tuning_rows=settings.get("tuning_rows"),
    )


def _make_repeated_splits(
    n_repeats: int, task: Task, n_folds: int, n_train: int | None, seed: int
) -> list[Split]:
    """Return the folds of all repeats, one repeat after another. No two seeds share a repeat."""
    seeds = [(seed * n_repeats + repeat) % 2**32 for repeat in range(n_repeats)]
    return [split for repeat_seed in seeds for split in make_splits(task, n_folds, repeat_seed)]


def _build_evaluators(task: Task, settings: Settings, seed: int) -> list[BaseEvaluator]:
    if settings["classifiers"] == "matlab" and task.weights is None:  # these do not train with weights
        return [
            MatlabTreeEvaluator(min_samples_leaf=settings["leaf_size"]),
            MatlabNaiveBayesEvaluator(),
            MatlabNeighborsEvaluator(settings["neighbours"]),
        ]
    params_by_classifier = {
        "CART": {"min_samples_leaf": settings["leaf_size"]},
        "NB": {},
        "kNN": {"neighbours": settings["neighbours"]},
    }
    return [
        Evaluator.from_name(name, ["accuracy"], TargetType.CLASSIFICATION, seed, **params)
        for name, params in params_by_classifier.items()
    ]
