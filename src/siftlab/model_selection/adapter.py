"""A uniform interface to any estimator: its input format, its size and seeds, and what it selected."""

import inspect
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.utils.validation import has_fit_parameter

from siftlab.core.errors import InputError
from siftlab.core.preprocessing import scale_table
from siftlab.core.table import MixedTable
from siftlab.core.tags import EstimatorTags, TargetType
from siftlab.model_selection import third_party
from siftlab.model_selection.task import Task

type GridPoint = Mapping[str, Any]


@dataclass(frozen=True)
class SelectionResult:
    """The outcome of one fit.

    Attributes
    ----------
    indices : ndarray or None
        The selected columns; None for a projection, which creates new features.
    estimator : estimator or None
        The fitted estimator, for a projection, for a rule set, or on request.
    is_ranked : bool
        Whether `indices` is in order of preference.
    statistics : mapping
        The fitted estimator's `step_counts_`, and `target_as_classes` if the target was converted for it.
    """

    indices: np.ndarray | None
    estimator: Any = None
    is_ranked: bool = False
    statistics: Mapping[str, int] = field(default_factory=dict)

    def truncate(self, size: int) -> Self:
        return replace(self, indices=np.asarray(self.indices)[:size])


def has_declared_tags(estimator: Any) -> bool:
    return hasattr(estimator, "estimator_tags")


def get_estimator_tags(estimator: Any) -> EstimatorTags:
    return estimator.estimator_tags if has_declared_tags(estimator) else third_party.infer_tags(estimator)


def is_thread_safe(estimator: Any) -> bool:
    """An overriding `fit` may use global random generators, whatever the inherited tags declare."""
    return get_estimator_tags(estimator).thread_safe and _accepts_encoded_input(estimator)


def fit_selector(
    estimator: Any, task: Task, size: int | None = None, keep_estimator: bool = False
) -> SelectionResult:
    """Fit a clone of a selector, a projection or a rule set. `size` requests that many features."""
    if size == 0:
        return SelectionResult(np.array([], int))
    estimator = clone(estimator)
    if size is not None:
        size = min(size, len(task.table.names))
        set_size(estimator, size)
    used_classes = _fit_with_accepted_target(estimator, task)
    result = _extract_selection(estimator, task.table)
    if used_classes:
        result = replace(result, statistics={**result.statistics, "target_as_classes": 1})
    if size is not None and result.indices is not None:
        parameter = get_size_parameter(estimator)
        n_selected = len(result.indices)
        if n_selected > size or (n_selected < size and parameter == "k"):  # `k` may count neighbours instead
            raise InputError(
                f"{type(estimator).__name__} was asked for {size} features ({parameter}), "
                f"and kept {n_selected}."
            )
    return replace(result, estimator=estimator) if keep_estimator else result


def fit_selector_grid(
    estimator: Any, task: Task, points: Sequence[GridPoint], size: int | None = None
) -> list[SelectionResult]:
    """Call `fit_selector` at each grid point, or the estimator's `select_grid`, which shares the work."""
    if size is None and hasattr(estimator, "select_grid") and _accepts_encoded_input(estimator):
        subsets = estimator.select_grid(*_prepare_fit_arguments(estimator, task), points)
        return [SelectionResult(indices) for indices in subsets]
    return [fit_selector(clone(estimator).set_params(**point), task, size) for point in points]


def fit_estimator(estimator: Any, task: Task) -> Any:
    """Fit the estimator in place, with the input format and the per-row arguments that it accepts."""
    _fit_with_accepted_target(estimator, task)
    return estimator


def _fit_with_accepted_target(estimator: Any, task: Task) -> bool:
    """Fit the estimator, and return whether the target had to be converted to classes."""
    row_arguments = collect_row_arguments(estimator, task)
    try:
        estimator.fit(*_prepare_fit_arguments(estimator, task), **row_arguments)
    except ValueError:
        if task.target.target_type != TargetType.MULTILABEL or has_declared_tags(estimator):
            raise
        # scikit-learn's tags do not say whether a selector accepts a label matrix, and most reject one.
        estimator.fit(task.scaled.values.copy(), task.target.as_classes().values, **row_arguments)
        return True
    return task.target.target_type not in get_estimator_tags(estimator).target_types


def prepare_input(estimator: Any, table: MixedTable, train: Task) -> Any:
    """Convert training or test rows to the format that the estimator accepts."""
    tags = get_estimator_tags(estimator)
    if tags.requires_scaling:
        table = train.scaled if table is train.table else scale_table(table, train.table)
    if _accepts_encoded_input(estimator):
        return table
    # Copies keep third-party code from changing the input of later fits.
    return table.to_frame() if tags.accepts_nominal and table.nominal.any() else table.values.copy()


def get_size_parameter(estimator: Any) -> str | None:
    """Return the name of the parameter that sets the number of selected features."""
    parameters = estimator.get_params(deep=False)
    names = ["n_features", "n_features_to_select"]
    if not has_declared_tags(estimator):
        names += third_party.list_size_parameters(parameters)
    return next((name for name in names if name in parameters), None)


