"""For each metric: the mean ranks with the tests against the subject, and the score against the size."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
from matplotlib.ticker import MaxNLocator

from siftlab.reporting.figures import escape_math_text, get_line_style
from siftlab.reporting.panels import draw_panels
from siftlab.reporting.plot import Plot
from siftlab.stats.diagram import cd_diagram
from siftlab.studies.benchmark.aggregates import (
    PROTOCOL,
    compare_subject,
    describe_imports,
    get_metric_directions,
    get_metric_stem,
    get_subject,
    get_tested_scores,
    select_table_scores,
)
from siftlab.studies.benchmark.sensitivity import build_sensitivity_figures
from siftlab.studies.metric_display import get_metric_display
from siftlab.studies.paired_tests import plot_gains
from siftlab.studies.rank_tests import run_rank_test
from siftlab.studies.results import StudyResults
from siftlab.studies.sizes import NO_REQUESTED_SIZE, get_requested_sizes


def build_figures(all_results: StudyResults) -> Iterator[Plot]:
    results, subject = select_table_scores(all_results), get_subject(all_results)
    plots: list[Plot] = []
    for index, (metric, higher_is_better) in enumerate(get_metric_directions(results).items()):
        scores = get_tested_scores(results, metric)
        if index == 0 and subject in scores and scores.shape[1] > 1:
            plots.append(plot_gains(scores, subject, get_metric_display(metric), higher_is_better, PROTOCOL))
        plots += _plot_ranks(results, metric, higher_is_better)
        plots.append(_plot_size_curves(all_results, metric))
    for plot in plots:
        yield replace(plot, note=f"{plot.note} {describe_imports(results)}".strip())
    yield from build_sensitivity_figures(all_results)


def _plot_ranks(results: StudyResults, metric: str, higher_is_better: bool) -> Iterator[Plot]:
    test, subject = run_rank_test(get_tested_scores(results, metric), higher_is_better), get_subject(results)
    comparisons = compare_subject(results, metric)
    if test is None or not comparisons:
        return
    note = (
        "Methods are placed by their mean rank over the data sets, best on the left. A bar joins "
        f"{subject} with each method from which it does not differ significantly, by Wilcoxon's signed-rank "
        "test with Holm's correction."
    )
    title = f"Critical-difference diagram: {get_metric_display(metric).name}"
    figure = cd_diagram(test, subject=subject, comparisons=comparisons)
    yield Plot(f"cd_{get_metric_stem(metric)}", title, figure, PROTOCOL, note, headline=True)


def _plot_size_curves(results: StudyResults, metric: str) -> Plot:
    rows = results.get_score_rows(metric, PROTOCOL)
    rows = rows.assign(requested_size=get_requested_sizes(rows, results.methods))
    sized_methods = set(rows.method[rows.requested_size != NO_REQUESTED_SIZE])
    styles = {}
    for index, method in enumerate(dict.fromkeys([get_subject(results), *results.methods])):
        styles[method] = get_line_style(index) | {
            "label": escape_math_text(method),
            "linewidth": 0.9 if index else 2,
        }
        if method not in sized_methods:
            styles[method] |= {
                "linestyle": ":",
                "linewidth": 1.1,
                "label": f"{escape_math_text(method)} (one size)",
            }
        elif styles[method]["linestyle"] == ":":
            styles[method]["linestyle"] = "-"
    drawers = {
        name: partial(_draw_size_panel, dataset_rows, styles, metric)
        for name, dataset_rows in rows.groupby("dataset", sort=False)
    }
    figure, panels = draw_panels(drawers)
    note = (
        "Means over the folds and the classifiers. A method that ran at one size is a dotted horizontal "
        "line, with a marker at that size if it is in range."
    )
    title = f"{get_metric_display(metric).title} against the number of features"
    return Plot(f"sizes_{get_metric_stem(metric)}", title, figure, PROTOCOL, note, panels=panels)


def _draw_size_panel(rows: pd.DataFrame, styles: dict[str, dict[str, Any]], metric: str, canvas: Any) -> None:
    axes, display = canvas.subplots(), get_metric_display(metric)
    # A projection such as MDDM may return fewer features than requested.
    points = rows.groupby(["method", "requested_size"])[["n_features", "value"]].mean().astype(float)
    curve_sizes = points.n_features[points.index.get_level_values("requested_size") != NO_REQUESTED_SIZE]
    sizes = points.n_features if curve_sizes.empty else curve_sizes
    min_size, max_size = points.n_features.min(), sizes.max()
    for method, style in styles.items():
        if method not in points.index:
            continue
        curve = points.loc[method]
        scores = display.number_format.scale * curve.value
        if style["linestyle"] != ":":
            axes.plot(curve.n_features, scores, **style)
            continue
        size = curve.n_features.iloc[0]
        is_in_range = size <= max_size
        x_values = [min_size, size if is_in_range else max_size, max_size]
        axes.plot(x_values, [scores.iloc[0]] * 3, markevery=[1] if is_in_range else [], **style)
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.set(xlabel="features", ylabel=escape_math_text(display.label))
