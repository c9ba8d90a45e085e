"""Find rules, and validate them on held-out rows."""

import warnings
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
lazy from matplotlib.axes import Axes

from siftlab.core.encoding import to_pandas
from siftlab.core.errors import InputError
from siftlab.core.tags import TargetType
from siftlab.core.target import Target
from siftlab.evaluation import rule_summary
from siftlab.evaluation.leaks import Leak, find_probable_leaks
from siftlab.evaluation.preparation import prepare_task
from siftlab.evaluation.rule_shift import RuleShift, measure_rule_shift
from siftlab.evaluation.rules import HeldOutQuality, compute_rule_p_value
from siftlab.evaluation.validation_result import ValidationResult
from siftlab.model_selection.adapter import collect_row_arguments
from siftlab.model_selection.cross_validation import ProgressWrapper
from siftlab.model_selection.inference import SIGNIFICANCE_LEVEL
from siftlab.model_selection.task import Task
from siftlab.reporting.table import Table
from siftlab.subgroups.finder import RuleFinder, UnmetConstraintWarning


@dataclass(frozen=True, repr=False)
class RuleValidation(ValidationResult):
    """The result of `validate_rules`. It prints as the command does, and displays as tables in a notebook.

    Attributes
    ----------
    rules : RuleFinder
        Fitted on all rows, with only the rules that are reliable.
    reliable : bool
        Whether the rules of some class beat chance on held-out rows, with `p_value` at most 0.01.
    p_value : float
        For the null hypothesis that the target is independent of the features; with several classes, that of
        the clearest, with Bonferroni's correction.
    scores : DataFrame
        A row for each class described: the columns of `RuleFinder.summary_`, and `reliable`.
    conclusion : str
        The answer in words.
    leaks : list of (column, reason)
        Features that probably record the outcome. `without_leaks` is then the result without them.
    """

    rules: RuleFinder
    scores: pd.DataFrame
    target_name: str
    is_weighted: bool
    notes: Sequence[str] = ()
    leaks: Sequence[Leak] = ()
    without_leaks: Self | None = None

    @property
    def reliable(self) -> bool:
        return bool(self.scores.reliable.any())

    @property
    def p_value(self) -> float:
        return float(self._get_clearest().p_value)

    @property
    def tables(self) -> list[Table]:
        if not self.reliable:
            return []
        return [
            rule_summary.build_rule_table(self.rules, self.is_weighted),
            rule_summary.build_union_table(self.rules, self.scores),
        ]

    def plot(self, ax: Axes | None = None) -> Axes:
        """Plot each rule's held-out rate, on `ax` or on new axes. See `rules.plot_curve` too."""
        return self.rules.plot(ax)

    def score_test_set(
        self, X: Any, y: Any = None, sample_weight: Any = None, groups: Any = None
    ) -> RuleShift:
        """Return each rule's coverage and rate in new rows, and whether they differ from the estimates."""
        return measure_rule_shift(self.rules, X, y, sample_weight, groups)

    def _get_clearest(self) -> pd.Series:
        return self.scores.sort_values(["reliable", "p_value"], ascending=[False, True], kind="stable").iloc[
            0
        ]

    def _describe_result(self) -> str:
        return rule_summary.describe_rules(self.rules, self.scores, self.target_name)

    def _collect_fields(self) -> dict[str, Any]:
        def describe_class(row: Any) -> dict[str, Any]:
            excess = (row.held_out_rate - row.base_rate) * (-1 if self.rules.low else 1)
            wracc = float(np.nan_to_num(row.coverage * excess))
            quality = HeldOutQuality(wracc, row.coverage, row.held_out_rate, row.lift, row.p_value)
            return {
                "positive": row.describes,
                "base_rate": row.base_rate,
                "held_out": asdict(quality),
                "reliable": bool(row.reliable),
                "constraint_met": bool(row.constraint_met and row.reliable),
            }

        subgroups = self.rules.subgroups_.assign(words=[rule.words() for rule in self.rules.rules_])
        return describe_class(self._get_clearest()) | {
            "wracc": self.rules.wracc_,
            "features": self.rules.features_,
            "subgroups": subgroups.to_dict("records"),
            "described": [describe_class(row) for row in self.scores.itertuples()],
        }


