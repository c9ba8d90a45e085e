"""Brute-force reference implementations for subgroup discovery and its rankers."""

import itertools

import numpy as np
import pandas as pd


def make_random_table(seed, n_rows=30, n_columns=4, n_values=4, missing_rate=0.1):
    """Return mixed columns with ties, negative and missing values, and a boolean target with both classes."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.integers(n_values, size=(n_rows, n_columns)) * 0.7 - 1.4).add_prefix("c")
    X = X.mask(rng.random(X.shape) < missing_rate * rng.integers(2, size=n_columns))
    for name in X.columns[rng.random(n_columns) < 0.35]:
        X[name] = X[name].map("v{:.1f}".format, na_action="ignore").astype("category")
    y = rng.random(n_rows) < rng.uniform(0.2, 0.7)
    y[:2] = True, False
    return X, y


def compute_row_weights(y):
    """Return weights whose sum over a set of rows is its WRAcc * n_rows**2."""
    return np.where(y, (~y).sum(), -y.sum())


def bin_column(column, y, n_bins):
    values = sorted({*column[y].dropna(), column.max()})
    if n_bins is None or len(values) <= n_bins or column.isna().all():
        return column
    cuts = [values[i * len(values) // (n_bins - 1)] for i in range(n_bins - 1)] + [values[-1]]
    return column.map(lambda value: sum(cut <= value for cut in cuts), na_action="ignore")


def enumerate_conditions(column, y, n_bins):
    """Return the row mask of every possible condition on `column`."""
    if column.dtype == "category":
        return [(column == value).to_numpy() for value in column.dropna().unique()]
    column = bin_column(column, y, n_bins)
    intervals = itertools.combinations_with_replacement(sorted(column.dropna().unique()), 2)
    return [column.between(low, high).to_numpy() for low, high in intervals]


def enumerate_rules(X, y, n_bins=None):
    """Return the row masks of all rules, of shape (n_rules, n_rows), and their numbers of conditions."""
    masks = np.ones((1, len(X)), bool)
    lengths = np.zeros(1, int)
    for name in X:
        conditions = enumerate_conditions(X[name], y, n_bins)
        masks = np.vstack([masks, *(masks & condition for condition in conditions)])
        lengths = np.concatenate([lengths, np.tile(lengths + 1, len(conditions))])
    return masks, lengths


def _encode_and_impute(X):
    """Replace categories by their codes, and missing values by the smallest mode."""
    is_nominal = (X.dtypes == "category").to_numpy()
    X = X.apply(
        lambda column: column.cat.codes.where(column.notna()) if column.dtype == "category" else column
    )
    X = X.astype(float)
    return X.fillna(X.mode().iloc[0]).to_numpy(), is_nominal


def compute_relieff_scores(X, y, n_neighbors=10):
    values, is_nominal = _encode_and_impute(X)
    ranges = np.ptp(values, axis=0)
    values = np.where(is_nominal, values, (values - values.min(axis=0)) / np.where(ranges > 0, ranges, 1))
    scores = np.zeros(values.shape[1])
    for i, row in enumerate(values):
        differences = np.where(is_nominal, values != row, abs(values - row))
        order = np.argsort(differences.cumsum(axis=1)[:, -1], kind="stable")
        for label in np.unique(y):
            neighbors = order[(y[order] == label) & (order != i)][:n_neighbors]
            if len(neighbors):
                weight = -1 if label == y[i] else (y == label).sum() / (y != y[i]).sum()
                scores += weight * differences[neighbors].mean(axis=0)
    return scores / len(values)


def compute_match_count_scores(X, y, n_neighbors=100):
    values, _ = _encode_and_impute(X)
    scores = []
    for i, row in enumerate(values):
        order = np.argsort(((values - row) ** 2).sum(axis=1).round(10), kind="stable")
        neighbors = order[order != i][:n_neighbors]
        value_signs = np.where(values[neighbors] == row, 1, -1)
        class_signs = np.where(y[neighbors] == y[i], 1, -1)
        scores.append(value_signs * class_signs[:, None])
    return np.mean(scores, axis=(0, 1))
