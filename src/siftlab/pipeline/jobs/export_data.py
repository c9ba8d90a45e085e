"""Export a prepared table as CSV: as it is, and imputed and min-max normalized."""

from pathlib import Path

import pandas as pd

from siftlab.core.dataset import Dataset
from siftlab.core.files import write_file_atomically
from siftlab.io.spreadsheet import to_csv
from siftlab.model_selection.task import Task
from siftlab.pipeline.specs import JobFiles, JobSpec


def run_job(spec: JobSpec, inputs: JobFiles, outputs: JobFiles) -> None:
    if not spec["table_sha256"]:  # the data set is unavailable
        for name in ("table", "normalized"):
            write_file_atomically(Path(outputs[name]), "")
        return
    dataset = Dataset.load(Path(inputs["table"]))
    write_file_atomically(Path(outputs["table"]), to_csv(pd.concat([dataset.X, dataset.y], axis=1)))
    scaled = Task.from_dataset(dataset, spec["as_published"]).scaled
    features = pd.DataFrame(scaled.values, dataset.X.index, list(scaled.names))
    for name, categories in zip(scaled.names, scaled.categories):
        if categories is not None:
            features[name] = pd.Categorical.from_codes(features[name].astype(int), categories)
    write_file_atomically(Path(outputs["normalized"]), to_csv(pd.concat([features, dataset.y], axis=1)))
