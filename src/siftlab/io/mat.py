"""MATLAB files, laid out as feature-selection papers share them."""

import io
import zlib
from typing import Any

import numpy as np
import pandas as pd
lazy from scipy.io import loadmat, matlab
lazy from scipy.sparse import issparse

from siftlab.core.errors import InputError


def parse_mat(content: bytes) -> tuple[pd.DataFrame, pd.DataFrame, int | None]:
    """Return the features, the target `Y` or the 0/1 labels, and any predefined training size."""
    arrays = _load_matrices(content)
    n_train = None
    if {"train_data", "test_data", "train_target", "test_target"} <= arrays.keys():
        X = np.vstack([arrays["train_data"], arrays["test_data"]])
        Y = np.hstack([arrays["train_target"], arrays["test_target"]]).T
        n_train = len(arrays["train_data"])
    elif {"x", "y"} <= arrays.keys():
        X, Y = arrays["x"], arrays["y"]
    elif {"data", "target"} <= arrays.keys():
        X, Y = arrays["data"], arrays["target"]
    else:
        raise InputError(
            "A .mat file needs numeric arrays X and Y, data and target, or train_data, test_data, "
            f"train_target and test_target. This one has {', '.join(arrays) or 'none'}."
        )
    Y = Y if len(Y) == len(X) else Y.T
    if len(Y) != len(X):
        raise InputError(f"In the .mat file, X has {len(X)} rows, but Y is {Y.shape[1]} by {len(Y)}.")
    features = pd.DataFrame(X.astype(float), columns=[f"x{index + 1}" for index in range(X.shape[1])])
    if Y.shape[1] == 1:
        return features, pd.DataFrame(Y.astype(float), columns=["Y"]), n_train
    if not np.isin(Y, (-1, 0, 1)).all():
        raise InputError("In the .mat file, Y has several columns, so it must hold labels: 0/1 or -1/+1.")
    labels = pd.DataFrame(
        (Y > 0).astype(np.int8), columns=[f"label{index + 1}" for index in range(Y.shape[1])]
    )
    return features, labels, n_train


def _load_matrices(content: bytes) -> dict[str, Any]:
    """Return the numeric matrices, by their names in lower case."""
    try:
        variables = loadmat(io.BytesIO(content), spmatrix=False)
    except NotImplementedError:
        raise InputError("The .mat file is of version 7.3. Save it in MATLAB with the option -v7.") from None
    except (ValueError, TypeError, IndexError, OSError, zlib.error, matlab.MatReadError) as error:
        raise InputError(f"The file is not a valid .mat file ({error}).") from None
    return {
        name.lower(): array.toarray() if issparse(array) else array
        for name, array in variables.items()
        if getattr(array, "ndim", 0) == 2 and array.dtype.kind in "biuf"
    }
