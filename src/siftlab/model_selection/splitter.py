"""The seeded train/test splits that all methods share."""

import warnings
from itertools import pairwise
from typing import Any

import numpy as np
from sklearn.model_selection import KFold, StratifiedKFold

from siftlab.core.errors import InputError
from siftlab.core.tags import TargetType
from siftlab.core.target import Target
from siftlab.model_selection.task import Task

type Split = tuple[np.ndarray, np.ndarray]  # training and test row indices


def make_splits(task: Task | Any, n_folds: int, seed: int | None) -> list[Split]:
    """Return the splits of a cross-validation, for a task or a bare target.

    Classes are stratified as far as the smallest allow, and the rows of one group stay together.
    With a time order, training rows precede test rows, and the earliest rows are in no test set.
    With `seed=None`, independent rows are not shuffled, as with scikit-learn's `cv=n_folds`.
    """
    if isinstance(task, Task):
        target, group_ids = task.target, task.group_ids
    else:
        target, group_ids = Target.from_values(task), None
    is_time_series = isinstance(task, Task) and task.times is not None and task.groups is None
    count, unit = (
        (len(target), "rows")
        if group_ids is None or is_time_series
        else (group_ids.max() + 1, "groups of rows")
    )
    if isinstance(task, Task) and task.dependence.cluster_column is not None:
        n_folds = min(n_folds, max(count, 2))  # the caller could not know how few clusters there are
    if not 2 <= n_folds <= count:
        raise InputError(f"{n_folds}-fold cross-validation needs {n_folds} {unit} and 2 folds; got {count}.")
    if isinstance(task, Task) and task.times is not None:
        return _make_forward_splits(task, task.times, n_folds, seed or 0)
    if group_ids is not None:
        fold_indices = _assign_groups_to_folds(group_ids, target, n_folds, seed or 0)
        return [
            (np.flatnonzero(fold_indices != index), np.flatnonzero(fold_indices == index))
            for index in range(n_folds)
        ]
    y = target.values
    can_stratify = target.target_type == TargetType.CLASSIFICATION and np.bincount(y).max() >= n_folds
    splitter_class = StratifiedKFold if can_stratify else KFold
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        return list(splitter_class(n_folds, shuffle=seed is not None, random_state=seed).split(y, y))


def make_sequential_splits(task: Task, n_blocks: int, seed: int) -> list[Split]:
    """Divide the rows into blocks, and test each block from the third on with all earlier ones as training.

    No test block is in the training rows of an earlier split, so under the null hypothesis the splits' test
    statistics are uncorrelated, which those of a cross-validation are not.
    """
    if task.times is not None:
        return make_splits(task, n_blocks // 2 + 1, seed)  # longer blocks, as each loses rows to prewhitening
    blocks = [test for _, test in make_splits(task, n_blocks, seed)]
    return [(np.sort(np.concatenate(blocks[:index])), blocks[index]) for index in range(2, n_blocks)]


def make_holdout_split(task: Task, n_train: int | None, seed: int) -> Split:
    """Return the predefined split of the first `n_train` rows, or else a seeded two-thirds split."""
    if n_train is not None:
        return np.arange(n_train), np.arange(n_train, len(task))
    if task.times is not None:
        return make_splits(task, 2, seed)[-1]
    if task.group_ids is not None:
        return make_splits(task, 3, seed)[0]
    train, test = np.split(np.random.default_rng(seed).permutation(len(task)), [round(2 * len(task) / 3)])
    return np.sort(train), np.sort(test)


def _make_forward_splits(task: Task, times: np.ndarray, n_folds: int, seed: int) -> list[Split]:
    """Return expanding-window splits of the last two thirds, or fewer if there are few distinct times.

    With groups too, each fold's groups are tested in the second half of the time, and trained on the other
    groups' first half.
    """
    sorted_times = np.sort(times)
    if task.groups is None:
        start_rows = np.linspace(len(times) / 3, len(times), n_folds, endpoint=False).astype(int)
        starts = np.unique(np.maximum(sorted_times[start_rows], sorted_times[0] + 1))
        masks = [
            (times < start, (times >= start) & (times < end)) for start, end in pairwise([*starts, np.inf])
        ]
    else:
        is_late = times >= max(sorted_times[len(times) // 2], sorted_times[0] + 1)
        fold_indices = _assign_groups_to_folds(np.asarray(task.group_ids), task.target, n_folds, seed)
        masks = [
            (~is_late & (fold_indices != index), is_late & (fold_indices == index))
            for index in range(n_folds)
        ]
    splits = [
        (np.flatnonzero(train), np.flatnonzero(test)) for train, test in masks if train.any() and test.any()
    ]
    if not splits:
        raise InputError(
            "Validation forward in time needs earlier and later rows, but times has too few values."
        )
    return splits


def _assign_groups_to_folds(group_ids: np.ndarray, target: Target, n_folds: int, seed: int) -> np.ndarray:
    """Return each row's fold. Groups are sorted by rarest class, then by size, and assigned round-robin."""
    group_sizes = np.bincount(group_ids)
    group_rarities = np.zeros(len(group_sizes), int)
    if target.target_type == TargetType.CLASSIFICATION:
        class_rarities = np.argsort(np.argsort(-np.bincount(target.values), kind="stable"))
        np.maximum.at(group_rarities, group_ids, class_rarities[target.values])
    # Sizes are binned, or groups of distinct sizes would be assigned alike under every seed.
    size_bins = np.log2(group_sizes).astype(int)
    tie_breakers = np.random.default_rng(seed).random(len(group_sizes))
    order = np.lexsort((tie_breakers, -size_bins, group_rarities))
    return (np.argsort(order) % n_folds)[group_ids]