def set_size(estimator: Any, size: int) -> None:
    parameter = get_size_parameter(estimator)
    if parameter is None:
        raise InputError(
            f"{type(estimator).__name__} decides the number of features itself, and cannot be given one."
        )
    estimator.set_params(**{parameter: size})
    if parameter == "max_features":  # SelectFromModel would also drop the features below its threshold
        estimator.set_params(threshold=-np.inf)


def clone_with_seed(estimator: Any, seed: int) -> Any:
    """Return a clone in which every `random_state` that is None, at any depth, is `seed`."""
    if not hasattr(estimator, "get_params"):
        raise InputError(f"{type(estimator).__name__} must inherit from scikit-learn's BaseEstimator.")
    estimator = clone(estimator)
    unseeded_parameters = [
        name
        for name, value in estimator.get_params().items()
        if name.rpartition("__")[2] == "random_state" and value is None
    ]
    return estimator.set_params(**dict.fromkeys(unseeded_parameters, seed))


def seed_global_generators(seed: int) -> None:
    """Seed NumPy's and Python's global generators, which an estimator without a seed draws from."""
    np.random.seed(seed)
    random.seed(seed)


def is_randomized(value: Any) -> bool:
    """Return whether an estimator, or anything among its parameters, has a `random_state`."""
    if isinstance(value, list | tuple):
        return any(map(is_randomized, value))
    if inspect.isfunction(value):
        return "random_state" in inspect.signature(value).parameters
    parameters = list(value.get_params(deep=False).values()) if isinstance(value, BaseEstimator) else []
    return hasattr(value, "random_state") or is_randomized(parameters)


def _accepts_encoded_input(estimator: Any) -> bool:
    return getattr(estimator.fit, "accepts_encoded", False)


def _prepare_fit_arguments(estimator: Any, task: Task) -> tuple[Any, Any]:
    target = task.target
    if target.target_type not in get_estimator_tags(estimator).target_types:
        target = target.as_classes()
    y = target if _accepts_encoded_input(estimator) else target.values.copy()
    return prepare_input(estimator, task.table, task), y


def collect_row_arguments(estimator: Any, task: Task) -> dict[str, np.ndarray]:
    """Return the per-row arguments that the estimator's `fit` accepts."""
    candidates = {
        "groups": task.group_ids,
        "sample_weight": task.weights,
        "times": task.times,
        "row_indices": np.arange(len(task)) if task.row_indices is None else task.row_indices,
    }
    if has_declared_tags(estimator):
        # Distinct groups and equal times tell our estimators that the detection of dependence found nothing.
        candidates["groups"] = np.arange(len(task)) if task.groups is None else task.groups
        candidates["times"] = np.zeros(len(task), int) if task.times is None else task.times
    accepted_names = {name for name in candidates if has_fit_parameter(estimator, name)}
    if not has_declared_tags(estimator) and third_party.has_group_splitter(estimator):
        accepted_names.add("groups")
    return {
        name: array.copy()
        for name, array in candidates.items()
        if array is not None and name in accepted_names
    }


def _extract_selection(fitted: Any, table: MixedTable) -> SelectionResult:
    n_features = len(table.names)
    if hasattr(fitted, "covers"):
        return SelectionResult(np.array([table.names.index(name) for name in fitted.features_], int), fitted)
    if hasattr(fitted, "selected_"):
        indices = _validate_indices(fitted, fitted.selected_, n_features)
        is_ranked = has_declared_tags(fitted) or bool((np.diff(indices) < 0).any())
        return SelectionResult(indices, None, is_ranked, getattr(fitted, "step_counts_", {}))
    if hasattr(fitted, "get_support"):
        indices = _validate_indices(fitted, fitted.get_support(), n_features)
        ranking = third_party.order_by_scores(fitted, indices, n_features)
        return SelectionResult(indices) if ranking is None else SelectionResult(ranking, is_ranked=True)
    if hasattr(fitted, "transform"):
        return SelectionResult(None, fitted)
    raise InputError(
        f"{type(fitted).__name__} is not a selector: it has no `selected_`, `get_support` or `transform`."
    )


def _validate_indices(fitted: Any, selected: Any, n_features: int) -> np.ndarray:
    indices = np.asarray(selected)
    if indices.dtype == bool and indices.shape == (n_features,):
        return np.flatnonzero(indices)
    is_integer_vector = indices.ndim == 1 and (indices.dtype.kind in "iu" or not len(indices))
    if (
        not is_integer_vector
        or len(np.unique(indices)) < len(indices)
        or ((indices < 0) | (indices >= n_features)).any()
    ):
        raise InputError(
            f"{type(fitted).__name__} selected {indices.tolist()!r:.80}; expected distinct indices "
            f"from 0 to {n_features - 1}."
        )
    return indices.astype(int)
