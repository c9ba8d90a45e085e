"""Search for the maximum-weight box by alternating hill climbing with branch and bound.

In both functions `items` has shape (n_rows, n_sides), and `weights` holds non-zero integers with the positive
ones first.
"""

import math
from typing import NamedTuple

import numpy as np

from siftlab.subgroups._kernels.branch_and_bound import (
    allocate_node_buffers,
    create_search_state,
    run_branch_and_bound,
)
from siftlab.subgroups._kernels.hill_climbing import create_climbing_state, run_hill_climbing
from siftlab.subgroups.binning import Sides

# Work slices start small, because most searches are easy, and are capped so that Python can handle Ctrl-C.
_INITIAL_SLICE_WORK = 1_000_000
_MAX_SLICE_WORK = 64_000_000
_CLIMBING_FRACTION = 0.25


class BoxSearchResult(NamedTuple):
    items: np.ndarray  # (n_sides,)
    weight: int  # 0 if no box of positive weight was found
    upper_bound: int  # equals `weight` if the box is proven optimal


def find_approximate_box(
    items: np.ndarray, weights: np.ndarray, sides: Sides, max_conditions: int, max_work: int
) -> np.ndarray:
    """Return the items of a high-weight box, by hill climbing only."""
    incumbent = np.append(sides.start[:-1], 0)
    if n_positive := int((weights > 0).sum()):
        state = create_climbing_state(len(items), sides)
        run_hill_climbing(items, weights, n_positive, sides, max_conditions, state, incumbent, max_work)
    return incumbent[:-1]


def find_optimal_box(
    items: np.ndarray, weights: np.ndarray, sides: Sides, max_conditions: int | None, budget: float | None
) -> BoxSearchResult:
    """Search until the best box is proven optimal or `budget` operations are spent."""
    n_positive = int((weights > 0).sum())
    incumbent = np.append(sides.start[:-1], 0)
    if n_positive == 0:
        return BoxSearchResult(incumbent[:-1], 0, 0)
    max_conditions = len(sides.column) if max_conditions is None else int(max_conditions)
    climbing_state = create_climbing_state(len(items), sides)
    search_state = create_search_state(weights, n_positive, sides)
    buffers = allocate_node_buffers(n_positive, len(weights) - n_positive, sides)
    remaining_work = math.inf if budget is None else budget
    slice_work = _INITIAL_SLICE_WORK
    while remaining_work > 0 and search_state.upper_bound > incumbent[-1]:
        slice_work = math.ceil(min(slice_work, remaining_work))
        climbing_work = int(slice_work * _CLIMBING_FRACTION)
        remaining_work -= run_hill_climbing(
            items, weights, n_positive, sides, max_conditions, climbing_state, incumbent, climbing_work
        )
        remaining_work -= run_branch_and_bound(
            items, weights, sides, max_conditions, search_state, buffers, incumbent, slice_work
        )
        slice_work = min(2 * slice_work, _MAX_SLICE_WORK)
    best_weight = int(incumbent[-1])
    return BoxSearchResult(incumbent[:-1], best_weight, max(best_weight, search_state.upper_bound))
