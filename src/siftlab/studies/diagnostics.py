"""Tables that no paper reports: stability, selection time, and classifiers below the majority class."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from siftlab.core.tags import TargetType
from siftlab.reporting.formats import NumberFormat
from siftlab.reporting.table import Table
from siftlab.studies.metric_display import get_metric_display
from siftlab.studies.results import StudyResults
from siftlab.studies.sizes import get_requested_sizes

# A mean over folds of unequal size can miss the majority share by this much while always predicting it.
_MAJORITY_TOLERANCE = 0.005


def build_diagnostic_tables(results: StudyResults) -> Iterator[Table]:
    stability = compute_stability(results)
    if not stability.empty:
        note = "Nogueira's index over the folds: 1 if all select the same features, 0 for random subsets."
        title = "Stability of the selections"
        yield Table("stability", title, stability, NumberFormat(2), note=note, protocol="nested")
    for protocol in results.list_scored_protocols():
        timings = results.timings[results.timings.protocol == protocol]
        if not timings.empty:
            seconds = _to_wide_table(results, timings.groupby(["dataset", "method"]).seconds.median())
            note = "Median processor seconds to select for one fold, at every size and grid point."
            yield Table("timings", "Selection time", seconds, NumberFormat(4), note=note, protocol=protocol)
        below = find_scores_below_majority(results, protocol)
        if not below.empty:
            yield Table(
                "below_majority",
                "Accuracy (%) below that of the majority class",
                below,
                get_metric_display("accuracy").number_format,
                note="Here a classifier is worse than predicting the most frequent class, so its score says "
                "little.",
                protocol=protocol,
            )


def find_scores_below_majority(results: StudyResults, protocol: str) -> pd.DataFrame:
    """Return the `accuracy` and the `majority class` share, by data set, classifier and method."""
    rows = results.get_score_rows("accuracy", protocol)
    majority_shares = {}
    for name, dataset in results.datasets.items():
        if dataset.target_type == TargetType.CLASSIFICATION:
            weights = pd.Series(1.0, dataset.y.index) if dataset.weights is None else dataset.weights
            class_weights = weights.groupby(dataset.y.to_numpy()).sum()
            majority_shares[name] = class_weights.max() / class_weights.sum()
    means = rows.groupby(["dataset", "classifier", "method"], sort=False).value.mean().to_frame("accuracy")
    means["majority class"] = means.index.get_level_values("dataset").map(majority_shares).astype(float)
    below = means[means.accuracy < means["majority class"] - _MAJORITY_TOLERANCE]
    return below.rename_axis(index={"dataset": "data set"})


def describe_scores_below_majority(results: StudyResults, protocol: str) -> str:
    below = find_scores_below_majority(results, protocol).reset_index()
    below = below[below.method != "Random"].drop_duplicates(["data set", "classifier"])
    cases = [f"{name} on {', '.join(datasets)}" for name, datasets in below.groupby("classifier")["data set"]]
    if not cases:
        return ""
    return f"For some methods, a classifier scores below the majority class: {'; '.join(cases)}."


def compute_nogueira_index(selected: np.ndarray) -> float:
    """Return the stability index of Nogueira, Sechidis and Brown for a 0/1 matrix of runs by features.

    It is 1 if all runs agree, 0 in expectation for random subsets, and NaN if all or none are selected.
    """
    share = selected.mean()
    if len(selected) < 2 or share in (0, 1):
        return np.nan
    return float(1 - selected.var(axis=0, ddof=1).mean() / (share * (1 - share)))


def compute_stability(results: StudyResults) -> pd.DataFrame:
    """Return data sets by methods: the index over leak-free folds, averaged over classifiers and sizes."""
    selections = results.selections[results.selections.protocol == "nested"]
    if selections.empty:
        return pd.DataFrame()
    scores = results.scores[(results.scores.protocol == "nested") & (results.scores.fold >= 0)]
    fold_counts = scores.groupby("dataset").fold.max() + 1
    selections = selections.assign(requested_size=get_requested_sizes(selections, results.methods))
    indices = {}
    for key, rows in selections.groupby(["dataset", "method", "classifier", "seed", "requested_size"]):
        feature_indices = pd.factorize(rows.feature)[0]
        n_features = max(results.datasets[key[0]].X.shape[1], feature_indices.max() + 1)
        selected = np.zeros((fold_counts[key[0]], n_features))
        selected[rows.fold, feature_indices] = 1
        indices[key] = compute_nogueira_index(selected)
    return _to_wide_table(results, pd.Series(indices).groupby(level=[0, 1]).mean())


def _to_wide_table(results: StudyResults, values: pd.Series) -> pd.DataFrame:
    table = values.unstack().reindex(index=list(results.datasets), columns=list(results.methods))
    return table.dropna(how="all").dropna(axis=1, how="all").rename_axis(index="data set", columns=None)
