"""The five multi-label metrics. They equal scikit-learn's, which loop over rows in Python."""

from typing import Any

import numpy as np
from scipy.sparse import issparse

from siftlab.core.errors import InputError
from siftlab.core.labels import to_label_matrix

HIGHER_IS_BETTER = {
    "average_precision": True,
    "ranking_loss": False,
    "coverage": False,
    "one_error": False,
    "hamming_loss": False,
}


def evaluate(Y: Any, scores: Any, predictions: Any, weights: Any = None) -> dict[str, float]:
    """Average precision, ranking loss, coverage, one-error and Hamming loss.

    The first four leave out rows with no label or with every label, and are NaN if no row is left.
    Tied labels all take the worst of their ranks; one-error takes the first of the top labels.

    Parameters
    ----------
    Y, scores, predictions : array-like of shape (n_samples, n_labels)
        The true labels, a score for each label (higher is likelier), and the labels predicted.
    weights : array-like of shape (n_samples,), optional
        Sample weights.

    Examples
    --------
    >>> evaluate([[1, 0], [0, 1]], [[0.9, 0.2], [0.6, 0.4]], [[1, 0], [1, 0]])["average_precision"]
    0.75
    """
    is_relevant = to_label_matrix(Y).astype(bool)
    predicted = to_label_matrix(predictions)
    scores = np.asarray(scores.toarray() if issparse(scores) else scores, dtype=float)
    if not is_relevant.shape == scores.shape == predicted.shape:
        shapes = f"{is_relevant.shape}, {scores.shape} and {predicted.shape}"
        raise InputError(f"Y, scores and predictions must have one shape; got {shapes}.")
    if np.isnan(scores).any():
        raise InputError("scores contains a missing value (NaN).")
    metrics = dict.fromkeys(HIGHER_IS_BETTER, np.nan)
    metrics["hamming_loss"] = float(np.average((is_relevant != predicted).mean(axis=1), weights=weights))
    is_rankable = is_relevant.any(axis=1) & ~is_relevant.all(axis=1)
    if is_rankable.any():
        rankable_weights = None if weights is None else np.asarray(weights)[is_rankable]
        for name, values in _compute_ranking_metrics(is_relevant[is_rankable], scores[is_rankable]).items():
            metrics[name] = float(np.average(values, weights=rankable_weights))
    return metrics


def _compute_ranking_metrics(is_relevant: np.ndarray, scores: np.ndarray) -> dict[str, np.ndarray]:
    """Return the four ranking metrics of each row."""
    order = np.argsort(-scores, axis=1, kind="stable")
    is_relevant = np.take_along_axis(is_relevant, order, axis=1)
    scores = np.take_along_axis(scores, order, axis=1)
    n_labels = is_relevant.shape[1]
    n_relevant = is_relevant.sum(axis=1)
    is_last_of_tie = np.ones(is_relevant.shape, bool)
    is_last_of_tie[:, :-1] = scores[:, :-1] != scores[:, 1:]
    last_ranks = np.where(is_last_of_tie, np.arange(1, n_labels + 1), n_labels)
    ranks = np.minimum.accumulate(last_ranks[:, ::-1], axis=1)[:, ::-1]
    relevant_counts = np.take_along_axis(is_relevant.cumsum(axis=1), ranks - 1, axis=1)  # up to each rank
    n_misordered = (is_relevant * (ranks - relevant_counts)).sum(axis=1)
    return {
        "average_precision": (is_relevant * relevant_counts / ranks).sum(axis=1) / n_relevant,
        "ranking_loss": n_misordered / (n_relevant * (n_labels - n_relevant)),
        "coverage": (is_relevant * ranks).max(axis=1) - 1,
        "one_error": ~is_relevant[:, 0],
    }
