"""The last lines on the terminal: each study's conclusion, any problems, and the path of the report."""

import csv
import sys
from dataclasses import asdict
from pathlib import Path

from siftlab.pipeline.plan import Plan
from siftlab.pipeline.problems import describe_problems
from siftlab.pipeline.progress import is_progress_enabled
from siftlab.pipeline.specs import read_json
from siftlab.pipeline.workers import JOB_ERRORS

_MAX_ERRORS_SHOWN = 3


def print_final_message(plan: Plan, is_report_current: bool) -> None:
    results = Path(plan.results_directory)
    failures: list[dict[str, str]] = []
    for study in plan.studies:
        if (path := results / study / "failures.csv").is_file():
            failures += csv.DictReader(path.read_text().splitlines())
    statuses = [plan.get_status(*key) for key in plan.dataset_entries]
    fetched = [asdict(status) for status in statuses if status.status != "not fetched"]
    lines = [f"  {status.reason}" for status in statuses if status.reason][:_MAX_ERRORS_SHOWN]
    lines += describe_problems(fetched, failures)
    lines += [f"siftlab: {error}" for error in JOB_ERRORS[:_MAX_ERRORS_SHOWN]]
    if is_report_current:
        summaries = [results / study / "summary.json" for study in plan.studies]
        conclusions = [_describe_study(path) for path in summaries if path.is_file()]
        lines = [*conclusions, *lines, f"Report: {(results / 'report.html').resolve()}"]
    stream = sys.stdout if is_progress_enabled() else sys.stderr  # `make` sends stderr to a log
    stream.writelines(f"{line}\n" for line in lines)


def _describe_study(summary_path: Path) -> str:
    summary = read_json(summary_path)
    conclusion = summary["conclusion"]
    sentences = [conclusion["reproduction"], conclusion["effect"]]
    if summary["changes"]:
        sentences.append("(This is not the default run.)")
    line = f"{summary['title']}: {' '.join(filter(None, sentences))}"
    warning = summary["warnings"].get("nested")
    return f"{line}\n  {warning}" if warning else line
