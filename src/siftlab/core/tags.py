"""What an estimator declares about its input and output, beyond scikit-learn's tags."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class TargetType(StrEnum):
    CLASSIFICATION = "class"
    MULTILABEL = "labels"
    REGRESSION = "number"


@dataclass(frozen=True)
class EstimatorTags:
    """The value of an estimator's class attribute `estimator_tags`.

    Attributes
    ----------
    target_types : tuple of TargetType
        The targets that `fit` accepts. Any other target is converted to classes.
    requires_scaling : bool
        Missing values must be imputed, and numeric columns scaled to [0, 1], before `fit`.
    nested_subsets : bool
        The selection of size n is a prefix of every larger selection, so one fit serves all sizes.
    accepts_nominal : bool
        `fit` accepts a DataFrame with categorical columns. Otherwise it receives category codes.
    thread_safe : bool
        `fit` uses no global random generator, so folds may run on threads.
    """

    target_types: tuple[TargetType, ...] = (TargetType.CLASSIFICATION,)
    requires_scaling: bool = False
    nested_subsets: bool = False
    accepts_nominal: bool = True
    thread_safe: bool = True


def accepts_encoded[Fit: Callable[..., Any]](fit: Fit) -> Fit:
    """Declare that a `fit` method accepts a MixedTable and a Target, which saves encoding them again.

    The mark is on the method, so a subclass that overrides `fit` receives an array or a DataFrame.
    """
    vars(fit)["accepts_encoded"] = True
    return fit
