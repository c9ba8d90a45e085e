"""The progress bar of `make`, which sets SIFTLAB_PROGRESS and sends Snakemake's messages to a log."""

import os
import sys
import threading
from pathlib import Path

from tqdm import tqdm

from siftlab.pipeline.costs import estimate_seconds
from siftlab.pipeline.manifests import is_current
from siftlab.pipeline.plan import Plan

_BAR_FORMAT = "{percentage:3.0f}% of the work done in {elapsed}, about {remaining} left |{bar:20}|{postfix}"


def is_progress_enabled() -> bool:
    return bool(os.environ.get("SIFTLAB_PROGRESS"))


class ProgressBar:
    """The bar appears with the first download or experiment. Its unit is estimated processor time."""

    def __init__(self, plan: Plan, manifest_pattern: str) -> None:
        self._plan = plan
        self._manifest_pattern = manifest_pattern
        self._lock = threading.Lock()
        self._bar: tqdm | None = None

    def show_status(self, text: str = "") -> None:
        with self._lock:
            if self._bar is None and is_progress_enabled():
                total = self._sum_pending_seconds()
                self._bar = tqdm(
                    total=total, file=sys.stdout, bar_format=_BAR_FORMAT, smoothing=0, mininterval=2
                )
            if self._bar is not None:
                self._bar.set_postfix_str(text, refresh=bool(text))

    def record_completion(self, study: str, dataset: str, method: str) -> None:
        with self._lock:
            if self._bar is not None:
                self._bar.update(min(estimate_seconds(study, dataset, method), self._bar.total - self._bar.n))

    def print_page_path(self, study: str, page_path: str) -> None:
        if is_progress_enabled():
            tqdm.write(f"The {study} study can be read now: {Path(page_path).resolve()}", sys.stdout)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def _sum_pending_seconds(self) -> float:
        total = 0.0
        for study in self._plan.studies:
            for dataset, method in self._plan.list_experiments(study):
                manifest = Path(self._manifest_pattern.format(study=study, dataset=dataset, method=method))
                if not is_current(manifest, self._plan.get_experiment_spec(study, dataset, method)):
                    total += estimate_seconds(study, dataset, method)
        return total
