"""Controls that a grid search can tune, so that they get as many tries as the method that they check."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
from sklearn.utils import check_random_state

from siftlab.core.encoding import encode_table, validate_table
from siftlab.core.selector import BaseSelector
from siftlab.core.tags import EstimatorTags, accepts_encoded
from siftlab.core.validation import check_counts
from siftlab.selection.univariate import MutualInformation


class _GridControl(BaseSelector):
    """A selector whose `fit` is `select_grid` at its own parameters."""

    estimator_tags = EstimatorTags()

    @accepts_encoded
    def fit(self, X: Any, y: Any) -> Self:
        [self.selected_] = self.select_grid(validate_table(self, X, y=y), y, [{}])
        return self

    def select_grid(self, X: Any, y: Any, points: Iterable[Mapping[str, Any]]) -> list[np.ndarray]:
        raise NotImplementedError


class RandomCandidate(_GridControl):
    """Select a random subset whose size is uniform from 1 to n_features. Each `draw` gives another."""

    def __init__(self, draw: int = 0, random_state: int | None = 0) -> None:
        self.draw = draw
        self.random_state = random_state

    def select_grid(self, X: Any, y: Any, points: Iterable[Mapping[str, Any]]) -> list[np.ndarray]:
        n_features = len(encode_table(X).names)
        defaults = self.get_params()
        seeds: dict[int | None, int] = {}
        subsets = []
        for point in points:
            params = defaults | dict(point)
            check_counts(draw=params["draw"], minimum=0)
            random_state = params["random_state"]
            if random_state not in seeds:
                seeds[random_state] = check_random_state(random_state).randint(2**31 - 1)
            rng = np.random.default_rng([seeds[random_state], params["draw"]])
            subsets.append(rng.permutation(n_features)[: rng.integers(1, n_features + 1)])
        return subsets


class TopFraction(_GridControl):
    """Select the fraction `step / n_steps` of the features, rounded up, by mutual information."""

    def __init__(self, step: int = 1, n_steps: int = 2, random_state: int | None = 0) -> None:
        self.step = step
        self.n_steps = n_steps
        self.random_state = random_state

    def select_grid(self, X: Any, y: Any, points: Iterable[Mapping[str, Any]]) -> list[np.ndarray]:
        defaults = self.get_params()
        rankings: dict[int | None, np.ndarray] = {}
        subsets = []
        for point in points:
            params = defaults | dict(point)
            check_counts(step=params["step"], n_steps=params["n_steps"])
            random_state = params["random_state"]
            if random_state not in rankings:
                rankings[random_state] = MutualInformation(None, random_state).fit(X, y).selected_
            ranking = rankings[random_state]
            subsets.append(ranking[: math.ceil(len(ranking) * params["step"] / params["n_steps"])])
        return subsets
