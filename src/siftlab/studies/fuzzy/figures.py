"""The paper's Figure 1, a critical-difference diagram for each classifier, and the two protocols compared."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from siftlab.core.style import COLORS, COLUMN_WIDTH, MARKERS
from siftlab.reporting.figures import escape_math_text
from siftlab.reporting.panels import add_legend, draw_panels
from siftlab.reporting.plot import Plot
from siftlab.studies.fuzzy.aggregates import (
    CLASSIFIERS,
    KFCMI,
    compare_protocols,
    get_paper_labels,
    get_sigma_curves,
    run_classifier_rank_test,
)
from siftlab.studies.fuzzy.explanation import plot_steps
from siftlab.studies.fuzzy.published import plot_published
from siftlab.studies.rank_tests import plot_critical_difference
from siftlab.studies.results import StudyResults

_EPSILON_LINE_STYLES: tuple[Any, ...] = ("-", ":", "--", "-.")
_CURVE_NOTES = {
    "paper": "Selected on all rows; accuracy by cross-validation.",
    "nested": "Means over the inner folds, each of which selects on its training rows.",
}


def build_figures(results: StudyResults) -> Iterator[Plot]:
    yield from plot_published(results)
    yield from plot_steps(results)
    accuracies = compare_protocols(results)
    if not accuracies.empty:
        yield _plot_protocols(results, accuracies)
    for protocol in results.list_scored_protocols():
        if curves := get_sigma_curves(results, protocol):
            labels = get_paper_labels(curves)
            figure, panels = draw_panels(
                {labels[name]: partial(_draw_sigma_panel, table) for name, table in curves.items()}
            )
            title = "KFCMI's accuracy and subset size against sigma"
            yield Plot("figure1", title, figure, protocol, _CURVE_NOTES[protocol], panels=panels)
        for classifier in CLASSIFIERS:
            if test := run_classifier_rank_test(results, protocol, classifier):
                yield plot_critical_difference(f"cd_{classifier.lower()}", classifier, test, KFCMI, protocol)


def _draw_sigma_panel(curves: pd.DataFrame, canvas: Any) -> None:
    accuracy_axes, size_axes = canvas.subplots(2, sharex=True, height_ratios=[5, 3])
    for index, epsilon in enumerate(curves.index.unique("epsilon").sort_values(ascending=False)):
        curve = curves.loc[epsilon]
        style = {"linestyle": _EPSILON_LINE_STYLES[index % len(_EPSILON_LINE_STYLES)], "linewidth": 0.9}
        size_axes.plot(curve["size"], color="black", label=f"ε = {epsilon:g}", **style)
        for classifier, color in zip(CLASSIFIERS, COLORS):
            accuracy_axes.plot(
                100 * curve[classifier], color=color, label=None if index else classifier, **style
            )
    size_axes.set_xlabel("sigma")
    for axes, label, n_ticks in ((accuracy_axes, "accuracy (%)", 4), (size_axes, "features", 3)):
        axes.yaxis.set_major_locator(MaxNLocator(n_ticks, integer=True))
        axes.set_ylabel(label)


def _plot_protocols(results: StudyResults, accuracies: pd.DataFrame) -> Plot:
    figure = Figure(figsize=(COLUMN_WIDTH, 0.8 + 0.2 * len(accuracies)), layout="constrained")
    axes = figure.subplots()
    percent, rows = 100 * accuracies, range(len(accuracies))
    axes.hlines(rows, percent.nested, percent.paper, color=COLORS[-1], zorder=1)
    axes.scatter(percent.nested, rows, color=COLORS[0], marker=MARKERS[0], label="leak-free", s=18)
    hollow_style: dict[str, Any] = {"facecolor": "none", "edgecolor": COLORS[1], "linewidth": 1.1, "s": 28}
    axes.scatter(percent.paper, rows, marker=MARKERS[1], label="optimistic", **hollow_style)
    labels = []
    for method in accuracies.index:
        n_points = results.methods[method].n_points
        labels.append(escape_math_text(method) + (f" ({n_points} grid points)" if n_points > 1 else ""))
    axes.set_yticks(rows, labels)
    axes.set(xlabel="mean accuracy (%)", ylim=(len(accuracies) - 0.5, -0.5))
    add_legend(figure)
    note = "Means over the three classifiers and the data sets run both ways, without identifiers."
    return Plot("protocols", "Accuracy under both protocols", figure, "both", note)
