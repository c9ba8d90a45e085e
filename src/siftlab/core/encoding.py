"""Conversion of arrays, sparse matrices and data frames to a MixedTable."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype, is_bool_dtype, is_numeric_dtype
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, validate_data

from siftlab.core.categories import format_category
from siftlab.core.errors import InputError
from siftlab.core.table import UNSEEN, MixedTable
from siftlab.core.validation import check_index_alignment

MAX_MAGNITUDE = 1e150  # above it, a sum of squared differences overflows


def is_nominal(dtype: Any) -> bool:
    return dtype.kind not in "mM" and (is_bool_dtype(dtype) or not is_numeric_dtype(dtype))


def to_pandas(X: Any) -> Any:
    """Convert a polars or Arrow table to a DataFrame; return any other input unchanged."""
    if isinstance(X, pd.DataFrame) or not (hasattr(X, "__arrow_c_stream__") and hasattr(X, "columns")):
        return X
    return pd.DataFrame.from_arrow(X)


def check_magnitude(values: Any, names: Sequence[str] | None = None) -> None:
    """Reject infinity and values above MAX_MAGNITUDE in an array, a sparse matrix or a single column."""
    sparse_values = values.tocoo() if issparse(values) else None
    numbers = np.asarray(values if sparse_values is None else sparse_values.data, float)
    is_too_large = (numbers > MAX_MAGNITUDE) | (numbers < -MAX_MAGNITUDE)
    if not is_too_large.any():
        return
    flat_index = is_too_large.argmax()
    if sparse_values is not None:
        column_index = sparse_values.col[flat_index]
    else:
        column_index = flat_index % numbers.shape[1] if numbers.ndim == 2 else 0
    name = f"x{column_index}" if names is None else names[column_index]
    value = numbers.flat[flat_index]
    if np.isinf(value):
        raise InputError(f"Column {name!r} contains infinity; replace it with a missing value.")
    raise InputError(
        f"Column {name!r} contains {value:g}, which is too large to square. "
        f"Rescale the column to within {MAX_MAGNITUDE:g}, or replace such values with missing values."
    )


def encode_table(X: Any, reference: MixedTable | None = None) -> MixedTable:
    """Encode X, with the column types and category codes of `reference` if given.

    In a data frame, categorical, text and boolean columns are nominal, dates become seconds since 1970, and
    durations become seconds. Any other input is numeric.
    """
    if isinstance(X, MixedTable):
        return X
    X = to_pandas(X)
    if isinstance(X, pd.DataFrame):
        return _encode_frame(X, reference)
    if reference is not None and (reference.nominal.any() or reference.dates):
        return _encode_frame(pd.DataFrame(X, columns=list(reference.names)), reference)
    values = check_array(X.toarray() if issparse(X) else X, dtype=float, ensure_all_finite=False)
    check_magnitude(values)
    n_features = values.shape[1]
    names = tuple(f"x{index}" for index in range(n_features))
    return MixedTable(values, np.zeros(n_features, bool), names, (None,) * n_features)


def validate_table(
    estimator: BaseEstimator, X: Any, reference: MixedTable | None = None, *, y: Any = None
) -> MixedTable:
    """Encode an estimator's input. In `fit`, record its columns; with `reference`, check them instead.

    `fit` passes its `y`, whose pandas index must be in the order of X's.
    """
    X = to_pandas(X)
    check_index_alignment(X, y=y)
    if not isinstance(X, pd.DataFrame | MixedTable):
        X = check_array(X, accept_sparse=True, dtype=None, ensure_all_finite=False)
    check_columns(estimator, X.values if isinstance(X, MixedTable) else X, reset=reference is None)
    return encode_table(X, reference)


def check_columns(estimator: Any, X: Any, reset: bool) -> None:
    """Record or check the columns of X. scikit-learn checks only string names; this checks all."""
    validate_data(estimator, X, reset=reset, skip_check_array=True)
    labels = X.columns.tolist() if isinstance(X, pd.DataFrame) else None
    if reset:
        estimator._column_labels = None if hasattr(estimator, "feature_names_in_") else labels
        return
    fitted_labels = getattr(estimator, "_column_labels", None)
    if labels and fitted_labels and labels != fitted_labels and set(labels) & set(fitted_labels):
        raise InputError(
            f"The columns of X must be those seen in fit, in the same order: expected {fitted_labels!r:.80}; "
            f"got {labels!r:.80}."
        )


def _encode_frame(frame: pd.DataFrame, reference: MixedTable | None) -> MixedTable:
    if 0 in frame.shape:
        raise InputError(f"X must have at least 1 row and 1 column; got shape {frame.shape}.")
    names = tuple(map(str, frame.columns))
    is_numeric = np.array([dtype.kind in "iuf" for dtype in frame.dtypes.tolist()])
    if reference is not None:
        is_numeric &= ~reference.nominal
    values = np.empty(frame.shape)
    values[:, is_numeric] = frame.loc[:, is_numeric].to_numpy(dtype=float, na_value=np.nan)
    categories: list[pd.Index | None] = [None] * len(names)
    dates = set(reference.dates if reference else ())
    encoder = _CategoryEncoder()
    for index, (_, column) in zip(np.flatnonzero(~is_numeric), frame.loc[:, ~is_numeric].items()):
        if column.dtype == object:
            column = _infer_column_type(column)
        if is_nominal(column.dtype) if reference is None else reference.nominal[index]:
            known_categories = None if reference is None else reference.categories[index]
            values[:, index], categories[index] = encoder.encode_column(column, known_categories)
        elif column.dtype.kind == "M" or names[index] in dates:
            values[:, index] = _to_epoch_seconds(column)
            dates.add(names[index])
        else:
            numbers = column.dt.total_seconds() if column.dtype.kind == "m" else column
            values[:, index] = numbers.to_numpy(dtype=float, na_value=np.nan)
    check_magnitude(values, names)
    nominal = np.array([entry is not None for entry in categories])
    return MixedTable(values, nominal, names, tuple(categories), dates=frozenset(dates))


def _infer_column_type(column: pd.Series) -> pd.Series:
    is_date = infer_dtype(column) in ("date", "datetime")
    return pd.to_datetime(column, utc=True) if is_date else column.infer_objects()


def _to_epoch_seconds(column: pd.Series) -> np.ndarray:
    """Return seconds since 1970. A timestamp without a time zone counts as UTC."""
    if column.dtype.kind != "M":
        column = column.astype(object)
    try:
        timestamps = pd.to_datetime(column, utc=True, format="ISO8601").dt.tz_localize(None)
    except ValueError:
        raise InputError(f"Column {column.name!r} must hold dates, such as 2024-03-31.") from None
    return (timestamps.to_numpy("M8[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "s")


class _CategoryEncoder:
    """Encodes nominal columns. Lookup tables are cached, as a wide table's columns share their values."""

    def __init__(self) -> None:
        self._cache: dict[tuple[Any, ...], tuple[np.ndarray, pd.Index]] = {}

    def encode_column(self, column: pd.Series, categories: pd.Index | None) -> tuple[np.ndarray, pd.Index]:
        """Return the codes and the categories, which are inferred from the column if None."""
        array = column.array
        codes, uniques = (
            (array.codes, array.categories) if column.dtype == "category" else pd.factorize(array)
        )
        is_used = np.zeros(len(uniques) + 1, bool)  # a missing value has code -1, the last entry
        is_used[codes] = True
        key = (uniques.dtype, tuple(uniques.tolist()), is_used.tobytes(), id(categories))
        if key not in self._cache:
            used_values = np.asarray(uniques)[is_used[:-1]]
            if categories is None:
                sorted_values = pd.Index(pd.factorize(used_values, sort=True)[1])
                is_duplicate = pd.Index(map(format_category, sorted_values.tolist())).duplicated()
                categories = sorted_values[~is_duplicate]
            code_by_text = {format_category(value): code for code, value in enumerate(categories.tolist())}
            lookup = np.full(len(is_used), np.nan)
            lookup[:-1][is_used[:-1]] = [
                code_by_text.get(format_category(value), UNSEEN) for value in pd.Index(used_values).tolist()
            ]
            self._cache[key] = lookup, categories
        lookup, categories = self._cache[key]
        return lookup[codes], categories
