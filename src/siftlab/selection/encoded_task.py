"""A task as standardized features and a matrix of outputs, which all of AutoSelect's stages read."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from siftlab.core.preprocessing import impute_missing
from siftlab.core.table import MixedTable
from siftlab.core.tags import TargetType
from siftlab.model_selection.task import Task

MAX_ROWS = 20_000
MAX_CATEGORIES = 40  # per column; rarer categories are pooled
_WINSORIZED_FRACTION = 0.005  # at each end, so that no outlier sets a scale
_MIN_INDICATOR_VARIANCE = 0.1  # keeps a rare category from weighing as much as a whole column in distances
_CLASS_PRIOR_ROWS = 5  # reduces the weight of a tiny class, whose few rows would otherwise dominate


@dataclass(frozen=True)
class EncodedTask:
    """Rows are shuffled with the classes interleaved, so that every prefix includes the rare classes.

    Attributes
    ----------
    features : ndarray of shape (n_encoded, n_rows), float32
        Centered. A numeric column gives its value and a missing indicator, a nominal column one indicator per
        category, and a constant column nothing.
    offsets : ndarray of shape (n_columns + 1,)
        Column c is `features[offsets[c]:offsets[c + 1]]`.
    is_indicator : ndarray of shape (n_encoded,)
    outputs : ndarray of shape (n_rows, n_outputs)
        One-hot classes, 0/1 labels, or the standardized number.
    weights : ndarray of shape (n_rows,)
        Sample weights with a mean of 1, which also balance the classes.
    group_ids : ndarray of shape (n_rows,)
        The independent units, from the splitter. A row is never predicted from its own unit.
    source_rows : ndarray of shape (n_rows,)
        Each row's index in the task.
    """

    features: np.ndarray
    offsets: np.ndarray
    is_indicator: np.ndarray
    outputs: np.ndarray
    weights: np.ndarray
    group_ids: np.ndarray
    source_rows: np.ndarray
    target_type: TargetType
    is_time_series: bool

    @classmethod
    def from_task(cls, task: Task, random_state: np.random.RandomState) -> Self:
        weights = task.row_weights / task.row_weights.max()
        rows = np.flatnonzero(weights > 1e-9)
        rows = rows[random_state.permutation(len(rows))]
        target_type = task.target.target_type
        if target_type == TargetType.CLASSIFICATION:
            classes = pd.Series(task.target.values[rows])
            rows = rows[np.argsort(classes.groupby(classes).cumcount().to_numpy(), kind="stable")]
        rows = rows[:MAX_ROWS]
        outputs = task.target.values[rows]
        if target_type == TargetType.CLASSIFICATION:
            outputs = outputs[:, None] == pd.unique(outputs)  # by first appearance, not by spelling
        elif target_type == TargetType.REGRESSION:
            outputs = _standardize_features(outputs[None]).T
        outputs = outputs.astype(float)
        return cls(
            *_encode_features(task.table.take_rows(rows)),
            outputs=outputs,
            weights=_compute_balanced_weights(weights[rows], outputs, target_type),
            group_ids=np.arange(len(rows))
            if task.group_ids is None
            else pd.factorize(task.group_ids[rows])[0],
            source_rows=rows,
            target_type=target_type,
            is_time_series=task.times is not None and task.groups is None,
        )

    def truncate_rows(self, n_rows: int) -> Self:
        if n_rows >= len(self.weights):
            return self
        return replace(
            self,
            features=self.features[:, :n_rows],
            outputs=self.outputs[:n_rows],
            weights=_compute_balanced_weights(self.weights[:n_rows], self.outputs[:n_rows], self.target_type),
            group_ids=self.group_ids[:n_rows],
            source_rows=self.source_rows[:n_rows],
        )

    def list_feature_indices(self, columns: Iterable[int]) -> list[int]:
        return [
            index for column in columns for index in range(self.offsets[column], self.offsets[column + 1])
        ]

    def get_features(self, columns: Iterable[int]) -> np.ndarray:
        return self.features[self.list_feature_indices(columns)]

    def compute_row_losses(self, predictions: np.ndarray) -> np.ndarray:
        """Return each row's squared error, scaled so that predicting the mean gives a total of 1.

        `predictions` has shape (n_outputs, n_rows).
        """
        return ((predictions - self.outputs.T) ** 2).sum(axis=0) * self.weights / self.total_variation

    @cached_property
    def feature_counts(self) -> np.ndarray:
        return np.diff(self.offsets)

    @cached_property
    def source_columns(self) -> np.ndarray:
        """The column of each feature."""
        return np.repeat(np.arange(len(self.feature_counts)), self.feature_counts)

    @cached_property
    def n_groups(self) -> int:
        return len(np.unique(self.group_ids))

    @cached_property
    def column_variations(self) -> np.ndarray:
        """The sum of squares of each column's features."""
        squares = np.einsum("fi,fi->f", self.features, self.features)
        return np.bincount(self.source_columns, squares, len(self.feature_counts))

    @cached_property
    def output_means(self) -> np.ndarray:
        return np.average(self.outputs, axis=0, weights=self.weights)

    @cached_property
    def total_variation(self) -> float:
        """The weighted squared error of predicting the mean."""
        return max(float(self.weights @ ((self.outputs - self.output_means) ** 2).sum(axis=1)), 1e-12)

    @cached_property
    def sparse_outputs(self) -> tuple[np.ndarray, np.ndarray]:
        """The indices and values of each row's non-zero outputs, padded with zero outputs."""
        max_nonzero = max(1, int(np.count_nonzero(self.outputs, axis=1).max()))
        indices = np.argsort(self.outputs == 0, axis=1, kind="stable")[:, :max_nonzero]
        return indices.astype(np.uint32), np.take_along_axis(self.outputs, indices, axis=1)


