"""Select features, and validate the selection on held-out rows."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from joblib import cpu_count
from sklearn.base import clone
lazy from matplotlib.axes import Axes

from siftlab.core._kernels.thread_pool import get_max_threads
from siftlab.core.errors import InputError
from siftlab.core.tags import TargetType
from siftlab.evaluation import selector_report
from siftlab.evaluation.leaks import Leak, find_probable_leaks
from siftlab.evaluation.preparation import prepare_task
from siftlab.evaluation.subset_scores import (
    CONTROLS,
    FoldResult,
    SubsetName,
    SubsetScorer,
    SubsetScores,
    compute_class_totals,
    compute_selection_p_value,
    fit_reproducibly,
)
from siftlab.evaluation.validation_result import ValidationResult
from siftlab.model_selection.adapter import (
    SelectionResult,
    get_estimator_tags,
    get_size_parameter,
    is_thread_safe,
)
from siftlab.model_selection.cross_validation import ProgressWrapper, cross_validate
from siftlab.model_selection.fold import Fold
from siftlab.model_selection.inference import SIGNIFICANCE_LEVEL
from siftlab.model_selection.parallel import MIN_PARALLEL_CELLS
from siftlab.model_selection.splitter import make_splits
from siftlab.model_selection.task import Task
from siftlab.reporting.table import Table
from siftlab.selection.copies import NearCopyIndex
from siftlab.selection.encoded_task import EncodedTask

_MIN_PARALLEL_SECONDS = 1.0  # the folds of a quicker fit on a small table end before processes could start


@dataclass(frozen=True, repr=False)
class SelectorValidation(ValidationResult):
    """The result of `validate_selector`. It prints as the command does, and displays as tables in a notebook.

    Attributes
    ----------
    selected : list of str
        The features selected on all rows, best first.
    reliable : bool
        Whether their held-out predictions beat chance, with `p_value` below 0.01.
    p_value : float
        For the null hypothesis that the target is independent of the features.
    scores : DataFrame
        Mean held-out scores of the subsets "chosen", "all", "random" and "none".
    features : DataFrame
        For each selected feature, the `share_of_folds` that chose it or one of its `near_copies`, and the
        columns of the selector's `summary_`, if it has one.
    curve : DataFrame
        The primary metric's `score` and `standard_error`, by number of `features`.
    conclusion : str
        The answer in words.
    leaks : list of (column, reason)
        Features that probably record the outcome. `without_leaks` is then the result without them.
    """

    method: str
    task: Task
    selection: SelectionResult
    subset_scores: SubsetScores
    features: pd.DataFrame
    p_value: float
    seed: int
    notes: Sequence[str] = ()
    leaks: Sequence[Leak] = ()
    without_leaks: Self | None = None

    @property
    def selected(self) -> list[str]:
        return self.features.index.tolist()

    @property
    def reliable(self) -> bool:
        # A series drifts away from its training mean, so there the constant prediction is no fair baseline.
        beats_constant = (
            self.task.times is not None or self.subset_scores.compare_subsets("chosen", "none")[0] > 0
        )
        return bool(self.p_value < SIGNIFICANCE_LEVEL and beats_constant)

    @property
    def scores(self) -> pd.DataFrame:
        return self.subset_scores.compute_means()

    @property
    def curve(self) -> pd.DataFrame:
        return self.subset_scores.compute_curve()

    @property
    def tables(self) -> list[Table]:
        n_folds = self.subset_scores.frame.fold.nunique()
        note = f"Means over {n_folds} folds, with the selection repeated inside each."
        note += " Rows are weighted." * (self.task.weights is not None)
        tables = [selector_report.build_score_table(self.scores, "scores", "On held-out rows", note)]
        if self.selected:
            tables.insert(
                0, selector_report.build_feature_table(self.features, self.selection.is_ranked, self.reliable)
            )
        return tables

    def plot(self, ax: Axes | None = None) -> Axes:
        """Plot the held-out score against the number of features, on `ax` or on new axes."""
        return selector_report.plot_score_curve(self.subset_scores, self.method, ax)

    def score_test_set(self, X: Any, y: Any, sample_weight: Any = None) -> pd.DataFrame:
        """Return `scores` for new rows, with the models trained on all the rows of the validation."""
        task = self.task.append_rows(X, y, sample_weight)
        n_train = len(self.task)
        split = np.arange(n_train), np.arange(n_train, len(task))
        scorer = SubsetScorer(None, None, (), compute_class_totals(task, [split]), 1, self.seed)
        subsets: dict[SubsetName, np.ndarray] = {
            "chosen": np.asarray(self.selection.indices),
            "all": np.arange(len(task.table.names)),
            "none": np.arange(0),
        }
        return SubsetScores(
            [scorer.score_subsets(Fold(task, split), subsets)], task.target.target_type
        ).compute_means()

    def _describe_result(self) -> str:
        n_features = len(self.task.table.names)
        return selector_report.describe_selection(
            self.subset_scores, self.reliable, self.method, self.selected, n_features
        )

    def _collect_fields(self) -> dict[str, Any]:
        difference, margin = self.subset_scores.compare_subsets("chosen", "all")
        return {
            "selected": self.selected,
            "method": self.method,
            "reliable": self.reliable,
            "p_value": self.p_value,
            "against_all": {
                "measure": self.subset_scores.primary_metric,
                "difference": difference,
                "margin": margin,
            },
            "features": self.features.rename_axis("name").reset_index().to_dict("records"),
            "scores": self.scores.to_dict("index"),
        }


def validate_selector(
    selector: Any,
    X: Any,
    y: Any,
    groups: Any = None,
    times: Any = None,
    sample_weight: Any = None,
    *,
    n_features: int | None = None,
    n_folds: int = 5,
    random_state: int = 0,
    context: pd.DataFrame | None = None,
    target_type: TargetType | None = None,
    progress: ProgressWrapper = iter,
) -> SelectorValidation:
    """Select features on all rows, and cross-validate that way of selecting, as `siftlab select` does.

    Each fold repeats the selection at the same size. Clusters, a time order and copied rows are detected from
    the data, and then decide the splits and the units of the test.

    Parameters
    ----------
    selector : estimator
        Any scikit-learn selector. It is cloned.
    X : DataFrame, array or sparse matrix of shape (n_samples, n_features_in)
        Numbers, categories and dates, with missing values.
    y : array of shape (n_samples,) or (n_samples, n_labels)
        Classes, numbers or 0/1 labels.
    groups : array of shape (n_samples,), optional
        Rows with the same value stay on one side of each split. Distinct values declare independent rows.
    times : array of shape (n_samples,), optional
        Dates or numbers; training rows then precede test rows. Equal values declare that there is no order.
    sample_weight : array of shape (n_samples,), optional
        Non-negative weights.
    n_features : int, optional
        The number of features to select. By default the selector decides.
    n_folds : int, default=5
        The number of folds.
    random_state : int, default=0
        Seeds the folds, the models, and a selector whose `random_state` is None.
    context : DataFrame, optional
        Columns that are not features, but may mark clusters or a time order.
    target_type : {"class", "number", "labels"}, optional
        By default it is inferred.
    progress : callable, optional
        Wraps the list of folds, as tqdm does.

    Returns
    -------
    SelectorValidation

    See Also
    --------
    validate_rules : The same for a rule set.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from siftlab.selection import MRMR
    >>> result = validate_selector(MRMR(n_features=1), *load_iris(return_X_y=True, as_frame=True))
    >>> result.reliable, len(result.selected)
    (True, 1)
    """
    target_types = list(TargetType) if target_type is None else [TargetType(target_type)]
    task, notes = prepare_task(X, y, groups, times, sample_weight, context, target_types)
    if not task.row_weights.all():
        task = task.take_rows(np.flatnonzero(task.row_weights))
    result = validate_task(selector, task, n_features, n_folds, random_state, progress)
    leaks = find_probable_leaks(task)
    without_leaks = None
    if leaks and len(leaks) < len(task.table.names):
        leak_names = [leak.column for leak in leaks]
        selector = _drop_required_features(selector, task.table.names, leak_names)
        without_leaks = validate_task(
            selector, task.drop_columns(leak_names), n_features, n_folds, random_state, progress
        )
    return replace(result, notes=notes, leaks=leaks, without_leaks=without_leaks)


def validate_task(
    selector: Any,
    task: Task,
    size: int | None = None,
    n_folds: int = 5,
    seed: int = 0,
    progress: ProgressWrapper = iter,
    test_only: bool = False,
) -> SelectorValidation:
    """With `test_only`, only what decides `reliable` is computed."""
    splits = make_splits(task, n_folds, seed)
    is_constant = [np.ptp(task.target.values[train]) == 0 for train, _ in splits]
    if task.target.classes is not None and task.times is None and any(is_constant):
        raise InputError("The rarer class is in a single row or group, so no selection can be validated.")
    start = time.perf_counter()
    selection = fit_reproducibly(selector, task, size, seed)
    if selection.indices is None:
        raise InputError(
            f"{type(selector).__name__} makes new columns out of all the old ones, so it selects none."
        )
    is_small = (
        task.table.values.size < MIN_PARALLEL_CELLS and time.perf_counter() - start < _MIN_PARALLEL_SECONDS
    )
    n_jobs = 1 if is_small else min(get_max_threads(), cpu_count(), len(splits))
    n_selected, n_features = len(selection.indices), len(task.table.names)
    has_size = get_size_parameter(selector) is not None
    is_nested = get_estimator_tags(selector).nested_subsets

    def score_subsets(subsets: list[SubsetName]) -> list[FoldResult]:
        scorer = SubsetScorer(
            selector,
            n_selected if has_size else None,
            subsets,
            compute_class_totals(task, splits),
            len(splits),
            seed,
        )
        return cross_validate(
            scorer, task, splits, n_jobs=n_jobs, threads=is_thread_safe(selector), progress=progress
        )

    if test_only:
        results = score_subsets(["chosen", "none"])
    else:
        has_prefixes = selection.is_ranked and (is_nested or not has_size)
        smaller_sizes = sorted({n_selected // divisor for divisor in (2, 4, 8)} - {0}) if has_prefixes else []
        results = score_subsets(["chosen", *CONTROLS, *smaller_sizes])
    p_value = compute_selection_p_value(task, splits, results)
    features = _describe_features(task, selection, [result.selected for result in results])
    scores = SubsetScores(results, task.target.target_type)
    larger_sizes = sorted(
        {
            size
            for size in (3 * n_selected // 2, 2 * n_selected, 4 * n_selected)
            if n_selected < size < n_features
        }
    )
    can_grow = not test_only and is_nested and has_size and larger_sizes and p_value < SIGNIFICANCE_LEVEL
    if can_grow and scores.compare_subsets("chosen", "all")[0] < -selector_report.SUFFICIENT_LOSS:
        scores = SubsetScores(results + score_subsets([*larger_sizes]), task.target.target_type)
    return SelectorValidation(type(selector).__name__, task, selection, scores, features, p_value, seed)


def _describe_features(
    task: Task, selection: SelectionResult, fold_selections: list[np.ndarray]
) -> pd.DataFrame:
    indices, names = np.asarray(selection.indices), task.table.names
    copy_index = NearCopyIndex(EncodedTask.from_task(task, np.random.RandomState(0)))
    near_copies = [copy_index.find_copies(index) for index in indices.tolist()]
    features = pd.DataFrame(index=pd.Index([names[index] for index in indices], name="feature"))
    summary = getattr(selection.estimator, "summary_", None)
    if isinstance(summary, pd.DataFrame) and len(summary) == len(features):
        features = summary.drop(columns="feature", errors="ignore").set_axis(features.index)
    features["share_of_folds"] = [
        float(np.mean([np.isin([index, *copies], selected).any() for selected in fold_selections]))
        for index, copies in zip(indices, near_copies)
    ]
    features["near_copies"] = pd.Series(
        [[names[index] for index in copies] for copies in near_copies], features.index, object
    )
    return features


def _drop_required_features(selector: Any, names: Sequence[str], dropped_names: list[str]) -> Any:
    """Return a selector whose required features are names, since dropping columns shifts the indices."""
    required = selector.get_params(deep=False).get("required_features")
    if required is None:
        return selector
    required_names = [feature if isinstance(feature, str) else names[feature] for feature in required]
    return clone(selector).set_params(
        required_features=[name for name in required_names if name not in dropped_names]
    )
