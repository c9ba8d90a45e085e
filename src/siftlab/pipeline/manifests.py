"""Provenance that is stored with the results.

Snakemake reruns a job when its `params` differ from those recorded in .snakemake/. A copy of the results
may lack that directory, or come from another run. So each job also writes a manifest, with the digest of
its spec and the files that it wrote, and has a stamp file among its inputs. The stamp is older than the
job's outputs if the manifest is current, and newer otherwise.
"""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from siftlab.core.files import write_file_atomically
from siftlab.pipeline.specs import JobSpec, compute_digest, read_json

STATE_DIRECTORY = Path(".snakemake", "siftlab")


def write_manifest(path: Path, spec: JobSpec | None, files: Iterable[Any]) -> None:
    """Record that `files` were made from `spec`. With `spec=None`, the next run repeats the job."""
    manifest = {"digest": spec and compute_digest(spec), "files": [str(file) for file in files]}
    write_file_atomically(path, json.dumps(manifest, indent=1))


def read_manifest(path: Path) -> dict[str, Any]:
    try:
        return read_json(path)
    except FileNotFoundError, ValueError:
        return {"digest": None, "files": []}


def is_current(manifest_path: Path, spec: JobSpec) -> bool:
    """Return whether the job last ran with `spec`, and all the files that it wrote still exist."""
    manifest = read_manifest(manifest_path)
    if manifest["digest"] != compute_digest(spec):
        return False
    return all(Path(file).is_file() for file in manifest["files"])


def get_stamp_path(output_path: str) -> Path:
    # Snakemake lists a directory once while it builds the DAG, and would miss a stamp that is added later.
    return STATE_DIRECTORY / "stamps" / compute_digest(output_path) / "stamp"


def update_stamp(output_path: str, is_outdated: bool) -> None:
    """Date the stamp of the job that writes `output_path`: now if `is_outdated`, and otherwise 1970."""
    stamp = get_stamp_path(output_path)
    stamp.parent.mkdir(parents=True, exist_ok=True)
    stamp.write_text(output_path)  # Snakemake would compare an empty file by its checksum, not its date
    if not is_outdated:
        os.utime(stamp, (1, 1))
