"""Classifiers with the defaults of MATLAB's fitctree, fitcknn and kernel fitcnb, which many papers use.

As in those papers, category codes are scaled to [0, 1] and treated as numbers. Sample weights affect the
accuracy but not the training. Each classifier scores all subsets of a grid in one call.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import override

import numpy as np

from siftlab.core._kernels.neighbors import find_nearest_neighbors
from siftlab.core.encoding import encode_table
from siftlab.core.table import MixedTable
from siftlab.core.validation import check_counts
from siftlab.model_selection._kernels.kernel_density import compute_log_densities
from siftlab.model_selection._kernels.knn import count_votes
from siftlab.model_selection._kernels.shared_trees import predict_with_trees
from siftlab.model_selection.adapter import SelectionResult, prepare_input
from siftlab.model_selection.evaluators import BaseEvaluator
from siftlab.model_selection.fold import Fold
from siftlab.model_selection.task import Task

_NEIGHBOR_MARGIN = 7  # extra cached neighbors, so that enough are almost always in a fold's training rows
_TIE_TOLERANCE = 1e-9


class _BatchEvaluator(BaseEvaluator):
    primary_metric = "accuracy"

    @override
    def score(
        self, fold: Fold, selection: SelectionResult, primary_only: bool = False
    ) -> tuple[int, dict[str, float]]:
        [(accuracy, size)] = self.score_candidates(fold, [selection])
        return size, {"accuracy": accuracy}

    @override
    def score_candidates(self, fold: Fold, selections: Sequence[SelectionResult]) -> list[tuple[float, int]]:
        if any(selection.indices is None for selection in selections):
            return [self._score_projection(fold, selection) for selection in selections]
        masks = np.zeros((len(selections), len(fold.task.table.names)), bool)
        for mask, selection in zip(masks, selections):
            mask[selection.indices] = True
        return list(zip(self._score_masks(fold, masks).tolist(), masks.sum(axis=1).tolist()))

    def _score_projection(self, fold: Fold, selection: SelectionResult) -> tuple[float, int]:
        projection = selection.estimator
        projected = Fold(fold.task, fold.split)
        train, test = (
            encode_table(projection.transform(prepare_input(projection, task.table, fold.train)))
            for task in (fold.train, fold.test)
        )
        projected.scaled = train, test
        n_features = len(train.names)
        return float(self._score_masks(projected, np.ones((1, n_features), bool))[0]), n_features

    def _score_masks(self, fold: Fold, masks: np.ndarray) -> np.ndarray:
        """Return each subset's accuracy.

        Equal subsets are scored once; an empty one predicts the majority.
        """
        classes = fold.task.target.values
        train_rows, test_rows = fold.split
        keys = [mask.tobytes() for mask in masks]
        indices_by_key = {key: index for index, key in enumerate(keys) if masks[index].any()}
        predictions = np.full((len(masks), len(test_rows)), np.bincount(classes[train_rows]).argmax())
        if distinct := list(indices_by_key.values()):
            predictions[distinct] = self._predict_subsets(fold, classes[train_rows], masks[distinct])
        is_correct = (
            predictions[[indices_by_key.get(key, index) for index, key in enumerate(keys)]]
            == classes[test_rows]
        )
        weights = fold.task.weights
        return np.average(is_correct, axis=1, weights=None if weights is None else weights[test_rows])

    @abstractmethod
    def _predict_subsets(self, fold: Fold, y_train: np.ndarray, masks: np.ndarray) -> np.ndarray:
        """Return classes of shape (n_subsets, n_test) for `masks` of shape (n_subsets, n_features)."""


class MatlabTreeEvaluator(_BatchEvaluator):
    """An unpruned Gini tree that splits nodes of at least `min_samples_split` rows."""

    name = "CART"

    def __init__(self, min_samples_split: int = 10, min_samples_leaf: int = 1) -> None:
        check_counts(min_samples_leaf=min_samples_leaf)
        self.min_samples_leaf = int(min_samples_leaf)
        check_counts(min_samples_split=min_samples_split, minimum=2)
        self.min_samples_split = int(min_samples_split)

    @override
    def _predict_subsets(self, fold: Fold, y_train: np.ndarray, masks: np.ndarray) -> np.ndarray:
        columns = np.flatnonzero(masks.any(axis=0))
        X_train, X_test = (_to_numbers(table, columns) for table in fold.scaled)
        return predict_with_trees(
            X_train, y_train, X_test, masks[:, columns], self.min_samples_split, self.min_samples_leaf
        )


class MatlabNaiveBayesEvaluator(_BatchEvaluator):
    """Naive Bayes with a Gaussian kernel density for every column and class."""

    name = "NB"

    @override
    def _predict_subsets(self, fold: Fold, y_train: np.ndarray, masks: np.ndarray) -> np.ndarray:
        columns = np.flatnonzero(masks.any(axis=0))
        train, test = (np.ascontiguousarray(_to_numbers(table, columns).T) for table in fold.scaled)
        test_order = test.argsort(axis=1)
        classes, class_sizes = np.unique(y_train, return_counts=True)
        indicators = masks[:, columns].astype(float)
        log_posteriors = np.empty((len(classes), len(masks), test.shape[1]))
        for index, class_code in enumerate(classes):
            class_columns = np.sort(train.compress(y_train == class_code, axis=1), axis=1)
            log_densities = compute_log_densities(
                class_columns, _compute_bandwidths(class_columns), test, test_order
            )
            log_posteriors[index] = indicators @ log_densities + np.log(class_sizes[index])
        # The tolerance keeps the processor's order of summation from deciding a tie.
        return classes[(log_posteriors >= log_posteriors.max(axis=0) - _TIE_TOLERANCE).argmax(axis=0)]


class MatlabNeighborsEvaluator(_BatchEvaluator):
    """A vote of the nearest rows by Euclidean distance.

    Ties go to the lower row index and the lower class.
    """

    name = "kNN"

    def __init__(self, n_neighbors: int = 1) -> None:
        check_counts(neighbours=n_neighbors)
        self.n_neighbors = int(n_neighbors)
        self._cached_task: Task | None = None
        self._cached_neighbors: dict[bytes, np.ndarray] = {}

    @override
    def _predict_subsets(self, fold: Fold, y_train: np.ndarray, masks: np.ndarray) -> np.ndarray:
        task = fold.task
        train_rows, test_rows = fold.split
        predictions = np.empty((len(masks), len(test_rows)), int)
        is_resolved = np.zeros(predictions.shape, bool)
        if fold.leaky and len(task) > self.n_neighbors + _NEIGHBOR_MARGIN:
            # All folds share one scaling, so one neighbor search on all rows serves them all.
            neighbors = np.array([self._get_neighbors(task, mask)[test_rows] for mask in masks])
            is_train = np.isin(np.arange(len(task)), train_rows)[neighbors]
            is_voter = is_train & (is_train.cumsum(axis=2) <= self.n_neighbors)
            is_resolved = is_voter.sum(axis=2) == self.n_neighbors
            voter_classes = task.target.values[neighbors[is_voter & is_resolved[..., None]]].reshape(
                -1, self.n_neighbors
            )
            votes = (voter_classes[..., None] == np.arange(y_train.max() + 1)).sum(axis=1)
            predictions[is_resolved] = votes.argmax(axis=1)
        if is_resolved.all():
            return predictions
        X_train, X_test = (_to_numbers(table, slice(None)) for table in fold.scaled)
        train_columns = np.ascontiguousarray(X_train.T)
        caps = np.full(len(train_columns), np.inf)
        for index in np.flatnonzero(~is_resolved.all(axis=1)):
            rows = ~is_resolved[index]
            queries = np.ascontiguousarray(X_test[rows])
            votes = count_votes(
                train_columns, queries, caps, np.flatnonzero(masks[index]), y_train, self.n_neighbors
            )
            predictions[index, rows] = votes.argmax(axis=1)
        return predictions

    def _get_neighbors(self, task: Task, mask: np.ndarray) -> np.ndarray:
        if self._cached_task is not task:
            self._cached_task = task
            self._cached_neighbors = {}
        key = mask.tobytes()
        if key not in self._cached_neighbors:
            points = np.ascontiguousarray(_to_numbers(task.scaled, np.flatnonzero(mask)))
            self._cached_neighbors[key], _ = find_nearest_neighbors(
                points, self.n_neighbors + _NEIGHBOR_MARGIN
            )
        return self._cached_neighbors[key]


def _to_numbers(table: MixedTable, columns: np.ndarray | slice) -> np.ndarray:
    """Return columns of a scaled table, with category codes divided by the largest code."""
    max_codes = np.array(
        [1 if categories is None else max(len(categories) - 1, 1) for categories in table.categories]
    )
    return table.values[:, columns] / max_codes[columns]


def _compute_bandwidths(sorted_columns: np.ndarray) -> np.ndarray:
    """Return the default bandwidth of MATLAB's ksdensity for each sorted row of values.

    That is Silverman's rule on the median absolute deviation, or on the range if that is 0, or else 1.
    """
    n_samples = sorted_columns.shape[1]
    middle = [(n_samples - 1) // 2, n_samples // 2]
    medians = sorted_columns[:, middle].mean(axis=1, keepdims=True)
    deviations = np.sort(np.abs(sorted_columns - medians), axis=1)[:, middle].mean(axis=1) / 0.6745
    deviations = np.where(deviations > 0, deviations, sorted_columns[:, -1] - sorted_columns[:, 0])
    return np.where(deviations > 1e-100, deviations * (4 / (3 * n_samples)) ** 0.2, 1.0)
