"""Parses the files of a catalog entry into a Dataset."""

import gzip
import io

import pandas as pd
lazy from scipy.io import loadmat

from siftlab.core.dataset import Dataset
from siftlab.data import nhanes
from siftlab.data.catalog import CatalogEntry
from siftlab.data.sources import FetchedFile
from siftlab.io.arff import parse_arff
from siftlab.io.mat import parse_mat
from siftlab.io.multilabel import split_labels


def build_dataset(entry: CatalogEntry, files: list[FetchedFile]) -> Dataset:
    if entry["format"] == "nhanes":
        return nhanes.build_cohort([nhanes.read_component(file) for file in files])
    if entry["format"] == "mat":
        X, Y, n_train = parse_mat(files[0].content)
        y = Y if "labels" in entry else Y[entry["target"]].astype(int).astype("category")
        return Dataset(entry["name"], X, y, n_train=n_train)
    parts = [_parse_table(file.content, entry | file.copy) for file in files]
    frame = pd.concat(parts, ignore_index=True).drop(columns=entry.get("drop", []))
    if "labels" not in entry:
        return _build_single_label(frame, entry)
    n_train = len(parts[0]) if len(parts) == 2 else None
    if n_test := entry.get("test_rows_first"):
        frame = pd.concat([frame[n_test:], frame[:n_test]], ignore_index=True)
        n_train = len(frame) - n_test
    return Dataset(entry["name"], *split_labels(frame, entry["labels"]), n_train=n_train)


def expand_names(patterns: list[str]) -> list[str]:
    """Expand ranges in column names: `v{1..3}` becomes v1, v2, v3."""
    names: list[str] = []
    for pattern in patterns:
        prefix, _, index_range = pattern.rstrip("}").partition("{")
        if index_range:
            first, last = map(int, index_range.split(".."))
            names.extend(f"{prefix}{index}" for index in range(first, last + 1))
        else:
            names.append(pattern)
    return names


def _parse_table(content: bytes, options: CatalogEntry) -> pd.DataFrame:
    if options["format"] == "trandata":
        return _parse_trandata(content)
    text = (gzip.decompress(content) if options["path"].endswith(".gz") else content).decode()
    if options["format"] == "arff":
        return parse_arff(text)[1]
    if options["format"] == "csv":
        return pd.read_csv(io.StringIO(text))
    for old, new in options.get("replace", {}).items():
        text = text.replace(old, new)
    frame = pd.read_csv(
        io.StringIO(text.lower() if options.get("lower_case") else text),
        sep=options.get("separator", ","),
        skiprows=options.get("skip_lines", 0),
        skipinitialspace=True,
        names=expand_names(options.get("order") or options["columns"]),
        dtype=str,
        na_filter=False,
        index_col=False,
    )
    return frame.reindex(columns=expand_names(options["columns"])).replace(options.get("recode", {}))


def _parse_trandata(content: bytes) -> pd.DataFrame:
    """Parse a file of the KFCMI authors.

    As in their program, a column is numeric if it spans exactly [0, 1].
    """
    matrix = loadmat(io.BytesIO(content), spmatrix=False)["trandata"].astype(float)
    frame = pd.DataFrame(matrix, columns=[*(f"A{index}" for index in range(1, matrix.shape[1])), "class"])
    for name in frame.columns[(frame.min() != 0) | (frame.max() != 1)]:
        frame[name] = frame[name].astype(int).astype("category")
    return frame


def _build_single_label(frame: pd.DataFrame, entry: CatalogEntry) -> Dataset:
    target = entry["target"]
    if entry["format"] == "text":
        nominal = [*expand_names(entry.get("nominal", [])), target]
        numeric = [name for name in frame if name not in nominal]
        is_missing = (frame == "?") | (frame == "")
        if entry.get("complete_numbers"):
            # The FSSD authors drop rows with a missing number, and treat a nominal "?" as a category.
            frame = frame[~is_missing[numeric].any(axis=1)].reset_index(drop=True)
        else:
            frame = frame.mask(is_missing)
        frame = frame.astype({name: float if name in numeric else "category" for name in frame})
    X = frame[entry["features"]] if "features" in entry else frame.drop(columns=target)
    return Dataset(entry["name"], X.copy(), frame[target], positive=entry.get("positive"))
