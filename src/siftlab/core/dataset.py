"""A prepared data set, and its Parquet serialization."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from siftlab.core.files import write_file_atomically
from siftlab.core.tags import TargetType


@dataclass(frozen=True)
class Dataset:
    """Features `X` as floats, datetimes and categoricals, with a target and metadata.

    `y` is a categorical Series for classification, floats for regression, or a DataFrame of 0/1 labels.
    """

    name: str
    X: pd.DataFrame
    y: Any
    positive: str | None = None  # the class that subgroup rules describe
    n_train: int | None = None  # with a predefined split, the first n_train rows are the training set
    captions: dict[str, str] = field(default_factory=dict)  # display name by column
    units: dict[str, str] = field(default_factory=dict)  # unit of measurement by column
    value_captions: dict[str, dict[str, str]] = field(default_factory=dict)  # by column, then by category
    exclusions: list[dict[str, Any]] = field(default_factory=list)  # cohort steps: step, dropped, left
    groups: pd.Series | None = None  # rows with the same value stay on one side of every split
    weights: pd.Series | None = None  # sample weights
    times: pd.Series | None = None  # each row's rank in time
    context: pd.DataFrame | None = None  # columns that are no features, but may mark clusters or a time order

    @property
    def target_type(self) -> TargetType:
        if self.y.ndim == 2:
            return TargetType.MULTILABEL
        return TargetType.REGRESSION if self.y.dtype.kind == "f" else TargetType.CLASSIFICATION

    def compute_content_hash(self) -> str:
        """Return a SHA-256 of the values and column types, independent of the source file's format."""
        digest = hashlib.sha256()
        for frame in (self.X, pd.DataFrame(self.y)):
            for _, column in frame.items():
                if isinstance(column.dtype, pd.CategoricalDtype):
                    digest.update("\n".join(map(str, column)).encode())
                else:
                    values = column.to_numpy("<f8") + 0.0  # normalizes -0.0
                    digest.update(np.nan_to_num(values, nan=np.inf).tobytes())
        return digest.hexdigest()

    def save(self, path: Path) -> None:
        """Write the features and the target as one Parquet table, with the metadata in its attributes."""
        frame = pd.concat([self.X, self.y, self.context], axis=1)
        metadata = {key: value for key, value in vars(self).items() if key not in ("X", "y", "context")}
        if self.groups is not None:
            metadata["groups"] = pd.factorize(self.groups)[0].tolist()
        for key in ("weights", "times"):
            if metadata[key] is not None:
                metadata[key] = metadata[key].tolist()
        nominal = [name for name, dtype in frame.dtypes.items() if isinstance(dtype, pd.CategoricalDtype)]
        layout = {"width": self.X.shape[1], "labels": self.y.ndim == 2, "nominal": nominal}
        layout["context"] = [] if self.context is None else list(self.context)
        frame.attrs = json.loads(json.dumps({"facts": metadata, **layout}))
        write_file_atomically(path, frame.to_parquet(index=False))

    @classmethod
    def load(cls, path: Path) -> Self:
        frame = pd.read_parquet(path)
        attributes = frame.attrs
        frame.attrs = {}
        # Parquet restores the categorical dtype for text columns only.
        if unrestored := [name for name in attributes["nominal"] if frame[name].dtype != "category"]:
            frame = frame.astype(dict.fromkeys(unrestored, "category"))
        context = frame[names] if (names := attributes.get("context")) else None
        frame = frame.drop(columns=names) if names else frame
        n_features = attributes["width"]
        y = frame.iloc[:, n_features:] if attributes["labels"] else frame.iloc[:, n_features]
        metadata = attributes["facts"]
        for key in ("groups", "weights", "times"):
            if metadata.get(key) is not None:
                metadata[key] = pd.Series(metadata[key])
        return cls(X=frame.iloc[:, :n_features].copy(), y=y, context=context, **metadata)
