"""Which data sets are available, and whether their prepared tables are up to date."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from siftlab.core.errors import InputError
from siftlab.data.catalog import get_entry
from siftlab.pipeline.code_digest import compute_code_digest
from siftlab.pipeline.config import Config
from siftlab.pipeline.specs import JobSpec, compute_digest, hash_file, read_json
from siftlab.studies.declaration import get_declaration

RECEIPT_PATH = "data/raw/receipts/{study}/{dataset}.json"
TABLE_PATH = "data/prepared/{study}/{dataset}.parquet"  # empty while the data set is unavailable
STATUS_PATH = "data/prepared/{study}/{dataset}.json"


@dataclass(frozen=True)
class DatasetStatus:
    """The columns of datasets.csv, followed by the fields that the report and the planner need."""

    dataset: str
    study: str
    status: str = "unavailable"
    source: str = ""
    sha256: str = ""  # of the raw files, concatenated
    rows: int | None = None
    features: int | None = None
    credit: str = ""
    reason: str = ""  # why it is unavailable
    spec_digest: str = ""
    table_sha256: str = ""


def read_status(study: str, dataset: str) -> DatasetStatus:
    try:
        return DatasetStatus(**read_json(STATUS_PATH.format(study=study, dataset=dataset)))
    except FileNotFoundError, ValueError, TypeError:
        return DatasetStatus(dataset, study, "not fetched")


def resolve_dataset_entry(study: str, dataset: str | Config) -> dict[str, Any]:
    """Return the catalog entry in the study's view, or the user's entry with its files' checksums."""
    if isinstance(dataset, str):
        view = get_declaration(study).catalog_view
        return get_entry(dataset, view if view in get_entry(dataset).get("views", {}) else None)
    file = Path(dataset["file"])
    if not file.is_file():
        raise InputError(f"config.{study}.datasets: there is no file {file}.")
    label_files = sorted(file.parent.glob("*.xml")) if ".arff" in file.suffixes else []
    return dataset | {"checksums": [hash_file(path) for path in (file, *label_files)]}


def build_prepare_spec(study: str, dataset_entry: dict[str, Any]) -> JobSpec:
    return {
        "study": study,
        "entry": dataset_entry,
        "code": compute_code_digest("siftlab.pipeline.jobs.prepare"),
    }


def is_prepared(spec: JobSpec) -> bool:
    """Return whether the table exists, is intact, and was made from `spec`."""
    study, dataset = spec["study"], spec["entry"]["name"]
    status = read_status(study, dataset)
    table = Path(TABLE_PATH.format(study=study, dataset=dataset))
    if status.spec_digest != compute_digest(spec) or not table.is_file():
        return False
    return hash_file(table) == status.table_sha256
