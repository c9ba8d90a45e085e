"""A user's table prepared for a method: the roles of its columns are resolved, and identifiers left out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from siftlab.core.dataset import Dataset
from siftlab.core.errors import InputError
from siftlab.core.ordinal import is_integer_score
from siftlab.io.cells import Cells, format_cell, format_row_count
from siftlab.io.identifiers import PERSON_ID_SCORE, has_id_name, is_row_id, list_id_candidates, score_group_id
from siftlab.io.multilabel import list_declared_labels, split_labels
from siftlab.io.tables import MAX_FILE_ROWS, check_computed, find_column, parse_cells, read_cells
from siftlab.io.target_column import MAX_INTEGER_CLASSES, drop_na_class, is_measurement, to_classes


@dataclass(frozen=True)
class UserTable:
    data: Dataset
    cells: Cells  # as saved, for writing back
    targets: list[str]
    ids: list[str]  # including the group column
    summary: str  # how the file was read, in one line
    row_numbers: np.ndarray  # of the rows of `data`, as in the index of `cells.frame`
    group: str | None = None
    weight: str | None = None
    time: str | None = None

    def sample_rows(self, size: int, seed: int) -> Self:
        """Return at most `size` random rows, in entire groups and in file order."""
        data = self.data
        if size >= len(data.X):
            return self
        if data.groups is None:
            rows = np.sort(data.X.sample(size, random_state=seed).index)
        else:
            group_sizes = data.groups.value_counts(sort=False).sample(frac=1, random_state=seed)
            rows = np.flatnonzero(data.groups.isin(group_sizes.index[group_sizes.cumsum() <= size]))
            if data.groups.iloc[rows].nunique() < 2:
                raise InputError(f"A sample of {size:,} rows holds under two whole groups of {self.group!r}.")
        sampled_fields = {
            name: getattr(data, name).iloc[rows].reset_index(drop=True)
            for name in ("X", "y", "groups", "weights", "times", "context")
            if getattr(data, name) is not None
        }
        summary = f"{self.summary} Using a sample of {len(rows):,} rows."
        return replace(
            self, data=replace(data, **sampled_fields), summary=summary, row_numbers=self.row_numbers[rows]
        )


def read_user_table(
    path: Path,
    targets: Sequence[str] = (),
    *,
    group: str | bool | None = None,
    weight: str | None = None,
    time: str | bool | None = None,
    nominal: Sequence[str] = (),
    numeric: Sequence[str] = (),
    ignore: Sequence[str] = (),
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    max_rows: int = MAX_FILE_ROWS,
) -> UserTable:
    """One target is a class or a number; several are labels.

    `group` and `time` each name a column; False or "none" declares that there is none, and None leaves it to
    detection. A column whose type is declared is never taken for an identifier.
    """
    cells = read_cells(path, sheet, encoding, max_rows)
    if not (targets := targets or cells.targets):
        raise InputError(f"Name the target (--target), such as {cells.frame.columns[-1]!r}.")
    has_no_groups, has_no_time = _is_switched_off(group), _is_switched_off(time)
    targets, nominal, numeric, ignore = (
        list(dict.fromkeys(find_column(name, cells.frame.columns) for name in names))
        for names in (targets, nominal, numeric, ignore)
    )
    named_group, weight, time = (
        find_column(name, cells.frame.columns) if isinstance(name, str) else None
        for name in (None if has_no_groups else group, weight, None if has_no_time else time)
    )
    roles = [*targets, *filter(None, [named_group, weight, time])]
    if len(set(roles)) < len(roles):
        raise InputError("The target, --group, --time and --weight must be different columns.")
    # A label that is not a target is no feature either, as it would be unknown for a new row.
    other_labels = set(list_declared_labels(path, cells)) - {*roles, *nominal, *numeric, *ignore}
    ignore = [name for name in ignore if name not in roles]

    # Invalid text in a column that may not be a feature makes it categorical, and raises no error.
    lenient = {*roles, *ignore, *other_labels, *filter(has_id_name, cells.frame)} - {time}
    check_computed(path, cells, roles)
    frame = parse_cells(path, cells, nominal, numeric, decimal, lenient)
    decimal_mark, durations = frame.attrs.get("decimal"), frame.attrs["durations"]
    frame.attrs = {}
    for name in {*filter(None, [named_group]), *filter(has_id_name, lenient)} - {*numeric, weight}:
        if frame[name].dtype == "float" and frame[name].abs().max() >= 2**53:  # floats would merge such ids
            frame[name] = parse_cells(path, replace(cells, frame=cells.frame[[name]]), [name])[name]
    for name in set(targets) - set(nominal):
        frame[name] = drop_na_class(frame[name])

    candidates = [name for name in list_id_candidates(frame) if name not in (*roles, *nominal, *numeric)]
    id_scores = {name: score_group_id(frame[name]) for name in candidates}
    likeliest_group = max(filter(id_scores.get, id_scores), key=id_scores.__getitem__, default=None)
    group = named_group or (None if has_no_groups else likeliest_group)
    ids = [
        name
        for name in candidates
        if name not in (group, *ignore, *other_labels)
        and (id_scores[name] == PERSON_ID_SCORE or is_row_id(frame[name]))
    ]
    ignore = [name for name in ignore if name != group]

    dropped_rows = _find_unusable_rows(frame, targets, weight, time)
    is_dropped = np.logical_or.reduce(list(dropped_rows.values()))
    frame = frame[~is_dropped] if is_dropped.any() else frame
    row_numbers = frame.index.to_numpy()
    frame.index = pd.RangeIndex(len(frame))
    X = frame.drop(columns=list({*roles, *ignore, *other_labels, *ids, *filter(None, [group])}))
    missing_counts = pd.Series(X.isna().to_numpy().sum(axis=0), X.columns)
    empty_columns = list(missing_counts.index[missing_counts == len(X)])
    X = X.drop(columns=empty_columns) if empty_columns else X
    if X.empty:
        raise InputError("No column is left to describe the target, once ids and empty columns are left out.")
    if len(targets) > 1:
        y = split_labels(frame, targets)[1]
    else:
        y = _parse_target(path, cells, X, frame[targets[0]], nominal, numeric, decimal)

    # Distinct groups and equal times switch off the detection of dependent rows.
    groups = _encode_groups(frame[group]) if group else pd.Series(frame.index) if has_no_groups else None
    times = _rank_times(frame[time]) if time else pd.Series(0, frame.index) if has_no_time else None
    context = frame[[*ignore, *ids]] if ignore or ids else None
    data = Dataset(
        path.stem,
        X,
        y,
        groups=groups,
        weights=frame[weight] if weight else None,
        times=times,
        context=context,
    )

    omitted = [f"{name} (an id)" for name in ids] + [f"{name} (empty)" for name in empty_columns] + ignore
    omitted += [name for name in cells.frame if name in other_labels]
    omitted += [
        f"{format_row_count(mask.sum())} with {reason}" for reason, mask in dropped_rows.items() if mask.any()
    ]
    remarks = [_describe_shape(X, int(missing_counts.drop(empty_columns).sum()))]
    if durations:
        remarks.append(f"in seconds: {', '.join(durations)}")
    if group and groups is not None:
        source = "" if named_group else ", a repeating id: --group none switches this off"
        remarks.append(f"grouped by {group} ({groups.nunique():,} groups{source})")
    if time:
        remarks.append(f"ordered by {time}")
    if weight:
        remarks.append(f"weighted by {weight}")
    summary = cells.summarize_parse(path, "; ".join(remarks), omitted, decimal_mark)
    cells = replace(cells, declared_nominal=nominal, declared_decimal=decimal)
    return UserTable(
        data, cells, targets, [*ids, *filter(None, [group])], summary, row_numbers, group, weight, time
    )


def _is_switched_off(option: str | bool | None) -> bool:
    return option is False or (isinstance(option, str) and option.casefold() == "none")


def _find_unusable_rows(
    frame: pd.DataFrame, targets: list[str], weight: str | None, time: str | None
) -> dict[str, pd.Series]:
    """Return disjoint row masks by reason."""
    is_usable = frame[targets].notna().all(axis=1)
    if not is_usable.any():
        raise InputError(f"No row has a value for {' and '.join(map(repr, targets))}.")
    masks = {"no target": ~is_usable}
    if time:
        masks["no time"] = is_usable & frame[time].isna()
        is_usable &= frame[time].notna()
    if weight:
        _check_weights(frame[weight], is_usable)
        masks["no weight"] = is_usable & frame[weight].isna()
        masks["weight 0"] = is_usable & (frame[weight] == 0)
    return masks


def _describe_shape(X: pd.DataFrame, n_missing: int) -> str:
    kinds = [dtype.kind for dtype in X.dtypes]
    dates = f", {kinds.count('M')} date" if "M" in kinds else ""
    columns = f"{kinds.count('f')} numeric{dates} and {kinds.count('O')} nominal columns"
    return f"{format_row_count(len(X))}, {columns}, {n_missing:,} missing cells"


def _check_weights(weights: pd.Series, is_usable: pd.Series) -> None:
    if weights.dtype == "float":
        is_invalid = (weights < 0) | np.isinf(weights)
    else:
        is_invalid = weights.notna() & pd.to_numeric(weights.astype(str), errors="coerce").isna()
    if is_invalid.any() or weights.dtype != "float":
        row = is_invalid.idxmax()
        raise InputError(
            f"The weight {weights.name!r}, row {row}, is {format_cell(weights[row])!r}; "
            "a weight is a number, 0 or more."
        )
    if not (weights[is_usable] > 0).any():
        raise InputError(f"The weight {weights.name!r} is 0 or missing in every row that has a target.")


def _encode_groups(column: pd.Series) -> pd.Series:
    """Number the groups from 0, in order of appearance. A row with a missing value is a group of its own."""
    codes, uniques = pd.factorize(column)
    codes[codes < 0] = len(uniques) + np.arange((codes < 0).sum())
    if codes.max() == 0:
        raise InputError(f"The group {column.name!r} has one value, so no rows could be held out.")
    return pd.Series(codes, name=column.name)


def _rank_times(column: pd.Series) -> pd.Series:
    if column.dtype.kind not in "fM":
        raise InputError(f"The time {column.name!r} must hold dates or numbers; it holds {column.iloc[0]!r}.")
    if column.nunique() < 2:
        raise InputError(f"The time {column.name!r} has one value, so no later rows could be held out.")
    return pd.Series(pd.factorize(column, sort=True)[0], name=column.name)


def _parse_target(
    path: Path,
    cells: Cells,
    X: pd.DataFrame,
    y: pd.Series,
    nominal: list[str],
    numeric: list[str],
    decimal: str | None,
) -> pd.Series:
    """Return a number as floats, or classes as a categorical."""
    if y.dtype == "float":
        if np.isinf(y).any():
            raise InputError(f"The target {y.name!r} holds infinity; make those cells missing.")
        if y.nunique() > 1 and (y.name in numeric or is_measurement(y) or is_integer_score(X, y.to_numpy())):
            return y
    elif y.dtype.kind == "M":
        raise InputError(f"The target {y.name!r} holds dates. To take them as classes, declare it --nominal.")
    elif y.name in numeric or (y.nunique() > MAX_INTEGER_CLASSES and y.name not in nominal):
        # Strict parsing raises an error that names the invalid cell, if there is one.
        parse_cells(
            path, replace(cells, frame=cells.frame[[y.name]]), (), [y.name] * (y.name in numeric), decimal
        )
    return to_classes(y, y.name in nominal)
