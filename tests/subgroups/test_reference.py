"""Agreement with runs of the FSSD authors' program, and with their published table."""

import functools
import json

import pandas as pd
import pytest
from numpy.testing import assert_allclose

from siftlab.data import load_dataset
from siftlab.subgroups import FSSD, AnovaF, FSSDPlusPlus, MatchCount, MinRankEnsemble, ReliefF

PUBLISHED_WRACC = {
    "abalone": 0.067864,
    "adult": 0.108770,
    "automobile": 0.070769,
    "credit-approval": 0.187275,
    "dermatology": 0.158438,
    "mushroom": 0.234881,
    "sonar": 0.164941,
}


@pytest.fixture(scope="module")
def reference(shared):
    return json.loads((shared / "reference" / "subgroups.json").read_text())


@functools.cache
def read_authors_file(path):
    """Parse as the authors' program does: a column is numeric if its first value is a number."""
    table = pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    numeric = pd.to_numeric(X.iloc[0], errors="coerce").notna()
    return X.astype({name: float if numeric[name] else "category" for name in X}), y


@pytest.mark.parametrize("case_index", range(31))
def test_fssd_matches_authors_program(shared, reference, case_index):
    case = reference["cases"][case_index]
    X, y = read_authors_file(shared.parent / case["file"])
    model = FSSD(k=case["k"], n_bins=case["depth"]).fit(X[case["attributes"]], y == case["target"])
    assert model.optimal_
    assert_allclose(model.subgroups_.gain, case["gains"], rtol=0, atol=1e-9)
    assert [len(X.query(rule)) for rule in model.subgroups_.rule] == model.subgroups_["size"].tolist()


@pytest.mark.parametrize("name", ["abalone", "adult", "autos", "credit", "dermatology", "mushrooms", "sonar"])
def test_fssd_plus_plus_matches_reference_selection(shared, reference, name):
    expected = reference["selection"][name]
    X, y = read_authors_file(shared / "data" / "fssd" / f"{name}.csv")
    for ranker, scores_key, features_key in (
        (ReliefF, "relieff", "picked"),
        (MatchCount, "match_count", "picked_match_count"),
    ):
        ensemble = MinRankEnsemble([ranker(), AnovaF(nominal="codes")])
        model = FSSDPlusPlus(n_features=expected["n"], ranker=ensemble).fit(X, y == expected["target"])
        assert_allclose(model.ranker_.rankers_[0].scores_, expected[scores_key], atol=1e-3)
        assert_allclose(model.ranker_.rankers_[1].scores_, expected["anova_f"], rtol=1e-5, atol=1e-6)
        assert model.features_ == expected[features_key]
        assert model.optimal_


@pytest.mark.usefixtures("mirror")
@pytest.mark.parametrize("name", PUBLISHED_WRACC)
def test_fssd_matches_published_wracc(name):
    data = load_dataset(name, view="fssd")
    model = FSSD(n_features=5 if name == "abalone" else 10).fit(data.X, data.y == data.positive)
    assert round(model.wracc_, 6) == PUBLISHED_WRACC[name]