def _compute_balanced_weights(
    weights: np.ndarray, outputs: np.ndarray, target_type: TargetType
) -> np.ndarray:
    if target_type == TargetType.CLASSIFICATION:
        classes = outputs.argmax(axis=1)
        class_sizes = np.bincount(classes)[classes]
        class_weights = np.bincount(classes, weights)[classes]
        weights = weights / class_weights * class_sizes / (class_sizes + _CLASS_PRIOR_ROWS)
    return weights / weights.mean()


def _standardize_features(features: np.ndarray) -> np.ndarray:
    """Winsorize and standardize each row of `features`. A constant row becomes 0."""
    sorted_values = np.sort(features, axis=1)
    n_clipped = int(_WINSORIZED_FRACTION * features.shape[1] + 0.5)
    low, high = sorted_values[:, [n_clipped]], sorted_values[:, [-1 - n_clipped]]
    varies_only_in_tails = low == high
    low = np.where(varies_only_in_tails, sorted_values[:, :1], low)
    high = np.where(varies_only_in_tails, sorted_values[:, -1:], high)
    features = (np.clip(features, low, high) - low) / np.where(high > low, high - low, 1)
    features -= features.mean(axis=1, keepdims=True)
    return features / np.where(high > low, features.std(axis=1, keepdims=True), 1)


def _encode_features(table: MixedTable) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the `features`, `offsets` and `is_indicator` of an EncodedTask."""
    numeric_columns = np.flatnonzero(~table.nominal)
    numeric_table = table.take_columns(numeric_columns) if table.nominal.any() else table
    numbers = _standardize_features(np.ascontiguousarray(impute_missing(numeric_table).values.T)).astype(
        np.float32
    )
    is_varying = numbers.any(axis=1)
    blocks, source_columns = [numbers[is_varying]], [numeric_columns[is_varying]]
    is_missing = np.isnan(table.values)
    for column in np.flatnonzero(table.nominal | is_missing.any(axis=0)):
        indicators = _encode_indicators(
            table.values[:, column] if table.nominal[column] else is_missing[:, column]
        )
        blocks.append(indicators)
        source_columns.append(np.full(len(indicators), column))
    all_columns = np.concatenate(source_columns)
    order = np.argsort(all_columns, kind="stable")
    offsets = np.searchsorted(all_columns[order], np.arange(len(table.names) + 1))
    return np.concatenate(blocks)[order], offsets, order >= len(blocks[0])


def _encode_indicators(values: np.ndarray) -> np.ndarray:
    """Return centered indicators of the frequent values, with a total variance of 1. Two values need one."""
    codes = pd.factorize(values, use_na_sentinel=False)[0]
    counts = np.bincount(codes)
    n_indicators = len(counts) - 1 if len(counts) <= 2 else min(len(counts), MAX_CATEGORIES)
    frequent = np.argsort(-counts, kind="stable")[:n_indicators]
    frequent = frequent[counts[frequent] > 1]
    frequencies = counts[frequent] / len(codes)
    scale = np.sqrt(max((frequencies * (1 - frequencies)).sum(), _MIN_INDICATOR_VARIANCE))
    return ((codes == frequent[:, None]) - frequencies[:, None].astype(np.float32)) / np.float32(scale)
