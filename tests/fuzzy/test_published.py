"""The comparison with the paper's tables, and the decomposition of its result."""

import numpy as np
import pandas as pd
import pytest

from siftlab.core.dataset import Dataset
from siftlab.data import load_dataset
from siftlab.evaluation.method import Method
from siftlab.pipeline.config import get_methods
from siftlab.reporting.table import Mark
from siftlab.studies.declaration import get_defaults
from siftlab.studies.fuzzy.aggregates import PAPER_COLUMNS
from siftlab.studies.fuzzy.explanation import build_explanation_tables, compute_steps
from siftlab.studies.fuzzy.published import (
    build_published_tables,
    compare_published,
    describe_agreement,
    load_published_cells,
)
from siftlab.studies.fuzzy.summary import STUDY
from tests.studies.running import build_results, run_study


def build_results_from_cells(cells):
    """`cells` has dataset, method, classifier, protocol, n_features and value."""
    datasets = [Dataset(name, pd.DataFrame(np.eye(2)), pd.Series([0, 1])) for name in cells.dataset.unique()]
    methods = [Method(name, "") for name in cells.method.unique()]
    return build_results(
        datasets, methods, ["paper", "nested"], scores=cells.assign(metric="accuracy", fold=0, params="")
    )


@pytest.fixture
def cells():
    """Scores that equal the published values."""
    published = load_published_cells()
    sizes = published.query("table == 2").set_index(["dataset", "method"]).published.rename("n_features")
    rows = published.query("table > 2").join(sizes, on=["dataset", "method"])
    return rows.assign(dataset="kfcmi-" + rows.dataset, protocol="paper", value=rows.published / 100)


def test_published_cells_match_the_papers_mean_rows():
    cells = load_published_cells()
    means = cells.pivot_table("published", "table", "method")[list(PAPER_COLUMNS)]
    assert len(cells) == 420
    assert means.loc[2].tolist() == pytest.approx([45.6, 24.1, 16.2, 33.1, 21.1, 23.9, 22.5], abs=0.051)
    assert means["KFCMI"].tolist()[1:] == pytest.approx([84.51, 81.97, 86.05], abs=0.006)


def test_published_cells_satisfy_claims_1_to_4(cells):
    outcomes = STUDY.evaluate_claims(build_results_from_cells(cells), "paper")
    assert [outcome.verdict for outcome in outcomes[:4]] == ["holds"] * 4
    # The paper's text says 29. Its tables give 31, of which 3 are ties.
    assert outcomes[0].measured == "KFCMI is best in 31 of 45; FIE 2, FRFS 0, FDMAR 0, FFRS 8, DNCFS 8"


def test_published_tables_mark_only_cells_beyond_tolerance(cells):
    is_wine = (cells.dataset == "kfcmi-wine") & (cells.classifier == "NB")
    cells.loc[is_wine & (cells.method == "FIE"), "value"] -= 0.0201
    cells.loc[is_wine & (cells.method == "FFRS"), "value"] -= 0.02
    results = build_results_from_cells(cells[cells.dataset != "kfcmi-sick"])
    assert compare_published(results).reproduced.isna().sum() == 28
    assert describe_agreement(results).startswith("293 of 294")
    marks = {table.name: table.marks for table in build_published_tables(results) if table.marks is not None}
    assert sum((frame == Mark.DIFFERS).sum().sum() for frame in marks.values()) == 1
    assert marks["published_nb"].loc[("wine", "reproduced"), "FIE"] == Mark.DIFFERS


def test_steps_and_causes_recover_planted_differences(cells):
    is_kfcmi = cells.method == "KFCMI"
    without_id = cells.assign(dataset=cells.dataset + "-no-id", value=cells.value - 0.3 + 0.15 * is_kfcmi)
    without_id = without_id[without_id.dataset.str.contains("glass|wdbc|wpbc")]
    nested = cells.assign(
        dataset=cells.dataset.str.removeprefix("kfcmi-"), protocol="nested", value=0.7 - 0.01 * is_kfcmi
    )
    defect = cells.query("method == 'FRFS' and dataset == 'kfcmi-wine'").assign(method="FRFS-defect")
    defect["value"] -= 0.2
    results = build_results_from_cells(pd.concat([cells, without_id, nested, defect]))
    published = 0.8451 - 0.8224
    assert compute_steps(results).CART.tolist() == pytest.approx(
        [published, published, published + 0.03, -0.01], abs=1e-4
    )
    _, causes = build_explanation_tables(results)
    assert causes.values.kNN.tolist() == pytest.approx([0.3, 0.3, 0.3, 0.2])
    wine = compare_published(results).query("dataset == 'wine' and method == 'FRFS' and table > 2")
    assert (wine.published - wine.reproduced).tolist() == pytest.approx([20] * 3)


def test_study_reproduces_published_cells_of_two_authors_files(mirror):
    methods = get_methods(get_defaults("fuzzy"))
    datasets = [load_dataset(name) for name in ("kfcmi-anneal", "kfcmi-ecoli")]
    results = run_study(
        "fuzzy",
        datasets,
        [methods[name] for name in ("All", "FIE", "FRFS-defect", "FDMAR")],
        ["paper"],
        n_folds=10,
        repeats=3,
    )
    rows = compare_published(results).dropna()
    errors = (rows.reproduced - rows.published).abs()
    assert len(rows) == 32
    assert (errors[rows.table == 2] == 0).all()
    assert errors.max() <= 2
