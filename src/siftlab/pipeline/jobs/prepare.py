"""Read a catalog data set or a user's file into a prepared table."""

import hashlib
import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from siftlab.core.dataset import Dataset
from siftlab.core.errors import InputError
from siftlab.core.files import write_file_atomically
from siftlab.core.tags import TargetType
from siftlab.data.loading import fetch_files, prepare_dataset
from siftlab.data.sources import DataUnavailableError
from siftlab.io.multilabel import read_multilabel
from siftlab.io.target_column import resolve_positive_class
from siftlab.io.user_table import read_user_table
from siftlab.pipeline.dataset_status import DatasetStatus
from siftlab.pipeline.download import create_sources
from siftlab.pipeline.specs import JobFiles, JobSpec, compute_digest, hash_file, read_json
from siftlab.studies.declaration import get_declaration

_READER_OPTIONS = ("nominal", "numeric", "ignore", "decimal", "sheet", "encoding", "group", "time", "weight")
_TARGET_DESCRIPTIONS = {
    TargetType.CLASSIFICATION: "one class column",
    TargetType.MULTILABEL: "several label columns",
    TargetType.REGRESSION: "a numeric column",
}


def run_job(spec: JobSpec, inputs: JobFiles, outputs: JobFiles) -> None:
    """`spec` also has `mirror` and `strict`, which do not affect the table."""
    mirror, strict = spec.pop("mirror"), spec.pop("strict")
    study, dataset_entry = spec["study"], spec["entry"]
    name, table_path = dataset_entry["name"], Path(outputs["table"])
    try:
        if "file" in dataset_entry:
            dataset, provenance = _read_user_file(study, dataset_entry)
        else:
            dataset, provenance = _read_catalog_files(dataset_entry, read_json(inputs["raw"]), mirror)
        _adapt_to_study(study, dataset, dataset_entry).save(table_path)
    except DataUnavailableError as error:
        if strict:
            raise InputError(f"strict is on. Missing from the {study} study: {name}. {error}") from None
        write_file_atomically(table_path, b"")
        status = DatasetStatus(name, study, reason=str(error))
    except InputError as error:
        raise InputError(f"config.{study}.datasets, {name}: {error}") from None
    else:
        status = DatasetStatus(
            name,
            study,
            "used",
            rows=dataset.X.shape[0],
            features=dataset.X.shape[1],
            spec_digest=compute_digest(spec),
            table_sha256=hash_file(table_path),
            **provenance,
        )
    write_file_atomically(Path(outputs["status"]), json.dumps(asdict(status)))


def _read_catalog_files(
    dataset_entry: dict[str, Any], receipt: dict[str, Any], mirror: str | None
) -> tuple[Dataset, dict[str, Any]]:
    if "reason" in receipt:
        raise DataUnavailableError(receipt["reason"])
    files = fetch_files(dataset_entry, create_sources(mirror, offline=True))
    checksum = hashlib.sha256(b"".join(file.content for file in files)).hexdigest()
    provenance = {"source": receipt["source"], "sha256": checksum, "credit": dataset_entry["credit"]}
    return prepare_dataset(dataset_entry, files), provenance


def _read_user_file(study: str, dataset_entry: dict[str, Any]) -> tuple[Dataset, dict[str, Any]]:
    path, target = Path(dataset_entry["file"]), dataset_entry.get("target", [])
    provenance = {"source": dataset_entry["file"], "sha256": dataset_entry["checksums"][0]}
    if not target and get_declaration(study).target_types == (TargetType.MULTILABEL,):
        return Dataset(dataset_entry["name"], *read_multilabel(path)), provenance | {
            "credit": "your own table"
        }
    options = {key: dataset_entry[key] for key in _READER_OPTIONS if key in dataset_entry}
    table = read_user_table(path, [target] if isinstance(target, str) else target, **options)
    dataset = replace(table.data, name=dataset_entry["name"])
    return dataset, provenance | {"credit": f"your own table. {table.summary}"}


def _adapt_to_study(study: str, dataset: Dataset, dataset_entry: dict[str, Any]) -> Dataset:
    declaration = get_declaration(study)
    if dataset.target_type not in declaration.target_types:
        expected = " or ".join(_TARGET_DESCRIPTIONS[target_type] for target_type in declaration.target_types)
        raise InputError(
            f"this study needs {expected} as its target; got {_TARGET_DESCRIPTIONS[dataset.target_type]}."
        )
    positive = dataset_entry.get("positive")
    if dataset.positive is None and (declaration.needs_positive_class or positive is not None):
        return replace(
            dataset, positive=resolve_positive_class(dataset.y, None if positive is None else str(positive))
        )
    return dataset
