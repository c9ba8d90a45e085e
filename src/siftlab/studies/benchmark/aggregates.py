"""The score tables and tests that the benchmark's tables, figures and text share."""

from collections.abc import Hashable
from dataclasses import replace

import pandas as pd

from siftlab.metrics.scoring import get_metric
from siftlab.stats.paired import Comparison, against_rivals, choose_equivalence_margin
from siftlab.studies.benchmark.settings import (
    IMPORTED_ESTIMATORS,
    get_size_method,
    resolve_setting,
    resolve_table_size,
)
from siftlab.studies.metric_display import MetricDisplay, get_metric_display
from siftlab.studies.results import StudyResults
from siftlab.studies.sizes import NO_REQUESTED_SIZE, get_requested_sizes
from siftlab.studies.verdicts import SIGNIFICANCE_LEVEL

PROTOCOL = "nested"


def get_metric_directions(results: StudyResults) -> dict[str, bool]:
    """Return each metric that has scores, and whether higher is better."""
    scored = set(results.scores.dropna(subset="value").metric)
    directions = {}
    for target_type in dict.fromkeys(dataset.target_type for dataset in results.datasets.values()):
        for name in resolve_setting(results.settings, "metrics", target_type):
            if name in scored:
                directions[name] = get_metric(name, target_type).higher_is_better
    return directions


def get_subject(results: StudyResults) -> str:
    return results.subject or next(iter(results.methods), "")


def get_imported_methods(results: StudyResults) -> dict[str, str]:
    """Return, for each method whose results were computed elsewhere, "rankings" or "scores"."""
    kinds = {estimator: kind for kind, estimator in IMPORTED_ESTIMATORS.items()}
    return {
        name: kinds[method.estimator] for name, method in results.methods.items() if method.estimator in kinds
    }


def describe_imports(results: StudyResults) -> str:
    clauses = [f"the {kind} of {name}" for name, kind in get_imported_methods(results).items()]
    return f"Computed elsewhere, not by siftlab: {'; '.join(clauses)}." if clauses else ""


def get_table_sizes(results: StudyResults) -> dict[str, int]:
    """Return each data set's subset size in the tables."""
    scores = results.scores
    reference_rows = scores[
        (scores.method == get_size_method(results.settings)) & ~scores.metric.str.startswith("grid_")
    ]
    reference_sizes = reference_rows.groupby("dataset").n_features.mean()
    return {
        name: resolve_table_size(results.settings, dataset.X.shape[1], reference_sizes.get(name))
        for name, dataset in results.datasets.items()
    }


def select_table_scores(results: StudyResults) -> StudyResults:
    """Of each method that ran at several sizes, keep only the results at the tables' size."""
    table_sizes = get_table_sizes(results)

    def filter_rows(rows: pd.DataFrame) -> pd.DataFrame:
        requested = get_requested_sizes(rows, results.methods)
        return rows[(requested == NO_REQUESTED_SIZE) | (requested == rows.dataset.map(table_sizes))]

    return replace(results, scores=filter_rows(results.scores), selections=filter_rows(results.selections))


def get_score_table(
    results: StudyResults, metric: str, classifier: str | None = None, column: str = "value"
) -> pd.DataFrame:
    """Return data sets by methods, with the subject first."""
    return results.get_mean_scores(
        metric, PROTOCOL, classifier, [get_subject(results), *results.methods], column
    )


def get_tested_scores(results: StudyResults, metric: str) -> pd.DataFrame:
    """Return the score table without the methods whose role is `extra`."""
    methods = [get_subject(results), *results.list_methods("compared", "control")]
    return results.get_mean_scores(metric, PROTOCOL, methods=methods)


def get_fold_scores(results: StudyResults, metric: str) -> pd.DataFrame:
    """Return data set, round and fold by methods: the mean over classifiers and a method's repeats."""
    rows = results.get_score_rows(metric, PROTOCOL)
    rows = rows[rows.fold >= 0]
    rows = rows.assign(round=(rows.seed - rows.seed.min()) % results.settings["rounds"])
    return rows.groupby(["dataset", "round", "fold", "method"]).value.mean().unstack()


def get_display(results: StudyResults, metric: str) -> MetricDisplay:
    """Return the metric's display, with the configured equivalence margin or one scaled to its scores."""
    margin = results.settings["margin"]
    if isinstance(margin, dict):
        margin = margin.get(metric)
    if margin is None:
        margin = choose_equivalence_margin(get_score_table(results, metric))
    return replace(get_metric_display(metric), margin=margin)


def compare_subject(results: StudyResults, metric: str) -> dict[Hashable, Comparison]:
    """Test the subject against each other method, as one family for Holm's correction."""
    scores, subject = get_tested_scores(results, metric), get_subject(results)
    if subject not in scores:
        return {}
    higher_is_better = get_metric_directions(results)[metric]
    return against_rivals(
        scores, subject, higher_is_better, SIGNIFICANCE_LEVEL, get_display(results, metric).margin
    )


def get_metric_stem(metric: str) -> str:
    return metric.replace(".", "_").replace(":", "_")
