"""What the planner needs to know about a study. Importing this module loads no numerical library.

A study is a package here with three modules: `declaration` (for the planner, with `defaults.yaml`),
`design` (for the experiments) and `summary` (for the report).
"""

import functools
import importlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from siftlab.core.tags import TargetType
from siftlab.evaluation.method import Method

type Settings = dict[str, Any]

POSITIVE_INTEGER_SCHEMA = {"type": "integer", "minimum": 1}
FOLD_COUNT_SCHEMA = {"type": "integer", "minimum": 2, "maximum": 1000}


def drop_unused_settings(settings: Settings, dataset: str, method: Method) -> Settings:
    """Return `settings` without `inner_folds` if `method` has no grid."""
    return {key: value for key, value in settings.items() if key != "inner_folds" or method.grid}


@dataclass(frozen=True)
class Declaration:
    """A study's config schema and data requirements.

    Attributes
    ----------
    target_types : tuple
        The types of target that the study accepts.
    settings, section_keys : mapping
        The JSON schema of each setting, and of each additional key of the study's config section.
    get_job_settings : callable
        Returns the settings that one method on one data set uses. Only a change to those reruns it.
    get_size_reference : callable
        Returns the method whose subset sizes a method needs, if any.
    complete_section : callable
        Returns the config section with derived values. Raises InputError for what the schema cannot check.
    catalog_view : str, optional
        The view of a catalog data set to use, where it has that view.
    needs_positive_class : bool
        Whether each data set must name one class to describe.
    reproduces_paper : bool
        Whether the study has claims. If so, catalog data sets are imputed and split as in the papers.
    """

    target_types: tuple[TargetType, ...]
    settings: Mapping[str, Any]
    section_keys: Mapping[str, Any] = field(default_factory=dict)
    get_job_settings: Callable[[Settings, str, Method], Settings] = drop_unused_settings
    get_size_reference: Callable[[Settings, Method], str | None] = lambda settings, method: method.size_from
    complete_section: Callable[[dict[str, Any]], dict[str, Any]] = dict
    catalog_view: str | None = None
    needs_positive_class: bool = False
    reproduces_paper: bool = True


def get_study_directory(study: str) -> Path:
    return Path(__file__).parent / study


def list_studies() -> list[str]:
    return sorted(path.parent.name for path in Path(__file__).parent.glob("*/declaration.py"))


def list_paper_studies() -> list[str]:
    return [study for study in list_studies() if get_declaration(study).reproduces_paper]


def get_declaration(study: str) -> Declaration:
    return importlib.import_module(f"siftlab.studies.{study}.declaration").DECLARATION


def get_defaults(study: str) -> dict[str, Any]:
    """Return the study's default config section, which lists all of its protocols."""
    return load_study_file(study, "defaults")


@functools.cache
def load_study_file(study: str, stem: str) -> dict[str, Any]:
    return yaml.load((get_study_directory(study) / f"{stem}.yaml").read_bytes(), yaml.CSafeLoader)