def validate_rules(
    finder: RuleFinder,
    X: Any,
    y: Any,
    groups: Any = None,
    times: Any = None,
    sample_weight: Any = None,
    *,
    random_state: int = 0,
    context: pd.DataFrame | None = None,
    target_type: TargetType | None = None,
    progress: ProgressWrapper = iter,
) -> RuleValidation:
    """Find rules on all rows, and keep those that beat chance on held-out rows, as `siftlab subgroups` does.

    Clusters, a time order and copied rows are detected from the data, and then decide the splits and the
    units of the test.

    Parameters
    ----------
    finder : RuleFinder
        It is cloned. For other rule learners, use `held_out`.
    X : DataFrame, array or sparse matrix of shape (n_samples, n_features_in)
        Numbers, categories and dates, with missing values.
    y : array of shape (n_samples,)
        Classes or numbers.
    groups, times, sample_weight : array of shape (n_samples,), optional
        As in `validate_selector`.
    random_state : int, default=0
        Seeds the splits of the test.
    context : DataFrame, optional
        Columns that are not features, but may mark clusters or a time order.
    target_type : {"class", "number"}, optional
        By default it is inferred.
    progress : callable, optional
        Wraps the list of classes to test, as tqdm does.

    Returns
    -------
    RuleValidation

    See Also
    --------
    validate_selector : The same for a selector.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> from siftlab.subgroups import RuleFinder
    >>> validate_rules(RuleFinder(positive=1), *load_iris(return_X_y=True, as_frame=True)).reliable
    True
    """
    if not isinstance(finder, RuleFinder) or finder.cv is None:
        raise InputError(f"finder must be a RuleFinder with a number of folds cv; got {finder!r}.")
    if finder.positive is not None:
        target_types = [TargetType.CLASSIFICATION]
    elif finder.low:
        target_types = [TargetType.REGRESSION]
    else:
        target_types = (
            [TargetType(target_type)] if target_type else [TargetType.CLASSIFICATION, TargetType.REGRESSION]
        )
    X = to_pandas(X)
    task, notes = prepare_task(X, y, groups, times, sample_weight, context, target_types)
    target_name = str(getattr(y, "name", None) or "y")
    result = _validate_task(finder, X, task, target_name, random_state, progress)
    leaks = find_probable_leaks(task)
    without_leaks = None
    if leaks and len(leaks) < len(task.table.names):
        reduced_task = task.drop_columns([leak.column for leak in leaks])
        reduced_X = (
            X.loc[:, np.isin(task.table.names, reduced_task.table.names)]
            if isinstance(X, pd.DataFrame)
            else reduced_task.table.to_frame()
        )
        without_leaks = _validate_task(finder, reduced_X, reduced_task, target_name, random_state, progress)
    return replace(result, notes=notes, leaks=leaks, without_leaks=without_leaks)


def _validate_task(
    finder: RuleFinder, X: Any, task: Task, target_name: str, seed: int, progress: ProgressWrapper
) -> RuleValidation:
    with warnings.catch_warnings(action="ignore", category=UnmetConstraintWarning):  # the conclusion says so
        model = clone(finder).fit(X, task.target, **collect_row_arguments(finder, task))
    model.target_name_ = target_name
    scores = model.summary_.copy()
    # The inner test has chosen the penalty, so rules that pass it take an independent, sequential test.
    for index in progress(scores.index[scores.coverage > 0].tolist()):
        class_task = replace(task, target=_make_described_target(task.target, scores.describes[index]))
        scores.loc[index, "p_value"] = compute_rule_p_value(finder, class_task, seed)
    scores["p_value"] = np.minimum(
        len(scores) * scores.p_value, 1
    )  # Bonferroni's correction over the classes
    excess = (scores.held_out_rate - scores.base_rate) * (-1 if finder.low else 1)
    scores["reliable"] = (scores.p_value <= SIGNIFICANCE_LEVEL) & (excess > 0)
    model.only(scores.describes[scores.reliable].tolist())
    return RuleValidation(model, scores, target_name, task.weights is not None)


def _make_described_target(target: Target, label: Any) -> Target:
    """Return a target that is high where `label` holds: a class, "high" or "low"."""
    if target.classes is None:
        return replace(target, values=-target.values) if label == "low" else target
    return Target.from_values(target.values == target.classes.tolist().index(label))
