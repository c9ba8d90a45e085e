"""Forward least squares, with score tests of whether a column explains part of the residuals."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import chdtrc

from siftlab.selection.copies import compute_orthonormal_basis
from siftlab.selection.encoded_task import EncodedTask

_CURVATURE_SHARE = 0.2  # of a numeric column's significance level; the rest tests the slope
_MAX_CURVATURE_P_VALUE = 0.05
_MIN_VARIANCE = 1e-4  # a feature with less residual variance is collinear with the selected ones


class Evidence(NamedTuple):
    """The fraction of the outputs' variance that a column's nonlinear effect explains, and its p-value."""

    gain: float
    p_value: float


class ForwardRegression:
    """A weighted least-squares fit of the outputs that grows by Gram-Schmidt orthogonalization.

    Vectors are multiplied by the square roots of the weights, so inner products are unweighted.
    """

    def __init__(self, task: EncodedTask) -> None:
        self.task = task
        self.root_weights = np.sqrt(task.weights).astype(np.float32)
        self._basis = (self.root_weights / np.linalg.norm(self.root_weights))[None]
        self.residuals = ((task.outputs - task.output_means).T * self.root_weights).astype(np.float32)
        self._residual_norms = np.einsum("fi,fi,i->f", task.features, task.features, self.root_weights**2)
        self._n_projected = 0  # the basis vectors that have been subtracted from _residual_norms

    def add_columns(self, columns: Sequence[int]) -> float:
        """Add `columns`, and return the fraction of the outputs' variance that they explain beyond chance."""
        return self._add_features(self.task.get_features(columns))

    def add_column_with_curvature(self, column: int, curvature_p_value: float) -> float:
        """As `add_columns`, with the curvature too if significant, so that no later column repeats it."""
        features = self.task.get_features([column])
        if curvature_p_value <= _MAX_CURVATURE_P_VALUE:
            features = np.vstack([features, compute_curvature_features(features[:1])])
        return self._add_features(features)

    def _add_features(self, features: np.ndarray) -> float:
        basis = self.compute_residual_basis(features)
        coefficients = self.residuals @ basis.T
        expected_by_chance = len(basis) * (self.residuals**2).sum() / self._count_degrees_of_freedom()
        self.residuals = self.residuals - coefficients @ basis
        self._basis = np.vstack([self._basis, basis])
        return max(float((coefficients**2).sum() - expected_by_chance), 0.0) / self.task.total_variation

    def compute_feature_residuals(self, features: np.ndarray) -> np.ndarray:
        """Return the weighted `features` minus their projection onto the selected columns."""
        weighted = features * self.root_weights
        return weighted - (weighted @ self._basis.T) @ self._basis

    def compute_residual_basis(self, features: np.ndarray) -> np.ndarray:
        return compute_orthonormal_basis(
            self.compute_feature_residuals(features), _MIN_VARIANCE * features.shape[1]
        )

    def compute_z_scores(self) -> np.ndarray:
        """Return an approximate z-score of every column, from one matrix product."""
        task = self.task
        new_basis = self._basis[self._n_projected :]
        products = task.features @ (np.vstack([new_basis, self.residuals]) * self.root_weights).T
        self._residual_norms -= (products[:, : len(new_basis)] ** 2).sum(axis=1)
        self._n_projected = len(self._basis)
        is_usable = self._residual_norms > _MIN_VARIANCE * len(task.weights)
        explained = (products[:, len(new_basis) :] ** 2).sum(axis=1) / np.where(
            is_usable, self._residual_norms, np.inf
        )
        residual_variance = max(float((self.residuals**2).sum()), 1e-12) / self._count_degrees_of_freedom()
        n_columns = len(task.feature_counts)
        n_features = np.maximum(np.bincount(task.source_columns, is_usable, n_columns), 1)
        mean_squares = np.bincount(task.source_columns, explained, n_columns) / n_features / residual_variance
        # Wilson and Hilferty's transformation makes chi-squared statistics of different sizes comparable.
        variances = 2 / (9 * n_features * self._count_effective_outputs())
        return ((np.cbrt(mean_squares) - 1 + variances) / np.sqrt(variances)).round(3)

    def compute_p_values(self, column: int) -> tuple[float, float]:
        """Return the p-values of the column's linear effect and of its curvature, adjusted for being two."""
        task = self.task
        features = task.get_features([column])
        linear_p_value = self.test_linear_effect(column)
        if not len(features) or task.is_indicator[task.offsets[column]]:
            return linear_p_value, 1.0
        curvature = self.compute_residual_basis(compute_curvature_features(features[:1]))
        return min(linear_p_value / (1 - _CURVATURE_SHARE), 1.0), min(
            self.test_basis(curvature) / _CURVATURE_SHARE, 1.0
        )

    def test_linear_effect(self, column: int) -> float:
        return self.test_basis(self.compute_residual_basis(self.task.get_features([column])))

    def test_basis(self, basis: np.ndarray) -> float:
        """Return the p-value of the null hypothesis that no row of `basis` predicts the residuals."""
        if not len(basis):
            return 1.0
        statistics, score_covariance = self._compute_scores(basis)
        scales = np.sqrt(np.diag(score_covariance)) + 1e-12
        n_effective = _count_effective_dimensions(score_covariance / scales / scales[:, None])
        degrees_of_freedom = n_effective * self._count_effective_outputs()
        return float(chdtrc(degrees_of_freedom, statistics.mean() * degrees_of_freedom))

    def test_each(self, vectors: np.ndarray) -> np.ndarray:
        """Return the unadjusted p-value of each of the residualized `vectors`."""
        degrees_of_freedom = self._count_effective_outputs()
        return chdtrc(degrees_of_freedom, self._compute_scores(vectors)[0] * degrees_of_freedom)

    def _compute_scores(self, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the squared scores over their variances, which have null mean 1, and their covariance."""
        task, residuals = self.task, self.residuals
        if task.is_time_series:  # independent series drift together, but not within short blocks
            block_sums = (self._group_matrix @ (residuals * self.root_weights).T).T
            block_means = block_sums / np.bincount(task.group_ids, task.weights)
            residuals = residuals - block_means[:, task.group_ids] * self.root_weights
        row_variances = (residuals**2).sum(axis=0)
        # The permutation variance is a lower bound, as the sandwich variance is far too small for a rare
        # category in which all residuals agree.
        permutation_variances = (vectors**2 / task.weights).mean(axis=1) * (row_variances @ task.weights)
        if task.n_groups < len(row_variances):
            unit_scores = np.vstack([self._group_matrix @ (vectors * output).T for output in residuals])
            covariance = unit_scores.T @ unit_scores
            vector_squares, residual_squares, weight_squares = (
                (self._group_matrix @ (values * self.root_weights).T) ** 2
                for values in (vectors, residuals, self.root_weights)
            )
            between_variances = (vector_squares / weight_squares[:, None]).mean(
                axis=0
            ) * residual_squares.sum()
            permutation_variances = np.maximum(permutation_variances, between_variances)
        else:
            covariance = (vectors * row_variances) @ vectors.T
        variances = np.maximum(np.diag(covariance), permutation_variances)
        variances *= len(row_variances) / self._count_degrees_of_freedom()
        return ((vectors @ residuals.T) ** 2).sum(axis=1) / np.maximum(variances, 1e-12), covariance

    def _count_effective_outputs(self) -> float:
        if len(self.residuals) == 1:
            return 1.0
        weighted = self.residuals * self.root_weights
        return _count_effective_dimensions(weighted @ weighted.T)

    @cached_property
    def _group_matrix(self) -> csr_array:
        n_rows = len(self.task.group_ids)
        return csr_array((np.ones(n_rows), (self.task.group_ids, np.arange(n_rows))))

    def _count_degrees_of_freedom(self) -> int:
        return max(self._basis.shape[1] - len(self._basis), 1)


def compute_curvature_features(features: np.ndarray) -> np.ndarray:
    """Return the residuals of abs(feature) regressed on each centered feature; 0 for a binary feature."""
    curvatures = np.abs(features)
    curvatures -= curvatures.mean(axis=1, keepdims=True)
    slopes = np.einsum("fi,fi->f", curvatures, features) / np.einsum("fi,fi->f", features, features)
    curvatures -= slopes[:, None] * features
    return curvatures * (curvatures.std(axis=1, keepdims=True) > 1e-3)


def _count_effective_dimensions(covariance: np.ndarray) -> float:
    """Return Satterthwaite's degrees of freedom for a sum of squares of correlated normal variables."""
    covariance = covariance.astype(float)
    return max(np.trace(covariance) ** 2 / ((covariance**2).sum() or 1), 1.0)
