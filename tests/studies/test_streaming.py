from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import coverage_error, label_ranking_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from siftlab.core.dataset import Dataset
from siftlab.core.tags import TargetType
from siftlab.evaluation.method import Method
from siftlab.model_selection.adapter import SelectionResult, fit_selector
from siftlab.model_selection.evaluators import Evaluator
from siftlab.model_selection.fold import Fold
from siftlab.model_selection.records import COLUMNS
from siftlab.model_selection.splitter import make_splits
from siftlab.model_selection.task import Task
from siftlab.multilabel import LLSF, MDDM, MLkNN, evaluate
from siftlab.reporting.figures import render_figure
from siftlab.studies.streaming.aggregates import (
    BATCH_METHODS,
    METRIC_TITLES,
    PAPER_DATASETS,
    STREAMING_METHODS,
    get_curves,
    run_rank_tests,
)
from siftlab.studies.streaming.design import convert_to_mulan_scores
from siftlab.studies.streaming.summary import STUDY
from siftlab.studies.verdicts import Verdict
from tests.studies.running import build_results, run_experiment, run_study

PROTOCOLS = ["nested", "holdout"]
ADNR = Method("ADNR", "siftlab.multilabel.ADNR")


@pytest.fixture
def planted_data():
    X = np.random.default_rng(0).random((180, 12))
    signals = np.column_stack([X[:, 2], X[:, 5], X[:, 9], (X[:, 2] + X[:, 5]) / 2, (X[:, 5] + X[:, 9]) / 2])
    return X, (signals > 0.55).astype(int)


def make_dataset(X, Y, name="synthetic"):
    return Dataset(name, pd.DataFrame(X).add_prefix("c"), pd.DataFrame(Y).add_prefix("l"))


def run_streaming_study(datasets, methods):
    return run_study("streaming", datasets, methods, PROTOCOLS, curves=[dataset.name for dataset in datasets])


def score_selection(fold, selection):
    return Evaluator.from_name("ML-kNN", list(METRIC_TITLES), TargetType.MULTILABEL).score(fold, selection)


@pytest.mark.parametrize("selector_class", [LLSF, MDDM])
def test_fold_score_equals_sklearn_pipeline(selector_class, planted_data):
    X, Y = planted_data
    X = X * np.arange(1, 13)
    train, test = make_splits(Y, 3, 0)[0]
    X[test[0]] *= 50
    pipeline = make_pipeline(MinMaxScaler(), selector_class(n_features=4), MLkNN()).fit(X[train], Y[train])
    expected = evaluate(Y[test], pipeline.predict_proba(X[test]), pipeline.predict(X[test]))
    fold = Fold(Task.from_data(X, Y, as_published=True), (train, test))
    assert score_selection(fold, fit_selector(selector_class(n_features=4), fold.train)) == (
        4,
        pytest.approx(expected),
    )
    _, empty_scores = score_selection(fold, SelectionResult(np.array([], int)))
    assert empty_scores["average_precision"] < expected["average_precision"]


def test_shuffled_labels_score_at_chance_unless_selection_sees_test_rows():
    nested_losses, leaky_losses = [], []
    anova = Method("ANOVA", "siftlab.evaluation.controls.Anova", {"n_features": 20})
    for seed in range(5):
        rng = np.random.default_rng(seed)
        X = rng.random((100, 400))
        Y = rng.permutation(X[:, :2] > 0.5).astype(int)
        for method in (ADNR, anova):
            scores = run_experiment("streaming", make_dataset(X, Y), method, ["nested"], 5, seed).to_frame(
                "scores"
            )
            nested_losses.append(scores.value[scores.metric == "hamming_loss"].mean())
        leaky_selection = SelectionResult(anova.build_estimator(seed).fit(X, Y).selected_)
        task = Task.from_data(X, Y, as_published=True)
        for split in make_splits(Y, 5, seed):
            leaky_losses.append(score_selection(Fold(task, split), leaky_selection)[1]["hamming_loss"])
    assert np.mean(np.reshape(nested_losses, (-1, 2)), axis=0) == pytest.approx([0.5, 0.5], abs=0.04)
    assert np.mean(leaky_losses) < 0.4


