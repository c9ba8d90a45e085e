"""MCTS4DM for mixed columns, with the settings that FSSD's authors used."""

from numbers import Real
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from siftlab.core.errors import InputError
from siftlab.core.table import MixedTable
from siftlab.core.validation import check_counts, check_limit
from siftlab.subgroups._kernels.tree_search import (
    RAISE_LOWER_BOUND,
    REDUCE_UPPER_BOUND,
    DistinctRows,
    allocate_iteration_buffers,
    create_search_graph,
    find_first_dissimilar_rule,
    run_tree_search,
)
from siftlab.subgroups.base import DiscoveredRule, RuleSet, compute_wracc_weights
from siftlab.subgroups.binning import BinnedTable, Box
from siftlab.subgroups.minimal_rule import find_minimal_rule

_MAX_GRAPH_BYTES = 800_000_000
_WORK_PER_BATCH = 50_000_000  # Python handles Ctrl-C between batches


class MCTS4DM(RuleSet):
    """Sample rules by Monte Carlo tree search, then keep the best ones that overlap little.

    `fit` takes `X` of shape (n_samples, n_features_in) and a binary `y` of shape (n_samples,). The fitted
    attributes are those of `RuleSet`. Rules are ranked by their individual WRAcc, so a rule's `gain` can be
    negative, and `optimal` is always False.

    Parameters
    ----------
    k : int, default=5
        The maximum number of rules.
    n_iterations : int, default=5000
        The number of iterations of selection, expansion, rollout and backpropagation.
    redundancy : float, default=0.25
        The maximum Jaccard similarity between the rows of two rules.
    n_features : int or None, default=None
        The number of columns to search, chosen as in `FSSD`. None searches all.
    random_state : int, RandomState or None, default=None
        Seeds the search.

    See Also
    --------
    FSSD : An exact search for each rule.

    References
    ----------
    Bosc et al., "Anytime discovery of a diverse set of patterns with Monte Carlo tree search", Data Mining
    and Knowledge Discovery, 2018.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": [25, 32, 47, 51, 60, 64], "smokes": list("ynyyny")})
    >>> y = [False, False, True, True, False, True]
    >>> MCTS4DM(k=1, random_state=0).fit(X, y).predict(X).tolist() == y
    True
    """

    def __init__(
        self,
        k: int = 5,
        n_iterations: int = 5000,
        redundancy: float = 0.25,
        n_features: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.k = k
        self.n_iterations = n_iterations
        self.redundancy = redundancy
        self.n_features = n_features
        self.random_state = random_state

    def _check_parameters(self) -> None:
        check_counts(n_iterations=self.n_iterations)
        if not (isinstance(self.redundancy, Real) and 0 <= self.redundancy <= 1):
            raise InputError(f"redundancy must be a number in [0, 1]; got {self.redundancy!r}.")

    def _search_rules(
        self, table: MixedTable, columns: np.ndarray, is_positive: np.ndarray
    ) -> list[DiscoveredRule]:
        max_iterations = _MAX_GRAPH_BYTES // (16 * len(columns) + 160)
        check_limit(
            f"With {len(columns):,} columns, MCTS4DM", self.n_iterations, max_iterations, "iterations"
        )
        binned = BinnedTable.from_table(table.take_columns(columns), is_positive, n_bins=None)
        group_ids, rows = binned.deduplicate_rows()
        distinct_rows = _build_distinct_rows(binned, group_ids, rows, is_positive)
        seed = int(check_random_state(self.random_state).randint(1, 2**31 - 1))
        graph = create_search_graph(distinct_rows, self.n_iterations, seed)
        buffers = allocate_iteration_buffers(distinct_rows, self.n_iterations)
        batch_size = max(1, _WORK_PER_BATCH // distinct_rows.codes.size)
        for start in range(0, self.n_iterations, batch_size):
            stop = int(min(start + batch_size, self.n_iterations))
            run_tree_search(distinct_rows, graph, buffers, len(is_positive), stop)

        n_candidates = (graph.rule_weights > 0).sum()
        candidates = np.argsort(-graph.rule_weights, kind="stable")[:n_candidates]
        selected_coverage = np.zeros((0, len(rows)), np.int64)
        discovered: list[DiscoveredRule] = []
        while len(discovered) < self.k and len(candidates):
            index = find_first_dissimilar_rule(
                distinct_rows,
                graph.rules[candidates[:batch_size]],
                selected_coverage,
                selected_coverage.sum(axis=1),
                float(self.redundancy),
                buffers.rows,
            )
            if index < 0:
                candidates = candidates[batch_size:]
                continue
            box = Box(*graph.rules[candidates[index]].T)
            coverage = distinct_rows.multiplicities * box.covers(distinct_rows.codes)
            selected_coverage = np.vstack([selected_coverage, coverage])
            discovered.append(DiscoveredRule(find_minimal_rule(box, binned, rows, table, columns)))
            candidates = candidates[index + 1 :]
        return discovered


def _build_distinct_rows(
    binned: BinnedTable, group_ids: np.ndarray, rows: np.ndarray, is_positive: np.ndarray
) -> DistinctRows:
    codes = np.ascontiguousarray(binned.codes[:, rows])
    weights = np.zeros(len(rows), np.int64)
    np.add.at(weights, group_ids, compute_wracc_weights(is_positive))
    has_positive = np.bincount(group_ids[is_positive], minlength=len(rows)) > 0
    max_code = binned.n_bins.max()
    code_offsets = np.zeros((len(codes), max_code + 2), np.int32)
    moves = []
    for column, column_codes in enumerate(codes):
        code_offsets[column, 1:] = np.bincount(column_codes, minlength=max_code + 1).cumsum()
        if binned.is_nominal[column]:
            moves += [(column, code) for code in np.unique(column_codes[has_positive & (column_codes > 0)])]
        else:
            moves += [(column, RAISE_LOWER_BOUND), (column, REDUCE_UPPER_BOUND)]
    narrow_codes = codes.astype(np.min_scalar_type(max_code))  # NumPy radix-sorts integers of up to 16 bits
    return DistinctRows(
        codes=codes,
        weights=weights,
        multiplicities=np.bincount(group_ids),
        has_positive=has_positive,
        is_nominal=np.array(binned.is_nominal),
        n_codes=binned.n_bins,
        sorted_rows=np.argsort(narrow_codes, axis=1, kind="stable").astype(np.uint32),
        code_offsets=code_offsets,
        moves=np.array(moves, np.int64).reshape(-1, 2),
    )
