"""Validation of parameters, input sizes and targets."""

from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import column_or_1d

from siftlab.core.errors import InputError, SizeLimitError
from siftlab.core.table import MixedTable

MAX_CELLS = 25_000_000  # a table is stored dense, in several copies, which this keeps under 2 GB
MAX_CLASSES = 1_000


def check_counts(*, minimum: int = 1, optional: bool = False, **parameters: Any) -> None:
    """Require each parameter to be an integer of at least `minimum`, or None if `optional`."""
    for name, value in parameters.items():
        if value is None and optional:
            continue
        if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
            raise InputError(f"{name} must be a whole number of at least {minimum}, not {value!r}.")


def check_numbers(*, positive: bool = False, **parameters: Any) -> None:
    """Require each parameter to be finite and non-negative, and non-zero if `positive`."""
    for name, value in parameters.items():
        if not isinstance(value, Real) or not 0 <= float(value) < np.inf or (positive and value == 0):
            bound = "above" if positive else "of at least"
            raise InputError(f"{name} must be a number {bound} 0, not {value!r}.")


def check_limit(estimator_name: str, count: int, limit: int, unit: str = "rows") -> None:
    if count <= limit:
        return
    message = f"{estimator_name} takes at most {limit:,} {unit}, and got {count:,}."
    if unit in ("rows", "cells"):
        raise SizeLimitError(f"{message} Use a sample of the rows.")
    raise InputError(f"{message} Use fewer {unit}.")


def check_min_rows(estimator_name: str, n_rows: int, min_rows: int) -> None:
    if n_rows < min_rows:
        raise InputError(f"{estimator_name} needs at least {min_rows} rows, and got n_samples={n_rows}.")


def check_size(estimator_name: str, X: Any, max_rows: int) -> None:
    """Reject an oversized table by its shape, before it is copied or made dense."""
    shape = X.values.shape if isinstance(X, MixedTable) else getattr(X, "shape", ())
    if len(shape) == 2:
        check_limit(estimator_name, shape[0], max_rows)
        check_limit(estimator_name, shape[0] * shape[1], MAX_CELLS, "cells")


def check_index_alignment(X: Any, **row_arrays: Any) -> None:
    """Reject a pandas argument whose index is a permutation of X's, since rows are matched by position."""
    if not isinstance(X, pd.DataFrame):
        return
    for name, array in row_arrays.items():
        if not isinstance(array, pd.Series | pd.DataFrame) or len(array) != len(X):
            continue
        if not X.index.equals(array.index) and X.index.isin(array.index).all():
            raise InputError(
                f"X and {name} have the same index labels in a different order, and rows are matched by "
                f"position. Pass {name}.loc[X.index] to align them, or {name}.to_numpy() to keep the order."
            )


def encode_classes(
    estimator_name: str, y: Any, n_rows: int, minimum: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """Return the sorted classes, of which there must be at least `minimum`, and each row's class index."""
    if y is None:
        raise InputError(f"{estimator_name} requires y to be passed, but the target y is None.")
    y = np.asarray(y)
    if y.ndim != 1:
        y = column_or_1d(y, warn=True)
    if len(y) != n_rows:
        raise InputError(f"X has {n_rows} rows but y has {len(y)}.")
    class_codes, classes = pd.factorize(y, sort=True)
    if (class_codes < 0).any():
        raise InputError(f"y is missing in {(class_codes < 0).sum()} rows (NaN); remove those rows.")
    if y.dtype.kind == "f" and not (np.isfinite(classes).all() and (classes % 1 == 0).all()):
        raise InputError(f"Unknown label type: {estimator_name} needs classes, but y is continuous.")
    if len(classes) < minimum:
        raise InputError(f"y holds one class ({classes[0]}); {estimator_name} needs {minimum}.")
    check_limit(estimator_name, len(classes), MAX_CLASSES, "classes")
    return classes, class_codes
