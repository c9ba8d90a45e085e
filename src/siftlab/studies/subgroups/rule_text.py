"""A rule as an English clause, with the data set's captions and units."""

from siftlab.core.dataset import Dataset
from siftlab.subgroups.rule import Condition, Range, Rule


def describe_rule(rule: Rule, dataset: Dataset) -> str:
    return " and ".join(_describe_condition(condition, dataset) for condition in rule.conditions)


def _describe_condition(condition: Condition, dataset: Dataset) -> str:
    caption = dataset.captions.get(condition.name, condition.name)
    unit = dataset.units.get(condition.name, "")
    if unit == "dB":
        caption = f"the hearing threshold ({caption})"
    if not isinstance(condition, Range) or condition.missing or condition.is_high_exclusive:
        text = condition.words(caption, unit, dataset.value_captions.get(condition.name))
        return text.replace(f"{caption} = ", f"{caption} is ", 1)
    low, high = (
        None if bound is None else condition.format_bound(bound) for bound in (condition.low, condition.high)
    )
    if low is None:
        interval = f"at most {high}"
    elif high is None:
        interval = f"at least {low}"
    else:
        interval = low if low == high else f"between {low} and {high}"
    return f"{caption} is {interval} {unit}".rstrip()
