"""The subgroup study's design: a rule set is scored by the rows that it covers."""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from siftlab.core.dataset import Dataset
from siftlab.core.target import Target
from siftlab.evaluation.design import Design
from siftlab.evaluation.protocols import CROSS_VALIDATION, RESUBSTITUTION
from siftlab.metrics.rules import compute_rule_quality
from siftlab.model_selection.adapter import SelectionResult, prepare_input
from siftlab.model_selection.evaluators import BaseEvaluator
from siftlab.model_selection.fold import Fold
from siftlab.model_selection.records import RecordKey, Records
from siftlab.model_selection.task import Task
from siftlab.studies.declaration import Settings
from siftlab.studies.subgroups.rule_text import describe_rule
from siftlab.studies.subgroups.targets import COHORT, get_positive_mask, has_measured_loss
from siftlab.subgroups.fssd import FSSD


def build_design(dataset: Dataset, task: Task, settings: Settings, seed: int) -> Design:
    loss_mask = has_measured_loss(dataset.X) if dataset.name == COHORT and task.as_published else None
    return Design(
        replace(task, target=Target.from_values(get_positive_mask(dataset))),
        {"paper": RESUBSTITUTION, "nested": CROSS_VALIDATION},
        [_RuleSetEvaluator(dataset, loss_mask, settings["rules"] == "best first")],
        sizes=[settings["n_features"]],
    )


@dataclass(eq=False)
class _RuleSetEvaluator(BaseEvaluator):
    """Score a rule set, or for a plain selector the rules that FSSD finds on its features.

    With `use_best_prefix`, only the prefix of the rules with the highest training WRAcc counts.
    """

    dataset: Dataset
    loss_mask: np.ndarray | None
    use_best_prefix: bool
    name = ""
    primary_metric = "wracc"

    def score(
        self, fold: Fold, selection: SelectionResult, primary_only: bool = False
    ) -> tuple[int, dict[str, float]]:
        model, prefix_masks = self._apply_rules(fold, selection)
        return len(np.asarray(selection.indices)), self._compute_scores(fold, model, prefix_masks)

    def record_result(self, records: Records, key: RecordKey, fold: Fold, selection: SelectionResult) -> None:
        """A rule's `size`, `positives` and `gain` are those on its training rows."""
        model, prefix_masks = self._apply_rules(fold, selection)
        if model is not None:
            rules = model.subgroups_.assign(
                words=[describe_rule(rule, self.dataset) for rule in model.rules_],
                conditions=[len(rule.conditions) for rule in model.rules_],
                **_compute_roc_rates(prefix_masks[:, 1:], fold.test.target.values == 1),
            )
            records.add_rules(key, rules)
        records.add_scores(
            key, len(np.asarray(selection.indices)), self._compute_scores(fold, model, prefix_masks)
        )

    def _apply_rules(self, fold: Fold, selection: SelectionResult) -> tuple[Any, np.ndarray]:
        """Return the rule set, and each prefix's coverage mask, of shape (n_test, n_rules + 1)."""
        if selection.indices is None:
            raise TypeError("Rules need the table's original features, but the method is a projection.")
        model, rule_masks = selection.estimator, np.zeros((len(fold.test), 0), bool)
        if model is not None:
            rule_masks = model.covers(prepare_input(model, fold.test.table, fold.train))
        elif len(selection.indices):
            model = FSSD().fit(fold.train.table.take_columns(selection.indices), fold.train.target)
            rule_masks = model.covers(fold.test.table.take_columns(selection.indices))
        return model, np.logical_or.accumulate(np.pad(rule_masks, ((0, 0), (1, 0))), axis=1)

    def _compute_scores(self, fold: Fold, model: Any, prefix_masks: np.ndarray) -> dict[str, float]:
        is_positive = fold.test.target.values == 1
        gains = [] if model is None else model.subgroups_["gain"]
        best_prefix_mask = prefix_masks[:, np.cumsum([0, *gains]).round(12).argmax()]
        is_covered = best_prefix_mask if self.use_best_prefix else prefix_masks[:, -1]
        scores = {"optimal": float(model.optimal_)} if hasattr(model, "optimal_") else {}
        scores |= asdict(compute_rule_quality(is_covered, is_positive))
        scores |= _compute_roc_rates(is_covered, is_positive)
        scores["wracc_best_first"] = compute_rule_quality(best_prefix_mask, is_positive).wracc
        if self.loss_mask is not None and is_positive.any():
            has_loss = self.loss_mask[fold.split[1]]
            scores["ppv_paper"] = (is_covered & has_loss).sum() / is_positive.sum()
            scores["ppv"] = compute_rule_quality(is_covered, has_loss).positive_rate
        return {name: value for name, value in scores.items() if pd.notna(value)}


def _compute_roc_rates(is_covered: np.ndarray, is_positive: np.ndarray) -> dict[str, Any]:
    return {
        name: is_covered[mask].sum(axis=0) / max(mask.sum(), 1)
        for name, mask in (("tpr", is_positive), ("fpr", ~is_positive))
    }
