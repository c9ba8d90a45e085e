"""A method of your own is any scikit-learn selector."""

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import validate_data


class ClassGap(SelectorMixin, BaseEstimator):
    """Select the features whose class means have the largest range."""

    def __init__(self, n_features=5):
        self.n_features = n_features

    def fit(self, X, y):
        X, y = validate_data(self, X, y)
        means = [X[y == label].mean(axis=0) for label in np.unique(y)]
        self.selected_indices_ = np.argsort(-np.ptp(means, axis=0), kind="stable")[: self.n_features]
        return self

    def _get_support_mask(self):
        return np.isin(np.arange(self.n_features_in_), self.selected_indices_)
