"""The models with which `validate_selector` scores a subset: a linear model and extra trees, or ML-kNN."""

from copy import copy
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.tree import ExtraTreeClassifier, ExtraTreeRegressor

from siftlab.core.table import MixedTable
from siftlab.core.tags import TargetType
from siftlab.metrics.scoring import Prediction
from siftlab.model_selection.fold import Fold
from siftlab.model_selection.models import Predictor, make_model, predict_prior

_N_TREES = 60
_MAX_ROWS_PER_TREE = 5_000
_MAX_CATEGORIES = 100  # of one column; rarer ones count as one
_MAX_ONE_HOT_CATEGORIES = 4  # in a tree; more are ordered by their mean target, if it has one dimension
_CATEGORY_PRIOR_ROWS = 20


def bind_reference_models(fold: Fold, seed: int) -> dict[str, Predictor]:
    """Return each model's predictor for the fold. All of them see where a value was missing."""
    target_type = fold.train.target.target_type
    incomplete_columns = np.flatnonzero(np.isnan(fold.train.table.values).any(axis=0))
    augmented = copy(fold)
    train, test = (
        _append_indicators(
            _merge_rare_categories(scaled, fold.scaled[0]), task.table.values[:, incomplete_columns]
        )
        for scaled, task in zip(fold.scaled, (fold.train, fold.test))
    )
    augmented.scaled = train, test
    if target_type == TargetType.MULTILABEL:
        n_neighbors = min(10, len(fold.train) - 1)
        predictors = {"ML-kNN": make_model("ML-kNN", target_type, seed, neighbours=n_neighbors)(augmented)}
    else:
        linear_name = "linear" if target_type == TargetType.REGRESSION else "logistic"
        predictors = {
            linear_name: make_model(linear_name, target_type, seed)(augmented),
            "trees": _ExtraTrees(augmented, seed),
        }
    return {
        name: partial(_predict_subset, predictor, fold, incomplete_columns)
        for name, predictor in predictors.items()
    }


def _predict_subset(
    predictor: Predictor, fold: Fold, incomplete_columns: np.ndarray, indices: np.ndarray
) -> Prediction:
    prior = predict_prior(fold)
    indicator_indices = len(fold.train.table.names) + np.flatnonzero(np.isin(incomplete_columns, indices))
    prediction = predictor(np.concatenate([np.sort(indices), indicator_indices])) if len(indices) else prior
    if fold.train.target.target_type != TargetType.CLASSIFICATION:
        return prediction
    # Predict argmax(probability / class_prior), which maximizes balanced accuracy.
    ratios = (np.asarray(prediction.scores) / np.maximum(np.asarray(prior.scores), 1e-12)).round(9)
    return replace(prediction, values=ratios.argmax(axis=1))


class _ExtraTrees:
    """Extremely randomized trees (Geurts et al. 2006).

    The trees are fitted directly, as on a small table scikit-learn's forest mostly runs input checks.
    """

    def __init__(self, fold: Fold, seed: int) -> None:
        self.fold = fold
        self.seed = seed
        self.is_regression = fold.train.target.target_type == TargetType.REGRESSION

    def __call__(self, indices: np.ndarray) -> Prediction:
        X_train, X_test = (
            np.column_stack(columns).astype(np.float32) for columns in zip(*map(self._encode_column, indices))
        )
        y, weights = self.fold.train.target.values, self.fold.train.weights
        n_rows, n_columns = X_train.shape
        rng = np.random.RandomState(self.seed)
        n_classes = 0 if self.is_regression else len(np.asarray(self.fold.task.target.classes))
        if self.is_regression:
            params = {"max_features": max(n_columns // 3, min(n_columns, 2)), "min_samples_leaf": 5}
        else:
            params = {"max_features": "sqrt", "min_samples_leaf": 1 if n_rows < 500 else 3}
        # For two classes, the squared error of the class index is the Gini impurity, and costs less.
        tree = (ExtraTreeClassifier if n_classes > 2 else ExtraTreeRegressor)(random_state=rng, **params)
        means = np.zeros((len(X_test), n_classes) if n_classes > 2 else len(X_test))
        with config_context(skip_parameter_validation=True, assume_finite=True):
            for _ in range(_N_TREES):
                rows = (
                    slice(None)
                    if n_rows <= _MAX_ROWS_PER_TREE
                    else rng.randint(n_rows, size=_MAX_ROWS_PER_TREE)
                )
                tree.fit(
                    X_train[rows], y[rows], None if weights is None else weights[rows], check_input=False
                )
                if n_classes > 2:
                    means[:, tree.classes_] += tree.predict_proba(X_test, check_input=False)
                else:
                    means += tree.predict(X_test, check_input=False)
        means /= _N_TREES
        if self.is_regression:
            return Prediction(means)
        return Prediction.from_probabilities(means if n_classes > 2 else np.column_stack([1 - means, means]))

    def _encode_column(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        train, test = (table.values[:, index] for table in self.fold.scaled)
        if not self.fold.scaled[0].nominal[index]:
            return train, test
        codes, categories = pd.factorize(train)
        y = self.fold.train.target.values
        if len(categories) <= _MAX_ONE_HOT_CATEGORIES or not (self.is_regression or y.max() <= 1):
            categories = categories[:1] if len(categories) == 2 else categories
            return train[:, None] == categories, test[:, None] == categories
        effects = np.bincount(codes, y - y.mean()) / (np.bincount(codes) + _CATEGORY_PRIOR_ROWS)
        effects = np.append(effects / (y.std() or 1), 0)  # an unseen category has index -1
        return effects[codes], effects[pd.Index(categories).get_indexer(test)]


def _merge_rare_categories(table: MixedTable, train: MixedTable) -> MixedTable:
    column_indices = [
        index
        for index, categories in enumerate(train.categories)
        if categories is not None and len(categories) > _MAX_CATEGORIES
    ]
    values = table.values.copy() if column_indices else table.values
    for index in column_indices:
        frequent_codes = pd.Series(train.values[:, index]).value_counts().index[:_MAX_CATEGORIES]
        values[:, index] = frequent_codes.get_indexer(values[:, index]) + 1
    return replace(table, values=values)


def _append_indicators(table: MixedTable, incomplete_values: np.ndarray) -> MixedTable:
    count = incomplete_values.shape[1]
    return replace(
        table,
        values=np.hstack([table.values, np.isnan(incomplete_values)]) if count else table.values,
        nominal=np.append(table.nominal, np.zeros(count, bool)),
        names=table.names + ("missing",) * count,
        categories=table.categories + (None,) * count,
    )
