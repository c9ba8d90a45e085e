import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

from siftlab.cli.main import main
from siftlab.evaluation import selector_validation

MINE = """
from sklearn.feature_selection import SelectKBest

class Mine(SelectKBest):
    pass
"""


@pytest.fixture(autouse=True)
def _single_core(patients, monkeypatch):
    monkeypatch.setattr(selector_validation, "cpu_count", lambda: 1)


@pytest.fixture
def siftlab(capsys):
    def run(line, status=0):
        assert main(["select", "--folds", "2", *line.split()]) == status
        out, err = capsys.readouterr()
        return err if status else json.loads(out) if "--json" in line else out

    return run


def make_noise(n_rows, width):
    rng = np.random.default_rng(1)
    return rng, pd.DataFrame(rng.normal(size=(n_rows, width)).round(3)).add_prefix("v")


def test_select_beats_the_controls_and_writes_cells_unchanged(siftlab, patients):
    result = siftlab("patients.csv --target sick --ignore old --json --out out.csv")
    assert (result["method"], result["reliable"], set(result["selected"])) == (
        "AutoSelect",
        True,
        {"age", "=1+1"},
    )
    scores = {subset: row["trees_balanced_accuracy"] for subset, row in result["scores"].items()}
    assert scores["chosen"] > 0.95
    assert scores["chosen"] > scores["random"] > scores["none"] == pytest.approx(0.5)
    assert pd.read_csv("out.csv", dtype=str).equals(patients[["id", "age", "=1+1", "sick"]].astype(str))


def test_excel_output_holds_no_formula(siftlab):
    siftlab("patients.csv --target sick --method fie --out out.xlsx")
    cells = [cell for row in openpyxl.load_workbook("out.xlsx").active.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    assert {"=1+1", "=2+2", "0007"} <= {cell.value for cell in cells}


@pytest.mark.parametrize("method", ["AutoSelect", "ADNR"])
def test_several_targets_are_labels(siftlab, method):
    result = siftlab(f"patients.csv --target sick --target old --method {method} --json")
    assert result["selected"][0] == "age"
    assert result["scores"]["chosen"]["hamming_loss"] < result["scores"]["none"]["hamming_loss"]


def test_units_do_not_change_a_selection(siftlab, patients):
    patients.assign(noise=patients.noise * 1e6).to_csv("scaled.csv", index=False)
    options = "--target sick --target old --method LLSF --n-features 2 --json"
    assert siftlab(f"scaled.csv {options}")["selected"] == siftlab(f"patients.csv {options}")["selected"]


def test_a_number_is_a_regression_and_near_copies_are_named(siftlab):
    rng, table = make_noise(200, 5)
    table.assign(duplicate=table.v1 * 3 + 1, y=2 * table.v1 + table.v3 + rng.normal(size=200) / 3).to_csv(
        "t.csv", index=False
    )
    result = siftlab("t.csv --target y --json")
    first, second = result["features"]
    assert {first["name"], *first["near_copies"]} == {"v1", "duplicate"}
    assert second.items() >= {"name": "v3", "share_of_folds": 1, "near_copies": []}.items()
    assert result["scores"]["chosen"]["linear_r2"] > 0.95 > 0 >= result["scores"]["none"]["linear_r2"]
    assert siftlab("t.csv --target y --n-features 1 --folds 4").startswith(
        "The choice is reliable, and loses 0."
    )


def test_select_finds_nothing_for_a_random_patient_level_target(siftlab):
    rng, people = make_noise(50, 6)
    visits = people.assign(patient_id=[f"P{i}" for i in range(50)], y=rng.integers(2, size=50)).loc[
        np.arange(300) // 6
    ]
    visits.iloc[:, :6] += rng.normal(size=(300, 6)) / 50
    visits.to_csv("t.csv", index=False)
    assert siftlab("t.csv --target y").startswith("Found nothing reliable")


def test_select_uses_missingness(siftlab):
    rng, table = make_noise(300, 3)
    y = rng.random(300) < 0.3
    table.assign(v1=table.v1.mask(y), y=y).to_csv("t.csv", index=False)
    result = siftlab("t.csv --target y --json")
    assert result["selected"] == ["v1"]
    assert result["scores"]["chosen"]["logistic_roc_auc"] == 1


def test_select_scores_a_rare_class_by_balanced_accuracy(siftlab):
    _, table = make_noise(900, 8)
    table.assign(y=table.v3 + table.v7 > 2.6).to_csv("t.csv", index=False)
    result = siftlab("t.csv --target y --json")
    assert set(result["selected"]) == {"v3", "v7"}
    chosen, random = (result["scores"][name]["logistic_balanced_accuracy"] for name in ("chosen", "random"))
    assert chosen > 0.9 > 0.8 > random


def test_weights_decide_which_rows_count(siftlab):
    _, table = make_noise(400, 4)
    heavy = np.arange(400) < 150
    table.assign(y=np.where(heavy, table.v0, table.v2) > 0, w=heavy * 5.0).to_csv("t.csv", index=False)
    result = siftlab("t.csv --target y --weight w --json --out out.csv")
    assert result["selected"] == ["v0"]
    assert result["scores"]["chosen"]["logistic_roc_auc"] == 1
    assert list(pd.read_csv("out.csv")) == ["v0", "y", "w"]


@pytest.mark.parametrize(
    "method",
    [
        "relieff",
        "mine.Mine",
        "sklearn.feature_selection.RFE --set estimator=sklearn.linear_model.LogisticRegression",
    ],
)
def test_any_selector_can_be_asked_for_a_size(siftlab, tmp_path, method):
    (tmp_path / "mine.py").write_text(MINE)
    result = siftlab(f"patients.csv --target sick --ignore old --n-features 2 --json --method {method}")
    assert set(result["selected"]) == {"age", "=1+1"}


def test_the_page_opens_with_the_answer_and_plots_score_against_size(siftlab, tmp_path):
    answer = siftlab("patients.csv --target sick --ignore old --report page.html")
    page = (tmp_path / "page.html").read_text()
    assert answer.startswith("The choice is reliable, and loses nothing")
    assert page.index("The choice is reliable") < page.index("Score against size")


@pytest.mark.parametrize(
    "method",
    [
        "AutoSelect",
        "KFCMI",
        "ForestImportance --set n_estimators=5 --n-features 2",
        "sklearn.feature_selection.SelectKBest --n-features 2",  # in processes
    ],
)
def test_select_is_independent_of_the_core_count(siftlab, monkeypatch, method):
    line = f"patients.csv --target sick --method {method} --json"
    alone = siftlab(line)
    for count in ("cpu_count", "get_max_threads"):
        monkeypatch.setattr(selector_validation, count, lambda: 2)
    monkeypatch.setattr(selector_validation, "MIN_PARALLEL_CELLS", 0)
    assert siftlab(line) == alone


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("patients.csv --target sick --out ./patients.csv", "would overwrite"),
        ("absent.csv --target sick", "no file"),
        ("patients.csv --target sik", "'sick'"),
        ("patients.csv", "--target"),
        ("patients.csv --target sick --target age", "0/1"),
        ("patients.csv --target sick --method KFCMI --set sigma=-1", "sigma"),
        ("patients.csv --target sick --method FIE --n-features 2", "decides the number"),
        ("patients.csv --target sick --method MDDM", "new columns"),
        ("patients.csv --target sick --method mrmrr", "There is no method"),
        ("patients.csv --target sick --method absent.Mine", "Cannot import"),
        ("patients.csv --target sick --method sklearn.feature_selection.RFE", "'estimator'"),
        ("patients.csv --target sick --method fractions.Fraction", "no scikit-learn estimator"),
    ],
)
def test_invalid_input_prints_one_line(siftlab, tmp_path, line, cause):
    before = (tmp_path / "patients.csv").read_bytes()
    lines = [text.rpartition("\r")[2] for text in siftlab(line, status=2).strip().split("\n")]
    [message] = [text for text in lines if not text.startswith("Read ")]
    assert cause in message
    assert (tmp_path / "patients.csv").read_bytes() == before


