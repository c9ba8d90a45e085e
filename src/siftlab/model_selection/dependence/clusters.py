"""Columns whose values mark clusters of similar rows, such as patients or sites."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import fdtrc, ndtri

from siftlab.model_selection.dependence.signals import (
    FEATURE_Z_THRESHOLD,
    MIN_VARIANCE_INFLATION,
    TARGET_Z_THRESHOLD,
    Signals,
    compute_group_means,
    subtract_group_means,
    subtract_trend,
)

MIN_CLUSTERS = 6
_MAX_CLUSTER_SHARE = 0.3  # of the rows; a column with a dominant value is an ordinary category
_MIN_IDENTIFIER_VALUES = 10
_MANY_CLUSTERS = 20


@dataclass(frozen=True)
class Column:
    """A column that may mark clusters or a time order. `feature_index` is None if it is not a feature."""

    name: str
    values: np.ndarray
    is_nominal: bool
    is_date: bool
    feature_index: int | None


def encode_clusters(values: np.ndarray) -> np.ndarray:
    """Return cluster ids from 0. A row with a missing value is a cluster of its own."""
    codes = pd.factorize(values)[0]
    return pd.factorize(np.where(codes < 0, len(codes) + np.arange(len(codes)), codes))[0]


def estimate_cluster_inflation(column: Column, signals: Signals) -> float:
    """Return the design effect of the column's clusters, minus 1; or 0 unless they are significant."""
    cluster_ids = encode_clusters(column.values)
    sizes = np.bincount(cluster_ids)
    n_rows = len(cluster_ids)
    if not MIN_CLUSTERS <= len(sizes) <= 0.8 * n_rows or sizes.max() > _MAX_CLUSTER_SHARE * n_rows:
        return 0.0

    def correlate_columns(values: np.ndarray, z_threshold: float) -> np.ndarray:
        if not column.is_nominal:
            values = subtract_trend(values, column.values)  # a smooth effect of a number is not clustering
        return compute_intraclass_correlations(values, cluster_ids, z_threshold)

    target_correlation = correlate_columns(signals.targets, TARGET_Z_THRESHOLD).max()
    if target_correlation == 0:
        return 0.0
    feature_correlations = np.minimum(
        correlate_columns(signals.features, FEATURE_Z_THRESHOLD),
        correlate_columns(signals.feature_residuals, FEATURE_Z_THRESHOLD),
    )
    if column.feature_index is not None:
        feature_correlations = feature_correlations[~_mark_equivalent_features(column, signals, cluster_ids)]
        if not _is_identifier(feature_correlations, int((sizes > 1).sum()), column.is_nominal):
            return 0.0
        if _is_explained_by_features(signals, cluster_ids):
            return 0.0
    mean_cluster_size = (sizes**2).sum() / n_rows
    inflation = (mean_cluster_size - 1) * target_correlation * feature_correlations.max()
    return float(inflation) if inflation >= MIN_VARIANCE_INFLATION else 0.0


def compute_intraclass_correlations(
    values: np.ndarray, cluster_ids: np.ndarray, z_threshold: float
) -> np.ndarray:
    """Return each centered column's one-way ANOVA intraclass correlation, or 0 if below `z_threshold`."""
    sizes = np.bincount(cluster_ids)
    n_rows, n_clusters = len(cluster_ids), len(sizes)
    between_squares = sizes @ compute_group_means(values, cluster_ids) ** 2
    within_squares = np.maximum((values**2).sum(axis=0) - between_squares, 1e-9)
    f_statistics = between_squares / (n_clusters - 1) / (within_squares / (n_rows - n_clusters))
    z_scores = -ndtri(fdtrc(n_clusters - 1, n_rows - n_clusters, f_statistics))
    effective_size = (n_rows - (sizes**2).sum() / n_rows) / (n_clusters - 1)
    return np.where(z_scores > z_threshold, (f_statistics - 1) / (f_statistics + effective_size - 1), 0)


def _mark_equivalent_features(column: Column, signals: Signals, cluster_ids: np.ndarray) -> np.ndarray:
    """Mark the column itself, and any recoding of it, such as a name beside its code."""
    is_equivalent = signals.feature_indices == column.feature_index
    for position, index in enumerate(signals.feature_indices):
        if signals.table.nominal[index]:
            is_equivalent[position] |= np.array_equal(
                encode_clusters(signals.table.values[:, index]), cluster_ids
            )
    return is_equivalent


def _is_identifier(feature_correlations: np.ndarray, n_clusters: int, is_nominal: bool) -> bool:
    """Tell an identifier from a feature with a real effect, which leaves most other features unclustered."""
    if not len(feature_correlations) or n_clusters < _MIN_IDENTIFIER_VALUES:
        return False
    if n_clusters >= _MANY_CLUSTERS and feature_correlations.max() >= (0.25 if is_nominal else 0.9):
        return True
    return bool((feature_correlations >= 0.2).mean() >= 0.5)


def _is_explained_by_features(signals: Signals, cluster_ids: np.ndarray) -> bool:
    """Return whether a regression fitted within clusters explains most of the target's variance between them.

    The association between clusters is then the real one, as with house prices and neighborhoods.
    """
    features = subtract_group_means(signals.features, cluster_ids)
    targets = subtract_group_means(signals.targets, cluster_ids)
    ridge_penalty = 0.02 * len(features) * np.eye(features.shape[1])
    coefficients = np.linalg.solve(features.T @ features + ridge_penalty, features.T @ targets)
    target_means = signals.targets - targets
    residual_means = target_means - (signals.features - features) @ coefficients
    return bool((residual_means**2).sum() < 0.5 * (target_means**2).sum())
