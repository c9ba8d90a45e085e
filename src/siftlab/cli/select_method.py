"""The selector that `--method`, `--set` and `--keep` describe."""

import importlib
import pkgutil
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from sklearn.base import clone

from siftlab.cli.arguments import apply_assignments, parse_assignments
from siftlab.core.dataset import Dataset
from siftlab.core.errors import InputError
from siftlab.core.tags import TargetType
from siftlab.io.tables import find_column
from siftlab.model_selection.adapter import get_estimator_tags, get_size_parameter, has_declared_tags

_SELECTOR_MODULES = ("selection", "evaluation.controls", "subgroups", "fuzzy", "multilabel")


def build_selector(arguments: Namespace, data: Dataset) -> Any:
    name = arguments.method or "AutoSelect"
    # scikit-learn's selectors wrap a model or a function, which is given by its import path too.
    imported_params = {
        key: _import_object(path)
        for key, path in parse_assignments(arguments.set).items()
        if key in ("estimator", "score_func")
    }
    source = _import_object(name) if "." in name or ":" in name else _find_selector_class(name)
    try:
        params = {
            key: value() if isinstance(value, type) else value for key, value in imported_params.items()
        }
        selector = source(**params) if isinstance(source, type) else clone(source).set_params(**params)
    except TypeError as error:
        raise InputError(f"Cannot make a selector of {name}: {error}") from None
    if not (hasattr(selector, "fit") and hasattr(selector, "get_params")):
        raise InputError(f"{name} is no scikit-learn estimator: it needs `fit` and `get_params`.")
    name = type(selector).__name__
    if "random_state" in selector.get_params():
        selector.set_params(random_state=arguments.seed)
    if arguments.keep:
        if "required_features" not in selector.get_params():
            raise InputError(
                f"--keep needs a method with required_features, such as AutoSelect; {name} has none."
            )
        selector.set_params(
            required_features=[find_column(column, data.X, "feature") for column in arguments.keep]
        )
    apply_assignments(
        selector, [option for option in arguments.set if option.partition("=")[0] not in params]
    )

    if arguments.n_features and get_size_parameter(selector) is None:
        raise InputError(
            f"{name} has a stopping rule, so it decides the number of features itself. "
            "Leave out --n-features, or --method."
        )
    if data.target_type not in get_estimator_tags(selector).target_types:
        unit = (
            "each fifth of the target" if data.target_type == TargetType.REGRESSION else "each set of labels"
        )
        print(f"{name} needs classes, so it takes {unit} as one.", file=sys.stderr)
    return selector


def _find_selector_class(name: str) -> type:
    classes: dict[str, type] = {}
    for module_name in _SELECTOR_MODULES:  # in order of likelihood, as each import takes time
        module = importlib.import_module(f"siftlab.{module_name}")
        for key in getattr(module, "__all__", None) or list(vars(module)):
            member = getattr(module, key)
            if has_declared_tags(member) and hasattr(member, "transform") and not key.startswith("Base"):
                classes.setdefault(key, member)
        if name.casefold() in map(str.casefold, classes):
            break
    return classes[find_column(name, list(classes), "method called")]


def _import_object(path: str) -> Any:
    if (working_directory := str(Path.cwd())) not in sys.path:
        sys.path.append(working_directory)
    try:
        return pkgutil.resolve_name(path)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"Cannot import {path}: {error}.") from None
