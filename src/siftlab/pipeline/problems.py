"""Describe a run's unavailable data sets and failed methods, for both the page and the terminal."""

from collections import defaultdict
from typing import Any


def describe_problems(statuses: list[dict[str, Any]], failures: list[dict[str, str]]) -> list[str]:
    missing_by_study = defaultdict(list)
    for status in statuses:
        if status["status"] != "used":
            missing_by_study[status["study"]].append(status["dataset"])
    lines = [
        f"Missing from the {study} study: {', '.join(names)}." for study, names in missing_by_study.items()
    ]
    if missing_by_study:
        lines.append(
            "To supply them, run again with a network; or run `siftlab datasets --into DIRECTORY` on a "
            "machine that has one, copy the directory here and set SIFTLAB_MIRROR to it."
        )
    failures_by_method = defaultdict(list)
    for failure in failures:
        failures_by_method[failure["study"], failure["method"]].append(failure)
    for (study, method), rows in failures_by_method.items():
        datasets = ", ".join(row["dataset"] for row in rows)
        error = rows[0]["error"].rstrip(".")
        lines.append(f"{method} failed on {datasets} ({error}). See logs/{study}/ in the results directory.")
    return lines
