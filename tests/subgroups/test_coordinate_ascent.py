import itertools

import numpy as np
import pytest

from siftlab.subgroups._kernels.coordinate_ascent import (
    EXTRA_VALUE_COMPLEXITY,
    SECOND_BOUND_COMPLEXITY,
    SearchTable,
    allocate_ascent_buffers,
    discount_covered_rows,
    optimize_rule,
)


def enumerate_conditions(n_codes, is_nominal):
    """Yield the code mask and the complexity of every condition on one column."""
    if is_nominal:
        for mask in itertools.product([False, True], repeat=n_codes):
            if n_listed := min(sum(mask), n_codes - sum(mask)):
                yield np.array(mask), 1 + EXTRA_VALUE_COMPLEXITY * (n_listed - 1)
        return
    codes = np.arange(n_codes)
    yield codes == 0, 1
    for low, high in itertools.combinations_with_replacement(codes[1:], 2):
        mask = (low <= codes) & (codes <= high)
        complexity = 1 + SECOND_BOUND_COMPLEXITY * (low > 1 and high < n_codes - 1)
        yield mask, complexity
        yield mask | (codes == 0), complexity + EXTRA_VALUE_COMPLEXITY


@pytest.mark.kernel
@pytest.mark.parametrize("seed", range(10))
def test_rule_finder_kernel_reaches_local_optimum(seed):
    rng = np.random.default_rng(seed)
    codes = rng.integers(5, size=(60, 3), dtype=np.uint16)
    weights = rng.normal(size=60)
    penalty = 0.5
    smoothing = np.array([np.eye(5)] * 3)
    smoothing[0, 1:, 1:] = [[0.8, 0.2, 0, 0], [0.2, 0.6, 0.2, 0], [0, 0.2, 0.6, 0.2], [0, 0, 0.2, 0.8]]
    table = SearchTable(codes, np.full(3, 5), np.array([False, True, False]), smoothing, np.zeros(3))
    is_allowed, complexities, memberships = np.ones((3, 5), bool), np.zeros(3), np.empty(60)
    buffers = allocate_ascent_buffers(60, 3, 5)
    value = optimize_rule(table, weights, penalty, 3, -1, is_allowed, complexities, memberships, buffers)

    def compute_memberships(masks):
        return np.prod([(smoothing[column] @ masks[column])[codes[:, column]] for column in range(3)], axis=0)

    assert memberships == pytest.approx(compute_memberships(is_allowed))
    assert value == pytest.approx(memberships @ weights - penalty * complexities.sum())
    availability = np.ones(60)
    discount_covered_rows(codes, is_allowed, complexities, memberships, availability)
    assert availability == pytest.approx((1 - memberships) * ~is_allowed[np.arange(3), codes].all(axis=1))
    for column in range(3):
        for mask, complexity in [(True, 0), *enumerate_conditions(5, table.is_nominal[column])]:
            neighbor = is_allowed.copy()
            neighbor[column] = mask
            total_complexity = complexities.sum() - complexities[column] + complexity
            assert compute_memberships(neighbor) @ weights - penalty * total_complexity <= value + 1e-6
