"""Small runs of every kernel, which are quick enough uncompiled and with bounds checks."""

import numpy as np
import pytest
from numba import config

from siftlab.core._kernels import thread_pool
from siftlab.core._kernels.neighbors import find_nearest_neighbors
from siftlab.multilabel import ADNR, ANRS, MCLS, SFSCI
from siftlab.multilabel._kernels.gram import compute_gram_matrices
from siftlab.multilabel._kernels.neighborhood import distances, index, search
from tests.oracles import streaming as oracles


def make_sparse_data(n_rows, n_columns, density):
    random = np.random.default_rng(1)
    X = random.random((n_rows, n_columns)) * (random.random((n_rows, n_columns)) < density)
    return X, (random.random((n_rows, 3)) < 0.2 + 0.6 * (X[:, 1:4] > 0)).astype(np.uint8)


@pytest.mark.kernel
@pytest.mark.parametrize("model", [ADNR("parent"), ANRS(), SFSCI(reading="abstract")], ids=repr)
@pytest.mark.parametrize("sparse_operations", [0.1, 6])
def test_streaming_kernels_match_oracle(model, sparse_operations, monkeypatch):
    monkeypatch.setattr(distances, "MAX_SPARSE_OPERATIONS", sparse_operations)
    monkeypatch.setattr(search, "LIST_MARGIN", 4)
    monkeypatch.setattr(search, "MIN_LIST_ROWS", 0)
    X, Y = make_sparse_data(30, 7, np.array([0.3, 0.3, 0.3, 0.3, 0.1, 1, 0.3]))
    settings = {name: value for name, value in model.get_params().items() if name not in ("k", "tolerance")}
    expected, value = oracles.select_streaming(type(model).__name__, X, Y, **settings)
    assert model.fit(X, Y).selected_.tolist() == expected
    assert model.dependency_ == pytest.approx(value, abs=1e-12)


@pytest.mark.parametrize("method", [ADNR, ANRS, SFSCI])
def test_streaming_selectors_are_independent_of_threads_and_list_capacity(method, monkeypatch):
    X, Y = make_sparse_data(500, 40, 0.1)
    serial = method().fit(X, Y)
    monkeypatch.setattr(config, "NUMBA_NUM_THREADS", 3)
    monkeypatch.setattr(thread_pool, "MIN_OPERATIONS_PER_THREAD", 1)
    monkeypatch.setattr(index, "MAX_LIST_ENTRIES", 500 * 30)
    parallel = method().fit(X, Y)
    assert (parallel.selected_.tolist(), parallel.dependency_) == (
        serial.selected_.tolist(),
        serial.dependency_,
    )


@pytest.mark.kernel
@pytest.mark.parametrize(("n_columns", "density"), [(3, 1), (64, 0.08)])
def test_nearest_neighbor_kernels_match_oracle(n_columns, density):
    X = make_sparse_data(20, max(n_columns, 4), density)[0]
    np.testing.assert_array_equal(find_nearest_neighbors(X, 3)[0], oracles.find_neighbors(X, 3)[0])


@pytest.mark.kernel
def test_sparse_gram_kernel_matches_numpy():
    X, Y = make_sparse_data(10, 256, 0.03)
    for actual, expected in zip(compute_gram_matrices(X, Y.astype(float)), (X.T @ X, X.T @ Y)):
        np.testing.assert_allclose(actual, expected)


@pytest.mark.kernel
def test_numeric_label_kernel_matches_oracle():
    X, Y = make_sparse_data(14, 8, 1)
    np.testing.assert_allclose(
        MCLS(k=3).fit(X, Y[:, :2]).numeric_labels_, oracles.fit_mcls(X, Y[:, :2], 3)[1], atol=1e-4
    )
