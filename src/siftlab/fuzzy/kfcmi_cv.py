"""KFCMI with its parameters chosen by cross-validation."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from numbers import Integral
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.model_selection import check_cv

from siftlab.core.encoding import validate_table
from siftlab.core.errors import InputError
from siftlab.core.options import check_option
from siftlab.core.selector import BaseSelector
from siftlab.core.tags import EstimatorTags, TargetType, accepts_encoded
from siftlab.core.target import Target
from siftlab.core.validation import check_counts, check_index_alignment, check_min_rows, check_size
from siftlab.fuzzy._kernels.sorted_table import MAX_ROWS
from siftlab.fuzzy.kfcmi import KFCMI
from siftlab.model_selection.adapter import fit_selector_grid
from siftlab.model_selection.evaluators import Evaluator
from siftlab.model_selection.grid_search import refit_best_point, score_grid
from siftlab.model_selection.splitter import Split, make_splits
from siftlab.model_selection.task import Task

CLASSIFIERS = ("CART", "NB", "kNN")
PAPER_SIGMAS = tuple(step / 50 for step in range(51))


class KFCMICV(BaseSelector):
    """KFCMI at the sigma and epsilon with the best cross-validated accuracy.

    Each fold imputes, scales and selects on its training rows. Among equally accurate grid points, the
    smaller subset wins. The input is as for `KFCMI`.

    Parameters
    ----------
    sigmas, epsilons : sequence of float
        The grid. By default the paper's: sigma from 0 to 1 in steps of 0.02, and epsilon 1e-3 and 1e-4.
    classifier : {"CART", "NB", "kNN"}, default="kNN"
        The classifier that scores each subset.
    cv : int, splitter or iterable, default=3
        A number of stratified folds, a scikit-learn splitter, or (train, test) pairs.
    drop_last : bool, default=False
        As in `KFCMI`.
    random_state : int or None, default=0
        Breaks ties between CART's splits.

    Attributes
    ----------
    selected_ : ndarray of shape (n_selected,)
        Column indices, in order of selection. May be empty, with a warning.
    sigma_, epsilon_ : float
        The selected grid point.
    cv_results_ : DataFrame
        Each grid point's mean `accuracy` and `n_features` over the folds. The best of them is optimistic;
        score the selection on rows that `fit` never saw.

    See Also
    --------
    KFCMI : The selector with fixed parameters.

    References
    ----------
    .. [1] Z. Yuan, H. Chen, Z. Wang and T. Li, "Exploiting hybrid kernel-based fuzzy complementary mutual
           information for selecting features", Journal of Computer Research and Development 60(5), 2023,
           doi:10.7544/issn1000-1239.202111272.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> X, y = load_wine(return_X_y=True)
    >>> KFCMICV(sigmas=[0.1, 0.2]).fit(X, y).sigma_
    0.2
    """

    estimator_tags = EstimatorTags()

    def __init__(
        self,
        sigmas: Sequence[float] = PAPER_SIGMAS,
        epsilons: Sequence[float] = (1e-3, 1e-4),
        classifier: str = "kNN",
        cv: Any = 3,
        drop_last: bool = False,
        random_state: int | None = 0,
    ) -> None:
        self.sigmas = sigmas
        self.epsilons = epsilons
        self.classifier = classifier
        self.cv = cv
        self.drop_last = drop_last
        self.random_state = random_state

    @accepts_encoded
    def fit(self, X: Any, y: Any, groups: Any = None, times: Any = None) -> Self:
        """Tune and fit on X, of shape (n_samples, n_features), and the classes y, of shape (n_samples,).

        Rows with the same value in `groups` stay in one fold. With `times`, validation runs forward in time.
        """
        check_option("classifier", self.classifier, CLASSIFIERS)
        sigmas = np.ravel(self.sigmas).tolist()
        epsilons = np.ravel(self.epsilons).tolist()
        points = [{"sigma": sigma, "epsilon": epsilon} for sigma in sigmas for epsilon in epsilons]
        if not points:
            raise InputError("sigmas and epsilons must each have at least one value.")
        check_size("KFCMICV", X, MAX_ROWS)
        check_index_alignment(X, groups=groups, times=times)
        table = validate_table(self, X, y=y)
        target = Target.from_values(y, len(table.values), [TargetType.CLASSIFICATION], "KFCMICV")
        task = replace(
            Task.from_data(table, target, groups, times=times), table=table
        )  # keeps the imputation

        select_subsets = partial(fit_selector_grid, KFCMI(drop_last=self.drop_last))
        evaluator = Evaluator.from_name(
            self.classifier, ["accuracy"], TargetType.CLASSIFICATION, self.random_state
        )
        splits = self._make_splits(task)
        [scores] = score_grid(lambda fold: select_subsets(fold.train, points), task, splits, [evaluator])
        best_index, selection = refit_best_point(
            scores, lambda index: select_subsets(task, [points[index]])[0]
        )
        self.selected_ = np.asarray(selection.indices)
        self.sigma_ = points[best_index]["sigma"]
        self.epsilon_ = points[best_index]["epsilon"]
        self.cv_results_ = pd.DataFrame(points).assign(
            accuracy=scores.score.mean(axis=0), n_features=scores.size.mean(axis=0)
        )
        if len(self.selected_) == 0:
            warnings.warn("KFCMICV selected nothing at any grid point.", stacklevel=2)
        return self

    def _make_splits(self, task: Task) -> list[Split]:
        if isinstance(self.cv, Integral):
            check_counts(cv=self.cv, minimum=2)
            check_min_rows(f"KFCMICV with cv={self.cv}", len(task), int(self.cv))
            return make_splits(task, int(self.cv), seed=None)
        classes = task.target.values
        return list(check_cv(self.cv).split(classes, classes, task.groups))
