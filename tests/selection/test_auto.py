import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from siftlab.core.errors import InputError
from siftlab.selection import AutoSelect


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def select_columns(X, y, n_features=None, **fit_params):
    return AutoSelect(n_features).fit(X, y, **fit_params).selected_.tolist()


def test_auto_select_finds_xor_pair_among_hundreds(rng):
    X = rng.integers(3, size=(600, 300))
    assert set(select_columns(X, ((X[:, 5] + X[:, 200]) % 2 == 0) ^ (rng.random(600) < 0.1))) == {5, 200}


def test_auto_select_finds_three_way_parity(rng):
    X = rng.integers(2, size=(600, 20))
    assert set(select_columns(X, X[:, 3] ^ X[:, 9] ^ X[:, 15])) == {3, 9, 15}


def test_auto_select_finds_nonlinear_and_weak_effects(rng):
    X = rng.random((500, 20))
    assert {2, 4} <= set(select_columns(X, np.sin(8 * np.pi * X[:, 4] + np.pi / 2) + 3 * X[:, 2]))
    assert select_columns(X, 20 * X[:, 7] + X[:, 1] + rng.normal(size=500) / 10) == [7, 1]


@pytest.mark.parametrize("n_features", [None, 3, 8])
def test_auto_select_skips_near_copies(rng, n_features):
    X = rng.normal(size=(500, 12))
    X[:, 8:] = X[:, [0]] + rng.normal(size=(500, 4)) / 20
    selector = AutoSelect(n_features).fit(X, 2 * X[:, 0] + X[:, 1] + X[:, 2] + rng.normal(size=500) > 0)
    assert {1, 2} < set(selector.selected_)
    assert len({0, 8, 9, 10, 11}.intersection(selector.selected_)) == 1


def test_auto_select_keeps_near_copies_whose_difference_predicts(rng):
    X = rng.normal(size=(500, 8))
    X[:, 1] = X[:, 0] + rng.normal(size=500) / 4
    assert set(select_columns(X, X[:, 1] - 0.8 * X[:, 0])) == {0, 1}


@pytest.fixture
def high_cardinality_table(rng):
    X = pd.DataFrame(
        {f"c{count}": rng.integers(count, size=600).astype(str) for count in (5, 30, 300, 10**6)}
    )
    return X.assign(fine=rng.random(600), flag=rng.integers(2, size=600), lab=rng.random(600))


def test_auto_select_ignores_cardinality(rng, high_cardinality_table):
    X = high_cardinality_table
    assert select_columns(X, rng.random(600) < 0.35 + 0.3 * X.flag) == [5]


def test_auto_select_uses_missingness(rng, high_cardinality_table):
    X, y = high_cardinality_table, rng.random(600) < 0.3
    selector = AutoSelect().fit(X.assign(lab=X.lab.mask(y & (rng.random(600) < 0.5))), y)
    assert selector.summary_[["feature", "effect"]].values.tolist() == [
        ["lab", "class True is higher when it is missing"]
    ]


def test_auto_select_is_invariant_to_scale_spelling_and_outlier(rng):
    X = pd.DataFrame(rng.normal(size=(400, 6))).add_prefix("v").assign(town=rng.choice([*"abc"], 400))
    y = X.v1 + (X.town == "a") + X.v4 / 2 > 0.3
    transformed = X.assign(v1=X.v1 * 1e9 + 1e12, town=X.town.map({"a": "z", "b": "y", "c": "x"}))
    transformed.loc[0, "v4"] = 1e9
    assert select_columns(transformed, y.map({True: "a", False: "b"})) == select_columns(X, y)
    assert set(select_columns(X, y)) == {1, 4, 6}


def test_auto_select_subsets_are_prefixes_of_automatic_selection(rng):
    X = rng.normal(size=(300, 25))
    y = X[:, :10] @ np.linspace(1, 0.1, 10) + rng.normal(size=300)
    automatic = select_columns(X, y)
    assert select_columns(X, y, 3) == automatic[:3]
    assert select_columns(X, y, 20)[: len(automatic)] == automatic


def test_auto_select_multilabel(rng):
    X = rng.normal(size=(300, 30))
    assert set(select_columns(X, X[:, [2, 11, 25]] > 0.5)) == {2, 11, 25}


def test_auto_select_tests_by_group(rng):
    groups = np.arange(480) // 8
    X = np.column_stack([rng.normal(size=(60, 10))[groups], rng.normal(size=480)])
    X[:, :10] += rng.normal(size=(480, 10)) / 100
    y = rng.normal(size=60)[groups] + 0.5 * X[:, 10] > 0
    assert select_columns(X, y, groups=groups) == [10]
    assert select_columns(X, y) == [10]


