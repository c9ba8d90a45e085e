"""For each method with a grid: the score against its parameters, as a table and a figure."""

import json
from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from siftlab.reporting.figures import escape_math_text, get_line_style
from siftlab.reporting.panels import draw_panels
from siftlab.reporting.plot import Plot
from siftlab.reporting.table import Table, find_row_best
from siftlab.studies.benchmark.aggregates import PROTOCOL, get_metric_directions
from siftlab.studies.metric_display import get_metric_display
from siftlab.studies.results import StudyResults

_NOTE = (
    "Scores of the inner cross-validation, which sees training rows only, averaged over the outer folds, the "
    "subset sizes and the classifiers."
)
_MAX_TICKS = 8


def _iter_grid_scores(results: StudyResults) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Yield the method, the tuning metric, and the grid points by data sets, indexed by parameter values."""
    for metric in get_metric_directions(results):
        for method, rows in results.get_score_rows(f"grid_{metric}", PROTOCOL).groupby("method", sort=False):
            scores = rows.pivot_table("value", "params", "dataset", sort=False).rename_axis(columns=None)
            points = pd.DataFrame(
                [{name: str(value) for name, value in json.loads(params).items()} for params in scores.index]
            )
            yield method, metric, scores.set_axis(pd.MultiIndex.from_frame(points))


def build_sensitivity_tables(results: StudyResults) -> Iterator[Table]:
    for method, metric, scores in _iter_grid_scores(results):
        display = get_metric_display(metric)
        values = scores.assign(Mean=scores.mean(axis=1))
        yield Table(
            f"sensitivity_{method}",
            f"Sensitivity of {method}: {display.label} at each grid point",
            values,
            display.number_format,
            bold=find_row_best(values.T, get_metric_directions(results)[metric]).T,
            note=_NOTE,
            protocol=PROTOCOL,
        )


def build_sensitivity_figures(results: StudyResults) -> Iterator[Plot]:
    for method, metric, scores in _iter_grid_scores(results):
        drawers = {name: partial(_draw_parameter_panel, scores, name, metric) for name in scores.index.names}
        figure, panels = draw_panels(drawers, height=2.3 + 0.04 * scores.shape[1])
        note = f"{_NOTE} Each panel also averages over any other parameters."
        title = f"Sensitivity of {method} to its parameters"
        yield Plot(f"sensitivity_{method}_curves", title, figure, PROTOCOL, note, panels=panels)


def _draw_parameter_panel(scores: pd.DataFrame, parameter: str, metric: str, canvas: Any) -> None:
    axes, display = canvas.subplots(), get_metric_display(metric)
    means = display.number_format.scale * scores.groupby(level=parameter, sort=False).mean()
    for index, (dataset, curve) in enumerate(means.items()):
        axes.plot(curve.to_numpy(), label=escape_math_text(dataset), linewidth=0.9, **get_line_style(index))
    ticks = range(0, len(means), -(-len(means) // _MAX_TICKS))
    axes.set_xticks(ticks, [escape_math_text(means.index[tick]) for tick in ticks])
    axes.set(xlabel=escape_math_text(parameter), ylabel=escape_math_text(display.label))
