"""Small runs of every kernel, which are quick enough uncompiled and with bounds checks."""

import pytest

from siftlab import fuzzy
from tests.fuzzy.samples import force_blocks, make_mixed_table, preprocess_table
from tests.oracles import fuzzy as oracles

pytestmark = pytest.mark.kernel


@pytest.mark.parametrize("method", ["KFCMI", "FIE", "FRFS", "FDMAR", "FFRS", "DNCFS"])
@pytest.mark.parametrize("in_blocks", [False, True])
def test_fuzzy_kernels_match_oracle(method, in_blocks, monkeypatch):
    if in_blocks:
        force_blocks(monkeypatch, 40, 0)
    X, y = make_mixed_table(3, 20, 6)
    expected = getattr(oracles, f"select_{method.lower()}")(*preprocess_table(X), y)
    assert getattr(fuzzy, method)().fit(X, y).selected_.tolist() == expected
