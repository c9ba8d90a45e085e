"""The training and test tasks of one split, preprocessed without the test rows."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from siftlab.core.preprocessing import scale_table
from siftlab.core.table import UNSEEN, MixedTable
from siftlab.model_selection.splitter import Split
from siftlab.model_selection.task import Task


class Fold:
    """Category codes, imputation and scaling are fitted on the training rows, each on first use.

    In a `leaky` fold they are fitted on all rows, as in a paper that preprocesses before it splits.
    """

    def __init__(self, task: Task, split: Split, leaky: bool = False, index: int = 0) -> None:
        self.task = task
        self.split = split
        self.leaky = leaky
        self.index = index

    @property
    def train(self) -> Task:
        return self._tasks[0]

    @property
    def test(self) -> Task:
        return self._tasks[1]

    @cached_property
    def scaled(self) -> tuple[MixedTable, MixedTable]:
        """The imputed and scaled training and test tables."""
        if self.leaky:
            return self.task.scaled.take_rows(self.split[0]), self.task.scaled.take_rows(self.split[1])
        return self.train.scaled, scale_table(self.test.table, self.train.table)

    @cached_property
    def _tasks(self) -> tuple[Task, Task]:
        train = self.task.take_rows(self.split[0])
        test = self.task.take_rows(self.split[1])
        if self.leaky:
            return train, test
        train_table, test_table = _recode_categories(train.table, test.table)
        return replace(train, table=train_table), replace(test, table=test_table)


def _recode_categories(train: MixedTable, test: MixedTable) -> tuple[MixedTable, MixedTable]:
    """Renumber categories as if only the training rows existed. The values change in place."""
    all_categories = list(train.categories)
    is_varying = np.fmin.reduce(train.values) < np.fmax.reduce(train.values)
    for index, categories in enumerate(all_categories):
        if categories is None or (len(categories) == 2 and is_varying[index]):
            continue
        seen_codes = np.flatnonzero(np.isin(np.arange(len(categories)), train.values[:, index]))
        if len(seen_codes) == len(categories):
            continue
        new_codes = np.full(len(categories) + 1, UNSEEN)  # the last entry maps UNSEEN to itself
        new_codes[seen_codes] = np.arange(len(seen_codes))
        all_categories[index] = categories[seen_codes]
        for column in (train.values[:, index], test.values[:, index]):
            is_observed = ~np.isnan(column)
            column[is_observed] = new_codes[column[is_observed].astype(int)]
    return replace(train, categories=tuple(all_categories)), replace(test, categories=tuple(all_categories))
