import datetime
import gzip
import zipfile
from compression import zstd
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter
from pandas.testing import assert_frame_equal
from scipy.io import savemat
from scipy.sparse import csc_array

from siftlab.core.errors import InputError
from siftlab.data import read_multilabel, read_table
from siftlab.io.tables import read_cells
from siftlab.io.user_table import read_user_table
from siftlab.io.writing import write_cells

TABLE = pd.DataFrame({"x": [0, 1.5, np.nan], "y": pd.Categorical(["a", "b", "a"])})


def write_workbook(path, rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(path)
    return path


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zip"])
def test_compressed_files(tmp_path, suffix):
    path = tmp_path / f"t.csv.{suffix}"
    TABLE.to_csv(path, index=False)
    assert_frame_equal(read_table(path), TABLE)
    path.write_bytes(path.read_bytes()[:-12])
    with pytest.raises(InputError, match="cannot be unpacked"):
        read_table(path)


def test_zip_ignores_macos_metadata(tmp_path):
    with zipfile.ZipFile(tmp_path / "t.zip", "w") as archive:
        archive.writestr("__MACOSX/._t.parquet", "")
        archive.writestr("t.parquet", TABLE.to_parquet())
    assert_frame_equal(read_table(tmp_path / "t.zip"), TABLE)
    with zipfile.ZipFile(tmp_path / "t.zip", "a") as archive:
        archive.writestr("other.csv", "")
    with pytest.raises(InputError, match="holds 2 files"):
        read_table(tmp_path / "t.zip")


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods", "mat", "dta", "sav", "sas7bdat", "xpt", "parquet"])
def test_content_that_contradicts_the_suffix_raises(save_file, suffix):
    with pytest.raises(InputError):
        read_table(save_file("x,y\n1,2\n" * 30, f"t.{suffix}"))


def test_mat_file_declares_its_target(tmp_path):
    X, path = np.arange(8).reshape(4, 2) % 3, tmp_path / "t.mat"
    savemat(path, {"X": csc_array(X), "Y": [1, -1, 1, -1]})
    data = read_user_table(path).data
    np.testing.assert_array_equal(data.X, X)
    assert data.y.tolist() == ["1", "-1", "1", "-1"]
    savemat(path, {"X": X, "Y": [[1, -1, 1, -1], [1, 1, -1, -1]]})
    assert read_user_table(path).data.y.equals(read_multilabel(path)[1])
    assert read_multilabel(path)[1].label2.tolist() == [1, 1, 0, 0]
    savemat(path, {"A": X})
    with pytest.raises(InputError, match="needs numeric arrays X and Y"):
        read_table(path)


@pytest.mark.parametrize("suffix", ["dta", "sav"])
def test_value_labels_name_the_categories(tmp_path, suffix):
    frame = TABLE.assign(y=[1, 2, 1], age=[30, 99, 41], day=datetime.date(2020, 5, 17))
    labels, path = {"y": {1: "a", 2: "b"}, "age": {99: "refused"}}, tmp_path / f"t.{suffix}"
    getattr(pyreadstat, f"write_{suffix}")(frame, path, variable_value_labels=labels)
    table = read_table(path)
    assert_frame_equal(table[["x", "y"]], TABLE)
    assert (table.age.tolist(), table.day[0]) == ([30, 99, 41], pd.Timestamp("2020-05-17"))
    assert "so numbers are kept, in age" in read_user_table(path, ["y"]).summary


def test_sas_transport_files_keep_their_zeros(tmp_path):
    pyreadstat.write_xport(TABLE.astype({"y": object}), tmp_path / "t.xpt")
    assert_frame_equal(read_table(tmp_path / "t.xpt"), TABLE, check_exact=True)


def test_workbook_expands_vertically_merged_cells(tmp_path):
    def merge_cells(sheet):
        sheet.merge_cells("A2:A4")
        sheet["XFD2"].number_format = "0.00"

    path = write_workbook(
        tmp_path / "t.xlsx", [["y", 2020], ["a", 1], [None, 2], [None, 3], ["b", 4]], merge_cells
    )
    assert read_table(path).to_dict("list") == {"y": ["a", "a", "a", "b"], "2020": [1, 2, 3, 4]}


def test_formulas_with_no_stored_value_are_named(tmp_path):
    path = write_workbook(tmp_path / "t.xlsx", [["x", "y", "twice"], [1, "a", "=A2*2"], [2, "b", "=A3*2"]])
    for target in ("y", "twice"):
        with pytest.raises(InputError, match="'twice', row 2, holds a formula with no stored value"):
            read_user_table(path, [target])
    assert list(read_user_table(path, ["y"], ignore=["twice"]).data.X) == ["x"]


def test_write_cells_preserves_types(save_file, tmp_path):
    text = "zip;pay;=a;day;card\n007;2.529;=1+1;31.12.2020;1234567890123456789\n12;NA;b\x01;;1\n"
    cells = replace(read_cells(save_file(text)), declared_decimal=",")
    for suffix in ("xlsx", "parquet", "csv"):
        write_cells(cells, list(cells.frame), tmp_path / f"o.{suffix}", {"rule": pd.array([1, None])})
    sheet = openpyxl.load_workbook(tmp_path / "o.xlsx").active
    first = ["007", 2529, "=1+1", datetime.datetime(2020, 12, 31), "1234567890123456789", 1]
    assert [cell.value for cell in sheet[2]] == first
    assert sheet["C1"].data_type == sheet["C2"].data_type == "s"
    assert read_table(tmp_path / "o.xlsx")["=a"][1] == "b\x01"
    assert pd.read_parquet(tmp_path / "o.parquet").iloc[0].tolist() == first
    assert [line.rpartition(";")[0] for line in (tmp_path / "o.csv").read_text().split()] == text.split()
    with pytest.raises(InputError, match="already has a column 'pay'"):
        write_cells(cells, ["pay"], tmp_path / "o.csv", {"pay": [1, 2]})


def test_a_workbooks_text_stays_text_in_a_csv(tmp_path):
    def mark_as_text(sheet):
        sheet["A2"].data_type = "s"

    cells = read_cells(
        write_workbook(tmp_path / "t.xlsx", [["@a", "n"], ["=1+1", -3], ["b", 0.5]], mark_as_text)
    )
    write_cells(cells, list(cells.frame), tmp_path / "o.csv")
    assert (tmp_path / "o.csv").read_text() == "'@a,n\n'=1+1,-3\nb,0.5\n"


def test_zstandard_file(save_file):
    path = save_file(zstd.compress(TABLE.to_csv(index=False).encode()), "t.csv.zst")
    assert_frame_equal(read_table(path), TABLE)


def test_too_many_lines_are_rejected_before_parsing(save_file):
    path = save_file(gzip.compress(b"x,y\n" + b"1,0\n" * 21_000_000, 1), "t.csv.gz")
    with pytest.raises(InputError, match="21,000,001 lines"):
        read_table(path)


def test_wide_text_file_is_read_in_several_blocks(save_file):
    table = pd.DataFrame(np.random.default_rng(0).integers(1000, size=(700, 1200)) / 4).add_prefix("v")
    assert_frame_equal(read_table(save_file(table.to_csv(index=False))), table)


def test_placeholder_results_of_formulas_are_uncomputed(tmp_path):
    for name, results in (("placeholder", [0, 0]), ("computed", [0, 2])):
        with xlsxwriter.Workbook(tmp_path / f"{name}.xlsx") as workbook:
            sheet = workbook.add_worksheet()
            sheet.write_row(0, 0, ["x", "double"])
            for row, result in enumerate(results, 1):
                sheet.write(row, 0, row - 1)
                sheet.write_formula(row, 1, f"=A{row + 1}*2", None, result)
    with pytest.raises(InputError, match="'double', row 2, holds a formula with no stored value"):
        read_table(tmp_path / "placeholder.xlsx")
    assert read_table(tmp_path / "computed.xlsx").double.tolist() == [0, 2]


@pytest.mark.parametrize("suffix", ["xlsx", "parquet", "sav", "csv"])
def test_durations_and_times_of_day_are_seconds(tmp_path, suffix):
    table = pd.DataFrame({"at": [datetime.time(0, 5), datetime.time(13, 30, 2)], "n": [1, 2]})
    path = tmp_path / f"t.{suffix}"
    if suffix == "sav":
        pyreadstat.write_sav(table, path)
    elif suffix == "xlsx":
        write_workbook(
            path, [["at", "wait"], *zip(table["at"], [datetime.timedelta(hours=h) for h in (1, 30)])]
        )
        assert read_table(path).wait.tolist() == [3600, 108_000]
    else:
        getattr(table, f"to_{suffix}")(path, index=False)
    assert read_table(path)["at"].tolist() == [300, 48_602]


@pytest.mark.parametrize(
    ("writer", "suffix", "display_format", "value", "expected"),
    [
        ("dta", "dta", "%tdDD/NN/CCYY", 21_989, "2020-03-15"),
        ("dta", "dta", "%tm", 722, "2020-03-01"),
        ("dta", "dta", "%tq", 241, "2020-04-01"),
        ("dta", "dta", "%tw", 3121, "2020-01-08"),
        ("xport", "xpt", "MONYY7", 21_989, "2020-03-15"),
        ("sav", "sav", "MOYR8", 13_802_400_000, "2020-03-01"),
    ],
)
def test_display_formats_declare_dates(tmp_path, writer, suffix, display_format, value, expected):
    path = tmp_path / f"t.{suffix}"
    table = pd.DataFrame({"day": [value, np.nan], "n": [1.0, 2.0]})
    getattr(pyreadstat, f"write_{writer}")(table, path, variable_format={"day": display_format})
    assert read_table(path).day.tolist() == [pd.Timestamp(expected), pd.NaT]


def test_arff_dates_follow_the_declared_format(save_file):
    text = '@relation d\n@attribute day date "yy/MM/dd"\n@attribute y {a,b}\n@data\n20/03/15,a\n?,b\n'
    assert read_table(save_file(text, "t.arff")).day.tolist() == [pd.Timestamp("2020-03-15"), pd.NaT]


@pytest.mark.parametrize("suffix", ["xlsx", "parquet"])
def test_write_cells_leaves_unparsed_columns_unchanged(save_file, tmp_path, suffix):
    text = "age,phone,code,version,price,count\n70.0,+15550100,1E5,1.10,$5,3\n30,+15550101,2E3,1.1,€5,4\n"
    cells, path = read_cells(save_file(text)), tmp_path / f"o.{suffix}"
    write_cells(cells, list(cells.frame), path, parsed_columns=["age"])
    written = pd.read_parquet(path) if suffix == "parquet" else pd.read_excel(path, dtype=object)
    assert written.iloc[0].tolist() == [70, "+15550100", "1E5", "1.10", "$5", 3]


def test_write_cells_keeps_the_mode_and_the_link_of_an_existing_file(save_file, tmp_path):
    private, link = save_file("old", "private.csv"), tmp_path / "link.csv"
    private.chmod(0o600)
    link.symlink_to(private)
    write_cells(read_cells(save_file("x\n1\n")), ["x"], link)
    assert (link.is_symlink(), private.read_text(), private.stat().st_mode & 0o777) == (True, "x\n1\n", 0o600)
