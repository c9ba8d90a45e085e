from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from siftlab.core.dataset import Dataset
from siftlab.data import load_dataset
from siftlab.evaluation.method import Method
from siftlab.model_selection.records import KEYS, Records
from siftlab.model_selection.splitter import make_splits
from siftlab.reporting.figures import render_figure
from siftlab.reporting.renderers import render_markdown
from siftlab.reporting.table import Mark
from siftlab.studies.subgroups.aggregates import PAPER_DATASETS
from siftlab.studies.subgroups.published import PUBLISHED_WRACC, build_published_table
from siftlab.studies.subgroups.summary import STUDY
from siftlab.studies.subgroups.targets import has_measured_loss
from siftlab.studies.verdicts import Verdict
from siftlab.subgroups import FSSDPlusPlus
from tests.studies.running import build_results, run_study

METHODS = {
    method.name: method
    for method in (
        Method("FSSD", "siftlab.subgroups.FSSD"),
        Method("FSSD++", "siftlab.subgroups.FSSDPlusPlus"),
        Method(
            "ANOVA-only",
            "siftlab.subgroups.FSSDPlusPlus",
            {"ranker": {"estimator": "siftlab.subgroups.AnovaF"}},
            role="extra",
        ),
        Method("MCTS4DM", "siftlab.subgroups.MCTS4DM", {"n_iterations": 50}, repeats=2),
        Method("FSSD-all", "siftlab.subgroups.FSSD", {"n_features": None}, role="control"),
        Method("Random", "siftlab.evaluation.controls.RandomSubset", role="control"),
        Method("KBest", "sklearn.feature_selection.SelectKBest", grid={"k": [1, 4]}),
    )
}
PROTOCOLS = ["paper", "nested"]
UNTIED_DATASETS = [name for name in PAPER_DATASETS if name != "dermatology"]
QUESTIONS = ["DIQ010", "BPQ020", "AUQ030"]
TONES = ["AUXU3KL", "AUXU4KR", "AUXU6KL"]


def make_noise_dataset(name, seed=0, n_rows=120, n_columns=6):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.integers(5, size=(n_rows, n_columns)).astype(float)).add_prefix("x")
    X["x0"] = X.x0.astype(str).astype("category")
    return Dataset(name, X, pd.Series(rng.choice(["yes", "no"], n_rows), dtype="category"), positive="yes")


def run_subgroup_study(datasets, method_names, protocols=PROTOCOLS, size=3):
    methods = [METHODS[name] for name in method_names]
    return run_study("subgroups", datasets, methods, protocols, n_features={"default": size})


@pytest.mark.parametrize("method", ["FSSD++", "MCTS4DM", "KBest"])
def test_random_labels_score_at_chance_only_under_the_nested_protocol(method):
    results = run_subgroup_study(
        [make_noise_dataset(f"set{seed}", seed, 150, 12) for seed in range(12)], [method]
    )
    nested, paper = (results.get_mean_scores("wracc", protocol)[method] for protocol in ("nested", "paper"))
    assert abs(nested.mean()) < 3 * nested.sem()
    assert paper.mean() > max(0.04, 3 * paper.sem())


def test_nested_score_equals_a_fit_on_the_training_rows():
    dataset = make_noise_dataset("set")
    y = (dataset.y == "yes").to_numpy()
    scores = run_subgroup_study([dataset], ["FSSD++"], ["nested"]).get_score_rows("wracc", "nested")
    for value, (train, test) in zip(scores.value, make_splits(y, 3, 0), strict=True):
        model = FSSDPlusPlus(n_features=3).fit(dataset.X.iloc[train], y[train])
        is_covered = model.predict(dataset.X.iloc[test])
        assert value == pytest.approx(np.mean(is_covered * (y[test] - y[test].mean())))


def test_sizes_and_grids_reach_the_methods():
    results = run_subgroup_study([make_noise_dataset("set")], METHODS, ["paper"])
    scores = results.get_score_rows("wracc", "paper").set_index("method")
    assert scores.n_features.groupby("method").max().to_dict() == dict.fromkeys(METHODS, 3) | {
        "FSSD-all": 6,
        "KBest": 4,
    }
    assert scores.params["KBest"] == '{"k": 4}'


@pytest.mark.parametrize("method_names", [list(METHODS), ["MCTS4DM"], ["FSSD-all"], ["Random"]])
@pytest.mark.parametrize("protocols", [PROTOCOLS, ["nested"]])
def test_exhibits_render_with_missing_methods(method_names, protocols):
    results = run_subgroup_study([make_noise_dataset("$a$ 50%")], method_names, protocols)
    tables, plots = list(STUDY.build_tables(results)), list(STUDY.build_figures(results))
    names = {table.name for table in tables}
    assert ("table2" in names) == bool(plots) == (method_names != ["Random"])
    assert ("ablation" in names) == ("ANOVA-only" in method_names)
    assert all("Random" not in table.values and "nan" not in render_markdown(table) for table in tables)
    assert all(render_figure(plot.figure, "svg") for plot in plots)
    assert {outcome.verdict for outcome in STUDY.evaluate_claims(results, protocols[0])} == {
        Verdict.NOT_TESTED
    }


