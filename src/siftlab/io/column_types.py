"""Type inference for all columns of a table of saved cells."""

from collections.abc import Collection
from typing import Any

import pandas as pd

from siftlab.core.errors import InputError
from siftlab.io.column_parser import ColumnParser
from siftlab.io.plain_columns import PlainColumns


def parse_columns(
    cells: pd.DataFrame,
    nominal: Collection[str] = (),
    numeric: Collection[str] = (),
    decimal: str | None = None,
    separator: str = ",",
    lenient: Collection[str] = (),
) -> pd.DataFrame:
    """Return numbers and durations as floats, dates as datetimes and the rest as categories.

    An ambiguous column raises InputError, unless it is `lenient`, in which case it becomes categories.
    `attrs["decimal"]` is the decimal mark, and `attrs["durations"]` lists the columns converted to seconds.
    """
    names = cells.columns.tolist()
    may_be_numeric = ~cells.columns.isin(list(nominal))
    is_declared_numeric = cells.columns.isin(list(numeric))
    plain_columns = PlainColumns(cells)
    parsed: dict[int, Any] = {}
    for indices, columns in plain_columns.iter_word_batches(may_be_numeric & ~is_declared_numeric):
        parsed.update(zip(indices, columns))

    marks = plain_columns.find_decimal_marks(may_be_numeric)
    parsers: dict[int, ColumnParser] = {}
    while True:
        # 1,234 is ambiguous; the file's other numbers resolve it, or else its separator.
        default_mark = next(iter(marks)) if len(marks) == 1 else "." if separator == "," else None
        number_batches = list(plain_columns.iter_number_batches(may_be_numeric, decimal or default_mark))
        handled = {*parsed, *parsers, *(index for indices, _ in number_batches for index in indices.tolist())}
        parsers |= {
            index: ColumnParser(cells.iloc[:, index]) for index in range(len(names)) if index not in handled
        }
        all_marks = marks.union(
            *(parser.decimal_marks for index, parser in parsers.items() if may_be_numeric[index])
        )
        if decimal or all_marks in (marks, {default_mark}):
            break
        marks = all_marks  # the first rows were not representative, so parse the plain columns again

    for index, parser in sorted(parsers.items()):
        try:
            if may_be_numeric[index]:
                parsed[index] = parser.parse_column(
                    is_declared_numeric[index], decimal, default_mark, separator
                )
            else:
                parsed[index] = parser.parse_categories(is_declared=True)
        except InputError:
            if names[index] not in lenient:
                raise
            parsed[index] = parser.parse_categories(is_declared=False)

    parts = [pd.DataFrame(values.T, columns=indices, copy=False) for indices, values in number_batches]
    if parsers:
        parts = [part.drop(columns=list(parsed.keys() & set(part.columns))) for part in parts]
    if parsed:
        parts.append(pd.DataFrame(dict(sorted(parsed.items())), copy=False))
    frame = pd.concat(parts, axis=1) if len(parts) > 1 else parts[0]
    if not frame.columns.is_monotonic_increasing:
        frame = frame.sort_index(axis=1)
    frame.index, frame.columns = cells.index, cells.columns
    frame.attrs["decimal"] = decimal or default_mark or "."
    frame.attrs["durations"] = [names[index] for index, parser in parsers.items() if parser.is_duration]
    return frame
