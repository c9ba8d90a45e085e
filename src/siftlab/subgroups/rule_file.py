"""The fitted state of a RuleFinder, and its JSON file. docs/rule-finder.md specifies the format."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from siftlab.core.errors import InputError
from siftlab.core.files import write_file_atomically
from siftlab.core.table import MixedTable
from siftlab.subgroups.rule import (
    EPOCH,
    Condition,
    Missing,
    OneOf,
    Range,
    Rule,
    StorageType,
    to_builtin_value,
)
from siftlab.subgroups.rule_report import Record

FORMAT = "siftlab rules"
VERSION = 2  # version 1 lacks "summary", "curve", "probabilities", "n_samples", "target" and "storage"


@dataclass(frozen=True)
class FittedRules:
    schema: MixedTable
    searched_names: list[str]
    classes: np.ndarray | None
    default_prediction: Any
    probabilities: np.ndarray | None  # (n_rules + 1, n_classes); the last row is for uncovered rows
    rule_records: list[Record]
    summary_records: list[Record]
    curve_records: list[Record]
    n_samples: int | None
    target_name: str | None

    def filter_described(self, labels: Collection[Any]) -> Self:
        """Keep the rules and curves for `labels`. The summary of any other label becomes that of no rules."""
        is_kept = [record["describes"] in labels for record in self.rule_records]
        no_rules = dict.fromkeys(["rate", "held_out_rate", "held_out_low", "held_out_high", "lift"], np.nan)
        no_rules |= {"coverage": 0.0, "constraint_met": False}
        return replace(
            self,
            probabilities=None if self.probabilities is None else self.probabilities[[*is_kept, True]],
            rule_records=[record for record in self.rule_records if record["describes"] in labels],
            summary_records=[
                record if record["describes"] in labels else record | no_rules
                for record in self.summary_records
            ],
            curve_records=[record for record in self.curve_records if record["describes"] in labels],
        )


def write_rule_file(path: Path, fitted: FittedRules, params: dict[str, Any], has_feature_names: bool) -> None:
    document = {
        "format": FORMAT,
        "version": VERSION,
        "rules": [_serialize_rule(**record) for record in fitted.rule_records],
        "classes": None if fitted.classes is None else [to_builtin_value(label) for label in fitted.classes],
        "otherwise": to_builtin_value(fitted.default_prediction),
        "probabilities": None if fitted.probabilities is None else fitted.probabilities.tolist(),
        "summary": [_serialize_record(record) for record in fitted.summary_records],
        "curve": [_serialize_record(record) for record in fitted.curve_records],
        "columns": _serialize_columns(fitted),
        "named": has_feature_names,
        "n_samples": fitted.n_samples,
        "target": fitted.target_name,
        "settings": _serialize_record(params),
    }
    write_file_atomically(path, json.dumps(document, indent=1, ensure_ascii=False, allow_nan=False) + "\n")


def _serialize_record(record: Record) -> Record:
    return {name: None if pd.isna(value) else to_builtin_value(value) for name, value in record.items()}


def _serialize_columns(fitted: FittedRules) -> list[Record]:
    schema = fitted.schema
    searched_names = set(fitted.searched_names)
    tested_positions = {
        condition.position for record in fitted.rule_records for condition in record["rule"].conditions
    }
    columns = []
    for position, (name, categories) in enumerate(zip(schema.names, schema.categories)):
        column_type = "date" if name in schema.dates else "number" if categories is None else "category"
        column: Record = {"name": name, "type": column_type, "searched": name in searched_names}
        if categories is not None and position in tested_positions:  # other columns' values may be private
            column["categories"] = [to_builtin_value(value) for value in categories]
        columns.append(column)
    return columns


def _serialize_rule(rule: Rule, describes: Any, **statistics: Any) -> Record:
    return {
        "text": rule.words(),
        "describes": to_builtin_value(describes),
        "conditions": [_serialize_condition(condition) for condition in rule.conditions],
        "figures": _serialize_record(statistics),
    }


def _serialize_condition(condition: Condition) -> Record:
    fields: Record = {"column": condition.name}
    if isinstance(condition, Missing):
        fields["is_missing"] = not condition.negated
    elif isinstance(condition, OneOf):
        fields["not_in" if condition.negated else "in"] = [
            to_builtin_value(value) for value in condition.values
        ]
    elif isinstance(condition, Range):
        for key, bound in {
            "at_least": condition.low,
            "before" if condition.is_high_exclusive else "at_most": condition.high,
        }.items():
            if bound is not None:
                fields[key] = condition.format_bound(bound) if condition.is_date else to_builtin_value(bound)
    if condition.missing:
        fields["or_missing"] = True
    if condition.storage_type != StorageType.DEFAULT:
        fields["storage"] = condition.storage_type.value
    return fields


@contextmanager
def open_rule_file(path: Path) -> Iterator[tuple[FittedRules, dict[str, Any], bool]]:
    """Yield (state, params, has_feature_names). An error in the block is reported as a damaged file."""
    try:
        document = json.loads(path.read_bytes())
    except ValueError:
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(f"{path.name} is not a file of saved rules; `siftlab subgroups --save` writes one.")
    if (version := document.get("version")) not in range(1, VERSION + 1):
        raise InputError(
            f"{path.name} has format version {version}; expected 1 to {VERSION}. Upgrade siftlab."
        )
    try:
        yield _parse_document(document), document["settings"], document["named"]
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{path.name} is damaged: {cause}.") from None


def _parse_document(document: Record) -> FittedRules:
    columns = document["columns"]
    schema = MixedTable(
        np.empty((0, len(columns))),
        np.array([column["type"] == "category" for column in columns]),
        tuple(column["name"] for column in columns),
        tuple(
            pd.Index(column.get("categories", []), object) if column["type"] == "category" else None
            for column in columns
        ),
        dates=frozenset(column["name"] for column in columns if column["type"] == "date"),
    )
    rule_records = [
        {
            **_parse_record(fields["figures"]),
            "rule": Rule(tuple(_parse_condition(condition, schema) for condition in fields["conditions"])),
            "describes": fields["describes"],
        }
        for fields in document["rules"]
    ]
    classes, probabilities = document["classes"], document.get("probabilities")
    return FittedRules(
        schema=schema,
        searched_names=[column["name"] for column in columns if column["searched"]],
        classes=None if classes is None else np.array(classes),
        default_prediction=document["otherwise"],
        probabilities=None
        if probabilities is None
        else np.reshape(probabilities, (len(rule_records) + 1, len(classes))),
        rule_records=rule_records,
        summary_records=[_parse_record(record) for record in document.get("summary", [])],
        curve_records=[_parse_record(record) for record in document.get("curve", [])],
        n_samples=document.get("n_samples"),
        target_name=document.get("target"),
    )


def _parse_record(record: Record) -> Record:
    return {name: np.nan if value is None else value for name, value in record.items()}


def _parse_condition(fields: Record, schema: MixedTable) -> Condition:
    name = fields["column"]
    position = schema.names.index(name)
    categories = schema.categories[position]
    storage_type = StorageType(fields.get("storage", StorageType.DEFAULT))
    missing = bool(fields.get("or_missing"))
    operators = fields.keys() - {"column", "or_missing", "storage"}
    if operators == {"is_missing"}:
        return Missing(position, name, negated=not fields["is_missing"], storage_type=storage_type)
    if categories is not None and operators in ({"in"}, {"not_in"}):
        (operator,) = operators
        values = tuple(fields[operator])
        codes = tuple(categories.tolist().index(value) for value in values)
        return OneOf(
            position, name, values, codes, operator == "not_in", missing=missing, storage_type=storage_type
        )
    is_range = operators <= {"at_least", "at_most"} or operators <= {"at_least", "before"}
    if categories is not None or not operators or not is_range:
        raise ValueError(f"{fields} is not a valid condition for that column")
    is_date = name in schema.dates
    low = _parse_bound(fields.get("at_least"), is_date)
    high = _parse_bound(fields.get("at_most", fields.get("before")), is_date)
    is_high_exclusive = "before" in operators or (is_date and high is None)
    return Range(
        position, name, low, high, is_date, is_high_exclusive, missing=missing, storage_type=storage_type
    )


def _parse_bound(bound: Any, is_date: bool) -> float | None:
    if bound is None:
        return None
    return (datetime.fromisoformat(bound) - EPOCH).total_seconds() if is_date else float(bound)
