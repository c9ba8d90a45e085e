"""Inspection of estimators that declare no EstimatorTags. No other module makes guesses about them."""

from functools import partial
from typing import Any

import numpy as np
from sklearn.base import is_classifier
from sklearn.feature_selection import chi2, f_classif, mutual_info_classif
from sklearn.utils.metadata_routing import get_routing_for_object

from siftlab.core.tags import EstimatorTags, TargetType

_CLASSIFICATION_SCORES = (f_classif, chi2, mutual_info_classif)


def infer_tags(estimator: Any) -> EstimatorTags:
    """Return conservative tags. With `nested_subsets = True`, an estimator is fitted once for all sizes."""
    return EstimatorTags(
        target_types=(TargetType.CLASSIFICATION,) if _requires_classes(estimator) else tuple(TargetType),
        requires_scaling=True,
        nested_subsets=getattr(estimator, "nested_subsets", False) is True,
        accepts_nominal=False,
        thread_safe=False,
    )


def list_size_parameters(parameters: dict[str, Any]) -> list[str]:
    """Return the further names by which scikit-learn's transformers set their number of output features."""
    # Without `threshold`, `max_features` is a tree's number of candidate features.
    return [*(["max_features"] if "threshold" in parameters else []), "n_components", "k"]


def has_group_splitter(estimator: Any) -> bool:
    """Return whether the estimator's `cv` parameter consumes groups, as in RFECV(cv=GroupKFold())."""
    return bool(get_routing_for_object(getattr(estimator, "cv", None)).consumes("split", ["groups"]))


def order_by_scores(fitted: Any, indices: np.ndarray, n_features: int) -> np.ndarray | None:
    """Return the selected indices best first, or None unless they are those with the highest `scores_`."""
    scores = np.nan_to_num(np.asarray(getattr(fitted, "scores_", []), float), nan=-np.inf)
    if scores.shape != (n_features,):
        return None
    highest_scores = np.sort(scores)[n_features - len(indices) :]
    if not np.array_equal(highest_scores, np.sort(scores[indices])):
        return None
    return indices[np.argsort(scores[indices], kind="stable")[::-1]]  # SelectKBest prefers the later of a tie


def _requires_classes(estimator: Any) -> bool:
    """scikit-learn's classification scores would silently treat each value of a number as a class."""
    score_function = getattr(estimator, "score_func", None)
    if isinstance(score_function, partial):
        score_function = score_function.func
    wrapped = getattr(estimator, "estimator", None)
    wraps_classifier = hasattr(wrapped, "__sklearn_tags__") and is_classifier(wrapped)
    return score_function in _CLASSIFICATION_SCORES or wraps_classifier
