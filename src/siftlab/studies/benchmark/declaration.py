"""The benchmark's settings, and the checks of its config section that a schema cannot express."""

from functools import partial
from pathlib import Path
from typing import Any

from siftlab.core.errors import InputError
from siftlab.core.tags import TargetType
from siftlab.evaluation.method import Method
from siftlab.studies.benchmark.settings import IMPORTED_ESTIMATORS, get_size_method, parse_size_share
from siftlab.studies.declaration import FOLD_COUNT_SCHEMA, POSITIVE_INTEGER_SCHEMA, Declaration, Settings
lazy from siftlab.metrics.scoring import get_metric
lazy from siftlab.model_selection.models import make_model

_STRING_SCHEMA = {"type": "string"}
_ESTIMATOR_SCHEMA = {
    "type": "object",
    "additionalProperties": False,
    "required": ["estimator"],
    "properties": {"name": _STRING_SCHEMA, "estimator": _STRING_SCHEMA, "params": {"type": "object"}},
}
_LIST_SCHEMA = {"type": ["array", "null"], "minItems": 1, "uniqueItems": True}
_MARGIN_SCHEMA = {"type": "number", "minimum": 0}


def _complete_section(section: dict[str, Any]) -> dict[str, Any]:
    settings = section["settings"]
    _check_short_names(settings, "classifiers", partial(make_model, seed=0))
    _check_short_names(settings, "metrics", get_metric)
    methods = {name: entry and _resolve_import(name, entry) for name, entry in section["methods"].items()}
    share, size_method = parse_size_share(settings), get_size_method(settings)
    if share is not None and not 0 < share <= 1:
        raise InputError(
            f"config.benchmark.settings.table_size: {settings['table_size']} is not in (0%, 100%]."
        )
    if size_method and (
        not methods.get(size_method) or {"size_from", "datasets"} & set(methods[size_method])
    ):
        raise InputError(
            f"config.benchmark.settings.table_size: {size_method!r} must be a count, a percentage such as "
            "30%, or a method of this study without size_from or datasets."
        )
    return section | {"methods": methods}


def _check_short_names(settings: Settings, key: str, look_up: Any) -> None:
    """Raise InputError for a short name in `settings[key]` that exists for no target type."""
    for name in settings[key] or []:
        if not isinstance(name, str) or "." in name:
            continue
        errors = []
        for target_type in TargetType:
            try:
                look_up(name, target_type)
            except InputError as error:
                errors.append(error)
        if len(errors) == len(TargetType):
            raise InputError(f"config.benchmark.settings.{key}: {errors[0]}")


def _resolve_import(name: str, entry: dict[str, Any]) -> dict[str, Any]:
    """Turn `rankings: FILE` or `scores: FILE` into the estimator that reads the file."""
    for key, estimator in IMPORTED_ESTIMATORS.items():
        if key not in entry:
            continue
        location = f"config.benchmark.methods.{name}"
        if conflicts := sorted({"estimator", "params", "grid", *IMPORTED_ESTIMATORS} & set(entry) - {key}):
            raise InputError(f"{location} has both {key} and {conflicts[0]}; remove one.")
        if not Path(entry[key]).is_file():
            raise InputError(f"{location}.{key}: there is no file {entry[key]}.")
        other_keys = {other: value for other, value in entry.items() if other != key}
        return other_keys | {"estimator": estimator, "params": {"file": entry[key]}}
    return entry


def _get_job_settings(settings: Settings, dataset: str, method: Method) -> Settings:
    return {key: value for key, value in settings.items() if key != "margin"}


def _get_size_reference(settings: Settings, method: Method) -> str | None:
    size_method = get_size_method(settings)
    return method.size_from or (None if size_method == method.name else size_method)


DECLARATION = Declaration(
    target_types=tuple(TargetType),
    settings={
        "classifiers": _LIST_SCHEMA | {"items": {"if": _STRING_SCHEMA, "else": _ESTIMATOR_SCHEMA}},
        "metrics": _LIST_SCHEMA | {"items": _STRING_SCHEMA},
        "sizes": _LIST_SCHEMA | {"type": "array", "items": POSITIVE_INTEGER_SCHEMA, "maxItems": 200},
        "table_size": {"type": ["integer", "string", "null"], "minimum": 1},
        "margin": _MARGIN_SCHEMA
        | {"type": ["number", "object", "null"], "additionalProperties": _MARGIN_SCHEMA},
        "noise_features": {"type": "integer", "minimum": 0, "maximum": 100_000},
        "rounds": POSITIVE_INTEGER_SCHEMA | {"maximum": 100},
        "inner_folds": FOLD_COUNT_SCHEMA,
    },
    section_keys={"subject": {"type": ["string", "null"]}},
    get_job_settings=_get_job_settings,
    get_size_reference=_get_size_reference,
    complete_section=_complete_section,
    reproduces_paper=False,
)
