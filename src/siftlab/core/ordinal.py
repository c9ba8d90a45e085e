"""Telling an integer score, such as 0 to 14, from integer class codes."""

import numpy as np
import pandas as pd

_MIN_SCORE_VALUES = 8
_MIN_TREND_SHARE = 0.7
_MIN_TREND_STATISTIC = 10  # chi-squared with one degree of freedom, before the correction for many features
_MAX_FEATURES = 200


def is_integer_score(X: pd.DataFrame, y: np.ndarray) -> bool:
    """Return whether y's values are ordered: the features' means follow a linear trend in y.

    With k arbitrary class codes, a trend explains only about 1 / (k - 1) of the variance between classes.
    """
    values, codes = np.unique(y, return_inverse=True)
    if len(values) < _MIN_SCORE_VALUES or (values % 1).any():
        return False
    X = X.iloc[:, :: max(X.shape[1] // _MAX_FEATURES, 1)]
    numbers = X.apply(lambda column: column if column.dtype.kind in "iuf" else pd.factorize(column)[0])
    ranks = numbers.rank(na_option="bottom")
    ranks = ((ranks - ranks.mean()) / ranks.std()).fillna(0)
    between_squares = np.bincount(codes) @ ranks.groupby(codes).mean().to_numpy() ** 2
    trend_squares = (ranks.to_numpy().T @ ((y - y.mean()) / y.std())) ** 2 / len(y)
    has_trend = trend_squares.max() > _MIN_TREND_STATISTIC + 2 * np.log(X.shape[1])
    excess_squares = (between_squares - (len(values) - 1)).sum()  # beyond their expectation without an effect
    noise = 2 * np.sqrt(2 * (len(values) - 1) * X.shape[1])
    return bool(has_trend and (trend_squares - 1).sum() >= _MIN_TREND_SHARE * (excess_squares - noise))
