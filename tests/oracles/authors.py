"""The synthetic tables on which the authors' MATLAB programs were run, under GNU Octave 7.3."""

import numpy as np


def make_single_label_data(seed, positive_rate=0.35):
    """50 rows, 14 columns, and a label that is positive in this fraction of the rows."""
    rng = np.random.RandomState(seed)
    X = rng.normal(size=(50, 14))
    score = X[:, [2, 5, 9, 11]].sum(axis=1) + rng.normal(size=50) / 2
    return X, (score > np.quantile(score, 1 - positive_rate)).astype(int)


def make_three_label_data():
    rng = np.random.RandomState(0)
    X = rng.uniform(size=(30, 5))
    return X, (X[:, :3] + rng.uniform(size=(30, 3)) > 1).astype(int)


def make_mixed_data(seed):
    """24 rows in 3 classes: 5 columns scaled to [0, 1], then 3 of categories numbered from 2."""
    rng = np.random.RandomState(seed)
    y = np.arange(24) % 3
    X = rng.normal(size=(24, 8)) + y[:, None] * rng.uniform(size=8)
    X[:, :5] = (X[:, :5] - X[:, :5].min(axis=0)) / np.ptp(X[:, :5], axis=0)
    X[:, 5:] = np.digitize(X[:, 5:], [0, 1]) + 2
    return X, y + 2
