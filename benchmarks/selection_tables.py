"""The tables of the selection benchmarks, and the held-out score of a subset of their columns."""

import warnings
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import balanced_accuracy_score, r2_score

from benchmarks.mixed_tables import TABLES, load_mixed_table, make_folds
from siftlab.data import load_dataset

N_FOLDS = 3
MAX_ROWS = 3_000  # so that a fit has at most 2,000
PLANTED_TABLES = ("xor", "parity", "friedman", "cosine", "copies")


class SelectionTable(NamedTuple):
    X: pd.DataFrame
    y: np.ndarray
    is_regression: bool
    splits: list
    size: int  # the number of features at which methods are compared


def simulate_planted_table(name, seed):
    """Return X, y and the number of relevant columns."""
    rng = np.random.default_rng(seed)
    noise = rng.normal(size=900)
    match name:
        case "xor":
            X = rng.normal(size=(900, 200))
            return X, X[:, 5] * X[:, 90] + 0.5 * X[:, 7] + 0.3 * noise > 0, 3
        case "parity":
            X = rng.integers(2, size=(900, 25))
            return X, (X[:, 3] ^ X[:, 9] ^ X[:, 15]) != (noise > 1.645), 3
        case "friedman":
            X = rng.random((900, 50))
            return (
                X,
                10 * np.sin(np.pi * X[:, 0] * X[:, 1])
                + 20 * (X[:, 2] - 0.5) ** 2
                + X[:, 3:5] @ [10, 5]
                + noise,
                5,
            )
        case "cosine":
            X = rng.random((900, 30))
            return X, np.cos(8 * np.pi * X[:, 4]) + 2 * X[:, 2] + 0.5 * noise, 2
        case _:  # the strongest of four effects has ten near copies
            X = rng.normal(size=(900, 40))
            X[:, 30:] = X[:, [0]] + rng.normal(size=(900, 10)) / 10
            return X, X[:, :4] @ [2, 1, 1, 0.5] + noise > 0, 4


@cache
def load_selection_table(name, seed=0):
    """`seed` applies to a planted table."""
    if name in PLANTED_TABLES:
        X, y, size = simulate_planted_table(name, seed)
        X, is_regression = pd.DataFrame(X).add_prefix("x"), y.dtype == float
    elif name in TABLES:
        X, y = load_mixed_table(name, MAX_ROWS)
        is_regression, size = TABLES[name].positive is None, 5
    else:
        data = load_dataset(name)
        X = data.X.sample(min(len(data.X), MAX_ROWS // 2), random_state=0)
        y, is_regression, size = data.y.loc[X.index].astype(str), False, 10
    # Standardizing makes a count a fraction, so that it is not taken for classes.
    y = np.asarray((y - y.mean()) / y.std()) if is_regression else pd.factorize(y, sort=True)[0]
    with warnings.catch_warnings(action="ignore"):  # a class may have fewer rows than there are folds
        return SelectionTable(X, y, is_regression, make_folds(y, N_FOLDS, is_regression), size)


def score_subsets(name, subsets, seed=0):
    """Return the mean held-out score of one subset of columns per fold."""
    return np.mean(
        [
            _score_subset(name, seed, fold, tuple(sorted(map(int, columns))))
            for fold, columns in enumerate(subsets)
        ]
    )


@cache
def _score_subset(name, seed, fold, columns):
    """Return balanced accuracy or R², averaged over a linear model and extra trees."""
    table = load_selection_table(name, seed)
    train, test = table.splits[fold]
    features = pd.get_dummies(table.X.iloc[:, list(columns)]).astype(float)
    features = features.fillna(features.iloc[train].median().fillna(0)).to_numpy()
    scales = features[train].std(axis=0)
    features = (features - features[train].mean(axis=0)) / np.where(scales > 0, scales, 1)
    tree_params = {"n_estimators": 30, "min_samples_leaf": 1 if len(train) < 500 else 4, "random_state": 0}
    if table.is_regression:
        metric, models = r2_score, [Ridge(10), ExtraTreesRegressor(max_features=0.4, **tree_params)]
    else:
        metric = balanced_accuracy_score
        models = [
            LogisticRegression(class_weight="balanced", tol=1e-3),
            ExtraTreesClassifier(class_weight="balanced", **tree_params),
        ]
    with warnings.catch_warnings(action="ignore"):
        predictions = [model.fit(features[train], table.y[train]).predict(features[test]) for model in models]
        return np.mean([metric(table.y[test], predicted) for predicted in predictions])