@pytest.mark.usefixtures("mirror")
def test_nhanes_tables():
    cohort = load_dataset("nhanes")
    results = run_subgroup_study([cohort], ["FSSD", "FSSD++"], ["paper"], size=6)
    tables = {table.name: table.values for table in STUDY.build_tables(results)}
    assert has_measured_loss(cohort.X).sum() == 1406
    assert tables["table2"].loc["nhanes", "FSSD"] == pytest.approx(0.037457, abs=1e-6)
    assert tables["table3"].loc["FSSD", "PPV, the paper's ratio"] == pytest.approx(0.820, abs=1e-3)
    assert tables["table4"].loc["AUXU4KL", "meaning"] == "left ear, 4 kHz"
    assert tables["rules_nhanes"]["what it says"]["FSSD, 1"] == (
        "Of the 1,808 people where sex is male and country of birth is US, 535 (30%) report trouble hearing."
    )
    assert "cohort" in {plot.name for plot in STUDY.build_figures(results)}


def make_results(scores=(), features=(), cohort_sizes=(5417, 5137), protocol="paper"):
    """`scores` has (data set, method, metric, value), and `features` has (method, NHANES features)."""
    cohort = make_noise_dataset("nhanes", n_rows=cohort_sizes[1])
    cohort = replace(cohort, exclusions=[{"step": "interviewed", "left": cohort_sizes[0]}])
    datasets = [cohort if name == "nhanes" else make_noise_dataset(name) for name in PAPER_DATASETS]

    def make_key(dataset, method):
        return dict(zip(KEYS, [dataset, method, "", protocol, "", 0, -1]))

    values = {
        (name, method, metric): 0.1
        for name in PAPER_DATASETS
        for method in METHODS
        for metric in ("wracc", "ppv_paper")
    }
    records = Records()
    for (dataset, method, metric), value in (values | {row[:3]: row[3] for row in scores}).items():
        records.add_scores(make_key(dataset, method), 1, {metric: value})
    for method, names in features:
        records.add_selection(make_key("nhanes", method), names)
    frames = {kind: records.to_frame(kind) for kind in ("scores", "selections")}
    return build_results(datasets, METHODS.values(), [protocol], **frames)


def list_wracc(method, value, datasets=PAPER_DATASETS):
    return [(name, method, "wracc", value) for name in datasets]


@pytest.mark.parametrize(
    ("number", "options", "expected"),
    [
        (1, {"scores": list_wracc("FSSD++", 0.2, UNTIED_DATASETS)}, Verdict.HOLDS),
        (1, {"scores": list_wracc("FSSD++", 0.101)}, Verdict.IN_PART),
        (1, {"scores": list_wracc("FSSD++", 0.101), "protocol": "nested"}, Verdict.HOLDS),
        (1, {"scores": list_wracc("FSSD++", 0.2, UNTIED_DATASETS[:3])}, Verdict.FAILS),
        (2, {"scores": list_wracc("MCTS4DM", 0.0)}, Verdict.HOLDS),
        (2, {"scores": list_wracc("MCTS4DM", 0.0, UNTIED_DATASETS)}, Verdict.IN_PART),
        (2, {"scores": list_wracc("FSSD++", 0.2)}, Verdict.FAILS),
        (3, {}, Verdict.HOLDS),
        (3, {"cohort_sizes": (5417, 5138)}, Verdict.IN_PART),
        (3, {"cohort_sizes": (5418, 5138)}, Verdict.FAILS),
        (4, {"features": [("FSSD", QUESTIONS), ("FSSD++", QUESTIONS + TONES)]}, Verdict.HOLDS),
        (4, {"features": [("FSSD", QUESTIONS), ("FSSD++", TONES)]}, Verdict.IN_PART),
        (4, {"features": [("FSSD", TONES), ("FSSD++", TONES[:2])]}, Verdict.FAILS),
        (5, {"scores": [("nhanes", "FSSD++", "ppv_paper", 0.2)]}, Verdict.HOLDS),
        (5, {}, Verdict.FAILS),
    ],
)
def test_claim_verdict_follows_the_scores(number, options, expected):
    results = make_results(**options)
    assert STUDY.evaluate_claims(results, results.protocols[0])[number - 1].verdict == expected


def test_published_table_marks_the_values_that_differ():
    results = make_results(
        [(name, "FSSD", "wracc", value) for name, value in PUBLISHED_WRACC.items() if name != "sonar"]
    )
    [table] = build_published_table(results)
    assert table.marks.reproduced.dropna().to_dict() == {"sonar": Mark.DIFFERS}
    assert STUDY.describe_reproduction(results).endswith("on 6 of 7 sets")
