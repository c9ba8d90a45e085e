"""The multi-label selectors, ranked by ML-kNN's average precision in 3-fold cross-validation.

The data sets are all multi-label sets of the catalog with at most 2,500 rows and with rows x features x
labels under 25 million, except the copy music. Every method has its default parameters.
"""

import sys
import time
from functools import partial

import pandas as pd

from siftlab.data import load_dataset
from siftlab.evaluation.controls import Anova, RandomSubset
from siftlab.model_selection.adapter import fit_selector, get_estimator_tags
from siftlab.model_selection.cross_validation import cross_validate
from siftlab.model_selection.evaluators import Evaluator
from siftlab.model_selection.splitter import make_splits
from siftlab.model_selection.task import Task
from siftlab.multilabel import ADNR, D2F, LRFS, MDFS, MDMR, PMU, SCLS, MultilabelReliefF
from siftlab.selection import AutoSelect
from siftlab.stats import against_rivals

DATASETS = (
    "birds", "cal500", "chd49", "emotions", "flags", "foodtruck", "genbase", "gnegative-go",
    "gpositive-pseaac", "image", "plant-pseaac", "scene", "virus-pseaac",
    "water-quality", "yeast",
)  # fmt: skip
SELECTORS = (AutoSelect, PMU, D2F, SCLS, MDMR, LRFS, MultilabelReliefF, MDFS, Anova, RandomSubset)
SMALL_SIZE = 10


def _score_fold(evaluator, fold):
    """Return each method's average precision at ADNR's size and at SMALL_SIZE, and the time of one fit."""

    def score_selection(selection):
        return evaluator.score(fold, selection)[1]["average_precision"]

    start = time.process_time()
    selection = fit_selector(ADNR(), fold.train)
    rows = {"ADNR": {"seconds": time.process_time() - start, "matched": score_selection(selection)}}
    size = len(selection.indices)
    for selector_class in SELECTORS:
        selector = selector_class()
        if selector_class is RandomSubset:
            selector.set_params(random_state=fold.index)
        is_nested = get_estimator_tags(selector).nested_subsets
        start = time.process_time()
        matched = fit_selector(selector, fold.train, max(size, SMALL_SIZE) if is_nested else size)
        seconds = time.process_time() - start
        small = matched.truncate(SMALL_SIZE) if is_nested else fit_selector(selector, fold.train, SMALL_SIZE)
        rows[selector_class.__name__] = {
            "seconds": seconds,
            "matched": score_selection(matched.truncate(size)),
            "small": score_selection(small),
        }
    return pd.DataFrame(rows).T


def iter_table_rows():
    means = {}
    for name in DATASETS:
        dataset = load_dataset(name)
        task = Task.from_dataset(dataset, as_published=True)
        evaluator = Evaluator.from_name("ML-kNN", ["average_precision"], dataset.target_type)
        results = cross_validate(partial(_score_fold, evaluator), task, make_splits(task, 3, 0))
        means[name] = sum(results) / len(results)
        print(name, means[name].matched.round(3).to_dict(), file=sys.stderr)
    scores = pd.concat(means)
    matched, small, seconds = (scores[column].unstack() for column in ("matched", "small", "seconds"))
    small = small.drop(columns="ADNR")
    matched_ranks, small_ranks = (table.rank(axis=1, ascending=False).mean() for table in (matched, small))
    comparisons = [against_rivals(matched, subject) for subject in ("ADNR", "AutoSelect")]
    yield (
        "method",
        "mean rank",
        "average precision",
        "ADNR is",
        "AutoSelect is",
        f"mean rank at {SMALL_SIZE}",
        f"average precision at {SMALL_SIZE}",
        "seconds per fit",
    )
    for method, rank in matched_ranks.sort_values().items():
        yield (
            method,
            f"{rank:.1f}",
            f"{matched[method].mean():.3f}",
            *(
                f"{tests[method].reading} ({tests[method].tally})" if method in tests else ""
                for tests in comparisons
            ),
            *((f"{small_ranks[method]:.1f}", f"{small[method].mean():.3f}") if method in small else ("", "")),
            f"{seconds[method].mean():.2f}",
        )
