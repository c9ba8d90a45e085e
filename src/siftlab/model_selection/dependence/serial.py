"""Serial dependence: rows that resemble their neighbors in file order, or along a date."""

import numpy as np
import pandas as pd
lazy from sklearn.tree import DecisionTreeRegressor

from siftlab.core.tags import TargetType
from siftlab.model_selection.dependence.signals import (
    FEATURE_Z_THRESHOLD,
    MIN_VARIANCE_INFLATION,
    TARGET_Z_THRESHOLD,
    Signals,
    compute_group_means,
    standardize_columns,
    subtract_group_means,
    subtract_trend,
)

_LAG_WINDOWS = (1, 4, 16, 64, 256)
_LARGE_VARIANCE_INFLATION = 0.5  # from which one feature suffices; below it, a quarter must be dependent
_STRONG_AUTOCORRELATION = 0.7


def order_by_time(times: np.ndarray) -> np.ndarray:
    """Return the row indices by time. Ties are shuffled, as the file may be sorted by the target."""
    return np.lexsort((np.random.default_rng(0).random(len(times)), times))


def is_serially_dependent(signals: Signals, order: np.ndarray, cluster_ids: np.ndarray | None) -> bool:
    """Return whether rows are dependent along `order`, beyond what their clusters explain."""
    if cluster_ids is not None and _count_runs(cluster_ids[order]) <= 1.5 * (cluster_ids.max() + 1):
        return _continues_across_clusters(signals, order, cluster_ids[order])

    def arrange_rows(values: np.ndarray) -> np.ndarray:
        if cluster_ids is not None:
            values = standardize_columns(subtract_group_means(values, cluster_ids))
        return values[order]

    targets = arrange_rows(signals.targets)
    target_correlations = compute_autocorrelations(targets, TARGET_Z_THRESHOLD).max(axis=1)
    if not target_correlations.any():
        return False
    feature_correlations = np.minimum(
        compute_autocorrelations(arrange_rows(signals.features), FEATURE_Z_THRESHOLD),
        compute_autocorrelations(arrange_rows(signals.feature_residuals), FEATURE_Z_THRESHOLD),
    )
    # Bartlett's formula, with the autocorrelations of a window replaced by their mean.
    inflations = (2 * np.array(_LAG_WINDOWS) * target_correlations)[:, None] * feature_correlations
    is_dependent = (inflations >= MIN_VARIANCE_INFLATION).any(axis=0)
    if inflations.max() < _LARGE_VARIANCE_INFLATION and is_dependent.mean() < 0.25:
        return False

    ordered_values = signals.table.values[:, signals.feature_indices][order]
    is_nominal = signals.table.nominal[signals.feature_indices]
    if _is_sorted_by_target(signals, order):
        classes = signals.target.as_classes().values[order]
        is_secondary_key = [_is_sorted_within(column, classes) for column in ordered_values.T]
        return _has_series(signals.feature_residuals[order] * np.logical_not(is_secondary_key))
    is_sort_key = np.array(
        [_is_sorted(column, nominal) for column, nominal in zip(ordered_values.T, is_nominal)]
    )
    for position in np.flatnonzero(is_sort_key & is_dependent):
        name = signals.table.names[signals.feature_indices[position]]
        key = ordered_values[:, position]
        features = signals.features[order]
        if is_nominal[position]:
            residuals = standardize_columns(
                subtract_group_means(features, pd.factorize(key, use_na_sentinel=False)[0])
            )
        elif name in signals.table.dates or is_regular_index(key):
            return bool((is_dependent & ~is_sort_key).any()) or not _is_step_function(targets)
        else:
            residuals = subtract_trend(features, key)
        blocks = pd.factorize(key, use_na_sentinel=False)[0]
        is_secondary_key = [_is_sorted_within(column, blocks) for column in ordered_values.T]
        return _has_series(
            residuals * np.logical_not(is_secondary_key)
        )  # else it is only sorted by a feature
    return True


