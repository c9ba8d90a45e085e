"""Writing columns of a user's table, with the cells as they were saved."""

import datetime
import io
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
lazy import xlsxwriter

from siftlab.core.errors import InputError
from siftlab.core.files import write_file_atomically
from siftlab.io.cells import Cells, format_cell
from siftlab.io.spreadsheet import escape_formulas
from siftlab.io.tables import find_column, parse_cells

OUTPUT_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".parquet")
_MAX_EXACT_INTEGER = 1e15  # a workbook keeps 15 digits, so longer integers, which are identifiers, stay text


def write_cells(
    cells: Cells,
    columns: list[str],
    path: Path,
    new_columns: Mapping[str, Any] | None = None,
    parsed_columns: Collection[str] | None = None,
) -> None:
    """Write `columns` and `new_columns`, which have a value for each row.

    In a format with types, the `parsed_columns` (by default all) become numbers and dates. Any other does so
    only if no cell changes by it.
    """
    frame, suffix = cells.frame[columns], path.suffix.lower()
    new_arrays = {name: pd.Series(values).array for name, values in (new_columns or {}).items()}
    new_frame = pd.DataFrame(new_arrays, frame.index)
    if conflicts := [name for name in new_frame if name in frame]:
        raise InputError(f"The file already has a column {conflicts[0]!r}; rename it.")
    if suffix in (".xlsx", ".parquet"):
        if cells.encoding or (cells.is_workbook and suffix == ".parquet"):
            frame = _convert_types(
                cells, columns, path, columns if parsed_columns is None else parsed_columns
            )
        frame = pd.concat([frame, new_frame], axis=1)
        write_file_atomically(path, _to_workbook(frame) if suffix == ".xlsx" else _to_parquet(frame))
        return
    if cells.is_workbook:
        frame = pd.DataFrame(_convert_integers(frame.to_numpy()), frame.index, frame.columns, dtype=object)
    # A text file's cells are written unchanged; those of any other format were never formulas.
    frame = pd.concat(
        [frame if cells.encoding else escape_formulas(frame), escape_formulas(new_frame)], axis=1
    )
    separator = "\t" if suffix == ".tsv" else cells.separator
    if suffix == ".csv" and separator == " ":
        separator = ","
    write_file_atomically(path, frame.to_csv(sep=separator, index=False))


def _convert_integers(rows: Any) -> list[list[Any]]:
    return [
        [int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row] for row in rows
    ]


def _convert_types(
    cells: Cells, columns: list[str], path: Path, parsed_columns: Collection[str]
) -> pd.DataFrame:
    """All columns are parsed, as each helps to determine the decimal mark."""
    nominal = [find_column(name, cells.frame) for name in cells.declared_nominal]
    parsed = parse_cells(path, cells, nominal, (), cells.declared_decimal, set(cells.frame))
    converted = {}
    for name in columns:
        column, saved = parsed[name], cells.frame[name]
        is_integer = column.dtype == "float" and (column.dropna() % 1 == 0).all()
        if (
            column.dtype == "category"
            or (is_integer and column.abs().max() >= _MAX_EXACT_INTEGER)
            or not (name in parsed_columns or _is_lossless(column, saved))
        ):
            converted[name] = saved.mask(saved == "")
        else:
            converted[name] = column.astype("Int64") if is_integer else column
    return pd.DataFrame(converted)


def _is_lossless(parsed: pd.Series, saved: pd.Series) -> bool:
    """Return whether each parsed value prints as its saved cell."""
    pairs = pd.DataFrame({"parsed": parsed, "saved": saved}).drop_duplicates("saved")
    for value, cell in zip(pairs["parsed"].tolist(), map(format_cell, pairs["saved"].tolist())):
        spellings = (
            [""] if pd.isna(value) else [format_cell(value), str(value), str(value).removesuffix(" 00:00:00")]
        )
        if cell not in spellings:
            return False
    return parsed.nunique(dropna=False) == len(pairs)


def _to_parquet(frame: pd.DataFrame) -> bytes:
    frame = frame.infer_objects()
    mixed_columns = [name for name in frame if pd.api.types.infer_dtype(frame[name]).startswith("mixed")]
    return frame.astype(dict.fromkeys(mixed_columns, "str")).to_parquet(index=False)


def _to_workbook(frame: pd.DataFrame) -> bytes:
    buffer = io.BytesIO()
    options = {"in_memory": True, "nan_inf_to_errors": True, "remove_timezone": True}
    with xlsxwriter.Workbook(buffer, options) as workbook:
        workbook.set_properties({"created": datetime.datetime(2000, 1, 1)})  # for reproducible bytes
        sheet = workbook.add_worksheet()
        date_format, datetime_format, duration_format = (
            workbook.add_format({"num_format": code})
            for code in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "[h]:mm:ss")
        )
        for column_index, (name, column) in enumerate(frame.items()):
            for row_index, cell in enumerate([name, *column.astype(object).mask(column.isna(), "")]):
                position = row_index, column_index
                if isinstance(cell, datetime.date):
                    has_time = isinstance(cell, datetime.datetime) and cell.time() != datetime.time()
                    status = sheet.write_datetime(
                        *position, cell, datetime_format if has_time else date_format
                    )
                elif isinstance(cell, datetime.time | datetime.timedelta):
                    status = sheet.write_datetime(*position, cell, duration_format)
                elif isinstance(cell, float | bool) or (
                    isinstance(cell, int) and abs(cell) < _MAX_EXACT_INTEGER
                ):
                    status = sheet.write(*position, cell)
                else:
                    status = sheet.write_string(*position, str(cell)) if str(cell) else 0
                if status:
                    raise InputError(
                        f"Column {name!r} does not fit a workbook, which holds 1,048,576 rows, "
                        "16,384 columns and 32,767 characters a cell. Write CSV or Parquet."
                    )
    return buffer.getvalue()
