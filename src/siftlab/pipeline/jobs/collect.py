"""Concatenate a study's experiments into tidy CSV files."""

from pathlib import Path

import pandas as pd

from siftlab.core.errors import InputError
from siftlab.core.files import write_file_atomically
from siftlab.io.spreadsheet import to_csv
from siftlab.model_selection.records import COLUMNS
from siftlab.pipeline.failures import FAILURE_COLUMNS
from siftlab.pipeline.specs import JobFiles, JobSpec, read_json


def run_job(spec: JobSpec, inputs: JobFiles, outputs: JobFiles) -> None:
    experiments = [read_json(path) for path in (*inputs["records"], *inputs["timings"])]
    for kind, columns in ({"failures": FAILURE_COLUMNS} | COLUMNS).items():
        rows = [row for experiment in experiments for row in experiment.get(kind, [])]
        if kind == "failures" and rows and spec["strict"]:
            raise InputError("strict is on, and {method} failed on {dataset}: {error}".format(**rows[0]))
        frame = pd.DataFrame(rows) if rows else pd.DataFrame(columns=columns)
        write_file_atomically(Path(outputs[kind]), to_csv(frame))
