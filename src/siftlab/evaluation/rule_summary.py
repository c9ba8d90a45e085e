"""The sentences and tables of a RuleValidation."""

from typing import Any

import numpy as np
import pandas as pd

from siftlab.core.text import format_p_value, join_words
from siftlab.model_selection.inference import SIGNIFICANCE_LEVEL
from siftlab.reporting.formats import P_VALUE, PERCENT, NumberFormat
from siftlab.reporting.table import Table
from siftlab.subgroups.finder import RuleFinder

_MAX_QUOTED_RULES = 3


def choose_rate_format(model: RuleFinder) -> NumberFormat:
    """For a number, use enough digits to distinguish the rules' means from the overall mean."""
    base_rate = model.summary_.base_rate.min() if len(model.summary_) else np.nan
    if hasattr(model, "classes_"):
        return NumberFormat(3, scale=100, unit="%") if base_rate < 0.005 else PERCENT
    difference = abs(model.subgroups_.rate.iloc[0] - np.nan_to_num(base_rate)) if model.rules_ else 1
    return NumberFormat(max(2 - int(np.floor(np.log10(difference or 1))), 0))


def describe_rules(model: RuleFinder, scores: pd.DataFrame, target_name: str) -> str:
    if len(scores) == 1:
        return _describe_class(model, next(scores.itertuples()), target_name)
    reliable, unreliable = (scores.describes[scores.reliable == flag].tolist() for flag in (True, False))
    if not reliable:
        return f"Found nothing reliable for any class of {target_name}: no rules clearly beat chance."
    sentences = [f"Rules for {target_name} = {join_words(reliable)} hold on held-out rows."]
    if missed := scores.describes[scores.reliable & ~scores.constraint_met].tolist():
        sentences.append(
            f"Those for {join_words(missed)} miss the minimum precision, and are the most precise found."
        )
    if unreliable:
        sentences.append(f"Found nothing reliable for {join_words(unreliable)}.")
    return " ".join(sentences)


def _describe_class(model: RuleFinder, row: Any, target_name: str) -> str:
    is_class = hasattr(model, "classes_")
    outcome = f"{target_name} = {row.describes}" if is_class else f"{row.describes} {target_name}"
    p_text = format_p_value(row.p_value)
    if not row.reliable:
        cause = f"rules do not clearly beat chance ({p_text}, where {SIGNIFICANCE_LEVEL} is needed)"
        if row.p_value <= SIGNIFICANCE_LEVEL:
            cause = "no single rule recurs and holds"
        return f"Found nothing reliable for {outcome}: on held-out rows, {cause}."
    format_rate = choose_rate_format(model).format_number
    rate, base_rate = format_rate(row.held_out_rate), format_rate(row.base_rate)
    descriptions = [rule.words() for rule in model.rules_[:_MAX_QUOTED_RULES]]
    subject = "Rows where " + ", or where ".join(descriptions)
    if (n_omitted := len(model.rules_) - _MAX_QUOTED_RULES) > 0:
        subject += (
            ", or where one more rule holds"
            if n_omitted == 1
            else f", or where one of {n_omitted} more rules holds"
        )
    subject += "," * (len(descriptions) > 1)
    if is_class:
        finding = (
            f"are {row.lift:.1f} times as likely to have {outcome}: {rate}, against {base_rate} of all rows"
        )
    else:
        finding = f"have a mean {target_name} of {rate}, against {base_rate} in all rows"
    text = (
        f"{subject} {finding}. They are {row.coverage:.1%} of the rows, and {rate} is a held-out estimate "
        f"(95% interval {format_rate(row.held_out_low)} to {format_rate(row.held_out_high)}; {p_text})."
    )
    if not row.constraint_met and model.min_precision is not None:
        return (
            f"No rules reach {format_rate(model.min_precision)} with confidence; these come closest. {text}"
        )
    return text


def build_rule_table(model: RuleFinder, is_weighted: bool) -> Table:
    rules = model.subgroups_.set_axis(pd.RangeIndex(1, len(model.rules_) + 1, name="#"))
    is_class = hasattr(model, "classes_")
    rate_name, held_out_name = "rate" if is_class else "mean", "held out (95% interval)"
    columns = {"for": rules.describes.astype(str)} if len(model.summary_) > 1 else {}
    columns["rows"] = rules["size"]
    if is_class:
        columns["positive"] = rules.positives
    columns |= {rate_name: rules.rate, held_out_name: rules.held_out_rate}
    return Table(
        "rules",
        "Rules",
        pd.DataFrame(columns).assign(rule=[rule.words() for rule in model.rules_]),
        dict.fromkeys([rate_name, held_out_name], choose_rate_format(model)),
        lower=rules.held_out_low.to_frame(held_out_name),
        upper=rules.held_out_high.to_frame(held_out_name),
        note=f"The {rate_name}s are weighted, and the counts are not." if is_weighted else "",
        key_column="rule",
    )


def build_union_table(model: RuleFinder, scores: pd.DataFrame) -> Table:
    scores = scores.set_axis(pd.Index(scores.describes.astype(str), name="for"))
    is_class = hasattr(model, "classes_")
    held_out_name = "held out (95% interval)"
    shown = scores.where(scores.reliable, axis=0)
    values = pd.DataFrame(
        {
            "coverage": shown.coverage,
            "all rows": scores.base_rate,
            "training": shown.rate,
            held_out_name: shown.held_out_rate,
            "lift": shown.lift,
            "p": scores.p_value,
        }
    )
    formats = dict.fromkeys(["all rows", "training", held_out_name], choose_rate_format(model))
    note = ""
    if len(model.rules_) > scores.reliable.sum():
        note = "Rules overlap in their strongest rows, so together they can score below each one alone."
    return Table(
        "quality",
        f"The {'rate' if is_class else 'mean'} in the rows that any rule covers",
        values if is_class else values.drop(columns="lift"),
        formats | {"coverage": PERCENT, "lift": NumberFormat(2), "p": P_VALUE},
        lower=shown.held_out_low.to_frame(held_out_name),
        upper=shown.held_out_high.to_frame(held_out_name),
        note=note,
        key_column=held_out_name,
    )
