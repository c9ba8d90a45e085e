"""The aggregations of the tidy scores that the fuzzy study's tables, figures and claims share."""

import json
from collections.abc import Iterable

import pandas as pd

from siftlab.stats.ranks import FriedmanResult
from siftlab.studies.declaration import get_defaults
from siftlab.studies.fuzzy.declaration import AUTHORS_PREFIX
from siftlab.studies.rank_tests import run_rank_test
from siftlab.studies.results import StudyResults

CLASSIFIERS = ("CART", "NB", "kNN")
KFCMI = "KFCMI"
BASELINES = ("FIE", "FRFS", "FDMAR", "FFRS", "DNCFS")
ALL_FEATURES = "All"
PAPER_COLUMNS = (ALL_FEATURES, *BASELINES, KFCMI)
DEFECTIVE_FRFS = "FRFS-defect"

PAPER_DATASETS = (
    "anneal", "arrhythmia", "automobile", "credit-approval", "ecoli", "glass", "statlog-heart", "libras",
    "parkinsons", "sick", "spambase", "waveform", "wdbc", "wine", "wpbc",
)  # fmt: skip
AUTHORS_FILES = tuple(AUTHORS_PREFIX + name for name in PAPER_DATASETS)
NO_ID_SUFFIX = "-no-id"
LEAK_FREE_DATASETS = tuple(
    name for name in get_defaults("fuzzy")["datasets"] if not name.startswith(AUTHORS_PREFIX)
)

_DEFAULT_EPSILON = 1e-3


def get_accuracy_rows(results: StudyResults, protocol: str, classifier: str | None = None) -> pd.DataFrame:
    """Return the accuracies behind the numbered tables.

    As in the paper, the files keep their identifiers, and FRFS has its defect wherever that was run.
    """
    rows = results.get_score_rows("accuracy", protocol, classifier)
    rows = rows[rows.dataset.isin(list_table_datasets(results))]
    is_defective = rows.method == DEFECTIVE_FRFS
    is_replaced = (rows.method == "FRFS") & rows.dataset.isin(rows.dataset[is_defective].unique())
    return rows.assign(method=rows.method.mask(is_defective, "FRFS"))[~is_replaced]


def list_table_datasets(results: StudyResults) -> list[str]:
    """Return the data sets, except a file without identifiers that is run beside its original."""
    return [
        name
        for name in results.datasets
        if not (name.endswith(NO_ID_SUFFIX) and name.removesuffix(NO_ID_SUFFIX) in results.datasets)
    ]


def get_paper_labels(names: Iterable[str]) -> dict[str, str]:
    """Map the authors' files to the names of their data sets, unless such a name is among `names` too."""
    names = list(names)
    labels = {name: name.removeprefix(AUTHORS_PREFIX) for name in names}
    return {name: name if label in names else label for name, label in labels.items()}


def _average_rows(
    results: StudyResults, rows: pd.DataFrame, methods: Iterable[str], column: str
) -> pd.DataFrame:
    means = rows.groupby(["dataset", "method"])[column].mean().unstack()
    datasets = [name for name in results.datasets if name in means.index]
    columns = [name for name in dict.fromkeys(methods) if name in means]
    return means.loc[datasets, columns].dropna(how="all").rename_axis(index="data set", columns=None)


def get_accuracies(
    results: StudyResults, protocol: str, classifier: str | None, methods: Iterable[str]
) -> pd.DataFrame:
    """Return data sets by methods, rounded so that equal accuracies tie."""
    return _average_rows(results, get_accuracy_rows(results, protocol, classifier), methods, "value").round(
        12
    )


def get_subset_sizes(results: StudyResults, protocol: str, methods: Iterable[str]) -> pd.DataFrame:
    """Return data sets by methods: the mean over classifiers and folds."""
    return _average_rows(results, get_accuracy_rows(results, protocol), methods, "n_features")


def compare_protocols(results: StudyResults) -> pd.DataFrame:
    """Return methods by `paper` and `nested`: the mean accuracy over the data sets complete under both."""
    if not {"paper", "nested"} <= set(results.list_scored_protocols()):
        return pd.DataFrame()
    methods = results.list_methods("compared", "extra", "control")
    paper = results.get_mean_scores("accuracy", "paper", methods=methods)
    # An authors' file stands for its UCI original, and without its identifier where that was run.
    paper = paper.drop(
        index=[name.removesuffix(NO_ID_SUFFIX) for name in paper.index if name.endswith(NO_ID_SUFFIX)],
        errors="ignore",
    )
    paper = paper.rename(index=lambda name: name.removesuffix(NO_ID_SUFFIX))
    paper = paper.rename(index=get_paper_labels(paper.index))
    paper, nested = paper.align(get_accuracies(results, "nested", None, methods), join="inner")
    is_complete = (paper + nested).notna().all(axis=1)
    return pd.DataFrame({"paper": paper[is_complete].mean(), "nested": nested[is_complete].mean()}).dropna()


def run_classifier_rank_test(results: StudyResults, protocol: str, classifier: str) -> FriedmanResult | None:
    return run_rank_test(get_accuracies(results, protocol, classifier, results.list_methods("compared")))


def get_sigma_curves(results: StudyResults, protocol: str) -> dict[str, pd.DataFrame]:
    """Return, for each data set, KFCMI's `size` and each classifier's accuracy by epsilon and sigma."""
    rows = pd.concat([results.get_score_rows(metric, protocol) for metric in ("grid_accuracy", "grid_size")])
    rows = rows[rows.method == KFCMI]
    grid_points = [json.loads(params) for params in rows.params]
    if not grid_points or "sigma" not in grid_points[0]:
        return {}
    fixed_epsilon = results.methods[KFCMI].params.get("epsilon", _DEFAULT_EPSILON)
    rows = rows.assign(
        epsilon=[point.get("epsilon", fixed_epsilon) for point in grid_points],
        sigma=[point["sigma"] for point in grid_points],
        curve=rows.classifier.where(rows.metric == "grid_accuracy", "size"),
    )
    curves = rows.pivot_table("value", ["dataset", "epsilon", "sigma"], "curve").round(12)
    return {name: curves.loc[name] for name in list_table_datasets(results) if name in set(rows.dataset)}
