"""Memoized fits of one method, shared among evaluators, subset sizes and runs."""

import time
import zlib
from collections.abc import Hashable, MutableMapping, Sequence
from typing import Any

from siftlab.model_selection.adapter import (
    GridPoint,
    SelectionResult,
    fit_selector_grid,
    get_estimator_tags,
    seed_global_generators,
)
from siftlab.model_selection.task import Task


class FitCache:
    """The fits of one seeded estimator. `key` identifies them in the `persistent` cache of earlier runs."""

    def __init__(
        self,
        estimator: Any,
        points: Sequence[GridPoint],
        seed: int,
        persistent: MutableMapping[Any, Any],
        key: tuple[Any, ...],
    ) -> None:
        self.estimator = estimator
        self.points = points
        self.seed = seed
        self.persistent = persistent
        self.key = key
        self.fit_seconds = 0.0
        self._fits: dict[Hashable, dict[int | None, list[SelectionResult]]] = {}

    def get_selections(
        self, task_key: Hashable, task: Task, size: int | None, point_index: int | None = None
    ) -> list[SelectionResult]:
        """Return the selection at every grid point, or at `point_index`. `task_key` identifies `task`."""
        fits_by_size = self._fits.setdefault((task_key, point_index), {})
        if size in fits_by_size:
            return fits_by_size[size]
        if size and get_estimator_tags(self.estimator).nested_subsets:
            for fitted_size, selections in fits_by_size.items():
                if (fitted_size or 0) > size and all(selection.is_ranked for selection in selections):
                    return [selection.truncate(size) for selection in selections]
        fits_by_size[size] = self._load_or_fit(task_key, task, size, point_index)
        return fits_by_size[size]

    def _load_or_fit(
        self, task_key: Hashable, task: Task, size: int | None, point_index: int | None
    ) -> list[SelectionResult]:
        column_order = zlib.crc32(repr(task.table.names).encode())  # a study may shuffle the columns
        key = (*self.key, column_order, len(task), task_key, point_index, size)
        if key in self.persistent:
            selections, seconds = self.persistent[key]
        else:
            points = self.points if point_index is None else [self.points[point_index]]
            seed_global_generators(self.seed)
            start = time.process_time()
            selections = fit_selector_grid(self.estimator, task, points, size)
            seconds = time.process_time() - start
            if all(selection.estimator is None for selection in selections):
                self.persistent[key] = selections, seconds
        self.fit_seconds += seconds
        return selections
