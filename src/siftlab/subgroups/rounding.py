"""The number with the fewest digits, or the coarsest date, that separates two values."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from decimal import Decimal

import numpy as np

from siftlab.subgroups.rule import EPOCH


def find_shortest_bound(included: float, excluded: float) -> float:
    """Return the inclusive bound of fewest digits that keeps `included` and drops `excluded`."""
    sign = 1 if included > excluded else -1
    magnitude = max(abs(included), abs(excluded))
    # pandas compares a float32 column in float32, where the bound could round to `excluded`.
    is_float32 = magnitude < 1e38 and all(float(np.float32(value)) == value for value in (included, excluded))
    midpoint = Decimal((included + excluded) / 2)
    max_exponent = Decimal(magnitude).adjusted()
    for exponent in range(max_exponent + 1, max_exponent - 17, -1):
        nearest = round(midpoint.scaleb(-exponent))
        for significand in (nearest, nearest + sign):
            bound = float(f"{significand}e{exponent}")
            is_between = sign * excluded < sign * bound <= sign * included
            if is_between and not (is_float32 and np.float32(bound) == excluded):
                return bound
    return included


def find_coarsest_date(earlier: float, later: float) -> float:
    """Return the start of a year, month, day, hour, minute or second in (earlier, later], as a timestamp."""
    for candidates in zip(_iter_period_starts((earlier + later) / 2), _iter_period_starts(later)):
        for candidate in candidates:
            if earlier < candidate <= later:
                return candidate
    return later


def _iter_period_starts(seconds: float) -> Iterator[float]:
    fields = (EPOCH + timedelta(seconds=seconds)).timetuple()[:6]
    minimum_fields = (1, 1, 1, 0, 0, 0)
    for n_kept in range(1, 7):
        year, month, day, hour, minute, second = *fields[:n_kept], *minimum_fields[n_kept:]
        yield (datetime(year, month, day, hour, minute, second) - EPOCH).total_seconds()
