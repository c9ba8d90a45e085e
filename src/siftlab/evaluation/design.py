"""The experimental design that a study specifies for one data set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from siftlab.evaluation.protocols import Protocol
from siftlab.model_selection.evaluators import BaseEvaluator
from siftlab.model_selection.task import Task


@dataclass(frozen=True)
class Design:
    """The task, and how every method is evaluated on it.

    Attributes
    ----------
    sizes : sequence of int
        A method with a size parameter runs at each, unless its config entry sets that parameter.
    inner_folds : int
        The number of folds that choose a grid point inside a training set.
    rounds : int
        The number of repeats of each protocol, each with new splits.
    n_train : int or None
        The size of a predefined training set.
    max_tuning_rows : int or None
        A larger training set chooses its grid point on a seeded sample of this many rows.
    """

    task: Task
    protocols: Mapping[str, Protocol]
    evaluators: Sequence[BaseEvaluator]
    sizes: Sequence[int] = ()
    inner_folds: int = 3
    rounds: int = 1
    n_train: int | None = None
    max_tuning_rows: int | None = None
