"""CSV files whose text a spreadsheet will not run as a formula."""

import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

# A signed number, such as "-0.02 ± 0.01", is no formula.
_FORMULA = re.compile(r"[=@\t\r']|[-+](?![\d\s.,±%()\[\]+−–-]*$)")


def _escape_formula(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def escape_formulas(frame: pd.DataFrame) -> pd.DataFrame:
    """Prefix text that starts like a formula with an apostrophe, which marks it as text."""
    frame = frame.copy(deep=False)
    for index, dtype in enumerate(frame.dtypes):
        if dtype.kind == "O":
            cells = list(map(_escape_formula, frame.iloc[:, index]))
            frame.isetitem(index, pd.Series(cells, frame.index, dtype=object))
    return frame.rename(columns=_escape_formula)


def to_csv(frame: pd.DataFrame) -> str:
    return escape_formulas(frame).to_csv(index=False, lineterminator="\n")


def read_csv(path: Path, text_columns: Iterable[str]) -> pd.DataFrame:
    """Read back what `to_csv` wrote. In a text column, an empty cell is "" and NA is NA."""
    frame = pd.read_csv(path, dtype=dict.fromkeys(text_columns, "str"), keep_default_na=False, na_values=[""])
    texts = frame.select_dtypes("str").fillna("")
    return frame.assign(**{name: column.str.removeprefix("'") for name, column in texts.items()})
