"""The tables and the forest plot of a paper's method against each baseline and control."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from siftlab.core.style import COLUMN_WIDTH
from siftlab.reporting.figures import escape_math_text, get_line_style
from siftlab.reporting.formats import P_VALUE
from siftlab.reporting.panels import add_legend
from siftlab.reporting.plot import Plot
from siftlab.reporting.table import Table, append_mean_row, find_row_best
from siftlab.studies.effects import Effect, compute_effects, estimate_effects
from siftlab.studies.metric_display import get_metric_display
from siftlab.studies.results import StudyResults
from siftlab.studies.study import Study

_INTERVAL_NOTE = (
    "The mean difference over data sets, with its 95% t interval, which is not corrected for multiple "
    "comparisons."
)


def build_effect_exhibits(study: Study, results: StudyResults) -> Iterator[Table | Plot]:
    display, higher_is_better = get_metric_display(study.metric), study.metrics[study.metric]
    for protocol in results.list_scored_protocols():
        selected = study.select_effect_results(results)
        if protocol != "nested" and study.claim_datasets[protocol] != study.claim_datasets["nested"]:
            selected = results.filter_datasets(study.claim_datasets[protocol])
        effects = compute_effects(selected, study.subject, study.metric, higher_is_better, protocol)
        plotted = [effect for effect in effects if results.methods[effect.baseline].role != "extra"]
        if plotted:
            yield plot_effects(plotted, study.subject, protocol)
        if effects:
            title = f"{study.subject} minus each other method: {display.difference_label}"
            yield build_effect_table("differences", title, effects, protocol=protocol, headline=True)
        yield from _build_control_tables(study, results, protocol)


def build_effect_table(
    name: str, title: str, effects: Sequence[Effect], note: str = "", **options: Any
) -> Table:
    """Return a row for each of `effects`. `options` go to `Table`."""
    rows = pd.DataFrame(
        {
            "baseline": effect.baseline,
            "classifier": effect.classifier,
            "metric": get_metric_display(effect.metric).name,
            "conclusion": effect.describe_finding(),
            "difference": effect.difference,
            "ci_low": effect.ci_low,
            "ci_high": effect.ci_high,
            "data sets": effect.n_datasets,
            "wins": effect.wins,
            "losses": effect.losses,
            "p": effect.p_value,
        }
        for effect in effects
    )
    rows = rows.set_index(["baseline", *(key for key in ("classifier", "metric") if rows[key].nunique() > 1)])
    return Table(
        name,
        title,
        rows[["conclusion", "difference", "data sets", "wins", "losses", "p"]],
        {"difference": get_metric_display(effects[0].metric).number_format.as_signed(), "p": P_VALUE},
        lower=rows.ci_low.to_frame("difference"),
        upper=rows.ci_high.to_frame("difference"),
        note=f"{note} {_INTERVAL_NOTE}".lstrip(),
        key_column="conclusion",
        **options,
    )


def plot_effects(effects: Sequence[Effect], subject: str, protocol: str) -> Plot:
    display = get_metric_display(effects[0].metric)
    scale = display.number_format.scale
    baselines = list(dict.fromkeys(effect.baseline for effect in effects))
    classifiers = list(dict.fromkeys(effect.classifier for effect in effects))
    has_legend = len(classifiers) > 1
    height = 0.5 + (0.21 if has_legend else 0.16) * len(baselines) + 0.2 * has_legend
    figure = Figure(figsize=(COLUMN_WIDTH, height), layout="constrained")
    axes = figure.subplots()
    axes.axvline(0, color="0.3", linewidth=0.8)
    for index, classifier in enumerate(classifiers):
        series = [effect for effect in effects if effect.classifier == classifier]
        offset = 0.75 * ((index + 0.5) / len(classifiers) - 0.5)
        style = get_line_style(index)
        style.update(linestyle="", markersize=2.8)
        axes.errorbar(
            [scale * effect.difference for effect in series],
            [baselines.index(effect.baseline) + offset for effect in series],
            xerr=np.nan_to_num([scale * effect.half_width for effect in series]),
            elinewidth=0.9,
            label=escape_math_text(classifier) if has_legend else None,
            **style,
        )
    axes.set_yticks(range(len(baselines)), map(escape_math_text, baselines))
    axes.set_ylim(len(baselines) - 0.5, -0.5)
    axes.set_xlabel(escape_math_text(f"{subject} minus baseline: {display.difference_label}"))
    add_legend(figure)
    side = "Right" if effects[0].higher_is_better else "Left"
    note = f"{_INTERVAL_NOTE} {side} of the line, {subject} is better."
    return Plot(
        "effects", f"{subject} against each baseline and control", figure, protocol, note, headline=True
    )


def _build_control_tables(study: Study, results: StudyResults, protocol: str) -> Iterator[Table]:
    display, higher_is_better = get_metric_display(study.metric), study.metrics[study.metric]
    controls = results.list_methods("control")
    scores = results.get_mean_scores(study.metric, protocol, methods=[study.subject, *controls])
    if study.subject not in scores or scores.shape[1] < 2:
        return
    note = "Means over the folds and any classifiers."
    values = append_mean_row(scores)
    yield Table(
        "controls",
        f"{study.subject} beside the controls: {display.label}",
        values,
        display.number_format,
        bold=find_row_best(values, higher_is_better),
        note=note,
        protocol=protocol,
    )
    findings = {}
    for method in results.list_methods("compared"):
        scores = results.get_mean_scores(study.metric, protocol, methods=[method, *controls])
        effects = estimate_effects(scores, method, study.metric, higher_is_better)
        findings[method] = {effect.baseline: effect.describe_finding() for effect in effects}
    values = pd.DataFrame.from_dict(findings, orient="index").rename_axis("method")
    title = f"Every method against the controls: {display.name}"
    yield Table("against_controls", title, values, note=f"{note} {_INTERVAL_NOTE}", protocol=protocol)
