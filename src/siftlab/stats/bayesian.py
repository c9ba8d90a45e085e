"""The Bayesian signed-rank test (Benavoli et al., JMLR 18, 2017)."""

import numpy as np

_N_DRAWS = 20_000
_N_BATCHES = 20


def compute_bayesian_signed_rank(differences: np.ndarray, rope: float) -> tuple[float, float, float]:
    """Return the probabilities that a new difference is most likely below -rope, within it, or above rope.

    Each Dirichlet draw weighs all pairwise means. With the differences sorted, the weight of the pairs
    below a bound is a prefix sum, so a draw takes O(n) time.
    """
    values = np.append(0.0, differences)  # the prior is half an observation of no difference
    order = np.argsort(values, kind="stable")
    values = values[order]
    concentrations = np.where(order == 0, 0.5, 1.0)
    rng = np.random.default_rng(0)
    counts = np.zeros(3)
    for _ in range(_N_BATCHES):
        weights = rng.dirichlet(concentrations, _N_DRAWS // _N_BATCHES)
        cumulative_weights = np.pad(weights.cumsum(axis=1), ((0, 0), (1, 0)))
        below = _sum_pair_weights(values, weights, cumulative_weights, -rope)
        above = 1 - _sum_pair_weights(values, weights, cumulative_weights, rope)
        counts += np.bincount(np.argmax([below, 1 - below - above, above], axis=0), minlength=3)
    worse, equivalent, better = (counts / _N_DRAWS).tolist()
    return worse, equivalent, better


def _sum_pair_weights(
    values: np.ndarray, weights: np.ndarray, cumulative_weights: np.ndarray, bound: float
) -> np.ndarray:
    """Return each draw's weight of the pairs with a mean below `bound`. A mean equal to it counts half."""
    left, right = (np.searchsorted(values, 2 * bound - values, side) for side in ("left", "right"))
    return (weights * (cumulative_weights[:, left] + cumulative_weights[:, right])).sum(axis=1) / 2
