"""Greedy forward selection from a shortlist, by the leave-one-out errors of two models."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from siftlab.selection.copies import NearCopyIndex
from siftlab.selection.encoded_task import EncodedTask
from siftlab.selection.leave_one_out import KernelSmoother, LinearModel
from siftlab.selection.score_test import Evidence, ForwardRegression

type Move = tuple[int, ...]  # the columns that one step adds

_SMOOTHER_ROWS = 800
_LINEAR_ROWS = 5_000
# A step evaluates about _STEP_ROWS / n_rows moves, and at least _MIN_MOVES, which is all after _N_WIDE_STEPS.
_STEP_ROWS = 12_000
_MIN_MOVES = 6
_N_WIDE_STEPS = 12
_MIN_COPY_Z_SCORE = 4.0  # the residual effect that admits a near copy of a selected column
_PRIOR_STRENGTH = 0.5
_LINEAR_WEIGHT_RANGE = 0.25, 0.8


class SearchStep(NamedTuple):
    evidence: dict[int, Evidence]  # the smoother's, for each added column in order
    errors: np.ndarray  # of the smoother and of the linear model; predicting the mean gives 1


class ForwardSearch:
    """`importances` holds each shortlisted column's forest importance. A group may enter in one step."""

    def __init__(
        self,
        task: EncodedTask,
        importances: Mapping[int, float],
        groups: Sequence[Move],
        required: Sequence[int],
        copies: NearCopyIndex,
    ) -> None:
        self._copies = copies
        self._smoother = KernelSmoother(task.truncate_rows(_SMOOTHER_ROWS))
        self._linear = LinearModel(task.truncate_rows(_LINEAR_ROWS))
        self._regression = ForwardRegression(self._linear.task)
        self._groups = groups
        self._selected: list[int] = []
        self._copied: set[int] = set()
        # With few rows many columns reduce the error by chance, so the forest's log importance acts as a
        # prior.
        max_importance = max(*importances.values(), 1e-300)
        prior_scale = _PRIOR_STRENGTH / self._smoother.task.n_groups
        self._penalties = {
            column: -prior_scale * np.log(importance / max_importance + 1e-3)
            for column, importance in importances.items()
        }
        self._last_scores: dict[Move, float] = {}
        if required:
            self._add_columns(required)

    def iter_steps(self) -> Iterator[SearchStep]:
        """Add the move with the largest gain per column, until only near copies are left."""
        smoother_losses, errors = self._evaluate_move(())
        while moves := self._list_promising_moves():
            # The model with the lower error gets the larger weight.
            linear_weight = np.clip(0.5 + 3 * (errors[0] - errors[1]), *_LINEAR_WEIGHT_RANGE)
            model_weights = np.array([1 - linear_weight, linear_weight])
            losses_by_move = {}
            for move in moves:
                losses_by_move[move], move_errors = self._evaluate_move(move)
                score = (errors - move_errors) @ model_weights - sum(
                    self._penalties[column] for column in move
                )
                self._last_scores[move] = round(score / len(move), 7)
            best_move = max(moves, key=self._last_scores.__getitem__)

            evidence = {}
            for column in best_move:
                others = tuple(other for other in best_move if other != column)
                losses = self._compute_smoother_losses(others) if others else smoother_losses
                evidence[column] = self._test_smoother_gain(
                    losses - losses_by_move[best_move], len(best_move)
                )
            self._add_columns(best_move)
            smoother_losses, errors = self._evaluate_move(())
            yield SearchStep(evidence, errors)

    def _list_promising_moves(self) -> list[Move]:
        """Alternate between the best moves by linear effect on the residuals and by last score."""
        z_scores = self._regression.compute_z_scores()
        columns = [
            column
            for column in self._penalties
            if column not in self._selected
            and (column not in self._copied or z_scores[column] > _MIN_COPY_Z_SCORE)
        ]
        moves: list[Move] = [(column,) for column in columns]
        by_effect = sorted(moves, key=lambda move: -z_scores[move[0]])
        n_moves = _MIN_MOVES
        new_groups = []
        if len(self._selected) < _N_WIDE_STEPS:
            n_moves = max(n_moves, _STEP_ROWS // len(self._linear.task.weights))
            groups = dict.fromkeys(map(self._filter_group, self._groups))
            moves += [group for group in groups if len(group) > 1]
            # A group is evaluated at first, and again when part of it has been selected.
            new_groups = [group for group in groups if group and group not in self._last_scores]
        # Until a column has been evaluated, it ranks by the forest's importance above those that gained
        # nothing.
        by_score = sorted(moves, key=lambda move: -self._last_scores.get(move, 0.0))
        if not self._last_scores:
            n_moves *= 2
        alternating = dict.fromkeys(move for pair in zip(by_effect, by_score) for move in pair)
        return list(dict.fromkeys([*list(alternating)[:n_moves], *new_groups]))

    def _filter_group(self, group: Move) -> Move:
        """Return `group` without selected columns and near copies."""
        kept: list[int] = []
        for column in group:
            is_copy = column in self._copied or any(
                column in self._copies.find_copies(other) for other in kept
            )
            if column not in self._selected and not is_copy:
                kept.append(column)
        return tuple(kept)

    def _add_columns(self, columns: Sequence[int]) -> None:
        self._selected += columns
        for column in columns:
            self._copied.update(self._copies.find_copies(column))
        self._smoother.add_columns(columns)
        self._linear.add_columns(columns)
        self._regression.add_columns(columns)

    def _evaluate_move(self, move: Move) -> tuple[np.ndarray, np.ndarray]:
        """Return the smoother's row losses and both models' errors, with `move` added."""
        smoother_losses = self._compute_smoother_losses(move)
        linear_losses = self._linear.task.compute_row_losses(self._linear.predict_with(move))
        return smoother_losses, np.array([smoother_losses.sum(), linear_losses.sum()])

    def _compute_smoother_losses(self, move: Move) -> np.ndarray:
        return self._smoother.task.compute_row_losses(self._smoother.predict_with(move))

    def _test_smoother_gain(self, row_gains: np.ndarray, move_size: int) -> Evidence:
        task = self._smoother.task
        group_gains = np.bincount(task.group_ids, row_gains)
        # Rows are each other's neighbors, which about doubles the variance of the total.
        standard_error = np.sqrt(2 * (group_gains**2).sum())
        if task.is_time_series or not standard_error:  # adjacent blocks of time predict each other
            return Evidence(0.0, 1.0)
        n_possible_partners = float(len(task.feature_counts)) ** (move_size - 1)
        p_value = min(float(ndtr(-group_gains.sum() / standard_error)) * n_possible_partners, 1.0)
        return Evidence(group_gains.sum() / move_size, p_value)
