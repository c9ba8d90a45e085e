"""Which dependence between rows a study looks for in a data set."""

from dataclasses import replace

import numpy as np
import pandas as pd

from siftlab.core.dataset import Dataset
from siftlab.model_selection.task import Task


def build_task(dataset: Dataset, as_published: bool, is_user_table: bool) -> Task:
    """Search a user's table for copies, clusters and a time order.

    A catalog data set is searched only for copies, and with `as_published` not at all. Its scores then stay
    comparable with published ones, which come from shuffled folds.
    """
    if not is_user_table and not as_published:
        n_rows = len(dataset.X)
        # Distinct groups and equal times turn off those two searches.
        dataset = replace(dataset, groups=pd.Series(np.arange(n_rows)), times=pd.Series(np.zeros(n_rows)))
    return Task.from_dataset(dataset, as_published)
