"""Reading a second file with the column types and category spellings of the first."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from siftlab.core.categories import format_category
from siftlab.core.errors import InputError
from siftlab.core.table import MixedTable
from siftlab.io.cells import Cells
from siftlab.io.spelling import merge_spellings, normalize_spelling
from siftlab.io.tables import find_column, parse_cells


def parse_like(
    path: Path, cells: Cells, schema: MixedTable, numeric: Sequence[str] = (), decimal: str | None = None
) -> tuple[pd.DataFrame, dict[str, list[str]]]:
    """Return the columns of `schema`, and each one's unseen categories. `attrs["decimal"]` is the mark."""
    try:
        file_names = {name: find_column(name, cells.frame.columns) for name in schema.names}
    except InputError as error:
        raise InputError(f"{path.name} lacks a column that is needed. {error}") from None
    nominal = [file_names[name] for name, is_nominal in zip(schema.names, schema.nominal) if is_nominal]
    numeric = [name for name in numeric if name not in nominal]
    parsed = parse_cells(path, cells, nominal, numeric, decimal, set(cells.frame) - set(file_names.values()))
    X = pd.DataFrame({name: parsed[file_name] for name, file_name in file_names.items()}, index=parsed.index)
    unseen_categories: dict[str, list[str]] = {}
    for name, categories in zip(schema.names, schema.categories):
        is_date = name in schema.dates
        if categories is not None:
            X[name], unseen = _match_spellings(categories, X[name])
            unseen_categories |= {name: unseen} if unseen else {}
        elif X[name].notna().any() and X[name].dtype.kind != ("M" if is_date else "f"):
            expected = "dates" if is_date else "numbers"
            raise InputError(f"Expected {expected} in {name!r}, which holds {X[name].dropna().iloc[0]!r}.")
    X.attrs["decimal"] = parsed.attrs.get("decimal")
    return X, unseen_categories


def parse_target_like(
    path: Path, cells: Cells, name: str, classes: np.ndarray | None, decimal: str | None
) -> pd.Series:
    """Return a column as numbers if `classes` is None, and otherwise in the spellings of `classes`."""
    categories = None if classes is None else pd.Index(classes)
    schema = MixedTable(np.empty((0, 1)), np.array([classes is not None]), (name,), (categories,))
    y = parse_like(path, cells, schema, (), decimal)[0][name]
    if classes is None:
        return y
    class_by_key: dict[str, str | None] = {"na": None}  # R's missing value, unless it is a class
    class_by_key |= {normalize_spelling(text): text for text in map(format_category, classes.tolist())}
    return y.astype(object).map(
        lambda text: class_by_key.get(normalize_spelling(text), text), na_action="ignore"
    )


def _match_spellings(categories: pd.Index, column: pd.Series) -> tuple[pd.Series, list[str]]:
    """Return the column in the spellings of `categories`, and its unseen categories."""
    codes, uniques = pd.factorize(column)
    known_texts = [format_category(value) for value in categories]
    texts = [format_category(value) for value in uniques]
    # Of equally frequent spellings the first is kept, so the known ones go first.
    candidates = pd.Series([*known_texts, *(text.strip() for text in texts)], dtype="str").drop_duplicates()
    spelling_by_text = dict(
        zip(candidates, merge_spellings(np.arange(len(candidates)), candidates, keep_codes=True))
    )
    known = set(known_texts)
    texts = [text if text in known else spelling_by_text[text.strip()] for text in texts]
    matched = pd.Series(pd.Categorical(texts).take(codes, allow_fill=True), index=column.index)
    return matched, sorted(set(texts) - known)
