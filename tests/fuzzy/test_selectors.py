"""The fast searches return the oracles' selections."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

from siftlab.core._kernels import thread_pool
from siftlab.fuzzy import DNCFS, FDMAR, FFRS, FIE, FRFS, KFCMI
from tests.fuzzy.samples import force_blocks, make_mixed_table, preprocess_table
from tests.oracles import fuzzy as oracles

pytestmark = pytest.mark.filterwarnings("ignore:.*selected nothing")

GRIDS = {
    KFCMI: [
        {"sigma": s, "epsilon": e} for s in (0, 1e-9, 0.02, 0.1, 0.3, 1, 20) for e in (1e-4, 1.1e-2, 1e-3)
    ],
    FIE: [{"radius": radius} for radius in (0.05, 0.25, 3)],
    FRFS: [{}, {"t_norm": "minimum"}, {"t_norm": "minimum", "constant_columns": "dissimilar"}],
    FDMAR: [{}],
    FFRS: [{"epsilon": e, "lam": lam} for e in (0, 0.1, 0.5, 3) for lam in (0, 0.25, 3)]
    + [
        {"epsilon": e, "lam": lam, "cutoff": "similarity", "min_gain": 0}
        for e in (0.1, 0.5)
        for lam in (0.1, 0.6)
    ],
    DNCFS: [{"delta": delta} for delta in (0, 0.1, 0.25, 0.5, 1, 3)],
}
each_method = pytest.mark.parametrize("method", GRIDS)


def assert_matches_oracle(method, X, y):
    oracle = getattr(oracles, f"select_{method.__name__.lower()}")
    for point, from_grid in zip(GRIDS[method], method().select_grid(X, y, GRIDS[method]), strict=True):
        expected = oracle(*preprocess_table(X), y, **point)
        assert from_grid.tolist() == expected, point
        assert method(**point).fit(X, y).selected_.tolist() == expected, point


@each_method
@pytest.mark.parametrize("seed", range(25))
def test_fuzzy_selectors_match_oracle_on_ties(method, seed):
    assert_matches_oracle(method, *make_mixed_table(seed))


@each_method
def test_fuzzy_selectors_match_oracle_with_early_stopping(method):
    assert_matches_oracle(method, *make_mixed_table(1, n_rows=200, n_columns=24))


@each_method
@pytest.mark.parametrize("cache_bytes", [0, 7_000, 10**7])
def test_fuzzy_selectors_match_oracle_in_blocks(method, cache_bytes, monkeypatch):
    force_blocks(monkeypatch, 400, cache_bytes)
    assert_matches_oracle(method, *make_mixed_table(3, n_rows=80, n_columns=10))


@each_method
@pytest.mark.parametrize("cache_bytes", [0, 10**7])
def test_fuzzy_selectors_are_independent_of_thread_count(method, cache_bytes, monkeypatch):
    force_blocks(monkeypatch, 2_000, cache_bytes)
    monkeypatch.setattr(thread_pool, "MIN_OPERATIONS_PER_THREAD", 1)
    fits = []
    for count in (1, 2):
        monkeypatch.setattr(thread_pool, "get_max_threads", lambda count=count: count)
        fitted = method().fit(*make_mixed_table(4, n_rows=300, n_columns=10))
        fits.append([part.tobytes() for part in (fitted.selected_, fitted.core_, fitted.path_)])
    assert fits[0] == fits[1]


@each_method
def test_fuzzy_selectors_match_oracle_on_conflicting_duplicates(method):
    X = pd.DataFrame(np.random.default_rng(0).random((6, 3)).repeat(2, axis=0))
    assert_matches_oracle(method, X, np.arange(12) % 2)


@each_method
@pytest.mark.parametrize("seed", range(3))
def test_fuzzy_selectors_are_invariant_to_row_order_and_scale(method, seed):
    X, y = make_mixed_table(seed, 60, 9)
    order = np.random.default_rng(seed).permutation(len(y))
    transformed = X.apply(lambda column: column if column.dtype == "category" else 8 * column + 3).iloc[order]
    assert method().fit(transformed, y[order]).selected_.tolist() == method().fit(X, y).selected_.tolist()


@each_method
def test_fuzzy_selectors_store_no_matrix_per_feature(method):
    X, y = make_mixed_table(0, n_rows=500, n_columns=120)
    method().fit(X[:20], y[:20])
    tracemalloc.start()
    method().fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * 8 * len(X) ** 2
