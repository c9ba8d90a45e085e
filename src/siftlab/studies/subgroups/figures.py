"""The rule sets in ROC space, training against held-out WRAcc, and the cohort's flow chart."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from siftlab.core.dataset import Dataset
from siftlab.core.style import COLORS, COLUMN_WIDTH, MARKERS
from siftlab.reporting.figures import escape_math_text
from siftlab.reporting.panels import add_legend, draw_panels
from siftlab.reporting.plot import Plot
from siftlab.studies.results import StudyResults
from siftlab.studies.subgroups.aggregates import ADDITIONAL_DATASETS, list_rule_methods
from siftlab.studies.subgroups.targets import COHORT, get_positive_mask

type MethodStyles = dict[str, dict[str, Any]]


def build_figures(results: StudyResults) -> Iterator[Plot]:
    results = results.drop_datasets(ADDITIONAL_DATASETS)
    styles = {
        method: {"color": COLORS[index % len(COLORS)], "marker": MARKERS[index % len(MARKERS)]}
        for index, method in enumerate(list_rule_methods(results))
    }
    protocols = [
        name for name in results.protocols if not results.get_mean_scores("wracc", name, methods=styles).empty
    ]
    for protocol in protocols:
        yield _plot_roc_space(results, protocol, styles)
    if {"paper", "nested"} <= set(protocols):
        yield _plot_optimism(results, styles)
    if COHORT in results.datasets and results.datasets[COHORT].exclusions:
        yield _plot_cohort_flow(results.datasets[COHORT])


def _plot_roc_space(results: StudyResults, protocol: str, styles: MethodStyles) -> Plot:
    tpr = results.get_mean_scores("tpr", protocol, methods=styles)
    fpr = results.get_mean_scores("fpr", protocol, methods=styles)
    figure, panels = draw_panels(
        {name: partial(_draw_roc_panel, fpr.loc[name], tpr.loc[name], styles) for name in tpr.index}
    )
    note = (
        "Each marker is a method's rule set, as the mean over folds and seeds. Up and to the left is better, "
        "and the grey lines join points of equal WRAcc. Each panel is zoomed to its markers."
    )
    return Plot("roc", "The rule sets in ROC space", figure, protocol, note, panels=panels)


def _draw_roc_panel(fpr: pd.Series, tpr: pd.Series, styles: MethodStyles, canvas: Any) -> None:
    axes = canvas.subplots()
    for method in tpr.dropna().index:
        point = (100 * fpr[method], 100 * tpr[method])
        marker_size = 4 + 2.2 * list(styles).index(method)  # so that coinciding markers nest
        axes.axline(point, slope=1, color="0.88", linewidth=0.6, zorder=0)
        label = escape_math_text(method)
        axes.plot(
            *point, linestyle="", markersize=marker_size, fillstyle="none", label=label, **styles[method]
        )
    axes.margins(0.2)
    axes.set(xlabel="negatives covered (%)", ylabel="positives covered (%)")


def _plot_optimism(results: StudyResults, styles: MethodStyles) -> Plot:
    training = results.get_mean_scores("wracc", "paper", methods=styles)
    held_out = results.get_mean_scores("wracc", "nested").reindex_like(training)
    n_datasets, n_methods = training.shape
    figure = Figure(figsize=(COLUMN_WIDTH, 1 + 0.075 * (n_methods + 1) * n_datasets), layout="constrained")
    axes = figure.subplots()
    for index, method in enumerate(training):
        style: dict[str, Any] = styles[method] | {"linestyle": "", "markersize": 3.5}
        heights = np.arange(n_datasets) + 0.8 * ((index + 0.5) / n_methods - 0.5)
        axes.hlines(heights, held_out[method], training[method], color=style["color"], linewidth=1)
        axes.plot(training[method], heights, markerfacecolor="white", **style)
        axes.plot(held_out[method], heights, label=escape_math_text(method), **style)
    axes.set_yticks(range(n_datasets), map(escape_math_text, training.index))
    axes.set_yticks(np.arange(1, n_datasets) - 0.5, minor=True)
    axes.tick_params(axis="y", which="both", length=0)
    axes.grid(axis="y", which="minor", color="0.88")
    axes.set(xlabel="WRAcc: leak-free (filled), optimistic (hollow)", ylim=(n_datasets - 0.5, -0.5))
    add_legend(figure)
    return Plot("optimism", "WRAcc on the training rows and on held-out rows", figure, "both")


def _plot_cohort_flow(cohort: Dataset) -> Plot:
    last_row = len(cohort.exclusions) - 1
    figure = Figure(figsize=(COLUMN_WIDTH, 0.42 * last_row + 1), layout="constrained")
    axes = figure.subplots()
    axes.set(xlim=(0, 1), ylim=(last_row + 0.7, -0.5))
    axes.set_axis_off()
    box_style = {"boxstyle": "round,pad=0.3", "facecolor": "white", "edgecolor": COLORS[0]}
    arrow_style = {"arrowstyle": "->", "color": "0.35", "shrinkA": 0, "shrinkB": 0}
    for row, step in enumerate(cohort.exclusions):
        text = f"{step['step']}: {step['left']:,}"
        if row:
            axes.annotate("", (0.35, row - 0.24), (0.35, row - 0.76), arrowprops=arrow_style)
            axes.annotate("", (0.7, row - 0.55), (0.35, row - 0.55), arrowprops=arrow_style)
            axes.text(0.71, row - 0.55, f"{step['dropped']:,} excluded", va="center")
        if row == last_row:
            text += f",\nof whom {get_positive_mask(cohort).sum():,} report trouble hearing"
        axes.text(0.35, row - 0.14, escape_math_text(text), ha="center", va="top", bbox=box_style)
    return Plot(
        "cohort",
        "NHANES 1999-2004: from the survey files to the cohort",
        figure,
        note="The filters were fitted to the two counts that the paper gives.",
        related={f"rules_{COHORT}": "the rules for NHANES"},
    )
