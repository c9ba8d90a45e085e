"""MRMR and JMI beside public programs. Those accept only integers, so both sides get the same bins."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.harness import measure_time, run_peer
from benchmarks.selection_tables import load_selection_table
from siftlab.core.encoding import encode_table
from siftlab.selection import JMI, MRMR
from siftlab.selection.binning import discretize_table

FAST_SELECT, SCIKIT_FEATURE = "fast-select==0.3.0", "skfeature-chappers==1.1.0"
JOBS = (
    *((MRMR, name, FAST_SELECT) for name in ("sonar", "madelon", "prostate-ge")),
    *((JMI, name, SCIKIT_FEATURE) for name in ("sonar", "lung_small")),
)


def iter_table_rows():
    yield "method", "table", "beside", "ours, s", "peer, s", "ratio", "same ten, in order"
    for method, name, package in JOBS:
        table = load_selection_table(name)
        X = discretize_table(encode_table(table.X), 5).T.copy()
        with tempfile.TemporaryDirectory() as directory:
            np.savez(path := Path(directory, "table.npz"), X=X, y=table.y)
            peer = run_peer("information.py", path, method.__name__, table.size, requires=[package])
        fitted, seconds = measure_time(partial(method(table.size).fit, X, table.y), 5)
        yield (
            method.__name__,
            "{}, {:,} x {:,}".format(name, *X.shape),
            package.replace("==", " "),
            f"{seconds:.3g}",
            f"{peer['seconds']:.3g}",
            f"{peer['seconds'] / seconds:,.1f}x",
            "yes" if fitted.selected_.tolist() == peer["selected"] else "**no**",
        )
