"""The aggregations of the tidy scores that the streaming study's tables, figures and claims share."""

from collections.abc import Iterable

import pandas as pd

from siftlab.metrics.multilabel import HIGHER_IS_BETTER
from siftlab.stats.ranks import FriedmanResult
from siftlab.studies.declaration import get_defaults
from siftlab.studies.metric_display import get_metric_display
from siftlab.studies.rank_tests import run_rank_test
from siftlab.studies.results import StudyResults

STREAMING_METHODS = ("ADNR", "ANRS", "SFSCI")
BATCH_METHODS = ("MDDMspc", "GLOCAL", "LLSF", "LSML", "MCLS")
ABLATIONS = ("ADNR-fixed-k", "ADNR-no-redundancy")
METRIC_TITLES = {metric: get_metric_display(metric).title for metric in HIGHER_IS_BETTER}

PAPER_DATASETS = (
    *("arts", "business", "education", "recreation", "slashdot"),
    *("enron", "emotions", "birds", "yeast", "genbase"),
)
ADDITIONAL_DATASETS = [name for name in get_defaults("streaming")["datasets"] if name not in PAPER_DATASETS]


def get_subset_sizes(results: StudyResults, protocol: str, methods: Iterable[str]) -> pd.DataFrame:
    # Hamming loss is the one metric that is defined in every fold.
    return results.get_mean_scores("hamming_loss", protocol, methods=methods, column="n_features")


def run_rank_tests(results: StudyResults, protocol: str) -> dict[str, FriedmanResult]:
    """Test ADNR, the batch methods and any that a user added, on each metric that has enough results."""
    methods = [name for name in results.list_methods("compared") if name not in STREAMING_METHODS[1:]]
    tests = {
        metric: run_rank_test(results.get_mean_scores(metric, protocol, methods=methods), higher_is_better)
        for metric, higher_is_better in HIGHER_IS_BETTER.items()
    }
    return {metric: test for metric, test in tests.items() if test is not None}


def get_curves(results: StudyResults, metric: str, protocol: str) -> dict[str, dict[str, pd.Series]]:
    """Return, by data set and method, the mean score over folds against the number of features.

    Folds select different numbers of features. Beyond its last, a fold's score is carried forward, so that
    each point averages the same folds. That flattens the curve, so it ends at the median size.
    """
    curves: dict[str, dict[str, pd.Series]] = {}
    for (dataset, method), rows in results.get_score_rows(f"curve_{metric}", protocol).groupby(
        ["dataset", "method"]
    ):
        by_fold = rows.pivot(index="n_features", columns=["seed", "fold"], values="value")
        filled = by_fold.interpolate("index", limit_area="inside").ffill()
        median_size = rows.groupby(["seed", "fold"]).n_features.max().median()
        curves.setdefault(dataset, {})[method] = filled.mean(axis=1).loc[:median_size]
    return {name: curves[name] for name in results.datasets if name in curves}


def select_interpretations(results: StudyResults, protocol: str) -> StudyResults:
    """Return the results of ADNR and its other interpretations, on the data sets where those ran."""
    interpretations = [name for name in results.list_methods("extra") if name not in ABLATIONS]
    datasets = results.get_mean_scores("average_precision", protocol, methods=interpretations).index
    return results.filter_datasets(datasets).filter_methods(["ADNR", *interpretations])


def sum_step_counts(results: StudyResults, protocol: str) -> pd.DataFrame:
    """Return methods by the keys of ADNR's `step_counts_`, summed over data sets and folds."""
    scores = results.scores
    rows = scores[(scores.protocol == protocol) & scores.metric.str.startswith("steps_")]
    counts = rows.groupby(["method", "metric"], sort=False).value.sum().unstack()
    return counts.rename(columns=lambda metric: metric.removeprefix("steps_")).astype(int)
