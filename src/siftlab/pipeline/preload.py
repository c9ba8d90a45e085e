"""The imports that all jobs need, which the fork server runs once."""

import gc

import pyarrow.dataset
import pyarrow.parquet  # noqa: F401
import sklearn.cluster
import sklearn.feature_selection
import sklearn.tree  # noqa: F401
from numba import njit

njit(lambda: 0)()  # numba imports most of its modules on the first call
gc.freeze()  # otherwise each worker's garbage collector would copy these pages on write
