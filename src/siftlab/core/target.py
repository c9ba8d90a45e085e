"""The encoded target, and inference of its type."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.utils.validation import check_array, check_consistent_length

from siftlab.core.categories import format_category
from siftlab.core.errors import InputError
from siftlab.core.labels import to_label_matrix
from siftlab.core.tags import TargetType
from siftlab.core.validation import encode_classes

_MAX_INTEGER_CLASSES = 20  # an integer target with at most this many values is read as classes
_N_QUANTILE_BINS = 5  # for converting a regression target to classes


@dataclass(frozen=True)
class Target:
    """`values` holds indices into `classes`, a 0/1 matrix of shape (n_samples, n_labels), or floats."""

    values: np.ndarray
    target_type: TargetType
    classes: np.ndarray | None = None

    @classmethod
    def from_values(
        cls,
        y: Any,
        n_rows: int | None = None,
        target_types: Collection[TargetType] = tuple(TargetType),
        estimator_name: str = "This estimator",
    ) -> Self:
        """Validate `y`, and encode it as the most plausible of `target_types`."""
        if isinstance(y, cls):
            return y
        is_categorical = isinstance(getattr(y, "dtype", None), pd.CategoricalDtype)
        if y is not None:
            y = np.asarray(y.toarray() if issparse(y) else y)
            n_rows = len(y) if n_rows is None else n_rows
            if TargetType.MULTILABEL in target_types and y.ndim == 2 and y.shape[1] > 1:
                return cls(to_label_matrix(y, n_rows), TargetType.MULTILABEL)
            if TargetType.REGRESSION in target_types and (
                len(target_types) == 1 or (not is_categorical and _is_quantity(y))
            ):
                check_consistent_length(y, range(n_rows))
                values = check_array(y, ensure_2d=False, dtype=float, input_name="y").ravel()
                return cls(values, TargetType.REGRESSION)
        classes, class_codes = encode_classes(estimator_name, y, n_rows or 0)
        return cls(class_codes, TargetType.CLASSIFICATION, classes)

    def take_rows(self, row_indices: np.ndarray) -> Self:
        return replace(self, values=self.values[row_indices])

    def encode_like(self, y: Any, n_rows: int) -> np.ndarray:
        """Return the values of a further `y`, with this target's type and class indices."""
        other = self.from_values(y, n_rows, [self.target_type])
        if self.classes is None:
            return other.values
        index_by_text = {format_category(label): index for index, label in enumerate(self.classes.tolist())}
        texts = [format_category(label) for label in np.asarray(other.classes).tolist()]
        if unseen := [text for text in texts if text not in index_by_text]:
            raise InputError(f"y holds the class {unseen[0]!r}, which the training rows lack.")
        return np.array([index_by_text[text] for text in texts])[other.values]

    def as_classes(self) -> Self:
        """Convert to classes: the label powerset of a multi-label target, or the quintiles of a number."""
        if self.target_type == TargetType.CLASSIFICATION:
            return self
        values = self.values
        if self.target_type == TargetType.REGRESSION and len(np.unique(values)) > _N_QUANTILE_BINS:
            values = np.ceil(pd.Series(values).rank(pct=True).to_numpy() * _N_QUANTILE_BINS)
        distinct_values, class_codes = np.unique(values, axis=0, return_inverse=True)
        return type(self)(class_codes.ravel(), TargetType.CLASSIFICATION, np.arange(len(distinct_values)))

    def __len__(self) -> int:
        return len(self.values)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.values, dtype, copy=copy)


def _is_quantity(y: np.ndarray) -> bool:
    """Return whether y has fractions, or many integers that are not consecutive, balanced class codes."""
    if y.dtype.kind not in "iuf":
        return False
    values, counts = np.unique(y[np.isfinite(y)], return_counts=True)
    if (values % 1).any():
        return True
    if len(values) <= _MAX_INTEGER_CLASSES:
        return False
    is_consecutive = (np.diff(values) == 1).all()
    is_balanced = 2 * counts.min() >= counts.max() > 2
    return not (is_consecutive and is_balanced)
