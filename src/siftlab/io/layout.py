"""Locating the table among the rows of a text file or a sheet: its header, and the rows that are not data."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from siftlab.core.errors import InputError
from siftlab.io.cells import UNCOMPUTED, Cells, format_cell
from siftlab.io.spelling import MISSING, MISSING_NUMBER

NUMBER = re.compile(r"[-+]?[\d.,]*\d(e[-+]?\d+)?", re.IGNORECASE)
_SUMMARY_LABEL = re.compile(r"(grand )?(totals?|sum|mean|average|avg\.?)([ _]ranks?)?:?", re.IGNORECASE)
_NO_UNIT = re.compile(r"[-–—]*|\[.*\]|\(.*\)")  # what a row of units has in a column of any type
_UNIT = re.compile(r"([^\W\d]|[%‰°$€£¥]|1/|10\^).{0,19}")
_MAX_SAMPLE_ROWS = 200
_MAX_SAMPLE_CELLS = 4_000
_MIN_SAMPLE_ROWS = 4

type NumberedRow = tuple[int, list[Any]]


@dataclass
class Layout:
    """The header and the rows below it. Only `sample_rows` have been read so far."""

    header: list[Any]
    header_row: int
    n_title_rows: int
    sample_rows: list[NumberedRow]
    remaining_rows: Iterator[NumberedRow]
    repeated_header_rows: list[int] = field(default_factory=list)

    @classmethod
    def from_records(cls, records: Iterable[list[Any]], file_name: str) -> Self:
        rows = ((number, cells) for number, cells in enumerate(records, 1) if any(map(_strip_cell, cells)))
        sample, n_cells = [], 0
        for row in itertools.islice(rows, _MAX_SAMPLE_ROWS):
            sample.append(row)
            n_cells += min(count_filled(row[1]), _MAX_SAMPLE_CELLS // _MIN_SAMPLE_ROWS)
            if n_cells >= _MAX_SAMPLE_CELLS:
                break
        if not sample:
            raise InputError(f"{file_name} is empty.")
        header_index = _find_header_index(sample)
        header_row, header = sample[header_index]
        return cls(header, header_row, header_index, sample[header_index + 1 :], rows)

    def iter_rows(self) -> Iterator[NumberedRow]:
        """Yield the rows below the header, except those that repeat it."""
        for number, cells in itertools.chain(self.sample_rows, self.remaining_rows):
            if cells == self.header:
                self.repeated_header_rows.append(number)
            else:
                yield number, cells

    def to_object_frame(self) -> pd.DataFrame:
        rows = dict(self.iter_rows())
        n_columns = max(map(len, [self.header, *rows.values()]))
        values = np.full((len(rows), n_columns), "", object)
        for padded_row, cells in zip(values, rows.values()):
            padded_row[: len(cells)] = cells
        return pd.DataFrame(values, index=list(rows), dtype=object, copy=False)

    def to_cells(self, frame: pd.DataFrame, file_name: str, **metadata: Any) -> Cells:
        """Return the table, from a frame of the rows whose columns are numbered."""
        summary_rows = list(_iter_closing_summaries(frame, count_filled(self.header)))
        if len(frame) == len(summary_rows):
            raise InputError(f"{file_name} has a header and no rows.")
        frame = frame.iloc[: len(frame) - len(summary_rows)]
        last_row = frame.index[-1]
        n_repeated_headers = sum(number < last_row for number in self.repeated_header_rows)
        n_blank_rows = int(last_row - self.header_row - len(frame) - n_repeated_headers)
        unit_rows = [self.sample_rows[0][0]] if _starts_with_units(self.sample_rows) else []
        names = [" ".join(_strip_cell(cell).split()) for cell in self.header]
        return Cells(
            _name_columns(frame.iloc[len(unit_rows) :], names, self.header_row),
            skipped_rows=(*unit_rows, *self.repeated_header_rows, *summary_rows[::-1]),
            n_title_rows=self.n_title_rows,
            n_blank_rows=n_blank_rows,
            stored_names=dict(zip(names, map(format_cell, self.header))),
            **metadata,
        )


def count_filled(cells: list[Any]) -> int:
    return sum(map(bool, map(_strip_cell, cells)))


def _strip_cell(cell: Any) -> str:
    return cell.strip() if isinstance(cell, str) else format_cell(cell)


def _has_number(cells: Iterable[Any]) -> bool:
    return any(map(NUMBER.fullmatch, map(_strip_cell, cells)))


def _starts_with_digits(cells: list[Any]) -> bool:
    """Return whether all cells after the row label start with a decimal number, as "68.4 ± 7.1" does."""
    return all(re.match(r"[-+]?\d+[.,]\d", _strip_cell(cell)) for cell in cells[1:])


def _find_header_index(rows: list[NumberedRow]) -> int:
    """Find the first row that is not a title, a comment or a note such as `Exported:, 2024`."""
    fullest_row = max((cells for _, cells in reversed(rows[len(rows) // 2 :])), key=count_filled)
    width, has_numbers = count_filled(fullest_row), _has_number(fullest_row)
    for index, ((_, cells), (_, next_cells)) in enumerate(itertools.pairwise(rows)):
        is_comment = _strip_cell(cells[0]).startswith("# ") and not _has_number(next_cells)
        is_title = 2 * count_filled(cells) <= width and (_strip_cell(cells[0]) or width > 2)
        precedes_header = (
            has_numbers
            and not _has_number(next_cells)
            and count_filled(cells) < count_filled(next_cells) == width
            and not _starts_with_digits(next_cells)
        )
        if not (is_comment or is_title or precedes_header):
            return index
    return 0


def _starts_with_units(rows: list[NumberedRow]) -> bool:
    """Return whether the first row has a unit or a dash above numbers, and no value in any other column."""
    if len(rows) < 4 or _has_number(rows[0][1]):
        return False
    has_unit = False
    for first, *below in itertools.zip_longest(*(cells for _, cells in rows[:20]), fillvalue=""):
        text = _strip_cell(first)
        texts_below = [cell for cell in map(_strip_cell, below) if not MISSING.fullmatch(cell)]
        is_numeric = bool(texts_below) and all(re.match(r"[-+.]?\d", cell) for cell in texts_below)
        is_missing_marker = MISSING.fullmatch(text) or MISSING_NUMBER.fullmatch(text) or text == UNCOMPUTED
        if not _NO_UNIT.fullmatch(text) and not (
            is_numeric and _UNIT.fullmatch(text) and not is_missing_marker
        ):
            return False
        has_unit |= bool(text)
    return has_unit and _has_number(rows[1][1] + rows[2][1]) and count_filled(rows[1][1]) > 1


def _iter_closing_summaries(frame: pd.DataFrame, width: int) -> Iterator[int]:
    """Yield the numbers of the final rows that hold a total or a footnote, last first."""
    for number in frame.index[::-1]:
        cells = frame.loc[number].tolist()
        column, first_text = next((index, text) for index, text in enumerate(map(_strip_cell, cells)) if text)
        is_footnote = " " in first_text and count_filled(cells) == 1 < width - 1
        is_total = _SUMMARY_LABEL.fullmatch(first_text) and (frame[column] == cells[column]).sum() == 1
        if not (is_footnote or is_total):
            return
        yield number


def _name_columns(frame: pd.DataFrame, header: list[str], header_row: int) -> pd.DataFrame:
    if all(map(NUMBER.fullmatch, filter(None, header))):
        raise InputError(
            f"Row {header_row} holds only numbers; the table needs a header that names its columns."
        )
    names = {}
    for column in range(frame.shape[1]):
        if column < len(header) and header[column]:
            names[column] = header[column]
        elif column == 0 and frame[0].is_unique:  # pandas and R leave the row labels without a name
            names[column] = "row"
        elif (is_filled := frame[column].isin(list(filter(_strip_cell, frame[column].unique())))).any():
            raise InputError(
                f"Column {column + 1} has an empty header in row {header_row}, "
                f"but row {is_filled.idxmax()} holds '{frame[column][is_filled.idxmax()]}' there."
            )
    if duplicates := [name for name, count in Counter(names.values()).items() if count > 1]:
        raise InputError(f"The header {duplicates[0]!r} is repeated; give each column its own name.")
    frame = frame if len(names) == frame.shape[1] else frame[list(names)]
    return frame.set_axis(list(names.values()), axis=1)
