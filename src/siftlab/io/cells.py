"""The cells of a file as they were saved, with a summary of how they were parsed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

UNCOMPUTED = "#NO STORED VALUE"  # stands for a formula whose result the workbook does not store
_SEPARATOR_NAMES = {"\t": "tab", " ": "space"}
_MAX_LISTED_ROWS = 5


@dataclass(frozen=True)
class Cells:
    """`frame` is indexed by row number in the file, and its column names have normalized whitespace."""

    frame: pd.DataFrame
    separator: str = ","
    encoding: str | None = None  # of a delimited file
    has_types: bool = False  # whether the format declares its column types
    relation: str | None = None  # an ARFF file's name for the table
    targets: tuple[str, ...] = ()  # if the format declares them
    skipped_rows: tuple[int, ...] = ()  # below the header: units, totals, footnotes and repeated headers
    n_title_rows: int = 0
    n_blank_rows: int = 0
    notes: tuple[str, ...] = ()
    stored_names: dict[str, str] = field(default_factory=dict)  # the file's header text, by column name
    stored_codes: dict[str, pd.Series] = field(default_factory=dict)  # of the columns with value labels
    declared_nominal: Sequence[str] = ()  # the user's options, which apply when the cells are written too
    declared_decimal: str | None = None

    @property
    def is_workbook(self) -> bool:
        return not (self.encoding or self.has_types)

    def summarize_parse(
        self, path: Path, shape: str, omitted: Sequence[str], decimal: str | None = None
    ) -> str:
        """Return one line that says how the file was read, and what was left out."""
        parts = [shape]
        if self.encoding:
            separator = _SEPARATOR_NAMES.get(self.separator, repr(self.separator))
            parts.append(
                f"{self.encoding}, separator {separator}, decimal {'comma' if decimal == ',' else 'point'}"
            )
        omitted = [*omitted]
        omitted += [
            f"row {number} (units, a total, note or header)"
            for number in self.skipped_rows[:_MAX_LISTED_ROWS]
        ]
        counts = {
            "more with a total, note or header": len(self.skipped_rows[_MAX_LISTED_ROWS:]),
            "above the header": self.n_title_rows,
            "with no cells": self.n_blank_rows,
        }
        omitted += [f"{format_row_count(count)} {reason}" for reason, count in counts.items() if count]
        parts += [*self.notes, f"left out: {', '.join(omitted) or 'nothing'}"]
        return f"Read {path.name}: {'; '.join(parts)}."


def format_row_count(count: int) -> str:
    return f"{count:,} row{'' if count == 1 else 's'}"


def format_cell(value: object) -> str:
    """Return a value as people write it: 3, not 3.0."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
