"""A scan of all pairs of columns for a product that predicts the outputs."""

import numpy as np

from siftlab.selection.encoded_task import EncodedTask
from siftlab.selection.score_test import Evidence, ForwardRegression, compute_curvature_features

_SIGNIFICANCE_LEVEL = 0.02  # over all pairs
_MAX_WORK = 3e9  # rows times pairs of features
_MAX_ROWS = 4_000
_MAX_OUTPUTS = 3
_MAX_TESTED_PAIRS = 20
_FEATURES_PER_COLUMN = 4  # the most frequent categories


def find_interacting_pairs(task: EncodedTask, ranking: np.ndarray) -> dict[tuple[int, int], Evidence]:
    """Return the significant pairs, strongest first, with p-values adjusted for a column's possible partners.

    The scan follows `ranking` as far as _MAX_WORK allows. It multiplies linear and curvature terms.
    """
    regression = ForwardRegression(task)
    n_rows = min(len(task.weights), _MAX_ROWS)
    weighted_residuals = (regression.residuals * regression.root_weights)[:, :n_rows]
    variances, directions = np.linalg.eigh(weighted_residuals @ weighted_residuals.T)
    components = directions[:, variances > 1e-4 * variances[-1]][:, -_MAX_OUTPUTS:].T @ weighted_residuals
    counts = np.minimum(task.feature_counts[ranking], _FEATURES_PER_COLUMN)
    max_features = min((_MAX_WORK / n_rows / max(len(components), 1)) ** 0.5, 2 * n_rows)
    n_scanned = int((np.cumsum(counts) <= max_features).sum())
    if n_scanned < 2:
        return {}
    indices = np.concatenate(
        [task.offsets[column] + np.arange(count) for column, count in zip(ranking, counts[:n_scanned])]
    )
    columns = task.source_columns[indices]
    linear = _scale_to_unit_variance(task.features[indices])
    curved = _scale_to_unit_variance(compute_curvature_features(linear))
    curved_indices = np.flatnonzero(curved.any(axis=1))

    strengths = np.zeros((len(indices), len(indices)), np.float32)
    linear_sample, curved_sample = linear[:, :n_rows], curved[curved_indices, :n_rows]
    for component in components:
        weighted_linear = linear_sample * component
        strengths += (weighted_linear @ linear_sample.T) ** 2
        mixed = (weighted_linear @ curved_sample.T) ** 2
        strengths[:, curved_indices] += mixed
        strengths[curved_indices] += mixed.T
        strengths[np.ix_(curved_indices, curved_indices)] += (
            (curved_sample * component) @ curved_sample.T
        ) ** 2
    strengths *= columns[:, None] < columns
    n_tested = min(_MAX_TESTED_PAIRS, int(np.count_nonzero(strengths)))
    strongest = np.sort(np.argpartition(-strengths, n_tested, axis=None)[:n_tested])

    pairs: dict[tuple[int, int], Evidence] = {}
    n_partners = 4 * len(indices)  # a pair has four products
    for first, second in zip(*np.unravel_index(strongest, strengths.shape)):
        terms = np.array([linear[first], curved[first], linear[second], curved[second]])
        gain, p_value = _test_products(regression, terms)
        pair = int(columns[first]), int(columns[second])
        max_p_value = pairs[pair].p_value if pair in pairs else _SIGNIFICANCE_LEVEL / (len(indices) / 2)
        if p_value * n_partners < max_p_value:
            pairs[pair] = Evidence(gain / 2, p_value * n_partners)
    return dict(sorted(pairs.items(), key=lambda item: -round(item[1].gain, 5)))


def _test_products(regression: ForwardRegression, terms: np.ndarray) -> Evidence:
    """Test the products of terms[:2] with terms[2:] beyond their main effects, and return the strongest."""
    main_effects = regression.compute_residual_basis(terms)
    products = regression.compute_feature_residuals((terms[:2, None] * terms[2:]).reshape(4, -1))
    products -= (products @ main_effects.T) @ main_effects
    products = products[products.std(axis=1) > 1e-2]
    if not len(products):
        return Evidence(0.0, 1.0)
    explained = ((products @ regression.residuals.T) ** 2).sum(axis=1) / (products**2).sum(axis=1)
    return Evidence(
        float(explained.max()) / regression.task.total_variation, float(regression.test_each(products).min())
    )


def _scale_to_unit_variance(features: np.ndarray) -> np.ndarray:
    return features / np.maximum(features.std(axis=1, keepdims=True), np.float32(1e-6))
