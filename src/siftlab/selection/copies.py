"""Near copies: columns that are almost linear functions of each other."""

import numpy as np

from siftlab.selection.encoded_task import EncodedTask

MIN_CORRELATION = 0.95
_MAX_ROWS = 2_000


class NearCopyIndex:
    """Two columns are near copies if each explains over MIN_CORRELATION**2 of the other's variance."""

    def __init__(self, task: EncodedTask) -> None:
        self._task = task.truncate_rows(_MAX_ROWS)
        self._cache: dict[int, list[int]] = {}

    def find_copies(self, column: int) -> list[int]:
        if column not in self._cache:
            task = self._task
            features = task.get_features([column])
            thresholds = MIN_CORRELATION**2 * task.column_variations
            explained = np.bincount(
                task.source_columns, _project_squares(task.features, features), len(thresholds)
            )
            self._cache[column] = [
                other
                for other in np.flatnonzero(explained > thresholds).tolist()
                if other != column
                and _project_squares(features, task.get_features([other])).sum() > thresholds[column]
            ]
        return self._cache[column]

    def extend_without_copies(self, selected: list[int], ranking: list[int], size: int) -> list[int]:
        """Append to `selected` the columns of `ranking` that copy no earlier one, up to `size` in total."""
        extended = list(selected)
        excluded = set(selected)
        n_indexed = 0
        for candidate in ranking:
            if len(extended) >= size:
                break
            for column in extended[n_indexed:]:
                excluded.update(self.find_copies(column))
            n_indexed = len(extended)
            if candidate not in excluded:
                extended.append(candidate)
                excluded.add(candidate)
        return extended


def compute_orthonormal_basis(vectors: np.ndarray, min_squared_norm: float) -> np.ndarray:
    """Return orthonormal rows that span the rows of `vectors`, except for directions of negligible length."""
    eigenvalues, eigenvectors = np.linalg.eigh(vectors @ vectors.T)
    is_kept = eigenvalues > min_squared_norm
    return (eigenvectors[:, is_kept] / np.sqrt(eigenvalues[is_kept])).T @ vectors


def _project_squares(features: np.ndarray, predictors: np.ndarray) -> np.ndarray:
    """Return the sum of squares of each feature's projection onto the span of `predictors`."""
    basis = compute_orthonormal_basis(predictors, 1e-5 * predictors.shape[1])
    return ((features @ basis.T) ** 2).sum(axis=1)
