import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from siftlab.core.errors import InputError
from siftlab.core.files import write_file_atomically
from siftlab.selection import MRMR


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, pa.Table.from_pandas])
def test_transform_keeps_the_container_and_types_of_a_mixed_frame(convert):
    X = pd.DataFrame({"x": np.arange(40) % 2, "day": pd.date_range("2024-01-01", periods=40), "z": 1.5})
    table = convert(X)
    selected = MRMR(2).fit(table, X.x + 2 * (X.index >= 20)).transform(table)
    assert type(selected) is type(table)
    assert (selected if convert is pd.DataFrame else pd.DataFrame.from_arrow(selected)).equals(
        X[["x", "day"]]
    )


def test_transform_rejects_reordered_integer_column_names():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 3)))
    with pytest.raises(InputError, match="same order"):
        MRMR(1).fit(X, X[0] > 0).transform(X[[2, 1, 0]])


def test_failed_atomic_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("old")
    with pytest.raises(TypeError):
        write_file_atomically(path, object())
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])
