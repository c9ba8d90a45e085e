"""Find a high-weight box by iterated local search. `binning` defines sides and items.

Algorithm. A move replaces the item on one side of the box. Steepest ascent applies the best move until none
increases the weight. A perturbation then expands the box to cover a random positive row, and fixes one of
that row's items for the next ascent. Every `_RESTART_INTERVAL`-th perturbation starts from the full box.

Data structures. Each row stores how many sides it violates and the sum of their indices, which identifies the
side when there is exactly one. A histogram over the items holds the weight of the rows that satisfy all
*other* sides, and is updated incrementally.

Complexity. Finding the best move takes O(n_items) time. Applying it takes O(n_rows + n_affected * n_sides).
"""

from typing import NamedTuple

import numpy as np

from siftlab.core._kernels.jit import compile_helper, compile_kernel, int64
from siftlab.core._kernels.rng import create_rng_state, draw_integer
from siftlab.subgroups.binning import Sides

_RESTART_INTERVAL = 8


class ClimbingState(NamedTuple):
    """The state of a suspended local search."""

    box: np.ndarray  # (n_sides,): the current item on each side
    violation_count: np.ndarray  # (n_rows,)
    violation_side_sum: np.ndarray  # (n_rows,)
    histogram: np.ndarray  # (n_items,)
    ascent_count: np.ndarray  # (1,)
    rng_state: np.ndarray
    affected_rows: np.ndarray  # buffer for the rows that a move adds or removes
    is_column_allowed: np.ndarray  # whether a condition on the column is within max_conditions


def create_climbing_state(n_rows: int, sides: Sides) -> ClimbingState:
    """Return the state for the box that covers all rows. The seed is fixed, so FSSD needs none."""
    return ClimbingState(
        box=sides.start[:-1].copy(),
        violation_count=np.zeros(n_rows, np.int32),
        violation_side_sum=np.zeros(n_rows, np.int32),
        histogram=np.zeros(sides.start[-1], np.int64),
        ascent_count=np.zeros(1, np.int64),
        rng_state=create_rng_state(1),
        affected_rows=np.empty(n_rows, np.uint32),
        is_column_allowed=np.empty(len(sides.column), bool),
    )


@compile_helper
def _apply_move(
    items: np.ndarray, weights: np.ndarray, sides: Sides, state: ClimbingState, side: int, item: int
) -> int:
    """Set the box's item on `side`, update the histogram, and return the work done."""
    histogram, affected_rows = state.histogram, state.affected_rows
    violation_count, violation_side_sum = state.violation_count, state.violation_side_sum
    old_item = state.box[side]
    if item == old_item:
        return 0
    null_item, side_end = sides.start[side], sides.start[side + 1]
    old_last_item = side_end if sides.is_ordered[side] or old_item == null_item else old_item
    last_item = side_end if sides.is_ordered[side] or item == null_item else item
    state.box[side] = item

    # Collect the affected rows without branching, because a branch per row would be mispredicted.
    n_affected = np.uint64(0)
    for row in range(len(items)):
        row_item = items[row, side]
        was_satisfied = (old_item <= row_item) & (row_item <= old_last_item)
        is_satisfied = (item <= row_item) & (row_item <= last_item)
        affected_rows[n_affected] = row
        n_affected += np.uint64(is_satisfied != was_satisfied)
    work = 2 * len(items) + 8 * int64(n_affected)

    for row in affected_rows[:n_affected]:
        row_item = items[row, side]
        sign = 2 * int((item <= row_item) & (row_item <= last_item)) - 1  # +1 if the row now satisfies `side`
        n_other_violations = violation_count[row]
        other_side = violation_side_sum[row]
        violation_count[row] -= sign
        violation_side_sum[row] -= sign * side
        if sign > 0:
            n_other_violations -= 1
            other_side -= side
        weight_change = sign * weights[row]
        if n_other_violations == 0:
            for any_side in range(items.shape[1]):
                histogram[items[row, any_side]] += weight_change
            histogram[row_item] -= weight_change
            work += items.shape[1]
        elif n_other_violations == 1:
            histogram[items[row, other_side]] += weight_change
    return work


