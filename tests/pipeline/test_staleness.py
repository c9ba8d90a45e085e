"""No result goes stale, and no method can end the run. The tests share one directory, in order."""

import os
import shutil

import pandas as pd
import pytest
from sklearn.datasets import load_iris

from tests.pipeline.running import make_method, parse_experiments, run_snakemake

METHOD_SOURCE = """
import os, signal, sys
from pathlib import Path
from sklearn.base import BaseEstimator

class Faulty(BaseEstimator):
    def __init__(self, fault="", index_file=None):
        self.fault = fault
        self.index_file = index_file

    def fit(self, X, y):
        if self.fault == "segfault":
            os.kill(os.getpid(), signal.SIGSEGV)
        if self.fault == "exit":
            sys.exit(0)
        if self.fault == "memory":
            raise MemoryError
        self.selected_ = [int(Path(self.index_file).read_text()) if self.index_file else 0]
        return self
"""
SCORES = "results/benchmark/scores.csv"


def make_config(seed=0, **methods):
    datasets = ["wine", {"name": "iris", "file": "iris.csv", "target": "target"}]
    methods = {"Sound": make_method("faulty.Faulty", params={"index_file": "index.txt"}), **methods}
    section = {"datasets": datasets, "methods": methods, "settings": {"classifiers": ["NB"], "sizes": [2]}}
    return {"folds": 2, "seed": seed, "benchmark": section}


def list_files(directory):
    paths = (path.relative_to(directory) for path in directory.rglob("*") if path.is_file())
    return {str(path) for path in paths if not {".snakemake", "__pycache__"} & set(path.parts)}


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("staleness")
    (directory / "faulty.py").write_text(METHOD_SOURCE)
    (directory / "index.txt").write_text("1")
    load_iris(as_frame=True).frame.to_csv(directory / "iris.csv", index=False)
    return directory


def test_dry_run_and_lint_write_nothing(directory):
    graph = run_snakemake(directory, {"studies": ["subgroups"]}, "--rulegraph")
    for rule in (
        "download_dataset",
        "prepare_nhanes_cohort",
        "experiment",
        "collect_results",
        "write_report",
    ):
        assert f'label = "{rule}"' in graph
    assert "in a good condition" in run_snakemake(directory, None, "--lint", "text")
    assert parse_experiments(run_snakemake(directory, make_config(), "--dry-run")) == {
        "wine/Sound",
        "iris/Sound",
    }
    assert list_files(directory) == {"config.yaml", "faulty.py", "index.txt", "iris.csv"}


def test_method_that_ends_its_process_is_reported_and_retried(directory):
    faults = ("segfault", "exit", "memory")
    config = make_config(
        **{name: make_method("faulty.Faulty", params={"fault": name}, datasets=["wine"]) for name in faults}
    )
    output = run_snakemake(directory, config)
    for message in (
        "segfault failed on wine (its process was stopped by SIGSEGV",
        "exit failed",
        "MemoryError",
    ):
        assert message in output
        assert message in (directory / "results/report.html").read_text()
    assert set(pd.read_csv(directory / SCORES).method) == {"Sound"}
    assert parse_experiments(run_snakemake(directory, config, "--dry-run")) == {
        f"wine/{name}" for name in faults
    }


def test_results_of_a_dropped_dataset_are_removed_and_user_files_stay(directory):
    tables = directory / "results/benchmark/tables"
    (tables / "user.csv").write_text("kept")
    assert (tables / "dataset_wine.csv").exists()
    config = make_config()
    del config["benchmark"]["datasets"][0]
    run_snakemake(directory, config)
    assert (tables / "user.csv").read_text() == "kept"
    assert not (tables / "dataset_wine.csv").exists()


def test_copy_without_snakemake_metadata_detects_every_change(directory, tmp_path):
    run_snakemake(directory, make_config(), SCORES)
    shutil.copytree(directory, tmp_path, dirs_exist_ok=True)

    def rerun_without_metadata(config):
        shutil.rmtree(tmp_path / ".snakemake")
        return parse_experiments(run_snakemake(tmp_path, config, SCORES))

    assert rerun_without_metadata(make_config()) == set()
    assert rerun_without_metadata(make_config(seed=1)) == {"wine/Sound", "iris/Sound"}
    pd.read_csv(tmp_path / "iris.csv")[::2].to_csv(tmp_path / "iris.csv", index=False)
    os.utime(tmp_path / "iris.csv", (0, 0))
    assert rerun_without_metadata(make_config(seed=1)) == {"iris/Sound"}
    assert pd.read_csv(tmp_path / SCORES).seed.unique().tolist() == [1]

    shutil.copytree(directory / "results", tmp_path / "results", dirs_exist_ok=True)  # those of seed 0
    assert parse_experiments(run_snakemake(tmp_path, None, SCORES, "--dry-run")) == {
        "wine/Sound",
        "iris/Sound",
    }


def test_editing_a_file_named_in_params_reruns_the_method(directory):
    (directory / "index.txt").write_text("2")
    assert parse_experiments(run_snakemake(directory, make_config(), SCORES)) == {"wine/Sound", "iris/Sound"}
    assert set(
        pd.read_csv(directory / "results/benchmark/selections.csv").query("dataset == 'iris'").feature
    ) == {"petal length (cm)"}


def test_touch_marks_results_as_current(directory):
    (directory / "faulty.py").write_text(METHOD_SOURCE + "\nUNUSED = 1\n")
    assert parse_experiments(run_snakemake(directory, None, SCORES, "--touch")) == {
        "wine/Sound",
        "iris/Sound",
    }
    assert "Nothing to be done" in run_snakemake(directory, None, SCORES)


def test_delete_all_output_removes_only_generated_files(directory):
    run_snakemake(directory, None, "--delete-all-output")
    assert list_files(directory) == {
        "config.yaml",
        "faulty.py",
        "index.txt",
        "iris.csv",
        "results/benchmark/tables/user.csv",
    }
