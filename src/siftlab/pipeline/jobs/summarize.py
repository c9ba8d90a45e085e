"""Write a study's tables, figures, page and summary.json from its tidy files."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from siftlab.core.files import write_file_atomically
from siftlab.io.spreadsheet import read_csv, to_csv
from siftlab.pipeline.changes import Change
from siftlab.pipeline.exhibit_files import get_file_stem, list_exhibit_files, replace_files
from siftlab.pipeline.failures import FAILURE_COLUMNS
from siftlab.pipeline.report_page import build_page_context, render_report
from siftlab.pipeline.specs import JobFiles, JobSpec
from siftlab.pipeline.study_loading import load_study
from siftlab.reporting.exhibits import RenderedExhibit, render_exhibit
from siftlab.reporting.figures import use_figure_style
from siftlab.reporting.plot import Plot
from siftlab.reporting.table import Table
from siftlab.studies.claims import Claim, ClaimOutcome, build_evidence_table
from siftlab.studies.conclusion import draw_conclusion
from siftlab.studies.dataset_tables import build_dataset_tables
from siftlab.studies.diagnostics import build_diagnostic_tables, describe_scores_below_majority
from siftlab.studies.effect_exhibits import build_effect_exhibits
from siftlab.studies.effects import EFFECT_COLUMNS, compute_effects
from siftlab.studies.metric_display import get_metric_display
from siftlab.studies.results import StudyResults
from siftlab.studies.study import Study

type OutcomesByProtocol = dict[str, list[ClaimOutcome]]

_TEXT_FIELDS = ("title", "subject", "citation", "question", "idea", "caveats", "terms", "departures")
_CLAIM_FIELDS = ("number", "statement", "published", "basis", "is_main", "apart")


def run_job(spec: JobSpec, inputs: JobFiles, outputs: JobFiles) -> list[Path]:
    study, results = load_study(spec["study"], spec, inputs)
    outcomes = {protocol: study.evaluate_claims(results, protocol) for protocol in study.protocols}
    failures = read_csv(Path(inputs["failures"]), FAILURE_COLUMNS)
    changes = spec["changes"] + _find_runtime_changes(study, spec["statuses"], failures)
    exhibits = [] if results.scores.empty else _render_exhibits(spec["study"], study, results, outcomes)
    warnings = {protocol: describe_scores_below_majority(results, protocol) for protocol in results.protocols}
    summary = {
        "name": spec["study"],
        **{field: getattr(study, field) for field in _TEXT_FIELDS},
        "methods_text": study.methods_text,
        "protocols": {protocol: study.protocols[protocol] for protocol in results.protocols},
        "first_protocol": study.first_protocol,
        "conclusion": asdict(draw_conclusion(study, results, outcomes[study.first_protocol])),
        "claims": [
            _summarize_claim(index, claim, outcomes, changes) for index, claim in enumerate(study.claims)
        ],
        "effects": _list_effects(study, results),
        "headline_effects": _format_headline_effects(study, results),
        "changes": [change["text"] for change in changes],
        "failures": failures.to_dict("records"),
        "warnings": {protocol: text for protocol, text in warnings.items() if text},
        "exhibits": exhibits,
    }
    files = list_exhibit_files(spec["study"], exhibits)
    if study.methods_text:
        files["methods.txt"] = f"{study.methods_text}\n".encode()
    if study.compare_published:
        files["published.csv"] = to_csv(study.compare_published(results)).encode()
    written_paths = replace_files(Path(outputs["summary"]).parent, files)
    write_file_atomically(Path(outputs["summary"]), json.dumps(summary))
    write_file_atomically(Path(outputs["page"]), render_report(build_page_context(spec, [summary])))
    return written_paths


@use_figure_style()
def _render_exhibits(
    name: str, study: Study, results: StudyResults, outcomes: OutcomesByProtocol
) -> list[RenderedExhibit]:
    """Render each table and figure, with the `section` of the page that shows it."""
    sections: list[tuple[str, Iterable[Table | Plot]]] = [
        ("results", study.build_tables(results)),
        ("results", study.build_figures(results)),
        ("effects", build_effect_exhibits(study, results) if study.claims else []),
        ("diagnostics", build_diagnostic_tables(results)),
        ("claims", _build_evidence_tables(study, outcomes)),
        ("dataset", build_dataset_tables(study, results)),
    ]
    rendered = []
    for section, exhibits in sections:
        for exhibit in exhibits:
            stem = get_file_stem(exhibit, results.protocols[0])
            placement = {"section": _choose_section(exhibit, section)}
            rendered.append(render_exhibit(exhibit, stem, f"{name}-{stem}") | placement)
    return rendered


def _choose_section(exhibit: Table | Plot, default: str) -> str:
    if exhibit.dataset:
        return "dataset"
    return next((prefix for prefix in ("published", "ablation") if exhibit.name.startswith(prefix)), default)


def _build_evidence_tables(study: Study, outcomes: OutcomesByProtocol) -> Iterator[Table]:
    for protocol, protocol_outcomes in outcomes.items():
        for claim, outcome in zip(study.claims, protocol_outcomes):
            if table := build_evidence_table(claim, outcome, protocol):
                yield table


def _list_effects(study: Study, results: StudyResults) -> list[dict[str, Any]]:
    effect_results = study.select_effect_results(results)
    return [
        {column: getattr(effect, column) for column in EFFECT_COLUMNS}
        for metric, higher_is_better in study.metrics.items()
        for effect in compute_effects(effect_results, study.subject, metric, higher_is_better)
    ]


def _format_headline_effects(study: Study, results: StudyResults) -> list[dict[str, Any]]:
    display = get_metric_display(study.metric)
    return [
        {
            "baseline": study.get_baseline_label(effect.baseline),
            "classifier": effect.classifier,
            "metric": display.difference_label,
            "difference": display.number_format.as_signed().format_number(effect.difference),
            "interval": effect.describe_interval(),
            "n_datasets": effect.n_datasets,
        }
        for effect in study.compute_headline_effects(results)
    ]


def _summarize_claim(
    index: int, claim: Claim, outcomes: OutcomesByProtocol, changes: list[Change]
) -> dict[str, Any]:
    return {field: getattr(claim, field) for field in _CLAIM_FIELDS} | {
        "exhibits": list(claim.exhibits),
        "changes": [change["text"] for change in changes if _is_affected(claim, change)],
        "outcomes": {
            protocol: {"verdict": values[index].verdict, "measured": values[index].measured}
            for protocol, values in outcomes.items()
        },
    }


def _find_runtime_changes(
    study: Study, statuses: list[dict[str, Any]], failures: pd.DataFrame
) -> list[Change]:
    """Return the differences from the default run that come from unavailable data sets and failed methods."""
    default_datasets = set(study.effect_datasets).union(*study.claim_datasets.values())
    changes: list[Change] = []
    unavailable = [
        row["dataset"] for row in statuses if row["status"] != "used" and row["dataset"] in default_datasets
    ]
    if unavailable:
        changes.append({"text": f"{', '.join(unavailable)} unavailable", "datasets": unavailable})
    for method, rows in failures[failures.dataset.isin(default_datasets)].groupby("method", sort=False):
        if any(method in claim.methods for claim in study.claims):
            changes.append({"text": f"{method} failed on {', '.join(rows.dataset)}", "method": method})
    return changes


def _is_affected(claim: Claim, change: Change) -> bool:
    if "method" in change:
        return change["method"] in claim.methods
    if claim.datasets and "datasets" in change:
        return not set(claim.datasets).isdisjoint(change["datasets"])
    return True
