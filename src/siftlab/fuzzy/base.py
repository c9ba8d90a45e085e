"""The greedy forward search and the base class of the fuzzy-rough selectors."""

import copy
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from siftlab.core.encoding import encode_table, validate_table
from siftlab.core.errors import InputError
from siftlab.core.selector import BaseSelector
from siftlab.core.table import MixedTable
from siftlab.core.tags import EstimatorTags, accepts_encoded
from siftlab.core.validation import check_index_alignment, check_size, encode_classes
from siftlab.fuzzy._kernels.blocks import PairBlocks
from siftlab.fuzzy._kernels.sorted_table import MAX_ROWS, TIE_TOLERANCE, ClassSortedTable


class Reduct(NamedTuple):
    """A search result: the selected features, the initial ones, and the criterion at each step."""

    selected: list[int]
    core: list[int]
    path: list[float]


def select_greedily(
    pairs: PairBlocks[Any],
    score_candidates: Callable[[], np.ndarray],
    initial_score: float = 0.0,
    target_score: float = np.inf,
    min_gain: float = -np.inf,
) -> Reduct:
    """Add the best feature to `pairs` until the score reaches `target_score` or gains at most `min_gain`.

    `score_candidates` returns the score with each feature added. Ties go to the lower index.
    """
    core = list(pairs.selected)
    path = [initial_score]
    while len(pairs.selected) < pairs.n_features and path[-1] < target_score:
        gains = score_candidates()[: pairs.n_features] - path[-1]
        gains[pairs.selected] = -np.inf
        best_feature = int((gains >= gains.max() - TIE_TOLERANCE).argmax())
        if gains[best_feature] <= min_gain:
            break
        pairs.add_feature(best_feature)
        path.append(path[-1] + gains[best_feature])
    return Reduct(list(pairs.selected), core, path)


class BaseFuzzySelector(BaseSelector):
    """A selector for one class column and numeric or nominal features.

    A subclass implements `_find_reduct`, or `_find_reducts` if grid points can share work.
    """

    estimator_tags = EstimatorTags()

    @accepts_encoded
    def fit(self, X: Any, y: Any) -> Self:
        """Select features of X, of shape (n_samples, n_features), for the classes y, of shape (n_samples,).

        Missing values are imputed with the most frequent value, and numeric columns are scaled to [0, 1].
        In a DataFrame, categorical, text and boolean columns are nominal.
        """
        check_size(type(self).__name__, X, MAX_ROWS)
        table = self._sort_by_class(validate_table(self, X, y=y), y)
        [reduct] = self._find_reducts(table, [self])
        self.selected_ = np.array(reduct.selected, int)
        self.core_ = np.array(reduct.core, int)
        self.path_ = np.array(reduct.path)
        if not reduct.selected:
            reason = (
                "no feature separates the classes with these parameters"
                if table.n_cross_pairs
                else "y has one class"
            )
            warnings.warn(f"{type(self).__name__} selected nothing: {reason}.", stacklevel=2)
        return self

    def select_grid(self, X: Any, y: Any, points: Iterable[Mapping[str, Any]]) -> list[np.ndarray]:
        """Return the `selected_` that `fit` would give with each dict of parameters, sharing work among them.

        The estimator is not modified.
        """
        check_size(type(self).__name__, X, MAX_ROWS)
        check_index_alignment(X, y=y)
        table = self._sort_by_class(encode_table(X), y)
        parameter_names = self.get_params().keys()
        estimators = []
        for point in points:
            if unknown_names := point.keys() - parameter_names:
                raise InputError(f"{type(self).__name__} has no parameter {min(unknown_names)!r}.")
            estimator = copy.copy(self)
            estimator.__dict__.update(point)  # set_params would inspect the signature for every point
            estimators.append(estimator)
        return [np.array(reduct.selected, int) for reduct in self._find_reducts(table, estimators)]

    def _sort_by_class(self, table: MixedTable, y: Any) -> ClassSortedTable:
        _, class_codes = encode_classes(type(self).__name__, y, len(table.values))
        return ClassSortedTable.from_table(table, class_codes)

    @classmethod
    def _find_reducts(cls, table: ClassSortedTable, estimators: Sequence[Self]) -> list[Reduct]:
        return [estimator._find_reduct(table) for estimator in estimators]

    def _find_reduct(self, table: ClassSortedTable) -> Reduct:
        raise NotImplementedError
