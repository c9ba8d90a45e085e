"""Rank columns by recursive elimination with extremely randomized trees."""

import numpy as np

from siftlab.core._kernels.rng import create_rng_state
from siftlab.selection._kernels.extra_trees import ForestSettings, compute_split_gains
from siftlab.selection.encoded_task import EncodedTask

_MAX_ROWS_PER_TREE = 2_000
# A forest's rows, summed over its trees. More columns need more trees to be drawn often enough.
_ROWS_PER_COLUMN = 500
_MIN_FOREST_ROWS, _MAX_FOREST_ROWS = 20_000, 100_000
_MAX_TREES = 1_000
_MOMENTUM = 1 / 3  # the weight of the earlier rounds' importances


def rank_by_forest(
    task: EncodedTask, columns: np.ndarray, n_survivors: int, random_state: np.random.RandomState
) -> tuple[np.ndarray, np.ndarray]:
    """Return `columns`, best first, and the importances of the first `n_survivors`.

    Each round drops the worse half, or two thirds above 1,000 columns. Among fewer columns, those that
    interact share a branch more often.
    """
    rng_state = create_rng_state(random_state.randint(2**31))
    n_rows = len(task.weights)
    rows_per_tree = min(max(round(0.8 * n_rows), min(n_rows, 10)), _MAX_ROWS_PER_TREE)
    forest_rows = min(max(_ROWS_PER_COLUMN * len(columns), _MIN_FOREST_ROWS), _MAX_FOREST_ROWS)
    ranking = columns.copy()
    importances = np.zeros(len(columns))
    n_remaining = len(columns)
    while True:
        settings = ForestSettings(
            n_trees=min(forest_rows // rows_per_tree, _MAX_TREES),
            rows_per_tree=rows_per_tree,
            max_features=max(round(n_remaining**0.5), min(n_remaining, 3)),
            min_samples_split=max(4, rows_per_tree // 100),
        )
        gains = compute_split_gains(
            task.features,
            task.offsets,
            ranking[:n_remaining],
            task.sparse_outputs,
            task.weights,
            settings,
            rng_state,
        )
        importances = _MOMENTUM * importances[:n_remaining] + gains / (gains.sum() or 1)
        order = np.argsort(-importances, kind="stable")
        ranking[:n_remaining] = ranking[order]
        importances = importances[order]
        if n_remaining <= n_survivors:
            return ranking, importances
        n_remaining = max(n_survivors, n_remaining // (3 if n_remaining > 1000 else 2))
