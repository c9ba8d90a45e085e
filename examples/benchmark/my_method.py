"""A feature selector to edit. siftlab passes it training rows only, imputed and scaled to [0, 1]."""

import numpy as np
from sklearn.base import BaseEstimator


class Mine(BaseEstimator):
    """Greedily select the feature whose class means vary most, with a penalty for redundancy."""

    nested_subsets = True  # the best 5 features are the first 5 of the best 10, so one fit serves all sizes

    def __init__(self, n_features=10, penalty=0.5):
        self.n_features = n_features  # siftlab sets this
        self.penalty = penalty

    def fit(self, X, y):
        X = (X - X.mean(axis=0)) / np.maximum(X.std(axis=0), 1e-12)
        relevance = np.std([X[y == label].mean(axis=0) for label in np.unique(y)], axis=0)
        redundancy = np.zeros(X.shape[1])
        selected = []
        for _ in range(min(self.n_features, X.shape[1])):
            scores = relevance * (1 - self.penalty * redundancy)
            scores[selected] = -np.inf
            selected.append(int(scores.argmax()))
            correlations = np.abs(X.T @ X[:, selected[-1]]) / len(X)
            redundancy = np.maximum(redundancy, correlations)
        self.selected_ = np.array(selected)  # column indices, best first
        return self
