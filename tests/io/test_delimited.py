"""Text files that are easily misread. Short and long files take different readers, so both are tried."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from siftlab.core.errors import InputError
from siftlab.data import read_table
from siftlab.io import delimited, plain_columns
from siftlab.io.user_table import read_user_table

both_sizes = pytest.mark.parametrize("times", [5, 400])


@both_sizes
@pytest.mark.parametrize("separator", [";", "\t"])
def test_a_point_that_may_mark_thousands_needs_the_decimal_mark(save_file, separator, times):
    path = save_file(("pay;y\n" + "784;a\n2.529;b\n" * times).replace(";", separator))
    with pytest.raises(InputError, match=r"'pay', row 3, holds '2\.529'.*--decimal"):
        read_table(path)
    assert read_table(path, decimal=",").pay[:2].tolist() == [784, 2529]
    assert read_table(path, decimal=".").pay[:2].tolist() == [784, 2.529]


@pytest.mark.parametrize(("late", "pay"), [("0,5", 2529), ("0.5", 2.529)])
@pytest.mark.parametrize("separator", ",;")
def test_a_late_number_determines_the_decimal_mark(save_file, separator, late, pay):
    text = "pay;x\n" + "784;1\n2.529;2\n" * 9 + f'1;"{late}"\n'
    assert read_table(save_file(text.replace(";", separator))).pay[1] == pay


@both_sizes
@pytest.mark.parametrize(
    "rows",
    [
        '"big,0.1,yes\nmed,0.2,no\n"big,0.3,no\n',
        '",0.1,yes\n",0.2,no\n',
        '"big,0.1,yes\nmed,0.2,no\n5",0.3,no\n',
        'big,0.1,"yes\nmed,0.2,no\n',
        '"big,0.1,yes\n',
    ],
)
def test_unclosed_quote_raises_with_its_line_number(save_file, rows, times):
    with pytest.raises(InputError, match=f"Line {2 * times + 2} .* quote"):
        read_table(save_file("size,a,y\n" + "small,0.5,no\n" * 2 * times + rows))


@both_sizes
def test_line_breaks_in_cells_and_inch_marks_are_no_stray_quotes(save_file, times):
    rows = '0.1,yes,5" pipe\n0.2,no,"Flat 1\nHigh St, Leeds, UK\nc/o A, B, C"\n'
    table = read_table(save_file("a,y,address\n" + rows * times))
    assert table.address.tolist() == ['5" pipe', "Flat 1 High St, Leeds, UK c/o A, B, C"] * times
    assert (
        read_table(save_file('"dose\nmg",y\n' + "1,a\n2,b\n" * times))["dose mg"].tolist() == [1, 2] * times
    )


@both_sizes
@pytest.mark.parametrize(("separator", "corner"), [(",", '"",'), ("\t", ""), (" ", "")])
def test_files_from_r(save_file, separator, corner, times):
    cells = ['0.5,NA,"yes"', 'NA,"NA","no"', '1.5,"EU",NA'] * times
    text = corner + '"a","g","y"\n' + "".join(f'"{i}",{row}\n' for i, row in enumerate(cells, 1))
    table = read_user_table(save_file(text.replace(",", separator)), ["y"])
    assert table.data.y.tolist() == ["yes", "no"] * times
    assert table.data.X.isna().to_dict("list") == {"a": [False, True] * times, "g": [True, False] * times}
    assert f"row (an id), {times} rows with no target" in table.summary


@pytest.mark.parametrize("classes", [("TRUE", "FALSE"), ("setosa", "virginica"), ("0", "1")])
@pytest.mark.parametrize("missing_marker", ["NA", ".", "NaN"])
def test_a_missing_target_is_no_class(save_file, classes, missing_marker):
    table = read_user_table(
        save_file(f"x,flag,y\n1,NA,{classes[0]}\n2,TRUE,{classes[1]}\n3,FALSE,{missing_marker}\n"), ["y"]
    )
    assert table.data.y.tolist() == list(classes)
    assert table.data.X.flag.isna().tolist() == [True, False]


def test_na_is_a_class_among_codes_like_it(save_file):
    assert read_user_table(save_file("x,y\n1,NA\n2,EU\n"), ["y"]).data.y.tolist() == ["NA", "EU"]


@pytest.mark.parametrize(
    ("encoding", "name", "words"),
    [
        ("gbk", "城市", ["北京", "上海"]),
        ("cp1251", "город", ["Москва", "Казань"]),
        ("cp932", "都市", ["東京", "大阪"]),
        ("cp1252", "ville", ["Zürich", "Besançon"]),
    ],
)
def test_usual_encodings_are_found_and_called_a_guess(save_file, encoding, name, words):
    path = save_file((f"{name},y\n" + f"{words[0]},a\n{words[1]},b\n" * 5).encode(encoding))
    table = read_user_table(path, ["y"])
    assert table.data.X[name][:2].tolist() == words
    assert "a guess: see --encoding" in table.summary


def test_a_named_encoding_is_used_and_a_broken_byte_is_named(save_file):
    assert read_table(save_file("a,b\nŁódź,1\n".encode("cp1250")), encoding="cp1250").a[0] == "Łódź"
    path = save_file("a,b\nZürich,1\nZürich,2\n".encode() + b"Z\xfcrich,3\n")
    with pytest.raises(InputError, match=r"Line 4 .* UTF-8.*--encoding"):
        read_table(path)
    with pytest.raises(InputError, match="no encoding 'klingon'"):
        read_table(path, encoding="klingon")


def test_the_accounting_zero(save_file):
    table = read_table(save_file('b,y\n"$ -",a\n"$ (55.00)",b\n"$1,234.00",a\n-,b\n'))
    np.testing.assert_array_equal(table.b, [0, -55, 1234, np.nan])


@both_sizes
def test_parse_summary_counts_every_row(save_file, times):
    text = "Survey\nx;z;y\n" + "1,5;1;a\n;;\n2;2;b\n3;3;\n" * times + "x;z;y\nTotal;9;\n"
    assert read_user_table(save_file(text), ["y"]).summary == (
        f"Read table.csv: {2 * times} rows, 2 numeric and 0 nominal columns, 0 missing cells; UTF-8, "
        f"separator ';', decimal comma; left out: {times} rows with no target, "
        f"row {4 * times + 3} (units, a total, note or header), "
        f"row {4 * times + 4} (units, a total, note or header), "
        f"1 row above the header, {times} rows with no cells."
    )


@pytest.mark.parametrize(
    "style",
    [
        *("%Y-%m-%d", "%Y/%m/%d %H:%M", "%Y-%m-%dT%H:%M:%SZ", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d.%m.%y"),
        *("%m/%d/%y %I:%M %p", "%d/%m/%Y %I:%M:%S %p", "%d-%b-%y", "%d%b%Y", "%B %d, %Y"),
    ],
)
def test_dates_in_any_style(save_file, style):
    days = pd.Series(pd.to_datetime(["2023-03-01", "1999-12-31", None, "2024-02-10"]))
    path = save_file(pd.DataFrame({"day": days, "y": "a"}).to_csv(index=False, date_format=style))
    np.testing.assert_array_equal(read_table(path).day, days)


def test_ambiguous_dates_raise(save_file):
    with pytest.raises(InputError, match="row 3, holds '01/02/2024', whose day and month"):
        read_table(save_file("day,y\n03/03/2024,a\n01/02/2024,b\n"))
    assert read_table(save_file("day,y\n01/03/2024,a\n01/02/2024,b\n")).day.dt.month.tolist() == [3, 2]
    path = save_file("day,y\n" + "2024-01-31,a\n" * 9 + "2024-02-30,b\n")
    with pytest.raises(InputError, match="'2024-02-30', which is not a date"):
        read_table(path)
    assert read_table(path, numeric=["day"]).day.count() == 9
    assert read_table(save_file("part,y\n1234-56-78,a\n")).part.dtype == "category"


def test_a_code_has_one_spelling(save_file):
    assert read_table(save_file("c,y\n1.0,a\n1,b\n2.00,a\n"), nominal=["c"]).c.tolist() == ["1", "1", "2"]


POOLS = [
    ["1", "20", "-3", ""],
    ["0.5", "1e-3", "NA", "12.25", "-0"],
    ["2.529", "784"],
    ["007", "12"],
    ["00.5", "1.5"],
    ["1.5", " 2", "inf"],
    ["1,5", "2", "?"],
    ["NA", ""],
    ["north", "south east", "", "?"],
    ["north", "North", "NA", "None"],
    ["yes", "no", "NA"],
    ["AA", "Aa", "aa", "NA"],
    ["unknown", "NA", ""],
]


@pytest.mark.parametrize("seed", range(40))
def test_vectorized_parsers_match_the_general_parser(save_file, monkeypatch, seed):
    random = np.random.default_rng(seed)
    columns = {f"c{c}": random.choice(POOLS[random.integers(len(POOLS))], 12) for c in range(4)}
    path = save_file(pd.DataFrame(columns).assign(y="a").to_csv(index=False, sep=",;\t"[seed % 3]))

    def try_reading():
        try:
            return read_table(path)
        except InputError as error:
            return pd.DataFrame([str(error)])

    short = try_reading()
    monkeypatch.setattr(delimited, "_MIN_ARROW_LINES", 0)
    assert_frame_equal(try_reading(), short)
    monkeypatch.setattr(plain_columns.PlainColumns, "_iter_parsed_batches", lambda *_: iter(()))
    monkeypatch.setattr(plain_columns.PlainColumns, "find_decimal_marks", lambda *_: set())
    assert_frame_equal(try_reading(), short)
