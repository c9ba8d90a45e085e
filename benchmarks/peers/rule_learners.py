"""Four learners on each fold of an .npz file, for balanced accuracy and for precision within a limit.

The arguments are the file and the coverage limit. For each goal and learner, the output has the out-of-fold
predictions, the mean number of conditions and the mean processor time.
"""

import json
import sys
import time
import warnings

import lightgbm
import numpy as np
import pandas as pd
import pysubgroup as ps
from pystreed import STreeDClassifier, STreeDRegressor
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

data = np.load(sys.argv[1])
max_coverage = float(sys.argv[2])
y, folds, is_nominal = data["y"].astype(int), data["fold"], data["is_nominal"]
frame = pd.DataFrame(data["X"]).add_prefix("x")
nominal_names = list(frame.columns[is_nominal])
frame[nominal_names] = frame[nominal_names].fillna(-1).astype(int).astype(str).astype(object)


def encode_numerically(train):
    """Return one-hot categories, missing indicators, and numbers imputed with the training median."""
    numbers = frame.drop(columns=nominal_names)
    indicators = numbers.isna().loc[:, numbers.isna().any()].add_suffix(" missing")
    imputed = frame.fillna(numbers.iloc[train].median().fillna(0))
    return pd.concat([pd.get_dummies(imputed), indicators], axis=1).to_numpy(float)


def select_best_leaves(leaves, train):
    """Cover the leaves in order of training precision, skipping any that would exceed the limit."""
    statistics = (
        pd.Series(y[train]).groupby(leaves[train]).agg(["mean", "size"]).sort_values("mean", ascending=False)
    )
    selected, capacity = [], max_coverage * len(train)
    for leaf, (precision, size) in statistics.iterrows():
        if size <= capacity and precision > (y[train].mean() + statistics["mean"].max()) / 2:
            selected.append(leaf)
            capacity -= size
    return np.isin(leaves, selected or statistics.index[:1])


def fit_cart(train, is_constrained):
    X = encode_numerically(train)
    if is_constrained:
        tree = DecisionTreeClassifier(max_leaf_nodes=9, min_samples_leaf=10, random_state=0).fit(
            X[train], y[train]
        )
        return select_best_leaves(tree.apply(X), train), tree.get_n_leaves() - 1
    search = GridSearchCV(
        DecisionTreeClassifier(class_weight="balanced", min_samples_leaf=10, random_state=0),
        {"max_leaf_nodes": [2, 3, 4, 6, 8, 12, 16]},
        scoring="balanced_accuracy",
        cv=StratifiedKFold(5, shuffle=True, random_state=0),
    ).fit(X[train], y[train])
    return search.predict(X), search.best_estimator_.get_n_leaves() - 1


def fit_optimal_tree(train, is_constrained):
    """Fit an optimal tree of depth 3 on the 60 binary splits that correlate most with y."""
    X = encode_numerically(train)
    X = np.column_stack(
        [
            values > cut
            for values in X.T
            for cut in np.unique(np.quantile(values[train], [0, 0.2, 0.4, 0.6, 0.8, 0.9]))
        ]
    )
    correlations = np.nan_to_num([abs(np.corrcoef(values[train], y[train])[0, 1]) for values in X.T])
    X = X[:, np.argsort(-correlations)[:60]].astype(int)
    if not is_constrained:
        model = STreeDClassifier(
            "balanced-accuracy", max_depth=3, min_leaf_node_size=10, hyper_tune=True, time_limit=60
        )
        return model.fit(X[train], y[train]).predict(X), model.get_n_leaves() - 1
    model = STreeDRegressor(max_depth=3, min_leaf_node_size=10, cost_complexity=0.002, time_limit=60)
    model.fit(X[train], y[train].astype(float))
    return select_best_leaves(model.predict(X), train), model.get_n_leaves() - 1


def fit_beam_search(train, is_constrained):
    table = frame.iloc[train].assign(target=y[train] == 1)
    selectors = ps.create_selectors(table, nbins=8, intervals_only=False, ignore=["target"])
    quality = ps.StandardQF(0.3) if is_constrained else ps.WRAccQF()
    task = ps.SubgroupDiscoveryTask(
        table, ps.BinaryTarget("target", True), selectors, result_set_size=20, depth=4, qf=quality
    )
    rules = [rule for _, rule in ps.BeamSearch().execute(task).to_descriptions()]
    if not is_constrained:
        return np.any([rule.covers(frame) for rule in rules[:5]], axis=0), sum(
            len(rule.selectors) for rule in rules[:5]
        )
    # Search again with ever less weight on coverage, until some of the best rules fit the limit.
    for exponent in (0.15, 0.05, None):
        is_covered, selected = np.zeros(len(frame), bool), []
        for rule in rules:
            if len(selected) < 5 and (is_covered | rule.covers(frame))[train].mean() <= max_coverage:
                is_covered |= rule.covers(frame)
                selected.append(rule)
        if selected or exponent is None:
            return is_covered, sum(len(rule.selectors) for rule in selected)
        task.qf = ps.StandardQF(exponent)
        rules = [rule for _, rule in ps.BeamSearch().execute(task).to_descriptions()]


def fit_boosting(train, is_constrained):
    model = lightgbm.LGBMClassifier(n_estimators=150, learning_rate=0.03, num_leaves=8, n_jobs=1, verbose=-1)
    model.fit(data["X"][train], y[train], categorical_feature=np.flatnonzero(is_nominal).tolist())
    scores = model.predict_proba(data["X"])[:, 1]
    return scores > (np.quantile(scores[train], 1 - max_coverage) if is_constrained else y[train].mean()), 0


warnings.simplefilter("ignore")
results = {"balanced": {}, "constrained": {}}
learners = {
    "CART": fit_cart,
    "pystreed": fit_optimal_tree,
    "pysubgroup": fit_beam_search,
    "LightGBM": fit_boosting,
}
for goal, by_learner in results.items():
    for name, fit in learners.items():
        predictions, condition_counts = np.zeros(len(y), bool), []
        start = time.process_time()
        for fold in np.unique(folds):
            predicted, n_conditions = fit(np.flatnonzero(folds != fold), goal == "constrained")
            predictions[folds == fold] = np.asarray(predicted)[folds == fold]
            condition_counts.append(n_conditions)
        seconds = (time.process_time() - start) / len(condition_counts)
        by_learner[name] = [predictions.tolist(), float(np.mean(condition_counts)), seconds]
print(json.dumps(results))
