"""The base class of selectors that receive one feature at a time and store only those that they select."""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.utils.validation import validate_data

from siftlab.core.encoding import check_magnitude, encode_table, validate_table
from siftlab.core.errors import InputError
from siftlab.core.labels import to_label_matrix
from siftlab.core.selector import BaseSelector
from siftlab.core.tags import EstimatorTags, TargetType, accepts_encoded
from siftlab.core.validation import check_limit, check_min_rows
from siftlab.multilabel._kernels.neighborhood.columns import StandardizedColumn
from siftlab.multilabel._kernels.neighborhood.dependency import DependencyEngine, DependencyResult
from siftlab.multilabel._kernels.neighborhood.rules import NeighborhoodRule

MAX_ROWS = MAX_LABELS = 50_000  # the kernels index both with uint16
TIE_TOLERANCE = 1e-12


@dataclass(frozen=True)
class Decision:
    """The result of `push` for one feature.

    Attributes
    ----------
    name : str
        The feature's name.
    kept : bool
        Whether it was selected.
    reason : str
        The rule that decided, in words.
    dependency : float
        The dependency of the selection afterwards.
    dropped : tuple of str
        The previously selected features that were removed.
    """

    name: str
    kept: bool
    reason: str
    dependency: float
    dropped: tuple[str, ...]


class _SelectedFeature(NamedTuple):
    stream_index: int
    name: str


class BaseStreamingSelector(BaseSelector):
    """The stream loop of ADNR, ANRS and SFSCI. Missing values are imputed with the most frequent value."""

    estimator_tags = EstimatorTags((TargetType.MULTILABEL, TargetType.CLASSIFICATION), requires_scaling=True)

    @accepts_encoded
    def fit(self, X: Any, y: Any) -> Self:
        """Push the columns of X from left to right.

        X has shape (n_samples, n_features), and y has shape (n_samples, n_labels) or (n_samples,).
        """
        if issparse(X):
            X = validate_data(self, X, accept_sparse="csc", dtype=float, ensure_all_finite="allow-nan")
            check_magnitude(X)
            self._start_stream(to_label_matrix(y, X.shape[0]))
            for index in range(X.shape[1]):
                self._push_values(X[:, [index]].toarray().ravel(), False, f"x{index}")
        else:
            table = validate_table(self, X, y=y)
            self._start_stream(to_label_matrix(y, len(table.values)))
            for values, is_nominal, name in zip(table.values.T, table.nominal, table.names):
                self._push_values(values, is_nominal, name)
        self._engine.release_index()
        return self

    def start(self, Y: Any) -> Self:
        """Start a new stream for the labels Y, of shape (n_samples, n_labels)."""
        self.__dict__.pop("feature_names_in_", None)
        self._start_stream(to_label_matrix(Y))
        return self

    def push(self, column: Any, name: str | None = None) -> Decision:
        """Process the next feature, of shape (n_samples,). Text, booleans and categoricals are nominal."""
        if not hasattr(self, "_engine"):
            raise InputError("Call start(Y) before push.")
        if issparse(column):
            column = column.toarray()
        if np.ndim(column) == 2 and 1 in np.shape(column):
            column = column.squeeze()
        if np.shape(column) != (self._n_rows,):
            raise InputError(f"column must have shape ({self._n_rows},); got {np.shape(column)}.")
        if name is None:
            name = getattr(column, "name", None)
        name = f"x{self.n_features_in_}" if name is None else str(name)
        if isinstance(column, np.ndarray) and column.dtype.kind in "iuf":
            check_magnitude(column, [name])
            table = encode_table(column.reshape(-1, 1))
        else:
            table = encode_table(pd.DataFrame({name: column}))
        if hasattr(self, "feature_names_in_"):
            self.feature_names_in_: np.ndarray = np.append(self.feature_names_in_, name)
        return self._push_values(table.values[:, 0], table.nominal[0], name)

    @abstractmethod
    def _initialize_rule(self) -> NeighborhoodRule:
        """Validate the parameters, reset the method's own state, and return its neighborhood rule."""

    @abstractmethod
    def _process_feature(self, column: StandardizedColumn, name: str) -> str:
        """Update the selection for a non-constant feature, and return the reason."""

    def _start_stream(self, Y: np.ndarray) -> None:
        estimator_name = type(self).__name__
        check_min_rows(estimator_name, len(Y), 2)
        check_limit(estimator_name, len(Y), MAX_ROWS)
        check_limit(estimator_name, Y.shape[1], MAX_LABELS, "labels")
        self._engine = DependencyEngine(Y, self._initialize_rule())
        self._selection: list[_SelectedFeature] = []
        self._n_rows = len(Y)
        self.n_features_in_ = 0
        self._update_attributes()

    def _push_values(self, values: np.ndarray, is_nominal: bool, name: str) -> Decision:
        previous_selection = list(self._selection)
        feature = _SelectedFeature(self.n_features_in_, name)
        column = StandardizedColumn.from_values(values, is_nominal)
        reason = "constant" if column is None else self._process_feature(column, name)
        self.n_features_in_ += 1
        if self._selection == previous_selection:
            return Decision(name, False, reason, self.dependency_, ())
        self._update_attributes()
        selection = set(self._selection)
        dropped = tuple(previous.name for previous in previous_selection if previous not in selection)
        return Decision(name, feature in selection, reason, self.dependency_, dropped)

    def _update_attributes(self) -> None:
        self.selected_ = np.array([feature.stream_index for feature in self._selection], dtype=np.intp)
        self.selected_names_ = [feature.name for feature in self._selection]
        self.dependency_ = self._engine.current.dependency

    def _add_feature(self, name: str, result: DependencyResult) -> None:
        self._engine.accept_addition(result)
        self._selection.append(_SelectedFeature(self.n_features_in_, name))

    def _is_below_average(self, column: StandardizedColumn) -> bool:
        """Return whether the feature's dependency alone is at most the selection's dependency per feature."""
        if not self._selection:
            return False
        threshold = self._engine.current.dependency / len(self._selection) + TIE_TOLERANCE
        return bool(self._engine.evaluate_alone(column, threshold).mean() <= threshold)

    def _prune_features(self, order: Iterable[int], is_redundant: Callable[[float], bool]) -> int:
        """Visit the selection at the indices `order`, and return the number of redundant features removed.

        `is_redundant` receives a feature's significance: the dependency lost without it.
        """
        initial_size = len(self._selection)
        for feature in [self._selection[index] for index in order]:
            if len(self._selection) == 1:  # the empty set has dependency 0
                break
            index = self._selection.index(feature)
            result = self._engine.evaluate_removal(index)
            if is_redundant(self._engine.current.dependency - result.dependency):
                self._engine.restore_result(result)
                del self._selection[index]
        return initial_size - len(self._selection)


def is_zero(significance: float) -> bool:
    return abs(significance) <= TIE_TOLERANCE


def is_nonpositive(significance: float) -> bool:
    return significance <= TIE_TOLERANCE
