"""A table of numbers with its display formats. The renderers turn it into text."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from siftlab.reporting.formats import INTEGER, MISSING_TEXT, NumberFormat
from siftlab.stats.ties import snap_ties


class Mark(Enum):
    """An annotation of one cell: the displayed symbol, and the text that CSV has in its place."""

    SUBJECT_BETTER = "•", "subject better"
    SUBJECT_WORSE = "◦", "subject worse"
    DIFFERS = "*", "differs"

    def __init__(self, symbol: str, description: str) -> None:
        self.symbol = symbol
        self.description = description


@dataclass(frozen=True)
class FooterRow:
    """A summary row, such as mean ranks. CSV omits it, because its unit is not that of the columns."""

    label: str
    values: Mapping[Any, Any]  # by column label
    number_format: NumberFormat = INTEGER


@dataclass(frozen=True)
class Table:
    """A table whose cells are numbers, booleans or text.

    Attributes
    ----------
    name : str
        The file stem. A name such as "table3" denotes the paper's table of that number.
    title : str
    values : DataFrame
        The cells, with unique column labels. The index levels are the leading columns.
    formats : NumberFormat or mapping of column label to NumberFormat
        A column without a format gets 0 digits if its dtype is integer, and otherwise 4.
    std, lower, upper, marks, bold : DataFrame, optional
        Per-cell annotations, aligned with `values` by label: a standard deviation, the bounds of an
        interval, a `Mark`, and whether the cell is bold. They may lack rows and columns.
    footer : sequence of FooterRow
    note : str
        Text below the table.
    protocol : str, optional
        The evaluation protocol of the numbers, which every format states.
    headline : bool
        Whether the report shows the table expanded, and docs/findings.md includes it.
    dataset : str, optional
        The data set in whose section the report shows the table.
    key_column : column label, optional
        The column that holds the answer. On a narrow screen each row becomes a block that starts with it.
    related : mapping of exhibit name to link text
        Other exhibits of the study that the report links to.
    """

    name: str
    title: str
    values: pd.DataFrame
    formats: NumberFormat | Mapping[Any, NumberFormat] = field(default_factory=dict)
    std: pd.DataFrame | None = None
    lower: pd.DataFrame | None = None
    upper: pd.DataFrame | None = None
    marks: pd.DataFrame | None = None
    bold: pd.DataFrame | None = None
    footer: Sequence[FooterRow] = ()
    note: str = ""
    protocol: str | None = None
    headline: bool = False
    dataset: str | None = None
    key_column: Hashable | None = None
    related: Mapping[str, str] = field(default_factory=dict)

    def get_format(self, column: Hashable) -> NumberFormat:
        if isinstance(self.formats, NumberFormat):
            return self.formats
        default = INTEGER if self.values[column].dtype.kind in "iu" else NumberFormat()
        return self.formats.get(column, default)

    def get_annotations(self, annotations: pd.DataFrame | None, column: Hashable) -> list[Any]:
        """Return one entry of `annotations` for each row, or None where it has none."""
        if annotations is None or column not in annotations:
            return [None] * len(self.values)
        aligned = annotations[column].reindex(self.values.index)
        return [None if pd.isna(entry) else entry for entry in aligned]

    def is_numeric(self, column: Hashable) -> bool:
        present = self.values[column].dropna()
        return len(present) > 0 and all(map(is_number, present))

    @property
    def index_names(self) -> list[str]:
        return [str(name or "") for name in self.values.index.names]

    @property
    def row_labels(self) -> list[list[str]]:
        """For each row, its label in each index level."""
        return [[str(label) for label in row] for row in self.values.index.to_frame().to_numpy(object)]


@dataclass(frozen=True)
class Cell:
    """The display text of one cell. `spread` is its standard deviation or interval."""

    value: str
    spread: str = ""
    symbol: str = ""
    bold: bool = False

    @property
    def text(self) -> str:
        return " ".join(filter(None, [self.value, self.spread, self.symbol]))


@dataclass(frozen=True)
class CellGrid:
    """A table as display text, with the row labels in the first `n_label_columns` columns."""

    header: list[str]
    body: list[list[Cell]]
    footer: list[list[Cell]]
    is_numeric: list[bool]  # for each column
    n_label_columns: int

    @property
    def rows(self) -> list[list[Cell]]:
        return self.body + self.footer


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def format_value(value: Any, number_format: NumberFormat) -> str:
    if pd.isna(value):
        return MISSING_TEXT
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    return number_format.format_number(value) if is_number(value) else str(value)


def format_column_label(column: Hashable) -> str:
    return " ".join(map(str, column)) if isinstance(column, tuple) else str(column)


def format_cells(table: Table) -> CellGrid:
    """Apply the table's formats, for the renderers that people read."""
    columns = list(table.values.columns)
    n_label_columns = table.values.index.nlevels
    body = [[Cell(label) for label in labels] for labels in table.row_labels]
    for column in columns:
        for row, cell in zip(body, _format_column(table, column)):
            row.append(cell)
    footer = []
    for summary in table.footer:
        labels = [summary.label] + [""] * (n_label_columns - 1)
        texts = [format_value(summary.values.get(column, ""), summary.number_format) for column in columns]
        footer.append([Cell(text) for text in labels + texts])
    header = table.index_names + [format_column_label(column) for column in columns]
    is_numeric = [False] * n_label_columns + [table.is_numeric(column) for column in columns]
    return CellGrid(header, body, footer, is_numeric, n_label_columns)


def _format_column(table: Table, column: Hashable) -> list[Cell]:
    number_format = table.get_format(column)
    format_number = number_format.format_number
    annotations = [
        table.get_annotations(frame, column)
        for frame in (table.std, table.lower, table.upper, table.marks, table.bold)
    ]
    cells = []
    for value, std, lower, upper, mark, bold in zip(table.values[column], *annotations):
        spread = ""
        if std is not None:
            spread = f"± {format_number(std).removeprefix('+')}"
        elif lower is not None and upper is not None:
            spread = f"({format_number(lower)} to {format_number(upper)})"
        cells.append(
            Cell(format_value(value, number_format), spread, mark.symbol if mark else "", bool(bold))
        )
    return cells


def find_row_best(values: pd.DataFrame, higher_is_better: bool = True) -> pd.DataFrame:
    """Return a mask of each row's best values. Values that differ only by rounding error tie."""
    tied = values.apply(snap_ties, axis=1, raw=True) if values.size else values
    best = tied.max(axis=1) if higher_is_better else tied.min(axis=1)
    return tied.eq(best, axis=0)


def append_mean_row(values: pd.DataFrame, label: str = "Mean") -> pd.DataFrame:
    """Append the column means over the rows that have no missing value."""
    means = values.dropna().mean().to_frame(label).T
    return pd.concat([values, means]).rename_axis(index=values.index.name)
