"""The paper's theorems."""

import numpy as np
import pytest

from siftlab.core.errors import InputError
from siftlab.fuzzy import KFCMI, conditional_entropy, entropy, joint_entropy, mutual_information
from tests.fuzzy.samples import make_mixed_table, preprocess_table
from tests.oracles.fuzzy import compute_kernels

seeds = pytest.mark.parametrize("seed", range(8))
sigmas = pytest.mark.parametrize("sigma", [0, 0.1, 0.7])


@seeds
@sigmas
def test_entropies_match_definitions(seed, sigma):
    X, y = make_mixed_table(seed)
    kernel, same = compute_kernels(*preprocess_table(X), sigma).prod(axis=0), y[:, None] == y
    marginal, joint, gini = 1 - kernel.mean(), 1 - (kernel * same).mean(), 1 - same.mean()
    assert entropy(X, sigma) == pytest.approx(marginal, abs=1e-13)
    assert joint_entropy(X, y, sigma) == pytest.approx(joint, abs=1e-13)
    assert conditional_entropy(X, y, sigma) == pytest.approx(joint - marginal, abs=1e-13)
    assert mutual_information(X, y, sigma) == pytest.approx(marginal + gini - joint, abs=1e-13)
    assert 0 <= mutual_information(X, y, sigma) <= gini + 1e-13
    assert entropy(X, sigma) <= 1 - 1 / len(y)


@seeds
@sigmas
def test_mutual_information_is_monotonic_in_features(seed, sigma):
    X, y = make_mixed_table(seed, n_columns=6)
    subsets = [range(size) for size in range(7)]
    information = [mutual_information(X, y, sigma, subset) for subset in subsets]
    assert information[0] == pytest.approx(0, abs=1e-13)
    assert np.diff(information).min() >= -1e-13
    assert np.diff([entropy(X, sigma, subset) for subset in subsets]).min() >= -1e-13
    assert np.diff([conditional_entropy(X, y, sigma, subset) for subset in subsets]).max() <= 1e-13


@seeds
def test_entropy_is_monotonic_in_sigma(seed):
    X, _ = make_mixed_table(seed)
    assert np.diff([entropy(X, sigma) for sigma in np.linspace(0, 1, 11)]).max() <= 1e-13


@seeds
@sigmas
def test_kfcmi_selection_is_within_epsilon_of_all_features(seed, sigma):
    X, y = make_mixed_table(seed, 50, 8)
    selector = KFCMI(sigma, epsilon=0.003).fit(X, y)
    selected_information = mutual_information(X, y, sigma, selector.selected_)
    assert mutual_information(X, y, sigma) - selected_information <= 0.003
    assert selector.path_[-1] == pytest.approx(selected_information, abs=1e-13)


def test_entropy_rejects_unknown_feature_index():
    with pytest.raises(InputError, match="indices from 0 to 1"):
        entropy(np.eye(2), features=[2])
