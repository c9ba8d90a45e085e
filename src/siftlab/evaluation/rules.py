"""The quality of a rule set on rows that it was not fitted on."""

from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, fields, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from siftlab.core._kernels.thread_pool import get_max_threads
from siftlab.core.errors import InputError
from siftlab.core.tags import TargetType
from siftlab.metrics.rules import RuleQuality, compute_enrichment_p_value, compute_rule_quality
from siftlab.model_selection.adapter import fit_estimator, get_estimator_tags, is_thread_safe
from siftlab.model_selection.cross_validation import cross_validate
from siftlab.model_selection.fold import Fold
from siftlab.model_selection.inference import SIGNIFICANCE_LEVEL, compute_coverage_p_value
from siftlab.model_selection.parallel import MIN_PARALLEL_CELLS
from siftlab.model_selection.splitter import Split, make_sequential_splits, make_splits
from siftlab.model_selection.task import Task
from siftlab.subgroups.finder import RuleFinder

_N_TEST_BLOCKS = 10


@dataclass(frozen=True)
class HeldOutQuality(RuleQuality):
    """`p_value` tests the null hypothesis that the target is independent of the features."""

    p_value: float

    @property
    def reliable(self) -> bool:
        return self.p_value <= SIGNIFICANCE_LEVEL and self.wracc > 0


def score_rules(model: Any, X: Any, y: Any) -> pd.DataFrame:
    """Return the size, quality and p-value of each rule of a fitted rule set, on new rows."""
    if not hasattr(model, "classes_"):
        raise InputError("score_rules takes rules for a class, and these describe a number.")
    labels = model.subgroups_.get("describes", [model.classes_[1]] * len(model.subgroups_))
    records = []
    for rule, covered, label in zip(model.subgroups_["rule"], model.covers(X).T, labels):
        positive = np.asarray(y) == label
        counts = {"rule": rule, "size": int(covered.sum()), "positives": int((covered & positive).sum())}
        quality = asdict(compute_rule_quality(covered, positive))
        records.append(counts | quality | {"p_value": compute_enrichment_p_value(covered, positive)})
    quality_names = [field.name for field in fields(RuleQuality)]
    return pd.DataFrame(records, columns=["rule", "size", "positives", *quality_names, "p_value"])


def held_out(
    model: Any,
    X: Any,
    positive: Any,
    n_folds: int = 5,
    seed: int = 0,
    progress: Callable[[Iterable], Iterable] = iter,
    groups: Any = None,
    sample_weight: Any = None,
    times: Any = None,
) -> HeldOutQuality:
    """Cross-validate a rule-set estimator, and test whether its rules beat chance.

    The quality pools all test rows, each scored by the rules found without its fold. Folds share training
    rows, so a test on them would be anticonservative. The test therefore divides the rows into ten blocks,
    and scores each from the third on by rules found on the blocks before it.

    Parameters
    ----------
    model : estimator
        `RuleFinder`, `FSSD` or another estimator with `covers`.
    X : DataFrame or array
        The table.
    positive : array
        True or False for each row. For `RuleFinder` also a number, or classes if it names its `positive`.
    n_folds : int
        Of the cross-validation.
    seed : int
        Of the folds.
    progress : callable
        Wraps the list of fits, as tqdm does.
    groups : array, optional
        Rows with the same value stay on one side of each split, and are one unit of the test.
    sample_weight : array, optional
        Non-negative weights.
    times : array, optional
        Dates or numbers; training rows then precede test rows. Without `groups` and `times`, clusters and a
        time order are detected from the data.

    Returns
    -------
    HeldOutQuality
        With `wracc`, `coverage`, `positive_rate`, `lift`, `p_value` and `reliable`.

    Examples
    --------
    >>> import numpy as np
    >>> from siftlab.subgroups import FSSD
    >>> X = np.arange(100.0)[:, None]
    >>> held_out(FSSD(), X, X[:, 0] >= 60).reliable
    True
    """
    params = model.get_params()
    if params.get("positive") is not None:
        model = clone(model).set_params(positive=None)
        positive = (positive if isinstance(positive, pd.Series) else np.asarray(positive)) == params[
            "positive"
        ]
    target_types = [TargetType.REGRESSION] if params.get("low") else get_estimator_tags(model).target_types
    task = Task.from_data(X, positive, groups, sample_weight, times, target_types=target_types)
    if task.target.classes is not None and not set(task.target.classes.tolist()) <= {0, 1}:
        raise InputError("The target must be True or False for each row, as in y == 'yes'.")
    sign = -1 if params.get("low") else 1
    if sign < 0:
        model = clone(model).set_params(low=False)
        task = replace(task, target=replace(task.target, values=-task.target.values))
    splits = make_splits(task, n_folds, seed)
    covered = np.zeros(len(task), bool)
    is_tested = np.zeros(len(task), bool)
    for (_, test), coverage in zip(splits, _predict_coverages(model, task, splits, progress)):
        covered[test] = coverage
        is_tested[test] = True
    tested = task.take_rows(np.flatnonzero(is_tested))
    quality = compute_rule_quality(covered[is_tested], tested.target.values, tested.weights)
    quality = replace(quality, positive_rate=sign * quality.positive_rate)
    return HeldOutQuality(**asdict(quality), p_value=compute_rule_p_value(model, task, seed))


def compute_rule_p_value(model: Any, task: Task, seed: int = 0) -> float:
    """Test whether rules for high values of the target beat chance, in sequential blocks of rows."""
    # The test is of the plain search: tuning and constraints would cost more fits, and add no evidence.
    defaults = {"cv": None, "positive": None, "low": False, "max_coverage": None, "min_precision": None}
    model = clone(model)
    if isinstance(model, RuleFinder):
        model.set_params(**defaults)
    n_units = len(task) if task.group_ids is None else task.group_ids.max() + 1
    splits = make_sequential_splits(task, min(_N_TEST_BLOCKS, max(n_units, 3)), seed)
    return compute_coverage_p_value(task, splits, _predict_coverages(model, task, splits))


def _predict_coverages(
    model: Any, task: Task, splits: list[Split], progress: Callable[[Iterable], Iterable] = iter
) -> list[np.ndarray]:
    is_large = is_thread_safe(model) and task.table.values.size >= MIN_PARALLEL_CELLS
    n_jobs = get_max_threads() if is_large else 1
    return cross_validate(partial(_predict_coverage, model), task, splits, n_jobs=n_jobs, progress=progress)


def _predict_coverage(model: Any, fold: Fold) -> np.ndarray:
    train = fold.train
    if len(pd.unique(train.target.values[train.row_weights > 0])) < 2:
        return np.zeros(len(fold.test), bool)
    return fit_estimator(clone(model), train).covers(fold.test.table).any(axis=1)
