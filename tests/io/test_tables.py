import numpy as np
import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from siftlab.core.errors import InputError
from siftlab.data import read_table
from siftlab.io.target_column import resolve_positive_class
from siftlab.io.user_table import read_user_table

CLEAN = "dose,town,sick\n1.5,Köln,yes\n20.25,Bern,no\n-3,Köln,no\n1200,Graz,yes\n"
EXPECTED = pd.DataFrame(
    {
        "dose": [1.5, 20.25, -3, 1200],
        "town": pd.Categorical(["Köln", "Bern", "Köln", "Graz"]),
        "sick": pd.Categorical(["yes", "no", "no", "yes"]),
    }
)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("ö", "o\u0308"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", "\n\n,,\n"),
        "Survey of 2026\n\n" + CLEAN,
        "Survey,,\nExported:,2026-01-01,\n,,\n" + CLEAN,
        "# made by hand, twice, sorry\n" + CLEAN,
        CLEAN + "Total,,\n\nSource: the clinic\n",
        CLEAN.replace("-3,", "dose,town,sick\n-3,"),
        CLEAN.replace("1200", '"1,200"'),
        CLEAN.replace("-3", "−3").replace("1.5", "$1.50"),
        CLEAN.replace("20.25", "２０．２５"),
        EUROPEAN,
        "sep=;\n" + EUROPEAN.replace("1200", "1.200"),
    ],
)
def test_files_as_people_save_them_give_the_clean_table(save_file, content):
    assert_frame_equal(read_table(save_file(content)), EXPECTED)


@pytest.mark.parametrize("missing_marker", ["", "?", "n/a", "NA", "#DIV/0!", "#N/A", "-", "null"])
def test_missing_markers_keep_a_column_numeric(save_file, missing_marker):
    np.testing.assert_array_equal(
        read_table(save_file(CLEAN.replace("20.25", missing_marker))).dose, [1.5, np.nan, -3, 1200]
    )


@pytest.mark.parametrize("invalid_text", ["<5", "12 kg", "inf"])
def test_invalid_text_raises_unless_the_type_is_declared(save_file, invalid_text):
    path = save_file(CLEAN.replace("20.25", invalid_text))
    with pytest.raises(InputError, match=f"'dose', row 3, holds '{invalid_text}'.*--numeric.*--nominal"):
        read_table(path)
    assert read_table(path, numeric=["DOSE"]).dose.isna().tolist() == [False, True, False, False]
    assert read_table(path, nominal=["dose"]).dose[1] == invalid_text


def test_a_column_of_measurements_with_units_is_not_taken_for_categories(save_file):
    with pytest.raises(InputError, match="'0 kg'"):
        read_table(save_file("weight,y\n" + "".join(f"{i} kg,{i % 2}\n" for i in range(40))))


def test_a_column_mostly_below_a_detection_limit_is_not_taken_for_categories(save_file):
    with pytest.raises(InputError, match="'<5'"):
        read_table(save_file("crp,y\n" + "<5,a\n" * 12 + "".join(f"{i}.5,b\n" for i in range(5, 11))))


def test_spellings_of_a_category_are_one_unless_they_are_codes_or_declared(save_file):
    path = save_file("town,gene\nKöln,Aa\nKöln,aa\nKÖLN,AA\nKo\u0308ln.,aa\n")
    assert read_table(path).to_dict("list") == {"town": ["Köln"] * 4, "gene": ["Aa", "aa", "AA", "aa"]}
    assert read_table(path, nominal=["town"]).town.nunique() == 3


def test_na_and_codes_stay_text(save_file):
    table = read_table(save_file("region,zip\nNA,01234\nEU,99501\nNone,01234\n"))
    assert table.to_numpy().tolist() == [["NA", "01234"], ["EU", "99501"], ["None", "01234"]]


