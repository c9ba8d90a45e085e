"""The batched classifiers against one plain model per subset."""

import numpy as np
import pytest
from scipy.special import logsumexp
from scipy.stats import median_abs_deviation, norm
from sklearn.decomposition import PCA
from sklearn.tree import DecisionTreeClassifier

from siftlab.model_selection import matlab_classifiers
from siftlab.model_selection._kernels.shared_trees import predict_with_trees
from siftlab.model_selection.adapter import SelectionResult, fit_selector
from siftlab.model_selection.fold import Fold
from siftlab.model_selection.matlab_classifiers import (
    MatlabNaiveBayesEvaluator,
    MatlabNeighborsEvaluator,
    MatlabTreeEvaluator,
)
from siftlab.model_selection.task import Task
from tests.fuzzy.samples import make_mixed_table


def predict_tree(X, y, queries, min_samples_split=10, min_samples_leaf=1):
    def compute_impurity(classes):
        return len(classes) - (np.bincount(classes) ** 2).sum() / len(classes)

    best_impurity, best_split = compute_impurity(y), None
    for feature, column in enumerate(X.T if len(y) >= min_samples_split else []):
        levels = np.unique(column)
        for threshold in (levels[:-1] + levels[1:]) / 2:
            is_left = column < threshold
            if min_samples_leaf <= is_left.sum() <= len(y) - min_samples_leaf:
                impurity = compute_impurity(y[is_left]) + compute_impurity(y[~is_left])
                if impurity < best_impurity - 1e-9:
                    best_impurity, best_split = impurity, (is_left, queries[:, feature] < threshold)
    predictions = np.full(len(queries), np.bincount(y).argmax())
    if best_split:
        for rows, query_rows in (best_split, (~best_split[0], ~best_split[1])):
            predictions[query_rows] = predict_tree(
                X[rows], y[rows], queries[query_rows], min_samples_split, min_samples_leaf
            )
    return predictions


def predict_naive_bayes(X, y, queries):
    classes = np.unique(y)
    log_posteriors = np.zeros((len(classes), len(queries)))
    for index, class_code in enumerate(classes):
        rows = X[y == class_code]
        log_posteriors[index] += np.log(len(rows))
        for values, query_values in zip(rows.T, queries.T):
            spread = median_abs_deviation(values) / 0.6745 or np.ptp(values)
            bandwidth = spread * (4 / (3 * len(values))) ** 0.2 or 1.0
            log_posteriors[index] += logsumexp(
                norm.logpdf(query_values[:, None], values, bandwidth), 1, 1 / len(values)
            )
    return classes[log_posteriors.round(8).argmax(axis=0)]


def predict_neighbors(X, y, queries, k=1):
    distances = ((queries[:, None] - X) ** 2).sum(axis=2)
    return np.array(
        [np.bincount(y[rows]).argmax() for rows in distances.round(12).argsort(stable=True)[:, :k]]
    )


def to_numbers(table):
    return table.values / [1 if names is None else max(len(names) - 1, 1) for names in table.categories]


@pytest.mark.parametrize("seed", [pytest.param(0, marks=pytest.mark.kernel), *range(1, 12)])
def test_shared_trees_match_one_tree_per_subset(seed):
    rng = np.random.default_rng(seed)
    n_rows = 40 + 10 * seed
    X = rng.normal(size=(n_rows, 6)).round(seed % 3)
    X[:, 4], X[:, 5] = X[:, 0], 1
    y = (X[:, 0] + X[:, 1] + rng.normal(size=n_rows) > 0) + rng.integers(2, size=n_rows) * (seed % 2)
    masks = rng.random((12, 6)) < 0.5
    limits = 2 + 4 * (seed % 3), 1 + 2 * (seed % 4 == 3)
    expected = [predict_tree(X[15:, mask], y[15:], X[:15, mask], *limits) for mask in masks]
    np.testing.assert_array_equal(predict_with_trees(X[15:], y[15:], X[:15], masks, *limits), expected)


def test_shared_trees_match_sklearn_without_ties():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 4)).astype(np.float32).astype(float)
    y = (X[:, 0] * X[:, 1] + rng.normal(size=600) / 4 > 0).astype(int)
    expected = (
        DecisionTreeClassifier(min_samples_split=80, random_state=0).fit(X[100:], y[100:]).predict(X[:100])
    )
    np.testing.assert_array_equal(
        predict_with_trees(X[100:], y[100:], X[:100], np.ones((1, 4), bool), 80, 1)[0], expected
    )


@pytest.mark.parametrize("seed", [pytest.param(0, marks=pytest.mark.kernel), 1, 2])
@pytest.mark.parametrize("leaky", [False, True])
@pytest.mark.parametrize(
    ("evaluator", "oracle"),
    [
        (MatlabTreeEvaluator(), predict_tree),
        (MatlabNaiveBayesEvaluator(), predict_naive_bayes),
        (MatlabNeighborsEvaluator(), predict_neighbors),
        (MatlabNeighborsEvaluator(3), lambda *arrays: predict_neighbors(*arrays, k=3)),
    ],
    ids=["CART", "NB", "1-NN", "3-NN"],
)
def test_matlab_evaluators_match_oracle(evaluator, oracle, leaky, seed, monkeypatch):
    monkeypatch.setattr(matlab_classifiers, "_NEIGHBOR_MARGIN", 1)  # so that some rows need the fallback
    X, y = make_mixed_table(3 * seed, 60, 6)
    X["c0"] = np.random.default_rng(seed).normal(size=60) + y
    fold = Fold(Task.from_data(X, y, as_published=True), (np.arange(20, 60), np.arange(20)), leaky)
    train, test = map(to_numbers, fold.scaled)
    subsets = [[0], [0, 1, 2], [2, 1, 0], [0, 3, 4, 5]]
    expected = [
        np.mean(oracle(train[:, sorted(columns)], y[20:], test[:, sorted(columns)]) == y[:20])
        for columns in subsets
    ]
    expected.append(np.mean(np.bincount(y[20:]).argmax() == y[:20]))
    selections = [SelectionResult(np.array(columns, int)) for columns in [*subsets, []]]
    accuracies, sizes = zip(*evaluator.score_candidates(fold, selections))
    assert (list(accuracies), sizes) == (pytest.approx(expected), (1, 3, 3, 4, 0))


def test_matlab_neighbors_scores_projection_on_its_components():
    rng = np.random.default_rng(0)
    task = Task.from_data(rng.normal(size=(80, 5)), rng.integers(2, size=80), as_published=True)
    fold = Fold(task, (np.arange(40, 80), np.arange(40)), leaky=True)
    selection = fit_selector(PCA(2), fold.train)
    train, test = (selection.estimator.transform(table.values) for table in Fold(task, fold.split).scaled)
    y = task.target.values
    expected = np.mean(predict_neighbors(train, y[40:], test) == y[:40])
    assert MatlabNeighborsEvaluator().score(fold, selection) == (2, {"accuracy": expected})
