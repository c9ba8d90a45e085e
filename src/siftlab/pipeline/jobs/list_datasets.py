"""Write datasets.csv."""

from pathlib import Path

import pandas as pd

from siftlab.core.files import write_file_atomically
from siftlab.io.spreadsheet import to_csv
from siftlab.pipeline.specs import JobFiles, JobSpec

_COLUMNS = ["dataset", "study", "status", "source", "sha256", "rows", "features"]


def run_job(spec: JobSpec, inputs: JobFiles, outputs: JobFiles) -> None:
    frame = pd.DataFrame(spec["statuses"], columns=_COLUMNS).astype({"rows": "Int64", "features": "Int64"})
    write_file_atomically(Path(outputs["table"]), to_csv(frame))
