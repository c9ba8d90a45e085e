"""Load a study's definition and its tidy results."""

import importlib
from collections.abc import Mapping
from pathlib import Path

from siftlab.core.dataset import Dataset
from siftlab.io.spreadsheet import read_csv
from siftlab.model_selection.records import COLUMNS
from siftlab.pipeline.config import get_methods
from siftlab.pipeline.dataset_status import TABLE_PATH
from siftlab.pipeline.specs import JobSpec
from siftlab.studies.results import StudyResults
from siftlab.studies.study import Study

_TEXT_COLUMNS = ["dataset", "method", "params", "protocol", "classifier", "metric", "feature", "rule"]


def load_study(name: str, spec: JobSpec, tidy_paths: Mapping[str, str]) -> tuple[Study, StudyResults]:
    """`spec` has the `config` and the data set `statuses`; `tidy_paths` has the path of each CSV file."""
    module = importlib.import_module(f"siftlab.studies.{name}.summary")
    section = spec["config"][name]
    datasets = {
        status["dataset"]: Dataset.load(Path(TABLE_PATH.format(**status)))
        for status in spec["statuses"]
        if status["study"] == name and status["status"] == "used"
    }
    results = StudyResults(
        **{kind: read_csv(Path(tidy_paths[kind]), _TEXT_COLUMNS) for kind in COLUMNS},
        datasets=datasets,
        methods=get_methods(section),
        protocols=[protocol for protocol in module.STUDY.protocols if protocol in section["protocols"]],
        settings=section["settings"],
        subject=section.get("subject"),
        user_tables=[entry["name"] for entry in section["datasets"] if isinstance(entry, dict)],
    )
    return module.STUDY.specialize(module.STUDY, results), results
