"""The three studies end to end. The tests share one directory, in order."""

import re
import shutil
import subprocess

import pandas as pd
import pytest
import yaml

from siftlab.core.files import BUNDLE_DIRECTORY
from tests.pipeline.running import parse_experiments, run_snakemake

STUDIES = ("subgroups", "streaming", "fuzzy")


def test_run_writes_tidy_files_and_untested_claims(run_directory):
    results = run_directory / "results"
    for study in STUDIES:
        assert pd.read_csv(results / study / "failures.csv").empty
        columns = "dataset method params protocol classifier seed fold n_features metric value"
        assert list(pd.read_csv(results / study / "scores.csv")) == columns.split()
        assert {path.suffix for path in results.glob(f"{study}/tables/table1.*")} == {".csv", ".md", ".tex"}
    statuses = pd.read_csv(results / "datasets.csv", index_col="dataset").status
    assert statuses.to_dict() == dict.fromkeys(["dermatology", "wdbc", "yeast", "wine"], "used") | {
        "sonar": "unavailable"
    }
    claims = pd.read_csv(results / "claims.csv")
    assert claims.groupby(["study", "protocol"]).size().to_dict() == {
        ("fuzzy", "paper"): 8,
        ("streaming", "nested"): 7,
        ("subgroups", "paper"): 5,
    }
    assert set(claims.verdict) == {"not tested"}


def test_effects_are_leak_free_mean_differences(run_directory):
    effects = pd.read_csv(run_directory / "results/effects.csv")
    assert list(effects) == [
        "study",
        "baseline",
        "classifier",
        "metric",
        "n_datasets",
        "difference",
        "ci_low",
        "ci_high",
        "p_value",
    ]
    scores = pd.read_csv(run_directory / "results/subgroups/scores.csv").query(
        "protocol == 'nested' and metric == 'wracc'"
    )
    means = scores.pivot_table("value", "dataset", "method")
    rows = effects[effects.study == "subgroups"].set_index("baseline")
    assert rows.difference.to_dict() == pytest.approx(
        {name: (means["FSSD++"] - means[name]).mean() for name in ("FSSD", "MI")}
    )
    assert rows.n_datasets.tolist() == [2, 2]


def test_only_numbered_exhibits_are_optimistic_under_a_plain_name(run_directory):
    optimistic_stems = set()
    for path in run_directory.glob("results/*/*/*"):
        if path.suffix in (".md", ".svg") and "Protocol: optimistic" in path.read_text():
            optimistic_stems.add(path.stem)
    assert {"table2", "figure1", "controls_paper", "roc_paper", "rules_wdbc_paper"} <= optimistic_stems
    assert all(re.fullmatch(r"(table|figure)\d|.*_paper", stem) for stem in optimistic_stems)
    assert set(pd.read_csv(run_directory / "results/fuzzy/tables/controls_nested.csv").protocol) == {"nested"}


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize("study", STUDIES)
def test_latex_document_compiles(run_directory, study):
    command = ["pdflatex", "-halt-on-error", "-draftmode", "tables.tex"]
    process = subprocess.run(command, cwd=run_directory / "results" / study, capture_output=True, input=b"")
    assert process.returncode == 0, process.stdout.decode(errors="replace")[-500:]


def test_damaged_table_is_prepared_again_without_rerunning_experiments(run_directory, small_config):
    (run_directory / "data/prepared/fuzzy/wine.parquet").write_bytes(b"damaged")
    report_time = (run_directory / "results/report.html").stat().st_mtime
    assert not parse_experiments(run_snakemake(run_directory, small_config))
    assert (run_directory / "results/report.html").stat().st_mtime == report_time
    assert len(pd.read_parquet(run_directory / "data/prepared/fuzzy/wine.parquet")) == 178