def test_auto_select_tests_random_walks_by_time_block(rng):
    X = np.column_stack([rng.normal(size=(600, 8)).cumsum(axis=0), rng.normal(size=600)])
    y = rng.normal(size=600).cumsum() + X[:, 8]
    order = rng.permutation(600)
    for selector in (AutoSelect().fit(X, y), AutoSelect().fit(X[order], y[order], times=order)):
        assert selector.selected_[selector.summary_.q_value < 0.05].tolist() == [8]


def test_auto_select_uses_sample_weight(rng):
    X, is_heavy = rng.normal(size=(600, 5)), rng.random(600) < 1 / 3
    y = np.where(is_heavy, X[:, 0], X[:, 3]) > 0
    assert select_columns(X, y, 1) == [3]
    assert select_columns(X, y, 1, sample_weight=np.where(is_heavy, 50, 1)) == [0]


def test_auto_select_size_on_noise_and_constant_columns(rng):
    X, y = rng.normal(size=(40, 400)), np.arange(40) % 2
    assert len(set(select_columns(X, y, 250))) == 250
    assert len(select_columns(X, y)) == 1
    assert select_columns(np.ones((40, 3)), y, 2) == [0, 1]
    with pytest.raises(InputError, match="one class"):
        select_columns(X, y, sample_weight=y)


@pytest.mark.parametrize("required", [["proxy", "noise", "constant"], [2, 3, 4]])
def test_auto_select_conditions_on_required_features(rng, required):
    X = pd.DataFrame(rng.normal(size=(500, 2)), columns=["cause", "other"])
    X = X.assign(proxy=X.cause + rng.normal(size=500) / 50, noise=rng.normal(size=500), constant=1)
    y = 3 * X.cause + X.other + rng.normal(size=500)
    summary = AutoSelect(required_features=required).fit(X, y).summary_
    assert summary.feature.tolist() == ["proxy", "noise", "constant", "other"]
    assert summary.required.tolist() == [True, True, True, False]
    assert (summary.q_value < 0.05).tolist() == [True, False, False, True]
    assert AutoSelect(3, required_features=required).fit(X, y).selected_.tolist() == [2, 3, 4]


@pytest.mark.parametrize("required", ["x0", ["age"], [7], [-1], [True], [0, 1, 2]])
def test_auto_select_rejects_invalid_required_features(rng, required):
    with pytest.raises(InputError, match="required_features"):
        AutoSelect(2, required_features=required).fit(rng.normal(size=(20, 4)), np.arange(20) % 2)


def test_auto_select_summary_gives_variance_shares_and_directions(rng):
    X = pd.DataFrame(rng.normal(size=(2000, 5)), columns=["up", "down", "curved", "left", "right"])
    X["town"] = rng.choice([*"abc"], 2000)
    terms = {"up": 2 * X.up, "down": -X.down, "town": X.town.map({"a": 0, "b": 1.5, "c": -1.5})}
    y = sum(terms.values()) + X.curved**2 + X.left * X.right
    summary = AutoSelect().fit(X, y).summary_.set_index("feature").loc[X.columns]
    assert summary.direction[["up", "down", "curved", "town"]].tolist() == [1, -1, 0, 0]
    assert summary.effect["curved"] == "the target is lowest at middle values"
    assert summary.effect["town"] == "the target is highest for b and lowest for c"
    assert summary.importance["up"] == pytest.approx(terms["up"].var() / y.var(), abs=0.05)
    assert summary.importance["down"] == pytest.approx(terms["down"].var() / y.var(), abs=0.04)
    assert (summary.importance > 0.01).all()
    assert (summary.q_value < 1e-4).all()
    assert (
        AutoSelect(1).fit(X, np.where(X.up > 0, "no", "yes")).summary_.effect[0] == "class yes falls with it"
    )


def test_auto_select_q_values_control_false_discoveries():
    proportions = []
    for seed in range(30):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(200, 20))
        selector = AutoSelect(8).fit(X, X[:, : seed % 4].sum(axis=1) + rng.normal(size=200) > 0)
        discovered = selector.selected_[selector.summary_.q_value <= 0.1]
        assert set(range(seed % 4)) <= set(discovered)
        proportions.append((discovered >= seed % 4).sum() / max(len(discovered), 1))
    assert np.mean(proportions) <= 0.1


def test_auto_select_accepts_sparse_matrix_beyond_dense_limit(rng):
    X = sparse.random_array((2000, 20_000), density=0.001, rng=rng, format="lil")
    signals = rng.random((2000, 2)) < 0.25
    X[:, [7, 15_000]] = signals
    selector = AutoSelect(required_features=[3]).fit(
        X.tocsr(), signals.any(axis=1) ^ (rng.random(2000) < 0.1)
    )
    assert selector.selected_[0] == 3
    assert set(selector.summary_.feature) == {"x3", "x7", "x15000"}
    assert selector.transform(X.tocsr()).shape == (2000, 3)
