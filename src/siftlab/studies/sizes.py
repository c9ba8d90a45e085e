"""The subset size that an experiment requested, where a method runs at several."""

import json
from collections.abc import Mapping

import pandas as pd

from siftlab.evaluation.method import Method

NO_REQUESTED_SIZE = 0


def get_requested_sizes(rows: pd.DataFrame, methods: Mapping[str, Method]) -> pd.Series:
    """Return, for each tidy row, the entry of its `params` that is not a grid parameter.

    It is NO_REQUESTED_SIZE where the method ran at only one size in that fold.
    """
    sizes = {}
    for method, params in rows[["method", "params"]].drop_duplicates().itertuples(index=False):
        extra_values = [
            value for name, value in json.loads(params or "{}").items() if name not in methods[method].grid
        ]
        sizes[method, params] = extra_values[0] if extra_values else NO_REQUESTED_SIZE
    if not any(sizes.values()):
        return pd.Series(NO_REQUESTED_SIZE, rows.index)
    requested = pd.Series([sizes[key] for key in zip(rows.method, rows.params)], rows.index)
    fit_keys = [rows[key] for key in ("dataset", "method", "protocol", "classifier", "seed", "fold")]
    return requested.where(requested.groupby(fit_keys).transform("nunique") > 1, NO_REQUESTED_SIZE)
