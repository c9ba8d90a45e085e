import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import metrics
from sklearn.preprocessing import MinMaxScaler

from siftlab.core._kernels.neighbors import find_nearest_neighbors
from siftlab.core.errors import InputError
from siftlab.data import load
from siftlab.multilabel import MLkNN, evaluate
from tests.oracles import streaming as oracles


def make_points(seed, n=150):
    random = np.random.default_rng(seed)
    return [
        random.integers(2, size=(n, 3)),
        random.integers(4, size=(n, 5)) / 3,
        random.normal(size=(n, 40)),
        random.normal(size=(n, 4)) * [1e4, 1, 1e-2, 1] + 1e6,
        random.normal(size=(n, 2)) * 1e-2 + 1e4 * (np.arange(n) % 2)[:, None],
        random.integers(10_000, size=(n, 3)),
        random.random((n, 90)) * (random.random((n, 90)) < 0.03),
        random.random((n, 70)) < 0.05,
    ][seed % 8].astype(float)


@pytest.mark.parametrize("k", [6, 40])
@pytest.mark.parametrize("seed", range(16))
def test_nearest_neighbors_are_exact_with_ties_by_row_order(seed, k):
    X = make_points(seed)
    for queries in (None, make_points(seed + 8, 40)):
        rows, distances = find_nearest_neighbors(X, k, queries)
        expected_rows, expected = oracles.find_neighbors(X, k, queries)
        np.testing.assert_array_equal(rows, expected_rows)
        np.testing.assert_allclose(distances, expected)
        np.testing.assert_array_equal(
            np.sort(find_nearest_neighbors(X, k, queries, exact_distances=False)[0]), np.sort(rows)
        )


@pytest.mark.parametrize(("k", "s"), [(10, 1.0), (3, 1.0), (10, 0.2)])
def test_mlknn_posteriors_match_oracle(k, s):
    X, queries = make_points(1), make_points(9, 40)
    Y = (X[:, :4] + make_points(17)[:, :4] > [1, 0.5, 1.5, 9]).astype(int)
    expected = oracles.predict_mlknn(X, Y, queries, k, s)
    model = MLkNN(k, s).fit(sparse.csr_matrix(X), sparse.csr_matrix(Y))
    np.testing.assert_allclose(model.predict_proba(queries), expected)
    np.testing.assert_array_equal(model.predict(sparse.csr_matrix(queries)), expected > 0.5)


def test_mlknn_counts_unseen_category_as_mismatch():
    X, queries = make_points(1), make_points(9, 40)
    X[:, 1] = X[:, 1] > 0.5
    queries[:5, 0] = 7
    Y = (X[:, :3] > 0.4).astype(int)
    train, test = (pd.DataFrame(rows).astype({0: str, 1: str}) for rows in (X, queries))
    expected = oracles.predict_mlknn(X, Y, queries, nominal=[0, 1])
    np.testing.assert_allclose(MLkNN().fit(train, Y).predict_proba(test), expected)


def test_mlknn_imputes_training_mode_and_copies_input():
    X, queries = make_points(1), make_points(9, 40)
    Y = (X[:, :3] > 0.4).astype(int)
    X[:9, 0] = queries[:20, 0] = queries[10:30, 2] = np.nan
    modes = pd.DataFrame(X).mode().iloc[0]
    train, test = (pd.DataFrame(rows).fillna(modes).to_numpy(copy=True) for rows in (X, queries))
    expected = oracles.predict_mlknn(train, Y, test)
    for rows in (X, np.ascontiguousarray(train)):
        model = MLkNN().fit(rows, Y)
        rows[:] = 0
        np.testing.assert_allclose(model.predict_proba(queries), expected)


def test_mlknn_matches_reference_metrics(reference, mirror):
    for case in reference["mlknn"]:
        X, Y = (np.asarray(part) for part in load(case["dataset"]))
        n = {"yeast": 1500, "emotions": 391}[case["dataset"]]
        if case["min_max"]:
            X = MinMaxScaler().fit(X[:n]).transform(X)
        model = MLkNN().fit(X[:n], Y[:n])
        results = evaluate(Y[n:], model.predict_proba(X[n:]), model.predict(X[n:]))
        assert results == pytest.approx({name: case[name] for name in results}, abs=1e-6)


def test_mlknn_rejects_too_few_rows_and_reordered_columns(planted):
    X, Y = planted
    with pytest.raises(InputError, match="at least 11 rows"):
        MLkNN().fit(X[:10], Y[:10])
    frame = pd.DataFrame(X).add_prefix("c")
    with pytest.raises(ValueError, match="same order"):
        MLkNN().fit(frame, Y).predict(frame.iloc[:, ::-1])


@pytest.mark.parametrize("seed", range(5))
def test_evaluate_matches_sklearn_on_rankable_rows(seed):
    random = np.random.default_rng(seed)
    Y, scores = random.integers(2, size=(60, 4)), random.integers(4, size=(60, 4)) / 3
    rankable = Y.sum(axis=1) % 4 > 0
    truth, ranked = Y[rankable], scores[rankable]
    assert evaluate(2 * Y - 1, scores, sparse.csr_array(scores > 0.5)) == pytest.approx(
        {
            "average_precision": metrics.label_ranking_average_precision_score(truth, ranked),
            "ranking_loss": metrics.label_ranking_loss(truth, ranked),
            "coverage": metrics.coverage_error(truth, ranked) - 1,
            "one_error": np.mean([row[best] == 0 for row, best in zip(truth, ranked.argmax(axis=1))]),
            "hamming_loss": metrics.hamming_loss(Y, scores > 0.5),
        }
    )


def test_evaluate_handles_no_rankable_rows_and_rejects_shape_mismatch():
    none = np.zeros((3, 2))
    results = evaluate(none, none, none)
    assert results.pop("hamming_loss") == 0
    assert np.isnan(list(results.values())).all()
    with pytest.raises(InputError, match="one shape"):
        evaluate(none, none.T, none)


@pytest.mark.parametrize("levels", [3, 1000])
def test_kd_tree_search_matches_brute_force_with_ties(levels, monkeypatch):
    monkeypatch.setattr("siftlab.core._kernels.neighbors._KD_TREE_MIN_POINTS", 0)
    X = np.random.default_rng(0).integers(levels, size=(300, 4)) / 10
    for queries in (None, X[:50] + 0.1):
        actual = find_nearest_neighbors(X, 7, queries, exact_distances=False)[0]
        np.testing.assert_array_equal(np.sort(actual), np.sort(find_nearest_neighbors(X, 7, queries)[0]))
