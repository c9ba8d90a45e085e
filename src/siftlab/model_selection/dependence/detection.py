"""The groups and the time order that a validation must respect, given or detected."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from siftlab.core.table import MixedTable
from siftlab.core.target import Target
from siftlab.model_selection.dependence.clusters import (
    MIN_CLUSTERS,
    Column,
    compute_intraclass_correlations,
    encode_clusters,
    estimate_cluster_inflation,
)
from siftlab.model_selection.dependence.duplicates import find_duplicate_rows
from siftlab.model_selection.dependence.serial import is_regular_index, is_serially_dependent, order_by_time
from siftlab.model_selection.dependence.signals import (
    TARGET_Z_THRESHOLD,
    Signals,
    standardize_columns,
    subtract_group_means,
)

FILE_ORDER = "the row order"
_MIN_ROWS = 30
_MAX_ROWS = 30_000  # a longer table is examined in evenly spaced runs of rows
_N_RUNS = 30
_MAX_NUMERIC_CANDIDATES = 100


@dataclass(frozen=True)
class Dependence:
    """What was detected. Given groups and times are not recorded here."""

    cluster_column: str | None = None
    time_column: str | None = None  # or FILE_ORDER
    n_duplicate_rows: int = 0  # rows that copy an earlier one


def detect_dependence(
    table: MixedTable,
    target: Target,
    groups: np.ndarray | None,
    times: np.ndarray | None,
    context: MixedTable | None = None,
) -> tuple[np.ndarray | None, np.ndarray | None, Dependence]:
    """Complete `groups` and `times` from the data, and return them with what was detected.

    Groups that are all distinct switch off the search for clusters, and times that are all equal switch off
    the search for a time order. `context` holds further columns that are not features, such as identifiers.
    """
    n_rows = len(target)
    search_clusters, search_time = groups is None, times is None
    if groups is not None and len(pd.unique(groups)) == n_rows:
        groups = None
    if times is not None and np.ptp(times) == 0:
        times = None
    duplicates = find_duplicate_rows(table) if groups is None else None
    first_rows = np.arange(n_rows)
    if duplicates is not None:
        duplicates = pd.factorize(duplicates)[0]
        first_rows = np.unique(duplicates, return_index=True)[1]
    dependence = Dependence(n_duplicate_rows=n_rows - len(first_rows))

    if (search_clusters or search_time) and len(first_rows) >= _MIN_ROWS:
        rows = _sample_runs(first_rows)
        signals = Signals(table if len(rows) == n_rows else table.take_rows(rows), target.take_rows(rows))
        columns = list(_iter_candidate_columns(table, context))
        cluster_column = _find_cluster_column(columns, signals, rows) if search_clusters else None
        if cluster_column is not None:
            groups = encode_clusters(cluster_column.values)
        time_column = _find_time_column(columns, signals, rows, groups, n_rows) if search_time else None
        if time_column is not None:
            times = pd.factorize(time_column.values, sort=True)[0]
            times[times < 0] = 0  # a row without a date is only ever a training row
            dependence = replace(dependence, time_column=time_column.name)
        if cluster_column is not None and groups is not None:
            if times is None or _has_clusters_beyond_time(signals, groups[rows], times[rows]):
                dependence = replace(dependence, cluster_column=cluster_column.name)
            else:
                groups = None

    if duplicates is None:
        return groups, times, dependence
    first_copies = first_rows[duplicates]
    if times is None and groups is None:
        return duplicates, None, dependence
    # A copy takes the group and the time of its original, which keeps both on one side of every split.
    return (
        None if groups is None else groups[first_copies],
        None if times is None else times[first_copies],
        dependence,
    )


def _sample_runs(rows: np.ndarray) -> np.ndarray:
    if len(rows) <= _MAX_ROWS:
        return rows
    return np.concatenate([run[: _MAX_ROWS // _N_RUNS] for run in np.array_split(rows, _N_RUNS)])


def _iter_candidate_columns(table: MixedTable, context: MixedTable | None) -> Iterator[Column]:
    for source in (context, table):
        if source is None:
            continue
        n_numeric = 0
        for index, name in enumerate(source.names):
            is_nominal, is_date = bool(source.nominal[index]), name in source.dates
            n_numeric += not is_nominal
            categories = source.categories[index]
            is_candidate = (
                n_numeric <= _MAX_NUMERIC_CANDIDATES
                if categories is None
                else len(categories) >= MIN_CLUSTERS
            )
            if is_date or is_candidate:
                yield Column(
                    name, source.values[:, index], is_nominal, is_date, index if source is table else None
                )


def _find_cluster_column(columns: list[Column], signals: Signals, rows: np.ndarray) -> Column | None:
    inflations = [
        estimate_cluster_inflation(replace(column, values=column.values[rows]), signals) for column in columns
    ]
    if not any(inflations):
        return None
    # Of columns that mark the same clusters, name a categorical one, or else the first.
    return max(zip(np.round(inflations, 6), columns), key=lambda pair: (pair[0], pair[1].is_nominal))[1]


def _find_time_column(
    columns: list[Column], signals: Signals, rows: np.ndarray, groups: np.ndarray | None, n_rows: int
) -> Column | None:
    cluster_ids = None if groups is None else encode_clusters(groups[rows])
    candidates = [column for column in columns if column.is_date and np.isnan(column.values).mean() < 0.1]
    if cluster_ids is not None:  # a panel's periods may be plain numbers
        candidates += [
            column
            for column in columns
            if not column.is_date and _is_period(column.values[rows], cluster_ids)
        ]
    candidates.append(Column(FILE_ORDER, np.arange(n_rows), False, False, None))
    for column in candidates:
        times = column.values[rows]
        if len(pd.unique(times)) >= MIN_CLUSTERS and is_serially_dependent(
            signals, order_by_time(times), cluster_ids
        ):
            return column
    return None


def _is_period(values: np.ndarray, cluster_ids: np.ndarray) -> bool:
    """Return whether the values are a regular index that repeats across clusters but never within one."""
    if len(pd.unique(values)) > len(values) / 2 or not is_regular_index(values):
        return False
    return not pd.MultiIndex.from_arrays([cluster_ids, values]).has_duplicates


def _has_clusters_beyond_time(signals: Signals, groups: np.ndarray, times: np.ndarray) -> bool:
    """A month, or a rounded value of a series, marks clusters that are only intervals of time."""
    cluster_ids = encode_clusters(groups)
    block_ids = np.argsort(order_by_time(times)) // 5
    residuals = standardize_columns(subtract_group_means(signals.targets, block_ids))
    return bool(compute_intraclass_correlations(residuals, cluster_ids, 2 * TARGET_Z_THRESHOLD).any())
