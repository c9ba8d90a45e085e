import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import approx_fprime, lsq_linear
from sklearn.base import clone

from siftlab.core.errors import InputError
from siftlab.multilabel import GLOCAL, LLSF, LSML, MCLS, MDDM
from siftlab.multilabel._kernels.gram import compute_largest_eigenvalue
from siftlab.multilabel._kernels.numeric_labels import solve_numeric_labels
from tests.oracles.streaming import fit_glocal, fit_llsf, fit_lsml, fit_mcls, fit_mddm, normalize_rows


def estimate_gradient(function, point):
    return approx_fprime(point.ravel(), lambda v: function(v.reshape(point.shape)), 1e-7).reshape(point.shape)


def assert_lasso_optimal(gradient, W, penalty):
    np.testing.assert_allclose(gradient[W != 0], -penalty * np.sign(W[W != 0]), atol=1e-3)
    assert (W == 0).any()
    assert np.abs(gradient[W == 0]).max() <= penalty + 1e-3


def llsf_smooth_loss(model, X, Y, W):
    R = 1 - normalize_rows(Y.T) @ normalize_rows(Y.T).T
    return np.sum((normalize_rows(X) @ W - Y) ** 2) / 2 + model.alpha / 2 * np.trace(R @ W.T @ W)


def lsml_smooth_loss(model, X, Y, W, C):
    links = (C + C.T) / 2
    laplacian = np.diag(links.sum(axis=1)) - links
    fit = np.sum((normalize_rows(X) @ W - Y @ C) ** 2) + model.lambda1 * np.sum((Y @ C - Y) ** 2)
    return fit / 2 + model.lambda2 * C.sum() + model.lambda4 * np.trace(W @ laplacian @ W.T)


def glocal_loss(model, X, Y, U, W):
    Y = 2 * Y - 1
    V = np.linalg.solve(U.T @ U + (1 + model.lambda2) * np.eye(U.shape[1]), (Y @ U + X @ W).T).T
    value = np.sum((Y - V @ U.T) ** 2) + np.sum((V - X @ W) ** 2)
    value += model.lambda2 * sum(np.sum(part**2) for part in (U, V, W))
    for g, Z in enumerate(model.Z_):
        rows, projected = model.groups_ == g, X @ W @ U.T @ Z
        value += model.lambda3 * rows.mean() * np.sum(projected**2)
        value += model.lambda4 * np.sum(projected[rows] ** 2)
    return value


def test_llsf_converges_to_optimality_conditions(planted):
    models = [LLSF(beta=1.0, max_iter=steps).fit(*planted) for steps in (1, 20, 3000)]
    values = [llsf_smooth_loss(m, *planted, m.coef_) + np.abs(m.coef_).sum() for m in models]
    assert values[0] > values[1] > values[2]
    best = models[-1]
    assert_lasso_optimal(
        estimate_gradient(lambda W: llsf_smooth_loss(best, *planted, W), best.coef_), best.coef_, 1.0
    )


def test_lsml_converges_to_optimality_conditions(planted):
    settings = {"lambda1": 2.0, "lambda2": 0.1, "lambda3": 0.5, "lambda4": 0.05}
    models = [LSML(max_iter=steps, **settings).fit(*planted) for steps in (1, 20, 3000)]
    values = [
        lsml_smooth_loss(m, *planted, m.coef_, m.correlation_) + np.abs(m.coef_).sum() / 2 for m in models
    ]
    assert values[0] > values[1] > values[2]
    best = models[-1]
    W, C = best.coef_, best.correlation_
    assert_lasso_optimal(estimate_gradient(lambda W: lsml_smooth_loss(best, *planted, W, C), W), W, 0.5)
    gradient = estimate_gradient(lambda C: lsml_smooth_loss(best, *planted, W, C), C)
    assert C.min() >= 0
    assert np.abs(gradient[C > 0]).max() < 1e-3
    assert gradient.min() > -1e-3


def test_glocal_converges_to_stationary_point(planted):
    settings = {"n_factors": 3, "lambda2": 2.0, "lambda3": 0.05, "lambda4": 0.05}
    models = [GLOCAL(max_iter=steps, **settings).fit(*planted) for steps in (1, 2, 5, 20, 600)]
    assert (np.diff([glocal_loss(m, *planted, m.U_, m.W_) for m in models]) < 0).all()
    best = models[-1]
    np.testing.assert_allclose(np.linalg.norm(best.Z_, axis=2), 1)
    assert np.abs(estimate_gradient(lambda U: glocal_loss(best, *planted, U, best.W_), best.U_)).max() < 0.02
    assert np.abs(estimate_gradient(lambda W: glocal_loss(best, *planted, best.U_, W), best.W_)).max() < 0.02


