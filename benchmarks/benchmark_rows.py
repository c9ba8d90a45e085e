"""How the time of each default component of the benchmark study grows with the number of rows."""

import time
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from siftlab.core.tags import TargetType
from siftlab.data import load
from siftlab.model_selection.adapter import SelectionResult, fit_selector
from siftlab.model_selection.evaluators import Evaluator
from siftlab.model_selection.fold import Fold
from siftlab.model_selection.splitter import make_splits
from siftlab.model_selection.task import Task
from siftlab.selection import MRMR, AnovaF, AutoSelect, ReliefF

ROW_COUNTS = (2_000, 20_000)
WARM_UP_ROWS = 300
SUBSET_SIZE = 10


def measure_seconds(function):
    start = time.process_time()
    function()
    return time.process_time() - start


def time_components(X, y):
    """Return the processor seconds of each component, for one of ten folds."""
    task = Task.from_data(X, y)
    fold = Fold(task, make_splits(task, 10, 0)[0])
    jobs = {"finding dependent rows (once)": partial(Task.from_data, X, y)}
    for selector in (AnovaF(), MRMR(), AutoSelect(), ReliefF()):
        jobs[type(selector).__name__] = partial(fit_selector, selector, fold.train, SUBSET_SIZE)
    for name in ("NB", "CART", "logistic", "kNN", "SVM"):
        evaluator = Evaluator.from_name(name, ["balanced_accuracy"], TargetType.CLASSIFICATION)
        jobs[name] = partial(evaluator.score, fold, SelectionResult(np.arange(SUBSET_SIZE)))
    return {name: measure_seconds(job) for name, job in jobs.items()}


def iter_table_rows():
    X, y = load("letter")
    with threadpool_limits(1):
        _, small, large = (time_components(X[:n_rows], y[:n_rows]) for n_rows in (WARM_UP_ROWS, *ROW_COUNTS))
    yield "component", *(f"{n_rows:,} rows, s" for n_rows in ROW_COUNTS), "ratio"
    for name in small:
        yield name, f"{small[name]:.3f}", f"{large[name]:.3f}", f"{large[name] / small[name]:.0f}"
