import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import mutual_info_classif

from siftlab.selection import knn_information


@pytest.mark.parametrize("seed", range(20))
def test_mutual_information_equals_sklearn_bitwise(seed, monkeypatch):
    monkeypatch.setattr(knn_information, "_CELLS_PER_BATCH", 200)
    rng = np.random.default_rng(seed)
    n_rows = 10 + 9 * seed
    nominal_codes = rng.integers(4, size=(n_rows, 3))
    tied_values = rng.integers(6, size=(n_rows, 3)) / 5
    X = np.hstack([nominal_codes, tied_values, rng.random((n_rows, 3))])
    y = rng.integers(3, size=n_rows)
    y[: seed % 9] = 5  # a class of up to 8 rows
    y[-1] = 6  # a class of 1 row
    y = pd.factorize(y)[0]
    params = {"discrete_features": np.arange(9) < 3, "random_state": seed}
    expected = mutual_info_classif(X, y, **params)
    assert knn_information.estimate_class_information(X, y, **params).tolist() == expected.tolist()
