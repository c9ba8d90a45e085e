"""Methods whose results were computed elsewhere, for example in MATLAB or R."""

import functools
import hashlib
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from siftlab.core.errors import InputError
from siftlab.evaluation.design import Design
from siftlab.model_selection.evaluators import Evaluator
from siftlab.model_selection.records import ALL_ROWS, KEYS, Records
from siftlab.studies.metric_display import get_metric_display


def compute_split_id(X_train: np.ndarray) -> str:
    """Identify a fold by its scaled training data, so that a ranking cannot be applied to another fold."""
    data = np.ascontiguousarray(X_train, "<f8") + 0.0  # adding 0 turns -0.0 into 0.0
    return "s" + hashlib.sha256(data.tobytes()).hexdigest()[:12]


@functools.cache
def _read_table(path: str, required_columns: tuple[str, ...]) -> pd.DataFrame:
    table = pd.read_csv(path, dtype={"dataset": str, "split": str, "classifier": str}, skipinitialspace=True)
    if missing := [name for name in required_columns if name not in table]:
        raise InputError(
            f"{path} must have the columns {', '.join(required_columns)}; {missing[0]} is missing."
        )
    return table


class ImportedRanking(BaseEstimator):
    """Select the first `n_features` of the ranking that `file` gives for the training data.

    `file` is a CSV file with the columns `split` and `feature`, a 1-based column number, best first.
    """

    nested_subsets = True

    def __init__(self, file: str, n_features: int = 10) -> None:
        self.file = file
        self.n_features = n_features

    def fit(self, X: np.ndarray, y: Any) -> Self:
        table, split_id = _read_table(self.file, ("split", "feature")), compute_split_id(X)
        ranking = pd.to_numeric(table.feature[table.split == split_id], errors="coerce")
        if ranking.empty:
            raise InputError(
                f"{self.file} has no ranking for the split {split_id}. If the data, folds, seed or rounds "
                "have changed, export the folds again."
            )
        if not ranking.isin(range(1, X.shape[1] + 1)).all() or ranking.duplicated().any():
            raise InputError(
                f"In {self.file}, the features of split {split_id} must be distinct integers from 1 to "
                f"{X.shape[1]}."
            )
        if len(ranking) < self.n_features:
            raise InputError(
                f"{self.file} ranks {len(ranking)} features for split {split_id}, but {self.n_features} are "
                "needed."
            )
        self.selected_ = ranking.to_numpy(int)[: self.n_features] - 1
        return self


class ImportedScores:
    """Scores that enter the results as they are, without folds.

    `file` is a CSV file with the columns `dataset`, `metric` and `value`, and optionally `classifier` and
    `n_features`.
    """

    def __init__(self, file: str) -> None:
        self.file = file

    def load_records(self, design: Design, dataset: str, method: str, seed: int) -> Records:
        table = _read_table(self.file, ("dataset", "metric", "value"))
        evaluators = {
            evaluator.name: evaluator for evaluator in design.evaluators if isinstance(evaluator, Evaluator)
        }
        if "classifier" not in table:
            if len(evaluators) > 1:
                raise InputError(
                    f"{self.file} needs a column classifier, as the benchmark has {', '.join(evaluators)}."
                )
            table = table.assign(classifier=next(iter(evaluators)))
        rows = table[table.dataset == dataset]
        if rows.empty:
            raise InputError(f"{self.file} has no scores for {dataset}; list the method's `datasets`.")
        records = Records()
        for classifier, evaluator in evaluators.items():
            key = dict(zip(KEYS, [dataset, method, "", "nested", classifier, seed, ALL_ROWS]))
            for metric in evaluator.metrics:
                matches = rows[(rows.classifier == classifier) & (rows.metric == metric.name)]
                value = self._validate_score(matches.value, f"{dataset}, {classifier}", metric.name)
                n_features = float(matches.n_features.iloc[0]) if "n_features" in matches else None
                records.scores.append(key | {"n_features": n_features, "metric": metric.name, "value": value})
        return records

    def _validate_score(self, values: pd.Series, location: str, metric: str) -> float:
        numbers = pd.to_numeric(values, errors="coerce")
        if len(numbers) != 1 or not np.isfinite(numbers.iloc[0]):
            raise InputError(
                f"{self.file} must have one number for {location}, {metric}; got {values.tolist()}."
            )
        if get_metric_display(metric).is_proportion and not 0 <= numbers.iloc[0] <= 1:
            raise InputError(
                f"In {self.file}, {metric} must be between 0 and 1; got {numbers.iloc[0]} for {location}."
            )
        return float(numbers.iloc[0])
