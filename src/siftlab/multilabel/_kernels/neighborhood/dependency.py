"""The neighborhood dependency of the labels on a changing selection of columns."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from siftlab.multilabel._kernels.neighborhood.columns import StandardizedColumn
from siftlab.multilabel._kernels.neighborhood.index import NeighborIndex
from siftlab.multilabel._kernels.neighborhood.labels import PackedLabels
from siftlab.multilabel._kernels.neighborhood.rules import NEIGHBORHOOD_DTYPE, NeighborhoodRule
from siftlab.multilabel._kernels.neighborhood.search import NeighborhoodSearch
from siftlab.multilabel._kernels.neighborhood.single_column import compute_label_dependencies


@dataclass(frozen=True)
class DependencyResult:
    """A selection of columns, its dependency, and each row's neighborhood."""

    dependency: float
    columns: tuple[StandardizedColumn, ...]
    neighborhoods: np.ndarray


class DependencyEngine:
    """Holds the `current` selection, and evaluates the addition or removal of one column."""

    def __init__(
        self, Y: np.ndarray, rule: NeighborhoodRule, current: DependencyResult | None = None
    ) -> None:
        self._labels = PackedLabels.from_matrix(Y, rule.is_strict)
        self._rule = rule
        self._positive_counts = Y.sum(axis=0, dtype=np.int64)
        self._empty_result = DependencyResult(0.0, (), np.zeros(len(Y), NEIGHBORHOOD_DTYPE))
        self.current = current or self._empty_result

    def __reduce__(self) -> tuple[type, tuple]:
        """Pickle without the index, which is rebuilt on demand."""
        return type(self), (self._labels.matrix, self._rule, self.current)

    def evaluate_alone(self, column: StandardizedColumn, threshold: float = np.inf) -> np.ndarray:
        """Return each label's dependency on `column` alone, or lower bounds with a mean over `threshold`."""
        return compute_label_dependencies(column, self._labels, self._positive_counts, self._rule, threshold)

    def evaluate_addition(self, column: StandardizedColumn) -> DependencyResult:
        return self._evaluate_change((*self.current.columns, column), column, removed_index=-1)

    def evaluate_removal(self, index: int) -> DependencyResult:
        columns = self.current.columns
        return self._evaluate_change(columns[:index] + columns[index + 1 :], columns[index], index)

    def accept_addition(self, result: DependencyResult) -> None:
        """Make a result of `evaluate_addition` current, updating the index incrementally."""
        self._index.add_column(result.columns[-1])
        self.current = result

    def restore_result(self, result: DependencyResult) -> None:
        """Make any result current."""
        self._index.set_columns(result.columns)
        self.current = result

    def clear_selection(self) -> None:
        self.restore_result(self._empty_result)

    def release_index(self) -> None:
        """Free the cached distances and neighbor lists. The next evaluation rebuilds them."""
        vars(self).pop("_index", None)

    @cached_property
    def _index(self) -> NeighborIndex:
        return NeighborIndex(self._labels, self._rule, self.current.columns)

    def _evaluate_change(
        self, columns: tuple[StandardizedColumn, ...], column: StandardizedColumn, removed_index: int
    ) -> DependencyResult:
        neighborhoods = NeighborhoodSearch(
            self._index, column, removed_index, self.current.neighborhoods
        ).run()
        n_labels = self._labels.matrix.shape[1]
        agreement_rates = neighborhoods["n_agreements"] / (neighborhoods["size"] * n_labels)
        return DependencyResult(float(agreement_rates.mean()), columns, neighborhoods)
