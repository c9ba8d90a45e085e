"""A thread pool for kernels that release the GIL. NUMBA_NUM_THREADS limits its size."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from numba import config

MIN_OPERATIONS_PER_THREAD = 1_000_000  # about 1 ms; for less work, waking a thread costs more than it saves


def get_max_threads() -> int:
    # numba.get_num_threads() would start numba's own threading layer.
    return int(vars(config)["NUMBA_NUM_THREADS"])


def choose_thread_count(n_operations: float) -> int:
    """Return the number of threads for a job of about `n_operations` arithmetic operations."""
    return max(1, min(get_max_threads(), int(n_operations // MIN_OPERATIONS_PER_THREAD)))


def run_in_threads[T, R](function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Return `function(item)` for each item, with one thread per item. The caller's thread runs the first."""
    futures = [_get_executor(os.getpid()).submit(function, item) for item in items[1:]]
    first_result = function(items[0])
    return [first_result, *(future.result() for future in futures)]


def map_in_threads[T, R](function: Callable[[T], R], items: Sequence[T], n_operations: float) -> list[R]:
    """Return `function(item)` for each item, in order. Threads take items from a shared queue.

    `n_operations` estimates the total work, which sets the number of threads.
    """
    n_threads = min(choose_thread_count(n_operations), len(items))
    if n_threads <= 1:
        return [function(item) for item in items]
    pending_indices = iter(range(len(items)))
    results: dict[int, R] = {}

    def process_queue(thread_index: int) -> None:
        try:
            for index in pending_indices:
                results[index] = function(items[index])
        finally:
            list(pending_indices)  # drain the queue, so that an exception or Ctrl-C stops the other threads

    run_in_threads(process_queue, range(n_threads))
    return [results[index] for index in range(len(items))]


@cache
def _get_executor(process_id: int) -> ThreadPoolExecutor:
    """Return one executor per process: a forked child inherits none of its parent's threads."""
    return ThreadPoolExecutor(get_max_threads())
