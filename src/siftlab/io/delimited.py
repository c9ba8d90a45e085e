"""Delimited text: separator detection, unclosed quotes, and R's conventions."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from siftlab.core.errors import InputError, SizeLimitError
from siftlab.io.cells import Cells
from siftlab.io.decoding import to_utf8
from siftlab.io.layout import NUMBER, Layout

MAX_FILE_ROWS = 20_000_000
_SEPARATORS = "\t;|,"  # a tie goes to the earlier one, since commas also stand inside numbers
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 200, 40_000
_MIN_ARROW_LINES = 600  # lines; with fewer, a column of Arrow's costs more to set up than it saves
_BLOCK_ROWS = 500  # rows whose cells are Python objects at one time; few enough for the CPU cache
_MAX_RESERVED_BYTES = 1 << 29
_EXCEL_HINT = re.compile(rb"\Asep=.")
_QUOTED_NAMES = re.compile(r'("[^"]*"[\t;|, ])+"[^"]*"\s*')


def read_delimited(content: bytes, name: str, encoding: str | None, max_rows: int) -> Cells:
    content, encoding = to_utf8(content, name, encoding)
    content = _EXCEL_HINT.sub(b"", content[:5]) + content[5:] if content.startswith(b"sep=") else content
    n_lines = content.count(b"\n") + (not content.endswith(b"\n"))
    if n_lines > max_rows:
        error_class = SizeLimitError if n_lines <= MAX_FILE_ROWS else InputError  # a sample would not help
        raise error_class(f"{name} has {n_lines:,} lines; at most {max_rows:,} are read.")
    sample = _sample_lines(content)
    separator = _detect_separator(sample)
    # R quotes all names and text, so there a bare NA is a missing cell and "NA" is a word.
    is_from_r = len(sample) > 1 and bool(_QUOTED_NAMES.fullmatch(sample[0])) and '"' in "".join(sample[1:])
    layout = Layout.from_records(_iter_records(content, separator, name, is_from_r), name)
    if (is_from_r or separator in "\t ") and _has_row_names(layout):
        layout.header = ["", *layout.header]
    if max(n_lines, content.count(b"\r") if n_lines < _MIN_ARROW_LINES else 0) < _MIN_ARROW_LINES:
        frame = layout.to_object_frame()
    elif (frame := _read_regular_rows(content, separator, layout, n_lines, is_from_r)) is None:
        frame = _read_ragged_rows(layout)
    return layout.to_cells(frame, name, separator=separator, encoding=encoding)


def _iter_lines(content: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")


def _sample_lines(content: bytes) -> list[str]:
    lines, size = [], 0
    for line in itertools.islice(filter(str.strip, _iter_lines(content)), _SAMPLE_LINES):
        lines.append(line)
        if (size := size + min(len(line), _SAMPLE_CHARACTERS // 4)) >= _SAMPLE_CHARACTERS:
            break
    return lines


def _detect_separator(sample: list[str]) -> str:
    def count_regular_rows(separator: str) -> int:
        widths = Counter[int]()
        try:
            rows = csv.reader((line for line in sample if separator in line), delimiter=separator)
            widths.update(len(row) for row in rows if len(row) > 1)
        except csv.Error:  # a cell too long: the wrong separator
            return 0
        return max(widths.values(), default=0)

    counts = {separator: count_regular_rows(separator) for separator in _SEPARATORS}
    best = max(counts, key=counts.__getitem__)
    if sample and re.match(r'"[^"]*" "', sample[0]):
        return " "
    # Spaces also stand inside text, so they count only where nothing else separates the columns.
    if (
        4 * sum(best in line for line in sample)
        < len(sample)
        < 2 * sum(" " in line.strip() for line in sample)
    ):
        return " "
    return best if counts[best] else ","


def _iter_records(content: bytes, separator: str, name: str, is_from_r: bool) -> Iterator[list[str]]:
    lines = list[str]()  # of the current record
    bare_na = re.compile(rf'("[^"]*(?:"|$))|(?<![^{separator}])NA(?![^{separator}\r\n])')

    def iter_source_lines() -> Iterator[str]:
        for line in _iter_lines(content):
            if is_from_r and "NA" in line and not lines:
                line = bare_na.sub(lambda match: match[1] or '""', line)
            lines.append(line.rstrip() + "\n" if separator == " " else line)
            yield lines[-1]
        lines.append("")  # so that a quote which is open on the last line shows, too

    previous, line_number = list[str](), 1
    try:
        for row in csv.reader(iter_source_lines(), delimiter=separator, skipinitialspace=True):
            if len(lines) > 1 and _has_unclosed_quote(lines, separator, previous):
                raise csv.Error
            previous = row or previous
            line_number += len(lines)
            lines.clear()
            yield row
    except csv.Error:
        raise InputError(
            f"Line {line_number} of {name} has a quote that is never closed, or only in a later row. "
            'Remove it, or write it as "" inside a quoted cell.'
        ) from None


def _has_unclosed_quote(lines: list[str], separator: str, previous: list[str]) -> bool:
    """Return whether a multi-line record comes from a stray quote, not from a cell with line breaks."""
    try:
        next(csv.reader(_strip_padding(lines, separator), delimiter=separator, strict=True))
    except csv.Error:
        return True
    numeric = [index for index, cell in enumerate(previous) if NUMBER.fullmatch(cell.strip())]
    rows = [line.split(separator) for line in lines if line.strip()]
    is_row_like = [
        len(row) == len(previous) > 1
        and (not numeric or any(NUMBER.fullmatch(row[index].strip(' "\r\n')) for index in numeric))
        for row in rows
    ]
    return lines[0].count(separator) >= len(previous) - 1 and 2 * sum(is_row_like[1:]) > len(is_row_like[1:])


def _strip_padding(lines: list[str], separator: str) -> Iterable[str]:
    return lines if separator == " " else (re.sub(' *" *', '"', line) for line in lines)


def _has_row_names(layout: Layout) -> bool:
    """R's `write.table` gives the column of row names no name in the header."""
    rows = [cells for _, cells in layout.sample_rows]
    return (
        {len(cells) for cells in rows} == {len(layout.header) + 1}
        and any(cells[-1].strip() for cells in rows)
        and len({cells[0] for cells in rows}) == len(rows)
        and not any(re.fullmatch(r"-?\d*[.,]\d+", cells[0]) for cells in rows)
    )


