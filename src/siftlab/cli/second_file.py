"""The new rows of `--test FILE` and of `siftlab apply`."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from siftlab.core.table import MixedTable
from siftlab.io.cells import Cells, format_row_count
from siftlab.io.multilabel import split_labels
from siftlab.io.new_rows import parse_like, parse_target_like
from siftlab.io.tables import find_column, parse_cells

_MAX_LISTED_CATEGORIES = 10


class NewRows(NamedTuple):
    X: pd.DataFrame
    y: pd.Series | pd.DataFrame | None
    weights: pd.Series | None
    unseen_categories: dict[str, list[str]]
    parse_summary: str


def parse_new_rows(
    path: Path,
    cells: Cells,
    arguments: Namespace,
    schema: MixedTable,
    targets: Sequence[str],
    classes: np.ndarray | None,
) -> NewRows:
    """Parse the columns of `schema`, the targets and `--weight`, and print how the file was read."""
    numeric = [name for name in arguments.numeric if name in cells.frame or path == arguments.file]
    X, unseen_categories = parse_like(path, cells, schema, numeric, arguments.decimal)
    y = None
    if len(targets) > 1:
        y = split_labels(
            parse_cells(path, cells, decimal=arguments.decimal, lenient=set(cells.frame)), targets
        )[1]
        y = y[[find_column(name, y) for name in targets]]
    elif targets:
        y = parse_target_like(path, cells, targets[0], classes, arguments.decimal)
    weights = (
        parse_target_like(path, cells, arguments.weight, None, arguments.decimal)
        if arguments.weight
        else None
    )
    summary = cells.summarize_parse(path, format_row_count(len(X)), [], X.attrs["decimal"])
    print(summary, file=sys.stderr)
    for name, categories in unseen_categories.items():
        listed = ", ".join(map(repr, categories[:_MAX_LISTED_CATEGORIES]))
        n_omitted = len(categories) - _MAX_LISTED_CATEGORIES
        listed += f" and {n_omitted:,} more" if n_omitted > 0 else ""
        print(
            f"siftlab: {name!r} has categories that the training rows have never seen: {listed}.",
            file=sys.stderr,
        )
    return NewRows(X, y, weights, unseen_categories, summary)
