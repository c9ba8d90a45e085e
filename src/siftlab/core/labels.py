"""Conversion of multi-label targets to a binary indicator matrix."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from siftlab.core.errors import InputError


def to_label_matrix(Y: Any, n_rows: int | None = None) -> np.ndarray:
    """Return a 0/1 array of shape (n_samples, n_labels), from 0/1, -1/+1, booleans or a sparse matrix.

    A single column of classes is one-hot encoded; two classes give one label.
    """
    if Y is None:
        raise InputError("This estimator requires y to be passed, but the target y is None.")
    values = np.asarray(Y.toarray() if issparse(Y) else Y)
    if values.ndim not in (1, 2) or values.size == 0:
        raise InputError(f"Labels must have shape (n_samples, n_labels); got shape {values.shape}.")
    if n_rows is not None and len(values) != n_rows:
        raise InputError(f"X has {n_rows} rows and the labels have {len(values)}; labels go in columns.")
    if pd.isna(values).any() or (values.dtype.kind == "f" and np.isinf(values).any()):
        raise InputError("The labels contain a missing value (NaN) or infinity; remove those rows.")
    values = values.reshape(len(values), -1)
    is_positive = values == 1
    if (is_positive | (values == 0)).all() or (is_positive | (values == -1)).all():
        return np.ascontiguousarray(is_positive, dtype=np.uint8)
    if values.shape[1] > 1:
        invalid_values = values[~is_positive & (values != 0)].tolist()
        example = next((value for value in invalid_values if value != -1), -1)
        raise InputError(f"Labels must be all 0/1, all -1/+1 or boolean; got {example!r}.")
    if values.dtype.kind == "f" and (values % 1).any():
        raise InputError("Unknown label type: the target is continuous; expected labels or classes.")
    class_codes, classes = pd.factorize(values[:, 0], sort=True)
    first_code = 1 if len(classes) == 2 else 0
    return (class_codes[:, None] == np.arange(first_code, len(classes))).astype(np.uint8)