def _read_regular_rows(
    content: bytes, separator: str, layout: Layout, n_lines: int, is_from_r: bool
) -> pd.DataFrame | None:
    """Read the rows with Arrow's much faster reader, if each is one line of the header's width."""
    if separator == " " or (b'"' in content and f'{separator} "'.encode() in content):
        return None
    title_lines = itertools.islice(_iter_lines(content), layout.header_row)
    if any(line.count('"') % 2 for line in title_lines):  # Arrow skips lines, not rows
        return None
    names = list(map(str, range(len(layout.header))))
    # Arrow reserves a block's size for each text column, so a wide table gets small, compacted blocks.
    block_size = min(max(_MAX_RESERVED_BYTES // len(names), 1 << 16), 1 << 24)
    try:
        reader = pa.csv.open_csv(
            pa.BufferReader(content),
            pa.csv.ReadOptions(
                use_threads=False, block_size=block_size, skip_rows=layout.header_row, column_names=names
            ),
            pa.csv.ParseOptions(
                delimiter=separator, newlines_in_values=b'"' in content, ignore_empty_lines=False
            ),
            pa.csv.ConvertOptions(
                check_utf8=False,
                column_types=dict.fromkeys(names, pa.large_string()),
                null_values=["NA"],
                strings_can_be_null=is_from_r,
                quoted_strings_can_be_null=False,
            ),
        )
        table = pa.Table.from_batches([pa.concat_batches([batch]) for batch in reader], reader.schema)
    except pa.ArrowInvalid:
        return None
    if layout.header_row + len(table) != n_lines:
        return None
    columns = [column.fill_null("") if column.null_count else column for column in table.columns]
    numbers = np.arange(len(table)) + layout.header_row + 1
    repeats = _find_matching_rows(columns, layout.header)
    layout.repeated_header_rows += numbers[repeats].tolist()
    frame = _to_frame(columns, numbers)
    dropped_rows = np.concatenate([repeats, _find_matching_rows(columns, [""] * len(names))])
    return frame.drop(index=numbers[dropped_rows]) if dropped_rows.size else frame


def _find_matching_rows(columns: list[pa.ChunkedArray], texts: list[str]) -> np.ndarray:
    rows = np.arange(len(columns[0]))
    for column, text in zip(columns, texts):
        cells = column if len(rows) == len(column) else column.take(rows)
        rows = rows[pc.equal(pc.utf8_trim_whitespace(cells), text.strip()).to_numpy()]
        if not rows.size:
            break
    return rows


def _read_ragged_rows(layout: Layout) -> pd.DataFrame:
    # The header goes in too, so that a column which no other row reaches is still there.
    rows = itertools.chain([(layout.header_row, layout.header)], layout.iter_rows())
    numbers, blocks = list[int](), []
    while block := dict(itertools.islice(rows, _BLOCK_ROWS)):
        numbers += block
        columns = enumerate(itertools.zip_longest(*block.values()))
        blocks.append(pa.table({str(index): pa.array(cells, pa.large_string()) for index, cells in columns}))
    table = pa.concat_tables(blocks, promote_options="default")
    return _to_frame([column[1:].fill_null("") for column in table.columns], np.array(numbers[1:]))


def _to_frame(columns: list[pa.ChunkedArray], numbers: np.ndarray) -> pd.DataFrame:
    text = pd.StringDtype("pyarrow", np.nan)
    arrays = {index: pd.arrays.ArrowStringArray(column, dtype=text) for index, column in enumerate(columns)}
    return pd.DataFrame(arrays, index=numbers, copy=False)
