"""One method on one training set: its subset sizes, its grid search and its final selections."""

from collections import defaultdict
from collections.abc import Iterator, MutableMapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from siftlab.core.errors import InputError
from siftlab.evaluation.design import Design
from siftlab.evaluation.fit_cache import FitCache
from siftlab.evaluation.method import Method
from siftlab.model_selection.adapter import SelectionResult, clone_with_seed, get_size_parameter
from siftlab.model_selection.evaluators import BaseEvaluator
from siftlab.model_selection.fold import Fold
from siftlab.model_selection.grid_search import GridScores, refit_best_point, score_grid
from siftlab.model_selection.records import ALL_ROWS
from siftlab.model_selection.splitter import Split, make_splits
from siftlab.model_selection.task import Task


@dataclass(frozen=True)
class TrainingSet:
    """The rows of one selection. An optimistic protocol gives `outer_splits`, which tune the grid."""

    task: Task
    protocol: str
    split_seed: int
    fold_index: int
    outer_splits: Sequence[Split] | None = None


@dataclass(frozen=True)
class Outcome:
    """The selection that one evaluator scores, and the parameters that produced it."""

    evaluator: BaseEvaluator
    params: dict[str, Any]
    selection: SelectionResult
    grid_scores: GridScores | None


class MethodSearch:
    def __init__(
        self,
        design: Design,
        method: Method,
        training_set: TrainingSet,
        seed: int,
        cache: MutableMapping[Any, Any],
    ) -> None:
        self.design = design
        self.method = method
        self.training_set = training_set
        self.points = method.list_grid_points()
        fold_index = training_set.fold_index
        # A seed for each fold makes the folds of a randomized method independent draws.
        fold_seed = seed if fold_index == ALL_ROWS else (1000 * seed + fold_index) % 2**32
        estimator = clone_with_seed(method.build_estimator(fold_seed), fold_seed)
        self.size_parameter = get_size_parameter(estimator)
        cache_key = training_set.protocol, training_set.split_seed, seed, fold_index
        self.fits = FitCache(estimator, self.points, fold_seed, cache, cache_key)

    def iter_outcomes(self, reference_scores: pd.DataFrame | None) -> Iterator[Outcome]:
        """Yield a selection for each size and evaluator. The largest is first, as its ranking is reused."""
        for size, evaluators in self._list_sizes(reference_scores):
            size_params = {str(self.size_parameter): size} if size and len(self.design.sizes) > 1 else {}
            refit = partial(self._refit_point, size)
            if len(self.points) == 1:
                for evaluator in evaluators:
                    yield Outcome(evaluator, self.points[0] | size_params, refit(0), None)
                continue
            for evaluator, grid_scores in zip(evaluators, self._score_grid(size, evaluators)):
                point_index, selection = refit_best_point(grid_scores, refit)
                yield Outcome(evaluator, self.points[point_index] | size_params, selection, grid_scores)

    def _list_sizes(
        self, reference_scores: pd.DataFrame | None
    ) -> list[tuple[int | None, list[BaseEvaluator]]]:
        method, evaluators = self.method, list(self.design.evaluators)
        has_fixed_size = self.size_parameter in method.params or self.size_parameter in method.grid
        if reference_scores is not None:
            if has_fixed_size:
                raise InputError(f"{method.name} has both size_from and a {self.size_parameter}; remove one.")
            return self._list_reference_sizes(reference_scores)
        if has_fixed_size or self.size_parameter is None or not self.design.sizes:
            return [(None, evaluators)]
        n_features = len(self.training_set.task.table.names)
        sizes = {min(size, n_features) for size in self.design.sizes}
        return [(size, evaluators) for size in sorted(sizes, reverse=True)]

    def _list_reference_sizes(self, scores: pd.DataFrame) -> list[tuple[int | None, list[BaseEvaluator]]]:
        """Return the sizes of the `size_from` method, whose grid point and size depend on the evaluator."""
        training_set = self.training_set
        scores = scores[(scores.protocol == training_set.protocol) & (scores.seed == training_set.split_seed)]
        if training_set.fold_index != ALL_ROWS:
            scores = scores[scores.fold == training_set.fold_index]
        scores = scores[~scores.metric.str.match("grid_|curve_")]
        evaluators_by_size = defaultdict(list)
        for evaluator in self.design.evaluators:
            for size in scores.n_features[scores.classifier == evaluator.name].unique().tolist():
                evaluators_by_size[size].append(evaluator)
        return [(size, evaluators_by_size[size]) for size in sorted(evaluators_by_size, reverse=True)]

    def _score_grid(self, size: int | None, evaluators: list[BaseEvaluator]) -> list[GridScores]:
        task, outer_splits = self.training_set.task, self.training_set.outer_splits
        if outer_splits is not None:
            selections = self.fits.get_selections("all", task, size)
            return score_grid(lambda _: selections, task, outer_splits, evaluators, leaky=True)
        seed, n_folds, max_rows = (
            self.training_set.split_seed,
            self.design.inner_folds,
            self.design.max_tuning_rows,
        )
        if max_rows is not None and len(task) > max_rows:
            task = task.take_rows(np.sort(np.random.default_rng(seed).permutation(len(task))[:max_rows]))

        def select_candidates(fold: Fold) -> list[SelectionResult]:
            return self.fits.get_selections((fold.index, n_folds), fold.train, size)

        return score_grid(select_candidates, task, make_splits(task, n_folds, seed), evaluators)

    def _refit_point(self, size: int | None, point_index: int) -> SelectionResult:
        if self.training_set.outer_splits is not None:
            return self.fits.get_selections("all", self.training_set.task, size)[point_index]
        return self.fits.get_selections("all", self.training_set.task, size, point_index)[0]
