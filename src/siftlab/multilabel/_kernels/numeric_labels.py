"""MCLS's box-constrained quadratic programs, one per label.

Algorithm: projected gradient descent with Nesterov momentum, adaptive restart and a diagonal preconditioner.
All programs share one sparse matrix, so eight labels are solved at once in SIMD lanes, scheduled round-robin.
Each label's iterates are independent of that schedule. One iteration takes O(n_samples * k) time.
"""

import numpy as np
from scipy import sparse

from siftlab.core._kernels.jit import allocate_aligned, compile_kernel
from siftlab.core._kernels.simd import (
    N_LANES,
    compute_maximum,
    compute_signs,
    fill_vector,
    load_vector,
    store_vector,
)

_TOLERANCE = 1e-7
_MAX_ITERATIONS = 20_000
_ITERATIONS_PER_BATCH = 500
_MOMENTUM, _RESTART_CRITERION, _MAX_CHANGE = range(3)  # rows of `lane_values`


def solve_numeric_labels(
    neighbors: np.ndarray, weights: np.ndarray, labels: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Minimize |(I - A) u|^2 subject to y * u >= 1, for each column y of `labels`, which holds -1 and 1.

    Row i of A has `weights[i]` in the columns `neighbors[i]`. Return the solutions, of shape
    (n_samples, n_labels), and whether each converged.
    """
    n_samples, n_labels = labels.shape
    step_sizes = _compute_step_sizes(neighbors, weights)
    neighbors = neighbors.astype(np.uint32)
    solutions = labels.T.copy()
    lookaheads = labels.T.copy()
    has_converged = np.zeros(n_labels, bool)
    iterations_since_restart = np.zeros(n_labels, np.int64)
    n_iterations = np.zeros(n_labels, np.int64)
    batch_solutions, batch_lookaheads, gradients = allocate_aligned(3, n_samples, N_LANES)
    lane_values = np.zeros((3, N_LANES))
    while len(active := np.flatnonzero(~has_converged & (n_iterations < _MAX_ITERATIONS))):
        # The labels with the fewest iterations go first. Unused lanes repeat a label.
        batch = np.resize(active[np.argsort(n_iterations[active], kind="stable")[:N_LANES]], N_LANES)
        batch_solutions[:] = solutions[batch].T
        batch_lookaheads[:] = lookaheads[batch].T
        batch_since_restart = iterations_since_restart[batch]
        n_iterations[batch] += _run_iterations(
            neighbors,
            weights,
            step_sizes,
            batch_solutions,
            batch_lookaheads,
            gradients,
            lane_values,
            batch_since_restart,
            min(_ITERATIONS_PER_BATCH, _MAX_ITERATIONS - int(n_iterations[batch].max())),
        )
        solutions[batch] = batch_solutions.T
        lookaheads[batch] = batch_lookaheads.T
        iterations_since_restart[batch] = batch_since_restart
        has_converged[batch] = ~(lane_values[_MAX_CHANGE] > _TOLERANCE)
    return np.ascontiguousarray(solutions.T), has_converged


def _compute_step_sizes(neighbors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the inverse of a diagonal bound on the Hessian, so that a hub row shortens only its own step."""
    n_samples, k = neighbors.shape
    values = np.column_stack([np.ones(n_samples), -weights]).ravel()
    columns = np.column_stack([np.arange(n_samples), neighbors]).ravel()
    row_starts = np.arange(n_samples + 1) * (k + 1)
    magnitudes = abs(sparse.csr_array((values, columns, row_starts), shape=(n_samples, n_samples)))
    magnitudes.eliminate_zeros()
    return 1 / (magnitudes.T @ magnitudes.sum(axis=1))


@compile_kernel
def _run_iterations(
    neighbors: np.ndarray,
    weights: np.ndarray,
    step_sizes: np.ndarray,
    solutions: np.ndarray,
    lookaheads: np.ndarray,
    gradients: np.ndarray,
    lane_values: np.ndarray,
    iterations_since_restart: np.ndarray,
    max_iterations: int,
) -> int:
    """Iterate until a lane converges, and return the number of iterations. `gradients` must be all zeros."""
    n_samples, k = neighbors.shape
    zero = fill_vector(0.0)
    one = fill_vector(1.0)
    for iteration in range(1, max_iterations + 1):
        for i in range(n_samples):
            residual = load_vector(lookaheads, i)
            for rank in range(k):
                residual = residual - fill_vector(weights[i, rank]) * load_vector(
                    lookaheads, neighbors[i, rank]
                )
            store_vector(gradients, i, load_vector(gradients, i) + residual)
            for rank in range(k):
                j = neighbors[i, rank]
                store_vector(
                    gradients, j, load_vector(gradients, j) - fill_vector(weights[i, rank]) * residual
                )

        for lane in range(N_LANES):
            iterations_since_restart[lane] += 1
            lane_values[_MOMENTUM, lane] = iterations_since_restart[lane] / (
                iterations_since_restart[lane] + 3
            )
        momentum = load_vector(lane_values, _MOMENTUM)
        restart_criterion = zero
        max_change = zero
        for i in range(n_samples):
            previous = load_vector(solutions, i)
            lookahead = load_vector(lookaheads, i)
            gradient = load_vector(gradients, i)
            signs = compute_signs(previous)
            projected = signs * compute_maximum(
                signs * (lookahead - fill_vector(step_sizes[i]) * gradient), one
            )
            restart_criterion = restart_criterion + gradient * (projected - previous)
            max_change = compute_maximum(
                max_change, compute_maximum(projected - lookahead, lookahead - projected)
            )
            store_vector(solutions, i, projected)
            store_vector(lookaheads, i, projected + momentum * (projected - previous))
            store_vector(gradients, i, zero)
        store_vector(lane_values, _RESTART_CRITERION, restart_criterion)
        store_vector(lane_values, _MAX_CHANGE, max_change)

        has_any_converged = False
        for lane in range(N_LANES):
            if lane_values[_RESTART_CRITERION, lane] > 0:  # the step went uphill
                iterations_since_restart[lane] = 0
            has_any_converged |= lane_values[_MAX_CHANGE, lane] <= _TOLERANCE
        if has_any_converged:
            return iteration
    return max_iterations