@pytest.mark.parametrize(("method", "oracle"), [(LLSF, fit_llsf), (LSML, fit_lsml), (GLOCAL, fit_glocal)])
def test_linear_rankers_match_oracle(method, oracle, planted):
    X, Y = planted
    np.testing.assert_allclose(method().fit(X, Y).coef_, oracle(X, Y.astype(float)), atol=1e-7)


def make_wide_data(density):
    random = np.random.default_rng(0)
    X = random.random((300, 270)) * (random.random((300, 270)) < density)
    X[0] = 0
    return X, (X[:, :80].reshape(300, 4, 20).sum(axis=2) > 10 * density).astype(float)


@pytest.mark.parametrize("density", [0.06, 1])
@pytest.mark.parametrize(("method", "oracle"), [(LLSF, fit_llsf), (LSML, fit_lsml), (GLOCAL, fit_glocal)])
def test_linear_rankers_match_oracle_on_wide_data(method, oracle, density):
    X, Y = make_wide_data(density)
    before = X.copy()
    np.testing.assert_allclose(method().fit(X, Y).coef_, oracle(X, Y), atol=1e-9)
    np.testing.assert_array_equal(X, before)


@pytest.mark.parametrize("offset", [0, 1e4])
def test_mddm_centers_sparse_data_without_cancellation(offset):
    X, Y = make_wide_data(0.06)
    X[:, 3] += offset
    np.testing.assert_allclose(MDDM().fit(X, Y).eigenvalues_, fit_mddm(X, Y, 4)[0], rtol=1e-10)


@pytest.mark.parametrize("diagonal", [[0], [3], [0, 0, 3], [3 - 1e-9, 1, 3]])
def test_largest_eigenvalue_of_degenerate_matrix(diagonal):
    gram = np.diag(np.resize(diagonal, 300) * 1.0)
    assert compute_largest_eigenvalue(gram) == pytest.approx(max(diagonal), rel=1e-13)


@pytest.mark.parametrize("density", [0.06, 1])
@pytest.mark.parametrize("method", [LLSF, LSML, GLOCAL, MCLS])
def test_rankers_order_duplicate_columns_by_index(method, density):
    X, Y = make_wide_data(density)
    ranks = np.argsort(method(330).fit(np.column_stack([X, X[:, :60]]), Y).selected_)
    assert (ranks[:60] < ranks[270:]).all()


def test_mddm_transform_imputes_training_mode(planted):
    X, Y = planted
    frame = pd.DataFrame(X.round(1)).astype({1: str}).assign(constant=1.0).rename(columns=str)
    model, modes = MDDM().fit(frame, Y), frame.mode().iloc[:1]
    np.testing.assert_allclose(model.transform(modes.mask(modes.notna())), model.transform(modes))


@pytest.mark.parametrize("mu", [0.5, 0.0])
def test_mddm_matches_oracle_and_stops_at_label_rank(planted, mu):
    X, Y = planted
    Y = np.column_stack([Y, Y[:, 0], np.zeros(len(Y))])
    values, vectors = fit_mddm(X, Y, 5, mu)
    model = MDDM(n_features=9, mu=mu).fit(X, Y)
    np.testing.assert_allclose(model.eigenvalues_, values)
    np.testing.assert_allclose(np.abs(model.transform(X)), np.abs((X - X.mean(axis=0)) @ vectors), atol=1e-8)
    assert set(np.argsort(-np.abs(model.components_[:3]).sum(axis=0))[:3]) == {2, 5, 9}


def test_mcls_matches_oracle(planted):
    X, Y = (part[:80] for part in planted)
    scores, labels = fit_mcls(X, Y)
    model = MCLS().fit(X, Y)
    assert model.converged_.all()
    np.testing.assert_allclose(model.numeric_labels_, labels, atol=1e-3)
    np.testing.assert_allclose(model.scores_, scores, rtol=1e-3)


@pytest.mark.parametrize(("n", "k", "n_labels"), [(48, 5, 1), (50, 1, 2), (33, 13, 5), (47, 5, 21)])
def test_mcls_numeric_labels_match_bounded_least_squares(n, k, n_labels):
    random = np.random.default_rng(0)
    # The first rows are hubs, and the last are no row's neighbors.
    neighbors = np.array([random.permutation(np.setdiff1d(range(15), i))[:k] for i in range(n)])
    weights, signs = random.normal(size=(n, k)), random.choice([-1.0, 1.0], (n, n_labels))
    residual_matrix = np.eye(n)
    np.put_along_axis(residual_matrix, neighbors, -weights, axis=1)
    labels, converged = solve_numeric_labels(neighbors, weights, signs)
    assert converged.all()
    for u, sign in zip(labels.T, signs.T):
        expected = sign * lsq_linear(residual_matrix * sign, np.zeros(n), (1, np.inf), "bvls", 1e-14).x
        np.testing.assert_allclose(u, expected, atol=1e-3)
        np.testing.assert_array_equal(u, solve_numeric_labels(neighbors, weights, sign[:, None])[0][:, 0])


