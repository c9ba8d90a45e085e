"""The target column of a user's table: whether it holds classes or a number, and its positive class."""

import numpy as np
import pandas as pd

from siftlab.core.categories import format_category
from siftlab.core.errors import InputError
from siftlab.io.cells import format_cell
from siftlab.io.spelling import merge_spellings
from siftlab.io.tables import find_column

MAX_INTEGER_CLASSES = 20  # integers with more distinct values are a number
_MAX_FRACTIONAL_CLASSES = 5
_POSITIVE_WORDS = ("yes", "true", "1", "positive", "pos", "+", "y")


def drop_na_class(y: pd.Series) -> pd.Series:
    """R writes a missing class as NA. Only among codes such as EU and AS is that a class."""
    if y.dtype != "category" or "NA" not in y.cat.categories:
        return y
    is_code = all(len(str(name)) == 2 and str(name).isupper() for name in y.cat.categories)
    return y if is_code else y.cat.remove_categories("NA")


def is_measurement(y: pd.Series) -> bool:
    """Return whether a numeric target has too many distinct values to be class codes."""
    n_values = y.nunique()
    max_classes = MAX_INTEGER_CLASSES if (y == y.round()).all() else _MAX_FRACTIONAL_CLASSES
    # Forty people with ten portraits each are classes: numbered consecutively, and equally frequent.
    is_balanced = y.max() - y.min() + 1 == n_values and 1 < y.value_counts().min() == len(y) / n_values
    return n_values > max_classes and not is_balanced


def to_classes(y: pd.Series, is_declared: bool) -> pd.Series:
    """Return a categorical, in which spellings such as Yes and yes, or 1 and 1.0, are one class."""
    codes, uniques = pd.factorize(y)
    texts = pd.Series(map(format_cell, uniques.tolist())).str.strip()
    texts = texts.str.replace(r"^(-?\d+)[.,]0+$", r"\1", regex=True)
    classes = pd.Series(merge_spellings(np.asarray(codes), texts), name=y.name)
    n_classes = classes.nunique()
    if n_classes == 1:
        raise InputError(f"The target {y.name!r} has only one class, {classes[0]!r}; it needs two or more.")
    if n_classes > max(MAX_INTEGER_CLASSES, len(y) / 4) and not is_declared:
        raise InputError(
            f"The target {y.name!r} has {n_classes:,} different values in {len(y):,} rows. "
            "Group them into classes, or declare it --nominal to keep all."
        )
    return classes


def resolve_positive_class(y: pd.Series, requested: str | None) -> str:
    """Return the requested class; by default, of two classes, the one that means yes, or the rarer."""
    if y.dtype.kind == "f":
        raise InputError(f"The target {y.name!r} is a number. To take it as classes, declare it --nominal.")
    counts = y.value_counts().sort_index().sort_values(kind="stable")
    if requested is not None:
        class_by_text = {format_category(name): name for name in counts.index}
        return class_by_text[find_column(format_category(requested), class_by_text, what="class")]
    if len(counts) > 2:
        raise InputError(
            f"Name the class to describe (--positive): {', '.join(map(repr, counts.index[:20]))}."
        )
    return next((name for name in counts.index if str(name).casefold() in _POSITIVE_WORDS), counts.index[0])
