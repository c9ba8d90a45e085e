"""Recognition of columns that identify a row or a person."""

import re

import numpy as np
import pandas as pd

_ID_WORD = r"(.*[ _.-])?(id|uuid|guid|identifier)|id[ _.-].*|seqn|mrn|ssn|u?subjid|[ep]id|ptid"
_PERSON = (
    r"patient|subject|participant|person|respondent|individual|customer|client|user|student|employee"
    r"|member|household|animal|donor"
)
_SUFFIX = r"[ _.-]?(id|no\.?|nr\.?|num|number|code|key|#)"
_ID_NAME = re.compile(
    rf"(?i:{_ID_WORD}|({_PERSON})({_SUFFIX})?|(record|case|account|sample|serial|order){_SUFFIX})"
    r"|.*[a-z]I[Dd]"
)
_COUNTER_NAME = re.compile(r"row(name)?s?|index|#|no\.?|nr\.?|unnamed: 0", re.IGNORECASE)
_PERSON_NAME = re.compile(rf"id|seqn|mrn|u?subjid|pid|ptid|({_PERSON})({_SUFFIX})?", re.IGNORECASE)
_CODE = re.compile(r"[^\W\d_]{0,8}[-_ ]?\d{2,}")  # P017
_TIME_NAME = re.compile(r"(.*[ _.-])?(age|year|month|week|day|hour|time)s?([ _.(-].*)?", re.IGNORECASE)
PERSON_ID_SCORE = 3  # the maximum of `score_group_id`
_MIN_ROWS = 10
_MAX_COUNTER_SPAN = 1.25  # a counter's span, in rows: some may have been deleted


def has_id_name(name: str) -> bool:
    return bool(_ID_NAME.fullmatch(name) or _COUNTER_NAME.fullmatch(name))


def list_id_candidates(X: pd.DataFrame) -> list[str]:
    """Return the columns that pass a quick, vectorized test for identifiers."""
    dtypes = X.dtypes.tolist()
    numbers = X.iloc[:, [dtype.kind == "f" for dtype in dtypes]]
    values = numbers.to_numpy()
    integer_columns = np.flatnonzero((np.nan_to_num(values[:_MIN_ROWS]) % 1 == 0).all(axis=0))
    values = np.nan_to_num(values[:, integer_columns], nan=np.nan, posinf=np.nan, neginf=np.nan)
    spans, counts = np.fmax.reduce(values) - np.fmin.reduce(values), (~np.isnan(values)).sum(axis=0)
    dense_names = set(
        numbers.columns[integer_columns[(counts - 1 <= spans) & (spans < _MAX_COUNTER_SPAN * counts)]]
    )
    return [
        name
        for name, dtype in zip(X.columns.tolist(), dtypes)
        if name in dense_names or has_id_name(name) or len(getattr(dtype, "categories", ())) >= _MIN_ROWS
    ]


def is_row_id(column: pd.Series) -> bool:
    """Return whether the column is a row counter, or nearly unique and either text or named like an id."""
    present = column.dropna()
    if not _is_text_or_integer(present):
        return False
    n_distinct = present.nunique()
    if has_id_name(str(column.name)):
        return n_distinct > 0.9 * len(column)
    if len(present) < _MIN_ROWS:
        return False
    if column.dtype == "category":
        return n_distinct > 0.95 * len(present)
    is_dense = n_distinct == len(present) and present.max() - present.min() < _MAX_COUNTER_SPAN * len(present)
    # In a short table, a measurement may happen to differ in every row.
    is_counter = present.is_monotonic_increasing or present.min() in (0, 1) or len(present) > 200
    return is_dense and is_counter and not _TIME_NAME.fullmatch(str(column.name))


def score_group_id(column: pd.Series) -> int:
    """Return 0 unless the column looks like a repeating id; higher scores are likelier to identify a person.

    An id has many values with few rows each, which `store_id` with ten stores has not.
    """
    name, present = str(column.name), column.dropna()
    n_distinct = present.nunique()
    if not _is_text_or_integer(present) or n_distinct == len(present) or 2 * len(present) < len(column):
        return 0
    if _PERSON_NAME.fullmatch(name) and n_distinct >= (5 if column.dtype == "float" else _MIN_ROWS):
        return PERSON_ID_SCORE
    if n_distinct < 20 or len(present) > 25 * n_distinct:
        return 0
    if _ID_NAME.fullmatch(name):
        return 2
    # Without an id's name, it must hold codes whose rows are contiguous, as one person's visits do.
    is_coded = column.dtype == "category" and all(_CODE.fullmatch(str(code)) for code in present.unique())
    return int(is_coded and (present != present.shift()).sum() == n_distinct)


def _is_text_or_integer(present: pd.Series) -> bool:
    return present.dtype == "category" or (present.dtype == "float" and (present == present.round()).all())
