"""Write one file under tables/ or figures/ that was requested as a target, from summary.json."""

from pathlib import Path

from siftlab.core.errors import InputError
from siftlab.core.files import write_file_atomically
from siftlab.pipeline.exhibit_files import list_exhibit_files
from siftlab.pipeline.specs import JobFiles, JobSpec, read_json


def run_job(spec: JobSpec, inputs: JobFiles, outputs: JobFiles) -> None:
    summary, path = read_json(inputs["summary"]), Path(outputs["file"])
    files = list_exhibit_files(summary["name"], summary["exhibits"])
    relative_path = f"{path.parent.name}/{path.name}"
    if relative_path not in files:
        similar = [name for name in files if name.startswith(relative_path.removesuffix(path.suffix))]
        hint = f" It has {', '.join(similar)}." if similar else ""
        raise InputError(f"This study has no {relative_path}.{hint}")
    write_file_atomically(path, files[relative_path])
