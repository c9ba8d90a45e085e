"""Reading a user's CSV file, beside `pandas.read_csv`, which makes none of siftlab's checks."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.harness import measure_time
from siftlab.data import read_table
from siftlab.io.user_table import read_user_table

FILES = [
    ("numbers", 100, 2_000),
    ("numbers", 100, 20_000),
    ("words", 100, 2_000),
    ("numbers", 2_000, 1_000),
    ("numbers", 500_000, 20),
    ("mixed", 200_000, 20),
    ("decimal commas", 200_000, 20),
]


def simulate_table(kind, n_rows, n_columns):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(n_rows, n_columns)).round(4)).add_prefix("x")
    if kind == "words":
        frame = pd.DataFrame(rng.choice(["AA", "AB", "BB"], frame.shape), columns=frame.columns)
    if kind == "mixed":
        frame = frame.mask(rng.random(frame.shape) < 0.05)
        frame = frame.assign(
            **{f"x{index}": rng.choice(["north", "south", "east"], n_rows) for index in range(5)}
        )
        frame["x5"] = np.datetime64("2020-01-01") + rng.integers(1_000, size=n_rows)
    return frame.assign(y=rng.choice(["yes", "no"], n_rows))


def measure_file(path, kind, n_rows, n_columns):
    style = {"sep": ";", "decimal": ","} if kind == "decimal commas" else {}
    simulate_table(kind, n_rows, n_columns).to_csv(path, index=False, **style)
    expected, pandas_seconds = measure_time(lambda: pd.read_csv(path, **style))
    parsed, seconds = measure_time(lambda: read_table(path))
    _, command_seconds = measure_time(lambda: read_user_table(path, ["y"]))
    np.testing.assert_allclose(parsed.select_dtypes("number"), expected.select_dtypes("number"), rtol=1e-15)
    ratios = [f"{elapsed / pandas_seconds:.1f}x" for elapsed in (seconds, command_seconds)]
    return f"{n_rows:,} x {n_columns:,}, {kind}", f"{pandas_seconds:.3f}", *ratios


def iter_table_rows():
    yield "file", "`pandas.read_csv`, s", "`read_table`", "a command's reading"
    with TemporaryDirectory() as directory:
        for file in FILES:
            yield measure_file(Path(directory, "table.csv"), *file)
