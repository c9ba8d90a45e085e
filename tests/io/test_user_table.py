import numpy as np
import pandas as pd
import pytest

from siftlab.core.dataset import Dataset
from siftlab.core.errors import InputError
from siftlab.io.target_column import resolve_positive_class
from siftlab.io.user_table import read_user_table

ROWS = np.arange(120)


@pytest.fixture
def read(save_file):
    def read_columns(columns, **options):
        frame = pd.DataFrame({"x": ROWS % 7 / 4, "y": ROWS % 2} | columns)
        return read_user_table(save_file(frame.to_csv(index=False)), ["y"], **options)

    return read_columns


@pytest.mark.parametrize(
    ("name", "values", "is_id"),
    [
        ("NO", ROWS * 1.01, False),
        ("index", ROWS / 1000, False),
        ("age", ROWS * 7 % 120, False),
        ("day", np.datetime64("2020-01-01") + ROWS, False),
        ("MRN", ROWS * 7919 % 10_007, True),
        ("n", ROWS + 1, True),
        ("shuffled", ROWS * 7 % 120 + 1, True),
        ("pulse", ROWS * 7 % 120 + 50, False),
        ("year", ROWS + 1900, False),
    ],
)
def test_row_ids_are_distinguished_from_measurements(read, name, values, is_id):
    assert (name not in read({name: values}).data.X) == is_id


@pytest.mark.parametrize(
    ("name", "values", "n_groups"),
    [
        ("id", ROWS // 4, 30),
        ("Patient ID", [f"P{i % 40}" for i in ROWS], 40),
        ("subject", ROWS // 20, 6),
        ("who", [f"P{i // 3:03}" for i in ROWS], 40),
        ("user_id", 10**18 + ROWS // 4, 30),
        ("store_id", ROWS // 20, None),
        ("patient", ROWS % 2, None),
        ("age", ROWS // 4, None),
        ("state", [f"state of {i // 4}" for i in ROWS], None),
        ("diagnosis", [f"E{i % 30 + 10}" for i in ROWS], None),
    ],
)
def test_a_repeating_id_is_the_group(read, name, values, n_groups):
    table = read({name: values})
    assert (table.data.groups is None) == (name in table.data.X) == (n_groups is None)
    if n_groups:
        assert f"grouped by {name} ({n_groups} groups" in table.summary


def test_the_group_can_be_named_or_switched_off_but_not_ignored(read):
    columns = {"id": ROWS // 4, "ward": [None, None, *(ROWS[2:] % 3)]}
    assert read(columns, ignore=["id"]).group == "id"
    assert read(columns, group="none").data.groups.is_unique
    assert read(columns, group=False).data.groups.is_unique
    assert read(columns, group="none").ids == ["id"]
    assert "id" in read(columns, numeric=["id"]).data.X
    assert read(columns, group="WARD").data.groups.nunique() == 5
    with pytest.raises(InputError, match="different columns"):
        read(columns, group="y")


def test_sample_rows_keeps_groups_intact_and_round_trips(read, tmp_path):
    day = np.datetime64("2020-01-01") + ROWS
    data = (
        read({"id": ROWS // 4, "w": ROWS + 0.5, "x": ROWS + 0.5, "day": day}, weight="w")
        .sample_rows(50, 0)
        .data
    )
    assert data.groups.value_counts().tolist() == [4] * 12
    assert data.weights.tolist() == data.X.x.tolist()
    assert (data.X.x // 4).tolist() == data.groups.tolist()
    data.save(tmp_path / "t.parquet")
    loaded = Dataset.load(tmp_path / "t.parquet")
    assert (loaded.compute_content_hash(), loaded.weights.tolist()) == (
        data.compute_content_hash(),
        data.weights.tolist(),
    )


def test_rows_without_weight_are_counted(read):
    table = read({"w": [None, 0, 0, *ROWS[3:]]}, weight="w")
    assert (list(table.data.X), len(table.data.y)) == (["x"], 117)
    assert "1 row with no weight, 2 rows with weight 0" in table.summary


@pytest.mark.parametrize(("first", "cause"), [(-1, "row 2, is '-1'"), ("heavy", "'heavy'"), (0, "every row")])
def test_bad_weights(read, first, cause):
    with pytest.raises(InputError, match=cause):
        read({"w": [first] + [0] * 119}, weight="w")


@pytest.mark.parametrize(
    ("values", "options", "dtype"),
    [
        (ROWS**0.5, {}, "float"),
        (ROWS**2 // 100, {}, "float"),
        (ROWS % 3, {"numeric": ["y"]}, "float"),
        (ROWS % 3, {}, "category"),
        (ROWS // 4, {}, "category"),
        (ROWS**2 // 100, {"nominal": ["y"]}, "category"),
    ],
)
def test_a_target_is_a_number_or_a_class(read, values, options, dtype):
    assert read({"y": values}, **options).data.y.dtype == dtype


def test_stray_text_in_a_measured_target_is_named(read):
    with pytest.raises(InputError, match="row 2, holds '<5'"):
        read({"y": ["<5", *ROWS[1:] / 7]})


def test_the_positive_class_in_either_spelling(read):
    assert resolve_positive_class(read({"y": ROWS % 3 * 1.0}).data.y, "2.0") == "2"


def test_a_code_column_of_partly_digits_is_categorical(read):
    tickets = [f"PC {7000 + row % 40}" if row % 4 == 0 else str(7000 + row % 40) for row in ROWS]
    assert read({"ticket": tickets}).data.X.ticket.dtype == "category"


@pytest.mark.parametrize("units", [",,-", "kg,[-],", "mg/dl,-,cm"])
def test_a_row_of_units_is_left_out_and_counted(save_file, units):
    rows = "".join(f"{row / 4},{'ab'[row % 2]},{row % 3}\n" for row in range(30))
    table = read_user_table(save_file(f"x,y,z\n{units}\n{rows}"), ["y"])
    assert (len(table.data.X), table.data.X.dtypes.tolist()) == (30, [float, float])
    assert "row 2 (units" in table.summary


def test_an_integer_score_is_a_number_and_integer_class_codes_are_not(read):
    rng = np.random.default_rng(0)
    codes = rng.integers(12, size=120)
    noise = rng.normal(size=120)
    assert read({"y": codes, "a": codes / 4 + noise}).data.y.dtype == "float"
    assert read({"y": codes, "a": rng.permutation(12)[codes] / 2 + noise}).data.y.dtype == "category"


def test_the_time_column_orders_rows_and_ignored_columns_are_context(read, tmp_path):
    days = pd.Series(np.datetime64("2020-06-01") - ROWS).mask(ROWS == 0)
    table = read({"day": days, "site": ROWS % 9}, time="Day", ignore=["site"])
    assert (list(table.data.X), table.data.times.tolist()) == (["x"], list(range(119))[::-1])
    assert "1 row with no time" in table.summary
    table.data.save(tmp_path / "t.parquet")
    loaded = Dataset.load(tmp_path / "t.parquet")
    assert loaded.context.equals(table.data.context)
    assert (loaded.y.name, loaded.times.tolist()) == ("y", table.data.times.tolist())
