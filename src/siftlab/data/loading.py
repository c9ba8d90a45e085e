"""Loads a catalog entry: fetches its files, parses them and verifies the result."""

from typing import Any

import pandas as pd

from siftlab.core.dataset import Dataset
from siftlab.data import nhanes
from siftlab.data.catalog import CatalogEntry, get_entry
from siftlab.data.parsing import build_dataset
from siftlab.data.sources import DataUnavailableError, FetchedFile, Sources


def load(name: str, view: str | None = None) -> tuple[pd.DataFrame, Any]:
    """Load the features and the target of a public data set.

    `siftlab datasets` lists the names. `yeast` is Mulan's set, `uci-yeast` is UCI's, and `nhanes` is the
    hearing cohort. Names that start with `kfcmi-` are the KFCMI authors' preprocessed files. Downloads are
    cached in your user cache directory.

    Parameters
    ----------
    name : str
        A name in the catalog.
    view : str, optional
        One study's version of the set. `"fssd"` gives the rows, target, column types and column order
        that the authors of FSSD used.

    Returns
    -------
    X : DataFrame of shape (n_samples, n_features)
        Numeric columns are floats, and the others are categorical.
    y : Series of shape (n_samples,) or DataFrame of shape (n_samples, n_labels)
        The class as a categorical, or a frame of 0/1 labels.

    Examples
    --------
    >>> X, y = load("wine")  # scikit-learn ships this one, so it needs no network
    >>> X.shape, y.nunique()
    ((178, 13), 3)
    """
    dataset = load_dataset(name, view)
    return dataset.X, dataset.y


def load_dataset(name: str, view: str | None = None) -> Dataset:
    """Load a public data set with its metadata.

    Parameters
    ----------
    name : str
        A name in the catalog.
    view : str, optional
        As in `load`.

    Returns
    -------
    Dataset
        Beside `X` and `y`, it has the `positive` class that rules describe, and plain names for the columns
        in `captions`. Where a set comes split, its first `n_train` rows are the training part.

    Examples
    --------
    >>> data = load_dataset("wine")
    >>> data.name, data.X.shape, data.n_train
    ('wine', (178, 13), None)
    """
    entry = get_entry(name, view)
    return prepare_dataset(entry, fetch_files(entry, Sources()))


def fetch_files(entry: CatalogEntry, sources: Sources) -> list[FetchedFile]:
    """Return a verified copy of each of the entry's files."""
    files = []
    for copies in entry["files"][: entry.get("n_files")]:
        usable_copies = [copy for copy in copies if copy.get("only_view", entry["view"]) == entry["view"]]
        files.append(sources.fetch_file(usable_copies, nhanes.is_valid_file))
    return files


def prepare_dataset(entry: CatalogEntry, files: list[FetchedFile]) -> Dataset:
    """Parse `files`, and verify the result against the entry's content hash."""
    dataset = build_dataset(entry, files)
    if dataset.compute_content_hash() != entry["content"]:
        raise DataUnavailableError(
            f"{entry['name']} from {files[0].source} does not match the catalog's hash"
        )
    return dataset
