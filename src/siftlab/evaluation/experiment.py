"""One method on one task, under every protocol, round and fold."""

import json
from collections import defaultdict
from collections.abc import Iterator, MutableMapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from siftlab.evaluation.design import Design
from siftlab.evaluation.method import Method
from siftlab.evaluation.method_search import MethodSearch, Outcome, TrainingSet
from siftlab.model_selection.adapter import is_randomized
from siftlab.model_selection.cross_validation import cross_validate
from siftlab.model_selection.evaluators import BaseEvaluator
from siftlab.model_selection.fold import Fold
from siftlab.model_selection.grid_search import GridScores
from siftlab.model_selection.records import ALL_ROWS, KEYS, RecordKey, Records

type GridHistory = dict[tuple[int, BaseEvaluator], list[GridScores]]  # by seed and evaluator


@dataclass(frozen=True)
class Experiment:
    """`reference_scores` are the scores of the method that `size_from` names; `cache` outlives the run."""

    design: Design
    dataset: str
    method: Method
    n_folds: int
    seed: int
    reference_scores: pd.DataFrame | None = None
    cache: MutableMapping[Any, Any] = field(default_factory=dict)

    def run(self, protocols: Sequence[str]) -> Records:
        records = Records()
        for evaluator in self.design.evaluators:
            evaluator.cache = self.cache
        for protocol in protocols:
            history: GridHistory = defaultdict(list)
            for split_seed in range(self.seed, self.seed + self.design.rounds):
                self._run_round(records, history, protocol, split_seed)
            for (seed, evaluator), grid_scores in history.items():
                self._record_grid(records, protocol, seed, evaluator, grid_scores)
        return records

    def _run_round(self, records: Records, history: GridHistory, protocol_name: str, split_seed: int) -> None:
        task = self.design.task
        protocol = self.design.protocols[protocol_name]
        splits = protocol.make_splits(task, self.n_folds, self.design.n_train, split_seed)
        iter_outcomes = partial(self._iter_outcomes, records, history)

        def record_outcome(key: RecordKey, outcome: Outcome, fold: Fold) -> None:
            fold_index = fold.index if protocol.has_test_rows else ALL_ROWS
            outcome.evaluator.record_result(records, key | {"fold": fold_index}, fold, outcome.selection)

        def select_and_record(fold: Fold) -> None:
            for key, outcome in iter_outcomes(TrainingSet(fold.train, protocol_name, split_seed, fold.index)):
                record_outcome(key, outcome, fold)

        if protocol.is_optimistic:
            for key, outcome in iter_outcomes(TrainingSet(task, protocol_name, split_seed, ALL_ROWS, splits)):
                cross_validate(partial(record_outcome, key, outcome), task, splits, leaky=True)
        else:
            cross_validate(select_and_record, task, splits)

    def _iter_outcomes(
        self, records: Records, history: GridHistory, training_set: TrainingSet
    ) -> Iterator[tuple[RecordKey, Outcome]]:
        """Select with each of the method's seeds, and record the selections and the timings."""
        # Repeating a deterministic method would only understate its variance.
        repeats = self.method.repeats if is_randomized(self.method.build_estimator(self.seed)) else 1
        for repeat in range(repeats):
            seed = training_set.split_seed + repeat * self.design.rounds
            make_key = partial(self._make_key, training_set.protocol, training_set.fold_index, seed)
            search = MethodSearch(self.design, self.method, training_set, seed, self.cache)
            for outcome in search.iter_outcomes(self.reference_scores):
                key = make_key(outcome.evaluator.name, outcome.params)
                if outcome.selection.indices is not None:
                    names = training_set.task.table.names
                    records.add_selection(key, [names[index] for index in outcome.selection.indices])
                if outcome.grid_scores is not None:
                    history[seed, outcome.evaluator].append(outcome.grid_scores)
                yield key, outcome
            records.timings.append(make_key() | {"seconds": round(search.fits.fit_seconds, 4)})

    def _make_key(
        self, protocol: str, fold_index: int, seed: int, evaluator_name: str = "", params: Any = None
    ) -> RecordKey:
        params_text = json.dumps(params) if params else ""
        values = [self.dataset, self.method.name, params_text, protocol, evaluator_name, seed, fold_index]
        return dict(zip(KEYS, values))

    def _record_grid(
        self, records: Records, protocol: str, seed: int, evaluator: BaseEvaluator, history: list[GridScores]
    ) -> None:
        """Record each grid point's mean score and size over all folds of the grid searches."""
        mean_scores = np.concatenate([scores.score for scores in history]).mean(axis=0)
        mean_sizes = np.concatenate([scores.size for scores in history]).mean(axis=0)
        for point, score, size in zip(self.method.list_grid_points(), mean_scores, mean_sizes):
            key = self._make_key(protocol, ALL_ROWS, seed, evaluator.name, point)
            records.add_scores(
                key, round(size), {f"grid_{evaluator.primary_metric}": score, "grid_size": size}
            )
