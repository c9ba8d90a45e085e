"""FSSD beside pysubgroup's beam search, and ReliefF beside fast-select and skrebate."""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.harness import Row, measure_cost, run_peer
from siftlab.data import load_dataset
from siftlab.subgroups import FSSD, MCTS4DM, ReliefF

STUDY_DATASETS = ("abalone", "adult", "credit-approval", "mushroom", "sonar")
OTHER_DATASETS = ("spambase", "letter")


def load_binary_table(name):
    """Return a study data set with its target, or another with its first class against the rest."""
    data = load_dataset(name, view="fssd" if name in STUDY_DATASETS else None)
    return data.X, (data.y == (data.positive or min(data.y))).to_numpy()


def compare_beam_search(name, directory, **params):
    X, y = load_binary_table(name)
    X.assign(target=y).to_csv(directory / "table.csv", index=False)
    peer = run_peer("beam_search.py", directory / "table.csv", requires=["pysubgroup==0.9.0"])
    FSSD(budget=1).fit(X, y)
    model, cost = measure_cost(lambda: FSSD(**params).fit(X, y))
    status = "each step optimal" if model.optimal_ else "out of budget"
    comparison = f"set WRAcc {model.wracc_:.4f} ({status}) against {peer['wracc']:.4f}"
    job = ", ".join(["FSSD, all columns", *(f"{key}={value:g}" for key, value in params.items())])
    return Row(job, name, "pysubgroup beam search", cost, peer["seconds"], comparison)


def compare_relieff(name, package, directory):
    X, y = load_binary_table(name)
    X = X.to_numpy(float)
    np.savez(directory / "table.npz", X=X, y=y.astype(int))
    peer = run_peer("relieff.py", package.partition("==")[0], directory / "table.npz", requires=[package])
    ReliefF().fit(np.eye(2), [0, 1])
    ranker, cost = measure_cost(lambda: ReliefF().fit(X, y))
    comparison = f"scores within {abs(ranker.scores_ - peer['scores']).max():.0e}"
    return Row("ReliefF", name, package.replace("==", " "), cost, peer["seconds"], comparison)


def iter_speed_rows():
    with tempfile.TemporaryDirectory() as directory:
        for name in STUDY_DATASETS + OTHER_DATASETS:
            yield compare_beam_search(name, Path(directory))
        yield compare_beam_search("spambase", Path(directory), budget=1e8)
        for name in ("sonar", "abalone", *OTHER_DATASETS):
            yield compare_relieff(name, "fast-select==0.3.0", Path(directory))
        yield compare_relieff("sonar", "skrebate==0.8.4", Path(directory))


def make_scaling_job(estimator):
    def prepare_fit(n_rows, n_columns):
        rng = np.random.default_rng(0)
        X = rng.normal(size=(n_rows, n_columns))
        y = X[:, 0] + X[:, 1] * X[:, 2] + rng.normal(size=n_rows) > 0
        return lambda: estimator.fit(X, y)

    return prepare_fit


BASE = (2000, 6)
SCALING = {type(e).__name__: make_scaling_job(e) for e in (FSSD(), MCTS4DM(random_state=0), ReliefF())}
