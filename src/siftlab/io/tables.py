"""Reading a user's file: its cells as saved, and their types."""

import difflib
import io
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import infer_dtype

from siftlab.core.errors import InputError
from siftlab.io.arff import parse_arff
from siftlab.io.cells import UNCOMPUTED, Cells, format_cell
from siftlab.io.column_types import parse_columns
from siftlab.io.decoding import read_decompressed, to_utf8
from siftlab.io.delimited import MAX_FILE_ROWS, read_delimited
from siftlab.io.mat import parse_mat
lazy from siftlab.io.statistical_formats import read_statistical_file
lazy from siftlab.io.workbook import read_workbook

_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_STATISTICAL_SUFFIXES = (".dta", ".sav", ".zsav", ".por", ".sas7bdat", ".xpt")
_UNSUPPORTED_SUFFIXES = (".numbers", ".rds", ".rdata", ".rda", ".json")


def read_table(
    path: str | Path,
    *,
    nominal: Sequence[str] = (),
    numeric: Sequence[str] = (),
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a file as people save it, or raise an error that names what is unclear.

    Parameters
    ----------
    path : str or Path
        A CSV, TSV, Excel, Parquet, ARFF, MATLAB, Stata, SPSS or SAS file, which may be compressed.
    nominal : sequence of str
        Columns to read as categories.
    numeric : sequence of str
        Columns to read as numbers or dates. Stray text in them is missing.
    decimal : {".", ","}, optional
        The decimal mark, for a file whose numbers leave it open.
    sheet : str, optional
        The sheet of a workbook that holds several tables.
    encoding : str, optional
        The encoding of a text file. By default it is detected.

    Returns
    -------
    DataFrame
        Numbers as floats, dates as datetimes and the rest categorical.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from siftlab.data import read_table
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     path = pathlib.Path(directory, "doses.csv")
    ...     _ = path.write_text("dose;town\\n1,5;Bern\\nn/a;Graz\\n")
    ...     read_table(path).dose.tolist()
    [1.5, nan]
    """
    frame = parse_cells(Path(path), read_cells(Path(path), sheet, encoding), nominal, numeric, decimal)
    frame.attrs = {}
    return frame.reset_index(drop=True)


def read_cells(
    path: Path, sheet: str | None = None, encoding: str | None = None, max_rows: int = MAX_FILE_ROWS
) -> Cells:
    """Return the file's cells, unchanged."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    content, suffix = read_decompressed(path)
    metadata: dict[str, Any] = {}
    if suffix in _UNSUPPORTED_SUFFIXES:
        raise InputError(f"{path.name} is in a format that siftlab does not read. Save it as xlsx or CSV.")
    if suffix in _WORKBOOK_SUFFIXES:
        return read_workbook(content, path.name, suffix, sheet)
    if suffix in _STATISTICAL_SUFFIXES:
        frame, stored_codes, partly_labelled = read_statistical_file(content, path, suffix, encoding)
        metadata["stored_codes"] = {
            name: codes.set_axis(codes.index + 1) for name, codes in stored_codes.items()
        }
        if partly_labelled:
            names = ", ".join(partly_labelled)
            metadata["notes"] = (f"only some values have labels, so numbers are kept, in {names}",)
    elif suffix == ".mat":
        X, Y, _ = parse_mat(content)
        frame = pd.concat([X, Y], axis=1)
        metadata["targets"] = tuple(Y)
    elif suffix == ".arff":
        text, encoding_description = to_utf8(content, path.name, encoding)
        metadata["relation"], frame = parse_arff(text.decode())
        metadata["notes"] = (encoding_description,)
    elif suffix in (".parquet", ".pq"):
        try:
            frame = pd.read_parquet(io.BytesIO(content))
        except pa.ArrowException, OSError:
            raise InputError(f"{path.name} is not a valid Parquet file.") from None
        frame = frame.reset_index(drop=not any(frame.index.names)).rename(columns=str)
        frame.attrs = {}
    else:
        return read_delimited(content, path.name, encoding, max_rows)
    if frame.empty:
        raise InputError(f"{path.name} has no rows.")
    return Cells(frame.set_axis(range(1, len(frame) + 1)), has_types=True, **metadata)


def parse_cells(
    path: Path,
    cells: Cells,
    nominal: Sequence[str] = (),
    numeric: Sequence[str] = (),
    decimal: str | None = None,
    lenient: Collection[str] = (),
) -> pd.DataFrame:
    """Return the cells as numbers, dates and categories. An ambiguous `lenient` column raises no error."""
    frame = cells.frame
    nominal, numeric = ([find_column(name, frame.columns) for name in names] for names in (nominal, numeric))
    if conflicts := set(nominal) & set(numeric):
        raise InputError(f"Column {conflicts.pop()!r} is declared both nominal and numeric.")
    if not cells.has_types:
        check_computed(path, cells, (name for name in frame if name not in lenient))
        return parse_columns(frame, nominal, numeric, decimal, cells.separator, lenient)
    is_number = np.array([dtype.kind in "iuf" for dtype in frame.dtypes]) & ~frame.columns.isin(nominal)
    numbers = frame.loc[:, is_number]
    typed_columns, text_columns = {}, {}
    for name, column in frame.loc[:, ~is_number].items():
        if column.dtype == "category" and name not in numeric:
            typed_columns[name] = column
        elif column.dtype.kind == "M" and name not in nominal:
            typed_columns[name] = pd.to_datetime(column, utc=True).dt.tz_localize(None).astype("M8[us]")
        elif column.dtype.kind == "m" and name not in nominal:
            typed_columns[name] = column.dt.total_seconds()
        elif name not in nominal and infer_dtype(column) == "decimal":
            typed_columns[name] = column.astype(float)
        else:
            text_columns[name] = (
                column.astype(object).map(format_cell, na_action="ignore").fillna("").astype("str")
            )
    parts = [
        pd.DataFrame(numbers.to_numpy(float, na_value=np.nan), frame.index, numbers.columns),
        pd.DataFrame(typed_columns, frame.index),
    ]
    if text_columns:
        parts.append(parse_columns(pd.DataFrame(text_columns), nominal, numeric, decimal, ",", lenient))
    parsed = pd.concat(parts, axis=1)[frame.columns]
    durations = [name for name, dtype in frame.dtypes.items() if dtype.kind == "m" and name not in nominal]
    parsed.attrs = {"durations": durations + parts[-1].attrs.get("durations", [])}
    return parsed


def check_computed(path: Path, cells: Cells, names: Iterable[str]) -> None:
    if not cells.is_workbook:
        return
    frame = cells.frame[list(names)]
    rows, columns = (frame.to_numpy() == UNCOMPUTED).nonzero()
    if rows.size:
        raise InputError(
            f"Column {frame.columns[columns[0]]!r}, row {frame.index[rows[0]]}, holds a formula with no "
            f"stored value. Open {path.name} in a spreadsheet and save it, which computes its formulas."
        )


def find_column(name: str, columns: Iterable[str], what: str = "column") -> str:
    """Return the column of this name, in any letter case and spacing."""
    columns = list(columns)
    if name in columns:
        return name
    matches = [column for column in columns if _normalize_name(column) == _normalize_name(name)]
    if len(matches) == 1:
        return matches[0]
    suggestions = matches or difflib.get_close_matches(name, columns) or columns[:12]
    raise InputError(f"There is no {what} {name!r}. Is it one of {', '.join(map(repr, suggestions))}?")


def _normalize_name(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).replace("_", " ").casefold().split())
