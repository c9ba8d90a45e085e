"""Imputation and min-max scaling, fitted on one table and applied to another."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator

from siftlab.core.encoding import validate_table
from siftlab.core.table import Imputation, MixedTable


def scale_table(table: MixedTable, reference: MixedTable | None = None) -> MixedTable:
    """Impute missing values and min-max scale numeric columns, with the statistics of `reference`.

    `reference` defaults to `table`.
    """
    reference = table if reference is None else reference
    minima = np.fmin.reduce(reference.values)
    maxima = np.fmax.reduce(reference.values)
    is_unscaled = reference.nominal | np.isnan(minima)
    values = impute_missing(table, reference).values - np.where(is_unscaled, 0.0, minima)
    values /= np.where(is_unscaled | (maxima == minima), 1.0, maxima - minima)
    return replace(table, values=values)


def impute_missing(table: MixedTable, reference: MixedTable | None = None) -> MixedTable:
    """Impute missing values with the statistics of `reference`. A complete table is returned uncopied."""
    is_missing = np.isnan(table.values)
    if not is_missing.any():
        return table
    reference = table if reference is None else reference
    incomplete_columns = np.flatnonzero(is_missing.any(axis=0))
    fill_values = np.zeros(len(table.names))
    fill_values[incomplete_columns] = compute_imputation_values(
        reference.take_columns(incomplete_columns)
    ).values[0]
    return replace(table, values=np.where(is_missing, fill_values, table.values))


def prepare_new_rows(estimator: BaseEstimator, X: Any, imputation_values: MixedTable) -> MixedTable:
    """Validate X against the columns seen in `fit`, and impute it with the stored `imputation_values`."""
    table = X if isinstance(X, MixedTable) else validate_table(estimator, X, imputation_values)
    return impute_missing(table, imputation_values)


def compute_imputation_values(table: MixedTable) -> MixedTable:
    """Return a one-row table of each column's imputation value, or 0 for an all-missing column."""
    values = np.zeros((1, len(table.names)))
    for index, column in enumerate(table.values.T):
        values[0, index] = _compute_imputation_value(column, table.nominal[index], table.imputation)
    return replace(table, values=values)


def _compute_imputation_value(column: np.ndarray, is_nominal: bool, imputation: Imputation) -> float:
    observed = np.sort(column)
    observed = observed[: observed.searchsorted(np.nan)]  # NaN sorts last
    count = len(observed)
    if count == 0:
        return 0.0
    run_starts = np.flatnonzero(np.concatenate([[True], observed[1:] != observed[:-1], [True]]))
    run_lengths = np.diff(run_starts)
    modes = observed[run_starts[:-1][run_lengths == run_lengths.max()]]
    if is_nominal and imputation == "median":
        # The first mode in row order breaks a tie, so that the result is independent of category names.
        return column[np.isin(column, modes).argmax()]
    has_repeats = len(run_lengths) < count
    if is_nominal or imputation == "published" or (imputation == "most_frequent" and has_repeats):
        return modes[0]
    return (observed[(count - 1) // 2] + observed[count // 2]) / 2
