"""Grid search: choose the grid point whose selections score best in cross-validation."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from siftlab.model_selection.adapter import SelectionResult
from siftlab.model_selection.cross_validation import cross_validate
from siftlab.model_selection.evaluators import BaseEvaluator
from siftlab.model_selection.fold import Fold
from siftlab.model_selection.splitter import Split
from siftlab.model_selection.task import Task


@dataclass(frozen=True)
class GridScores:
    """One evaluator's primary metric and the subset sizes, each of shape (n_folds, n_grid_points)."""

    score: np.ndarray
    size: np.ndarray
    higher_is_better: bool = True

    def rank_points(self) -> np.ndarray:
        """Return the grid indices by mean score, then by smaller size, then by lower index.

        A point with an empty selection in any fold ranks last.
        """
        mean_scores = (
            np.nan_to_num(self.score).mean(axis=0).round(12)
        )  # an undefined fold is so at every point
        losses = -mean_scores if self.higher_is_better else mean_scores
        return np.lexsort((self.size.mean(axis=0), losses, (self.size == 0).any(axis=0)))


def score_grid(
    select_candidates: Callable[[Fold], Sequence[SelectionResult]],
    task: Task,
    splits: Sequence[Split],
    evaluators: Sequence[BaseEvaluator],
    leaky: bool = False,
) -> list[GridScores]:
    """Return each evaluator's scores. `select_candidates` returns a fold's selection at every grid point."""

    def score_fold(fold: Fold) -> list[list[tuple[float, int]]]:
        selections = select_candidates(fold)
        return [evaluator.score_candidates(fold, selections) for evaluator in evaluators]

    results = np.array(cross_validate(score_fold, task, splits, leaky=leaky))
    return [
        GridScores(results[:, index, :, 0], results[:, index, :, 1], evaluator.higher_is_better)
        for index, evaluator in enumerate(evaluators)
    ]


def refit_best_point(
    scores: GridScores, refit: Callable[[int], SelectionResult]
) -> tuple[int, SelectionResult]:
    """Return the best grid index at which `refit` selects at least one feature, and that selection."""
    ranking = scores.rank_points().tolist()
    for point_index in ranking:
        selection = refit(point_index)
        if selection.indices is None or len(selection.indices):
            return point_index, selection
    return ranking[0], selection
