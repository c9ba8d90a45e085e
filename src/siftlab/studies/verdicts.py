"""The rules that turn measurements into verdicts. They are the same for every paper."""

from collections.abc import Iterable, Sequence
from enum import StrEnum

SIGNIFICANCE_LEVEL = 0.05
PLATEAU_TOLERANCE = 0.01  # relative to the best value of a curve


class Verdict(StrEnum):
    HOLDS = "holds"
    IN_PART = "holds in part"
    FAILS = "does not hold"
    NOT_TESTED = "not tested"


class Reproduction(StrEnum):
    REPRODUCED = "reproduced"
    PARTLY = "partly reproduced"
    NOT_REPRODUCED = "not reproduced"
    UNDERSPECIFIED = "not reproducible from the text"
    NOT_TESTED = "not tested"


_CREDIT = {Verdict.HOLDS: 1.0, Verdict.IN_PART: 0.5, Verdict.FAILS: 0.0}


def check_all_cases(cases: Iterable[bool]) -> Verdict:
    """Hold if all of `cases` are true, and in part if more than half are."""
    cases = list(cases)
    if not cases:
        return Verdict.NOT_TESTED
    if all(cases):
        return Verdict.HOLDS
    return Verdict.IN_PART if 2 * sum(cases) > len(cases) else Verdict.FAILS


def check_close_to(measured: float, published: float) -> Verdict:
    """For a claimed size: hold within 20% of `published` on either side, and in part within 50%."""
    error = abs(measured - published)
    if 5 * error <= published:
        return Verdict.HOLDS
    return Verdict.IN_PART if 2 * error <= published else Verdict.FAILS


def check_at_least(measured: float, published: float) -> Verdict:
    """For a claimed count of wins: as `check_close_to`, but exceeding `published` is no error."""
    return check_close_to(min(measured, published), published)


def combine_verdicts(parts: Iterable[Verdict | bool]) -> Verdict:
    """Hold if all `parts` hold, and in part if at least half do. A part that holds in part counts half."""
    verdicts = [part if isinstance(part, Verdict) else check_all_cases([part]) for part in parts]
    if not verdicts or Verdict.NOT_TESTED in verdicts:
        return Verdict.NOT_TESTED
    mean_credit = sum(_CREDIT[verdict] for verdict in verdicts) / len(verdicts)
    if mean_credit == 1:
        return Verdict.HOLDS
    return Verdict.IN_PART if mean_credit >= 0.5 else Verdict.FAILS


def assess_reproduction(main_verdicts: Sequence[Verdict], is_underspecified: bool = False) -> Reproduction:
    """Give a paper the verdict of the majority of its main claims.

    It is reproduced if more than half hold and none fails, and not reproduced if more than half fail. If the
    text does not determine the method, a failure of the reconstruction is no evidence against the paper.
    """
    if not main_verdicts or Verdict.NOT_TESTED in main_verdicts:
        return Reproduction.NOT_TESTED
    n_failing = main_verdicts.count(Verdict.FAILS)
    if 2 * main_verdicts.count(Verdict.HOLDS) > len(main_verdicts) and not n_failing:
        return Reproduction.REPRODUCED
    if is_underspecified:
        return Reproduction.UNDERSPECIFIED
    return Reproduction.NOT_REPRODUCED if 2 * n_failing > len(main_verdicts) else Reproduction.PARTLY


def find_plateau_start(curve: Sequence[float], higher_is_better: bool = True) -> int:
    """Return the index of the first value within PLATEAU_TOLERANCE of the best."""
    best = max(curve) if higher_is_better else min(curve)
    return next(
        index for index, value in enumerate(curve) if abs(value - best) <= PLATEAU_TOLERANCE * abs(best)
    )


def is_still_rising(curve: Sequence[float]) -> bool:
    """Return whether the plateau starts only in the last fifth of `curve`."""
    return find_plateau_start(curve) > 0.8 * (len(curve) - 1)
