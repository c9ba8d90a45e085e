"""A method's failure is recorded as its result: the report names it, and the other results are kept."""

import json
from pathlib import Path

from siftlab.core.files import write_file_atomically
from siftlab.pipeline.manifests import write_manifest
from siftlab.pipeline.specs import JobFiles, JobSpec
from siftlab.pipeline.workers import JOB_ERRORS, JobError, run_in_worker

FAILURE_COLUMNS = ["study", "dataset", "method", "error"]


def write_failure(spec: JobSpec, outputs: JobFiles, error: str) -> None:
    values = [spec["study"], spec["dataset"], spec["method"]["name"], " ".join(error.split())]
    write_file_atomically(Path(outputs["timings"]), json.dumps({}))
    write_file_atomically(
        Path(outputs["records"]), json.dumps({"failures": [dict(zip(FAILURE_COLUMNS, values))]})
    )


def run_experiment_in_worker(spec: JobSpec, inputs: JobFiles, outputs: JobFiles, log_path: str) -> None:
    """Run an experiment, and record a crash of its process as a failure that the next run retries."""
    try:
        run_in_worker("experiment", spec, inputs, outputs, log_path)
    except JobError as error:
        if "[Errno" in error.cause:  # such as a full disk, which is not the method's failure
            raise
        JOB_ERRORS.remove(str(error))
        write_failure(spec, outputs, error.cause)
        write_manifest(Path(outputs["manifest"]), None, [outputs["records"], outputs["timings"]])
