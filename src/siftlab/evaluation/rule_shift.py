"""Fitted rules on new rows: their coverage and rates, and whether those differ from the estimates."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from siftlab.core.categories import format_category
from siftlab.core.encoding import encode_table
from siftlab.core.errors import InputError
from siftlab.core.tags import TargetType
from siftlab.core.target import Target
from siftlab.core.validation import check_index_alignment
from siftlab.evaluation.rule_summary import choose_rate_format
from siftlab.model_selection.dependence.clusters import encode_clusters
from siftlab.model_selection.inference import Estimate, compute_wilson_interval, estimate_mean
from siftlab.model_selection.task import Task
from siftlab.reporting.formats import PERCENT
from siftlab.reporting.renderers import render_text
from siftlab.reporting.table import Table
from siftlab.subgroups.finder import RuleFinder

_MARGIN_FACTOR = 1.31  # widens a 95% margin to 99%, as each rule is compared twice
_NO_ESTIMATE = Estimate(np.nan, np.nan, np.nan)


@dataclass(frozen=True, repr=False)
class RuleShift:
    """`rules` has a row for each rule, and `unions` one for each class. Without y, rates are NaN."""

    model: RuleFinder
    rules: pd.DataFrame
    unions: pd.DataFrame

    @property
    def shifted(self) -> bool:
        return bool((self.rules.coverage_shifted | self.rules.rate_shifted).any())

    @property
    def conclusion(self) -> str:
        format_rate = choose_rate_format(self.model).format_number
        rate_name = "rate" if hasattr(self.model, "classes_") else "mean"
        sentences = []
        for union in self.unions.dropna().itertuples():
            subject = f"The {rate_name} of {union.describes}" if len(self.unions) > 1 else f"The {rate_name}"
            is_reversed = (union.inside < union.outside) != self.model.low
            sentences.append(
                f"{subject} is {format_rate(union.inside)} inside the rules and {format_rate(union.outside)} "
                f"outside{', which is the reverse of the training rows' * is_reversed}."
            )
        changes = []
        for rule in self.rules.itertuples():
            if rule.coverage_shifted:
                changes.append(
                    f"rule {rule.Index} covers {rule.coverage:.1%}, not {rule.expected_coverage:.1%}"
                )
            if rule.rate_shifted:
                changes.append(
                    f"rule {rule.Index} has a {rate_name} of {format_rate(rule.rate)}, "
                    f"not {format_rate(rule.expected_rate)}"
                )
        if changes:
            sentences.append(f"These rows have shifted beyond the rules' intervals: {'; '.join(changes)}.")
        elif self.rules.rate.notna().any():
            sentences.append("No rule has shifted beyond its intervals.")
        return " ".join(sentences)

    @property
    def table(self) -> Table:
        rate_name = "rate" if hasattr(self.model, "classes_") else "mean"
        observed_name, expected_name = f"{rate_name} (95% interval)", f"expected {rate_name}"
        names = {"coverage": "coverage", "expected_coverage": "expected coverage"}
        if self.rules.rate.notna().any():
            names |= {"rate": observed_name, "expected_rate": expected_name}
        formats = dict.fromkeys([observed_name, expected_name], choose_rate_format(self.model))
        return Table(
            "shift",
            "Each rule on the new rows",
            self.rules[[*names, "rule"]].rename(columns=names),
            formats | {"coverage": PERCENT, "expected coverage": PERCENT},
            lower=self.rules.rate_low.to_frame(observed_name),
            upper=self.rules.rate_high.to_frame(observed_name),
            key_column="rule",
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "shifted": self.shifted,
            "rules": self.rules.to_dict("records"),
            "unions": self.unions.to_dict("records"),
        }

    def __repr__(self) -> str:
        return f"{self.conclusion}\n\n{render_text(self.table)}"


def measure_rule_shift(
    model: RuleFinder, X: Any, y: Any = None, weights: Any = None, groups: Any = None
) -> RuleShift:
    """Rows with a missing `y` count toward the coverage only."""
    check_index_alignment(X, y=y)
    coverage = model.covers(X)
    if y is not None and len(y) != len(coverage):
        raise InputError(f"X has {len(coverage)} rows but y has {len(y)}.")
    labels = model.subgroups_.describes
    tasks = {label: _make_outcome_task(model, y, label, weights, groups) for label in labels if y is not None}

    def estimate_rate(label: Any, is_covered: np.ndarray) -> Estimate:
        if label not in tasks:
            return _NO_ESTIMATE
        is_covered = is_covered & (tasks[label].row_weights > 0)
        return estimate_mean(is_covered, tasks[label]) if is_covered.any() else _NO_ESTIMATE

    records = []
    for rule, row, is_covered in zip(model.rules_, model.subgroups_.itertuples(), coverage.T):
        new_coverage = compute_wilson_interval(is_covered.mean(), len(is_covered))
        n_train = model.n_samples_
        expected_coverage = compute_wilson_interval(row.size / n_train, n_train) if n_train else _NO_ESTIMATE
        rate = estimate_rate(row.describes, is_covered)
        records.append(
            (
                rule.words(),
                new_coverage.value,
                expected_coverage.value,
                _has_shifted(new_coverage, expected_coverage),
                *rate,
                row.held_out_rate,
                _has_shifted(rate, Estimate(row.held_out_rate, row.held_out_low, row.held_out_high)),
            )
        )
    columns = ["rule", "coverage", "expected_coverage", "coverage_shifted"]
    columns += ["rate", "rate_low", "rate_high", "expected_rate", "rate_shifted"]
    unions = []
    for label in labels.unique().tolist():
        is_covered = coverage[:, (labels == label).to_numpy()].any(axis=1)
        unions.append(
            (label, estimate_rate(label, is_covered).value, estimate_rate(label, ~is_covered).value)
        )
    return RuleShift(
        model,
        pd.DataFrame(records, pd.RangeIndex(1, len(records) + 1, name="#"), columns),
        pd.DataFrame(unions, columns=["describes", "inside", "outside"]),
    )


def _make_outcome_task(model: RuleFinder, y: Any, label: Any, weights: Any, groups: Any) -> Task:
    """Return a task without features, in which a row with a missing outcome has weight 0."""
    outcomes = pd.Series(np.asarray(y, object))
    weights = outcomes.notna().to_numpy() * (
        1.0 if weights is None else np.nan_to_num(np.asarray(weights, float))
    )
    if hasattr(model, "classes_"):
        texts = outcomes.dropna().map(format_category)
        if len(texts) and not texts.isin(list(map(format_category, model.classes_.tolist()))).any():
            raise InputError(
                f"The target holds {texts.iloc[0]!r}, and none of the classes {model.classes_.tolist()}."
            )
        is_described = (texts == format_category(label)).reindex(outcomes.index, fill_value=False)
        target = Target(is_described.to_numpy(int), TargetType.CLASSIFICATION)
    else:
        target = Target(outcomes.astype(float).fillna(0).to_numpy(), TargetType.REGRESSION)
    group_ids = None if groups is None else encode_clusters(np.asarray(groups))
    return Task(encode_table(np.zeros((len(target), 1))), target, group_ids, weights)


def _has_shifted(observed: Estimate, expected: Estimate) -> bool:
    """Compare the difference with its margin by Newcombe's method, which combines the two intervals."""
    lower, upper = sorted([observed, expected])
    margin = np.hypot(lower.high - lower.value, upper.value - upper.low)
    return bool(abs(upper.value - lower.value) > _MARGIN_FACTOR * margin)
