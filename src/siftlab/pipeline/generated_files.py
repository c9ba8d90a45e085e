"""List every file that siftlab has written in this directory, for `--delete-all-output`."""

from pathlib import Path

from siftlab.pipeline.dataset_status import RECEIPT_PATH, STATUS_PATH, TABLE_PATH
from siftlab.pipeline.download import DOWNLOAD_DIRECTORY
from siftlab.pipeline.manifests import STATE_DIRECTORY, read_manifest
from siftlab.pipeline.specs import read_json


def list_generated_files(results_directory: str) -> list[str]:
    """Include the tables and figures, the logs, the downloads, and the results of earlier configs."""
    results = Path(results_directory)
    files = {*results.glob("logs/**/*.log"), *STATE_DIRECTORY.glob("cache/*.pickle")}
    for manifest in [*results.glob("manifests/**/*.json"), *results.glob("*/written.json")]:
        listed_files = map(Path, read_manifest(manifest)["files"])
        # A manifest that was copied from another results directory lists that directory's files.
        files |= {manifest, *(file for file in listed_files if file.is_relative_to(results))}
    for receipt in Path().glob(RECEIPT_PATH.format(study="*", dataset="*")):
        files |= {receipt, *(DOWNLOAD_DIRECTORY / path for path in read_json(receipt).get("paths", []))}
    for status in Path().glob(STATUS_PATH.format(study="*", dataset="*")):
        table = Path(TABLE_PATH.format(study=status.parent.name, dataset=status.stem))
        if table.is_file():
            files |= {status, table}
    return sorted(str(file) for file in files if file.is_file())
