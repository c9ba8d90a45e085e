"""RuleFinder: a few short rules that generalize to new rows."""

import warnings
from dataclasses import replace
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import RegressorTags, Tags, check_random_state
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted
lazy from matplotlib.axes import Axes
lazy from scipy.stats import false_discovery_control
lazy from sklearn.metrics import r2_score

from siftlab.core.encoding import encode_table, to_pandas, validate_table
from siftlab.core.errors import InputError
from siftlab.core.table import MixedTable
from siftlab.core.tags import EstimatorTags, TargetType, accepts_encoded
from siftlab.core.target import Target
from siftlab.core.validation import (
    check_counts,
    check_index_alignment,
    check_limit,
    check_numbers,
    check_size,
)
from siftlab.model_selection.task import Task
from siftlab.subgroups import rule_report
from siftlab.subgroups.base import MAX_ROWS
from siftlab.subgroups.rule import Rule, add_storage_types, compute_coverage_matrix, format_sql_literal
from siftlab.subgroups.rule_discovery import MAX_P_VALUE, DiscoveryResult, RuleDiscovery, SearchInputs
from siftlab.subgroups.rule_encoding import MAX_BINS
from siftlab.subgroups.rule_file import FittedRules, open_rule_file, write_rule_file
from siftlab.subgroups.rule_optimizer import RuleLimits
from siftlab.subgroups.rule_report import DescribedTarget
from siftlab.subgroups.rule_search import SearchSettings
lazy from siftlab.subgroups.rule_display import plot_precision_curve, plot_rule_rates, render_rules_html

MAX_DESCRIBED_CLASSES = 100


class UnmetConstraintWarning(UserWarning):
    """No rule set meets `min_precision` on held-out rows."""


