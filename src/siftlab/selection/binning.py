"""Equal-frequency discretization, for the methods that count."""

import numpy as np
import pandas as pd

from siftlab.core.table import MixedTable
from siftlab.selection._kernels.counts import bin_columns


def discretize_table(table: MixedTable, n_bins: int) -> np.ndarray:
    """Return codes from 0, of shape (n_columns, n_rows). Each category, and NaN, has a separate code."""
    codes = discretize_columns(np.ascontiguousarray(table.values.T), n_bins)
    for column in np.flatnonzero(table.nominal):
        codes[column] = pd.factorize(table.values[:, column], use_na_sentinel=False)[0]
    return codes


def discretize_columns(columns: np.ndarray, n_bins: int) -> np.ndarray:
    """Return equal-frequency bin indices for `columns`, of shape (n_columns, n_rows). NaN is the last bin."""
    codes = np.empty(columns.shape, np.int32)
    bin_columns(columns, np.sort(columns, axis=1), np.empty(n_bins), codes)
    return codes
