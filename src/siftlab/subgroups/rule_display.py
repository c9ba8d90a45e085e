"""Fitted rules as HTML tables and as plots."""

import html
import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
lazy from matplotlib import pyplot

from siftlab.core.style import COLORS
from siftlab.reporting.figures import escape_math_text
from siftlab.reporting.formats import PERCENT, NumberFormat
from siftlab.reporting.pages import render_html
from siftlab.reporting.table import Table
from siftlab.subgroups.rule_file import FittedRules
from siftlab.subgroups.rule_report import CURVE_DTYPES, RULE_DTYPES, Record, build_frame

_LABEL_WIDTH = 44  # characters per line of a rule
_LINES_PER_BAR = 2.2
_INCHES_PER_LINE = 0.19
_BASELINE_COLOR = "#666666"
_NO_RULES = "No rules beat chance on held-out rows."


def render_rules_html(fitted: FittedRules) -> str:
    """Return one sentence for each described target, and the table of rules."""
    if not fitted.rule_records:
        return f"<p>RuleFinder: {_NO_RULES}</p>"
    number_format = _choose_number_format(fitted)
    sentences = [
        _describe_summary(fitted, summary, number_format)
        for summary in fitted.summary_records
        if summary["coverage"]
    ]
    rules = build_frame(fitted.rule_records, RULE_DTYPES)
    rules.index = pd.RangeIndex(1, len(rules) + 1, name="#")
    rate_name = _get_rate_name(fitted)
    training, held_out = f"training {rate_name}", f"held-out {rate_name} (95% interval)"
    values = pd.DataFrame(
        {
            "rule": [record["rule"].words() for record in fitted.rule_records],
            "describes": rules["describes"].astype(str),
            "rows": rules["size"],
            training: rules["rate"],
            held_out: rules["held_out_rate"],
        }
    )
    table = Table(
        "rules",
        "Rules",
        values,
        formats={training: number_format, held_out: number_format},
        lower=rules["held_out_low"].to_frame(held_out),
        upper=rules["held_out_high"].to_frame(held_out),
    )
    return "".join(f"<p>{html.escape(sentence)}</p>" for sentence in sentences) + render_html(table)


def plot_rule_rates(fitted: FittedRules, ax: Axes | None) -> Axes:
    """Draw each rule's text, and below it a bar from the base rate to its held-out or else training rate."""
    labels = [
        _format_rule_label(fitted, number, record) for number, record in enumerate(fitted.rule_records, 1)
    ]
    # The y axis counts lines of text, downward.
    bar_positions = (
        np.cumsum([label.count("\n") + 1 + _LINES_PER_BAR for label in labels]) - _LINES_PER_BAR + 0.7
    )
    n_lines = bar_positions[-1] + 1 if labels else 3
    if ax is None:
        _, ax = pyplot.subplots(figsize=(5, 0.7 + _INCHES_PER_LINE * n_lines), layout="constrained")
    if not labels:
        return _show_message(ax, _NO_RULES)
    base_rates = {summary["describes"]: summary["base_rate"] for summary in fitted.summary_records}
    described_labels = list(dict.fromkeys(record["describes"] for record in fitted.rule_records))
    is_validated = not np.isnan(fitted.rule_records[0]["held_out_rate"])
    number_format = _choose_number_format(fitted)
    for position, label, record in zip(bar_positions, labels, fitted.rule_records):
        base_rate = base_rates.get(record["describes"], 0.0)
        rate = record["held_out_rate" if is_validated else "rate"]
        interval = record["held_out_low"], record["held_out_high"]
        color = COLORS[described_labels.index(record["describes"]) % 6]
        ax.text(0, position - 0.7, escape_math_text(label), transform=ax.get_yaxis_transform(), va="bottom")
        ax.barh(position, rate - base_rate, 0.9, left=base_rate, color=color, alpha=0.75)
        ax.plot(interval, [position] * 2, color="black", marker="|", linewidth=1.2)
        ax.plot([base_rate] * 2, [position - 0.6, position + 0.6], color=_BASELINE_COLOR)
        direction = -1 if rate < base_rate else 1
        outer_end = direction * np.nanmax(direction * np.array([rate, *interval]))
        ax.annotate(
            number_format.format_number(rate),
            (outer_end, position),
            (4 * direction, 0),
            textcoords="offset points",
            ha="left" if direction > 0 else "right",
            va="center",
        )
    ax.set_yticks([])
    ax.set_ylim(n_lines, -0.3)
    ax.use_sticky_edges = False
    ax.margins(x=0.3)
    ax.locator_params(axis="x", nbins=5)
    if fitted.classes is not None:
        ax.set_xlim(left=0)
        ax.set_xticks([tick for tick in ax.get_xticks() if tick <= min(1.001, ax.get_xlim()[1])])
        ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0 if ax.get_xlim()[1] > 0.05 else None))
    ax.spines[["top", "right", "left"]].set_visible(False)
    ax.set_xlabel(
        f"{'Held-out' if is_validated else 'Training'} {_get_rate_name(fitted)}, from that of all rows"
    )
    return ax