def test_changed_params_rerun_that_method_and_those_sized_by_it(run_directory, small_config):
    small_config["streaming"]["methods"]["ADNR"]["params"] = {"redundancy": "unguarded"}
    small_config["subgroups"]["settings"]["n_features"]["wdbc"] = 3
    small_config["streaming"]["settings"]["curves"] = ["birds"]
    expected = {"yeast/ADNR", "yeast/LLSF", "wdbc/FSSD", "wdbc/FSSD++", "wdbc/MI"}
    assert parse_experiments(run_snakemake(run_directory, small_config, "--dry-run")) == expected


@pytest.mark.xfail(
    reason="Known fault: export_data can end without running the export_table jobs.", strict=False
)
def test_export_data_writes_normalized_tables(run_directory, small_config):
    run_snakemake(run_directory, small_config, "export_data")
    prepared, normalized = (
        pd.read_csv(run_directory / f"results/fuzzy/data/wine.{kind}.csv")
        for kind in ("prepared", "normalized")
    )
    features = prepared.iloc[:, :-1]
    pd.testing.assert_frame_equal(
        normalized.iloc[:, :-1], (features - features.min()) / (features.max() - features.min())
    )
    assert normalized.iloc[:, -1].equals(prepared.iloc[:, -1])


def test_strict_a_typo_and_findings_from_a_changed_config_stop_the_run(run_directory, small_config):
    assert "strict is on. Missing" in run_snakemake(
        run_directory, small_config | {"strict": True}, expected_status=1
    )
    assert "unknown key 'sead'" in run_snakemake(run_directory, small_config | {"sead": 1}, expected_status=2)
    assert "only from the default config" in run_snakemake(
        run_directory, small_config, "findings", expected_status=2
    )


def test_user_methods_join_a_study_and_an_exception_is_reported(run_directory, small_config):
    shutil.copytree(BUNDLE_DIRECTORY / "examples", run_directory / "examples")
    small_config["fuzzy"]["methods"]["Broken"] = {
        "estimator": "examples.own_method.ClassGap",
        "params": {"n_features": "x"},
    }
    target = "results/fuzzy/tables/table3.csv"
    output = run_snakemake(run_directory, small_config, target, "--configfile", "examples/own_method.yaml")
    assert parse_experiments(output) == {
        f"{name}/{method}" for name in ("wine", "sonar") for method in ("ClassGap", "Broken")
    }
    assert "Broken failed on wine (TypeError" in output
    assert {"KFCMI", "ClassGap"} <= set(pd.read_csv(run_directory / target))


def test_dataset_that_becomes_available_is_added(run_directory, small_config, shared):
    small_config["fuzzy"]["datasets"] = ["sonar"]
    target = "results/fuzzy/scores.csv"
    output = run_snakemake(run_directory, small_config, target, SIFTLAB_MIRROR=str(shared / "data"))
    assert parse_experiments(output) == {"sonar/KFCMI", "sonar/All"}
    assert set(pd.read_csv(run_directory / target).dataset) == {"sonar"}


def test_verdicts_on_real_data_state_how_the_run_differs(tmp_path, shared):
    defaults = yaml.safe_load((BUNDLE_DIRECTORY / "config.yaml").read_text())["subgroups"]
    section = {
        "protocols": ["paper"],
        "datasets": ["abalone", "automobile", "credit-approval", "dermatology", "sonar", "nhanes"],
        "methods": {name: defaults["methods"][name] for name in ("FSSD", "FSSD++")},
    }
    run_snakemake(
        tmp_path, {"studies": ["subgroups"], "subgroups": section}, SIFTLAB_MIRROR=str(shared / "data")
    )
    claims = pd.read_csv(tmp_path / "results/claims.csv", index_col="claim")
    assert claims.verdict.tolist() == ["holds in part", "not tested", "holds", "holds in part", "holds"]
    assert claims.measured[1] == "true on 5 of 6 sets; not on abalone"
    assert "15 of the 21 data sets left out" in claims.changes[1]
    assert "MCTS4DM left out" in claims.changes[2]
    assert "data sets left out" not in claims.changes[3]
    published = pd.read_csv(tmp_path / "results/subgroups/published.csv").dropna(subset="reproduced")
    assert len(published) == 5
    assert published.published.equals(published.reproduced)
