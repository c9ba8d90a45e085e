"""Reading a file of scores: a column for each method, or a row for each data set and method."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from siftlab.core.errors import InputError
from siftlab.core.text import join_words
from siftlab.io.tables import find_column, parse_cells, read_cells

# These match a name in lower case, without spaces, underscores and hyphens.
_COUNTER = re.compile(r"row|id|#|no\.?")
_DATASET = re.compile(r"(data|dataset|datasets|set|task|problem|benchmark|table|corpus)(name|id)?")
_METHOD = re.compile(
    r"(method|algorithm|algo|alg|model|selector|approach|learner|estimator|technique|system)s?(name|id)?"
)
_CLASSIFIER = re.compile(r"(classifier|clf)s?(name|id)?")  # the method, unless another column is
_REPEAT = re.compile(
    r"(seed|run|fold|round|rep|repeat|repetition|split|iteration|trial)(id|index|no\.?|number)?"
)
_METRIC = re.compile(r"metric|measure")
_CONDITION = re.compile(r"metric|measure|protocol|classifier")  # scores are not averaged over these
_DATASET_PROPERTY = re.compile(
    r"(n|no\.?|num|number|#)?(of)?(features|attributes|columns|samples|instances|rows|examples|classes|labels)"
    r"|(train|test|dataset|sample)?size|n|dimensions?|length|(label)?(cardinality|density)"
)
_SUMMARY = re.compile(
    r"(mean|average|avg\.?|median|overall|total)(ranks?)?\W*|ranks?|w(ins?)?/t(ies?)?/l(oss(es)?)?|wins|ties|losses"
)
_ANNOTATION_SUFFIXES = (" sd", " std", "_sd", "_std", " low", " high", " mark")
_SCORE_WITH_SPREAD = re.compile(
    r"^\s*([-+]?[\d.,]+(?:e[-+]?\d+)?\s*%?)\s*(?:±|\+/?-|\$?\\pm\$?|\(\s*±?)\s*[\d.,]+.*$"
)


@dataclass(frozen=True)
class ScoreFile:
    scores: pd.DataFrame  # of shape (n_datasets, n_methods)
    metric_names: list[str]  # the texts that may name the metric, most specific first
    summary: str  # how the file was read, in one line


def read_score_file(
    path: Path,
    where: Mapping[str, str],
    ignore: Sequence[str] = (),
    nominal: Sequence[str] = (),
    numeric: Sequence[str] = (),
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> ScoreFile:
    """Return each method's mean score on each data set, over the folds that all methods share."""
    cells = read_cells(path, sheet, encoding)
    cells = replace(cells, frame=cells.frame.apply(_strip_spreads))
    names = list(cells.frame)
    dataset = next(iter(_match_names(names, _DATASET)), None)
    method = next(iter(_match_names(names, _METHOD) + _match_names(names, _CLASSIFIER)), None)
    ignored = [find_column(name, names) for name in ignore]
    annotations = [
        name + suffix for name in names for suffix in _ANNOTATION_SUFFIXES if name + suffix in names
    ]
    where = {find_column(name, names): value for name, value in where.items()}
    label_columns = [name for name in names if name in (dataset, method) or name.casefold() == "name"]
    label_columns += _match_names(names, _COUNTER) + _match_names(names, _REPEAT)
    declared = [
        *nominal,
        *ignored,
        *annotations,
        *where,
        *(name for name in label_columns if name not in numeric),
    ]
    table = parse_cells(path, cells, declared, numeric, decimal)
    decimal_mark = table.attrs.get("decimal")
    for name, value in where.items():
        table = table[table[name] == find_column(value, table[name].dropna().unique(), what=name)]
    table = table.drop(columns=list(dict.fromkeys(ignored + annotations)))

    conditions = [
        name for name in _match_names(table, _CONDITION) if name != method and table[name].dtype != float
    ]
    _check_single_condition(table, conditions)
    metric_names = [
        str(value) for name in _match_names(conditions, _METRIC) for value in table[name].dropna()[:1]
    ]
    table = table.drop(columns=conditions)
    repeats = [name for name in _match_names(table, _REPEAT) if name not in numeric]
    if dataset and method:
        value_column = _find_value_column(table, dataset, method, numeric)
        metric_names.append(value_column)
        long_table = table[[dataset, method, *repeats, value_column]]
        scores, omitted = _average_repeats(long_table, dataset, method, repeats, value_column)
    else:
        scores, omitted = _convert_wide_table(table, label_columns, method, repeats, numeric)
    summary_rows, summary_columns = (_match_names(axis, _SUMMARY) for axis in scores.axes)
    scores = scores.drop(index=summary_rows, columns=summary_columns)
    omitted = [*ignored, *omitted, *(f"{name} (a summary)" for name in summary_rows + summary_columns)]
    omitted += [f"{len(annotations)} columns of spreads and marks"] * bool(annotations)
    shape = f"{len(scores)} data sets, {scores.shape[1]} methods"
    shape += f", averaged over {join_words(repeats)}" if repeats else ""
    return ScoreFile(
        scores, [*metric_names, path.stem], cells.summarize_parse(path, shape, omitted, decimal_mark)
    )


