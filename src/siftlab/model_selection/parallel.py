"""Parallel execution of independent fits."""

import warnings
from collections.abc import Callable, Iterable, Iterator

from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

MIN_PARALLEL_CELLS = 20_000  # fits on a smaller table mostly hold the GIL, so threads gain nothing


def run_parallel[Result](
    jobs: Iterable[Callable[[], Result]], n_jobs: int, threads: bool
) -> Iterator[Result]:
    """Yield each job's result, in order."""
    if n_jobs == 1:
        yield from (job() for job in jobs)
        return
    # Thread limits and warning filters are process-wide. Restoring them here undoes any interleaved changes.
    with threadpool_limits(1), warnings.catch_warnings():
        parallel = Parallel(n_jobs, prefer="threads" if threads else "processes", return_as="generator")
        yield from parallel(delayed(job)() for job in jobs)
