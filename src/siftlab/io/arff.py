"""ARFF as Weka reads it. SciPy's reader has no sparse rows, and liac-arff rejects MEKA's slashdot file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from siftlab.core.errors import InputError

_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[{}]|[^\s,{}%]+""")
_NEEDS_TOKENS = re.compile(r"""['"%{]""")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_NUMERIC = ("numeric", "real", "integer")

# Java's SimpleDateFormat fields, as strptime has them.
_DATE_FIELDS = {
    "yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "dd": "%d", "d": "%d",
    "EEEE": "%A", "EEE": "%a", "HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "mm": "%M", "m": "%M",
    "ss": "%S", "s": "%S", "SSS": "%f", "a": "%p", "Z": "%z", "X": "%z", "XX": "%z", "XXX": "%z", "z": "%Z",
}  # fmt: skip


class DateType(NamedTuple):
    pattern: str  # empty for ISO 8601


# A list of nominal values, a DateType, "numeric" or "string".
type AttributeType = list[str] | DateType | str
type NumberedLines = Iterator[tuple[int, str]]


def parse_arff(text: str) -> tuple[str, pd.DataFrame]:
    """Return the relation's name, and the table, with nominal and string attributes categorical."""
    lines = enumerate(re.split(r"\r\n?|\n", text), 1)
    relation, attributes = _parse_header(lines)
    default_row = [
        attribute_type[0] if isinstance(attribute_type, list) else "0"
        for attribute_type in attributes.values()
    ]
    rows = [row for number, line in lines if (row := _parse_row(line, number, default_row))]
    if not rows:
        raise InputError("The ARFF file has no rows.")
    cells = np.array(rows, dtype=object)
    columns = {
        name: _parse_column(name, attribute_type, cells[:, index])
        for index, (name, attribute_type) in enumerate(attributes.items())
    }
    return relation, pd.DataFrame(columns)


def _split_tokens(line: str) -> list[str]:
    return [token for token in _TOKEN.findall(line) if token[0] != "%"]


def _strip_quotes(token: str) -> str:
    if token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), token[1:-1])


def _is_unfinished(tokens: list[str]) -> bool:
    """A list of nominal values may start on the next line, and span several."""
    is_open = len(tokens) == 2 or (tokens[2:3] == ["{"] and "}" not in tokens)
    return is_open and tokens[0].lower() == "@attribute"


def _parse_header(lines: NumberedLines) -> tuple[str, dict[str, AttributeType]]:
    relation, attributes = "", dict[str, AttributeType]()
    for number, line in lines:
        tokens = _split_tokens(line)
        while _is_unfinished(tokens) and (next_line := next(lines, None)):
            tokens += _split_tokens(next_line[1])
        match [token.lower() if i == 0 else token for i, token in enumerate(tokens)]:
            case []:
                continue
            case ["@data", *_]:
                return relation, attributes
            case ["@relation", *words]:
                relation = " ".join(map(_strip_quotes, words))
            case ["@attribute", name, *_] if _strip_quotes(name) in attributes:
                raise InputError(f"ARFF line {number}: the attribute {name} is repeated.")
            case ["@attribute", name, "{", *values, "}"] if values:
                attributes[_strip_quotes(name)] = list(dict.fromkeys(map(_strip_quotes, values)))
            case ["@attribute", name, attribute_type, *pattern] if attribute_type.lower() == "date":
                attributes[_strip_quotes(name)] = DateType(" ".join(map(_strip_quotes, pattern)))
            case ["@attribute", name, attribute_type, *_] if attribute_type.lower() in (*_NUMERIC, "string"):
                attributes[_strip_quotes(name)] = (
                    "numeric" if attribute_type.lower() in _NUMERIC else attribute_type.lower()
                )
            case _:
                raise InputError(f"ARFF line {number} is not a supported declaration: {line.strip()[:60]!r}.")
    raise InputError("The ARFF file has no @data line.")


def _parse_row(line: str, number: int, default_row: list[str]) -> list[str | None]:
    tokens = _split_tokens(line) if _NEEDS_TOKENS.search(line) else line.replace(",", " ").split()
    if not tokens:
        return []
    if len(tokens) > 3 and tokens[-3] == "{":
        raise InputError(f"ARFF line {number} has a row weight, which siftlab's methods do not use.")
    values = [
        None if token == "?" else token if token[0] not in "'\"" else _strip_quotes(token) for token in tokens
    ]
    if tokens[0] != "{":
        if len(values) != len(default_row):
            raise InputError(
                f"ARFF line {number} has {len(values)} values for {len(default_row)} attributes."
            )
        return values
    row: list[str | None] = list(default_row)
    for index, value in zip(tokens[1:-1:2], values[2::2]):
        if not index.isdecimal() or int(index) >= len(row) or len(tokens) % 2 or tokens[-1] != "}":
            raise InputError(f"ARFF line {number} is not a sparse row of {len(row)} attributes.")
        row[int(index)] = value
    return row


def _parse_column(name: str, attribute_type: AttributeType, cells: np.ndarray) -> np.ndarray | pd.Categorical:
    if attribute_type == "numeric":
        try:
            return cells.astype(float)
        except ValueError as error:
            raise InputError(f"ARFF attribute {name!r} is declared numeric: {error}.") from None
    if isinstance(attribute_type, DateType):
        return _parse_dates(name, attribute_type.pattern, cells)
    codes, uniques = pd.factorize(cells)
    declared = attribute_type if isinstance(attribute_type, list) else sorted(uniques)
    code_by_value = {value: i for i, value in enumerate(declared)}
    if undeclared := [value for value in uniques if value not in code_by_value]:
        raise InputError(f"ARFF attribute {name!r} holds {undeclared[0]!r}, which it does not declare.")
    return pd.Categorical.from_codes(np.array([*map(code_by_value.get, uniques), -1])[codes], declared)


def _parse_dates(name: str, pattern: str, cells: np.ndarray) -> np.ndarray:
    def translate_field(match: re.Match[str]) -> str:
        return match[1] if match[1] is not None else _DATE_FIELDS[match[0]]

    try:
        date_format = re.sub(r"'([^']*)'|([A-Za-z])\2*", translate_field, pattern) or "ISO8601"
        return pd.to_datetime(cells, format=date_format, utc=True).tz_localize(None).to_numpy()
    except KeyError as error:
        raise InputError(f"ARFF attribute {name!r} has the unsupported date field {error}.") from None
    except ValueError:
        raise InputError(
            f"ARFF attribute {name!r} holds a date not of the form {pattern or 'ISO 8601'}."
        ) from None
