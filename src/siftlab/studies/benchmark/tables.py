"""The benchmark's tables: scores at one subset size, tests and effect sizes, and the data sets."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from siftlab.core.dataset import Dataset
from siftlab.core.encoding import is_nominal
from siftlab.core.labels import to_label_matrix
from siftlab.core.tags import TargetType
from siftlab.reporting.formats import INTEGER, PERCENT, NumberFormat
from siftlab.reporting.table import FooterRow, Mark, Table, append_mean_row, find_row_best
from siftlab.stats.paired import corrected_t_test
from siftlab.studies.benchmark.aggregates import (
    PROTOCOL,
    compare_subject,
    describe_imports,
    get_display,
    get_fold_scores,
    get_metric_directions,
    get_metric_stem,
    get_score_table,
    get_subject,
    get_table_sizes,
    get_tested_scores,
    select_table_scores,
)
from siftlab.studies.benchmark.sensitivity import build_sensitivity_tables
from siftlab.studies.benchmark.settings import NOISE_PREFIX, describe_table_size
from siftlab.studies.effects import estimate_effects
from siftlab.studies.metric_display import SIZE_FORMAT, get_metric_display
from siftlab.studies.paired_tests import build_comparison_table
from siftlab.studies.rank_tests import build_rank_test_table, run_rank_test
from siftlab.studies.results import StudyResults
from siftlab.studies.verdicts import SIGNIFICANCE_LEVEL


def build_tables(all_results: StudyResults) -> Iterator[Table]:
    results = select_table_scores(all_results)
    directions = get_metric_directions(results)
    tables: list[Table] = []
    for index, (metric, higher_is_better) in enumerate(directions.items()):
        name = f"differences_{get_metric_stem(metric)}" if index else "differences"
        tables += _build_difference_table(name, results, metric, higher_is_better, is_headline=index == 0)
        tables.append(_build_score_table(results, metric, higher_is_better))
        tables.append(_build_classifier_table(results, metric, higher_is_better))
    tests = {
        get_metric_display(metric).title: run_rank_test(get_tested_scores(results, metric), higher_is_better)
        for metric, higher_is_better in directions.items()
    }
    tables.append(
        build_rank_test_table(
            "friedman", "Do the methods differ at all?", tests, "metric", PROTOCOL, with_cd=False
        )
    )
    tables += _build_noise_table(results)
    for table in tables:
        yield replace(table, note=f"{table.note} {describe_imports(results)}".strip())
    yield from build_sensitivity_tables(all_results)
    yield _build_dataset_table(results)


def _describe_size(results: StudyResults) -> str:
    return f"Each method that accepts a size keeps {describe_table_size(results.settings)}."


def _build_dataset_table(results: StudyResults) -> Table:
    table_sizes = get_table_sizes(results)
    rows = {
        name: _describe_dataset(dataset) | {"features kept": table_sizes[name]}
        for name, dataset in results.datasets.items()
    }
    values = pd.DataFrame.from_dict(rows, orient="index").rename_axis("data set")
    formats = dict.fromkeys(values, INTEGER) | {
        "label cardinality": NumberFormat(2),
        "label density": NumberFormat(3),
    }
    note = "The last column is the subset size in the tables of scores."
    return Table(
        "datasets",
        "The data sets",
        values[[*values.columns.drop("features kept"), "features kept"]],
        formats,
        note=note,
    )


def _describe_dataset(dataset: Dataset) -> dict[str, Any]:
    row: dict[str, Any] = {
        "rows": len(dataset.X),
        "features": dataset.X.shape[1],
        "nominal": sum(map(is_nominal, dataset.X.dtypes)),
    }
    if dataset.target_type == TargetType.CLASSIFICATION:
        row["classes"] = dataset.y.nunique()
    elif dataset.target_type == TargetType.MULTILABEL:
        labels = to_label_matrix(dataset.y)
        row["labels"] = labels.shape[1]
        row["label cardinality"] = labels.sum(axis=1).mean()
        row["label density"] = labels.mean()
    if dataset.groups is not None:
        row["groups"] = dataset.groups.nunique()
    return row


def _build_score_table(results: StudyResults, metric: str, higher_is_better: bool) -> Table:
    display, subject = get_metric_display(metric), get_subject(results)
    scores, fold_scores = get_score_table(results, metric), get_fold_scores(results, metric)
    values = append_mean_row(scores)
    marks, tallies = _mark_differences(fold_scores, subject, higher_is_better)
    rank_test = run_rank_test(get_tested_scores(results, metric), higher_is_better)
    footer = [FooterRow("Mean rank", rank_test.ranks.to_dict(), NumberFormat(2))] if rank_test else []
    sizes = get_score_table(results, metric, column="n_features")
    footer += [FooterRow("Features", sizes.mean().to_dict(), SIZE_FORMAT), FooterRow("win/tie/loss", tallies)]
    note = (
        f"{_describe_size(results)} Mean ± standard deviation over the folds, averaged over the classifiers. "
        f"{Mark.SUBJECT_BETTER.symbol} marks where {subject} is significantly better on that data set and "
        f"{Mark.SUBJECT_WORSE.symbol} where it is worse (corrected resampled t-test at "
        f"{SIGNIFICANCE_LEVEL}); the last row counts these."
    )
    direction = "↑ (higher is better)" if higher_is_better else "↓ (lower is better)"
    return Table(
        get_metric_stem(metric),
        f"{display.title} {direction}",
        values,
        display.number_format,
        std=fold_scores.groupby("dataset").std(),
        marks=marks,
        bold=find_row_best(values, higher_is_better),
        footer=footer,
        note=note,
        protocol=PROTOCOL,
        headline=True,
    )


def _mark_differences(
    fold_scores: pd.DataFrame, subject: str, higher_is_better: bool
) -> tuple[pd.DataFrame, dict[str, str]]:
    """Test the subject against each baseline on each data set. Return the marks, and their counts as text."""
    marks: dict[str, dict[str, Mark | None]] = {}
    for baseline in fold_scores.columns.drop(subject) if subject in fold_scores else []:
        marks[baseline] = {}
        for name, pair in fold_scores[[subject, baseline]].dropna().groupby("dataset"):
            n_folds = max(pair.index.get_level_values("fold").max() + 1, 2)
            is_ahead = (pair[subject].mean() > pair[baseline].mean()) == higher_is_better
            mark = Mark.SUBJECT_BETTER if is_ahead else Mark.SUBJECT_WORSE
            is_significant = corrected_t_test(pair[subject], pair[baseline], n_folds) < SIGNIFICANCE_LEVEL
            marks[baseline][name] = mark if is_significant else None
    outcomes = (Mark.SUBJECT_BETTER, None, Mark.SUBJECT_WORSE)
    tallies = {
        baseline: "/".join(str(list(column.values()).count(outcome)) for outcome in outcomes)
        for baseline, column in marks.items()
    }
    return pd.DataFrame(marks), tallies


def _build_difference_table(
    name: str, results: StudyResults, metric: str, higher_is_better: bool, is_headline: bool
) -> Iterator[Table]:
    comparisons, subject, display = (
        compare_subject(results, metric),
        get_subject(results),
        get_display(results, metric),
    )
    if not comparisons:
        return
    title = f"The gain of {subject} over each other method: {display.difference_label}"
    table = build_comparison_table(name, title, comparisons, display, protocol=PROTOCOL, headline=is_headline)
    sign = 1 if higher_is_better else -1
    effects = estimate_effects(get_tested_scores(results, metric), subject, metric, higher_is_better)
    gains = pd.Series({effect.baseline: sign * effect.difference for effect in effects})
    half_widths = pd.Series({effect.baseline: effect.half_width for effect in effects})
    values = table.values.drop(columns="median gain")
    values.insert(0, "mean gain", gains)
    yield replace(
        table,
        values=values,
        formats={column: table.get_format(column) for column in table.values}
        | {"mean gain": display.number_format.as_signed()},
        lower=(gains - half_widths).to_frame("mean gain"),
        upper=(gains + half_widths).to_frame("mean gain"),
        note=f"{_describe_size(results)} A positive gain favours {subject}; its 95% t interval over data "
        f"sets describes the size, and is not corrected for multiple comparisons. {table.note}",
    )


def _build_classifier_table(results: StudyResults, metric: str, higher_is_better: bool) -> Table:
    display = get_metric_display(metric)
    means = {
        name: get_score_table(results, metric, name).dropna().mean()
        for name in results.list_classifiers(metric, PROTOCOL)
    }
    values = pd.DataFrame(means).T.rename_axis("classifier")
    return Table(
        f"{get_metric_stem(metric)}_by_classifier",
        f"{display.title} {'↑' if higher_is_better else '↓'} under each classifier",
        values,
        display.number_format,
        bold=find_row_best(values, higher_is_better),
        note=f"{_describe_size(results)} Means over the data sets that every method has.",
        protocol=PROTOCOL,
    )


def _build_noise_table(results: StudyResults) -> Iterator[Table]:
    n_noise, selections = results.settings["noise_features"], results.selections
    if not n_noise or selections.empty:
        return
    is_noise = selections.feature.str.startswith(NOISE_PREFIX)
    shares = is_noise.groupby([selections.dataset, selections.method]).mean().unstack()
    methods = [name for name in dict.fromkeys([get_subject(results), *results.methods]) if name in shares]
    shares = shares.reindex(index=list(results.datasets), columns=methods).rename_axis(
        index="data set", columns=None
    )
    shares["by chance"] = [n_noise / (n_noise + dataset.X.shape[1]) for dataset in results.datasets.values()]
    values = append_mean_row(shares)
    yield Table(
        "noise",
        "Share of injected noise among the selected features ↓ (lower is better)",
        values,
        PERCENT,
        bold=find_row_best(values[methods], higher_is_better=False),
        note=f"Each data set has {n_noise} additional columns, which are row-permuted copies of its "
        f"features. {_describe_size(results)}",
        protocol=PROTOCOL,
    )
