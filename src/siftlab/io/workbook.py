"""Excel and OpenDocument workbooks: which sheet holds the table, merged cells, and formulas with no value."""

import io
import re
import zipfile
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
lazy import openpyxl

from siftlab.core.errors import InputError
from siftlab.io.cells import UNCOMPUTED, Cells
from siftlab.io.layout import Layout, count_filled

# A formula whose result is the empty text is marked t="str", and is not among these.
_FORMULA_CELL = re.compile(
    rb'<c r="([A-Z]+\d+)"(?![^>]*t="str")[^>]*><f(?:[^>]*/>|[^>]*>[^<]*</f>)(?:<v ?/>|<v>([^<]*)</v>)?</c>'
)


def read_workbook(content: bytes, name: str, suffix: str, sheet: str | None = None) -> Cells:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        title, rows = _find_table_sheet(workbook, name, sheet)
        merged = (
            []
            if suffix == ".ods"
            else workbook.get_sheet_by_name(title, load_merged_cells=True).merged_cell_ranges
        )
    except CalamineError as error:
        raise InputError(f"{name} is not a workbook that can be opened ({error}).") from None
    if suffix in (".xlsx", ".xlsm") and zipfile.is_zipfile(io.BytesIO(content)):
        for row, column in _find_uncomputed_cells(content, title):
            rows += [[] for _ in range(row + 1 - len(rows))]
            rows[row] += [""] * (column + 1 - len(rows[row]))
            rows[row][column] = UNCOMPUTED
    for (top, column), (bottom, _) in merged:
        for cells in rows[top + 1 : bottom + 1]:
            if column < min(len(cells), len(rows[top])):
                cells[column] = rows[top][column]
    layout = Layout.from_records(rows, name)
    return layout.to_cells(layout.to_object_frame(), name)


def _find_table_sheet(
    workbook: CalamineWorkbook, name: str, requested_sheet: str | None
) -> tuple[str, list[list[Any]]]:
    sheets = {
        sheet.name: workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
            skip_empty_area=False
        )
        for sheet in workbook.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
        and (
            sheet.name.casefold() == requested_sheet.casefold()
            if requested_sheet
            else sheet.visible == SheetVisibleEnum.Visible
        )
    }
    # A cover or notes sheet has hardly a row of two cells.
    tables = [
        title for title, rows in sheets.items() if sum(count_filled(row[:50]) > 1 for row in rows[:500]) > 2
    ]
    tables = tables or list(sheets)
    if len(tables) != 1:
        raise InputError(
            f"Name the sheet of {name} to read (--sheet): {', '.join(tables or workbook.sheet_names)}."
        )
    return tables[0], sheets[tables[0]]


def _find_uncomputed_cells(content: bytes, title: str) -> list[tuple[int, int]]:
    """Return the row and column of each formula that no spreadsheet has computed."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        sheets = (archive.read(part) for part in archive.namelist() if part.startswith("xl/worksheets/"))
        formulas = [formula for xml in sheets if b"<f" in xml for formula in _FORMULA_CELL.findall(xml)]
        needs_calculation = bool(formulas) and b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
    # XlsxWriter stores 0 as the result of every formula, and asks for a calculation on load.
    has_placeholders = needs_calculation and all(value in (b"", b"0") for _, value in formulas)
    addresses = {address.decode() for address, value in formulas if has_placeholders or not value}
    if not addresses:
        return []
    sheet = openpyxl.load_workbook(io.BytesIO(content))[title]
    return [
        (cell.row - 1, cell.column - 1) for address in addresses if (cell := sheet[address]).data_type == "f"
    ]
