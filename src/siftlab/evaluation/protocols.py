"""Evaluation protocols: which rows a method is fitted on, and which rows score it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from siftlab.model_selection.splitter import Split, make_holdout_split, make_splits
from siftlab.model_selection.task import Task


@dataclass(frozen=True)
class Protocol:
    """An evaluation protocol.

    Attributes
    ----------
    make_splits : callable
        From the task, the number of folds, the size of a predefined training set, and the seed.
    is_optimistic : bool
        Preprocessing and selection are fitted once on all rows, and the test scores choose the grid point.
        Otherwise all three are repeated inside each training set.
    has_test_rows : bool
        False if the training rows are scored.
    """

    make_splits: Callable[[Task, int, int | None, int], list[Split]]
    is_optimistic: bool = False
    has_test_rows: bool = True


def _make_k_fold_splits(task: Task, n_folds: int, n_train: int | None, seed: int) -> list[Split]:
    return make_splits(task, n_folds, seed)


def _make_holdout_splits(task: Task, n_folds: int, n_train: int | None, seed: int) -> list[Split]:
    return [make_holdout_split(task, n_train, seed)]


def _make_resubstitution_splits(task: Task, n_folds: int, n_train: int | None, seed: int) -> list[Split]:
    return [(np.arange(len(task)), np.arange(len(task)))]


CROSS_VALIDATION = Protocol(_make_k_fold_splits)
HOLDOUT = Protocol(_make_holdout_splits)
SELECTION_ON_ALL_ROWS = Protocol(_make_k_fold_splits, is_optimistic=True)
RESUBSTITUTION = Protocol(_make_resubstitution_splits, is_optimistic=True, has_test_rows=False)
