"""Two models with closed-form leave-one-group-out predictions, whose errors score a set of columns.

Each stores the selected columns, so evaluating further candidates is incremental. Predictions have shape
(n_outputs, n_rows), for the rows of the model's `task`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from siftlab.core.tags import TargetType
from siftlab.selection._kernels.smoothing import accumulate_distances, accumulate_kernel_sums
from siftlab.selection.encoded_task import EncodedTask

_BANDWIDTH_FACTOR = 4  # times the squared distance to the k-th neighbor
_PRIOR_WEIGHT = 0.3 * (1 + 1 / _BANDWIDTH_FACTOR) ** -16  # the mean counts as 0.3 of the k-th neighbor
_TEMPERATURE = 2  # softens the discriminant's probabilities, which are overconfident for non-normal classes
_CATEGORY_SPACING = 10  # its square exceeds every cap


class KernelSmoother:
    """A distance-weighted mean over the nearest rows, which captures nonlinear effects and interactions."""

    def __init__(self, task: EncodedTask) -> None:
        self.task = task
        n_rows = len(task.weights)
        is_same_group = task.group_ids == task.group_ids[:, None]
        self._distances = np.where(is_same_group, np.float32(np.inf), np.float32(0))
        self._n_neighbors = min(max(5, round(n_rows**0.5 / 3)), n_rows - 1)
        self._neighbor_distances = np.zeros(n_rows, np.float32)
        self._n_columns = 0
        self._coordinate_cache: dict[int, list[tuple[np.ndarray, float]]] = {}

    def add_columns(self, columns: Sequence[int]) -> None:
        accumulate_distances(self._distances, *self._build_coordinates(columns))
        self._n_columns += len(columns)
        # The nearest row in a random 1/k of the rows is about as far as the k-th nearest of all.
        k, n_rows = self._n_neighbors, len(self._distances)
        block_minima = self._distances[: n_rows // k * k].reshape(k, -1, n_rows).min(axis=1)
        self._neighbor_distances = np.nan_to_num(np.sort(block_minima, axis=0)[k // 2], posinf=0)

    def compute_bandwidths(self, n_new_columns: int) -> np.ndarray:
        # This approximates what the new columns add to the squared distance of the k-th neighbor.
        n_dimensions = max(self._n_columns + n_new_columns, 1)
        growth = 2 * max(n_new_columns, 1) * (self._n_neighbors / len(self._distances)) ** (2 / n_dimensions)
        return _BANDWIDTH_FACTOR * (self._neighbor_distances + np.float32(growth))

    def predict_with(self, columns: Sequence[int]) -> np.ndarray:
        """Predict from the selected columns and `columns`."""
        task, n_rows = self.task, len(self._distances)
        sums = np.zeros((len(task.output_means) + 1, n_rows), np.float32)
        coordinates, caps = self._build_coordinates(columns)
        bandwidths = self.compute_bandwidths(len(columns))
        buffer = np.empty(n_rows, np.float32)
        accumulate_kernel_sums(
            self._distances, coordinates, caps, bandwidths, *task.sparse_outputs, task.weights, sums, buffer
        )
        return (sums[:-1] + _PRIOR_WEIGHT * task.output_means[:, None]) / (sums[-1] + _PRIOR_WEIGHT)

    def _build_coordinates(self, columns: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        entries = []
        for column in columns:
            if column not in self._coordinate_cache:
                self._coordinate_cache[column] = self._encode_column(column)
            entries += self._coordinate_cache[column]
        coordinates = np.array([values for values, _ in entries], np.float32).reshape(
            -1, len(self._distances)
        )
        return coordinates, np.array([cap for _, cap in entries], np.float32)

    def _encode_column(self, column: int) -> list[tuple[np.ndarray, float]]:
        """Return (coordinate, cap) pairs. Three or more indicators become one coordinate."""
        features = self.task.get_features([column])
        if len(features) <= 2:
            return [(values, np.inf) for values in features]
        codes = np.arange(1, len(features) + 1) @ (features > 0)
        return [(_CATEGORY_SPACING * codes, 2 * np.ptp(features, axis=1).max() ** 2)]


class _WhitenedBlock(NamedTuple):
    """Features whitened by the within-class scatter, and sums over them and all earlier features."""

    deviations: np.ndarray  # (n_features, n_rows): from the row's class mean
    class_means: np.ndarray  # (n_features, n_classes)
    squared_norms: np.ndarray  # (n_rows,): of the deviations
    projections: np.ndarray  # (n_outputs, n_rows): onto the class means, or the fitted values
    mean_products: np.ndarray  # (n_classes, n_classes)


class LinearModel:
    """Linear discriminant analysis for classes. Otherwise ridge regression, with all rows as one class.

    The Sherman-Morrison formula removes a row from the fit. A group is removed as if all of its weight were
    on that row, which overstates the error.
    """

    def __init__(self, task: EncodedTask) -> None:
        self.task = task
        n_rows = len(task.weights)
        self.ridge = 3 + min(n_rows, 200) / 10
        self._is_classifier = task.target_type == TargetType.CLASSIFICATION
        self._classes = task.outputs.argmax(axis=1) * self._is_classifier
        memberships = (self._classes == np.arange(self._classes.max() + 1)[:, None]) * task.weights
        class_weights = memberships.sum(axis=1)
        self._averaging_matrix = (memberships / class_weights[:, None]).T
        cells = task.group_ids * len(class_weights) + self._classes
        removed_weights = np.bincount(cells, task.weights)[cells]
        # Removing a row multiplies its deviation from its class mean by this factor.
        self._inflation = 1 / np.maximum(1 - removed_weights / class_weights[self._classes], 0.1)
        self._downdate_weights = removed_weights * self._inflation
        self._centered_outputs = task.outputs - task.output_means
        self._selected = _WhitenedBlock(
            np.empty((0, n_rows)), np.empty((0, len(class_weights))), *np.zeros(3)
        )

    def add_columns(self, columns: Sequence[int]) -> None:
        block = self._compute_whitened_block(columns)
        self._selected = block._replace(
            deviations=np.vstack([self._selected.deviations, block.deviations]),
            class_means=np.vstack([self._selected.class_means, block.class_means]),
        )

    def predict_with(self, columns: Sequence[int]) -> np.ndarray:
        """Predict from the selected columns and `columns`."""
        task, classes = self.task, self._classes
        *_, squared_norms, projections, mean_products = (
            self._compute_whitened_block(columns) if columns else self._selected
        )
        one_minus_leverage = np.maximum(1 - self._downdate_weights * squared_norms, 0.05)
        if not self._is_classifier:
            residuals = (self._centered_outputs.T - projections) * self._inflation / one_minus_leverage
            predictions = task.outputs.T - residuals
            return predictions.clip(0, 1) if task.target_type == TargetType.MULTILABEL else predictions
        if np.ndim(projections) == 0:
            return np.repeat(task.output_means[:, None], len(classes), axis=1)

        # Compute the Mahalanobis distance from each row to each class mean, in the fit without that row.
        rows = np.arange(len(classes))
        cross_terms = projections[classes, rows] - projections
        mean_norms = np.diag(mean_products)
        mean_distances = (mean_norms[:, None] + mean_norms - 2 * mean_products)[:, classes]
        downdates = self._downdate_weights * (squared_norms + cross_terms) ** 2 / one_minus_leverage
        distances = squared_norms + 2 * cross_terms + mean_distances + downdates
        distances[classes, rows] = self._inflation**2 * squared_norms / one_minus_leverage
        likelihoods = np.exp((distances.min(axis=0) - distances) * (len(rows) / 2 / _TEMPERATURE))
        posteriors = likelihoods * task.output_means[:, None]
        return posteriors / posteriors.sum(axis=0)

    def _compute_whitened_block(self, columns: Sequence[int]) -> _WhitenedBlock:
        """Compute the next block of the Cholesky factorization of the regularized scatter matrix."""
        selected, weights = self._selected, self.task.weights
        features = self.task.get_features(columns).astype(float)
        class_means = features @ self._averaging_matrix
        deviations = features - class_means.take(self._classes, axis=1)
        weighted = deviations * weights
        overlap = weighted @ selected.deviations.T
        scatter = weighted @ deviations.T + self.ridge * np.eye(len(features)) - overlap @ overlap.T
        whitening = np.linalg.inv(np.linalg.cholesky(scatter))
        deviations = whitening @ (deviations - overlap @ selected.deviations)
        class_means = whitening @ (class_means - overlap @ selected.class_means)
        directions = class_means if self._is_classifier else (deviations * weights) @ self._centered_outputs
        return _WhitenedBlock(
            deviations,
            class_means,
            squared_norms=selected.squared_norms + np.einsum("fi,fi->i", deviations, deviations),
            projections=selected.projections + directions.T @ deviations,
            mean_products=selected.mean_products + class_means.T @ class_means,
        )
