"""The fold classifiers against scikit-learn's."""

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from siftlab.core.tags import TargetType
from siftlab.model_selection.adapter import SelectionResult
from siftlab.model_selection.classifiers import NaiveBayesClassifier, NeighborsClassifier, TreeClassifier
from siftlab.model_selection.evaluators import Evaluator
from siftlab.model_selection.fold import Fold
from siftlab.model_selection.grid_search import GridScores, refit_best_point
from siftlab.model_selection.task import Task
from tests.fuzzy.samples import make_mixed_table

SPLIT = np.arange(100), np.arange(100, 160)


@pytest.fixture(params=range(6))
def case(request):
    """A fold, and subsets with a continuous column, as scikit-learn leaves ties between neighbours open."""
    X, y = make_mixed_table(3 * request.param, 160, 12)
    rng = np.random.default_rng(request.param)
    X["c0"] = rng.normal(size=160) + y
    y[0] = 9  # a class of one row
    subsets = [np.append(0, np.sort(rng.permutation(np.arange(1, 12))[:size])) for size in (0, 2, 5, 11)]
    fold = Fold(Task.from_data(X, y), SPLIT)
    return fold, fold.train.target.values, subsets


def test_cart_matches_sklearn_on_mixed_data(case):
    fold, y, subsets = case
    predictor = TreeClassifier(fold, seed=7)
    for columns in subsets:
        rows, inputs = np.vstack([predictor.X_train, predictor.X_test]), []
        for c in columns:
            codes = list(dict.fromkeys(predictor.X_train[:, c]))
            flags = [rows[:, c] == code for code in (codes[:1] if len(codes) == 2 else codes)]
            inputs += flags if predictor.is_nominal[c] else [rows[:, c]]
        train, test = np.split(np.column_stack(inputs), [100])
        tree = DecisionTreeClassifier(random_state=7).fit(train, y)
        assert predictor(columns).values.tolist() == tree.predict(test).tolist()


@pytest.mark.parametrize("seed", [pytest.param(s, marks=[pytest.mark.kernel] * (s < 4)) for s in range(60)])
def test_cart_matches_sklearn_leaves_with_ties(seed):
    rng = np.random.default_rng(seed)
    n, width = int(rng.integers(5, 40 + 5 * seed)), int(rng.integers(1, 12))
    X = [
        rng.integers(3, size=(2 * n, width)),
        rng.random((2 * n, width)) < 0.1,
        rng.integers(2, size=(2 * n, width)) + rng.integers(4, size=(2 * n, width)) * 6e-8,
        rng.random((2 * n, width)),
    ][seed % 4].astype(float)
    X[:, width // 2] = X[:, -1]
    weights = rng.random(2 * n) if seed % 10 == 9 else None
    task = Task.from_data(X, rng.integers(2 + seed % 5, size=2 * n).astype(str), weights=weights)
    fold, leaf = Fold(task, np.split(np.arange(2 * n), 2)), 1 + seed % 3
    predictor = TreeClassifier(fold, seed, leaf)
    tree = DecisionTreeClassifier(random_state=seed, min_samples_leaf=leaf)
    expected = tree.fit(predictor.X_train, predictor.y_train, fold.train.weights).predict_proba(
        predictor.X_test
    )
    for _ in range(2):
        np.testing.assert_allclose(
            predictor(np.arange(width)).scores[:, predictor.training_classes], expected, atol=1e-15
        )


@pytest.mark.parametrize("classifier", ["CART", "NB", "kNN"])
def test_classifiers_are_invariant_to_category_names(classifier):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(5, size=(300, 6))).mask(rng.random((300, 6)) < 0.1)
    y = (X[0] % 2 == 0) ^ (rng.random(300) < 0.3)
    renamed = [X.replace(dict(enumerate(names))).astype("category") for names in ("abcde", "dbeac", "edcba")]
    assert len({compute_accuracy(classifier, table, y, 150, range(6)) for table in renamed}) == 1


