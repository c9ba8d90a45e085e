"""The streaming selectors ADNR, ANRS and SFSCI.

All three are reconstructed from their papers' prose; docs/streaming.md lists the choices made.
"""

from collections.abc import Iterable
from typing import Any, override

import numpy as np
from sklearn.utils import check_random_state

from siftlab.core.options import check_option
from siftlab.core.validation import check_counts, check_numbers
from siftlab.multilabel._kernels.neighborhood.columns import StandardizedColumn
from siftlab.multilabel._kernels.neighborhood.dependency import DependencyResult
from siftlab.multilabel._kernels.neighborhood.rules import DENSITY, FIXED, GAP, NeighborhoodRule
from siftlab.multilabel.streaming_base import (
    TIE_TOLERANCE,
    BaseStreamingSelector,
    Decision,
    is_nonpositive,
    is_zero,
)

_REDUNDANCY_OPTIONS = ("guarded", "nonpositive", "unguarded", "literal", "parent", "none")
_STEP_NAMES = ("seen", "constant", "discarded", "added", "redundancy_checks", "redundancy_changes", "pruned")


class ADNR(BaseStreamingSelector):
    """Streaming multi-label feature selection with adaptive density neighborhoods (ML-OFS-ADNR).

    A row's neighborhood ends where the density of the other rows drops. A new feature passes three steps:
    it is discarded if it is weaker on every label than the selection; it is added if it raises the label
    agreement within neighborhoods; and if it lowers that only slightly, a redundancy step decides.
    Call `fit` on a table, or `start` and then `push` for each feature.

    Parameters
    ----------
    redundancy : {"guarded", "nonpositive", "unguarded", "literal", "parent", "none"}, default="guarded"
        The interpretation of the redundancy step, which the paper leaves open. The step adds the new feature,
        and then removes selected features by their significance, the dependency lost without them.

        - "guarded" removes earlier features of zero significance, and reverts unless the dependency is
          restored.
        - "nonpositive" is like "guarded", but also removes features of negative significance.
        - "unguarded" is like "guarded", but never reverts.
        - "literal" follows the paper's prose: like "unguarded", but the new feature can be removed too.
        - "parent" follows the OFS-Density program: like "nonpositive", but reverts only the removals.
        - "none" skips the step.
    tolerance : float, default=0.05
        The largest relative loss of dependency that leads to the redundancy step. It does not affect the
        selection under "guarded".
    random_state : int, RandomState or None, default=0
        Seeds the order in which the redundancy step visits the features.
    n_neighbors : int or None, default=None
        Use this fixed number of nearest neighbors instead of the density neighborhood.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        Indices in the stream, in order of selection.
    selected_names_ : list of str
        The names of those features.
    dependency_ : float
        The mean fraction of a row's neighbors that agree with it on a label, on the selected features.
    step_counts_ : dict of str to int
        The number of features that were "seen", "constant", "discarded" by the first step and "added" by the
        second; that reached the redundancy step ("redundancy_checks") and changed the selection there
        ("redundancy_changes"); and that this step removed from the selection ("pruned").

    See Also
    --------
    ANRS : Streaming selection with gap neighborhoods.
    SFSCI : Streaming selection with a fixed number of neighbors.

    References
    ----------
    .. [1] H. Zhang, P. Li and X. Hu, on multi-label online streaming feature selection with an adaptive
       density neighborhood (in Chinese).

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).random((200, 6))
    >>> Y = X[:, [1, 4]] > 0.5
    >>> ADNR().fit(X, Y).selected_
    array([0, 1, 4])
    """

    def __init__(
        self,
        redundancy: str = "guarded",
        tolerance: float = 0.05,
        random_state: Any = 0,
        n_neighbors: int | None = None,
    ) -> None:
        self.redundancy = redundancy
        self.tolerance = tolerance
        self.random_state = random_state
        self.n_neighbors = n_neighbors

    @override
    def _initialize_rule(self) -> NeighborhoodRule:
        check_option("redundancy", self.redundancy, _REDUNDANCY_OPTIONS)
        check_numbers(tolerance=self.tolerance)
        check_counts(n_neighbors=self.n_neighbors, optional=True)
        self._seed = check_random_state(self.random_state).randint(2**31 - 1)
        # The dependency to exceed. Only under "parent" can it be above that of the selection.
        self._reference_dependency = 0.0
        self.step_counts_ = dict.fromkeys(_STEP_NAMES, 0)
        if self.n_neighbors is None:
            return NeighborhoodRule(DENSITY)
        return NeighborhoodRule(FIXED, int(self.n_neighbors))

    @override
    def _push_values(self, values: np.ndarray, is_nominal: bool, name: str) -> Decision:
        decision = super()._push_values(values, is_nominal, name)
        self.step_counts_["seen"] += 1
        self.step_counts_["constant"] += decision.reason == "constant"
        self.step_counts_["pruned"] += len(decision.dropped)
        return decision

    @override
    def _process_feature(self, column: StandardizedColumn, name: str) -> str:
        if self._selection and self._is_weak(column):
            self.step_counts_["discarded"] += 1
            return "weaker on every label than the selection"
        result = self._engine.evaluate_addition(column)
        loss = self._reference_dependency - result.dependency
        if loss < -TIE_TOLERANCE:
            self._add_feature(name, result)
            self._reference_dependency = result.dependency
            self.step_counts_["added"] += 1
            return "raises the dependency"
        max_loss = self.tolerance * self._reference_dependency
        if self.redundancy == "none" or not self._selection or loss > max_loss + TIE_TOLERANCE:
            return "does not raise the dependency"
        self.step_counts_["redundancy_checks"] += 1
        if self.redundancy == "guarded" and loss > TIE_TOLERANCE:
            return "does not raise the dependency"  # removing features of zero significance recovers no loss
        previous_selection = list(self._selection)
        reason = self._run_redundancy_step(name, result)
        self.step_counts_["redundancy_changes"] += self._selection != previous_selection
        return reason

    def _run_redundancy_step(self, name: str, result: DependencyResult) -> str:
        engine = self._engine
        previous_result = engine.current
        self._add_feature(name, result)
        extended_selection = list(self._selection)
        n_visited = len(self._selection) - (self.redundancy != "literal")
        is_redundant = is_nonpositive if self.redundancy in ("nonpositive", "parent") else is_zero
        n_removed = self._prune_features(self._draw_visiting_order(n_visited), is_redundant)
        has_recovered = (
            n_removed > 0 and engine.current.dependency >= self._reference_dependency - TIE_TOLERANCE
        )
        if has_recovered or self.redundancy in ("unguarded", "literal"):
            self._reference_dependency = engine.current.dependency
            if extended_selection[-1] not in self._selection:
                return "has zero significance"
            return "replaces redundant features" if has_recovered else "costs no more than the tolerance"
        if self.redundancy == "parent":
            self._selection = extended_selection
            engine.restore_result(result)
            return "costs no more than the tolerance"
        self._selection = extended_selection[:-1]
        engine.restore_result(previous_result)
        return "replaces no feature without loss"

    def _is_weak(self, column: StandardizedColumn) -> bool:
        return bool((self._engine.evaluate_alone(column) < self._reference_dependency - TIE_TOLERANCE).all())

    def _draw_visiting_order(self, count: int) -> Iterable[int]:
        # Seeded by the stream index, so that skipping one redundancy step changes no later one.
        return np.random.default_rng([self._seed, self.n_features_in_]).permutation(count)