def test_select_suggests_sample_above_a_row_limit(siftlab):
    pd.DataFrame({"x": np.arange(60_000) % 7, "y": np.arange(60_000) % 7 > 3}).to_csv("big.csv", index=False)
    assert "--sample" in siftlab("big.csv --target y --method KFCMI", status=2)
    assert siftlab("big.csv --target y --sample 100 --method KFCMI --json")["selected"] == ["x"]


def test_a_class_of_one_row_cannot_be_checked(siftlab, patients):
    patients.assign(sick=["Yes"] + ["No"] * 239).to_csv("t.csv", index=False)
    assert "single row or group" in siftlab("t.csv --target sick", status=2)


def test_select_scores_a_test_file(siftlab):
    _, table = make_noise(400, 3)
    table["y"] = np.where(table.v0 > 0, "Yes", "No")
    table[:200].to_csv("train.csv", index=False)
    table[200:].assign(y=table.y.str.lower()).iloc[:, ::-1].to_csv("same.csv", index=False)
    table[200:].assign(v0=-table.v0).to_csv("reversed.csv", index=False)
    same, reversed_ = (
        siftlab(f"train.csv --target y --json --test {name}.csv")["test"]["chosen"][
            "logistic_balanced_accuracy"
        ]
        for name in ("same", "reversed")
    )
    assert same > 0.95 > 0.05 > reversed_


def test_select_keeps_required_features(siftlab):
    assert set(siftlab("patients.csv --target sick --ignore old --keep Noise --json")["selected"]) == {
        "noise",
        "age",
        "=1+1",
    }
    assert "required_features" in siftlab("patients.csv --target sick --keep noise --method MRMR", status=2)
