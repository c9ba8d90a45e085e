"""The benchmark in the workflow, from `siftlab init --benchmark`. The tests share one directory, in order."""

import contextlib
from collections import Counter

import numpy as np
import pandas as pd
import pytest
import yaml
from baycomp import two_on_single
from scipy.io import loadmat, savemat
from sklearn.datasets import load_diabetes, load_iris
from sklearn.feature_selection import f_classif

from siftlab.cli.main import main
from tests.pipeline.running import make_method, parse_experiments, run_snakemake

COUNTING_SOURCE = """
from sklearn.linear_model import RidgeClassifier
import my_method

def log_fit(name):
    with open("fits.txt", "a") as file:
        print(name, file=file)

class Mine(my_method.Mine):
    def fit(self, X, y):
        log_fit("selector")
        return super().fit(X, y)

class Ridge(RidgeClassifier):
    def fit(self, X, y):
        log_fit("classifier")
        return super().fit(X, y)
"""
SCORES = "results/benchmark/scores.csv"


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("benchmark")
    with contextlib.chdir(directory):
        assert main(["init", "--benchmark"]) == 0
    (directory / "counting.py").write_text(COUNTING_SOURCE)
    return directory


@pytest.fixture(scope="module")
def config(directory):
    config = yaml.safe_load((directory / "config.yaml").read_text()) | {"folds": 3}
    section = config["benchmark"]
    section["methods"] = {name: section["methods"][name] for name in ("Mine", "ANOVA", "Random")}
    section["methods"]["Mine"] = make_method("counting.Mine")
    section["datasets"] = ["wine", "wdbc"]
    section["settings"] |= {
        "classifiers": ["counting.Ridge"],
        "metrics": ["accuracy"],
        "sizes": [1, 8],
        "table_size": 1,
    }
    return config


def pop_fit_counts(directory):
    path = directory / "fits.txt"
    counts = Counter(path.read_text().split() if path.exists() else [])
    path.unlink(missing_ok=True)
    return counts


def test_adding_a_classifier_or_metric_repeats_no_fit(directory, config):
    run_snakemake(directory, config, SCORES)
    assert pop_fit_counts(directory)["selector"] == 2 * 2 * 3  # data sets, rounds, folds
    config["benchmark"]["settings"] |= {
        "classifiers": ["counting.Ridge", "kNN"],
        "metrics": ["accuracy", "roc_auc"],
    }
    run_snakemake(directory, config, SCORES)
    assert pop_fit_counts(directory) == {}
    (directory / "results/benchmark/experiments/wine/Mine.json").unlink()
    run_snakemake(directory, config)
    assert pop_fit_counts(directory)["selector"] == 2 * 3
    scores = pd.read_csv(directory / SCORES)
    assert scores[["seed", "fold", "n_features", "classifier", "metric"]].nunique().tolist() == [
        2,
        3,
        2,
        2,
        2,
    ]
    assert scores.value.notna().all()


def test_marks_equal_the_corrected_t_test_at_the_table_size(directory):
    results = directory / "results"
    scores = pd.read_csv(directory / SCORES).query("metric == 'accuracy' and n_features == 1")
    table = pd.read_csv(results / "benchmark/tables/accuracy.csv", index_col=0)
    for name, rows in scores.groupby("dataset"):
        by_fold = rows.pivot_table("value", ["seed", "fold"], "method")
        assert table.loc[name, "Mine"] == pytest.approx(100 * by_fold.Mine.mean(), abs=0.006)
        p_value = 2 * min(two_on_single(by_fold.Mine.to_numpy(), by_fold.Random.to_numpy(), runs=2))
        assert (table.get("Random mark", {}).get(name) == "subject better") == (p_value < 0.05)
    page = (results / "report.html").read_text()
    assert "Benchmark of Mine" in page
    assert "KFCMI" not in page
    assert "2 rounds of 3-fold" in (results / "benchmark/methods.txt").read_text()