def test_an_ambiguous_comma_needs_the_decimal_mark(save_file):
    path = save_file("x;y\n1,234;a\n2,500;b\n")
    with pytest.raises(InputError, match="--decimal"):
        read_table(path)
    assert read_table(path, decimal=",").x.tolist() == [1.234, 2.5]
    assert read_table(path, decimal=".").x.tolist() == [1234, 2500]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("a,b\n", "no rows"),
        ("a,a,b\n1,2,3\n", "'a' is repeated"),
        ("a,,b\n1,2,3\n4,5,6\n", "Column 2 has an empty header"),
        ("a,b\n1,2\n3,4,5\n", "Column 3 has an empty header.*row 3"),
        ("1,2\n3,4\n", "needs a header"),
        ('a,b\n1,"x\n2,y\n3,z\n4,w\n', "never closed"),
    ],
)
def test_a_broken_file_names_the_cause(save_file, content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(save_file(content))


def test_excel_and_parquet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("data")
    for row in [["Survey"], [], list(EXPECTED), *EXPECTED.to_numpy().tolist()]:
        sheet.append([None, *row])
    book.save(tmp_path / "t.xlsx")
    EXPECTED.astype({"town": str}).to_parquet(tmp_path / "t.parquet")
    assert_frame_equal(read_table(tmp_path / "t.xlsx"), EXPECTED)
    assert_frame_equal(read_table(tmp_path / "t.parquet"), EXPECTED)
    book.copy_worksheet(sheet)
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="--sheet"):
        read_table(tmp_path / "t.xlsx")
    assert_frame_equal(read_table(tmp_path / "t.xlsx", sheet="DATA"), EXPECTED)


def test_target_spellings_ids_and_unlabelled_rows(save_file):
    answers = ["Yes", "yes ", "YES", "Yes", "no", "no", "No", "", "no", "no", "no", "no"]
    rows = [f"{i},P-{i},{i * i * 7},{i % 3},{answer}\n" for i, answer in enumerate(answers)]
    path = save_file(",name,patient_id,x,Sick\n" + "".join(rows))
    table = read_user_table(path, ["sick"])
    assert list(table.data.X) == ["x"]
    assert table.data.y.value_counts().to_dict() == {"no": 7, "Yes": 4}
    assert "row (an id), name (an id), patient_id (an id), 1 row with no target" in table.summary
    assert resolve_positive_class(table.data.y, None) == resolve_positive_class(table.data.y, "YES") == "Yes"
    assert list(read_user_table(path, ["sick"], numeric=["patient_id"]).data.X) == ["patient_id", "x"]


@pytest.mark.parametrize(("target", "cause"), [("y", "only one class"), ("z", "no column 'z'")])
def test_an_unusable_target(save_file, target, cause):
    with pytest.raises(InputError, match=cause):
        read_user_table(save_file("x,y\n1,a\n2,A\n"), [target])


def test_names_are_ids_even_if_two_people_share_one(save_file):
    rows = "".join(f"person {max(i, 1)},{i % 3},{i % 2}\n" for i in range(40))
    assert read_user_table(save_file("name,x,y\n" + rows), ["y"]).ids == ["name"]


@pytest.mark.parametrize(
    "written",
    [
        repr,
        lambda x: repr(x).replace(".", ","),
        lambda x: f"{x:+,.20f}",
        lambda x: f"{x:,.20f} €".translate(str.maketrans(".,", ",.")),
        lambda x: f"({-x:.17E})" if x < 0 else f"${x}",
        lambda x: repr(x).translate(str.maketrans("-0123456789", "−٠١٢٣٤٥٦٧٨٩")),
    ],
)
def test_numbers_in_any_style_are_read_to_the_last_bit(save_file, written):
    values = np.random.default_rng(0).normal(size=300) * 10.0 ** (np.arange(300) % 8)
    text = "x;y\nNA;a\n" + "".join(f"{written(x)};b\n" for x in values.tolist())
    np.testing.assert_array_equal(read_table(save_file(text)).x, [np.nan, *values])


def test_a_long_file_keeps_its_row_numbers_past_short_long_and_repeated_rows(save_file):
    lines = ["x,y,z", *(f"{i / 8},{'ab'[i % 2]}" for i in range(2000))]
    lines[700], lines[1200], lines[1900] = "", "x,y,z", "7,a,5,, "
    table = read_user_table(save_file("\n".join(lines)), ["y"])
    assert table.data.X.x.tolist() == [float(line.split(",")[0]) for line in lines if line[:1].isdigit()]
    assert table.data.X.z.dropna().to_dict() == {1897: 5}
    assert table.cells.skipped_rows == (1201,)
    with pytest.raises(InputError, match="'x', row 2002, holds '<25'"):
        read_table(save_file("\n".join([*lines, "<25,a"])))