class RuleFinder(ClassifierMixin, BaseEstimator):
    """Find a few short rules for one class, for every class, or for high or low values of a number.

    The rules maximize WRAcc minus a penalty per condition, which an inner cross-validation chooses. They are
    returned only if they beat chance on held-out rows, so there may be none.

    Parameters
    ----------
    k : int, default=5
        The maximum number of rules per class.
    max_conditions : int or None, default=4
        The maximum number of columns in one rule.
    min_size : int, default=1
        The minimum number of training rows that a rule covers.
    positive : object, optional
        The class to describe. The default is `classes_[1]` for two classes, and every class for more.
    low : bool, default=False
        For a numeric target, search for a low mean instead of a high one.
    n_features : int, optional
        Search only this many columns, ranked by `MinRankEnsemble`.
    n_bins : int or None, default=32
        The number of bins per numeric column, at most 255 (None). Bounds are then refined on the raw values.
    budget : float or None, default=1e8
        Scales the work of FSSD's hill climbing, which finds pure interactions. None runs FSSD's exact search
        instead, which can take very long.
    random_state : int, RandomState or None, default=0
        Seeds the inner folds, and the sample that is searched in a table of over 20,000 rows.
    max_coverage : float in (0, 1], optional
        Search for the highest precision (or mean) within this fraction of new rows, for each class.
    min_precision : float, optional
        Search for the widest coverage whose precision on new rows is at least this. For a numeric target it
        bounds the mean, from above if `low`. If no rules meet it, `fit` warns and keeps the most precise.
    cv : int or None, default=5
        The number of inner folds. None runs one search at the largest penalty, with no test and no held-out
        estimates, so it returns rules for noise too.

    Attributes
    ----------
    subgroups_ : DataFrame of shape (n_rules, 12)
        `rule` is an expression for `X.query`, and `conditions` is its number of columns. `size` and
        `positives` count its training rows (for a number, those beyond the mean), `rate` is their weighted
        precision or mean, and `gain` is its increment to the WRAcc. `held_out_rate` estimates the rate on new
        rows, with the 95% interval `held_out_low` to `held_out_high`. `describes` is the class, "high" or
        "low". `optimal` is False and `upper_bound` is NaN.
    summary_ : DataFrame of shape (n_described, 11)
        The union of the rules for each value of `describes`: `base_rate`, `coverage`, `rate`, the three
        held-out columns, `lift` (`held_out_rate / base_rate`), the inner test's `p_value`, the `penalty`, and
        `constraint_met`, which is False if there are no rules or they miss `min_precision`.
    curve_ : DataFrame of shape (n_points, 6)
        Held-out `precision` (`precision_low` to `precision_high`) against `coverage`, for each value of
        `describes`. `is_fitted` marks the point of the fitted rules.
    rules_ : list of Rule
        The rules, as objects.
    wracc_ : float
        The sum of the gains.
    features_ : list of str
        The names of the columns searched.
    n_samples_, target_name_ : int, str or None
        The number of training rows and the name of `y`, which saved rules keep.
    classes_ : ndarray of shape (n_classes,)
        The class labels. Absent for a numeric target, which makes the estimator a regressor.

    See Also
    --------
    FSSD : Exact maximization of WRAcc on the training rows.
    load_rules : Opens saved rules.

    References
    ----------
    Lavrač et al., "Subgroup discovery with CN2-SD", JMLR 5, 2004, for WRAcc. Friedman and Fisher, "Bump
    hunting in high-dimensional data", Statistics and Computing 9, 1999, for peeling and pasting.

    Examples
    --------
    >>> import numpy as np, pandas as pd
    >>> rng = np.random.default_rng(0)
    >>> X = pd.DataFrame({"age": rng.integers(30, 80, 400), "ward": rng.choice(list("ABCD"), 400)})
    >>> rules = RuleFinder().fit(X, (X.age >= 65) & X.ward.isin(["A", "B"]))
    >>> rules.subgroups_["rule"].tolist()
    ["age >= 65 and ward in ['A', 'B']"]
    >>> print(rules.to_sql())
    WHERE ("age" >= 65 AND "ward" IN ('A', 'B'))
    """

    estimator_tags = EstimatorTags(target_types=(TargetType.CLASSIFICATION, TargetType.REGRESSION))

    def __init__(
        self,
        k: int = 5,
        max_conditions: int | None = 4,
        min_size: int = 1,
        positive: Any = None,
        low: bool = False,
        n_features: int | None = None,
        n_bins: int | None = 32,
        budget: float | None = 1e8,
        random_state: Any = 0,
        max_coverage: float | None = None,
        min_precision: float | None = None,
        cv: int | None = 5,
    ) -> None:
        self.k = k
        self.max_conditions = max_conditions
        self.min_size = min_size
        self.positive = positive
        self.low = low
        self.n_features = n_features
        self.n_bins = n_bins
        self.budget = budget
        self.random_state = random_state
        self.max_coverage = max_coverage
        self.min_precision = min_precision
        self.cv = cv

    @accepts_encoded
    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None, times: Any = None) -> Self:
        """Find the rules. Without `groups` and `times`, clusters and a time order are detected from the data.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix of shape (n_samples, n_features_in)
            Numbers, categories and dates, with missing values. A column that equals `groups` or
            `sample_weight` is not searched.
        y : array of shape (n_samples,)
            Class labels or numbers.
        groups : array of shape (n_samples,), optional
            Rows with the same value, such as one patient's, stay on one side of each split.
        sample_weight : array of shape (n_samples,), optional
            Non-negative weights. Only their proportions matter.
        times : array of shape (n_samples,), optional
            Dates or numbers. Rules are then validated on rows later than their training rows.

        Returns
        -------
        self
        """
        settings = self._validate_parameters()
        check_size(type(self).__name__, X, MAX_ROWS)
        check_index_alignment(X, groups=groups, sample_weight=sample_weight, times=times)
        table = validate_table(self, X, y=y)
        target = Target.from_values(y, len(table.values), self._get_target_types(), type(self).__name__)
        task = Task.from_data(table, target, groups, sample_weight, times)
        described_targets = self._list_described_targets(target)
        columns = np.flatnonzero(~_match_columns(table, groups) & ~_match_columns(table, sample_weight))
        if not len(columns):
            raise InputError("X has no column other than groups and sample_weight.")
        results = _find_rules_per_target(task, columns, described_targets, settings)

        rule_records, summary_records, curve_records = [], [], []
        for described, result in zip(described_targets, results):
            result = replace(result, rules=[add_storage_types(rule, X) for rule in result.rules])
            summary = rule_report.build_summary_record(described, result, task)
            rule_records += rule_report.build_rule_records(described, result, task)
            curve_records += rule_report.build_curve_records(described, result, summary)
            summary_records.append(summary)
            if result.rules and not result.constraint_met:
                warnings.warn(self._describe_unmet_constraint(summary), UnmetConstraintWarning, stacklevel=2)
        if len(described_targets) > 1:
            rule_records.sort(key=lambda record: -record["rate"])
        rules = [record["rule"] for record in rule_records]
        labels = [described.label for described in described_targets]
        searched = dict.fromkeys(column for result in results for column in result.searched_columns.tolist())
        is_regression = target.classes is None
        return self._set_fitted(
            FittedRules(
                schema=table.to_schema(),
                searched_names=[table.names[column] for column in searched],
                classes=target.classes,
                default_prediction=rule_report.compute_default_prediction(rules, task, labels),
                probabilities=None
                if is_regression
                else rule_report.estimate_class_probabilities(rule_records, task),
                rule_records=rule_records,
                summary_records=summary_records,
                curve_records=curve_records,
                n_samples=len(task),
                target_name=None if getattr(y, "name", None) is None else str(y.name),
            )
        )

    def covers(self, X: Any) -> np.ndarray:
        """Return a boolean array of shape (n_samples, n_rules).

        A DataFrame needs only the columns that the rules test, in any order. A category that `fit` never saw
        satisfies only a negated condition.
        """
        check_is_fitted(self, "rules_")
        if isinstance(X, MixedTable):
            return compute_coverage_matrix(self.rules_, X)
        X = to_pandas(X)
        schema = self._fitted.schema
        if not isinstance(X, pd.DataFrame) or not self._is_matched_by_name(X):
            return compute_coverage_matrix(self.rules_, validate_table(self, X, reference=schema))
        tested = self.tested_columns()
        column_names = list(map(str, X.columns))
        for name in tested.names:
            if column_names.count(name) != 1:
                raise InputError(
                    f"The rules need exactly one column {name!r}; X has {column_names.count(name)}."
                )
        if not self.rules_ or X.empty:
            return np.zeros((len(X), len(self.rules_)), bool)
        positions = {schema.names.index(name): position for position, name in enumerate(tested.names)}
        table = encode_table(X.iloc[:, [column_names.index(name) for name in tested.names]], reference=tested)
        return compute_coverage_matrix([rule.map_positions(positions) for rule in self.rules_], table)

    def predict(self, X: Any) -> np.ndarray:
        """Return shape (n_samples,): the class, or the mean, of the first rule that covers each row.

        An uncovered row gets the mean, or the most frequent other class, of the uncovered training rows.
        """
        coverage = self.covers(X)
        first_rules = np.column_stack([coverage, np.ones(len(coverage), bool)]).argmax(axis=1)
        default = self._fitted.default_prediction
        if self._is_regressor():
            return np.append(self.subgroups_["rate"], default)[first_rules]
        classes = self.classes_.tolist()
        class_indices = np.array([classes.index(label) for label in (*self.subgroups_["describes"], default)])
        return self.classes_[class_indices[first_rules]]

    @available_if(lambda self: not self._is_regressor())
    def predict_proba(self, X: Any) -> np.ndarray:
        """Return shape (n_samples, n_classes): the class distribution of the most precise covering rule.

        It is corrected for optimism. `predict` flags every covered row, so it can differ from the argmax.
        """
        cells = rule_report.find_best_covering_rules(self.covers(X), self.subgroups_["rate"].to_numpy())
        if self._fitted.probabilities is None:
            raise InputError(
                "These rules were saved in format version 1, which has no probabilities. Refit them."
            )
        return self._fitted.probabilities[cells]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return accuracy, or R² for a numeric target. Prefer balanced accuracy, which `fit` maximizes."""
        if self._is_regressor():
            return r2_score(y, self.predict(X), sample_weight=sample_weight)
        return super().score(X, y, sample_weight)

    def tested_columns(self) -> MixedTable:
        """Return the names, types and known categories of the columns that the rules test, with no rows."""
        positions = {condition.position for rule in self.rules_ for condition in rule.conditions}
        return self._fitted.schema.take_columns(sorted(positions))

    def only(self, described: Any) -> Self:
        """Drop the rules for every class that is not in `described`."""
        return self._set_fitted(
            replace(self._fitted, target_name=self.target_name_).filter_described(described)
        )

    def to_sql(self) -> str:
        """Return SQL for SQLite and DuckDB: a WHERE clause that selects the covered rows.

        If the rules describe several classes, return a CASE expression with the class of the first covering
        rule, or NULL.
        """
        check_is_fitted(self, "rules_")
        if self.subgroups_["describes"].nunique() > 1:
            branches = [
                f"  WHEN {rule.to_sql()} THEN {format_sql_literal(label)}"
                for rule, label in zip(self.rules_, self.subgroups_["describes"])
            ]
            return "\n".join(["CASE", *branches, "END"])
        return "WHERE " + ("\n   OR ".join(f"({rule.to_sql()})" for rule in self.rules_) or "1 = 0")

    def save(self, path: str | PathLike) -> None:
        """Write the rules as JSON, for `load_rules` and `siftlab apply`."""
        check_is_fitted(self, "rules_")
        params = self.get_params()
        if isinstance(self.random_state, np.random.RandomState):
            params["random_state"] = None
        fitted = replace(self._fitted, target_name=self.target_name_)
        write_rule_file(Path(path), fitted, params, hasattr(self, "feature_names_in_"))

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw each rule's held-out rate and its 95% interval onto `ax` or new axes, and return them."""
        check_is_fitted(self, "rules_")
        return plot_rule_rates(self._fitted, ax)

    def plot_curve(self, ax: Axes | None = None) -> Axes:
        """Draw `curve_` onto `ax`, or onto new axes, and return them."""
        check_is_fitted(self, "rules_")
        return plot_precision_curve(self._fitted, ax)

    def _repr_html_(self) -> str | None:
        return self._repr_mimebundle_().get("text/html")

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, str]:
        bundle = super()._repr_mimebundle_(**kwargs)
        return bundle | {"text/html": render_rules_html(self._fitted)} if hasattr(self, "rules_") else bundle

    def _set_fitted(self, fitted: FittedRules) -> Self:
        self._fitted = fitted
        self.__dict__.pop("classes_", None)
        if fitted.classes is not None:
            self.classes_ = fitted.classes
        self.features_ = fitted.searched_names
        self.n_samples_ = fitted.n_samples
        self.target_name_ = fitted.target_name
        self.rules_: list[Rule] = [record["rule"] for record in fitted.rule_records]
        subgroups = rule_report.build_frame(fitted.rule_records, rule_report.RULE_DTYPES)
        subgroups["rule"] = pd.array(list(map(str, self.rules_)), dtype="str")
        self.subgroups_ = subgroups[["rule", *rule_report.RULE_DTYPES, "describes"]]
        self.summary_ = rule_report.build_frame(fitted.summary_records, rule_report.SUMMARY_DTYPES)
        self.curve_ = rule_report.build_frame(fitted.curve_records, rule_report.CURVE_DTYPES)
        self.wracc_ = float(subgroups["gain"].sum())
        return self

    def _is_regressor(self) -> bool:
        return not hasattr(self, "classes_") if hasattr(self, "rules_") else self.low is True

    def _is_matched_by_name(self, X: pd.DataFrame) -> bool:
        """Rules fitted on an array have the names x0, x1, ..., and match a DataFrame by position."""
        names = self._fitted.schema.names
        return hasattr(self, "feature_names_in_") or names != tuple(
            f"x{index}" for index in range(len(names))
        )

    def _validate_parameters(self) -> SearchSettings:
        check_counts(k=self.k, min_size=self.min_size)
        check_counts(max_conditions=self.max_conditions, n_features=self.n_features, optional=True)
        check_counts(n_bins=self.n_bins, cv=self.cv, minimum=2, optional=True)
        if self.budget is not None:
            check_numbers(budget=self.budget, positive=True)
        if self.low and self.positive is not None:
            raise InputError("low is for a numeric target and positive is for a class; set only one of them.")
        if self.max_coverage is not None and not (
            isinstance(self.max_coverage, Real) and 0 < self.max_coverage <= 1
        ):
            raise InputError(f"max_coverage must be a fraction in (0, 1]; got {self.max_coverage!r}.")
        min_precision = self.min_precision
        if min_precision is not None:
            if not (isinstance(min_precision, Real) and np.isfinite(min_precision)):
                raise InputError(f"min_precision must be a finite number; got {min_precision!r}.")
            min_precision = -min_precision if self.low else min_precision
        return SearchSettings(
            limits=RuleLimits(int(self.k), int(self.max_conditions or 2**31), self.min_size, self.budget),
            n_bins=self.n_bins or MAX_BINS,
            n_features=self.n_features,
            n_folds=self.cv,
            max_coverage=self.max_coverage,
            min_precision=min_precision,
            seed=int(check_random_state(self.random_state).randint(2**31 - 1)),
        )

    def _get_target_types(self) -> tuple[TargetType, ...]:
        if self.low:
            return (TargetType.REGRESSION,)
        return self.estimator_tags.target_types if self.positive is None else (TargetType.CLASSIFICATION,)

    def _list_described_targets(self, target: Target) -> list[DescribedTarget]:
        if target.classes is None:
            if self.low:
                return [DescribedTarget("low", replace(target, values=-target.values), sign=-1)]
            return [DescribedTarget("high", target)]
        classes = target.classes.tolist()
        if self.low:
            raise InputError("low=True requires a numeric target, but y contains classes.")
        if len(classes) < 2:
            raise InputError(f"y contains one class ({classes[0]}); RuleFinder requires at least 2.")
        if self.positive is not None and self.positive not in classes:
            raise InputError(
                f"positive={self.positive!r} is not a class of y; expected one of {classes[:20]}."
            )
        if self.min_precision is not None and not 0 < self.min_precision <= 1:
            raise InputError(
                f"min_precision must be a fraction in (0, 1] for a class; got {self.min_precision!r}."
            )
        if self.positive is not None:
            class_indices = [classes.index(self.positive)]
        else:
            class_indices = [1] if len(classes) == 2 else list(range(len(classes)))
        check_limit("With positive=None, RuleFinder", len(class_indices), MAX_DESCRIBED_CLASSES, "classes")
        return [
            DescribedTarget(
                classes[index],
                Target((target.values == index).astype(int), TargetType.CLASSIFICATION, np.arange(2)),
            )
            for index in class_indices
        ]

    def _describe_unmet_constraint(self, summary: rule_report.Record) -> str:
        rate = summary["rate"] if self.cv is None else summary["held_out_rate"]
        return (
            f"No rules for {summary['describes']!r} meet min_precision={self.min_precision:g} with "
            f"confidence. The most precise reach {rate:.3g} at a coverage of {summary['coverage']:.1%}."
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.sparse = True
        if self._is_regressor():
            tags.estimator_type = "regressor"
            tags.classifier_tags = None
            tags.regressor_tags = RegressorTags()
        return tags


def load_rules(path: str | PathLike) -> RuleFinder:
    """Open the rules that `RuleFinder.save` or `siftlab subgroups --save` wrote.

    Parameters
    ----------
    path : str or Path
        The JSON file.

    Returns
    -------
    RuleFinder
        A fitted estimator.

    Examples
    --------
    >>> import numpy as np, tempfile
    >>> X = np.random.default_rng(0).random((100, 1))
    >>> with tempfile.TemporaryDirectory() as directory:
    ...     RuleFinder().fit(X, X[:, 0] >= 0.6).save(f"{directory}/rules.json")
    ...     load_rules(f"{directory}/rules.json").predict([[0.2], [0.7]]).tolist()
    [False, True]
    """
    with open_rule_file(Path(path)) as (fitted, params, has_feature_names):
        model = RuleFinder(**params)
        model.n_features_in_ = len(fitted.schema.names)
        if has_feature_names:
            model.feature_names_in_ = np.array(fitted.schema.names, object)
        return model._set_fitted(fitted)


def _find_rules_per_target(
    task: Task, columns: np.ndarray, described_targets: list[DescribedTarget], settings: SearchSettings
) -> list[DiscoveryResult]:
    """Search `columns` and the rows of non-zero weight. Several classes share one false discovery rate."""
    rows = np.flatnonzero(task.row_weights)
    if len(columns) < len(task.table.names):
        task = replace(task, table=task.table.take_columns(columns))
    inputs = SearchInputs(task if len(rows) == len(task) else task.take_rows(rows), settings)
    results = [
        RuleDiscovery(inputs, described.target.take_rows(rows)).find_rules()
        for described in described_targets
    ]
    p_values = [result.p_value for result in results]
    if settings.n_folds is not None and len(results) > 1:
        p_values = false_discovery_control(p_values).tolist()
    adjusted = []
    for result, p_value in zip(results, p_values):
        if p_value > MAX_P_VALUE:
            result = DiscoveryResult(result.searched_columns, p_value, result.penalty)
        rules = [rule.map_positions(columns) for rule in result.rules]
        adjusted.append(
            replace(result, rules=rules, p_value=p_value, searched_columns=columns[result.searched_columns])
        )
    return adjusted


def _match_columns(table: MixedTable, row_values: Any) -> np.ndarray:
    """Return which columns of `table` have the name or the values of `row_values`."""
    if row_values is None:
        return np.zeros(len(table.names), bool)
    encoded = encode_table(pd.DataFrame({"values": np.asarray(row_values)})).values[:, 0]
    has_equal_values = [
        np.array_equal(column[:100], encoded[:100], equal_nan=True)
        and np.array_equal(column, encoded, equal_nan=True)
        for column in table.values.T
    ]
    return np.array(has_equal_values) | [name == getattr(row_values, "name", None) for name in table.names]
