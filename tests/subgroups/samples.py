"""Synthetic tables for the RuleFinder tests."""

import numpy as np
import pandas as pd


def make_patients(seed=0, n_rows=1500):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "age": rng.integers(20, 90, n_rows),
            "bmi": rng.normal(27, 4, n_rows),
            "lab": np.where(rng.random(n_rows) < 0.2, np.nan, rng.normal(5, 1, n_rows).round(2)),
            "region": rng.choice(list("ABCDEFGHIJKL"), n_rows),
            "seen": pd.Timestamp("2022-01-01") + pd.to_timedelta(rng.integers(730, size=n_rows), "D"),
        }
    )


def sample_labels(is_inside, seed=1, outside_rate=0.08, inside_rate=0.6):
    return np.random.default_rng(seed).random(len(is_inside)) < np.where(is_inside, inside_rate, outside_rate)


def make_graded_risk(seed, n_rows):
    """Return X, y and the true probabilities, which increase smoothly with age and bmi."""
    X = make_patients(seed, n_rows)
    probabilities = 1 / (1 + np.exp(1.3 - (X.age - 55) / 18 - (X.bmi - 27) / 4))
    return (
        X,
        np.random.default_rng([seed, 1]).random(n_rows) < probabilities.to_numpy(),
        probabilities.to_numpy(),
    )