def test_streaming_study_with_a_user_selector(planted_data):
    X, Y = planted_data
    methods = [
        ADNR,
        Method("SFSCI", "siftlab.multilabel.SFSCI"),
        Method("MDDMspc", "siftlab.multilabel.MDDM", size_from="ADNR"),
        Method("LLSF", "siftlab.multilabel.LLSF", size_from="ADNR"),
        Method("$user$", "sklearn.feature_selection.SelectKBest", grid={"k": [1, 3]}),
        Method("ADNR-literal", "siftlab.multilabel.ADNR", {"redundancy": "literal"}, role="extra"),
        Method("ADNR-no-redundancy", "siftlab.multilabel.ADNR", {"redundancy": "none"}, role="extra"),
        Method("Random", "siftlab.evaluation.controls.RandomSubset", role="control", size_from="ADNR"),
    ]
    results = run_streaming_study(
        [make_dataset(X, Y, "one"), make_dataset(X[:120, ::-1], Y[:120], "two")], methods
    )
    rows = results.scores[results.scores.metric == "average_precision"]
    sizes = rows.pivot(index=["dataset", "protocol", "fold"], columns="method", values="n_features")
    assert len(sizes) == 2 * (3 + 1)
    assert sizes.LLSF.equals(sizes.ADNR)
    assert sizes.Random.equals(sizes.ADNR)
    assert set(rows.params[rows.method == "$user$"]) == {'{"k": 3}'}
    assert list(run_rank_tests(results, "nested")["coverage"].ranks.index) == [
        "ADNR",
        "MDDMspc",
        "LLSF",
        "$user$",
    ]

    tables = {(table.name, table.protocol): table.values for table in STUDY.build_tables(results)}
    expected_names = {
        "table1",
        "table2",
        "table3",
        "sizes",
        "readings",
        "steps",
        "ablation",
        "mulan",
        *METRIC_TITLES,
    }
    assert {name for name, _ in tables} == expected_names
    curve = get_curves(results, "average_precision", "holdout")["one"]["ADNR"]
    assert tables["table3", "holdout"]["AP ADNR"]["one"] == pytest.approx(curve.iloc[-1])
    assert tables["steps", "holdout"]["features seen"].to_dict() == {"ADNR": 24, "ADNR-literal": 24}
    assert list(tables["ablation", "nested"].index) == ["ADNR-no-redundancy"]
    assert "Random" not in tables["coverage", "holdout"]
    assert " of 24 arriving features" in STUDY.explain_difference(results)
    plots = list(STUDY.build_figures(results))
    assert [plot.part for plot in plots] == [*"abcde", ""] * 2
    assert render_figure(plots[-1].figure, "svg").startswith(b"<?xml")


@pytest.mark.parametrize(
    "method", [ADNR, Method("All", "siftlab.evaluation.controls.AllFeatures", role="extra")]
)
def test_one_dataset_and_one_method_give_tables_without_a_test(method, planted_data):
    results = run_streaming_study([make_dataset(*planted_data)], [method])
    friedman_table = next(table for table in STUDY.build_tables(results) if table.name == "table2")
    assert friedman_table.values["best mean rank"].str.startswith("no test").all()
    assert all(plot.name == "figure2" for plot in STUDY.build_figures(results))
    assert set(get_verdicts(results)) == {Verdict.NOT_TESTED}


def get_published_quality(method, dataset_index, metric):
    return {"ADNR": 3, "MDDMspc": 1, "MCLS": 0}.get(method, 2)


def get_published_size(method, dataset_index):
    return 15 if method == "ANRS" else 10


