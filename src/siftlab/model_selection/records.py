"""The tidy records of an experiment, which become scores.csv and the other result files."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

ALL_ROWS = -1  # the fold index of a result computed from all rows

KEYS = ["dataset", "method", "params", "protocol", "classifier", "seed", "fold"]
COLUMNS = {
    "scores": [*KEYS, "n_features", "metric", "value"],
    "selections": [*KEYS, "position", "feature"],
    "rules": [*KEYS, "position", "rule"],  # a study may add columns
    "timings": [*KEYS, "seconds"],
}

type RecordKey = dict[str, Any]


@dataclass
class Records:
    scores: list[dict[str, Any]] = field(default_factory=list)
    selections: list[dict[str, Any]] = field(default_factory=list)
    rules: list[dict[str, Any]] = field(default_factory=list)
    timings: list[dict[str, Any]] = field(default_factory=list)

    def add_scores(self, key: RecordKey, n_features: int, values: Mapping[str, float]) -> None:
        for metric, value in values.items():
            self.scores.append(
                {**key, "n_features": int(n_features), "metric": metric, "value": float(value)}
            )

    def add_selection(self, key: RecordKey, features: Iterable[str]) -> None:
        """Record the selection behind a reported score, once for each key, in order of entry."""
        self.selections += [{**key, "position": i, "feature": name} for i, name in enumerate(features, 1)]

    def add_rules(self, key: RecordKey, rules: pd.DataFrame) -> None:
        self.rules += [{**key, "position": i, **row} for i, row in enumerate(rules.to_dict("records"), 1)]

    def to_frame(self, kind: str) -> pd.DataFrame:
        rows = getattr(self, kind)
        return pd.DataFrame(rows) if rows else pd.DataFrame(columns=COLUMNS[kind])
