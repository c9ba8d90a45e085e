"""Synthetic tables for the fuzzy-rough tests."""

import numpy as np
import pandas as pd

from siftlab.core.encoding import encode_table
from siftlab.core.preprocessing import scale_table
from siftlab.fuzzy._kernels import blocks


def make_mixed_table(seed, n_rows=None, n_columns=None):
    """Return continuous, tied, nominal, constant and duplicate columns, with NaNs and duplicate rows."""
    rng = np.random.default_rng(seed)
    n, m = n_rows or rng.integers(4, 70), n_columns or rng.integers(1, 14)
    y = rng.permutation(np.arange(n) % rng.integers(2, 5))
    columns = {}
    for a in range(m):
        kind = rng.choice(
            ["continuous", "tied", "nominal", "constant", "repeated"], p=[0.4, 0.25, 0.2, 0.05, 0.1]
        )
        signal = rng.normal(size=n) + rng.random() * y
        values = pd.Series(signal if kind == "continuous" else signal.round() * (kind != "constant"))
        values[rng.random(n) < 0.05] = np.nan
        if kind == "repeated" and a:
            values = columns[f"c{a - 1}"]
        columns[f"c{a}"] = values.astype("category") if kind == "nominal" else values
    rows = np.arange(n)
    rows[: seed % 3] = n - 1
    return pd.DataFrame(columns).iloc[rows].reset_index(drop=True), y


def force_blocks(monkeypatch, n_pairs, n_bytes):
    """Process even a small table in blocks of `n_pairs`, with a cache of `n_bytes`."""
    monkeypatch.setattr(blocks, "PAIRS_PER_BLOCK", n_pairs)
    monkeypatch.setattr(blocks, "MAX_CACHED_BYTES", n_bytes)
    monkeypatch.setattr(blocks, "MAX_SINGLE_BLOCK_PAIRS", 0)


def preprocess_table(X):
    table = scale_table(encode_table(X))
    return table.values, table.nominal
