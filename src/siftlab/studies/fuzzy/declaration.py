"""The settings and the target type of the fuzzy study."""

from typing import Any

from siftlab.core.tags import TargetType
from siftlab.evaluation.method import Method
from siftlab.studies.declaration import (
    FOLD_COUNT_SCHEMA,
    POSITIVE_INTEGER_SCHEMA,
    Declaration,
    Settings,
    get_defaults,
)

AUTHORS_PREFIX = "kfcmi-"  # of the catalog names of the authors' files


def _get_job_settings(settings: Settings, dataset: str, method: Method) -> Settings:
    return {
        key: value
        for key, value in settings.items()
        if method.grid or key not in ("inner_folds", "tuning_rows")
    }


def _complete_section(section: dict[str, Any]) -> dict[str, Any]:
    """Run the paper's protocol on every data set, unless some of the authors' files stand in for them."""
    if any(isinstance(name, str) and name.startswith(AUTHORS_PREFIX) for name in section["datasets"]):
        return section
    default_skips = get_defaults("fuzzy")["skip_datasets"]
    if section["skip_datasets"] != default_skips:
        return section
    return section | {"skip_datasets": default_skips | {"paper": []}}


DECLARATION = Declaration(
    target_types=(TargetType.CLASSIFICATION,),
    settings={
        "classifiers": {"enum": ["matlab", "standard"]},
        "neighbours": POSITIVE_INTEGER_SCHEMA,
        "leaf_size": POSITIVE_INTEGER_SCHEMA,
        "repeats": POSITIVE_INTEGER_SCHEMA | {"maximum": 1000},
        "inner_folds": FOLD_COUNT_SCHEMA,
        "tuning_rows": {"type": ["integer", "null"], "minimum": 10},
    },
    get_job_settings=_get_job_settings,
    complete_section=_complete_section,
)
