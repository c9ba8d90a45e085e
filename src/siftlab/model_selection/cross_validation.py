"""The one loop over folds."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from siftlab.model_selection.fold import Fold
from siftlab.model_selection.parallel import run_parallel
from siftlab.model_selection.splitter import Split
from siftlab.model_selection.task import Task

type ProgressWrapper = Callable[[Iterable], Iterable]


def cross_validate[Result](
    evaluate_fold: Callable[[Fold], Result],
    task: Task,
    splits: Sequence[Split],
    *,
    leaky: bool = False,
    n_jobs: int = 1,
    threads: bool = True,
    progress: ProgressWrapper = iter,
) -> list[Result]:
    """Call `evaluate_fold` on each split of the task, and return the results in the order of `splits`.

    Parameters
    ----------
    evaluate_fold : callable
        Receives a Fold, with `train` and `test` tasks, the row indices `split`, and its `index`.
    task : Task
        All rows.
    splits : sequence of (train indices, test indices)
        From the splitter.
    leaky : bool
        Fit the preprocessing on all rows, as some papers do.
    n_jobs : int
        The number of folds to evaluate at a time.
    threads : bool
        Use threads for that. Processes are needed unless `is_thread_safe(estimator)`.
    progress : callable
        Wraps the list of folds to evaluate, as tqdm does.
    """
    jobs = [
        partial(_run_fold, evaluate_fold, task, split, leaky, index) for index, split in enumerate(splits)
    ]
    results = run_parallel(jobs, n_jobs, threads)
    return [result for _, result in zip(progress(jobs), results, strict=True)]


def _run_fold[Result](
    evaluate_fold: Callable[[Fold], Result], task: Task, split: Split, leaky: bool, index: int
) -> Result:
    return evaluate_fold(Fold(task, split, leaky, index))
