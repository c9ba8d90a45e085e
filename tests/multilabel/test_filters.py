"""PMU, D2F, SCLS, MDMR, LRFS, multi-label ReliefF and MDFS."""

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import solve_sylvester

from siftlab.core.errors import InputError
from siftlab.multilabel import D2F, LRFS, MDFS, MDMR, PMU, SCLS, MultilabelReliefF
from tests.oracles.multilabel_filters import compute_relieff_scores, select_by_information
from tests.oracles.streaming import find_neighbors

INFORMATION_METHODS = [PMU, D2F, SCLS, MDMR, LRFS]


def make_discrete_data(seed):
    """Return dense, sparse, duplicate and constant columns, and one to four labels, of which one is empty."""
    rng = np.random.default_rng(seed)
    n_rows = 20 + 10 * seed
    codes = rng.integers(3, size=(n_rows, 8)) * (rng.random((n_rows, 8)) < rng.choice([0.2, 1], 8))
    codes[:, 2], codes[:, 5], codes[:, 6] = 1, codes[:, 0], 2 - codes[:, 6]
    Y = (codes[:, [0, 3, 4, 2]] > 0) ^ (rng.random((n_rows, 4)) < [0.2, 0.2, 0.2, 2])
    return codes, Y[:, : 1 + seed % 4].astype(int)


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.kernel), *range(2, 8)])
@pytest.mark.parametrize(
    ("method", "options"), [*((method, {}) for method in INFORMATION_METHODS), (PMU, {"label_pairs": "all"})]
)
def test_information_selectors_match_oracle(method, options, seed):
    codes, Y = make_discrete_data(seed)
    expected, path = select_by_information(method.__name__, codes, Y, **options)
    model = method(None, **options).fit(codes, Y)
    assert model.selected_[: len(expected)].tolist() == expected
    assert sorted(model.selected_) == list(range(8))
    np.testing.assert_allclose(model.path_[: len(path)], path, atol=1e-10)
    assert method(3, **options).fit(codes, Y).selected_.tolist() == expected[:3]


@pytest.mark.parametrize("method", INFORMATION_METHODS)
def test_information_selectors_count_each_category_and_missing_value(method):
    rng = np.random.default_rng(0)
    codes = rng.integers(6, size=(80, 5))
    Y = (codes[:, :2] % 2 ^ (rng.random((80, 2)) < 0.2)).astype(int)
    frame = pd.DataFrame(codes).astype(str).mask(codes == 4)
    assert (
        method(None).fit(frame, Y).selected_.tolist() == select_by_information(method.__name__, codes, Y)[0]
    )


@pytest.mark.parametrize("method", INFORMATION_METHODS)
def test_information_selectors_are_invariant_to_monotonic_transforms_and_row_order(method, planted):
    X, Y = planted
    order = np.random.default_rng(0).permutation(len(X))
    selected = method().fit(X, Y).selected_.tolist()
    assert method().fit(np.exp(9 * X[order]), Y[order]).selected_.tolist() == selected
    assert method(n_bins=5).fit(X, Y).path_[0] != method().fit(X, Y).path_[0]


@pytest.mark.parametrize("method", [*INFORMATION_METHODS, MultilabelReliefF, MDFS])
def test_filters_select_planted_features(method, planted):
    assert set(method(3).fit(*planted).selected_) == {2, 5, 9}


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (PMU(label_pairs="some"), "label_pairs"),
        (D2F(n_bins=1), "n_bins"),
        (SCLS(0), "n_features"),
        (MultilabelReliefF(k=0), "k must"),
        (MDFS(gamma=0), "gamma"),
    ],
)
def test_filters_reject_invalid_parameters(model, message, planted):
    with pytest.raises(InputError, match=message):
        model.fit(*planted)


def test_d2f_rejects_oversized_contingency_table():
    frame = pd.DataFrame({name: np.arange(4000).astype(str) for name in "ab"})
    with pytest.raises(InputError, match="combinations of categories"):
        D2F().fit(frame, np.arange(4000) % 2)


@pytest.mark.parametrize("k", [1, 10])
def test_multilabel_relieff_matches_oracle(k, planted):
    X, Y = planted
    X = X * np.arange(1, 13) + 5
    np.testing.assert_allclose(
        MultilabelReliefF(k=k).fit(X, Y).scores_, compute_relieff_scores(X, Y, k), atol=1e-12
    )


@pytest.mark.parametrize("n_labels", [1, 5])
def test_mdfs_satisfies_optimality_conditions(n_labels, planted):
    def build_laplacian(points):
        graph = np.zeros((len(points), len(points)))
        np.put_along_axis(graph, find_neighbors(points, min(3, len(points) - 1))[0], 0.5, axis=1)
        return np.diag((graph + graph.T).sum(axis=1)) - graph - graph.T

    X, Y = planted[0], planted[1][:, :n_labels].astype(float)
    alpha, beta, gamma = 2.0, 0.5, 6.0
    W = MDFS(alpha=alpha, beta=beta, gamma=gamma, k=3, tol=0, max_iter=300).fit(X, Y).coef_
    centering = np.eye(len(X)) - 1 / len(X)
    left = build_laplacian(X) + alpha * centering + alpha * np.eye(len(X))
    F = solve_sylvester(left, beta * build_laplacian(Y.T), alpha * (centering @ X @ W + Y))
    gradient = 2 * alpha * X.T @ centering @ (X @ W - F)
    norms = np.linalg.norm(W, axis=1)
    is_active = norms > 1e-4
    assert 0 < is_active.sum() < 12
    np.testing.assert_allclose(gradient[is_active], -gamma * W[is_active] / norms[is_active, None], atol=1e-2)
    assert np.linalg.norm(gradient[~is_active], axis=1).max() <= gamma + 1e-2
