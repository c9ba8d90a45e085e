"""Fetch a catalog data set's files. This runs in Snakemake's process, so all jobs share the failed hosts."""

import functools
import json
import sys
import threading
from pathlib import Path
from typing import Any

from siftlab.core.files import write_file_atomically
lazy from siftlab.data.loading import fetch_files
lazy from siftlab.data.sources import DataUnavailableError, Sources

DOWNLOAD_DIRECTORY = Path("data", "raw")

_SOURCES_LOCK = threading.Lock()


def create_sources(mirror: str | None, **options: Any) -> Sources:
    if mirror:
        options["mirror"] = Path(mirror).expanduser()
    return Sources(cache=DOWNLOAD_DIRECTORY, **options)


def download_dataset(
    dataset_entry: dict[str, Any], mirror: str | None, receipt_path: str, log_path: str
) -> None:
    """Write a receipt with the files' `source` and downloaded `paths`, or the `reason` for a failure."""
    with _SOURCES_LOCK:
        sources = _get_shared_sources(mirror)
    receipt: dict[str, Any]
    try:
        files = fetch_files(dataset_entry, sources)
    except DataUnavailableError as error:
        receipt = {"reason": str(error)}
    else:
        receipt = {
            "source": " ".join(dict.fromkeys(file.source for file in files)),
            "paths": [
                file.copy["path"] for file in files if "://" in file.source or file.source == "download cache"
            ],
        }
    write_file_atomically(Path(log_path), "".join(f"{key}: {value}\n" for key, value in receipt.items()))
    write_file_atomically(Path(receipt_path), json.dumps(receipt))


@functools.cache
def _get_shared_sources(mirror: str | None) -> Sources:
    sources = create_sources(mirror)
    if sources.mirror and not sources.mirror.is_dir():
        print(f"siftlab: the mirror {sources.mirror} is not a directory.", file=sys.stderr)
    return sources
