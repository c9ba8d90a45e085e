"""Run one method on one data set."""

import errno
import importlib
import json
import pickle
import time
import traceback
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from siftlab.core.dataset import Dataset
from siftlab.core.errors import InputError
from siftlab.core.files import write_file_atomically
from siftlab.evaluation.design import Design
from siftlab.evaluation.experiment import Experiment
from siftlab.evaluation.method import Method
from siftlab.model_selection.records import Records
from siftlab.pipeline.failures import write_failure
from siftlab.pipeline.manifests import STATE_DIRECTORY
from siftlab.pipeline.specs import JobFiles, JobSpec, compute_digest, read_json
from siftlab.studies.tasks import build_task


def run_job(spec: JobSpec, inputs: JobFiles, outputs: JobFiles) -> None:
    records = Records()
    try:
        if spec["table_sha256"]:  # otherwise the data set is unavailable
            reference_paths = inputs["size_reference"]
            reference_scores = _read_reference_scores(reference_paths[0]) if reference_paths else None
            records = run_experiment(spec, Dataset.load(Path(inputs["table"])), reference_scores)
    except Exception as error:
        if isinstance(error, MemoryError) or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            raise  # not a property of the method, so the next run retries
        traceback.print_exc()
        write_failure(spec, outputs, f"{type(error).__name__}: {error}".removeprefix("InputError: "))
        return
    rows: dict[str, Any] = vars(records) | {"failures": []}
    # Timings have a separate file, so that the records are reproducible byte for byte.
    timings = {"timings": rows.pop("timings"), "cost": round(time.process_time(), 1)}
    write_file_atomically(Path(outputs["timings"]), json.dumps(timings))
    write_file_atomically(Path(outputs["records"]), json.dumps(rows))


def build_design(spec: JobSpec, dataset: Dataset, reference_scores: pd.DataFrame | None = None) -> Design:
    settings = spec["settings"] | {"code": spec["settings_code"]}
    if reference_scores is not None and not spec["method"]["size_from"]:
        settings["reference_size"] = _compute_mean_size(reference_scores)
    task = build_task(dataset, spec["as_published"], is_user_table=spec["file_checksums"] is not None)
    module = importlib.import_module(f"siftlab.studies.{spec['study']}.design")
    design = module.build_design(dataset, task, settings, spec["seed"])
    return replace(design, inner_folds=settings.get("inner_folds", design.inner_folds))


def run_experiment(spec: JobSpec, dataset: Dataset, reference_scores: pd.DataFrame | None) -> Records:
    """`reference_scores` are the scores of the method whose subset sizes this one needs."""
    design, method = build_design(spec, dataset, reference_scores), Method(**spec["method"])
    estimator = method.build_estimator(spec["seed"])
    if hasattr(estimator, "load_records"):  # scores that were computed elsewhere
        return estimator.load_records(design, dataset.name, method.name, spec["seed"])
    if not method.size_from:
        reference_scores = None
    cache = _PersistentCache(spec)
    experiment = Experiment(
        design, dataset.name, method, spec["folds"], spec["seed"], reference_scores, cache
    )
    records = experiment.run(spec["protocols"])
    cache.save()
    return records


def _read_reference_scores(path: str) -> pd.DataFrame:
    rows = read_json(path)
    if rows["failures"]:
        raise InputError(f"its size depends on {rows['failures'][0]['method']}, which failed")
    return pd.DataFrame(rows["scores"])


def _compute_mean_size(scores: pd.DataFrame) -> float:
    scores = scores[~scores.metric.str.startswith("grid_")]
    if scores.duplicated(["classifier", "seed", "fold", "metric"]).any() or scores.n_features.isna().any():
        raise InputError(
            f"table_size must name a method that chooses one size; {scores.method.iloc[0]} does not"
        )
    return float(scores.n_features.mean())


class _PersistentCache(dict[Any, Any]):
    """The selections and predictions of earlier runs of a method on the same folds.

    With it, adding a classifier or a metric repeats no fit. A spec that is seen a second time has been
    forced or its output deleted, and starts with an empty cache.
    """

    def __init__(self, spec: JobSpec) -> None:
        spec_keys = ("study", "table_sha256", "as_published", "method_code", "input_files", "folds", "seed")
        method = [spec["method"][key] for key in ("estimator", "params", "grid")]
        cache_key = compute_digest([method, [spec[key] for key in spec_keys]])
        self.path = STATE_DIRECTORY / "cache" / f"{cache_key}.pickle"
        try:
            super().__init__(pickle.loads(self.path.read_bytes()))
        except FileNotFoundError, pickle.UnpicklingError, EOFError:
            super().__init__()
        if compute_digest(spec) in self:
            self.clear()
        self[compute_digest(spec)] = True

    def save(self) -> None:
        write_file_atomically(self.path, pickle.dumps(dict(self)))