def test_mcls_numeric_labels_are_independent_of_batching(planted, monkeypatch):
    X, Y = planted[0], np.tile(np.column_stack([planted[1], np.ones(200)]), 4)
    monkeypatch.setattr("siftlab.multilabel._kernels.numeric_labels._MAX_ITERATIONS", 20)
    expected = MCLS().fit(X, Y[:, :6]).numeric_labels_
    monkeypatch.setattr("siftlab.multilabel._kernels.numeric_labels._ITERATIONS_PER_BATCH", 3)
    model = MCLS().fit(X, Y)
    np.testing.assert_array_equal(model.numeric_labels_, np.tile(expected, 4))
    np.testing.assert_array_equal(model.converged_, Y.all(axis=0))


def test_mcls_handles_duplicates_and_few_features():
    X = np.random.default_rng(0).integers(3, size=(60, 3))
    model = MCLS().fit(X, X[:, :2] > 0)
    assert np.isfinite(model.scores_).all()
    assert (model.numeric_labels_ * np.where(X[:, :2] > 0, 1, -1) >= 1).all()


@pytest.mark.parametrize("method", [LLSF, LSML, GLOCAL, MCLS])
def test_rankers_order_planted_first_and_constant_last(method, planted):
    X, Y = planted
    model = method(n_features=13).fit(np.column_stack([X, np.ones(len(X))]), Y)
    assert set(model.selected_[:3]) == {2, 5, 9}
    assert model.selected_[-1] == 12


CHANGES = {
    LLSF: {"alpha": 1.0, "beta": 2.0, "gamma": 50.0, "max_iter": 2},
    LSML: {"lambda1": 1, "lambda2": 100, "lambda3": 1, "lambda4": 10, "gamma": 50, "max_iter": 2},
    GLOCAL: {"n_groups": 2, "n_factors": 2, "lambda2": 9, "lambda3": 1, "lambda4": 1, "max_iter": 1}
    | {"random_state": 1},
    MCLS: {"k": 3},
}


@pytest.mark.parametrize("method", CHANGES)
def test_ranker_parameters_change_scores_and_are_validated(method, planted):
    baseline = method(n_features=4).fit(*planted)
    assert baseline.transform(planted[0]).shape[1] == 4
    assert {"n_features", *CHANGES[method]} == set(baseline.get_params())
    for name, value in CHANGES[method].items():
        changed = clone(baseline).set_params(**{name: value}).fit(*planted)
        assert np.abs(changed.scores_ - baseline.scores_).max() > 1e-6, name
    for name in set(baseline.get_params()) - {"random_state"}:
        with pytest.raises(InputError, match=name):
            clone(baseline).set_params(**{name: -1}).fit(*planted)


@pytest.mark.parametrize(("method", "limit"), [(MDDM, 5_000), (LLSF, 5_000), (LSML, 5_000), (GLOCAL, 3_000)])
def test_batch_methods_check_column_and_cell_limits(method, limit):
    with pytest.raises(InputError, match=f"{method.__name__} takes at most {limit:,} columns"):
        method().fit(np.arange(2)[:, None] * np.ones(limit + 1), np.eye(2))
    with pytest.raises(InputError, match=f"{method.__name__} takes at most 25,000,000 cells"):
        method().fit(pd.DataFrame({"id": np.arange(6_000).astype(str)}), np.arange(6_000) % 2)


def test_glocal_is_independent_of_processor():
    # Sparse rows tie between centers, and OpenBLAS rounds differently with an older processor's kernels.
    script = """if True:
        import numpy as np
        from siftlab.multilabel import GLOCAL
        X = (np.random.default_rng(0).random((400, 120)) < 0.02).astype(float)
        for seed in range(8):
            model = GLOCAL(20, max_iter=3, random_state=seed).fit(X, X[:, :4])
            print(model.groups_.tolist(), model.selected_)
    """
    settings = [{}, {"OPENBLAS_CORETYPE": "Nehalem", "OMP_NUM_THREADS": "1"}]
    outputs = {subprocess.check_output([sys.executable, "-c", script], env=os.environ | s) for s in settings}
    assert len(outputs) == 1