@compile_helper
def _update_allowed_columns(sides: Sides, state: ClimbingState, max_conditions: int) -> None:
    is_allowed = state.is_column_allowed
    for column in range(len(is_allowed)):
        is_allowed[column] = False
    n_conditions = 0
    for side in range(len(state.box)):
        if state.box[side] != sides.start[side] and not is_allowed[sides.column[side]]:
            is_allowed[sides.column[side]] = True
            n_conditions += 1
    for column in range(len(is_allowed)):
        is_allowed[column] |= n_conditions < max_conditions


@compile_helper
def _find_best_move(
    sides: Sides, state: ClimbingState, fixed_side: int, max_conditions: int
) -> tuple[int, int, int]:
    """Return the (weight, side, item) of the best move, or (current weight, -1, -1) if none improves."""
    _update_allowed_columns(sides, state, max_conditions)
    best_weight, best_side, best_item = -(2**62), -1, -1
    current_weight = 0
    for side in range(len(state.box)):
        null_item = sides.start[side]
        can_move = side != fixed_side and state.is_column_allowed[sides.column[side]]
        suffix_sum = 0
        for item in range(sides.start[side + 1] - 1, null_item - 1, -1):
            suffix_sum += state.histogram[item]
            weight = suffix_sum if sides.is_ordered[side] or item == null_item else state.histogram[item]
            if item == state.box[side]:
                current_weight = weight
            elif can_move and weight >= best_weight:
                best_weight, best_side, best_item = weight, side, item
    if best_weight > current_weight:
        return best_weight, best_side, best_item
    return current_weight, -1, -1


@compile_kernel
def run_hill_climbing(
    items: np.ndarray,
    weights: np.ndarray,
    n_positive: int,
    sides: Sides,
    max_conditions: int,
    state: ClimbingState,
    incumbent: np.ndarray,
    max_work: int,
) -> int:
    """Run ascents until `max_work` is reached, at least one, and return the work done.

    `items` has shape (n_rows, n_sides), with the `n_positive` positive rows first. `incumbent` has shape
    (n_sides + 1,): the best box so far, followed by its weight. It is updated in place.
    """
    box = state.box
    n_sides = len(box)
    if state.ascent_count[0] == 0:
        for row in range(len(items)):
            for side in range(n_sides):
                state.histogram[items[row, side]] += weights[row]
    work = 0
    while work == 0 or work < max_work:
        fixed_side = int64(-1)
        if state.ascent_count[0] > 0:
            row = draw_integer(state.rng_state, n_positive)
            is_restart = state.ascent_count[0] % _RESTART_INTERVAL == 0
            for side in range(n_sides):
                row_item = int64(items[row, side])
                is_violated = row_item < box[side] or (row_item > box[side] and not sides.is_ordered[side])
                if is_restart or is_violated:
                    item = row_item if sides.is_ordered[side] and not is_restart else sides.start[side]
                    work += _apply_move(items, weights, sides, state, side, item)
            side = draw_integer(state.rng_state, n_sides)
            _update_allowed_columns(sides, state, max_conditions)
            if state.is_column_allowed[sides.column[side]]:
                work += _apply_move(items, weights, sides, state, side, int64(items[row, side]))
                fixed_side = side
        state.ascent_count[0] += 1
        while True:
            weight, side, item = _find_best_move(sides, state, fixed_side, max_conditions)
            work += 4 * len(state.histogram)
            if side >= 0:
                work += _apply_move(items, weights, sides, state, side, item)
            elif fixed_side >= 0:
                fixed_side = -1
            else:
                break
        if weight > incumbent[n_sides]:
            for side in range(n_sides):
                incumbent[side] = box[side]
            incumbent[n_sides] = weight
    return work
