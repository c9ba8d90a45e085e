"""The benchmark's tables, figures and text, without the workflow."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from siftlab.core.dataset import Dataset
from siftlab.core.errors import InputError
from siftlab.evaluation.method import Method
from siftlab.model_selection.records import COLUMNS
from siftlab.model_selection.task import Task
from siftlab.studies.benchmark.aggregates import compare_subject, get_display
from siftlab.studies.benchmark.design import build_design
from siftlab.studies.benchmark.imported import ImportedRanking, ImportedScores, compute_split_id
from siftlab.studies.benchmark.summary import STUDY
from siftlab.studies.dataset_tables import build_dataset_tables
from siftlab.studies.declaration import get_defaults
from siftlab.studies.tasks import build_task
from tests.studies.running import build_results, run_study

SETTINGS = get_defaults("benchmark")["settings"]
ANOVA = Method("ANOVA", "siftlab.selection.AnovaF")
RANDOM = Method("Random", "siftlab.evaluation.controls.RandomSubset")
ALL = Method("All", "siftlab.evaluation.controls.AllFeatures")


def make_multilabel_dataset(name, seed, n_features=20):
    X = np.random.default_rng(seed).random((120, n_features))
    return Dataset(
        name, pd.DataFrame(X).add_prefix("x"), pd.DataFrame(X[:, :3] > 0.5).astype(int).add_prefix("y")
    )


def run_benchmark(methods, **settings):
    datasets = [make_multilabel_dataset("one", 0), make_multilabel_dataset("two", 1, 30)]
    return run_study("benchmark", datasets, methods, ["nested"], **{"sizes": [2, 4, 15]} | settings)


def get_tables(results):
    return {table.name: table for table in STUDY.build_tables(results)}


@pytest.fixture(scope="module")
def results():
    tuned = Method("Tuned", "siftlab.selection.ReliefF", grid={"n_neighbors": [3, 10]})
    k_best = Method("KBest", "sklearn.feature_selection.SelectKBest")
    return run_benchmark([ANOVA, Method("MDDM", "siftlab.multilabel.MDDM"), k_best, tuned, RANDOM, ALL])


@pytest.mark.parametrize(
    ("table_size", "expected_sizes"), [(None, [15, 15]), (4, [4, 4]), (25, [20, 25]), ("30%", [6, 9])]
)
def test_score_table_has_one_size(table_size, expected_sizes):
    results = run_benchmark([ANOVA, ALL], table_size=table_size)
    table = get_tables(results)["average_precision"]
    means = (
        results.get_score_rows("average_precision", "nested")
        .groupby(["method", "dataset", "n_features"])
        .value.mean()
    )
    expected = [means["ANOVA", name, size] for name, size in zip(["one", "two"], expected_sizes)]
    assert table.values.ANOVA[:2].tolist() == pytest.approx(expected)
    footer = {row.label: row.values for row in table.footer}
    assert footer["Features"] == {"ANOVA": np.mean(expected_sizes), "All": 25}
    assert sum(footer["Mean rank"].values()) == 3


def test_tables_state_the_direction_and_the_label_statistics(results):
    tables = get_tables(results)
    assert "↑" in tables["average_precision"].title
    assert "↓" in tables["hamming_loss"].title
    labels, row = results.datasets["one"].y, tables["datasets"].values.loc["one"]
    assert row["label cardinality"] == pytest.approx(labels.sum(axis=1).mean())
    assert row["label density"] == pytest.approx(row["label cardinality"] / 3)


def test_size_curves_keep_the_sizes_of_a_projection_and_match_the_legend(results):
    plot = next(plot for plot in STUDY.build_figures(results) if plot.name == "sizes_average_precision")
    [axes], [legend] = plot.panels[0].axes, plot.panels[0].legends
    lines = {line.get_label(): line for line in axes.lines}
    assert list(lines["MDDM"].get_xdata()) == [2, 3, 3]
    assert list(lines["ANOVA"].get_xdata()) == [2, 4, 15]
    for text, handle in zip(legend.texts, legend.legend_handles, strict=True):
        line = lines[text.get_text()]
        assert (handle.get_color(), handle.get_linestyle()) == (line.get_color(), line.get_linestyle())


def test_grid_has_a_sensitivity_table_and_figure(results):
    values = get_tables(results)["sensitivity_Tuned"].values
    rows = results.get_score_rows("grid_average_precision", "nested")
    assert values["one"].tolist() == pytest.approx(rows.value[rows.dataset == "one"].tolist())
    assert list(values.index.get_level_values("n_neighbors")) == ["3", "10"]
    assert "sensitivity_Tuned_curves" in {plot.name for plot in STUDY.build_figures(results)}


def test_methods_text_describes_only_what_ran(results):
    text = STUDY.specialize(STUDY, results).methods_text
    for phrase in (
        "kept 15 features.",
        "Bayesian",
        "Iman and Davenport",
        "KBest",
        "label powerset",
        "parameters of Tuned",
    ):
        assert phrase in text
    for phrase in ("stratified", "imputation", "group", "copies", "weight", "Nemenyi", "outside siftlab"):
        assert phrase not in text


def test_dataset_table_lists_every_feature_and_separates_sizes(results):
    table = next(build_dataset_tables(STUDY.specialize(STUDY, results), results))
    features = table.values["selected features"]
    rows = results.selections.query("dataset == 'one' and method == 'ANOVA' and params.str.contains('15')")
    assert {entry.split()[0] for entry in features["ANOVA (15 requested)"].split("; ")} == set(rows.feature)
    assert table.values.loc["ANOVA (2 requested)", "features kept"] == 2
    assert features["All"] == "every feature"


def test_noise_share_is_zero_for_a_good_selector_and_at_chance_for_a_random_one():
    results = run_benchmark([ANOVA, replace(RANDOM, repeats=20)], sizes=[3], noise_features=20)
    shares = get_tables(results)["noise"].values.loc["one"]
    assert (shares["ANOVA"], shares["by chance"]) == (0, 0.5)
    assert shares["Random"] == pytest.approx(0.5, abs=0.12)


def test_equivalence_margin_scales_with_the_metric_and_is_a_setting():
    losses = {"New": 0.020 + np.resize([0.009, -0.007], 12), "Old": np.full(12, 0.020)}
    datasets = [make_multilabel_dataset(f"set{index}", 0) for index in range(12)]
    rows = [
        [dataset.name, method, "", "nested", "ML-kNN", 0, 0, 5, "hamming_loss", loss]
        for method, values in losses.items()
        for dataset, loss in zip(datasets, values)
    ]
    scores = pd.DataFrame(rows, columns=COLUMNS["scores"])
    results = build_results(
        datasets, [Method(name, "") for name in losses], ["nested"], SETTINGS, scores=scores
    )
    assert get_display(results, "hamming_loss").margin == 0.0002
    assert compare_subject(results, "hamming_loss")["Old"].chances[1] < 0.5
    configured = replace(results, settings=SETTINGS | {"margin": {"hamming_loss": 0.01}})
    assert compare_subject(configured, "hamming_loss")["Old"].chances[1] > 0.95


@pytest.mark.parametrize(
    ("features", "message"),
    [([0, 1], "from 1 to 3"), ([1, 1], "distinct"), ([2], "ranks 1 features"), ([], "no ranking")],
)
def test_imported_ranking_rejects_invalid_features(features, message, tmp_path):
    X = np.eye(3)
    pd.DataFrame({"split": compute_split_id(X), "feature": features}).to_csv(tmp_path / "r.csv", index=False)
    with pytest.raises(InputError, match=message):
        ImportedRanking(str(tmp_path / "r.csv"), 2).fit(X, None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dataset,metric,value\none,average_precision,75.8", "between 0 and 1"),
        ("dataset,metric,value\none,hamming_loss,0.1", "one number for one, ML-kNN, average_precision"),
        ("dataset,value\none,0.1", "metric is missing"),
    ],
)
def test_imported_scores_reject_invalid_files(text, message, tmp_path):
    dataset = make_multilabel_dataset("one", 0)
    design = build_design(dataset, Task.from_dataset(dataset), SETTINGS, 0)
    (tmp_path / "scores.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        ImportedScores(str(tmp_path / "scores.csv")).load_records(design, "one", "Published", 0)


def test_serial_dependence_is_detected_in_a_user_table_only():
    walks = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 4)).cumsum(axis=0)).add_prefix("x")
    dataset = Dataset("walks", walks.iloc[:, 1:], walks.x0)
    assert build_task(dataset, as_published=False, is_user_table=True).times is not None
    assert build_task(dataset, as_published=False, is_user_table=False).group_ids is None
