"""The benchmark's definition for the report. All of its text follows from the config and the scores."""

from dataclasses import replace

from siftlab.studies.benchmark.aggregates import (
    PROTOCOL,
    compare_subject,
    describe_imports,
    get_metric_directions,
    get_subject,
    select_table_scores,
)
from siftlab.studies.benchmark.figures import build_figures
from siftlab.studies.benchmark.methods_text import write_methods_text
from siftlab.studies.benchmark.settings import describe_table_size
from siftlab.studies.benchmark.tables import build_tables
from siftlab.studies.metric_display import get_metric_display
from siftlab.studies.paired_tests import describe_comparisons
from siftlab.studies.results import StudyResults
from siftlab.studies.study import Study


def _specialize_study(study: Study, results: StudyResults) -> Study:
    subject, metrics = get_subject(results), get_metric_directions(results)
    study = replace(study, title=f"Benchmark of {subject}", subject=subject, metrics=metrics or study.metrics)
    if not metrics or subject not in set(results.scores.method):
        return study
    comparisons = compare_subject(select_table_scores(results), study.metric)
    scope = (
        f"By {get_metric_display(study.metric).name} on held-out rows, with "
        f"{describe_table_size(results.settings)}:"
    )
    answer = f"{scope} {describe_comparisons(subject, comparisons)} {describe_imports(results)}".strip()
    return replace(
        study, answer=answer if comparisons else study.answer, methods_text=write_methods_text(results)
    )


STUDY = Study(
    title="Benchmark",
    protocols={PROTOCOL: "Imputation, scaling, selection and tuning see the training rows only."},
    subject="",
    metrics={"accuracy": True},
    build_tables=build_tables,
    build_figures=build_figures,
    select_table_scores=select_table_scores,
    specialize=_specialize_study,
    answer="There is nothing to compare: the subject or the other methods have no results.",
    terms={
        "mean rank": "a method's rank among all on each data set (1 is best), averaged over the data sets",
        "equivalence margin": "the largest difference that counts as practically equivalent",
    },
)
