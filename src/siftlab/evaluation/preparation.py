"""The task that `validate_selector` and `validate_rules` work on."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from siftlab.core.encoding import to_pandas
from siftlab.core.ordinal import is_integer_score
from siftlab.core.tags import TargetType
from siftlab.core.text import join_words
from siftlab.model_selection.task import Task

_OUTLIER_DISTANCE = 5  # in widths of the central 95% of the values
_MAX_LISTED_OUTLIERS = 5


def prepare_task(
    X: Any,
    y: Any,
    groups: Any,
    times: Any,
    sample_weight: Any,
    context: pd.DataFrame | None,
    target_types: Collection[TargetType],
) -> tuple[Task, list[str]]:
    """Return the task, and sentences on its dependent rows and on the outliers of its target."""
    frame = to_pandas(X)
    is_integer_target = np.ndim(y) == 1 and pd.Series(y).dtype.kind in "iuf"
    if is_integer_target and TargetType.REGRESSION in target_types and np.shape(frame)[:1] == np.shape(y):
        is_dense = isinstance(frame, pd.DataFrame | np.ndarray)
        if (
            is_dense
            and len(pd.unique(np.asarray(y))) <= 20
            and is_integer_score(pd.DataFrame(frame), np.asarray(y))
        ):
            target_types = [TargetType.REGRESSION]
    task = Task.from_data(frame, y, groups, sample_weight, times, target_types=target_types, context=context)
    notes = [task.describe_dependence()]
    if task.target.target_type == TargetType.REGRESSION:
        values, outlier_note = _clip_outliers(task.target.values)
        task = replace(task, target=replace(task.target, values=values))
        notes.append(outlier_note)
    return task, [note for note in notes if note]


def _clip_outliers(y: np.ndarray) -> tuple[np.ndarray, str]:
    """Replace gross outliers, which would dominate every mean, by the most extreme remaining value."""
    low, high = np.quantile(y, [0.025, 0.975], method="nearest")
    is_outlier = (y < low - _OUTLIER_DISTANCE * (high - low)) | (y > high + _OUTLIER_DISTANCE * (high - low))
    if low == high or not is_outlier.any() or len(np.unique(y[~is_outlier])) < 10:
        return y, ""
    minimum, maximum = y[~is_outlier].min(), y[~is_outlier].max()
    outliers = [f"{value:.10g}" for value in np.unique(y[is_outlier])[::-1][:_MAX_LISTED_OUTLIERS]]
    count = int(is_outlier.sum())
    note = (
        f"The target has {count:,} extreme outlier{'s' * (count > 1)} ({join_words(outliers)}), clipped "
        f"here to the range of the other values, {minimum:.10g} to {maximum:.10g}."
    )
    return y.clip(minimum, maximum), note