def compute_autocorrelations(values: np.ndarray, z_threshold: float) -> np.ndarray:
    """Return the mean autocorrelation over lags 1 to L, of shape (n_windows, n_columns).

    An entry is 0 unless its z-score exceeds `z_threshold`. At lag 1, a negative autocorrelation counts too.
    """
    n_rows = len(values)
    cumulative_sums = np.vstack([np.zeros(values.shape[1]), values.cumsum(axis=0)])
    correlations = np.zeros((len(_LAG_WINDOWS), values.shape[1]))
    for index, window in enumerate(_LAG_WINDOWS):
        if window > n_rows / 8:
            break
        preceding_sums = cumulative_sums[window:-1] - cumulative_sums[: -window - 1]
        means = (values[window:] * preceding_sums).mean(axis=0) / window
        means = np.abs(means) if window == 1 else means
        correlations[index] = np.where(means * np.sqrt((n_rows - window) * window) > z_threshold, means, 0)
    return correlations


def is_regular_index(values: np.ndarray) -> bool:
    """Return whether the values are evenly spaced and equally frequent, as period numbers are."""
    distinct_values, counts = np.unique(values, return_counts=True)
    steps = np.diff(distinct_values)
    return len(steps) > 1 and bool(np.allclose(steps, steps[0])) and np.ptp(counts[:-1]) == 0


def _count_runs(labels: np.ndarray) -> int:
    return int(np.count_nonzero(labels[1:] != labels[:-1])) + 1


def _is_sorted(values: np.ndarray, is_nominal: bool = False) -> bool:
    values = values[~np.isnan(values)]
    if is_nominal:
        return _count_runs(values) == len(pd.unique(values))
    steps = np.diff(values)
    return bool((steps >= 0).all() or (steps <= 0).all())


def _is_sorted_within(values: np.ndarray, block_ids: np.ndarray) -> bool:
    steps = np.diff(values)[block_ids[1:] == block_ids[:-1]]
    return len(steps) > len(values) / 4 and not ((steps > 0).any() and (steps < 0).any())


def _is_sorted_by_target(signals: Signals, order: np.ndarray) -> bool:
    values = signals.target.values[order].astype(float)
    if signals.target.target_type == TargetType.MULTILABEL:
        return any(_is_sorted(label) and np.ptp(label) > 0 for label in values.T)
    return _is_sorted(values, signals.target.target_type == TargetType.CLASSIFICATION)


def _has_series(residuals: np.ndarray) -> bool:
    """Return whether a third of the varying columns are strongly autocorrelated even given the sort key."""
    correlations = compute_autocorrelations(residuals, FEATURE_Z_THRESHOLD)[0][residuals.any(axis=0)]
    return len(correlations) > 0 and bool((correlations > _STRONG_AUTOCORRELATION).mean() >= 1 / 3)


def _is_step_function(targets: np.ndarray) -> bool:
    """Return whether two change points explain all serial dependence, as with a real effect of a period."""
    positions = np.arange(len(targets))[:, None]
    segments = (
        DecisionTreeRegressor(max_leaf_nodes=3, random_state=0).fit(positions, targets).apply(positions)
    )
    residuals = standardize_columns(subtract_group_means(targets, segments))
    return not compute_autocorrelations(residuals, 3.0).any()


def _continues_across_clusters(signals: Signals, order: np.ndarray, cluster_ids: np.ndarray) -> bool:
    """Return whether adjacent clusters are alike: in their means, or in the rows at their boundary."""
    is_boundary = cluster_ids[1:] != cluster_ids[:-1]
    if is_boundary.all() or not is_boundary.any() or _is_sorted_by_target(signals, order):
        return False

    def is_continuous(values: np.ndarray) -> bool:
        correlations = 1 - np.diff(values[order][:, values.any(axis=0)], axis=0) ** 2 / 2
        inside = correlations[~is_boundary].mean(axis=0)
        across = correlations[is_boundary].mean(axis=0)
        is_dependent = inside > 3 / np.sqrt(len(order))
        return bool(is_dependent.any() and np.median(across[is_dependent] / inside[is_dependent]) > 0.6)

    def correlate_cluster_means(values: np.ndarray) -> np.ndarray:
        means = standardize_columns(compute_group_means(values[order], pd.factorize(cluster_ids)[0]))
        is_sort_key = [_is_sorted(column) for column in means.T]
        return np.where(is_sort_key, 0, (means[1:] * means[:-1]).mean(axis=0))

    if is_continuous(signals.targets) and is_continuous(signals.features):
        return True
    standard_error = 1 / np.sqrt(np.count_nonzero(is_boundary))
    return bool(
        correlate_cluster_means(signals.targets).max() > standard_error
        and correlate_cluster_means(signals.features).max() > max(3 * standard_error, 0.5)
    )
