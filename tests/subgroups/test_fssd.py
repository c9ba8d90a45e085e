import _thread
import signal
import threading
import time

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer

from siftlab.subgroups import FSSD, box_search
from siftlab.subgroups._kernels import branch_and_bound
from tests.oracles.subgroups import compute_row_weights, enumerate_rules, make_random_table


def assert_matches_brute_force(X, y, **params):
    """Each rule has the maximal gain, and the fewest conditions among the rules that cover its rows."""
    model = FSSD(**params).fit(X, y)
    rules, lengths = enumerate_rules(X, y, model.n_bins)
    allowed = rules[lengths <= (model.max_conditions or X.shape[1])]
    weight, uncovered = compute_row_weights(y), np.ones(len(y), bool)
    for step, rule in zip(model.subgroups_.itertuples(), model.rules_):
        rows = X.index.isin(X.query(step.rule).index)
        assert (step.size, step.positives) == (rows.sum(), y[rows].sum())
        assert weight[rows].sum() == (allowed @ weight).max() == round(step.gain * len(y) ** 2) > 0
        assert step.optimal
        assert step.upper_bound == step.gain
        assert len(rule.conditions) == lengths[(rules == rows)[:, uncovered].all(axis=1)].min()
        weight[rows], uncovered[rows] = 0, False
    assert len(model.rules_) == model.k or (allowed @ weight).max() <= 0
    assert (model.predict(X) == ~uncovered).all()
    assert model.wracc_ == pytest.approx(compute_row_weights(y)[~uncovered].sum() / len(y) ** 2)


@pytest.fixture(params=["enabled", "disabled"])
def optional_hill_climbing(request, monkeypatch):
    """Hill climbing often finds the maximum, which would hide over-pruning in branch and bound."""
    if request.param == "disabled":
        monkeypatch.setattr(box_search, "run_hill_climbing", lambda *arguments: 0)


@pytest.mark.usefixtures("optional_hill_climbing")
@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("max_conditions", [None, 1, 2])
def test_fssd_matches_brute_force(seed, max_conditions):
    assert_matches_brute_force(
        *make_random_table(seed, 10 + 3 * seed), n_bins=None, max_conditions=max_conditions
    )


@pytest.mark.usefixtures("optional_hill_climbing")
@pytest.mark.parametrize("seed", range(12))
def test_fssd_binning_matches_definition(seed):
    assert_matches_brute_force(*make_random_table(seed, 60, 3, n_values=15), n_bins=2 + seed % 4)


@pytest.mark.usefixtures("optional_hill_climbing")
@pytest.mark.parametrize("max_blocks", [1, 256])
def test_fssd_with_multiple_bitset_blocks(monkeypatch, max_blocks):
    monkeypatch.setattr(branch_and_bound, "_MAX_BLOCKS", max_blocks)
    assert_matches_brute_force(*make_random_table(3, 1200, 5, n_values=4, missing_rate=0.2), n_bins=None, k=2)


def test_fssd_gain_is_independent_of_slice_size(monkeypatch):
    X, y = make_random_table(0, 200, 8, n_values=6)
    expected = FSSD(k=1).fit(X, y).wracc_
    monkeypatch.setattr(box_search, "_INITIAL_SLICE_WORK", 1)
    monkeypatch.setattr(box_search, "_MAX_SLICE_WORK", 1)
    assert FSSD(k=1).fit(X, y).wracc_ == expected


@pytest.mark.parametrize("budget", [1, 1e5, 1e6])
def test_fssd_bounds_the_optimum_when_budget_is_exhausted(budget):
    X, y = make_random_table(1, 300, 14, n_values=8)
    exact, truncated = FSSD(k=1, budget=None).fit(X, y), FSSD(k=1, budget=budget).fit(X, y)
    step = truncated.subgroups_.iloc[0]
    assert exact.optimal_
    assert not step.optimal
    assert not truncated.optimal_
    assert 0 < step.gain <= exact.wracc_ <= step.upper_bound
    assert truncated.subgroups_.equals(FSSD(k=1, budget=budget).fit(X, y).subgroups_)


def test_fssd_unlimited_search_handles_keyboard_interrupt():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell ignores it for a background job
    X, y = make_random_table(0, 3000, 60, n_values=8)
    FSSD(budget=1).fit(X, y)  # compile before timing
    timer = threading.Timer(0.3, _thread.interrupt_main)
    start = time.process_time()
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        FSSD(budget=None).fit(X, y)
    assert time.process_time() - start < 3


@pytest.mark.parametrize("params", [{"k": 1}, {"n_bins": 3}, {"n_features": 2}, {"max_conditions": 1}])
def test_fssd_parameters_affect_result(params):
    X, y = load_breast_cancer(return_X_y=True)
    assert FSSD(**params).fit(X[:, :8], y).wracc_ != FSSD().fit(X[:, :8], y).wracc_


def test_fssd_orders_columns_by_type_cardinality_and_index():
    X = pd.DataFrame({"a": [1, 2, 3, 4], "b": [1, 1, 2, 2], "c": list("xyzx"), "d": [5, 6, np.nan, 5]})
    assert FSSD(n_features=3).fit(X, [0, 1, 1, 0]).features_ == ["c", "b", "d"]


def test_fssd_omits_redundant_bounds():
    X = pd.DataFrame({"age": [20, 30, 40, 50, 60], "other": [1, 2, 2, 3, 1]})
    rules = {"age >= 40": X.age >= 40, "age <= 30": X.age <= 30, "30 <= age <= 40": X.age.isin([30, 40])}
    for rule, y in rules.items():
        assert FSSD().fit(X[["age"]], y).subgroups_.rule.tolist() == [rule]
    assert FSSD().fit(X, X.age >= 40).subgroups_.rule.tolist() == ["age >= 40"]


@pytest.mark.kernel
@pytest.mark.parametrize("max_conditions", [None, 2])
def test_fssd_kernels_match_brute_force(max_conditions):
    assert_matches_brute_force(*make_random_table(4, 40), n_bins=None, k=2, max_conditions=max_conditions)
