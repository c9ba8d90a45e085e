"""`siftlab datasets`: list the catalog, or fetch from it."""

import sys
from argparse import Namespace

from siftlab.core.files import write_file_atomically
from siftlab.data.catalog import get_entry, load_catalog
from siftlab.data.loading import fetch_files, prepare_dataset
from siftlab.data.sources import DataUnavailableError, Sources


def run(arguments: Namespace) -> int:
    if not arguments.names and not arguments.into:
        for name, entry in load_catalog().items():
            target_type = "multi-label" if "labels" in entry else "single-label"
            print(f"{name:24}{target_type:14}{entry['credit']}")
        return 0
    sources, n_unavailable = Sources(), 0
    for entry in [get_entry(name) for name in arguments.names or load_catalog()]:
        try:
            files = fetch_files(entry, sources)
            n_rows, n_features = prepare_dataset(entry, files).X.shape
        except DataUnavailableError as error:
            print(f"siftlab: {error}", file=sys.stderr)
            n_unavailable += 1
            continue
        for file in files if arguments.into else []:
            write_file_atomically(arguments.into / file.copy["path"], file.content)
        print(f"{entry['name']}: {n_rows:,} rows, {n_features:,} features, from {files[0].source}")
    return 1 if n_unavailable else 0
