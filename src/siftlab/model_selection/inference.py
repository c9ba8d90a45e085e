"""Confidence intervals and test statistics for a subset of rows, allowing for groups and weights."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtrit

from siftlab.core.tags import TargetType
from siftlab.model_selection.dependence.serial import order_by_time
from siftlab.model_selection.dependence.signals import subtract_group_means
from siftlab.model_selection.splitter import Split
from siftlab.model_selection.task import Task

SIGNIFICANCE_LEVEL = 0.01  # at which a selection or a rule set is reported as reliable
_MAX_AUTOREGRESSION_ORDER = 10
_NORMAL_QUANTILE = 1.959964  # of a two-sided 95% interval


class Estimate(NamedTuple):
    """A rate or a mean, and its 95% confidence interval."""

    value: float
    low: float
    high: float


def estimate_mean(covered: np.ndarray, task: Task) -> Estimate:
    """Return the target's mean in the covered rows, with Wilson's interval (class) or Student's (number).

    The variance is cluster-robust, so groups and unequal weights widen the interval.
    """
    y = task.target.values[covered]
    weights = task.row_weights[covered]
    weights = weights / weights.sum()
    group_ids = np.arange(len(y)) if task.group_ids is None else pd.factorize(task.group_ids[covered])[0]
    mean = float((weights * y).sum())
    variance = (np.bincount(group_ids, weights * (y - mean)) ** 2).sum()
    effective_group_count = 1 / (np.bincount(group_ids, weights) ** 2).sum()
    if task.target.target_type == TargetType.REGRESSION:
        degrees_of_freedom = effective_group_count - 1
        if degrees_of_freedom <= 1e-9:
            return Estimate(mean, np.nan, np.nan)
        standard_error = np.sqrt(variance * effective_group_count / degrees_of_freedom)
        margin = float(stdtrit(degrees_of_freedom, 0.975) * standard_error)
        return Estimate(mean, mean - margin, mean + margin)
    effective_size = effective_group_count
    if np.ptp(y) and variance > 0:
        effective_size = min(mean * (1 - mean) / variance, 1 / (weights**2).sum())
    return compute_wilson_interval(mean, effective_size)


def compute_wilson_interval(rate: float, sample_size: float) -> Estimate:
    z = _NORMAL_QUANTILE
    center = rate + z * z / (2 * sample_size)
    margin = z * np.sqrt(max(rate * (1 - rate), 0) / sample_size + (z / (2 * sample_size)) ** 2)
    low, high = np.clip(
        np.array([center - margin, center + margin]) / (1 + z * z / sample_size), 0, 1
    ).tolist()
    return Estimate(rate, low, high)


def compute_excess(
    covered: np.ndarray, y: np.ndarray, weights: np.ndarray, group_ids: np.ndarray | None
) -> tuple[float, float]:
    """Return the covered rows' total of `y` minus its null expectation, and the null variance of that.

    The variance is the larger of the cluster-robust and the permutation estimate. The first is too small when
    few groups are covered and all agree; the second when `y` is skewed.
    """
    if not (weights > 0).any():
        return 0.0, 0.0
    group_ids = np.arange(len(y)) if group_ids is None else pd.factorize(group_ids)[0]
    centered_coverage = covered - np.average(covered, weights=weights)
    centered_y = y - np.average(y, weights=weights)
    group_weights = np.bincount(group_ids, weights)
    group_coverages = np.bincount(group_ids, weights * centered_coverage)
    group_means = np.bincount(group_ids, weights * centered_y) / np.where(group_weights > 0, group_weights, 1)
    group_scores = np.bincount(group_ids, weights * (centered_coverage * centered_y))
    between_variance = (group_coverages**2).sum() * (group_means**2).sum() / max(len(group_means) - 1, 1)
    within_variance = ((group_scores - group_coverages * group_means) ** 2).sum()
    robust_variance = (group_scores**2).sum()
    return float(group_scores.sum()), float(max(robust_variance, between_variance + within_variance))


def compute_coverage_p_value(task: Task, splits: Sequence[Split], coverages: Sequence[np.ndarray]) -> float:
    """Test whether the target is higher in the covered test rows of `make_sequential_splits`."""
    y, weights, group_ids = task.target.values, task.row_weights, task.group_ids
    if task.times is not None:
        predictions = [covered[:, None].astype(float) for covered in coverages]
        return compute_covariance_p_value(task, splits, y[:, None].astype(float), predictions)
    statistics = [
        compute_excess(covered, y[test], weights[test], None if group_ids is None else group_ids[test])
        for (_, test), covered in zip(splits, coverages)
    ]
    total, variance = np.sum(statistics, axis=0)
    return float(ndtr(-total / np.sqrt(variance))) if variance > 0 else 1.0


def compute_covariance_p_value(
    task: Task, splits: Sequence[Split], outcomes: np.ndarray, predictions: Sequence[np.ndarray]
) -> float:
    """Test whether test predictions covary with the outcomes, with a variance taken over independent units.

    `outcomes` has shape (n_samples, n_outputs), and each split's predictions (n_test_samples, n_outputs).
    A time series is prewhitened first, because two independent drifting series correlate in any block.
    """
    group_ids = np.arange(len(task)) if task.group_ids is None else task.group_ids
    coefficients = None
    if task.times is not None and task.groups is None:
        coefficients = _fit_autoregression(outcomes[order_by_time(task.times)])
    elif task.times is not None:  # a panel, whose groups are independent given the effect of each period
        n_earlier_rows = np.searchsorted(np.sort(task.times), task.times)
        outcomes = subtract_group_means(outcomes, n_earlier_rows // 8)
    products = np.zeros(len(task))
    for (_, test), predicted in zip(splits, predictions):
        observed = outcomes[test]
        if coefficients is not None:
            order = order_by_time(np.asarray(task.times)[test])
            observed = _apply_whitening_filter(observed[order], coefficients)
            predicted = _apply_whitening_filter(predicted[order], coefficients)
            test = test[order][len(coefficients) :]
        weights = task.row_weights[test]
        if weights.any():
            observed = observed - np.average(observed, axis=0, weights=weights)
            predicted = predicted - np.average(predicted, axis=0, weights=weights)
            products[test] = (observed * predicted).sum(axis=1).round(12) * weights
    unit_totals = np.bincount(group_ids, products)
    # In a cross-validation, each of two rows trains the other's model, which doubles the variance.
    variance = (unit_totals**2).sum() * (2 if task.times is None else 1)
    return float(ndtr(-unit_totals.sum() / np.sqrt(variance))) if variance > 0 else 1.0


def _fit_autoregression(series: np.ndarray) -> np.ndarray:
    """Return least-squares coefficients, oldest lag first, shared by the columns of `series`."""
    order = min(max(len(series) // 60, 1), _MAX_AUTOREGRESSION_ORDER)
    windows = np.lib.stride_tricks.sliding_window_view(series, order + 1, axis=0)
    windows = (windows - windows.mean(axis=0)).reshape(-1, order + 1)
    return np.linalg.lstsq(windows[:, :-1], windows[:, -1])[0]


def _apply_whitening_filter(series: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    """Return the one-step prediction errors, which are `len(coefficients)` rows fewer."""
    if len(series) <= len(coefficients):
        return series[:0]
    windows = np.lib.stride_tricks.sliding_window_view(series, len(coefficients) + 1, axis=0)
    return windows @ np.append(-coefficients, 1)
