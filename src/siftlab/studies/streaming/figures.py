"""The paper's Figure 1, a critical-difference diagram for each metric, and Figure 2, the curves."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from string import ascii_lowercase
from typing import Any

import pandas as pd
from matplotlib.ticker import MaxNLocator

from siftlab.reporting.figures import escape_math_text, get_line_style
from siftlab.reporting.panels import draw_panels
from siftlab.reporting.plot import Plot
from siftlab.studies.metric_display import get_metric_display
from siftlab.studies.rank_tests import plot_critical_difference
from siftlab.studies.results import StudyResults
from siftlab.studies.streaming.aggregates import ADDITIONAL_DATASETS, get_curves, run_rank_tests


def build_figures(results: StudyResults) -> Iterator[Plot]:
    paper_results = results.drop_datasets(ADDITIONAL_DATASETS)
    for protocol in results.list_scored_protocols():
        for letter, (metric, test) in zip(ascii_lowercase, run_rank_tests(paper_results, protocol).items()):
            label = get_metric_display(metric).name
            plot = plot_critical_difference(f"figure1_{metric}", label, test, "ADNR", protocol)
            yield replace(plot, part=letter)
        yield from _plot_curves(results, protocol)


def _plot_curves(results: StudyResults, protocol: str) -> Iterator[Plot]:
    drawers = {}
    for metric in ("average_precision", "ranking_loss"):
        label = get_metric_display(metric).label
        for dataset, curves in get_curves(results, metric, protocol).items():
            drawers[f"{dataset}: {label}"] = partial(_draw_curve_panel, curves, list(results.methods), label)
    if drawers:
        figure, panels = draw_panels(drawers, height=2)
        note = "Means over the folds, up to the number of features that half of the folds reach."
        yield Plot("figure2", "Scores against the number of features", figure, protocol, note, panels=panels)


def _draw_curve_panel(curves: dict[str, pd.Series], method_order: list[str], label: str, canvas: Any) -> None:
    axes = canvas.subplots()
    for method, curve in curves.items():
        style = get_line_style(method_order.index(method))
        axes.plot(curve, label=escape_math_text(method), markevery=[-1], linewidth=1.1, **style)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.set(xlabel="features, in order of selection", ylabel=label)
