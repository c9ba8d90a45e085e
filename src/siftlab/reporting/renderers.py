"""Render a `Table` as plain text, Markdown or CSV. LaTeX is in `latex`, and HTML in `pages`."""

import re
from collections.abc import Hashable, Iterator

import pandas as pd

from siftlab.io.spreadsheet import to_csv
from siftlab.reporting.protocols import describe_protocol
from siftlab.reporting.table import Table, format_cells, format_column_label, format_value, is_number

# Suffixes of the CSV columns that hold a column's annotations.
STD_SUFFIX = " sd"
LOWER_SUFFIX = " low"
UPPER_SUFFIX = " high"
MARK_SUFFIX = " mark"
PROTOCOL_COLUMN = "protocol"


def render_text(table: Table) -> str:
    """Return the title, left-aligned columns and the note, for a terminal."""
    grid = format_cells(table)
    rows = [grid.header, *([cell.text for cell in row] for row in grid.rows)]
    widths = [max(map(len, column)) for column in zip(*rows)]
    lines = [table.title]
    for row in rows:
        padded = [text.ljust(width) for text, width in zip(row, widths)]
        lines.append(f"  {'  '.join(padded)}".rstrip())
    lines.append(table.note)
    if table.protocol:
        lines.append(f"{describe_protocol(table.protocol)}.")
    return "\n".join(filter(None, lines))


def escape_markdown(text: object) -> str:
    return re.sub(r"[\\`*_\[\]<>|$&~]", r"\\\g<0>", " ".join(str(text).split()))


def render_markdown(table: Table) -> str:
    """Return a pipe table, followed by a line that states the protocol."""
    grid = format_cells(table)
    rows = [
        [escape_markdown(label) for label in grid.header],
        ["--:" if is_numeric else "---" for is_numeric in grid.is_numeric],
    ]
    for row in grid.rows:
        rows.append([("**{}**" if cell.bold else "{}").format(escape_markdown(cell.text)) for cell in row])
    markdown = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    return f"{markdown}\n{describe_protocol(table.protocol)}.\n" if table.protocol else markdown


def render_csv(table: Table) -> str:
    """Return one number in each cell. Annotations and the protocol get separate columns."""
    columns = [
        pd.Series([labels[level] for labels in table.row_labels], name=name, dtype="str")
        for level, name in enumerate(table.index_names)
    ]
    for column in table.values:
        columns += [pd.Series(texts, name=name, dtype="str") for name, texts in _split_column(table, column)]
    if table.protocol:
        columns.append(pd.Series([table.protocol] * len(table.values), name=PROTOCOL_COLUMN, dtype="str"))
    return to_csv(pd.concat(columns, axis=1))


def _split_column(table: Table, column: Hashable) -> Iterator[tuple[str, list[str]]]:
    """Yield the header and cells of the CSV column for the values, and of one for each annotation."""
    number_format = table.get_format(column)
    name = format_column_label(column)
    unit = f" ({number_format.unit})" if number_format.unit and table.is_numeric(column) else ""
    texts = []
    for value in table.values[column]:
        if pd.isna(value) or is_number(value):
            texts.append(number_format.format_csv_number(value))
        else:
            texts.append(format_value(value, number_format))
    yield name + unit, texts
    for suffix, frame in ((STD_SUFFIX, table.std), (LOWER_SUFFIX, table.lower), (UPPER_SUFFIX, table.upper)):
        numbers = table.get_annotations(frame, column)
        if any(number is not None for number in numbers):
            yield name + suffix, [number_format.format_csv_number(number) for number in numbers]
    marks = table.get_annotations(table.marks, column)
    if any(marks):
        yield name + MARK_SUFFIX, [mark.description if mark else "" for mark in marks]
