"""Resolve the benchmark's settings. Importing this module loads no numerical library."""

import re
from typing import Any

from siftlab.core.tags import TargetType
from siftlab.studies.declaration import Settings

NOISE_PREFIX = "injected noise "
# The `estimator` of a method whose config entry has the key `rankings` or `scores`.
IMPORTED_ESTIMATORS = {
    "rankings": "siftlab.studies.benchmark.imported.ImportedRanking",
    "scores": "siftlab.studies.benchmark.imported.ImportedScores",
}

_DEFAULTS_BY_TARGET_TYPE = {
    TargetType.CLASSIFICATION: {"classifiers": ["kNN", "SVM"], "metrics": ["balanced_accuracy"]},
    TargetType.REGRESSION: {"classifiers": ["kNN", "linear"], "metrics": ["r2"]},
    TargetType.MULTILABEL: {"classifiers": ["ML-kNN"], "metrics": ["average_precision", "hamming_loss"]},
}


def resolve_setting(settings: Settings, key: str, target_type: TargetType) -> list[Any]:
    """Return the `classifiers` or the `metrics`."""
    return settings[key] or _DEFAULTS_BY_TARGET_TYPE[target_type][key]


def parse_size_share(settings: Settings) -> float | None:
    """Return 0.3 for `table_size: 30%`, and None if it is no percentage."""
    match = re.fullmatch(r"(\d+(?:\.\d+)?) ?%", str(settings["table_size"]))
    return float(match[1]) / 100 if match else None


def get_size_method(settings: Settings) -> str | None:
    """Return the method that `table_size` names, if it names one."""
    is_name = isinstance(settings["table_size"], str) and parse_size_share(settings) is None
    return settings["table_size"] if is_name else None


def resolve_table_size(settings: Settings, n_features: int, reference_size: float | None = None) -> int:
    """Return the subset size of the tables, for a data set with `n_features`, injected noise excluded.

    `reference_size` is the mean size of the method that `table_size` names.
    """
    if (share := parse_size_share(settings)) is not None:
        size = round(share * n_features)
    elif get_size_method(settings):
        size = round(reference_size or 0)
    else:
        size = settings["table_size"] or max(settings["sizes"])
    return min(max(size, 1), n_features + settings["noise_features"])


def describe_table_size(settings: Settings) -> str:
    if parse_size_share(settings) is not None:
        return f"{settings['table_size']} of the features"
    if method := get_size_method(settings):
        return f"as many features as {method} kept on average on that data set"
    size = settings["table_size"] or max(settings["sizes"])
    return f"{size} feature{'s' if size > 1 else ''}"
