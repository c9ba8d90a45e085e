"""Which columns are significant, which sets AutoSelect's size and the start of its ranking."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy.special import ndtr

from siftlab.core.tags import TargetType
from siftlab.selection.copies import NearCopyIndex
from siftlab.selection.encoded_task import EncodedTask
from siftlab.selection.forward_search import SearchStep
from siftlab.selection.score_test import Evidence, ForwardRegression

_FALSE_DISCOVERY_RATE = 0.05
_MAX_P_VALUE = 0.157  # at which a column of one degree of freedom breaks even, as in AIC
_MIN_GAIN = 0.003  # in the leave-one-out error
_N_ITER_NO_CHANGE = 4
_N_TESTED_COLUMNS = 3  # per step of the forward regression
_NONLINEAR_SHARE = 0.1  # of a column's significance level, for the smoother and again for the pairs
_RELATED_RATE, _WIDE_RELATED_RATE = 0.02, 0.1  # false discovery rates of the marginal tests
_RELATED_FRACTION = 0.5
_MAX_RELATED_SIZE = 100
_MAX_FORCED_STEPS = 20


@dataclass
class NonlinearEvidence:
    """`smoother` is in the order of the search path. `n_tests` also counts columns that were screened out."""

    n_tests: int
    pairs: Mapping[tuple[int, int], Evidence] = field(default_factory=dict)
    smoother: dict[int, Evidence] = field(default_factory=dict)

    def list_evidence(self, column: int) -> list[Evidence]:
        entries = [evidence for pair, evidence in self.pairs.items() if column in pair]
        return [*entries, self.smoother[column]] if column in self.smoother else entries

    def combine_p_values(self, column: int, main_effect_p_value: float) -> float:
        """Combine the tests of `column` by weighted Bonferroni."""
        nonlinear = [evidence.p_value / _NONLINEAR_SHARE for evidence in self.list_evidence(column)]
        return min(main_effect_p_value / (1 - 2 * _NONLINEAR_SHARE), *nonlinear, 1.0)


def iter_significant_columns(
    task: EncodedTask,
    required: list[int],
    steps: Iterable[SearchStep],
    ranking: np.ndarray,
    evidence: NonlinearEvidence,
    copies: NearCopyIndex,
) -> Iterator[int]:
    """Yield the significant columns of the search path, then those of forward regression, then related ones.

    `steps` is consumed lazily, and its evidence is recorded in `evidence`.
    """
    regression = ForwardRegression(task)
    related, min_size = _find_related_columns(task, regression, ranking, evidence.n_tests)
    selected: list[int] = []
    is_candidate = task.feature_counts > 0

    def add_if_significant(column: int) -> bool:
        linear_p_value, curvature_p_value = regression.compute_p_values(column)
        p_value = evidence.combine_p_values(column, min(linear_p_value, curvature_p_value))
        if column not in required and p_value > _compute_critical_p_value(len(selected), evidence.n_tests):
            return False
        selected.append(column)
        regression.add_column_with_curvature(column, curvature_p_value)
        is_candidate[[column, *copies.find_copies(column)]] = False
        return True

    for column in required:
        add_if_significant(column)
    for step in _iter_until_converged(steps, min(min_size, _MAX_FORCED_STEPS)):
        evidence.smoother |= step.evidence
        yield from filter(add_if_significant, step.evidence)

    while is_candidate.any() and task.feature_counts[selected].sum() < task.n_groups / 4:
        z_scores = np.where(is_candidate, regression.compute_z_scores(), -np.inf)
        best_columns = np.argsort(-z_scores, kind="stable")[:_N_TESTED_COLUMNS].tolist()
        # The path's columns are retested, because the critical p-value has risen.
        candidates = [
            column for column in dict.fromkeys([*best_columns, *evidence.smoother]) if is_candidate[column]
        ]
        if not any(map(add_if_significant, candidates)):
            break
        yield selected[-1]

    candidates = [column for column in evidence.smoother if column in related] + related
    yield from copies.extend_without_copies(selected, candidates, min_size)[len(selected) :]


def compute_q_values(p_values: np.ndarray, n_tests: int) -> np.ndarray:
    """Return Benjamini-Hochberg adjusted p-values, as if the tests without a p-value had p = 1."""
    order = np.argsort(p_values, kind="stable")
    adjusted = p_values[order] * n_tests / np.arange(1, len(order) + 1)
    q_values = np.empty(len(order))
    q_values[order] = np.minimum.accumulate(adjusted[::-1])[::-1]
    return q_values.clip(max=1)


def _find_related_columns(
    task: EncodedTask, regression: ForwardRegression, ranking: np.ndarray, n_tests: int
) -> tuple[list[int], int]:
    """Return the columns with a marginal effect, in the order of `ranking`, and how many of them to keep.

    A correlated column reduces the noise of a prediction long after its own effect has ceased to be
    significant, and most of all with more columns than rows, where a few columns fit the residuals.
    """
    is_wide = len(ranking) > task.n_groups and task.target_type != TargetType.MULTILABEL
    rate = _WIDE_RELATED_RATE if is_wide else _RELATED_RATE
    p_values = ndtr(-regression.compute_z_scores()[ranking])
    if task.n_groups < len(task.weights):  # the screen assumes independent rows
        retested = np.argsort(p_values, kind="stable")[: min((p_values < rate).sum(), 2 * _MAX_RELATED_SIZE)]
        p_values = np.ones(len(ranking))
        p_values[retested] = [regression.test_linear_effect(column) for column in ranking[retested]]
    related = ranking[compute_q_values(p_values, n_tests) <= rate].tolist()
    size = len(related) if is_wide else int(_RELATED_FRACTION * len(related))
    return related, min(size, task.n_groups // 2, _MAX_RELATED_SIZE)


def _iter_until_converged(steps: Iterable[SearchStep], min_steps: int) -> Iterator[SearchStep]:
    """Stop when neither the mean nor the minimum of the two errors has fallen for _N_ITER_NO_CHANGE steps."""
    best_errors = np.full(2, np.inf)
    n_without_gain = 0
    for n_steps, step in enumerate(steps, 1):
        yield step
        errors = np.array([step.errors.mean(), step.errors.min()])
        has_improved = errors < best_errors - _MIN_GAIN
        best_errors[has_improved] = errors[has_improved]
        n_without_gain = 0 if has_improved.any() else n_without_gain + 1
        if n_without_gain >= _N_ITER_NO_CHANGE and n_steps >= min_steps:
            return


def _compute_critical_p_value(n_selected: int, n_tests: int) -> float:
    """Return the threshold of Benjamini and Gavrilov's adaptive forward selection (2009)."""
    rank, rate = n_selected + 1, _FALSE_DISCOVERY_RATE
    return min(rank * rate / (n_tests + 1 - rank * (1 - rate)), _MAX_P_VALUE)