def test_imported_rankings_score_as_the_same_method_run_in_siftlab(directory, config):
    run_snakemake(directory, config, "export_folds")
    rankings = []
    for index_path in directory.glob("results/benchmark/folds/*/folds.csv"):
        for row in pd.read_csv(index_path).itertuples():
            variables = loadmat(index_path.with_name(f"{row.file}.mat"))
            train = pd.read_csv(index_path.with_name(f"{row.file}_train.csv"), float_precision="round_trip")
            np.testing.assert_array_equal(train, np.hstack([variables["X_train"], variables["y_train"]]))
            f_statistics, _ = f_classif(variables["X_train"], variables["y_train"].ravel())
            rankings.append(pd.DataFrame({"split": row.split, "feature": np.argsort(-f_statistics) + 1}))
    pd.concat(rankings).to_csv(directory / "rankings.csv", index=False)
    published = pd.MultiIndex.from_product(
        [["wine", "wdbc"], ["Ridge", "kNN"], ["accuracy", "roc_auc"]],
        names=["dataset", "classifier", "metric"],
    )
    published.to_frame().assign(value=0.625).to_csv(directory / "published.csv", index=False)
    config["benchmark"]["methods"] |= {
        "R": {"rankings": "rankings.csv"},
        "Paper": {"scores": "published.csv"},
    }

    output = run_snakemake(directory, config)

    assert parse_experiments(output) == {
        f"{name}/{method}" for name in ("wine", "wdbc") for method in ("R", "Paper")
    }
    table = pd.read_csv(directory / "results/benchmark/tables/accuracy.csv", index_col=0)
    assert table.R.tolist() == table.ANOVA.tolist()
    assert table.Paper.tolist() == [62.5] * 3
    notice = "Computed elsewhere, not by siftlab: the rankings of R; the scores of Paper."
    assert notice in (directory / "results/benchmark/tables/accuracy.tex").read_text()
    assert (
        "rankings of R were computed outside siftlab"
        in (directory / "results/benchmark/methods.txt").read_text()
    )


def test_table_size_from_a_method_on_regression_multilabel_and_mat_files(directory):
    diabetes, iris = load_diabetes(as_frame=True).frame, load_iris()
    diabetes.assign(patient=np.arange(len(diabetes)) // 4).to_csv(directory / "number.csv", index=False)
    diabetes.assign(a=diabetes.bmi > 0, b=diabetes.s5 > 0).to_csv(directory / "labels.csv", index=False)
    savemat(directory / "iris.mat", {"X": iris.data, "Y": iris.target[:, None]})
    datasets = [
        {"name": "number", "file": "number.csv", "target": "target", "group": "patient"},
        {"name": "labels", "file": "labels.csv", "target": ["a", "b"]},
        {"name": "iris", "file": "iris.mat"},
    ]
    methods = {
        "ANOVA": make_method("siftlab.selection.AnovaF"),
        "Three": make_method("siftlab.selection.ReliefF", params={"n_features": 3}),
    }
    section = {"datasets": datasets, "methods": methods, "settings": {"sizes": [2], "table_size": "Three"}}

    run_snakemake(directory, {"folds": 3, "benchmark": section})

    assert pd.read_csv(directory / "results/benchmark/failures.csv").empty
    means = (
        pd.read_csv(directory / SCORES)
        .groupby(["method", "dataset", "metric", "n_features"])
        .value.mean()["ANOVA"]
    )
    assert means["iris", "balanced_accuracy", 2] > 0.9
    assert means["labels", "hamming_loss", 2] < 0.1
    table = pd.read_csv(directory / "results/benchmark/tables/r2.csv", index_col=0)
    assert table.ANOVA["number"] == pytest.approx(means["number", "r2", 3], abs=1e-4)
    text = (directory / "results/benchmark/methods.txt").read_text()
    assert "In number, the rows of one group" in text
    assert "as many features as Three kept" in text
