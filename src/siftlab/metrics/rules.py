"""Quality measures of a set of covered rows."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.stats import hypergeom


@dataclass(frozen=True)
class RuleQuality:
    """`positive_rate` is the precision, and `lift` its ratio to the base rate; both are NaN at zero coverage.

    For a numeric target, a rate is a mean.
    """

    wracc: float
    coverage: float
    positive_rate: float
    lift: float


def compute_rule_quality(
    covered: np.ndarray, y: np.ndarray, weights: np.ndarray | None = None
) -> RuleQuality:
    """`covered` is boolean and `y` is boolean or numeric, both of shape (n_samples,)."""
    weights = np.ones(len(y), int) if weights is None else weights
    weighted_y = weights * y
    total_weight = weights.sum().item()
    covered_weight = weights[covered].sum().item()
    total_y = weighted_y.sum().item()
    covered_y = weighted_y[covered].sum().item()
    rate = covered_y / covered_weight if covered_weight else np.nan
    return RuleQuality(
        wracc=(covered_y * total_weight - covered_weight * total_y) / total_weight**2,
        coverage=covered_weight / total_weight,
        positive_rate=rate,
        lift=rate * total_weight / total_y if total_y else np.nan,
    )


def compute_enrichment_p_value(covered: np.ndarray, positive: np.ndarray) -> float:
    """Fisher's exact one-sided test. It is valid only on rows that the rules were not fitted on."""
    return float(hypergeom.sf((covered & positive).sum() - 1, len(positive), positive.sum(), covered.sum()))
