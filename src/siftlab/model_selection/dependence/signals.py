"""The target and the features as standardized numeric columns, on which dependence is measured."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from siftlab.core.table import MixedTable
from siftlab.core.tags import TargetType
from siftlab.core.target import Target

TARGET_Z_THRESHOLD = 2.0  # lenient, as a feature must be dependent too
FEATURE_Z_THRESHOLD = 5.0  # strict, as many features and structures are tried
MIN_VARIANCE_INFLATION = 0.2  # a smaller one leaves a test at level 0.01 below 0.02

_MAX_TARGET_COLUMNS = 5
_MAX_FEATURES = 60
_MIN_VARYING_ROWS = 8  # in a column that is constant but for fewer rows, z-scores are far from normal
_MIN_VARYING_SHARE = 0.01


@dataclass(frozen=True)
class Signals:
    """Columns of mean 0 and variance 1, made of ranks so that outliers have no effect."""

    table: MixedTable
    target: Target

    @cached_property
    def targets(self) -> np.ndarray:
        """The ranks of a number, or the indicators of the most frequent classes or labels."""
        values = self.target.values
        if self.target.target_type == TargetType.REGRESSION:
            return standardize_columns(_rank_columns(values[:, None]))
        if self.target.target_type == TargetType.MULTILABEL:
            most_frequent = np.argsort(-values.sum(axis=0, dtype=int), kind="stable")[:_MAX_TARGET_COLUMNS]
            return standardize_columns(values[:, most_frequent])
        counts = np.bincount(values)
        n_columns = min(max(np.count_nonzero(counts) - 1, 1), _MAX_TARGET_COLUMNS)
        return standardize_columns(values[:, None] == np.argsort(-counts, kind="stable")[:n_columns])

    @cached_property
    def feature_indices(self) -> np.ndarray:
        """The examined columns: all, or evenly spaced ones of a wide table."""
        n_features = len(self.table.names)
        return np.linspace(0, n_features - 1, min(n_features, _MAX_FEATURES)).round().astype(int)

    @cached_property
    def features(self) -> np.ndarray:
        values = self.table.values[:, self.feature_indices]
        for index in np.flatnonzero(self.table.nominal[self.feature_indices]):
            # Scrambled codes, so that the order of categories does not look like a trend.
            codes, categories = pd.factorize(values[:, index], use_na_sentinel=False)
            values[:, index] = np.random.default_rng(0).permutation(len(categories))[codes]
        ranks = _rank_columns(values)
        n_varying = (ranks != np.median(ranks, axis=0)).sum(axis=0)
        return standardize_columns(
            ranks * (n_varying >= max(_MIN_VARYING_ROWS, _MIN_VARYING_SHARE * len(ranks)))
        )

    @cached_property
    def feature_residuals(self) -> np.ndarray:
        """The features given the target. Dependence that a feature inherits from the target is harmless."""
        if self.target.target_type == TargetType.CLASSIFICATION:
            return standardize_columns(subtract_group_means(self.features, self.target.values))
        if self.target.target_type == TargetType.REGRESSION:
            return subtract_trend(self.features, self.target.values)
        return standardize_columns(
            self.features - self.targets @ np.linalg.lstsq(self.targets, self.features)[0]
        )


def standardize_columns(values: np.ndarray) -> np.ndarray:
    """Scale each column to mean 0 and variance 1. A constant column becomes 0."""
    centered = values - values.mean(axis=0)
    deviations = centered.std(axis=0)
    return centered / np.where(deviations > 1e-9, deviations, np.inf)


def compute_group_means(values: np.ndarray, group_ids: np.ndarray) -> np.ndarray:
    """Return an array of shape (n_groups, n_columns)."""
    sums = np.column_stack([np.bincount(group_ids, column) for column in values.T])
    return sums / np.maximum(np.bincount(group_ids), 1)[:, None]


def subtract_group_means(values: np.ndarray, group_ids: np.ndarray) -> np.ndarray:
    return values - compute_group_means(values, group_ids)[group_ids]


def subtract_trend(values: np.ndarray, covariate: np.ndarray) -> np.ndarray:
    """Return the standardized residuals of a quartic regression on the covariate's ranks."""
    basis = np.polynomial.legendre.legvander(2 * _rank_columns(covariate[:, None])[:, 0] - 1, 4)
    return standardize_columns(values - basis @ np.linalg.lstsq(basis, values)[0])


def _rank_columns(values: np.ndarray) -> np.ndarray:
    return pd.DataFrame(values).rank(pct=True, na_option="bottom").to_numpy()