def test_naive_bayes_floors_zero_class_variance():
    rng = np.random.default_rng(0)
    y = (np.arange(400) % 10 == 0).astype(int)
    rarely_set = (rng.random((400, 5)) < 0.05) * (1 - y[:, None])
    X = np.column_stack([6 * y + rng.normal(size=400), rarely_set * rng.integers(1, 4, size=(400, 1))])
    assert (
        compute_accuracy("NB", X, y, 200, range(6))
        > 0.95
        > 0.6
        > GaussianNB().fit(X[:200], y[:200]).score(X[200:], y[200:])
    )


def test_naive_bayes_matches_sklearn(case):
    fold, y, subsets = case
    predictor = NaiveBayesClassifier(fold)
    for columns in subsets:
        numeric = columns[~predictor.is_nominal[columns]]
        gaussian = GaussianNB().fit(predictor.X_train[:, numeric], y)
        spacings = [np.diff(np.unique(column)) for column in predictor.X_train[:, numeric].T]
        floor = [(spacing.mean() / 6) ** 2 if len(spacing) else 1 for spacing in spacings]
        gaussian.var_ = np.maximum(gaussian.var_ - gaussian.epsilon_, floor)
        likelihood = gaussian.predict_joint_log_proba(predictor.X_test[:, numeric])
        for column in columns[predictor.is_nominal[columns]]:
            seen, train = np.unique(predictor.X_train[:, column], return_inverse=True)
            model = CategoricalNB().fit(train[:, None], y)
            unseen = -np.log(model.class_count_ + len(seen))
            known = dict(zip(seen, model.feature_log_prob_[0].T))
            likelihood += [known.get(code, unseen) for code in predictor.X_test[:, column]]
        assert predictor(columns).values.tolist() == gaussian.classes_[likelihood.argmax(axis=1)].tolist()


def test_knn_matches_sklearn(case):
    fold, y, subsets = case
    predictor = NeighborsClassifier(fold)
    for columns in subsets:
        frame = pd.DataFrame(np.vstack([predictor.X_train, predictor.X_test]))[columns]
        nominal = columns[predictor.is_nominal[columns]].tolist()
        values = pd.get_dummies(frame, columns=nominal, dtype=float).to_numpy(copy=True)
        values[:, len(columns) - len(nominal) :] /= np.sqrt(2)  # a mismatch then counts 1
        model = KNeighborsClassifier(3).fit(values[:100], y)
        assert predictor(columns).values.tolist() == model.predict(values[100:]).tolist()


def compute_accuracy(classifier, X, y, n_train, features):
    fold = Fold(Task.from_data(X, y), np.split(np.arange(len(y)), [n_train]))
    predictor = Evaluator.from_name(classifier, ["accuracy"], TargetType.CLASSIFICATION)
    return predictor.score(fold, SelectionResult(np.array(features, int)))[1]["accuracy"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("classifier", ["CART", "NB", "kNN", "logistic"])
@pytest.mark.parametrize("features", [[], [0]])
def test_classifiers_predict_most_frequent_class_without_informative_features(classifier, features):
    assert compute_accuracy(classifier, np.ones((5, 1)), list("abbbb"), 3, features) == 1


@pytest.mark.kernel
def test_knn_handles_fewer_rows_than_neighbors():
    assert compute_accuracy("kNN", np.eye(2), [4, 4], 1, [0, 1]) == 1


def test_fold_preprocessing_ignores_test_rows():
    task = Task.from_data(np.array([[0.0], [2.0], [2.0], [np.nan], [8.0], [8.0], [8.0]]), np.arange(7) % 2)
    train, test = Fold(task, (np.arange(4), np.arange(4, 7))).scaled
    assert train.values.ravel().tolist() == [0, 1, 1, 1]
    assert test.values.ravel().tolist() == [4, 4, 4]


def test_grid_ranking_breaks_ties_by_size_then_index():
    scores = GridScores(score=np.array([[0.9, 0.8, 0.8, 0.8, 0.7]]), size=np.array([[0, 3, 2, 2, 1]]))
    assert scores.rank_points().tolist() == [2, 3, 1, 4, 0]
    assert refit_best_point(scores, lambda point: SelectionResult(np.arange(point != 2, dtype=int)))[0] == 3
