"""Simulated tables whose rows are dependent in different ways, with or without a planted effect."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter

FAMILIES = ("independent rows", "AR series", "random walks", "panels", "clusters", "oversampled rows")
N_FEATURES = 4


def simulate_table(family, seed, effect=0.0):
    """Return a table with the target `y`, and the names of the columns that a user would ignore.

    The seed also chooses the size, the strength of the dependence, the type of the target and the layout.
    A planted effect raises `y` by `effect` standard deviations where the feature `planted` is positive.
    """
    rng = np.random.default_rng([FAMILIES.index(family), seed])
    n_rows = int(rng.integers(200, 400))
    simulate_columns = dict(zip(FAMILIES, _SIMULATORS))[family]
    values, extra_columns = simulate_columns(rng, n_rows)
    table = pd.DataFrame(values[:, 1:].round(3)).add_prefix("v").assign(**extra_columns)
    latent = values[:, 0] / values[:, 0].std()
    if effect:
        table["planted"] = rng.normal(size=len(table)).round(3)
        latent = latent + effect * (table.planted.to_numpy() > 0)
    is_class = family == "oversampled rows" or rng.random() < 0.5
    threshold = np.quantile(latent, 0.9 if family == "oversampled rows" else rng.uniform(0.5, 0.75))
    table["y"] = (latent > threshold).astype(int) if is_class else latent.round(3)
    if family == "oversampled rows":
        table = _oversample_rare_class(rng, table)
    can_shuffle = family in ("clusters", "oversampled rows") or "day" in table
    if can_shuffle and rng.random() < 0.5:
        table = table.sample(frac=1, random_state=seed, ignore_index=True)
    return table, [name for name in extra_columns if rng.random() < 0.5]


def _simulate_independent(rng, n_rows):
    return rng.normal(size=(n_rows, N_FEATURES + 1)), {}


def _simulate_series(rng, n_rows, coefficient):
    innovations = rng.normal(size=(n_rows, N_FEATURES + 1))
    values = lfilter([1], [1, -coefficient], innovations, axis=0)
    values += rng.choice([0, 0, 1]) * rng.normal(size=values.shape)  # measurement noise
    return values, {"day": pd.date_range("2024-01-01", periods=n_rows)} if rng.random() < 0.5 else {}


def _simulate_autoregression(rng, n_rows):
    return _simulate_series(rng, n_rows, rng.choice([0.5, 0.8, 0.9, 0.97]))


def _simulate_random_walk(rng, n_rows):
    values, extra_columns = _simulate_series(rng, n_rows, 1.0)
    drifts = rng.choice([0, 0, 0.1]) * rng.normal(size=N_FEATURES + 1)
    return values + drifts * np.arange(n_rows)[:, None], extra_columns


def _simulate_panel(rng, n_rows):
    n_units = int(rng.integers(10, 40))
    n_periods = max(n_rows // n_units, 6)
    shape = (n_units, n_periods, N_FEATURES + 1)
    values = lfilter([1], [1, -rng.choice([0.5, 0.9])], rng.normal(size=shape), axis=1)
    values += 1.5 * rng.normal(size=(n_units, 1, N_FEATURES + 1))
    values += rng.choice([0, 0, 1]) * rng.normal(size=shape[1:]).cumsum(axis=0)  # a common trend
    days = np.tile(pd.date_range("2024-01-01", periods=n_periods, freq="W"), n_units)
    firms = np.repeat(
        [f"firm {chr(65 + unit % 26)}{'x' * (unit // 26)}" for unit in range(n_units)], n_periods
    )
    return values.reshape(-1, N_FEATURES + 1), {"firm": firms, "day": days}


def _simulate_clusters(rng, n_rows):
    n_clusters = int(rng.integers(10, 60))
    cluster_ids = np.sort(rng.integers(n_clusters, size=n_rows))
    centers = rng.normal(size=(n_clusters, N_FEATURES + 1))
    values = centers[cluster_ids] + rng.choice([0.1, 0.5, 1]) * rng.normal(size=(n_rows, N_FEATURES + 1))
    return values, {"site": 101 + cluster_ids}


def _oversample_rare_class(rng, table):
    copies = table[table.y == 1].sample(int((table.y == 0).sum() * 0.9), replace=True, random_state=rng)
    features = copies.columns.drop("y")
    copies[features] += rng.choice([0, 0, 0.02]) * rng.normal(size=(len(copies), len(features))).round(1)
    return pd.concat([table, copies], ignore_index=True)


_SIMULATORS = (
    _simulate_independent,
    _simulate_autoregression,
    _simulate_random_walk,
    _simulate_panel,
    _simulate_clusters,
    _simulate_independent,
)
