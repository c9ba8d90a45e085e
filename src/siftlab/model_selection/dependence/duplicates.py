"""Rows that are copies of each other, exactly or with a little added noise."""

import numpy as np
import pandas as pd
lazy from scipy.sparse import coo_array
lazy from scipy.sparse.csgraph import connected_components
lazy from scipy.spatial import KDTree

from siftlab.core.table import MixedTable

_MAX_CHANCE_SHARE = 0.05  # of a repeated row's count that independent columns may explain
_MAX_COARSE_GROUP_SHARE = 0.05  # a more frequent combination of coarse values is a region of the data
_MIN_CONTINUOUS_COLUMNS = 3  # in fewer dimensions, close pairs arise by chance
_MAX_CONTINUOUS_COLUMNS = 8
_MAX_NEAR_DUPLICATE_ROWS = 50_000
_NEAR_DUPLICATE_RADII = (
    0.1,
    0.2,
    0.3,
    0.45,
)  # relative to the nearest-neighbor distance of independent columns
_MIN_NEAR_DUPLICATE_SHARE = 0.05


def find_duplicate_rows(table: MixedTable) -> np.ndarray | None:
    """Return a label for each row, shared by its copies; None if no row is copied."""
    near_labels = _find_near_duplicates(table)
    return _find_exact_duplicates(table) if near_labels is None else near_labels


def _find_exact_duplicates(table: MixedTable) -> np.ndarray | None:
    """In a table of a few coarse columns, different subjects have identical rows by chance.

    Holding those out together would hide entire regions from a model, so only improbable repeats count.
    """
    n_rows, n_columns = table.values.shape
    row_hashes = pd.util.hash_pandas_object(pd.DataFrame(table.values, copy=False), index=False)
    patterns = pd.factorize(row_hashes)[0]
    counts = np.bincount(patterns)
    if len(counts) == n_rows:
        return None
    first_rows = np.unique(patterns, return_index=True)[1]
    expected_counts = np.full(len(counts), float(n_rows))  # if the columns were independent
    n_rare_values = np.zeros(len(counts))
    for column in table.values.T:
        codes = pd.factorize(column[first_rows], use_na_sentinel=False)[0]
        expected_counts *= np.bincount(codes, counts)[codes] / n_rows
        n_rare_values += np.bincount(codes)[codes] <= len(first_rows) / 20
    is_improbable = expected_counts < _MAX_CHANCE_SHARE * np.maximum(counts, 2)
    is_small = counts <= max(_MAX_COARSE_GROUP_SHARE * n_rows, 3)
    is_continuous = n_rare_values >= max(n_columns / 3, 2)
    is_copied = (counts > 1) & is_improbable & (is_small | is_continuous)
    # Among many improbable rows, a few repeat by coincidence too.
    if (counts[is_copied] - 1).sum() <= 2 * expected_counts[is_improbable].sum():
        return None
    return np.where(is_copied[patterns], patterns, n_rows + np.arange(n_rows))


def _find_near_duplicates(table: MixedTable) -> np.ndarray | None:
    """Return the single-linkage clusters of the continuous columns, if they are tight and well separated."""
    n_rows = len(table.values)
    if not 50 <= n_rows <= _MAX_NEAR_DUPLICATE_ROWS:
        return None
    columns = []
    for column in table.values.T[np.flatnonzero(~table.nominal)[:100]]:
        if not np.isnan(column).any() and len(np.unique(column)) > min(0.6 * n_rows, 200):
            columns.append(pd.Series(column).rank(pct=True).to_numpy())
        if len(columns) == _MAX_CONTINUOUS_COLUMNS:
            break
    if len(columns) < _MIN_CONTINUOUS_COLUMNS:
        return None
    points = np.column_stack(columns)
    shuffled = np.random.default_rng(0).permuted(points, axis=0)
    probe_rows = slice(None, None, max(n_rows // 500, 1))
    typical_distance = np.median(KDTree(shuffled).query(shuffled[probe_rows], 2)[0][:, 1])
    tree = KDTree(points)
    for radius in typical_distance * np.array(_NEAR_DUPLICATE_RADII):
        n_close = tree.query_ball_point(points[probe_rows], radius, return_length=True) - 1
        if (n_close > 0).mean() < _MIN_NEAR_DUPLICATE_SHARE:
            continue
        # Collinear columns also give close pairs, but then doubling the radius at least doubles their number.
        n_nearby = tree.query_ball_point(points[probe_rows], 2 * radius, return_length=True) - 1
        if n_nearby.sum() <= 1.4 * n_close.sum():
            break
    else:
        return None
    distances, neighbors = tree.query(points, 10, distance_upper_bound=1.3 * radius)
    rows, ranks = np.nonzero(np.isfinite(distances))
    graph = coo_array((np.ones(len(rows)), (rows, neighbors[rows, ranks])), shape=(n_rows, n_rows))
    labels = connected_components(graph, directed=False)[1]
    return labels if np.bincount(labels).max() <= n_rows / 4 else None