class ANRS(BaseStreamingSelector):
    """Streaming multi-label feature selection with gap neighborhoods (ML-OFS-ANRS).

    A row's neighborhood ends at the first wide gap in its sorted distances. This is the multi-label form of
    the OFS-A3M program. It has no parameters, and the same methods as `ADNR`.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        Indices in the stream, in order of selection.
    selected_names_ : list of str
        The names of those features.
    dependency_ : float
        The mean fraction of a row's neighbors that agree with it on a label, on the selected features.

    See Also
    --------
    ADNR : Streaming selection with density neighborhoods.

    References
    ----------
    .. [1] P. Zhou, the OFS-A3M program, GitHub repository doodzhou/OSFS.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).random((200, 6))
    >>> Y = X[:, [1, 4]] > 0.5
    >>> ANRS().fit(X, Y).selected_
    array([0, 1, 4])
    """

    @override
    def _initialize_rule(self) -> NeighborhoodRule:
        return NeighborhoodRule(GAP)

    @override
    def _process_feature(self, column: StandardizedColumn, name: str) -> str:
        if self._is_below_average(column):
            return "weaker than the selection's mean dependency"
        previous_dependency = self._engine.current.dependency
        result = self._engine.evaluate_addition(column)
        if result.dependency < previous_dependency - TIE_TOLERANCE:
            return "does not raise the dependency"
        self._add_feature(name, result)
        if result.dependency > previous_dependency + TIE_TOLERANCE:
            return "raises the dependency"
        self._prune_features(range(len(self._selection) - 1), is_zero)
        return "ties with the selection"


class SFSCI(BaseStreamingSelector):
    """Streaming multi-label feature selection for imbalanced labels.

    A row in a label's majority class scores only if all its neighbors agree. It has the same methods as
    `ADNR`.

    Parameters
    ----------
    k : int, default=7
        The number of neighbors.
    reading : {"parent", "abstract"}, default="parent"
        The interpretation. "parent" follows the K-OFSD program. "abstract" takes the two steps that the
        paper's abstract names: it discards irrelevant features as `ANRS` does, and after each addition
        removes the earlier features whose significance is not positive.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        Indices in the stream, in order of selection.
    selected_names_ : list of str
        The names of those features.
    dependency_ : float
        The mean fraction of a row's neighbors that agree with it on a label, on the selected features.

    See Also
    --------
    ADNR : Streaming selection with density neighborhoods.

    References
    ----------
    .. [1] Y. Zou, X. Hu, P. Li and J. Li, IJCNN 2021, doi:10.1109/IJCNN52387.2021.9533614.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).random((200, 6))
    >>> Y = X[:, [1, 4]] > 0.5
    >>> SFSCI().fit(X, Y).selected_
    array([1, 4])
    """

    def __init__(self, k: int = 7, reading: str = "parent") -> None:
        self.k = k
        self.reading = reading

    @override
    def _initialize_rule(self) -> NeighborhoodRule:
        check_counts(k=self.k)
        check_option("reading", self.reading, ("parent", "abstract"))
        return NeighborhoodRule(FIXED, int(self.k), is_strict=True)

    @override
    def _process_feature(self, column: StandardizedColumn, name: str) -> str:
        engine = self._engine
        threshold = engine.current.dependency + TIE_TOLERANCE
        if self.reading == "abstract" and self._is_below_average(column):
            return "weaker than the selection's mean dependency"
        if self.reading == "parent" and engine.evaluate_alone(column).mean() > threshold:
            engine.clear_selection()
            self._selection = []
            self._add_feature(name, engine.evaluate_addition(column))
            return "alone exceeds the selection's dependency"
        result = engine.evaluate_addition(column)
        if result.dependency <= threshold:
            return "does not raise the dependency"
        self._add_feature(name, result)
        if self.reading == "abstract":
            self._prune_features(range(len(self._selection) - 1), is_nonpositive)
        return "raises the dependency"
