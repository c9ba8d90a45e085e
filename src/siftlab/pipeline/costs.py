"""The measured processor time of each experiment, for priorities, cluster time limits and progress."""

import csv
import functools
import math
import statistics
from pathlib import Path

from siftlab.core.files import BUNDLE_DIRECTORY
from siftlab.pipeline.changes import find_config_changes
from siftlab.pipeline.plan import Plan

COSTS_PATH = Path("workflow", "costs.csv")  # `make findings` writes it

_DEFAULT_SECONDS = 5.0
# A cluster time limit allows for a slower node, and for starting Snakemake and compiling the kernels.
_SLOWDOWN_FACTOR = 5
_STARTUP_MINUTES = 2
_UNMEASURED_MINUTES = 120


@functools.cache
def _read_costs() -> dict[tuple[str, str, str], float]:
    with (BUNDLE_DIRECTORY / COSTS_PATH).open() as file:
        return {(r["study"], r["dataset"], r["method"]): float(r["seconds"]) for r in csv.DictReader(file)}


@functools.cache
def estimate_seconds(study: str, dataset: str, method: str) -> float:
    """Return the measured time, or else the method's median over the other data sets."""
    costs = _read_costs()
    if (study, dataset, method) in costs:
        return costs[study, dataset, method]
    others = [
        seconds
        for (in_study, _, of_method), seconds in costs.items()
        if (in_study, of_method) == (study, method)
    ]
    return statistics.median(others or [_DEFAULT_SECONDS])


class CostModel:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.study_seconds = {
            study: sum(estimate_seconds(study, *key) for key in plan.list_experiments(study))
            for study in plan.studies
        }
        self.changes = {study: find_config_changes(plan.config, study) for study in plan.studies}

    def get_priority(self, study: str, dataset: str, method: str) -> int:
        """Run cheap studies first, and within a study the long jobs, so that no core idles at its end."""
        n_costlier = sum(seconds > self.study_seconds[study] for seconds in self.study_seconds.values())
        return 10**6 * n_costlier + round(10 * estimate_seconds(study, dataset, method))

    def get_runtime_minutes(self, study: str, dataset: str, method: str) -> int:
        """Return the time limit for a cluster. A measurement applies only if the job is unchanged."""
        is_changed = "file" in self.plan.dataset_entries[study, dataset] or any(
            change.get("method", method) == method and "datasets" not in change
            for change in self.changes[study]
        )
        seconds = _read_costs().get((study, dataset, method))
        if seconds is None or is_changed:
            return _UNMEASURED_MINUTES
        return _STARTUP_MINUTES + math.floor(_SLOWDOWN_FACTOR * seconds / 60)
