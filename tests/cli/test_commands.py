import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from siftlab.cli.main import main

SCORES = "data set,a,b,c\nw,0.9,0.8,0.1\nx,0.8,0.8,0.2\ny,0.7,0.6,0.3\nz,0.9,0.5,0.4\n"


@pytest.fixture(autouse=True)
def _files(patients, tmp_path):
    patients["chance"] = np.random.default_rng(0).permutation(patients.sick)
    patients.to_csv("patients.csv", index=False)
    (tmp_path / "scores.csv").write_text(SCORES)


@pytest.fixture
def siftlab(capsys):
    def run(line, status=0):
        assert main(line.split()) == status
        out, err = capsys.readouterr()
        return json.loads(out) if "--json" in line else err if status else out

    return run


def test_subgroups_finds_nothing_reliable_for_a_shuffled_target(siftlab):
    assert siftlab("subgroups patients.csv --target chance").startswith("Found nothing reliable")


def test_compare_reads_wide_and_tidy_files_alike(siftlab, tmp_path):
    wide = siftlab("compare scores.csv --json --out cd.svg --report page.html")
    assert wide["ranks"] == {"a": 1.125, "b": 1.875, "c": 3}
    assert "<svg" in (tmp_path / "cd.svg").read_text()
    tidy = pd.read_csv("scores.csv").melt("data set", var_name="method").assign(metric="accuracy")
    pd.concat([tidy, tidy.assign(metric="other", value=0)]).to_csv("tidy.csv", index=False)
    assert "--where metric=" in siftlab("compare tidy.csv", status=2)
    assert siftlab("compare tidy.csv --where metric=accuracy --json")["rivals"] == wide["rivals"]
    assert siftlab("compare scores.csv --lower-is-better --json")["ranks"]["c"] == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("compare scores.csv --report scores.csv", "would overwrite"),
        ("subgroups patients.csv --target sick --positive maybe", "no class 'maybe'"),
        ("subgroups patients.csv --target sick --set depth=3", "depth"),
        ("datasets sonnar", "sonar"),
    ],
)
def test_invalid_input_prints_one_line(siftlab, tmp_path, line, cause):
    before = (tmp_path / "patients.csv").read_bytes()
    message = [text for text in siftlab(line, status=2).splitlines() if not text.startswith("Read ")]
    assert len(message) == 1
    assert cause in message[0]
    assert (tmp_path / "patients.csv").read_bytes() == before


def test_compare_leaves_out_remarks_but_not_scores_it_cannot_read(siftlab, tmp_path):
    scores = pd.read_csv("scores.csv")
    scores.assign(remarks="checked").to_csv("remarks.csv", index=False)
    assert siftlab("compare remarks.csv") == siftlab("compare scores.csv")
    scores.assign(d="0.5 to 0.6").to_csv("spread.csv", index=False)
    assert "'d' holds '0.5 to 0.6'" in siftlab("compare spread.csv", status=2)


def test_a_missing_score_is_named(siftlab, tmp_path):
    (tmp_path / "scores.csv").write_text(SCORES.replace("0.6", ""))
    assert "'b' on 'y' is missing" in siftlab("compare scores.csv", status=2)


def test_datasets_fills_a_mirror_and_init_keeps_a_config(siftlab, monkeypatch):
    siftlab("datasets wine --into mirror")
    monkeypatch.setenv("SIFTLAB_MIRROR", "mirror")
    assert siftlab("datasets wine") == "wine: 178 rows, 13 features, from mirror directory\n"
    siftlab("init")
    assert "already" in siftlab("init", status=2)


def test_help_loads_no_numerical_library():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "siftlab", "select", "--help"],
        capture_output=True,
        text=True,
    )
    assert "examples:" in run.stdout
    assert "numpy" not in run.stderr
