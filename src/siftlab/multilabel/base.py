"""The base class and input preparation of the batch methods that work on a numeric feature matrix."""

from abc import abstractmethod
from typing import Any, override

import numpy as np

from siftlab.core.embedding import Embedding
from siftlab.core.labels import to_label_matrix
from siftlab.core.preprocessing import impute_missing
from siftlab.core.selector import BaseRanker
from siftlab.core.table import MixedTable
from siftlab.core.tags import EstimatorTags, TargetType
from siftlab.core.target import Target
from siftlab.core.validation import check_limit, check_min_rows

MAX_ROWS = 200_000
MAX_COLUMNS = 5_000
_TIE_TOLERANCE = 1e-11  # relative to the largest score


def prepare_training_data(
    estimator_name: str, table: MixedTable, y: Any, max_columns: int = MAX_COLUMNS
) -> tuple[Embedding, np.ndarray, np.ndarray]:
    """Return the fitted one-hot embedding, the embedded features, and the labels as a 0/1 float matrix.

    The features may be the caller's own array, and must not be modified.
    """
    Y = to_label_matrix(y, len(table.values))
    check_min_rows(estimator_name, len(Y), 2)
    table = impute_missing(table)
    embedding = Embedding.from_table(table, estimator_name)
    check_limit(estimator_name, len(embedding.column_indices), max_columns, "columns and categories")
    return embedding, embedding.transform(table), Y.astype(float)


def get_raw_target(target: Target) -> np.ndarray:
    """Return the label matrix, or the class labels as the caller passed them."""
    return target.values if target.classes is None else target.classes[target.values]


def normalize_rows(matrix: np.ndarray) -> np.ndarray:
    """Scale each vector along the last axis to unit length. A zero vector stays zero."""
    norms = np.sqrt(np.einsum("...j,...j->...", matrix, matrix))
    return matrix / np.where(norms > 0, norms, 1)[..., None]


class BaseMultilabelRanker(BaseRanker):
    """Select the `n_features` columns with the highest `scores_`. Ties go to the lower index.

    X is not scaled. Missing values are imputed with the most frequent value. A nominal column is one-hot
    encoded and has the score of its best category. Constant columns rank last.
    """

    estimator_tags = EstimatorTags(
        (TargetType.MULTILABEL, TargetType.CLASSIFICATION), requires_scaling=True, nested_subsets=True
    )
    _max_rows = MAX_ROWS
    _max_columns = MAX_COLUMNS

    @override
    def _score_columns(self, table: MixedTable, target: Target) -> np.ndarray:
        self._check_params()
        embedding, X, Y = prepare_training_data(
            type(self).__name__, table, get_raw_target(target), self._max_columns
        )
        scores = np.full(len(table.names), -np.inf)
        if X.size:
            np.maximum.at(scores, embedding.column_indices, self._compute_scores(X, Y))
        return scores

    @override
    def _rank_columns(self, table: MixedTable) -> np.ndarray:
        """Near-equal scores tie: duplicate columns differ by rounding, which depends on the processor."""
        order = np.argsort(-self.scores_, kind="stable")
        sorted_scores = self.scores_[order]
        tolerance = _TIE_TOLERANCE * np.abs(self.scores_[np.isfinite(self.scores_)]).max(initial=0)
        tie_groups = np.append(0, np.cumsum(sorted_scores[1:] < sorted_scores[:-1] - tolerance))
        return order[np.lexsort((order, tie_groups))]

    @abstractmethod
    def _check_params(self) -> None: ...

    @abstractmethod
    def _compute_scores(self, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
        """Return one score per column of X, given Y of shape (n_samples, n_labels)."""
