import itertools

import numpy as np
import pytest

from siftlab.subgroups import MCTS4DM
from tests.oracles.subgroups import compute_row_weights, enumerate_rules, make_random_table


@pytest.mark.parametrize("seed", range(20))
def test_mcts4dm_converges_to_optimal_rule(seed):
    X, y = make_random_table(seed, 40, 3)
    model = MCTS4DM(k=1, n_iterations=20_000, random_state=seed).fit(X, y)
    assert round(model.wracc_ * len(y) ** 2) == (enumerate_rules(X, y)[0] @ compute_row_weights(y)).max()


@pytest.mark.parametrize("seed", range(10))
def test_mcts4dm_rules_are_sorted_and_dissimilar(seed):
    X, y = make_random_table(seed, 200, 6, n_values=25)
    model = MCTS4DM(n_iterations=500, random_state=seed).fit(X, y)
    rows = np.array([X.index.isin(X.query(rule).index) for rule in model.subgroups_.rule])
    rule_weights = rows @ compute_row_weights(y)
    assert len(rows) == 5
    assert rule_weights.tolist() == sorted(rule_weights, reverse=True)
    assert rule_weights[-1] > 0
    assert rows.sum(axis=1).tolist() == model.subgroups_["size"].tolist()
    assert all((a & b).sum() <= 0.25 * (a | b).sum() for a, b in itertools.combinations(rows, 2))
    assert model.wracc_ == pytest.approx(compute_row_weights(y)[rows.any(axis=0)].sum() / len(y) ** 2)
    assert not model.subgroups_.optimal.any()


@pytest.mark.parametrize(
    "changed_params",
    [{"k": 2}, {"n_iterations": 10}, {"redundancy": 0.9}, {"n_features": 2}, {"random_state": 1}],
)
def test_mcts4dm_is_reproducible_and_parameters_affect_result(changed_params):
    X, y = make_random_table(0, 200, 8, n_values=25)

    def fit_rules(**params):
        return MCTS4DM(**{"n_iterations": 300, "random_state": 0} | params).fit(X, y).subgroups_.rule.tolist()

    assert fit_rules() == fit_rules() != fit_rules(**changed_params)


@pytest.mark.kernel
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(3))
def test_mcts4dm_kernels_match_brute_force(seed):
    X, y = make_random_table(seed, 20, 2, n_values=3)
    model = MCTS4DM(k=2, n_iterations=200, random_state=seed).fit(X, y)
    assert (
        round(model.subgroups_.gain[0] * len(y) ** 2)
        == (enumerate_rules(X, y)[0] @ compute_row_weights(y)).max()
    )
