"""Export a data set's folds as CSV and MATLAB files, each imputed and scaled by its training rows."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import savemat

from siftlab.core.dataset import Dataset
from siftlab.core.files import write_file_atomically
from siftlab.io.spreadsheet import to_csv
from siftlab.model_selection.fold import Fold
from siftlab.pipeline.jobs.experiment import build_design
from siftlab.pipeline.specs import JobFiles, JobSpec
from siftlab.studies.benchmark.imported import compute_split_id


def run_job(spec: JobSpec, inputs: JobFiles, outputs: JobFiles) -> list[Path]:
    directory = Path(outputs["folds"]).parent
    for earlier_path in directory.glob("round*_fold*"):
        if earlier_path.suffix == ".mat" or earlier_path.name.endswith(("_train.csv", "_test.csv")):
            earlier_path.unlink()
    index_rows, written_paths = [], []
    if spec["table_sha256"]:  # otherwise the data set is unavailable
        design = build_design(spec, Dataset.load(Path(inputs["table"])))
        for round_index in range(design.rounds):
            splits = design.protocols["nested"].make_splits(
                design.task, spec["folds"], design.n_train, spec["seed"] + round_index
            )
            for fold_index, split in enumerate(splits):
                fold, stem = Fold(design.task, split), f"round{round_index + 1}_fold{fold_index + 1}"
                split_id = compute_split_id(fold.train.scaled.values)
                index_rows.append([split_id, round_index + 1, fold_index + 1, stem])
                for suffix, content in _serialize_fold(fold, split_id).items():
                    written_paths.append(directory / f"{stem}{suffix}")
                    write_file_atomically(written_paths[-1], content)
    index = pd.DataFrame(index_rows, columns=["split", "round", "fold", "file"])
    write_file_atomically(Path(outputs["folds"]), to_csv(index))
    return written_paths


def _serialize_fold(fold: Fold, split_id: str) -> dict[str, bytes]:
    """Return the contents of the fold's files, by suffix."""
    files, variables = {}, {"split": np.array(split_id)}
    for part, task, table, rows in zip(("train", "test"), (fold.train, fold.test), fold.scaled, fold.split):
        y = task.target.values.reshape(len(task), -1)
        variables |= {f"X_{part}": table.values, f"y_{part}": y.astype(float), f"rows_{part}": rows + 1}
        target_names = ["y"] if y.shape[1] == 1 else [f"y{number}" for number in range(1, y.shape[1] + 1)]
        frames = [
            pd.DataFrame(table.values, columns=list(table.names)),
            pd.DataFrame(y, columns=target_names),
        ]
        files[f"_{part}.csv"] = to_csv(pd.concat(frames, axis=1)).encode()
    buffer = io.BytesIO()
    savemat(buffer, variables, do_compression=True, oned_as="column")
    return files | {".mat": buffer.getvalue()}
