"""LightGBM's gain ranking, and recursive elimination by SHAP values, on each fold of an .npz file.

The arguments are the file, the number of features to select, and whether the target is numeric (0 or 1).
"""

import json
import sys
import time

import lightgbm
import numpy as np

SHAP_ROWS = 500

data = np.load(sys.argv[1])
size, is_regression = int(sys.argv[2]), bool(int(sys.argv[3]))
X, y, is_nominal = data["X"], data["y"], data["is_nominal"]


def fit_booster(train, columns):
    params = {
        "n_jobs": 1,
        "verbose": -1,
        "num_leaves": 15,
        "min_child_samples": int(np.clip(len(train) // 15, 3, 20)),
    }
    model = (
        lightgbm.LGBMRegressor(**params)
        if is_regression
        else lightgbm.LGBMClassifier(class_weight="balanced", **params)
    )
    categorical = np.flatnonzero(is_nominal[columns]).tolist()
    return model.fit(X[np.ix_(train, columns)], y[train], categorical_feature=categorical).booster_


def rank_by_gain(train):
    gains = fit_booster(train, np.arange(X.shape[1])).feature_importance("gain")
    return np.argsort(-gains, kind="stable")[:size]


def eliminate_by_shap(train):
    """Each round keeps the better half, and no column that the trees do not use unless too few are left."""
    columns = np.arange(X.shape[1])
    while len(columns) > size:
        sample = X[np.ix_(train[:SHAP_ROWS], columns)]
        contributions = fit_booster(train, columns).predict(sample, pred_contrib=True, num_threads=1)
        importances = abs(contributions).reshape(len(sample), -1, len(columns) + 1).sum(axis=(0, 1))[:-1]
        n_kept = max(size, min(len(columns) // 2, np.count_nonzero(importances)))
        columns = columns[np.argsort(-importances, kind="stable")[:n_kept]]
    return columns


results = {}
for name, select in {"gain": rank_by_gain, "SHAP": eliminate_by_shap}.items():
    start = time.process_time()
    subsets = [select(np.flatnonzero(data["fold"] != fold)).tolist() for fold in np.unique(data["fold"])]
    results[name] = {"subsets": subsets, "seconds": (time.process_time() - start) / len(subsets)}
print(json.dumps(results))
