"""Validate the config and fill in its defaults, before any job starts."""

import difflib
from typing import Any

import jsonschema
import yaml

from siftlab.core.errors import InputError
from siftlab.core.files import BUNDLE_DIRECTORY
from siftlab.evaluation.method import Method
from siftlab.studies.declaration import get_declaration, get_defaults, list_paper_studies, list_studies

type Config = dict[str, Any]

MAX_GRID_POINTS = 10_000
DEFAULTS: Config = {"seed": 0, "folds": 10, "mirror": None, "strict": False, "results": "results"}


def get_methods(section: Config) -> dict[str, Method]:
    """Return the methods of a study's section, without those that are set to null."""
    return {name: Method(name, **entry) for name, entry in section["methods"].items() if entry is not None}


def get_dataset_name(dataset: str | Config) -> str:
    return dataset if isinstance(dataset, str) else dataset["name"]


def complete_config(config: Config) -> Config:
    """Return `config` with the default of each missing key and setting, or raise InputError."""
    errors = list(jsonschema.Draft202012Validator(_build_schema()).iter_errors(config))
    if errors:
        # A misspelled key also causes a "required" error; report the spelling.
        first_error = min(errors, key=lambda error: error.validator != "additionalProperties")
        raise InputError(_describe_schema_error(first_error))
    sections = [key for key in config if key in list_studies()]
    has_only_papers = set(sections) <= set(list_paper_studies())
    completed: Config = {"studies": list_paper_studies() if has_only_papers else sections, **DEFAULTS}
    completed |= {key: value for key, value in config.items() if key not in sections}
    for study in completed["studies"]:
        section, defaults = config.get(study, {}), get_defaults(study)
        settings = defaults["settings"] | section.get("settings", {})
        completed[study] = get_declaration(study).complete_section(
            defaults | section | {"settings": settings}
        )
        _check_section(study, completed[study])
    return completed


def _build_schema() -> Config:
    schema = yaml.load((BUNDLE_DIRECTORY / "workflow" / "config.schema.yaml").read_bytes(), yaml.CSafeLoader)
    schema["properties"]["studies"]["items"] = {"enum": list_studies()}
    base = schema["$defs"]["study"]
    for study in list_studies():
        declaration = get_declaration(study)
        protocol = {"enum": get_defaults(study)["protocols"]}
        names = {"$ref": "#/$defs/names"}
        properties = {
            "protocols": names | {"minItems": 1, "items": protocol},
            "skip_datasets": {"type": "object", "propertyNames": protocol, "additionalProperties": names},
            "settings": {"type": "object", "additionalProperties": False, "properties": declaration.settings},
            **declaration.section_keys,
        }
        schema["properties"][study] = base | {"properties": base["properties"] | properties}
    return schema


def _describe_schema_error(error: Any) -> str:
    location = ".".join(["config", *map(str, error.absolute_path)])
    if error.validator == "pattern" and error.schema.get("title") == "file name":
        return (
            f"{location}: {error.instance!r} is used in file names, so it may contain only letters, digits "
            "and _ + . -"
        )
    if error.validator != "additionalProperties":
        return f"{location}: {error.message}."
    known_keys = list(error.schema["properties"])
    unknown_key = next(key for key in error.instance if key not in known_keys)
    suggestions = difflib.get_close_matches(str(unknown_key), known_keys) or known_keys
    return f"{location}: unknown key {unknown_key!r}. Is it one of {', '.join(suggestions)}?"


def _check_section(study: str, section: Config) -> None:
    """Check what the schema cannot: duplicates, grid sizes and references between methods."""
    names = [get_dataset_name(dataset) for dataset in section["datasets"]]
    if duplicates := [name for name in names if names.count(name) > 1]:
        raise InputError(f"config.{study}.datasets: {duplicates[0]} is listed twice.")
    for name, entry in section["methods"].items():
        if entry is not None and "estimator" not in entry:
            raise InputError(f"config.{study}.methods.{name}: 'estimator' is a required property.")
    methods = get_methods(section)
    if section.get("subject") not in (None, *methods):
        raise InputError(f"config.{study}.subject: {section['subject']!r} is not one of its methods.")
    for method in methods.values():
        location = f"config.{study}.methods.{method.name}"
        if not method.n_points:
            raise InputError(f"{location}.grid: a range has stop < start.")
        if method.n_points > MAX_GRID_POINTS:
            raise InputError(
                f"{location}.grid has {method.n_points:,} points; the maximum is {MAX_GRID_POINTS:,}."
            )
        if method.size_from is None:
            continue
        reference = methods.get(method.size_from)
        if reference is None or reference.size_from or reference.datasets or reference.protocols:
            raise InputError(
                f"{location}.size_from: {method.size_from!r} must be a method of this study without "
                "size_from, datasets or protocols."
            )
