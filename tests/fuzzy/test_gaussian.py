"""The error bounds of KFCMI's fast paths."""

import numpy as np
import pytest

from siftlab.core._kernels.fast_exp import compute_negative_exp
from siftlab.core.encoding import encode_table
from siftlab.fuzzy import KFCMI, mutual_information
from siftlab.fuzzy._kernels import lazy_greedy
from siftlab.fuzzy._kernels.gaussian import select_best_feature
from siftlab.fuzzy._kernels.sorted_table import ClassSortedTable
from tests.fuzzy.samples import force_blocks, make_mixed_table, preprocess_table
from tests.oracles import fuzzy as oracles


def test_negative_exp_is_accurate():
    t = np.append(np.linspace(0, 50, 20_001), [1e300, np.inf])
    decay = np.vectorize(getattr(compute_negative_exp, "py_func", compute_negative_exp))
    assert np.abs(decay(t) - np.exp(-t)).max() < 2e-14


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("sigma", [0, 1e-200, 1e-6, 0.003, 0.1, 1, 300])
def test_kfcmi_gain_bounds_are_upper_bounds(seed, sigma, monkeypatch):
    X, y = make_mixed_table(seed, 120, 8)
    table, pair_weight, steps = encode_table(X), 2 / len(y) ** 2, []

    def check_step(layout, weights, bounds, *others):
        selected = np.flatnonzero(bounds == -np.inf).tolist()
        information = mutual_information(table, y, sigma, selected)
        true_gains = np.array(
            [mutual_information(table, y, sigma, [*selected, a]) - information for a in range(8)]
        )
        feature, gain = select_best_feature(layout, weights, bounds, *others)
        assert (bounds * pair_weight >= true_gains - 1e-13)[bounds > -np.inf].all()
        assert gain * pair_weight == pytest.approx(true_gains.max(), abs=1e-12)
        steps.append(feature)
        return feature, gain

    monkeypatch.setattr(lazy_greedy, "select_best_feature", check_step)
    lazy_greedy.search_forward(ClassSortedTable.from_table(table, y), sigma, [], target=np.inf)
    assert sorted(steps) == list(range(8))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("cache_bytes", [None, 0, 10**7])
def test_kfcmi_select_grid_matches_oracle_in_any_order(seed, cache_bytes, monkeypatch):
    if cache_bytes is not None:
        force_blocks(monkeypatch, 2_000, cache_bytes)
    X, y = make_mixed_table(seed, 130, 12)
    sigmas = np.random.default_rng(seed).permutation(13) / 16
    points = [{"sigma": sigma, "epsilon": epsilon} for sigma in sigmas for epsilon in (1e-2, 1e-4)]
    values, nominal = preprocess_table(X)
    expected = [oracles.select_kfcmi(values, nominal, y, **point) for point in points]
    assert [subset.tolist() for subset in KFCMI().select_grid(X, y, points)] == expected
