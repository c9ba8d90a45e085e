"""The streaming study's design: ML-kNN scores each subset by five metrics."""

from dataclasses import replace

import numpy as np

from siftlab.core.dataset import Dataset
from siftlab.core.tags import TargetType
from siftlab.evaluation.design import Design
from siftlab.evaluation.protocols import CROSS_VALIDATION, HOLDOUT
from siftlab.metrics.multilabel import HIGHER_IS_BETTER
from siftlab.model_selection.adapter import SelectionResult
from siftlab.model_selection.evaluators import Evaluator
from siftlab.model_selection.fold import Fold
from siftlab.model_selection.records import RecordKey, Records
from siftlab.model_selection.task import Task
from siftlab.studies.declaration import Settings

# The keys of ADNR's `step_counts_` that are recorded, each as a metric `steps_<key>`.
STEP_NAMES = ("seen", "discarded", "added", "redundancy_checks", "redundancy_changes")

_CURVE_METRICS = ("average_precision", "ranking_loss")
# A curve has every size up to the first constant, and then every multiple of the second.
_MAX_DENSE_CURVE_SIZE = 64
_SPARSE_CURVE_STEP = 16


def build_design(dataset: Dataset, task: Task, settings: Settings, seed: int) -> Design:
    if settings["shuffle"]:  # another arrival order, and other rows on each side of a predefined split
        rng = np.random.default_rng(seed)
        task = replace(task, table=task.table.take_columns(rng.permutation(len(task.table.names))))
        task = task.take_rows(rng.permutation(len(task)))
    evaluator = _StreamingEvaluator.from_name(
        "ML-kNN", list(HIGHER_IS_BETTER), TargetType.MULTILABEL, neighbours=settings["neighbours"]
    )
    evaluator.records_curves = settings["curves"]
    return Design(
        task, {"nested": CROSS_VALIDATION, "holdout": HOLDOUT}, [evaluator], n_train=dataset.n_train
    )


class _StreamingEvaluator(Evaluator):
    records_curves = False

    def record_result(self, records: Records, key: RecordKey, fold: Fold, selection: SelectionResult) -> None:
        size, scores = self.score(fold, selection)
        records.add_scores(key, size, scores | convert_to_mulan_scores(scores, fold.test, fold.train))
        step_counts = {
            name: selection.statistics[name] for name in STEP_NAMES if name in selection.statistics
        }
        records.add_scores(key, size, {f"steps_{name}": count for name, count in step_counts.items()})
        if self.records_curves and selection.indices is not None:
            self._record_curve(records, key, fold, selection.indices)

    def _record_curve(self, records: Records, key: RecordKey, fold: Fold, indices: np.ndarray) -> None:
        for size in range(1, len(indices) + 1):
            if size <= _MAX_DENSE_CURVE_SIZE or size % _SPARSE_CURVE_STEP == 0 or size == len(indices):
                _, scores = self.score(fold, SelectionResult(indices[:size]))
                records.add_scores(key, size, {f"curve_{name}": scores[name] for name in _CURVE_METRICS})


def convert_to_mulan_scores(scores: dict[str, float], test: Task, train: Task) -> dict[str, float]:
    """Return three metrics with unrankable rows counted as in Mulan, or {} if no row lacks a label."""
    labels = test.target.values
    if labels.any(axis=1).all() and train.target.values.any(axis=1).all():
        return {}
    unlabeled_share = np.average(~labels.any(axis=1), weights=test.weights)
    fully_labeled_share = np.average(labels.all(axis=1), weights=test.weights)
    rankable_share = 1 - unlabeled_share - fully_labeled_share
    contributions = {name: np.nan_to_num(value) * rankable_share for name, value in scores.items()}
    return {
        "mulan_ranking_loss": contributions["ranking_loss"],
        "mulan_coverage": contributions["coverage"] + fully_labeled_share * (labels.shape[1] - 1),
        "mulan_one_error": contributions["one_error"] + unlabeled_share,
    }
