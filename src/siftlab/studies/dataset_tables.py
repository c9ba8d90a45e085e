"""The table of one data set: each method's scores, and the features that it selected."""

from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from siftlab.core.dataset import Dataset
from siftlab.reporting.formats import MISSING_TEXT
from siftlab.reporting.table import Table, find_row_best
from siftlab.studies.metric_display import SIZE_FORMAT, get_metric_display
from siftlab.studies.results import StudyResults
from siftlab.studies.sizes import get_requested_sizes
from siftlab.studies.study import Study

_NOTE = (
    "Means over the folds. A method has a row for each size that was requested, and for each classifier that "
    "led it to other features. A feature that only some fits selected has their share in parentheses."
)


def build_dataset_tables(study: Study, results: StudyResults) -> Iterator[Table]:
    for protocol in results.list_scored_protocols():
        scores = results.get_score_rows(study.metric, protocol)
        selections = results.selections[results.selections.protocol == protocol]
        scores, selections = (
            rows.assign(requested_size=get_requested_sizes(rows, results.methods))
            for rows in (scores, selections)
        )
        selections_by_dataset = dict(list(selections.groupby("dataset")))
        for name, dataset_scores in scores.groupby("dataset", sort=False):
            dataset_selections = selections_by_dataset.get(name, selections[:0])
            yield _build_table(study, results.datasets[name], protocol, dataset_scores, dataset_selections)


def _build_table(
    study: Study, dataset: Dataset, protocol: str, scores: pd.DataFrame, selections: pd.DataFrame
) -> Table:
    display = get_metric_display(study.metric)
    classifiers = list(scores.classifier.unique())
    score_columns = {name: f"{display.label}, {name}" if name else display.label for name in classifiers}
    keys = ["method", "requested_size", "classifier"]
    means = scores.groupby(keys, sort=False)[["value", "n_features"]].mean()
    selections_by_key = dict(list(selections.groupby(keys)))

    rows: dict[tuple[str, int, str], dict[str, object]] = defaultdict(dict)
    for key, value, n_features in means.itertuples():
        method, requested_size, classifier = key
        features = _describe_features(selections_by_key.get(key), dataset)
        row = rows[method, requested_size, features]
        row["classifiers"] = f"{row['classifiers']}, {classifier}" if row else classifier
        row |= {score_columns[classifier]: value, "features kept": n_features, "selected features": features}
    labels = []
    for (method, requested_size, _), row in rows.items():
        details = [f"{requested_size} requested"] if requested_size else []
        if row["classifiers"] != ", ".join(classifiers):
            details.append(f"for {row['classifiers']}")
        labels.append(f"{method} ({'; '.join(details)})" if details else method)
    values = pd.DataFrame(list(rows.values()), pd.Index(labels, name="method"))
    values = values[[*score_columns.values(), "features kept", "selected features"]]
    return Table(
        f"dataset_{dataset.name}",
        f"Every method on {dataset.name}",
        values,
        dict.fromkeys(score_columns.values(), display.number_format) | {"features kept": SIZE_FORMAT},
        bold=find_row_best(values[list(score_columns.values())].T, study.metrics[study.metric]).T,
        note=_NOTE,
        protocol=protocol,
        dataset=dataset.name,
    )


def _describe_features(selections: pd.DataFrame | None, dataset: Dataset) -> str:
    """List every feature that any fit selected, by frequency and then by mean position."""
    if selections is None:
        return MISSING_TEXT
    n_fits = (selections.position == 1).sum()
    if len(selections) == n_fits * dataset.X.shape[1]:
        return "every feature"
    usage = selections.groupby("feature", sort=False).position.agg(["size", "mean"])
    counts = usage.sort_values(["size", "mean"], ascending=[False, True], kind="stable")["size"]
    return "; ".join(
        dataset.captions.get(name, name) + (f" ({count / n_fits:.0%})" if count < n_fits else "")
        for name, count in counts.items()
    )
