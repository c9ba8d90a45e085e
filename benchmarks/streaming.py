"""ML-kNN beside scikit-multilearn-ng, and the information-theoretic selectors beside PyIT-MLFS.

PyIT-MLFS (GitHub Sadegh28/PyIT-MLFS) is no package, so its rows need a clone of it in PYIT_MLFS_DIRECTORY.
No package offers the streaming selectors; `released.py` times those.
"""

import os
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, measure_cost, run_peer
from siftlab.core.encoding import encode_table
from siftlab.data import load_dataset
from siftlab.multilabel import (
    ADNR,
    ANRS,
    D2F,
    GLOCAL,
    LLSF,
    LRFS,
    LSML,
    MCLS,
    MDDM,
    MDFS,
    MDMR,
    PMU,
    SCLS,
    SFSCI,
    MLkNN,
    MultilabelReliefF,
)
from siftlab.selection.binning import discretize_columns


def _load_arrays(name):
    data = load_dataset(name)
    return encode_table(data.X).values, data.y.to_numpy(int), data.n_train


def compare_mlknn(name):
    X, Y, n = _load_arrays(name)
    with tempfile.TemporaryDirectory() as directory:
        np.savez(split := Path(directory) / "split.npz", X=X[:n], Y=Y[:n], queries=X[n:])
        peer = run_peer("mlknn.py", split, requires=["scikit-multilearn-ng==0.0.8"])
    MLkNN().fit(X[:50], Y[:50])
    posteriors, cost = measure_cost(lambda: MLkNN().fit(X[:n], Y[:n]).predict_proba(X[n:]))
    differences = np.abs(posteriors - peer["posteriors"])
    agree = f"posteriors within {differences.max():.0e}, {differences.mean():.0e} on average"
    return Row("ML-kNN", name, "scikit-multilearn-ng 0.0.8", cost, peer["seconds"], agree)


def compare_information_selectors(name, n_features, peer_directory):
    X, Y, _ = _load_arrays(name)
    codes = discretize_columns(np.ascontiguousarray(X.T), 3).T
    with tempfile.TemporaryDirectory() as directory:
        np.savez(path := Path(directory) / "table.npz", X=codes, Y=Y)
        requirements = ["pyitlib==0.3.1", "tqdm"]
        peer = run_peer(
            "pyit_mlfs.py", peer_directory, path, n_features, requires=requirements, python="3.12"
        )
    for selector in (
        PMU(n_features, label_pairs="all"),
        *(method(n_features) for method in (D2F, SCLS, MDMR, LRFS)),
    ):
        method = type(selector).__name__
        _, cost = measure_cost(partial(selector.fit, codes, Y))
        agree = (
            "same selection and order"
            if selector.selected_.tolist() == peer[method]["selected"]
            else "different"
        )
        if method == "MDMR" and peer["MDMR"]["selected"] == peer["D2F"]["selected"]:
            agree += "; the peer returns its D2F selection"
        yield Row(f"{method}, {n_features} features", name, "PyIT-MLFS", cost, peer[method]["seconds"], agree)


def iter_speed_rows():
    yield from map(compare_mlknn, ("yeast", "scene", "science"))
    if peer_directory := os.environ.get("PYIT_MLFS_DIRECTORY"):
        yield from compare_information_selectors("flags", 4, peer_directory)


def _make_scaling_job(estimator):
    def prepare_fit(n_rows, n_columns):
        rng = np.random.default_rng(0)
        X = rng.random((n_rows, n_columns))
        Y = X[:, :5] @ rng.dirichlet(np.ones(5), size=8).T + rng.normal(0, 0.1, (n_rows, 8)) > 0.55
        return lambda: estimator.fit(X, Y)

    return prepare_fit


BASE = (500, 30)
SCALING = {
    "ML-kNN": _make_scaling_job(MLkNN()),
    **{
        method.__name__: _make_scaling_job(method())
        for method in (
            ADNR,
            ANRS,
            SFSCI,
            MDDM,
            GLOCAL,
            LLSF,
            LSML,
            MCLS,
            PMU,
            D2F,
            SCLS,
            MDMR,
            LRFS,
            MultilabelReliefF,
            MDFS,
        )
    },
}
