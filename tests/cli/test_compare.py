import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import wilcoxon

from siftlab.cli.main import main

SCORES = pd.DataFrame(
    np.random.default_rng(0).normal([0.8, 0.77, 0.7], 0.03, (12, 3)).round(4),
    index=pd.Index([f"set{i}" for i in range(12)], name="dataset"),
    columns=list("abc"),
)


@pytest.fixture
def compare(tmp_path, capsys):
    def run(frame, *options):
        frame.to_csv(tmp_path / "scores.csv")
        assert main(["compare", str(tmp_path / "scores.csv"), "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_two_methods_get_wilcoxons_test(compare):
    result = compare(SCORES[["a", "b"]], "--subject", "B")
    assert (result["test"], result["p_value"]) == (
        "Wilcoxon",
        pytest.approx(wilcoxon(SCORES.a, SCORES.b).pvalue),
    )
    assert result["conclusion"].startswith("b is significantly worse than a")
    assert result["groups"] == [["a"], ["b"]]


@pytest.mark.parametrize(
    "names",
    [
        ("dataset_name", "classifier_name", "accuracy"),
        ("Data Set", "Algorithm", "AUC"),
        ("task", "model", "score"),
    ],
)
def test_a_long_table_has_many_spellings(compare, names):
    long = SCORES.stack().rename_axis(names[:2]).rename(names[2]).swaplevel().to_frame()
    assert compare(long, "--higher-is-better") == compare(SCORES, "--higher-is-better")


def test_a_printed_table_counts_as_its_means_without_its_summary(compare):
    printed = pd.concat([SCORES.map("{} ± 0.01".format), SCORES.mean().to_frame("Mean").T]).rename_axis(
        "dataset"
    )
    assert compare(printed) == compare(SCORES.assign(**{"a sd": 0.01})) == compare(SCORES)


def test_the_page_opens_with_the_diagram_and_shows_few_digits(compare, tmp_path):
    compare(SCORES / 3, "--report", str(tmp_path / "page.html"))
    page = (tmp_path / "page.html").read_text()
    assert page.index("<img") < page.index("<table")
    assert f">{SCORES.a.iloc[1] / 3:.4f}<" in page


@pytest.mark.parametrize("metric", ["rmse", "hamming_loss", "mean_absolute_error"])
def test_compare_infers_the_direction_from_the_metric(compare, metric):
    long = SCORES.stack().rename_axis(["dataset", "method"])
    for frame in (long.to_frame(metric), long.to_frame("value").assign(metric=metric)):
        result = compare(frame)
        assert (result["higher_is_better"], result["subject"]) == (False, "c")
    assert compare(long.to_frame(metric), "--higher-is-better")["subject"] == "a"


def test_compare_averages_folds_within_each_dataset(compare):
    folds = SCORES[["a", "c"]].assign(fold=np.arange(12) % 4).rename(lambda name: f"set{int(name[3:]) // 4}")
    result = compare(folds)
    assert (result["n_datasets"], result["p_value"]) == (3, 0.25)


def test_compare_uses_only_the_folds_that_all_methods_have(compare):
    rows = [
        (name, method, fold, score - 0.1 * fold)
        for name, score in SCORES.a.items()
        for method, fold in (("A", 0), ("A", 1), ("B", 0))
    ]
    frame = pd.DataFrame(rows, columns=["dataset", "method", "fold", "value"]).set_index("dataset")
    assert compare(frame)["rivals"]["B"]["ties"] == 12


@pytest.mark.parametrize("cell_format", ["{}(1.5)", "{} ± 1.5"])
def test_compare_reads_a_published_table(compare, cell_format):
    printed = SCORES.map(cell_format.format).rename_axis(None)
    printed.loc["Average_Rank"], printed.loc["Wins"] = ["1.2", "1.9", "2.9"], ["9", "3", "0"]
    assert (
        compare(printed) == compare(SCORES) == compare(SCORES.assign(n_features=range(12), protocol="nested"))
    )