def _match_names(names: Sequence[str] | pd.DataFrame | pd.Index, pattern: re.Pattern[str]) -> list[str]:
    return [name for name in names if pattern.fullmatch(re.sub(r"[\s_-]", "", str(name).casefold()))]


def _strip_spreads(column: pd.Series) -> pd.Series:
    """`96.63 ± 3.39` and `96.63 (3.39)` count as their mean."""
    if column.dtype.kind != "O":
        return column
    means = {
        cell: _SCORE_WITH_SPREAD.sub(r"\1", cell) if isinstance(cell, str) else cell
        for cell in column.unique()
    }
    return column.map(means).astype(column.dtype if column.dtype != "category" else "category")


def _check_single_condition(table: pd.DataFrame, conditions: list[str]) -> None:
    if mixed := [name for name in conditions if table[name].nunique() > 1]:
        options = "; ".join(
            f"--where {name}= one of {', '.join(map(str, table[name].dropna().unique()))}" for name in mixed
        )
        raise InputError(
            f"The file mixes several kinds of score. Choose with {options}. "
            "--ignore COLUMN averages over one."
        )


def _find_value_column(table: pd.DataFrame, dataset: str, method: str, numeric: Sequence[str]) -> str:
    excluded = set(_match_names(table, _REPEAT) + _match_names(table, _DATASET_PROPERTY)) - set(numeric)
    candidates = [name for name in table.select_dtypes("number") if name not in excluded]
    candidates = [name for name in candidates if name.casefold() in ("value", "score")] or candidates
    if len(candidates) != 1:
        raise InputError(
            f"A file with the columns {dataset} and {method} needs one column of scores, and has "
            f"{', '.join(candidates) or 'none'}. Name it value, or --ignore the others."
        )
    return candidates[0]


def _convert_wide_table(
    table: pd.DataFrame,
    label_columns: list[str],
    method: str | None,
    repeats: list[str],
    numeric: Sequence[str],
) -> tuple[pd.DataFrame, list[str]]:
    """Return the scores, and what was left out."""
    text_columns = [name for name in table.select_dtypes(exclude="number") if name not in repeats]
    named = [name for name in label_columns if name in text_columns and not _match_names([name], _COUNTER)]
    index = next(
        iter(named or [name for name in text_columns if name not in label_columns] or text_columns), None
    )
    remarks = [name for name in text_columns if name not in (index, *label_columns)]
    for name in remarks:
        if (texts := table[name].dropna().astype(str)).str.match(r"\W*\d").any():
            raise InputError(
                f"Column {name!r} holds {texts.iloc[0]!r}, not scores. Correct it, or --ignore it."
            )
    properties = [
        name for name in _match_names(table.select_dtypes("number"), _DATASET_PROPERTY) if name not in numeric
    ]
    score_columns = [name for name in table if name not in (*text_columns, *repeats, *properties)]
    if len(score_columns) == 1 and remarks:
        raise InputError(
            f"This looks like one score in each row, with {index!r} and {remarks[0]!r} saying whose. "
            "Name those two columns dataset and method."
        )
    omitted = [*remarks, *(f"{name} (a property of the data set)" for name in properties)]
    if index is None:
        if repeats:
            raise InputError(
                f"The rows are values of {repeats[0]!r}, not data sets. Add a column named dataset."
            )
        return table[score_columns], omitted
    long_table = table.melt([index, *repeats], score_columns, var_name="\0column", value_name="\0score")
    dataset, method = ("\0column", index) if index == method else (index, "\0column")
    scores, omitted_repeats = _average_repeats(long_table, dataset, method, repeats, "\0score")
    return scores, omitted + omitted_repeats


def _average_repeats(
    table: pd.DataFrame, dataset: str, method: str, repeats: list[str], value_column: str
) -> tuple[pd.DataFrame, list[str]]:
    """Average over the folds that every method has, since folds differ in difficulty."""
    table = table.astype({dataset: str, method: str})
    omitted = []
    # A randomized method may have more seeds than the others, so only the folds must be shared.
    folds = [name for name in repeats if re.match("fold|split", name.casefold())]
    if folds:
        table = table[
            table[value_column].notna()
            | table.groupby([dataset, method])[value_column].transform("count").eq(0)
        ]
        n_methods = table.groupby(dataset)[method].transform("nunique")
        is_shared = table.groupby([dataset, *folds], dropna=False)[method].transform("nunique") == n_methods
        if disjoint := sorted(set(table[dataset]) - set(table[dataset][is_shared])):
            raise InputError(
                f"The methods share no {folds[0]} on {disjoint[0]!r}; use --ignore {folds[0]} to average all."
            )
        if n_unshared := len(table[~is_shared].drop_duplicates([dataset, *folds])):
            omitted.append(f"{n_unshared} folds that some method lacks")
        table = table[is_shared]
    means = table.groupby([dataset, method], sort=False)[value_column].mean(skipna=False).unstack()
    means = means.reindex(index=table[dataset].unique(), columns=table[method].unique())
    return means.rename_axis(index="data set", columns=None), omitted
