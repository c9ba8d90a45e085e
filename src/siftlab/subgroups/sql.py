"""Translate rules from parsed columns to the names and values that the source file stores."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from siftlab.core.categories import format_category
from siftlab.core.errors import InputError
from siftlab.subgroups.finder import RuleFinder
from siftlab.subgroups.rule import Condition, Missing, OneOf, Range, Rule, StorageType

# pandas reads these as missing in any column. DuckDB reads the first as NULL, and rejects a comparison of a
# number with a column that contains another.
_NULL_TEXTS = ("", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null")
_ISO_DATE_PATTERN = r"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d(\.\d+)?)?"
_BOOLEAN_TEXTS = {"true": True, "false": False}


class SourceColumn(NamedTuple):
    """A column's name and values in the file, and the parsed values of the same rows."""

    name: str
    stored: pd.Series
    parsed: pd.Series


def translate_rules(model: RuleFinder, source_columns: Mapping[str, SourceColumn]) -> RuleFinder:
    """Return a copy of `model` whose `to_sql()` selects the covered rows of the source file.

    `source_columns` is keyed by the names that `model` was fitted with. The copy is only for its SQL.
    Raises InputError if a tested column is stored in a form that SQL cannot compare.
    """
    translated = copy(model)
    translated.rules_ = [
        Rule(
            tuple(
                _convert_condition(condition, source_columns[condition.name]) for condition in rule.conditions
            )
        )
        for rule in model.rules_
    ]
    return translated


def _convert_condition(condition: Condition, source: SourceColumn) -> Condition:
    stored = source.stored.reset_index(drop=True)
    parsed = source.parsed.reset_index(drop=True)
    is_null = stored.isna() | (stored.astype(object) == "")
    markers = stored[parsed.isna() & ~is_null].unique().tolist()  # stored values that were parsed as missing
    condition = replace(condition, name=source.name, storage_type=StorageType.DEFAULT)
    if isinstance(condition, OneOf):
        is_listed = parsed.map(format_category, na_action="ignore").isin(
            list(map(format_category, condition.values))
        )
        values = stored[is_listed].unique().tolist()
        if condition.missing != condition.negated:
            values += markers
        return replace(condition, values=_add_typed_values(values or list(condition.values)))
    if isinstance(condition, Missing) and parsed.dtype.kind not in "fiuM" and markers:
        return OneOf(
            condition.position,
            source.name,
            tuple(markers),
            (),
            condition.negated,
            missing=not condition.negated,
        )

    unsupported = [marker for marker in markers if marker not in _NULL_TEXTS]
    if isinstance(condition, Range):
        is_present = parsed.notna()
        unsupported += _find_incomparable_values(stored[is_present], parsed[is_present])[:1]
    if unsupported:
        raise InputError(
            f"SQL cannot select the covered rows, because column {source.name!r} stores {unsupported[0]!r}, "
            "which a database parses differently. Use `siftlab apply`, or convert the column first."
        )
    if stored.dtype.kind == "m":
        return replace(condition, storage_type=StorageType.DURATION)
    if getattr(stored.dtype, "tz", None) is not None:
        return replace(condition, storage_type=StorageType.ZONED_DATETIME)
    can_be_nan = parsed.dtype.kind == "f" and (stored.dtype.kind == "f" or parsed.isna().any())
    return replace(condition, storage_type=StorageType.FLOAT) if can_be_nan else condition


def _add_typed_values(values: list[Any]) -> tuple[Any, ...]:
    """A database may load the text "True" as text or as a boolean, so list both."""
    booleans = [
        _BOOLEAN_TEXTS[value.lower()]
        for value in values
        if isinstance(value, str) and value.lower() in _BOOLEAN_TEXTS
    ]
    return *values, *dict.fromkeys(booleans)


def _find_incomparable_values(stored: pd.Series, parsed: pd.Series) -> list[Any]:
    """Return the stored values that SQL would not compare as the parsed number or date."""
    if stored.dtype.kind in "mM":
        return []
    if parsed.dtype.kind == "M":
        return stored[~stored.astype("str").str.fullmatch(_ISO_DATE_PATTERN)].tolist()
    if parsed.dtype.kind == "m":
        return stored.tolist()
    numbers = pd.to_numeric(stored.astype(object), errors="coerce").to_numpy(float, na_value=np.nan)
    return stored[~np.isclose(numbers, parsed.to_numpy(float), rtol=1e-12, atol=0)].tolist()
