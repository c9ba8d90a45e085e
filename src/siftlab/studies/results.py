"""A study's tidy results, and the aggregations that tables, figures and claims share."""

import functools
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Self

import pandas as pd

from siftlab.core.dataset import Dataset
from siftlab.evaluation.method import Method


@dataclass(frozen=True)
class StudyResults:
    """The rows of scores.csv, selections.csv, rules.csv and timings.csv, with the study's config.

    An empty `params` or `classifier` is "", never NaN. `datasets` and `methods` are in config order, and
    `datasets` has only the available ones. A method that failed on a data set has no rows for it.
    """

    scores: pd.DataFrame
    selections: pd.DataFrame
    rules: pd.DataFrame
    timings: pd.DataFrame
    datasets: dict[str, Dataset]
    methods: dict[str, Method]
    protocols: list[str]
    settings: dict[str, Any] = field(default_factory=dict)
    subject: str | None = None  # the method that a benchmark is about
    user_tables: Collection[str] = ()  # the data sets that are not from the catalog

    @functools.cached_property
    def _score_groups(self) -> dict[Any, pd.DataFrame]:
        return dict(list(self.scores.groupby(["metric", "protocol"], sort=False)))

    def get_score_rows(self, metric: str, protocol: str, classifier: str | None = None) -> pd.DataFrame:
        rows = self._score_groups.get((metric, protocol), self.scores[:0])
        return rows if classifier is None else rows[rows.classifier == classifier]

    def list_scored_protocols(self) -> list[str]:
        scored = {protocol for _, protocol in self._score_groups}
        return [protocol for protocol in self.protocols if protocol in scored]

    def list_classifiers(self, metric: str, protocol: str) -> list[str]:
        return list(self.get_score_rows(metric, protocol).classifier.unique())

    def list_methods(self, *roles: str) -> list[str]:
        """Return the methods that have one of `roles` and have results."""
        scored = set(self.scores.method.unique())
        return [name for name, method in self.methods.items() if method.role in roles and name in scored]

    def get_mean_scores(
        self,
        metric: str,
        protocol: str,
        classifier: str | None = None,
        methods: Iterable[str] | None = None,
        column: str = "value",
    ) -> pd.DataFrame:
        """Return data sets by methods: the mean of `column` over folds and seeds.

        It is also the mean over classifiers, unless `classifier` names one. Of `methods`, which defaults
        to all, those without results are omitted, as are data sets on which none has a result.
        """
        rows = self.get_score_rows(metric, protocol, classifier)
        means = rows.groupby(["dataset", "method"])[column].mean().unstack()
        datasets = [name for name in self.datasets if name in means.index]
        columns = [
            name for name in dict.fromkeys(self.methods if methods is None else methods) if name in means
        ]
        return means.loc[datasets, columns].dropna(how="all").rename_axis(index="data set", columns=None)

    def filter_datasets(self, names: Collection[str]) -> Self:
        """Return the results of the data sets in `names` only."""
        frames = {kind: getattr(self, kind) for kind in ("scores", "selections", "rules", "timings")}
        filtered: dict[str, Any] = {
            kind: frame[frame.dataset.isin(list(names))] for kind, frame in frames.items() if len(frame)
        }
        datasets = {name: dataset for name, dataset in self.datasets.items() if name in names}
        return replace(self, datasets=datasets, **filtered)

    def drop_datasets(self, names: Collection[str]) -> Self:
        """Return the results without the data sets in `names`, unless none would remain."""
        return self.filter_datasets([name for name in self.datasets if name not in names] or names)

    def filter_methods(self, names: Collection[str]) -> Self:
        methods = {name: method for name, method in self.methods.items() if name in names}
        return replace(self, methods=methods, scores=self.scores[self.scores.method.isin(list(names))])
