"""The paper's Tables 1 to 3, every method's five metrics, and ADNR's interpretations and ablations."""

from collections.abc import Iterator

import pandas as pd

from siftlab.core.encoding import is_nominal
from siftlab.core.labels import to_label_matrix
from siftlab.metrics.multilabel import HIGHER_IS_BETTER
from siftlab.reporting.formats import INTEGER, NumberFormat
from siftlab.reporting.table import Table, find_row_best
from siftlab.studies.effect_exhibits import build_effect_table
from siftlab.studies.effects import compute_effects
from siftlab.studies.metric_display import SIZE_FORMAT, get_metric_display
from siftlab.studies.rank_tests import build_rank_test_table
from siftlab.studies.results import StudyResults
from siftlab.studies.streaming.aggregates import (
    ABLATIONS,
    ADDITIONAL_DATASETS,
    METRIC_TITLES,
    STREAMING_METHODS,
    get_subset_sizes,
    run_rank_tests,
    select_interpretations,
    sum_step_counts,
)

_STEP_LABELS = {
    "seen": "features seen",
    "discarded": "discarded by step 1",
    "added": "added by step 2",
    "redundancy_checks": "reached step 3",
    "redundancy_changes": "step 3 changed the selection",
}


def build_tables(results: StudyResults) -> Iterator[Table]:
    paper_results = results.drop_datasets(ADDITIONAL_DATASETS)
    yield _build_dataset_table("table1", "The multi-label data sets", paper_results)
    if len(paper_results.datasets) < len(results.datasets):
        additional_results = results.filter_datasets(ADDITIONAL_DATASETS)
        yield _build_dataset_table("additional_datasets", "The additional data sets", additional_results)
    for protocol in results.list_scored_protocols():
        tests = run_rank_tests(paper_results, protocol)
        tests_by_title = {title: tests.get(metric) for metric, title in METRIC_TITLES.items()}
        title = "Friedman's test of ADNR and the batch methods"
        yield build_rank_test_table("table2", title, tests_by_title, "metric", protocol)
        yield from _build_streaming_table(paper_results, protocol)
        yield from _build_metric_tables(results, protocol)
        yield from _build_mulan_table(results, protocol)
        yield from _build_interpretation_tables(results, protocol)
    if effects := compute_effects(results, "ADNR", "average_precision", True, baselines=ABLATIONS):
        note = (
            "ADNR-fixed-k replaces the density neighbourhood with the 7 nearest rows, and ADNR-no-redundancy "
            "omits the redundancy step."
        )
        title = "Ablations: ADNR minus each, in average precision"
        yield build_effect_table("ablation", title, effects, note, protocol="nested", headline=True)


def _build_dataset_table(name: str, title: str, results: StudyResults) -> Table:
    rows = {}
    for dataset in results.datasets.values():
        labels = to_label_matrix(dataset.y)
        rows[dataset.name] = {
            "rows": len(labels),
            "features": dataset.X.shape[1],
            "nominal": sum(map(is_nominal, dataset.X.dtypes)),
            "labels": labels.shape[1],
            "label cardinality": labels.sum(axis=1).mean(),
            "predefined training rows": dataset.n_train,
        }
    values = pd.DataFrame.from_dict(rows, orient="index").rename_axis("data set")
    return Table(
        name, title, values, {"label cardinality": NumberFormat(2), "predefined training rows": INTEGER}
    )


def _build_streaming_table(results: StudyResults, protocol: str) -> Iterator[Table]:
    sizes = get_subset_sizes(results, protocol, STREAMING_METHODS).add_prefix("size ")
    if sizes.empty:
        return
    precisions = results.get_mean_scores("average_precision", protocol, methods=STREAMING_METHODS).add_prefix(
        "AP "
    )
    losses = results.get_mean_scores("ranking_loss", protocol, methods=STREAMING_METHODS).add_prefix("RL ")
    is_best = [find_row_best(precisions), find_row_best(losses, False), find_row_best(sizes, False)]
    yield Table(
        "table3",
        "The three streaming methods",
        pd.concat([precisions, losses, sizes], axis=1),
        dict.fromkeys(sizes, SIZE_FORMAT),
        bold=pd.concat(is_best, axis=1),
        note="AP is average precision (higher is better), RL ranking loss (lower), and size the features "
        "kept.",
        protocol=protocol,
    )


