"""AutoSelect, the default selector."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy.sparse import csc_array, issparse
from sklearn.utils import check_random_state

from siftlab.core.encoding import check_columns, encode_table, validate_table
from siftlab.core.errors import InputError
from siftlab.core.selector import BaseSelector
from siftlab.core.table import MixedTable
from siftlab.core.tags import EstimatorTags, TargetType, accepts_encoded
from siftlab.core.target import Target
from siftlab.core.validation import MAX_CELLS, check_counts, check_index_alignment, check_limit, check_size
from siftlab.model_selection.task import Task
from siftlab.selection.copies import NearCopyIndex
from siftlab.selection.encoded_task import EncodedTask
from siftlab.selection.feature_summary import summarize_features
from siftlab.selection.forest import rank_by_forest
from siftlab.selection.forward_search import ForwardSearch, Move
from siftlab.selection.information import MAX_ROWS
from siftlab.selection.interactions import find_interacting_pairs
from siftlab.selection.sparse_screening import rank_sparse_columns
from siftlab.selection.subset_size import NonlinearEvidence, iter_significant_columns

_SHORTLIST_SIZE = 100
_MAX_PAIRS = 5
_MAX_GROUP_SIZE = 5
_MAX_SCREENED_COLUMNS = 1_000


class AutoSelect(BaseSelector):
    """Select features for a class, numeric or multi-label target, with nothing to tune.

    Extremely randomized trees and a scan of pairs make a shortlist. A forward search then adds the columns
    that most reduce the leave-one-out errors of a linear model and of a kernel smoother. Categories and
    missing values are used directly, and near copies of a selected column are skipped.

    Parameters
    ----------
    n_features : int or None, default=None
        The number of columns to select, or all if there are fewer. None selects those that are significant
        given the earlier ones, at least half of those that are significant alone, and at least one.
    random_state : int, RandomState or None, default=0
        Seeds the trees and the samples of rows.
    required_features : list of str or int, optional
        Column names or indices that are always selected. They come first and count toward `n_features`, and
        the other columns are chosen given them.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        Column indices, in order of selection.
    summary_ : DataFrame of shape (n_selected, 6)
        A row for each entry of `selected_`, given the features before it. `importance` is the fraction of the
        target's variance that the `feature` adds. `direction` is +1 or -1 if the target (of two classes, the
        later) rises or falls with it, and otherwise 0; `effect` describes it in words. `q_value` is the false
        discovery rate at which it is significant. `required` marks `required_features`.

    See Also
    --------
    MRMR, L1, ForestImportance : Standard selectors of a given size.

    References
    ----------
    Geurts, Ernst and Wehenkel, "Extremely randomized trees", Machine Learning 63, 2006. Benjamini and
    Gavrilov, "A simple forward selection procedure based on false discovery rate control", Annals of Applied
    Statistics 3, 2009.

    Examples
    --------
    Two of thirty columns determine the class, and neither has an effect alone:

    >>> X = np.random.default_rng(0).normal(size=(400, 30))
    >>> AutoSelect().fit(X, X[:, 4] * X[:, 17] > 0).get_support(indices=True)
    array([ 4, 17])
    """

    estimator_tags = EstimatorTags(tuple(TargetType), nested_subsets=True)

    def __init__(
        self,
        n_features: int | None = None,
        random_state: Any = 0,
        required_features: Sequence[str | int] | None = None,
    ) -> None:
        self.n_features = n_features
        self.random_state = random_state
        self.required_features = required_features

    @accepts_encoded
    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None, times: Any = None) -> Self:
        """Select the columns. Without `groups` and `times`, dependent rows are detected from the data.

        Parameters
        ----------
        X : array, sparse matrix or DataFrame of shape (n_samples, n_features_in)
            It may have missing values. Categorical, text and boolean columns are nominal.
        y : array of shape (n_samples,) or (n_samples, n_labels)
            Class labels, numbers, or a 0/1 label matrix.
        groups : array of shape (n_samples,), optional
            Rows with the same value, such as one patient's, never predict each other, and are one unit of a
            test.
        sample_weight : array of shape (n_samples,), optional
            Non-negative weights. Only their proportions matter.
        times : array of shape (n_samples,), optional
            Dates or numbers. Blocks of time are then the units.

        Returns
        -------
        self
        """
        check_counts(n_features=self.n_features, optional=True)
        check_index_alignment(X, groups=groups, sample_weight=sample_weight, times=times)
        if issparse(X) and X.shape[0] * X.shape[1] > MAX_CELLS:
            table, target, columns, required = self._reduce_sparse_input(X, y)
        else:
            check_size("AutoSelect", X, MAX_ROWS)
            table = validate_table(self, X, y=y)
            target = Target.from_values(y, len(table.values), estimator_name="AutoSelect")
            columns = np.arange(len(table.names))
            required = self._resolve_required_features(table.names)
        task = Task.from_data(table, target, groups, sample_weight, times)
        random_state = check_random_state(self.random_state)
        encoded = EncodedTask.from_task(task, random_state)
        if not np.ptp(encoded.outputs, axis=0).any():
            raise InputError(
                "y has one class or value in the rows of non-zero weight; AutoSelect requires two."
            )

        copies = NearCopyIndex(encoded)
        evidence = NonlinearEvidence(self.n_features_in_)
        selected = required
        if len(encoded.features):
            selected = self._select_columns(encoded, required, evidence, copies, random_state)
        size = self.n_features or max(len(selected), 1)
        selected = list(dict.fromkeys([*selected, *range(len(columns))]))[:size]  # constant columns come last
        self.selected_ = columns[selected]
        self.summary_ = summarize_features(task, encoded, selected, len(required), evidence)
        return self

    def _select_columns(
        self,
        task: EncodedTask,
        required: list[int],
        evidence: NonlinearEvidence,
        copies: NearCopyIndex,
        random_state: np.random.RandomState,
    ) -> list[int]:
        """Return at least `n_features` columns if that many vary, and fill in `evidence`."""
        ranking, importances = rank_by_forest(
            task, np.flatnonzero(task.feature_counts), _SHORTLIST_SIZE, random_state
        )
        evidence.pairs = find_interacting_pairs(task, ranking)
        groups: list[Move] = list(islice(evidence.pairs, _MAX_PAIRS))
        shortlist = dict(zip(ranking.tolist(), importances))
        shortlist |= {
            column: importances.mean() for pair in groups for column in pair if column not in shortlist
        }
        # The last survivors of the elimination may interact in a way that no pair of them shows.
        survivors, _ = rank_by_forest(task, ranking[: _SHORTLIST_SIZE // 2], _MAX_GROUP_SIZE, random_state)
        groups += [tuple(survivors[:size].tolist()) for size in range(2, _MAX_GROUP_SIZE + 1)]
        steps = ForwardSearch(task, shortlist, groups, required, copies).iter_steps()
        significant = iter_significant_columns(task, required, steps, ranking, evidence, copies)
        if self.n_features is None:
            return [*required, *significant] or [*evidence.smoother][:1]
        selected = [*required, *islice(significant, self.n_features - len(required))]
        while len({*selected, *evidence.smoother}) < self.n_features and (step := next(steps, None)):
            evidence.smoother |= step.evidence
        candidates = [*evidence.smoother, *ranking.tolist()]
        return copies.extend_without_copies(selected, candidates, self.n_features) + candidates

    def _reduce_sparse_input(self, X: Any, y: Any) -> tuple[MixedTable, Target, np.ndarray, list[int]]:
        """Return the most correlated columns as a dense table, their indices, and the required among them."""
        n_rows, n_columns = X.shape
        check_limit("AutoSelect", n_rows, MAX_ROWS)
        check_columns(self, X, reset=True)
        target = Target.from_values(y, n_rows, estimator_name="AutoSelect")
        required = self._resolve_required_features([f"x{index}" for index in range(n_columns)])
        n_kept = max(min(MAX_CELLS // n_rows, _MAX_SCREENED_COLUMNS), self.n_features or 0, len(required))
        if n_kept * n_rows > MAX_CELLS:
            raise InputError(
                f"With {n_rows:,} rows, n_features must be at most {MAX_CELLS // n_rows:,}; got {n_kept:,}."
            )
        columns = np.array(
            list(dict.fromkeys([*required, *rank_sparse_columns(X, target).tolist()]))[:n_kept]
        )
        table = replace(encode_table(csc_array(X)[:, columns]), names=tuple(f"x{index}" for index in columns))
        return table, target, columns, list(range(len(required)))

    def _resolve_required_features(self, names: Sequence[str]) -> list[int]:
        features = () if self.required_features is None else self.required_features
        if isinstance(features, str) or not isinstance(features, Iterable):
            raise InputError(
                f"required_features must be a list of column names or indices; got {features!r}."
            )
        indices = []
        for feature in features:
            if isinstance(feature, str) and feature in names:
                indices.append(names.index(feature))
            elif (
                isinstance(feature, Integral)
                and not isinstance(feature, bool)
                and 0 <= int(feature) < len(names)
            ):
                indices.append(int(feature))
            else:
                raise InputError(
                    f"required_features contains {feature!r}, which is neither a column name nor an index "
                    f"from 0 to {len(names) - 1}."
                )
        indices = list(dict.fromkeys(indices))
        if self.n_features is not None and self.n_features < len(indices):
            raise InputError(
                f"n_features={self.n_features} is less than the {len(indices)} required_features."
            )
        return indices
