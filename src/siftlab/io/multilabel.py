"""Multi-label files: Mulan's ARFF with its XML, MEKA's ARFF, the Yahoo .mat files, or any table."""

import re
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd

from siftlab.core.errors import InputError
from siftlab.io.cells import Cells
from siftlab.io.tables import find_column, parse_cells, read_cells

_BINARY_VALUES = dict.fromkeys(["1", "1.0", "+1", "true", "yes", "t", "y"], 1) | dict.fromkeys(
    ["0", "0.0", "-1", "-1.0", "false", "no", "f", "n"], 0
)


def read_multilabel(
    path: str | Path, labels: int | Sequence[str] | None = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Read a file that has several labels for each row.

    Parameters
    ----------
    path : str or Path
        Any file that `read_table` reads.
    labels : int or sequence of str, optional
        The names of the label columns, or their count: the last n, or if negative the first n. A .mat file
        needs none, nor does an ARFF file with MEKA's `-C` in its relation name or Mulan's XML file beside it.
        A count that equals theirs means those labels.

    Returns
    -------
    X : DataFrame
        The features.
    Y : DataFrame
        The labels, as 0 and 1.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> from siftlab.data import read_multilabel
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     path = pathlib.Path(directory, "songs.csv")
    ...     _ = path.write_text("tempo,happy,calm\\n120,yes,no\\n60,yes,yes\\n")
    ...     X, Y = read_multilabel(path, labels=2)
    >>> Y.to_dict("list")
    {'happy': [1, 1], 'calm': [0, 1]}
    """
    path = Path(path)
    cells = read_cells(path)
    frame, declared = parse_cells(path, cells).reset_index(drop=True), list_declared_labels(path, cells)
    frame.attrs = {}
    if labels is None and not declared:
        xml = _list_xml_paths(path)[-1].name
        raise InputError(f"Which columns of {path.name} are labels? Put {xml} beside it, or pass labels=.")
    if labels is None or labels == len(declared):
        labels = declared
    X, Y = split_labels(frame, labels)
    # A nominal column with a value for each row, like genbase's protein, is an id.
    ids = [name for name in X.select_dtypes("category") if len(X[name].cat.categories) >= len(X) >= 100]
    return X.drop(columns=[name for name in ids if X[name].is_unique]), Y


def list_declared_labels(path: Path, cells: Cells) -> list[str]:
    """Return the labels that an ARFF file names by MEKA's `-C` or Mulan's XML, or a .mat file's targets."""
    if cells.relation is None:
        return list(cells.targets)
    if meka := re.search(r"(?:^|[\s:])-[Cc]\s+(-?\d+)", cells.relation):
        count = int(meka[1])  # the first so many attributes, or if negative the last
        return list(cells.frame)[count:] if count < 0 else list(cells.frame)[:count]
    for xml in filter(Path.is_file, _list_xml_paths(path)):
        try:
            return [label.attrib["name"] for label in ElementTree.parse(xml).iterfind(".//{*}label")]
        except (ElementTree.ParseError, KeyError) as error:
            raise InputError(f"{xml.name} is not a Mulan label file: {error}.") from None
    return []


def _list_xml_paths(path: Path) -> list[Path]:
    stem = path.stem.removesuffix(".arff")  # which is still there if the file is compressed
    stems = (stem, re.sub(r"[-_](train|test)$", "", stem, flags=re.IGNORECASE))
    return [path.with_name(f"{stem}.xml") for stem in stems]


def split_labels(frame: pd.DataFrame, labels: int | Sequence[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    if isinstance(labels, int):
        label_names = set(frame.columns[-labels:] if labels > 0 else frame.columns[:-labels])
    else:
        label_names = {find_column(name, frame.columns) for name in labels}
    if not 0 < len(label_names) < frame.shape[1]:
        raise InputError(
            f"{len(label_names)} labels among {frame.shape[1]} columns leave no labels or no features."
        )
    names = [name for name in frame if name in label_names]
    return frame.drop(columns=names), pd.DataFrame({name: _to_binary(frame[name]) for name in names})


def _to_binary(label: pd.Series) -> pd.Series:
    codes, uniques = pd.factorize(label, use_na_sentinel=False)
    values = pd.Series(
        np.array([_BINARY_VALUES.get(str(v).lower(), np.nan) for v in uniques])[codes], label.index
    )
    if values.isna().any():
        invalid_value = label[values.isna()].iloc[0]
        raise InputError(
            f"Label {label.name!r} holds '{invalid_value}'; a label is 0/1, -1/+1, yes/no or true/false."
        )
    return values.astype(np.int8)