def _build_metric_tables(results: StudyResults, protocol: str) -> Iterator[Table]:
    methods = results.list_methods("compared")
    for metric, higher_is_better in HIGHER_IS_BETTER.items():
        scores = results.get_mean_scores(metric, protocol, methods=methods)
        if not scores.empty:
            direction = "higher" if higher_is_better else "lower"
            title = f"{METRIC_TITLES[metric]} of every method ({direction} is better)"
            number_format = get_metric_display(metric).number_format
            yield Table(
                metric,
                title,
                scores,
                number_format,
                bold=find_row_best(scores, higher_is_better),
                protocol=protocol,
            )
    sizes = get_subset_sizes(results, protocol, methods)
    if not sizes.empty:
        note = "A batch method is given ADNR's size. A projection has at most one feature for each label."
        yield Table(
            "sizes", "Features kept by every method", sizes, SIZE_FORMAT, note=note, protocol=protocol
        )


def _build_mulan_table(results: StudyResults, protocol: str) -> Iterator[Table]:
    """For the data sets with unlabeled rows, so that a reader can compare with published tables."""
    methods = results.list_methods("compared", "control")
    columns, formats = {}, {}
    for metric in ("ranking_loss", "coverage", "one_error"):
        for name, label in (
            (metric, METRIC_TITLES[metric]),
            (f"mulan_{metric}", f"{METRIC_TITLES[metric]}, Mulan"),
        ):
            columns[label] = results.get_mean_scores(name, protocol, methods=methods).stack()
            formats[label] = get_metric_display(metric).number_format
    values = pd.DataFrame(columns).dropna().rename_axis(["data set", "method"])
    if not values.empty:
        note = (
            "We leave out rows with no label, as they have nothing to rank. Mulan, the library behind most "
            "published tables, counts each as a ranking loss of 0, a coverage of 0 and a one-error of 1."
        )
        title = "Sets with unlabelled rows, as we count and as Mulan does"
        yield Table("mulan", title, values, formats, note=note, protocol=protocol)


def _build_interpretation_tables(results: StudyResults, protocol: str) -> Iterator[Table]:
    results = select_interpretations(results, protocol)
    if not results.datasets:
        return
    precisions = results.get_mean_scores("average_precision", protocol)
    columns = {
        "AP": precisions.stack(),
        "RL": results.get_mean_scores("ranking_loss", protocol).stack(),
        "size": get_subset_sizes(results, protocol, results.methods).stack(),
    }
    if "ADNR" in precisions:
        columns["AP minus ADNR's"] = precisions.sub(precisions["ADNR"], axis=0).stack()
    values = pd.DataFrame(columns).dropna(subset="AP").rename_axis(["data set", "interpretation"])
    formats = {"size": SIZE_FORMAT, "AP minus ADNR's": NumberFormat(signed=True)}
    note = (
        "The paper leaves ADNR's redundancy step open. Only the interpretation named ADNR enters the "
        "verdicts."
    )
    yield Table(
        "readings", "ADNR's scores under each interpretation", values, formats, note=note, protocol=protocol
    )
    counts = sum_step_counts(results, protocol)
    if not counts.empty:
        yield Table(
            "steps",
            "How often each step of ADNR acts, by interpretation",
            counts[list(_STEP_LABELS)].rename(columns=_STEP_LABELS).rename_axis("interpretation"),
            note=f"Sums over {', '.join(results.datasets)}. Step 3 is the redundancy step.",
            protocol=protocol,
            headline=True,
        )
