"""Features that probably record the outcome, and would therefore be unknown at prediction time."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from siftlab.core.tags import TargetType
from siftlab.model_selection.task import Task

_MIN_AGREEMENT = 0.99  # allows for a few errors of data entry
_MIN_RANK_CORRELATION = 0.999
_MIN_ROWS = 10
_MAX_CHANCE_PROBABILITY = 1e-4  # of such a pattern in any column, if all are independent of the target
_MIN_FILLED_SHARE = 0.2  # of a class's rows
_MIN_NONZERO_SHARE = 0.9


class Leak(NamedTuple):
    column: str
    reason: str


def find_probable_leaks(task: Task) -> list[Leak]:
    """Return the copies of the target, and the columns that are filled in for one class only.

    A measurement that merely separates the classes is not a leak.
    """
    target = task.target
    if target.target_type == TargetType.REGRESSION:
        reasons = _find_numeric_copies(task.table.values, target.values)
    elif target.target_type == TargetType.CLASSIFICATION:
        reasons = _find_class_leaks(task.table.values, target.values, np.asarray(target.classes).tolist())
    else:
        reasons = {}
        for label in target.values.T:
            reasons |= _find_class_leaks(task.table.values, label.astype(int), None)
    return [Leak(task.table.names[index], reason) for index, reason in sorted(reasons.items())]


def _find_numeric_copies(values: np.ndarray, y: np.ndarray) -> dict[int, str]:
    step = max(len(y) // 2_000, 1)
    if len(y) < 2 * _MIN_ROWS:
        return {}
    frame = pd.DataFrame(values[::step])
    with np.errstate(invalid="ignore", divide="ignore"):  # a constant column has no correlation
        correlations = frame.rank().corrwith(pd.Series(y[::step]).rank()).abs()
    is_copy = (correlations >= _MIN_RANK_CORRELATION) & (frame.notna().mean() > 0.5)
    return dict.fromkeys(np.flatnonzero(is_copy).tolist(), "it is a copy of the target")


def _find_class_leaks(values: np.ndarray, class_codes: np.ndarray, classes: list | None) -> dict[int, str]:
    class_counts = np.bincount(class_codes)
    if np.count_nonzero(class_counts >= _MIN_ROWS) < 2:
        return {}
    reasons = {}
    is_filled = ~np.isnan(values)
    is_nonzero = is_filled & (values != 0)
    for code in np.flatnonzero(class_counts >= _MIN_ROWS):
        in_class = class_codes == code
        label = "one value of a label" if classes is None else f"the class {classes[code]}"
        for mask, min_share, state in (
            (is_nonzero, _MIN_NONZERO_SHARE, "nonzero"),
            (is_filled, _MIN_FILLED_SHARE, "filled in"),
        ):
            n_inside, n_total = mask[in_class].sum(axis=0), mask.sum(axis=0)
            is_exclusive = (n_inside >= _MIN_AGREEMENT * n_total) & (
                n_inside >= min_share * class_counts[code]
            )
            is_improbable = in_class.mean() ** n_inside * values.shape[1] < _MAX_CHANCE_PROBABILITY
            for index in np.flatnonzero(is_exclusive & is_improbable).tolist():
                if state == "filled in" or len(np.unique(values[in_class, index])) > _MIN_ROWS / 2:
                    reasons[index] = f"it is {state} only for {label}"
    for index in _find_class_copies(values, class_codes):
        reasons[index] = "it is a copy of the target"
    return reasons


def _find_class_copies(values: np.ndarray, class_codes: np.ndarray) -> list[int]:
    """Return the columns in which each class has a value of its own, in nearly all of its rows."""
    classes = np.unique(class_codes)
    class_values = []
    is_copy = np.ones(values.shape[1], bool)
    for code in classes:
        rows = values[class_codes == code]
        class_values.append(np.sort(rows, axis=0)[len(rows) // 2])
        is_copy &= (rows == class_values[-1]).mean(axis=0) >= _MIN_AGREEMENT - 0.01
        if not is_copy.any():
            return []
    has_distinct_values = (np.diff(np.sort(class_values, axis=0), axis=0) != 0).all(axis=0)
    return np.flatnonzero(is_copy & has_distinct_values).tolist()