def plot_precision_curve(fitted: FittedRules, ax: Axes | None) -> Axes:
    if ax is None:
        _, ax = pyplot.subplots(figsize=(6, 4), layout="constrained")
    if not fitted.curve_records:
        return _show_message(ax, "No held-out estimates." if fitted.rule_records else _NO_RULES)
    curves = build_frame(fitted.curve_records, CURVE_DTYPES)
    for index, (label, curve) in enumerate(curves.groupby("describes", sort=False)):
        color = COLORS[index % 6]
        ax.fill_between(
            curve["coverage"],
            curve["precision_low"],
            curve["precision_high"],
            color=color,
            alpha=0.15,
            linewidth=0,
        )
        ax.plot(
            curve["coverage"],
            curve["precision"],
            color=color,
            marker="o",
            markersize=3,
            label=escape_math_text(f"Rules for {label}"),
        )
    shown = curves[curves["is_fitted"]]
    ax.plot(
        shown["coverage"],
        shown["precision"],
        "o",
        color="black",
        fillstyle="none",
        markersize=9,
        label="The fitted rules",
    )
    ax.set_xlim(0, 1)
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    if fitted.classes is not None:
        ax.set_ylim(bottom=0)
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set_xlabel("Coverage (share of all rows)")
    ax.set_ylabel(f"Held-out {_get_rate_name(fitted)} and 95% interval")
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(frameon=False, ncols=1 + len(shown) // 10)
    return ax


def _describe_summary(fitted: FittedRules, summary: Record, number_format: NumberFormat) -> str:
    is_validated = not np.isnan(summary["held_out_rate"])
    rate = number_format.format_number(summary["held_out_rate" if is_validated else "rate"])
    return (
        f"The rules for {summary['describes']} cover {summary['coverage']:.1%} of the rows, with a "
        f"{'held-out' if is_validated else 'training'} {_get_rate_name(fitted)} of {rate} against "
        f"{number_format.format_number(summary['base_rate'])} in all rows."
        + " They do not meet min_precision."
        * (not summary["constraint_met"])
    )


def _format_rule_label(fitted: FittedRules, number: int, record: Record) -> str:
    prefix = f"{number}. " + f"For {record['describes']}: " * (len(fitted.summary_records) > 1)
    text = f"{prefix}{record['rule'].words()} ({record['size']:,}\N{NO-BREAK SPACE}rows)"
    return textwrap.fill(text, _LABEL_WIDTH, break_on_hyphens=False)


def _get_rate_name(fitted: FittedRules) -> str:
    return "mean" if fitted.classes is None else "precision"


def _choose_number_format(fitted: FittedRules) -> NumberFormat:
    """For a number, use enough digits to distinguish the rules' means from the overall mean."""
    if fitted.classes is not None:
        return PERCENT
    base_rate = fitted.summary_records[0]["base_rate"] if fitted.summary_records else 0.0
    difference = abs(fitted.rule_records[0]["rate"] - base_rate)
    return NumberFormat(max(2 - int(np.floor(np.log10(difference or 1))), 0))


def _show_message(ax: Axes, message: str) -> Axes:
    ax.text(0.5, 0.5, message, ha="center", va="center", transform=ax.transAxes)
    ax.set_axis_off()
    return ax
