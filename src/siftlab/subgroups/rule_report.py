"""The fitted tables of a RuleFinder: a row per rule, a row per described target, and the curve."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from siftlab.core.target import Target
from siftlab.metrics.rules import compute_rule_quality
from siftlab.model_selection.inference import Estimate
from siftlab.model_selection.task import Task
from siftlab.subgroups.rule import Rule, compute_coverage_matrix
from siftlab.subgroups.rule_discovery import DiscoveryResult

type Record = dict[str, Any]

_SMOOTHING_ROWS = 5

_HELD_OUT_DTYPES = {"held_out_rate": float, "held_out_low": float, "held_out_high": float}
RULE_DTYPES = {
    "size": int,
    "positives": int,
    "gain": float,
    "optimal": bool,
    "upper_bound": float,
    "conditions": int,
    "rate": float,
    **_HELD_OUT_DTYPES,
}
SUMMARY_DTYPES = {
    "base_rate": float,
    "coverage": float,
    "rate": float,
    **_HELD_OUT_DTYPES,
    "lift": float,
    "p_value": float,
    "penalty": float,
    "constraint_met": bool,
}
CURVE_DTYPES = {
    "coverage": float,
    "precision": float,
    "precision_low": float,
    "precision_high": float,
    "is_fitted": bool,
}


class DescribedTarget(NamedTuple):
    """A class, "high" or "low", with a target that is high where it holds. `sign` restores y's units."""

    label: Any
    target: Target
    sign: int = 1


def build_rule_records(described: DescribedTarget, result: DiscoveryResult, task: Task) -> list[Record]:
    """Return the rows of `subgroups_`, with a Rule in place of each query."""
    y = described.target.values
    is_above_mean = y > np.average(y, weights=task.weights)
    is_uncovered = np.ones(len(task), bool)
    records = []
    for rule, estimate in zip(result.rules, result.rule_estimates):
        is_covered = rule.covers(task.table)
        records.append(
            {
                "rule": rule,
                "describes": described.label,
                "size": is_covered.sum(),
                "positives": (is_covered & is_above_mean).sum(),
                "gain": compute_rule_quality(is_covered & is_uncovered, y, task.weights).wracc,
                "optimal": False,
                "upper_bound": np.nan,
                "conditions": len(rule.conditions),
                "rate": described.sign * compute_rule_quality(is_covered, y, task.weights).positive_rate,
                **dict(zip(_HELD_OUT_DTYPES, _apply_sign(estimate, described.sign))),
            }
        )
        is_uncovered &= ~is_covered
    return records


def build_summary_record(described: DescribedTarget, result: DiscoveryResult, task: Task) -> Record:
    y = described.sign * described.target.values
    quality = compute_rule_quality(
        compute_coverage_matrix(result.rules, task.table).any(axis=1), y, task.weights
    )
    base_rate = float(np.average(y, weights=task.weights))
    estimate = _apply_sign(result.union_estimate, described.sign)
    return {
        "describes": described.label,
        "base_rate": base_rate,
        "coverage": quality.coverage,
        "rate": quality.positive_rate,
        **dict(zip(_HELD_OUT_DTYPES, estimate)),
        "lift": estimate.value / base_rate if base_rate else np.nan,
        "p_value": result.p_value,
        "penalty": result.penalty,
        "constraint_met": result.constraint_met,
    }


def build_curve_records(described: DescribedTarget, result: DiscoveryResult, summary: Record) -> list[Record]:
    """Return the points in order of coverage, including that of the fitted rules and that of all rows."""
    if np.isnan(summary["held_out_rate"]):
        return []
    points: list[tuple[Any, ...]] = [
        (point.coverage, *_apply_sign(point.precision, described.sign), False) for point in result.curve
    ]
    points.append((summary["coverage"], *(summary[name] for name in _HELD_OUT_DTYPES), True))
    points.append((1.0, *[summary["base_rate"]] * 3, False))
    return [{"describes": described.label, **dict(zip(CURVE_DTYPES, point))} for point in sorted(points)]


def build_frame(records: list[Record], dtypes: dict[str, Any]) -> pd.DataFrame:
    """Return a frame with the column `describes`, and one for each entry of `dtypes`."""
    columns = {name: np.array([record[name] for record in records], dtype) for name, dtype in dtypes.items()}
    return pd.DataFrame({"describes": [record["describes"] for record in records], **columns})


def compute_default_prediction(rules: list[Rule], task: Task, described_labels: list[Any]) -> Any:
    """Return the mean or the most frequent class of the uncovered rows, except a sole described class."""
    weights = task.row_weights * ~compute_coverage_matrix(rules, task.table).any(axis=1)
    if not weights.any():
        weights = task.row_weights
    if task.target.classes is None:
        return float(np.average(task.target.values, weights=weights))
    classes = task.target.classes.tolist()
    class_weights = np.bincount(task.target.values, weights, len(classes))
    if len(described_labels) == 1:
        class_weights[classes.index(described_labels[0])] = -1
    return classes[class_weights.argmax()]


def find_best_covering_rules(coverage: np.ndarray, rates: np.ndarray) -> np.ndarray:
    """Return the index of each row's covering rule of highest rate, or n_rules for an uncovered row."""
    order = np.append(np.argsort(-rates, kind="stable"), len(rates))
    return order[np.column_stack([coverage, np.ones(len(coverage), bool)])[:, order].argmax(axis=1)]


def estimate_class_probabilities(records: list[Record], task: Task) -> np.ndarray:
    """Return shape (n_rules + 1, n_classes): the class distribution for each of `find_best_covering_rules`.

    Training counts are corrected by each rule's optimism. They are smoothed toward the distribution in all
    the rows that the rule covers, and by one row toward the class prior.
    """
    classes = np.asarray(task.target.classes).tolist()
    coverage = compute_coverage_matrix([record["rule"] for record in records], task.table)
    cells = find_best_covering_rules(coverage, np.array([record["rate"] for record in records]))
    counts = np.zeros((len(records) + 1, len(classes)))
    weights = task.row_weights / task.row_weights.mean()
    np.add.at(counts, (cells, task.target.values), weights)
    prior = counts.sum(axis=0) / counts.sum()
    for cell_counts, record in zip(counts, records):
        class_index = classes.index(record["describes"])
        optimism = np.nan_to_num(record["rate"] - record["held_out_rate"])
        n_moved = np.clip(optimism * cell_counts.sum(), 0, cell_counts[class_index])
        other_prior = np.where(np.arange(len(classes)) == class_index, 0, prior)
        transfer = n_moved * other_prior / (other_prior.sum() or 1)
        transfer[class_index] = -n_moved
        cell_counts += transfer
        counts[-1] -= transfer  # the totals of the classes are unchanged
    counts = counts.clip(0) + prior
    for cell_counts, is_covered in zip(counts, coverage.T):
        rule_counts = np.bincount(task.target.values, weights * is_covered, len(classes))
        cell_counts += _SMOOTHING_ROWS * rule_counts / rule_counts.sum()
    return counts / counts.sum(axis=1, keepdims=True)


def _apply_sign(estimate: Estimate, sign: int) -> Estimate:
    return estimate if sign > 0 else Estimate(-estimate.value, -estimate.high, -estimate.low)
