"""A table with its target, groups, times and weights: everything that a method may learn from."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from siftlab.core.dataset import Dataset
from siftlab.core.encoding import encode_table, to_pandas
from siftlab.core.errors import InputError
from siftlab.core.preprocessing import scale_table
from siftlab.core.table import MixedTable
from siftlab.core.tags import TargetType
from siftlab.core.target import Target
from siftlab.core.validation import check_index_alignment
from siftlab.model_selection.dependence.clusters import encode_clusters
from siftlab.model_selection.dependence.detection import Dependence, detect_dependence


@dataclass(frozen=True)
class Task:
    """A supervised learning problem. Every array has one entry per row.

    Attributes
    ----------
    groups : ndarray or None
        Rows with the same integer, such as one patient's, stay on one side of every split.
    weights : ndarray or None
        Sample weights.
    as_published : bool
        Follow the papers: impute the mode, and treat all rows as independent.
    times : ndarray or None
        The rank of each row in time.
    row_indices : ndarray or None
        For a subset, each row's index in the original task.
    dependence : Dependence
        Which of `groups` and `times` were detected from the data.
    """

    table: MixedTable
    target: Target
    groups: np.ndarray | None = None
    weights: np.ndarray | None = None
    as_published: bool = False
    times: np.ndarray | None = None
    row_indices: np.ndarray | None = None
    dependence: Dependence = field(default_factory=Dependence)

    @classmethod
    def from_data(
        cls,
        X: Any,
        y: Any,
        groups: Any = None,
        weights: Any = None,
        times: Any = None,
        *,
        target_types: Collection[TargetType] = tuple(TargetType),
        as_published: bool = False,
        context: pd.DataFrame | None = None,
    ) -> Self:
        """Validate and encode the arguments of a `fit` method, and detect dependent rows.

        `context` holds columns that are not features, but may mark clusters or a time order.
        """
        row_arrays = {"groups": groups, "sample_weight": weights, "times": times}
        check_index_alignment(X, y=y, **row_arrays)
        table = replace(encode_table(X), imputation="published" if as_published else "median")
        n_rows = len(table.values)
        for name, array in row_arrays.items():
            if array is not None and np.asarray(array).shape != (n_rows,):
                raise InputError(f"X has {n_rows} rows, but {name} has shape {np.asarray(array).shape}.")
        target = Target.from_values(y, n_rows, target_types)
        groups = None if groups is None else encode_clusters(np.asarray(groups))
        weights = None if weights is None else _validate_weights(weights)
        times = None if times is None else _rank_times(times)
        if as_published:
            return cls(table, target, groups, weights, as_published, times)
        context_table = None if context is None or context.empty else encode_table(context)
        groups, times, dependence = detect_dependence(table, target, groups, times, context_table)
        return cls(table, target, groups, weights, as_published, times, dependence=dependence)

    @classmethod
    def from_dataset(cls, data: Dataset, as_published: bool = False) -> Self:
        return cls.from_data(
            data.X,
            data.y,
            data.groups,
            data.weights,
            data.times,
            target_types=[data.target_type],
            as_published=as_published,
            context=data.context,
        )

    def describe_dependence(self) -> str:
        """Return sentences on the dependent rows that were given or detected, and on how they are split."""
        dependence, sentences = self.dependence, []
        if dependence.n_duplicate_rows:
            count = dependence.n_duplicate_rows
            subject = "1 row copies" if count == 1 else f"{count:,} rows copy"
            sentences.append(f"{subject} another; copies stay on one side of each split.")
        if dependence.cluster_column is not None:
            sentences.append(
                f"Rows with the same {dependence.cluster_column} are alike in the target and the features, "
                f"so its {len(np.unique(np.asarray(self.groups))):,} clusters are validated as units."
            )
        if dependence.time_column is not None:
            sentences.append(
                f"The target and the features are serially dependent along {dependence.time_column}, "
                "so validation is forward in time: earlier rows train, and later rows test."
            )
        elif self.times is not None:
            sentences.append("Validation is forward in time: earlier rows train, and later rows test.")
        return " ".join(sentences)

    def __len__(self) -> int:
        return len(self.target)

    def take_rows(self, row_indices: np.ndarray) -> Self:
        def take_entries(array: np.ndarray | None) -> np.ndarray | None:
            return None if array is None else array[row_indices]

        original_indices = np.arange(len(self)) if self.row_indices is None else self.row_indices
        return replace(
            self,
            table=self.table.take_rows(row_indices),
            target=self.target.take_rows(row_indices),
            groups=take_entries(self.groups),
            weights=take_entries(self.weights),
            times=take_entries(self.times),
            row_indices=original_indices[row_indices],
        )

    def drop_columns(self, names: Collection[str]) -> Self:
        kept_indices = [index for index, name in enumerate(self.table.names) if name not in names]
        return replace(self, table=self.table.take_columns(kept_indices))

    def append_rows(self, X: Any, y: Any, weights: Any = None) -> Self:
        """Return the task with further rows, encoded as its own. The result has no groups and no times."""
        check_index_alignment(X, y=y)
        X = to_pandas(X)
        if isinstance(X, pd.DataFrame) and set(self.table.names) <= set(map(str, X.columns)):
            X = X.rename(columns=str)[list(self.table.names)]
        elif isinstance(X, pd.DataFrame) or np.shape(X)[1:] != (len(self.table.names),):
            raise InputError(f"X must have the columns {list(self.table.names)!r:.200}.")
        new_values = encode_table(X, self.table).values
        new_target = self.target.encode_like(y, len(new_values))
        new_weights = np.ones(len(new_values)) if weights is None else _validate_weights(weights)
        return type(self)(
            replace(self.table, values=np.vstack([self.table.values, new_values])),
            replace(self.target, values=np.concatenate([self.target.values, new_target])),
            weights=np.concatenate([self.row_weights, new_weights]),
        )

    @property
    def row_weights(self) -> np.ndarray:
        """The sample weights, or ones if there are none."""
        return np.ones(len(self)) if self.weights is None else self.weights

    @cached_property
    def scaled(self) -> MixedTable:
        """The table, imputed and scaled with its own statistics."""
        return scale_table(self.table)

    @cached_property
    def group_ids(self) -> np.ndarray | None:
        """Each row's independent unit, numbered from 0: its group, or its block of time; None for rows."""
        if self.groups is not None:
            return pd.factorize(self.groups)[0]
        if self.times is None:
            return None
        # Blocks of about half the square root of the row count, which never divide one point in time.
        n_earlier_rows = np.searchsorted(np.sort(self.times), self.times)
        return pd.factorize(n_earlier_rows // max(round(len(self) ** 0.5 / 2), 1), sort=True)[0]


def _validate_weights(weights: Any) -> np.ndarray:
    weights = np.asarray(weights, float)
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise InputError("The weights must be numbers of at least 0, and not all zero.")
    return weights


def _rank_times(times: Any) -> np.ndarray:
    ranks = pd.factorize(pd.Series(times), sort=True)[0]
    if (ranks < 0).any():
        raise InputError(f"times is missing in {(ranks < 0).sum()} rows; remove those rows.")
    return ranks