def make_results(
    get_quality=get_published_quality, get_size=get_published_size, plateaus=(50, 35), curve_gain=0.1
):
    """Return scores in which `get_quality` is higher for the better method."""
    rows, methods = [], (*STREAMING_METHODS, *BATCH_METHODS)
    plateau_sizes = dict(zip(["birds", "yeast"], plateaus))
    for index, name in enumerate(PAPER_DATASETS):
        for method in methods:
            key = [name, method, "", "nested", "ML-kNN", 0, 0]
            for metric, higher_is_better in STUDY.metrics.items():
                quality = get_quality(method, index, metric)
                rows.append(
                    [*key, get_size(method, index), metric, quality if higher_is_better else -quality]
                )
            if method in STREAMING_METHODS and name in plateau_sizes:
                for size in range(1, 71):
                    value = min(size / plateau_sizes[name], 1) + curve_gain * (method == "ADNR")
                    rows.append([*key, size, "curve_average_precision", value])
    datasets = [make_dataset([[0]], [[1]], name) for name in PAPER_DATASETS]
    scores = pd.DataFrame(rows, columns=COLUMNS["scores"])
    return build_results(datasets, [Method(name, "") for name in methods], PROTOCOLS, scores=scores)


def get_verdicts(results):
    return [outcome.verdict for outcome in STUDY.evaluate_claims(results, "nested")]


def test_all_claims_hold_on_scores_that_follow_the_paper():
    assert get_verdicts(make_results()) == [Verdict.HOLDS] * 7


def test_all_claims_fail_where_all_methods_tie():
    results = make_results(lambda *_: 1, lambda *_: 10, plateaus=(5, 5), curve_gain=0)
    assert get_verdicts(results) == [Verdict.FAILS] * 7


def test_worst_adnr_is_reported_as_not_reproducible_from_the_text():
    results = make_results(lambda *cell: -get_published_quality(*cell))
    assert get_verdicts(results)[:4] == [Verdict.HOLDS] + [Verdict.FAILS] * 3
    assert (
        STUDY.assess_reproduction(STUDY.evaluate_claims(results, "nested"))
        == "not reproducible from the text"
    )
    assert STUDY.describe_reproduction(results).startswith("it ranks sixth of six")


def promote_method(promoted, n_datasets=10):
    return lambda method, index, metric: (
        4 if method == promoted and index < n_datasets else get_published_quality(method, index, metric)
    )


@pytest.mark.parametrize(
    ("number", "options"),
    [
        (1, {"get_quality": lambda *cell: get_published_quality(*cell) * (cell[2] != "coverage")}),
        (2, {"get_quality": promote_method("MDDMspc")}),
        (4, {"get_quality": promote_method("SFSCI", 3)}),
        (5, {"get_size": lambda method, index: 10 + (method == "ANRS") * (index < 7)}),
        (6, {"plateaus": (30, 35)}),
        (6, {"curve_gain": -0.1}),
        (6, {"plateaus": (58, 35)}),  # close to 50, but still rising
        (7, {"get_quality": promote_method("ANRS", 3)}),
    ],
)
def test_claim_holds_in_part(number, options):
    assert get_verdicts(make_results(**options))[number - 1] == Verdict.IN_PART


def test_claim_about_a_missing_dataset_is_not_tested():
    results = make_results()
    results = replace(results, scores=results.scores[results.scores.dataset != "birds"])
    assert get_verdicts(results)[4:6] == [Verdict.HOLDS, Verdict.NOT_TESTED]


def test_mulan_scores_equal_sklearn_with_unlabeled_rows(planted_data):
    X, Y = planted_data
    Y, scores = Y * (X[:, :1] > 0.4), X[:, 2:7]
    task = Task.from_data(X, Y)
    converted = convert_to_mulan_scores(evaluate(Y, scores, scores > 0.5), task, task)
    assert converted["mulan_ranking_loss"] == pytest.approx(label_ranking_loss(Y, scores))
    assert converted["mulan_coverage"] == pytest.approx(coverage_error(Y, scores) - Y.any(axis=1).mean())
    assert converted["mulan_one_error"] == pytest.approx(
        1 - Y[np.arange(len(Y)), scores.argmax(axis=1)].mean()
    )
