"""CART, naive Bayes and k-nearest neighbors, bound to one fold and called with subsets of its columns.

A grid search scores thousands of subsets on the same fold, so per-column work is cached.
"""

from abc import ABC, abstractmethod
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_random_state
lazy from sklearn.tree import DecisionTreeClassifier

from siftlab.core.validation import MAX_CELLS, check_counts, check_limit
from siftlab.metrics.scoring import Prediction
from siftlab.model_selection._kernels.cart import SortedColumns, compute_leaf_counts
from siftlab.model_selection._kernels.knn import count_votes
from siftlab.model_selection.fold import Fold


def list_classifiers(seed: int | None) -> dict[str, Any]:
    """Return the classifiers by short name."""
    return {
        "CART": partial(TreeClassifier, seed=seed),
        "NB": NaiveBayesClassifier,
        "kNN": NeighborsClassifier,
    }


class _FoldClassifier(ABC):
    def __init__(self, fold: Fold) -> None:
        train, test = fold.scaled
        self.X_train = train.values
        self.X_test = test.values
        self.is_nominal = train.nominal
        # The training rows may lack some of the task's classes.
        self.training_classes, self.y_train = np.unique(fold.train.target.values, return_inverse=True)
        self.n_classes = len(np.asarray(fold.train.target.classes))
        self.weights = fold.train.weights

    def __call__(self, columns: np.ndarray) -> Prediction:
        scores = self._compute_class_scores(np.sort(columns))
        probabilities = np.zeros((len(scores), self.n_classes))
        probabilities[:, self.training_classes] = scores / scores.sum(axis=1, keepdims=True)
        return Prediction.from_probabilities(probabilities)

    @abstractmethod
    def _compute_class_scores(self, columns: np.ndarray) -> np.ndarray:
        """Return unnormalized probabilities of shape (n_test, n_training_classes)."""


class TreeClassifier(_FoldClassifier):
    """The tree that scikit-learn's DecisionTreeClassifier grows.

    Categories are one-hot encoded in order of first appearance, so their names affect no split and no tie.
    """

    def __init__(self, fold: Fold, seed: int | None = 0, min_samples_leaf: int = 1) -> None:
        super().__init__(fold)
        check_counts(min_samples_leaf=min_samples_leaf)
        self.seed = seed
        self.min_samples_leaf = int(min_samples_leaf)
        self._rng_state = int(check_random_state(seed).randint(2**31 - 1))
        self._encoded_columns: dict[int, SortedColumns] = {}

    def _compute_class_scores(self, columns: np.ndarray) -> np.ndarray:
        parts = []
        n_cells = 0
        for column in columns.tolist():
            if column not in self._encoded_columns:
                self._encoded_columns[column] = self._encode_column(column, n_cells)
            parts.append(self._encoded_columns[column])
            n_cells += parts[-1].train.size
        inputs = SortedColumns(*map(np.concatenate, zip(*parts)))
        if self.weights is None:
            return compute_leaf_counts(inputs, self.y_train, self.min_samples_leaf, self._rng_state)
        # Sums of weights round differently in another order, so only scikit-learn reproduces its ties.
        tree = DecisionTreeClassifier(random_state=self.seed, min_samples_leaf=self.min_samples_leaf)
        return tree.fit(inputs.train.T, self.y_train, self.weights).predict_proba(inputs.test.T)

    def _encode_column(self, column: int, n_previous_cells: int) -> SortedColumns:
        train = self.X_train[:, column]
        test = self.X_test[:, column]
        if not self.is_nominal[column]:
            return SortedColumns.from_values(train[None], test[None])
        codes = pd.unique(train)[:, None]
        if len(codes) == 2:
            codes = codes[:1]
        check_limit("CART", n_previous_cells + len(codes) * len(train), MAX_CELLS, "cells")
        return SortedColumns.from_values(train == codes, test == codes)


class NeighborsClassifier(_FoldClassifier):
    """A majority vote of the nearest rows by Euclidean distance, in which a nominal mismatch counts 1."""

    def __init__(self, fold: Fold, neighbours: int = 3) -> None:
        super().__init__(fold)
        check_counts(neighbours=neighbours)
        self.n_neighbors = neighbours
        self._caps = np.where(self.is_nominal, 1.0, np.inf)
        self._train_columns = self.X_train.T.copy()
        self._test_rows = self.X_test.copy()

    def _compute_class_scores(self, columns: np.ndarray) -> np.ndarray:
        columns = columns.astype(np.intp)
        return count_votes(
            self._train_columns, self._test_rows, self._caps, columns, self.y_train, self.n_neighbors
        )


class NaiveBayesClassifier(_FoldClassifier):
    """Naive Bayes, Gaussian for numeric columns and categorical for nominal ones.

    As in Weka, a standard deviation is at least a sixth of the mean spacing of the column's distinct values.
    Without that floor, a column that is constant within a class would dominate all others.
    """

    def __init__(self, fold: Fold) -> None:
        super().__init__(fold)
        weights = np.ones(len(self.X_train)) if self.weights is None else self.weights / self.weights.mean()
        is_in_class = self.y_train == np.arange(len(self.training_classes))[:, None]
        self._class_weights = is_in_class * np.maximum(weights, 1e-12)  # (n_training_classes, n_train)
        self._log_prior = np.log(self._class_weights.sum(axis=1))
        self._log_likelihoods: dict[int, np.ndarray] = {}

    def _compute_class_scores(self, columns: np.ndarray) -> np.ndarray:
        log_posterior = np.tile(self._log_prior, (len(self.X_test), 1))
        for column in columns.tolist():
            if column not in self._log_likelihoods:
                compute = self._compute_categorical if self.is_nominal[column] else self._compute_gaussian
                self._log_likelihoods[column] = compute(self.X_train[:, column], self.X_test[:, column])
            log_posterior += self._log_likelihoods[column]
        return np.exp(log_posterior - log_posterior.max(axis=1, keepdims=True))

    def _compute_gaussian(self, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        """Return log densities up to a constant, of shape (n_test, n_training_classes)."""
        n_intervals = len(np.unique(train)) - 1
        class_sizes = self._class_weights.sum(axis=1)
        if not n_intervals:
            return np.zeros((len(test), len(class_sizes)))
        means = (self._class_weights * train).sum(axis=1) / class_sizes
        variances = (self._class_weights * (train - means[:, None]) ** 2).sum(axis=1) / class_sizes
        variances = np.maximum(variances, (np.ptp(train) / n_intervals / 6) ** 2)
        return -(np.log(variances) + (test[:, None] - means) ** 2 / variances) / 2

    def _compute_categorical(self, train: np.ndarray, test: np.ndarray) -> np.ndarray:
        """Return log P(category | class) with Laplace smoothing, of shape (n_test, n_training_classes)."""
        codes = train.astype(int)
        n_codes = int(max(codes.max(), test.max())) + 2  # the last is for UNSEEN
        counts = np.ones((n_codes, len(self.training_classes)))
        np.add.at(counts, codes, self._class_weights.T)
        return np.log(counts / counts[np.unique(codes)].sum(axis=0))[test.astype(int)]
