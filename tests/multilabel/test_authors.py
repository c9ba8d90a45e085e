"""What the parent programs (GitHub doodzhou/OSFS) and MDDM's mddm_linear.m gave under GNU Octave 7.3."""

import numpy as np
import pytest

from siftlab.multilabel import ADNR, ANRS, MDDM, SFSCI
from tests.oracles.authors import make_single_label_data, make_three_label_data
from tests.oracles.streaming import compute_label_dependencies, compute_squared_distances

# For each seed: the selection in table order, and its dependency.
OFS_A3M = [
    ([0, 2, 6, 11, 13], 0.72833333333333),
    ([0, 2, 3, 5, 6, 7, 9, 11], 0.86244444444444),
    ([0, 1, 2, 11], 0.73833333333333),
    ([0, 5, 6, 9, 13], 0.73166666666667),
    ([0, 9, 10, 11], 0.71587301587302),
    ([0, 2, 3, 5, 8, 9, 11], 0.869),
]
K_OFSD = [
    ([3, 5, 6], 0.78666666666667),
    ([5, 8], 0.83333333333333),
    ([11], 0.80666666666667),
    ([9], 0.77333333333333),
    ([5, 9, 10], 0.93333333333333),
    ([5], 0.84666666666667),
]
OFS_DENSITY = [
    ([2, 11], 0.74565750915751),
    ([5, 11, 12], 0.75229354119947),
    ([0, 1, 2], 0.63560317624414),
    ([0, 1, 2, 5, 9], 0.62612780672179),
    ([0], 0.71866666666667),
    ([2, 4, 5, 12], 0.66307852036760),
]


class OFSDensity(ADNR):
    """ADNR with the parent's first test, which the paper replaces. Both sides visit the features in order."""

    def _is_weak(self, column):
        if (
            self.dependency_ == self._reference_dependency
        ):  # the parent updates its mean only with the reference dependency
            self.mean = np.mean(
                [self._engine.evaluate_alone(member) for member in self._engine.current.columns]
            )
        return self._engine.evaluate_alone(column)[0] < self.mean

    def _draw_visiting_order(self, count):
        return range(count)


def assert_selection(model, expected):
    assert (model.selected_.tolist(), model.dependency_) == (
        expected[0],
        pytest.approx(expected[1], abs=1e-13),
    )


@pytest.mark.parametrize("seed", range(6))
def test_anrs_matches_ofs_a3m_on_one_label(seed):
    assert_selection(ANRS().fit(*make_single_label_data(seed)), OFS_A3M[seed])


@pytest.mark.parametrize("seed", range(6))
def test_adnr_parent_matches_ofs_density(seed):
    assert_selection(OFSDensity("parent").fit(*make_single_label_data(seed)), OFS_DENSITY[seed])


@pytest.mark.parametrize("seed", range(1, 6))
def test_sfsci_matches_k_ofsd_on_one_label(seed):
    assert_selection(SFSCI(k=3).fit(*make_single_label_data(seed, positive_rate=0.1)), K_OFSD[seed])


def test_sfsci_differs_from_k_ofsd_only_by_rounding_at_tie():
    X, y = make_single_label_data(0, positive_rate=0.1)

    def compute_dependency(*columns):
        return compute_label_dependencies(
            sum(compute_squared_distances(X[:, c]) for c in columns), y[:, None], "fixed", 3
        )[0]

    assert compute_dependency(*K_OFSD[0][0]) == pytest.approx(K_OFSD[0][1], abs=1e-13)
    assert compute_dependency(3) == pytest.approx(
        compute_dependency(2), abs=1e-15
    )  # the program takes 3 to be the greater
    assert SFSCI(k=3).fit(X, y).selected_[0] == 2


def test_mddm_matches_mddm_linear():
    model = MDDM(3).fit(*make_three_label_data())
    np.testing.assert_allclose(model.eigenvalues_, [8.18669877915, 4.43179949475, 3.68161744215], atol=1e-10)
    directions = [
        [0.4001944642, -0.3025294047, 0.8366611047, -0.08917939156, 0.2009118764],
        [-0.1709842531, 0.8345060285, 0.4275576855, -0.2287304093, -0.1980931573],
        [0.8909947513, 0.1970415752, -0.2628884113, 0.1670778883, -0.2650992896],
    ]  # of unit length, with the largest entry made positive
    lengths = np.linalg.norm(model.components_, axis=1, keepdims=True)
    np.testing.assert_allclose(model.components_ / lengths, directions, atol=1e-9)
