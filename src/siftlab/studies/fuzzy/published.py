"""The 420 cells of the paper's Tables 2 to 5, beside our reproduction of each.

published_tables.csv is transcribed from Yuan, Chen, Wang and Li, Journal of Computer Research and Development
60(5), pages 1116-1117, 2023, doi:10.7544/issn1000-1239.202111272. Accuracies are in percent.
"""

import functools
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from siftlab.core.style import COLORS, COLUMN_WIDTH, MARKERS
from siftlab.reporting.formats import NumberFormat
from siftlab.reporting.panels import add_legend
from siftlab.reporting.plot import Plot
from siftlab.reporting.table import Mark, Table
from siftlab.studies.fuzzy.aggregates import (
    CLASSIFIERS,
    PAPER_COLUMNS,
    PAPER_DATASETS,
    get_accuracies,
    get_subset_sizes,
)
from siftlab.studies.fuzzy.declaration import AUTHORS_PREFIX
from siftlab.studies.metric_display import SIZE_FORMAT
from siftlab.studies.results import StudyResults

ACCURACY_TOLERANCE = 2.0  # percentage points
UNTUNED_BASELINES = ("FIE", "FRFS", "FDMAR")
DEVELOPMENT_DATASETS = PAPER_DATASETS[::2]  # the interpretations of FRFS and FFRS were chosen on these
_SIZE_TABLE = 2


@functools.cache
def load_published_cells() -> pd.DataFrame:
    """Return the columns table, dataset, method, classifier, published and std."""
    return pd.read_csv(Path(__file__).with_name("published_tables.csv")).fillna({"classifier": ""})


def compare_published(results: StudyResults) -> pd.DataFrame:
    """Return the rows of published.csv.

    `reproduced` is NaN where the run lacks the authors' file or method.
    """
    values = {
        name: (100 * get_accuracies(results, "paper", name, PAPER_COLUMNS)).round(2) for name in CLASSIFIERS
    }
    values[""] = get_subset_sizes(results, "paper", PAPER_COLUMNS).round(1)
    reproduced = {
        (dataset, method, classifier): value
        for classifier, table in values.items()
        for method, column in table.items()
        for dataset, value in column.items()
    }
    cells = load_published_cells().drop(columns="std")
    keys = zip(AUTHORS_PREFIX + cells.dataset, cells.method, cells.classifier)
    return cells.assign(reproduced=[reproduced.get(key, float("nan")) for key in keys], protocol="paper")


def _get_compared_cells(results: StudyResults) -> pd.DataFrame:
    """Return the cells that the run has, with `is_size` and `agrees`. Sizes agree only if equal."""
    cells = compare_published(results).dropna()
    is_size = cells.table == _SIZE_TABLE
    errors = (cells.reproduced - cells.published).abs().round(2)
    return cells.assign(is_size=is_size, agrees=errors.where(is_size, errors - ACCURACY_TOLERANCE) <= 0)


def describe_agreement(results: StudyResults) -> str:
    accuracies = _get_compared_cells(results).query("not is_size")
    if accuracies.empty:
        return ""
    return (
        f"{accuracies.agrees.sum()} of {len(accuracies)} published accuracies are matched within "
        f"{ACCURACY_TOLERANCE:g} points"
    )


def build_published_tables(results: StudyResults) -> Iterator[Table]:
    cells = _get_compared_cells(results)
    if cells.empty:
        return
    yield _build_agreement_table(cells)
    for (number, classifier), rows in cells.groupby(["table", "classifier"]):
        index = pd.MultiIndex.from_product(
            [rows.dataset.unique(), ["published", "reproduced"]], names=["data set", "source"]
        )
        long_rows = rows.melt(["dataset", "method", "agrees"], ["published", "reproduced"], "source")
        long_rows["mark"] = ((long_rows.source == "reproduced") & ~long_rows.agrees).map({True: Mark.DIFFERS})
        values, marks = (
            long_rows.pivot(index=["dataset", "source"], columns="method", values=name)
            .reindex(index=index, columns=rows.method.unique())
            .rename_axis(columns=None)
            for name in ("value", "mark")
        )
        subject = f"accuracy (%) under {classifier}" if classifier else "number of features"
        criterion = f"by more than {ACCURACY_TOLERANCE:g} points" if classifier else "at all"
        yield Table(
            f"published_{classifier.lower() or 'sizes'}",
            f"The paper's Table {number} beside its reproduction: {subject}",
            values,
            NumberFormat(2) if classifier else SIZE_FORMAT,
            marks=marks,
            note=f"{Mark.DIFFERS.symbol} marks a value that differs {criterion}.",
            protocol="paper",
        )


def _build_agreement_table(cells: pd.DataFrame) -> Table:
    def summarize_cells(rows: pd.DataFrame) -> dict[str, str | float]:
        accuracies = rows[~rows.is_size]
        is_development = accuracies.dataset.isin(DEVELOPMENT_DATASETS)
        counted = {
            "accuracies matched": accuracies.agrees,
            "on the development half": accuracies.agrees[is_development],
            "on the other half": accuracies.agrees[~is_development],
            "sizes equal": rows.agrees[rows.is_size],
        }
        summary: dict[str, str | float] = {
            name: f"{flags.sum()} of {len(flags)}" for name, flags in counted.items()
        }
        return summary | {"median error": (accuracies.reproduced - accuracies.published).abs().median()}

    summaries = {method: summarize_cells(rows) for method, rows in cells.groupby("method", sort=False)}
    summaries["Total"] = summarize_cells(cells)
    return Table(
        "published",
        "Agreement with the published tables",
        pd.DataFrame.from_dict(summaries, orient="index").rename_axis("method"),
        {"median error": NumberFormat(2)},
        note=f"An accuracy is matched within {ACCURACY_TOLERANCE:g} points. The interpretations of FRFS and "
        "FFRS were chosen on the development half: every other set, from the first. The size of a tuned "
        "method is that of its best grid point, which changes with the random folds.",
        protocol="paper",
        headline=True,
    )


def plot_published(results: StudyResults) -> Iterator[Plot]:
    cells = _get_compared_cells(results)
    if cells.empty:
        return
    figure = Figure(figsize=(2 * COLUMN_WIDTH, 3.5), layout="constrained")
    accuracy_axes, size_axes = figure.subplots(1, 2)
    for axes, is_size, label in (
        (accuracy_axes, False, "accuracy (%)"),
        (size_axes, True, "number of features"),
    ):
        rows = cells[cells.is_size == is_size]
        limits = (0.8, 400) if is_size else (-2, 102)
        axes.plot(limits, limits, color="0.4", linewidth=0.6, zorder=1)
        for method, color, marker in zip(reversed(PAPER_COLUMNS), COLORS, MARKERS):
            points = rows[rows.method == method]
            if len(points):
                axes.scatter(
                    points.published, points.reproduced, 9, color, marker=marker, linewidths=0, label=method
                )
        scale = "log" if is_size else "linear"
        axes.set(xscale=scale, yscale=scale, xlim=limits, ylim=limits, aspect="equal")
        axes.set(xlabel=f"published {label}", ylabel=f"reproduced {label}")
    for axis in (size_axes.xaxis, size_axes.yaxis):
        axis.set_major_formatter("{x:g}")
    add_legend(figure)
    note = "One point for each cell of the paper's Tables 2 to 5. On the line, the two are equal."
    yield Plot("published_plot", "Published against reproduced", figure, "paper", note, headline=True)
