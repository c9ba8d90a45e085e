"""Check each paper's claims, and estimate its headline effect, under every variant."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from siftlab.core.files import write_file_atomically
from siftlab.io.spreadsheet import to_csv
from siftlab.pipeline.specs import JobFiles, JobSpec, read_json
from siftlab.pipeline.study_loading import load_study
from siftlab.pipeline.variants import list_variants
from siftlab.reporting.exhibits import render_exhibit
from siftlab.reporting.figures import render_figure, use_figure_style
from siftlab.reporting.plot import Plot
from siftlab.reporting.table import Table
from siftlab.studies.effects import EFFECT_COLUMNS
from siftlab.studies.results import StudyResults
from siftlab.studies.robustness import (
    build_variant_effect_table,
    build_verdict_table,
    describe_support,
    plot_all_verdicts,
    plot_study_verdicts,
)
from siftlab.studies.study import Study

type Rows = list[dict[str, Any]]

_VERDICT_COLUMNS = ["study", "claim", "axis", "variant", "verdict", "measured", "protocol", "reproduction"]
_EFFECT_COLUMNS = ["study", "axis", "variant", *EFFECT_COLUMNS, "conclusion", "protocol"]


@use_figure_style()
def run_job(spec: JobSpec, inputs: JobFiles, outputs: JobFiles) -> None:
    all_verdicts: Rows = []
    all_effects: Rows = []
    summaries = {}
    for name in spec["config"]["studies"]:
        tidy_paths = {Path(path).stem: path for path in inputs["tidy"] if Path(path).parent.name == name}
        study, results = load_study(name, spec, tidy_paths)
        verdicts, effects = _evaluate_variants(name, study, results, spec["config"], inputs["variants"])
        summaries[name] = _summarize_study(name, study, verdicts, effects)
        all_verdicts += verdicts
        all_effects += effects
    verdict_frame = pd.DataFrame(all_verdicts, columns=_VERDICT_COLUMNS)
    write_file_atomically(Path(outputs["verdicts"]), to_csv(verdict_frame))
    write_file_atomically(
        Path(outputs["effects"]), to_csv(pd.DataFrame(all_effects, columns=_EFFECT_COLUMNS))
    )
    figure = plot_all_verdicts(verdict_frame)
    for suffix in ("svg", "pdf"):
        write_file_atomically(Path(outputs[suffix]), render_figure(figure, suffix))
    write_file_atomically(Path(outputs["summary"]), json.dumps(summaries))


def _evaluate_variants(
    name: str, study: Study, results: StudyResults, config: dict[str, Any], variant_paths: list[str]
) -> tuple[Rows, Rows]:
    verdicts, effects = [], []
    for variant in list_variants(config, name):
        paths = [path for path in variant_paths if Path(path).parts[-3:-1] == (name, variant.run_name)]
        varied = _replace_rows(results, paths)
        labels = {"study": name, "axis": variant.axis, "variant": variant.name}
        outcomes = study.evaluate_claims(varied, study.first_protocol)
        shared = labels | {
            "protocol": study.first_protocol,
            "reproduction": study.assess_reproduction(outcomes),
        }
        for claim, outcome in zip(study.claims, outcomes):
            verdicts.append(
                shared | {"claim": claim.number, "verdict": outcome.verdict, "measured": outcome.measured}
            )
        effects += _list_effects(study, varied, labels)
    paper_datasets = study.claim_datasets["nested"]
    additional_datasets = [dataset for dataset in study.effect_datasets if dataset not in paper_datasets]
    for label, datasets in (("the claims' sets", paper_datasets), ("the other sets", additional_datasets)):
        labels = {"study": name, "axis": "datasets", "variant": label}
        effects += _list_effects(study, results.filter_datasets(datasets), labels)
    return sorted(verdicts, key=lambda row: row["claim"]), effects


def _list_effects(study: Study, results: StudyResults, labels: dict[str, str]) -> Rows:
    return [
        labels
        | {column: getattr(effect, column) for column in EFFECT_COLUMNS}
        | {"conclusion": effect.describe_finding(), "finding": effect.finding, "protocol": "nested"}
        for effect in study.compute_headline_effects(results)
    ]


def _replace_rows(results: StudyResults, paths: list[str]) -> StudyResults:
    """Replace the rows of each data set, method and protocol that the files in `paths` have."""
    runs = [read_json(path) for path in paths]
    frames: dict[str, Any] = {}
    for kind in ("scores", "selections"):
        new_rows = pd.DataFrame([row for run in runs for row in run[kind]])
        if new_rows.empty:
            continue
        old_rows = getattr(results, kind)
        old_keys, new_keys = (
            pd.MultiIndex.from_frame(rows[["dataset", "method", "protocol"]]) for rows in (old_rows, new_rows)
        )
        frames[kind] = pd.concat([old_rows[~old_keys.isin(new_keys.unique())], new_rows], ignore_index=True)
    return replace(results, **frames)


def _summarize_study(name: str, study: Study, verdicts: Rows, effects: Rows) -> dict[str, Any]:
    verdict_frame = pd.DataFrame(verdicts)
    exhibits: list[Table | Plot] = [plot_study_verdicts(verdict_frame), build_verdict_table(verdict_frame)]
    if effects:
        exhibits.append(build_variant_effect_table(pd.DataFrame(effects), study.subject))
    rows_by_claim = {
        claim.number: [row for row in verdicts if row["claim"] == claim.number] for claim in study.claims
    }
    classifiers = dict.fromkeys(row["classifier"] for row in effects)
    return {
        "exhibits": [render_exhibit(exhibit, exhibit.name, f"{name}-{exhibit.name}") for exhibit in exhibits],
        "claim_support": {number: describe_support(rows) for number, rows in rows_by_claim.items()},
        "reproduction_support": describe_support(rows_by_claim[study.claims[0].number], "reproduction"),
        "effect_support": {
            classifier: describe_support(
                [row for row in effects if row["classifier"] == classifier], "finding"
            )
            for classifier in classifiers
        },
    }
