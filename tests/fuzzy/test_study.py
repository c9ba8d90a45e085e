"""The study's jobs, tables and figures, on synthetic data."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from siftlab.core.dataset import Dataset
from siftlab.core.encoding import encode_table
from siftlab.evaluation.method import Method
from siftlab.fuzzy import KFCMICV
from siftlab.model_selection.splitter import make_splits
from siftlab.pipeline.config import complete_config
from siftlab.reporting.figures import render_figure
from siftlab.reporting.renderers import render_text
from siftlab.selection.univariate import MutualInformation
from siftlab.studies.fuzzy.controls import RandomCandidate, TopFraction
from siftlab.studies.fuzzy.summary import STUDY
from tests.fuzzy.samples import make_mixed_table
from tests.studies.running import run_experiment, run_study

SIGMAS, EPSILONS, PROTOCOLS = [0, 0.05, 0.1, 0.2, 0.4], [1e-3, 1e-4], ["paper", "nested"]
KFCMI = Method("KFCMI", "siftlab.fuzzy.KFCMI", grid={"sigma": SIGMAS, "epsilon": EPSILONS})
CONTROL = {"role": "control", "size_from": "KFCMI"}
METHODS = [
    KFCMI,
    Method("FRFS", "siftlab.fuzzy.FRFS"),
    Method("$mine$", "sklearn.feature_selection.SelectKBest", grid={"k": [2, 4]}),
    Method("All", "siftlab.evaluation.controls.AllFeatures", role="control"),
    Method("Random", "siftlab.evaluation.controls.RandomSubset", repeats=2, **CONTROL),
    Method("MI", "siftlab.evaluation.controls.MutualInformation", **CONTROL),
]


def make_dataset(name, X, y):
    return Dataset(name, X, pd.Series(y).astype(str).astype("category"))


@pytest.fixture(scope="module")
def results():
    datasets = [
        make_dataset(name, *make_mixed_table(seed, 60, 10)) for seed, name in enumerate(["one", r"$\two$"], 1)
    ]
    return run_study("fuzzy", datasets, METHODS, PROTOCOLS, classifiers="standard", neighbours=3, repeats=2)


def test_nested_protocol_stays_at_chance_on_shuffled_labels():
    scores = []
    for seed in range(12):
        rng = np.random.default_rng(seed)
        data = make_dataset("noise", pd.DataFrame(rng.random((60, 20))), rng.permutation(60) % 2)
        scores.append(run_experiment("fuzzy", data, KFCMI, PROTOCOLS, 5, seed, repeats=1).to_frame("scores"))
    rows = pd.concat(scores).query("metric == 'accuracy'")
    per_table = rows.groupby(["protocol", "seed"]).value.mean()
    error = per_table.groupby("protocol").sem()
    assert abs(per_table["nested"].mean() - 0.5) < 3 * error["nested"] < 0.06
    assert per_table["paper"].mean() > 0.5 + max(5 * error["paper"], 0.06)


def test_nested_protocol_selects_as_kfcmicv_on_training_rows(results):
    data = results.datasets["one"]
    rows = results.selections.query("dataset == 'one' and method == 'KFCMI' and protocol == 'nested'")
    for (fold, classifier), selected in rows.groupby(["fold", "classifier"]):
        train = make_splits(data.y, 3, 0)[fold][0]
        X, y = data.X.iloc[train], data.y.iloc[train]
        tuned = KFCMICV(SIGMAS, EPSILONS, classifier, cv=make_splits(y, 3, 0))
        tuned.fit(replace(encode_table(X), imputation="published"), y)
        assert selected.feature.tolist() == X.columns[tuned.selected_].tolist()
        assert json.loads(selected.params.iloc[0]) == {"sigma": tuned.sigma_, "epsilon": tuned.epsilon_}
    assert rows.groupby(["fold", "classifier"]).ngroups == 9


def test_paper_protocol_reports_best_grid_point(results):
    rows = results.scores.query("method == 'KFCMI' and protocol == 'paper'")
    by = ["dataset", "classifier"]
    reported = rows[rows.metric == "accuracy"].groupby(by).value.mean()
    assert reported.tolist() == pytest.approx(
        rows[rows.metric == "grid_accuracy"].groupby(by).value.max().tolist()
    )


def test_controls_match_kfcmi_size_and_redraw_per_fold(results):
    rows = results.scores[results.scores.metric == "accuracy"]
    sizes = rows.pivot_table("n_features", ["dataset", "protocol", "classifier", "fold"], "method")
    assert sizes.KFCMI.equals(sizes.Random) and sizes.KFCMI.equals(sizes.MI)
    first_features = results.selections.query("method == 'Random' and protocol == 'nested' and position == 1")
    assert (first_features.groupby("seed").feature.nunique() > 1).all()


def test_accuracy_tables_have_means_and_deviations(results):
    tables = {(table.name, table.protocol): table for table in STUDY.build_tables(results)}
    table = tables["table4", "nested"]
    assert table.values.columns.tolist() == ["All", "FRFS", "KFCMI", "$mine$"]
    rows = results.scores.query(
        "metric == 'accuracy' and classifier == 'NB' and dataset == 'one' and method == 'FRFS'"
    )
    values = rows.query("protocol == 'nested'").value
    assert (table.values.loc["one", "FRFS"], table.std.loc["one", "FRFS"]) == pytest.approx(
        (values.mean(), values.std())
    )
    repeat_means = rows.query("protocol == 'paper'").value.to_numpy().reshape(2, 3).mean(axis=1)
    assert tables["table4", "paper"].std.loc["one", "FRFS"] == pytest.approx(repeat_means.std(ddof=1))
    assert table.bold.any(axis=1).all() and "All" not in table.bold
    assert tables["protocols", "both"].values["grid points"].tolist() == [10, 1, 2, 1, 1, 1]


def test_figures_render_special_names(results):
    plots = [plot for plot in STUDY.build_figures(results) if plot.protocol != "nested"]
    assert [plot.name for plot in plots] == ["protocols", "figure1", "cd_cart", "cd_nb", "cd_knn"]
    assert all(b"<svg" in render_figure(plot.figure, "svg") for plot in plots)


@pytest.mark.parametrize(
    "query",
    [
        "dataset == 'one'",
        "method == 'KFCMI'",
        "method != 'KFCMI'",
        "method == 'All'",
        "protocol == 'nested'",
        "not (method == 'FRFS' and dataset == 'one')",
        "not (method == 'FRFS' and protocol == 'paper')",
        "method == 'none'",
    ],
)
def test_exhibits_tolerate_missing_results(results, query):
    partial = replace(results, scores=results.scores.query(query))
    for table in STUDY.build_tables(partial):
        assert "nan" not in render_text(table).split()
    assert all(plot.figure.axes for plot in STUDY.build_figures(partial))
    for protocol in PROTOCOLS:
        assert {outcome.verdict for outcome in STUDY.evaluate_claims(partial, protocol)} == {"not tested"}


def test_tuned_controls_cover_all_sizes():
    X, y = make_mixed_table(0, 60, 10)
    points = [{"draw": draw} for draw in range(200)]
    subsets = RandomCandidate().select_grid(X, y, points)
    assert {len(set(subset)) for subset in subsets} == set(range(1, 11))
    assert subsets[7].tolist() == RandomCandidate(7).fit(X, y).selected_.tolist()
    assert subsets[7].tolist() != RandomCandidate(7, random_state=1).fit(X, y).selected_.tolist()
    ranking = MutualInformation(None).fit(X, y).selected_.tolist()
    prefixes = TopFraction(n_steps=4).select_grid(X, y, [{"step": step} for step in (1, 2, 3, 4)])
    assert [prefix.tolist() for prefix in prefixes] == [ranking[:size] for size in (3, 5, 8, 10)]


def test_paper_protocol_skips_originals_only_beside_authors_files():
    def list_skipped(datasets):
        return complete_config({"fuzzy": {"datasets": datasets}})["fuzzy"]["skip_datasets"]["paper"]

    assert "wine" not in list_skipped(["wine"])
    assert "wine" in list_skipped(["wine", "kfcmi-wine"])
