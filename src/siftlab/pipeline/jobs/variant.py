"""Run all of a variant's methods on one data set. A job for each method would be mostly overhead."""

import json
from pathlib import Path

from siftlab.core.dataset import Dataset
from siftlab.core.files import write_file_atomically
from siftlab.model_selection.records import Records
from siftlab.pipeline.jobs.experiment import run_experiment
from siftlab.pipeline.specs import JobFiles, JobSpec


def run_job(spec: JobSpec, inputs: JobFiles, outputs: JobFiles) -> None:
    records_by_method: dict[str, Records] = {}
    if spec["experiments"][0]["table_sha256"]:  # otherwise the data set is unavailable
        dataset = Dataset.load(Path(inputs["table"]))
        for experiment_spec in spec["experiments"]:
            method = experiment_spec["method"]
            reference = method["size_from"]
            reference_scores = records_by_method[reference].to_frame("scores") if reference else None
            records_by_method[method["name"]] = run_experiment(experiment_spec, dataset, reference_scores)
    rows = {
        kind: [row for records in records_by_method.values() for row in getattr(records, kind)]
        for kind in ("scores", "selections")
    }
    write_file_atomically(Path(outputs["records"]), json.dumps(rows))
