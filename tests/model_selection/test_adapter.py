"""Any selector works in any study, and none can mutate a score."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_selection import RFECV, SelectFromModel, SelectKBest, f_regression
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from siftlab.core.dataset import Dataset
from siftlab.core.errors import InputError
from siftlab.evaluation import validate_selector
from siftlab.evaluation.controls import Anova, MutualInformation
from siftlab.evaluation.method import Method
from siftlab.fuzzy import FIE, KFCMI
from siftlab.model_selection.adapter import fit_selector, fit_selector_grid
from siftlab.model_selection.task import Task
from tests.studies.running import run_experiment

FOREST = {"estimator": "sklearn.ensemble.RandomForestClassifier", "params": {"n_estimators": 3}}
ANOVA = Method("ANOVA", "siftlab.evaluation.controls.Anova", {"n_features": 2})


def make_dataset(study="fuzzy"):
    rng = np.random.default_rng(0)
    X = (
        pd.DataFrame(rng.random((80, 8)))
        .add_prefix("c")
        .assign(kind=pd.Categorical(rng.choice(list("xyz"), 80)))
    )
    labels = pd.DataFrame({"a": X.c1 > 0.5, "b": X.c4 + rng.random(80) > 1}).astype(int)
    y = labels if study == "streaming" else (X.c1 + X.c4 > 1).astype(str).astype("category")
    return Dataset("made", X, y, positive="True")


class FixedSelector(BaseEstimator):
    def __init__(self, selected=(3, 1), mutate=False):
        self.selected, self.mutate = selected, mutate

    def fit(self, X, y):
        if self.mutate:
            X[:], y[:] = 0, 0
        self.selected_ = list(self.selected)
        return self


class FirstOfKFCMI(KFCMI):
    def fit(self, X, y):
        assert X.kind.dtype == "category"
        self.selected_ = super().fit(X, y).selected_[:1]
        return self


def make_fixed_method(**params):
    return Method("FixedSelector", f"{__name__}.FixedSelector", params)


@pytest.mark.parametrize("study", ["subgroups", "streaming", "fuzzy"])
@pytest.mark.parametrize(
    "path",
    [
        "siftlab.fuzzy.FIE",
        "siftlab.subgroups.ReliefF",
        "siftlab.multilabel.LLSF",
        "siftlab.multilabel.SFSCI",
        "sklearn.feature_selection.SelectKBest",
    ],
)
@pytest.mark.filterwarnings("ignore:k=10")
def test_any_selector_runs_in_any_study_at_any_scale(study, path):
    data, method = make_dataset(study), Method("M", path)
    stretched = replace(data, X=data.X.assign(c0=data.X.c0 * 1024, c1=data.X.c1 / 1024))
    selections = run_experiment(study, data, method).to_frame("selections")
    assert "c1" in set(selections.feature)
    assert selections.equals(run_experiment(study, stretched, method).to_frame("selections"))


def test_the_seed_reaches_nested_estimators():
    method = Method("M", "sklearn.feature_selection.SelectFromModel", {"estimator": FOREST})
    first, again, other = (
        run_experiment("fuzzy", make_dataset(), method, ["paper"], seed=s).selections for s in (0, 0, 1)
    )
    assert first == again
    assert [row["feature"] for row in first] != [row["feature"] for row in other]
    data, selector = make_dataset(), SelectFromModel(RandomForestClassifier(3))
    once, twice = (validate_selector(selector, data.X, data.y, n_folds=2).scores for _ in range(2))
    assert once.equals(twice)


@pytest.mark.parametrize(
    ("path", "params", "error_message"),
    [
        ("sklearn.feature_selection.SelectKBest", {}, None),
        ("sklearn.feature_selection.SelectFromModel", {"estimator": FOREST}, None),
        ("sklearn.feature_selection.SelectKBest", {"k": 5}, "both size_from and a k"),
        ("siftlab.multilabel.SFSCI", {}, "decides the number of features itself"),
        ("siftlab.fuzzy.FIE", {}, "decides the number of features itself"),
    ],
)
def test_size_from_is_honoured_or_refused(path, params, error_message):
    reference, method = (
        run_experiment("fuzzy", make_dataset(), ANOVA).to_frame("scores"),
        Method("M", path, params, size_from="ANOVA"),
    )
    if error_message:
        with pytest.raises(InputError, match=error_message):
            run_experiment("fuzzy", make_dataset(), method, reference_scores=reference)
    else:
        assert set(
            run_experiment("fuzzy", make_dataset(), method, reference_scores=reference)
            .to_frame("scores")
            .n_features
        ) == {2}


def test_repeats_of_a_deterministic_method_add_no_rows():
    assert (
        run_experiment("fuzzy", make_dataset(), replace(ANOVA, repeats=3)).scores
        == run_experiment("fuzzy", make_dataset(), ANOVA).scores
    )


def test_mutating_the_input_changes_no_score():
    unmodified, mutating = (
        run_experiment("fuzzy", make_dataset(), make_fixed_method(mutate=s), ["paper", "nested"])
        for s in (False, True)
    )
    assert unmodified.scores == mutating.scores
    assert [row["feature"] for row in unmodified.selections[:2]] == ["c3", "c1"]


@pytest.mark.parametrize("selected", [(1, 1), (-1,), (9,), (0.5,), ("c1",)])
def test_invalid_selected_indices_raise(selected):
    with pytest.raises(InputError, match="distinct indices from 0 to 8"):
        run_experiment("fuzzy", make_dataset(), make_fixed_method(selected=selected))


def test_subclass_with_overridden_fit_receives_a_frame():
    selections = fit_selector_grid(
        FirstOfKFCMI(), Task.from_data(make_dataset().X, make_dataset().y), [{"sigma": 0.1}, {"sigma": 0.2}]
    )
    assert [len(selection.indices) for selection in selections] == [1, 1]


@pytest.mark.parametrize("selector", [Anova(2), MutualInformation(2), SelectKBest(k=2)])
def test_selectors_accept_a_regression_target(selector):
    X = make_dataset().X
    y = X.c1 + X.c4
    assert set(fit_selector(selector, Task.from_data(X, y)).indices) == {1, 4}
    scores = validate_selector(selector, X, y, n_folds=3).scores
    assert scores.linear_r2["chosen"] > 0.95 > 0.7 > scores.linear_r2["random"]


def test_anova_of_a_number_is_that_of_a_line_and_a_method_for_classes_gets_ranges():
    X = make_dataset().X.iloc[:, :8]
    np.testing.assert_allclose(Anova().fit(X, X.c1 + X.c4).scores_, f_regression(X, X.c1 + X.c4)[0])
    assert fit_selector(FIE(), Task.from_data(X, X.c2 * 7)).indices[0] == 2


class NonNestedSelector(BaseEstimator):
    def __init__(self, n_features=3):
        self.n_features = n_features

    def fit(self, X, y):
        self.selected_ = np.arange(self.n_features)[::-1]
        return self


def test_non_nested_selector_is_fitted_at_every_size():
    settings = {"sizes": [2, 3], "classifiers": ["kNN"]}
    reference = run_experiment(
        "benchmark", make_dataset(), Method("M", f"{__name__}.NonNestedSelector"), **settings
    )
    chosen = reference.to_frame("selections").groupby(["params", "fold"]).feature.sum()
    assert chosen.tolist() == ["c1c0"] * 3 + ["c2c1c0"] * 3
    dependent = replace(ANOVA, params={}, size_from="M")
    scores = run_experiment(
        "benchmark", make_dataset(), dependent, reference_scores=reference.to_frame("scores"), **settings
    ).to_frame("scores")
    assert scores.n_features.tolist() == [3, 2] * 3


class SizeDependentSelector(BaseEstimator):
    """Its subsets of sizes 2 and 3 are nested, but that of size 1 is not."""

    def __init__(self, n_features=3):
        self.n_features = n_features

    def fit(self, X, y):
        self.selected_ = [1] if self.n_features == 1 else [5, 4, 0][: self.n_features]
        return self


def test_third_party_ranking_is_never_truncated():
    method = Method("M", f"{__name__}.SizeDependentSelector")
    records = run_experiment("benchmark", make_dataset(), method, sizes=[1, 2, 3], classifiers=["kNN"])
    subsets = records.to_frame("selections").groupby(["params", "fold"]).feature.sum()
    assert set(subsets) == {"c1", "c5c4", "c5c4c0"}


def test_group_splitter_of_a_third_party_selector_receives_the_groups():
    data = make_dataset()
    selector = RFECV(LogisticRegression(), cv=GroupKFold(2))
    assert 1 in fit_selector(selector, Task.from_data(data.X, data.y, np.arange(80) // 4)).indices
