"""AutoSelect beside the streaming study's ANOVA control, by ML-kNN's average precision on the given split."""

import numpy as np

from siftlab.data import load_dataset
from siftlab.evaluation.controls import Anova
from siftlab.model_selection.adapter import fit_selector
from siftlab.model_selection.evaluators import Evaluator
from siftlab.model_selection.fold import Fold
from siftlab.model_selection.splitter import make_holdout_split
from siftlab.model_selection.task import Task
from siftlab.selection import AutoSelect

DATASETS = ("yeast", "scene", "enron", "genbase", "business", "health", "science")  # none was tuned on
SIZES = (10, 50)


def iter_table_rows():
    headers = [f"{method} at {size}" for size in (*SIZES, "that size") for method in ("AutoSelect", "ANOVA")]
    yield "data set", *headers[:-2], "automatic size", *headers[-2:]
    rows = []
    for name in DATASETS:
        data = load_dataset(name)
        task = Task.from_data(data.X, data.y, as_published=True)
        fold = Fold(task, make_holdout_split(task, data.n_train, 0))
        evaluator = Evaluator.from_name("ML-kNN", ["average_precision"], data.target_type)
        automatic = fit_selector(AutoSelect(), fold.train)
        selections = [
            fit_selector(method, fold.train, size) for size in SIZES for method in (AutoSelect(), Anova())
        ]
        selections += [automatic, fit_selector(Anova(), fold.train, len(automatic.indices))]
        rows.append([evaluator.score(fold, selection)[1]["average_precision"] for selection in selections])
        scores = [f"{score:.3f}" for score in rows[-1]]
        yield name, *scores[:-2], str(len(automatic.indices)), *scores[-2:]
    means = [f"{score:.3f}" for score in np.mean(rows, axis=0)]
    yield "**mean**", *means[:-2], "", *means[-2:]
