"""What the KFCMI author's baselines (GitHub BELLoney/Feature-selection) gave under GNU Octave 7.3."""

import pandas as pd
import pytest

from siftlab.fuzzy import FDMAR, FIE
from tests.oracles.authors import make_mixed_data

FAR_FIE = [
    [5, 0, 3, 1, 7],
    [4, 6, 7, 0, 1],
    [1, 3, 4, 6, 5, 0],
    [1, 0, 3, 5, 2, 7],
    [2, 0, 3, 4, 6, 5],
    [1, 2, 7, 6],
]
FRDMAR = [
    [5, 6, 0, 4, 3, 7, 1],
    [5, 6, 7, 0, 2, 3, 1, 4],
    [7, 5, 6, 3, 0, 1],
    [5, 6, 7, 0, 3, 1, 2],
    [5, 6, 7, 1, 2, 3],
    [7, 6, 5, 1],
]


@pytest.mark.kernel
@pytest.mark.parametrize("seed", range(6))
def test_fie_and_fdmar_match_authors_programs(seed):
    X, y = make_mixed_data(seed)
    X = pd.DataFrame(X).astype(dict.fromkeys([5, 6, 7], "category"))
    assert FIE().fit(X, y).selected_.tolist() == FAR_FIE[seed]
    assert sorted(FDMAR().fit(X, y).selected_) == sorted(
        FRDMAR[seed]
    )  # the program orders its core differently
