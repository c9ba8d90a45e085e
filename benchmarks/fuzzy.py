"""FRFS beside fuzzy-rough-learn. No package offers the other fuzzy-rough selectors.

The row gives the geometric mean of the times over several sets, and the greatest memory.
"""

import tempfile
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from benchmarks.harness import Cost, Row, measure_cost, run_peer
from siftlab import fuzzy
from siftlab.core.encoding import encode_table
from siftlab.core.preprocessing import scale_table
from siftlab.data import load

METHODS = ("KFCMI", "FIE", "FRFS", "FDMAR", "FFRS", "DNCFS")
PEER_SETS = ("ecoli", "glass", "ionosphere", "sonar", "wdbc", "wine", "wpbc")


def _load_table(name):
    X, y = load(name)
    return encode_table(X), y.cat.codes.to_numpy()


def _fit_selector(method, table, y):
    return getattr(fuzzy, method)().fit(table, y).selected_.tolist()


def _compare_with_fuzzy_rough_learn(tables):
    values = {name: scale_table(table).values for name, (table, _) in tables.items()}
    deviations = {
        name: np.where(np.ptp(X, axis=0) > 0, X.std(axis=0, ddof=1), 1) for name, X in values.items()
    }
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "tables.npz"
        np.savez(path, **{name: np.c_[values[name] / deviations[name], y] for name, (_, y) in tables.items()})
        peer = run_peer("frfs.py", path, requires=["fuzzy-rough-learn==0.2.2"])
    for name, (table, y) in tables.items():
        ours, cost = measure_cost(partial(_fit_selector, "FRFS", table, y))
        yield cost, peer[name]["seconds"], sorted(ours) == peer[name]["selected"]


def iter_speed_rows():
    costs, peer_seconds, same = zip(
        *_compare_with_fuzzy_rough_learn({name: _load_table(name) for name in PEER_SETS})
    )
    seconds, megabytes = zip(*costs)
    ours, agree = (
        Cost(geometric_mean(seconds), max(megabytes)),
        f"same selection on {sum(same)} of {len(same)}",
    )
    data = f"{len(PEER_SETS)} numeric sets"
    yield Row("FRFS", data, "fuzzy-rough-learn 0.2.2", ours, geometric_mean(peer_seconds), agree)


def _prepare_synthetic_fit(method, n_rows, n_columns):
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=n_rows)
    return partial(
        _fit_selector, method, rng.normal(size=(n_rows, n_columns)) + np.outer(y, rng.random(n_columns)), y
    )


BASE = (400, 20)
SCALING = {method: partial(_prepare_synthetic_fit, method) for method in METHODS}
