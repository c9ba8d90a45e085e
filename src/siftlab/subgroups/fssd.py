"""FSSD: greedy sequential covering in which each rule is the exact optimum."""

from numbers import Real

import numpy as np

from siftlab.core.errors import InputError
from siftlab.core.table import MixedTable
from siftlab.core.validation import check_counts
from siftlab.subgroups.base import DiscoveredRule, RuleSet, compute_wracc_weights
from siftlab.subgroups.binning import BinnedTable
from siftlab.subgroups.box_search import find_optimal_box
from siftlab.subgroups.minimal_rule import find_minimal_rule

DEFAULT_BUDGET = 1_000_000_000


class FSSD(RuleSet):
    """Subgroup set discovery: up to `k` times, add the rule that increases the rule set's WRAcc most.

    `fit` takes `X` of shape (n_samples, n_features_in) and a binary `y` of shape (n_samples,).

    Parameters
    ----------
    k : int, default=5
        The maximum number of rules.
    n_bins : int or None, default=8
        The number of cut points per numeric column, which the paper calls "depth". None uses every value.
    n_features : int or None, default=None
        The number of columns to search: nominal columns first, then those with the fewest distinct values.
        None searches all.
    max_conditions : int or None, default=None
        The maximum number of columns in one rule.
    budget : float or None, default=1e9
        The work limit per rule, in approximate elementary operations, so that results do not depend on the
        machine. A search that reaches it returns its best rule with `optimal=False` and an `upper_bound`.
        None is unlimited.

    Attributes
    ----------
    subgroups_, rules_, wracc_, features_, classes_
        As in `RuleSet`.
    optimal_ : bool
        Whether every search completed, including a final one that found no rule to add.

    See Also
    --------
    FSSDPlusPlus : FSSD on the columns that an ensemble of rankers selects.
    RuleFinder : Shorter rules that are validated on held-out rows.

    References
    ----------
    Belfodil et al., "FSSD - A Fast and Efficient Algorithm for Subgroup Set Discovery", DSAA 2019.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": [25, 32, 47, 51, 60, 64], "smokes": list("ynyyny")})
    >>> y = [False, False, True, True, False, True]
    >>> FSSD().fit(X, y).subgroups_["rule"].tolist()
    ["age >= 47 and smokes == 'y'"]
    """

    def __init__(
        self,
        k: int = 5,
        n_bins: int | None = 8,
        n_features: int | None = None,
        max_conditions: int | None = None,
        budget: float | None = DEFAULT_BUDGET,
    ) -> None:
        self.k = k
        self.n_bins = n_bins
        self.n_features = n_features
        self.max_conditions = max_conditions
        self.budget = budget

    def _check_parameters(self) -> None:
        check_counts(n_bins=self.n_bins, minimum=2, optional=True)
        check_counts(max_conditions=self.max_conditions, optional=True)
        if self.budget is not None and not (isinstance(self.budget, Real) and self.budget > 0):
            raise InputError(f"budget must be a positive number or None; got {self.budget!r}.")

    def _search_rules(
        self, table: MixedTable, columns: np.ndarray, is_positive: np.ndarray
    ) -> list[DiscoveredRule]:
        binned = BinnedTable.from_table(table.take_columns(columns), is_positive, self.n_bins)
        group_ids, rows = binned.deduplicate_rows()
        weights = np.zeros(len(rows), np.int64)
        np.add.at(weights, group_ids, compute_wracc_weights(is_positive))

        discovered: list[DiscoveredRule] = []
        self.optimal_ = True
        while len(discovered) < self.k:
            order = np.concatenate([np.flatnonzero(weights > 0), np.flatnonzero(weights < 0)])
            items = binned.encode_items(rows[order])
            best = find_optimal_box(items, weights[order], binned.sides, self.max_conditions, self.budget)
            is_optimal = best.upper_bound == best.weight
            self.optimal_ &= is_optimal
            if best.weight == 0:
                break
            box = binned.decode_box(best.items)
            rule = find_minimal_rule(box, binned, rows, table, columns)
            discovered.append(DiscoveredRule(rule, is_optimal, best.upper_bound / len(is_positive) ** 2))
            is_uncovered = ~box.covers(binned.codes[:, rows])
            rows = rows[is_uncovered]
            weights = weights[is_uncovered]
        return discovered
