"""The ADNR paper's seven claims, and the check of each."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from siftlab.reporting.formats import NumberFormat
from siftlab.stats.ranks import FriedmanResult
from siftlab.stats.ties import compute_differences
from siftlab.studies.claims import Claim, ClaimOutcome, format_count
from siftlab.studies.metric_display import SIZE_FORMAT
from siftlab.studies.rank_tests import STATISTIC_FORMAT
from siftlab.studies.results import StudyResults
from siftlab.studies.streaming.aggregates import (
    BATCH_METHODS,
    METRIC_TITLES,
    STREAMING_METHODS,
    get_curves,
    get_subset_sizes,
    run_rank_tests,
)
from siftlab.studies.verdicts import (
    Verdict,
    check_all_cases,
    check_close_to,
    combine_verdicts,
    find_plateau_start,
    is_still_rising,
)

_PUBLISHED_PLATEAU_SIZES = {"birds": 50, "yeast": 35}
_NO_TEST = ClaimOutcome(Verdict.NOT_TESTED, "the test needs two or more data sets")


def _index_by_metric(tests: dict[str, FriedmanResult], columns: dict[str, Any]) -> pd.DataFrame:
    return pd.DataFrame(columns, index=pd.Index([METRIC_TITLES[metric] for metric in tests], name="metric"))


def _check_friedman_rejects(results: StudyResults, protocol: str) -> ClaimOutcome:
    tests = run_rank_tests(results, protocol)
    if not tests:
        return _NO_TEST
    rejects = [test.significant for test in tests.values()]
    statistics = [test.ff for test in tests.values()]
    critical_value = next(iter(tests.values())).critical_ff
    measured = (
        f"true for {format_count(rejects)} metrics; F is {min(statistics):.2f} to {max(statistics):.2f}, "
        f"and must exceed {critical_value:.2f}"
    )
    evidence = _index_by_metric(
        tests, {"F": statistics, "critical F": critical_value, "methods differ": rejects}
    )
    return ClaimOutcome(check_all_cases(rejects), measured, evidence, STATISTIC_FORMAT)


def _check_significant_wins(results: StudyResults, protocol: str) -> ClaimOutcome:
    tests = run_rank_tests(results, protocol)
    if not tests:
        return _NO_TEST
    verdicts, clauses = [], []
    columns: dict[str, Any] = {"CD": [test.cd for test in tests.values()]}
    for baseline in ("MDDMspc", "MCLS"):
        rank_gains = np.array([test.ranks[baseline] - test.ranks["ADNR"] for test in tests.values()])
        differs = np.array([test.differs("ADNR", baseline) for test in tests.values()])
        is_better, is_worse = differs & (rank_gains > 0), differs & (rank_gains < 0)
        verdicts.append(check_all_cases(is_better))
        clauses.append(
            f"against {baseline} significantly better on {format_count(is_better)} metrics and worse on "
            f"{is_worse.sum()}"
        )
        columns[f"{baseline}'s rank minus ADNR's"] = rank_gains
        columns |= {f"better than {baseline}": is_better, f"worse than {baseline}": is_worse}
    evidence = _index_by_metric(tests, columns)
    return ClaimOutcome(combine_verdicts(verdicts), "; ".join(clauses), evidence, STATISTIC_FORMAT)


def get_overall_ranks(results: StudyResults, protocol: str) -> pd.DataFrame:
    """Return methods by metrics, best first, with the mean over the metrics in the column `Overall`."""
    ranks = pd.DataFrame(
        {METRIC_TITLES[name]: test.ranks for name, test in run_rank_tests(results, protocol).items()}
    )
    return ranks.assign(Overall=ranks.mean(axis=1).round(9)).sort_values("Overall", kind="stable")


def _check_best_rank(results: StudyResults, protocol: str) -> ClaimOutcome:
    ranks = get_overall_ranks(results, protocol)
    if ranks.empty:
        return _NO_TEST
    adnr_rank, other_ranks = ranks.Overall["ADNR"], ranks.Overall.drop("ADNR")
    measured = (
        f"ADNR's mean rank is {adnr_rank:.2f}, number {1 + (other_ranks < adnr_rank).sum()} of {len(ranks)}; "
        f"the best other is {other_ranks.idxmin()} at {other_ranks.min():.2f}"
    )
    verdict = check_all_cases([adnr_rank < other_ranks.min()])
    return ClaimOutcome(verdict, measured, ranks.rename_axis("method"), STATISTIC_FORMAT)


def _subtract_baseline(results: StudyResults, metric: str, protocol: str, baseline: str) -> pd.Series:
    scores = results.get_mean_scores(metric, protocol).reindex(columns=["ADNR", baseline]).dropna()
    return pd.Series(compute_differences(scores["ADNR"], scores[baseline]), scores.index)


def _check_against_streaming(baseline: str, results: StudyResults, protocol: str) -> ClaimOutcome:
    """Expect higher average precision on every set, and lower ranking loss on more than half."""
    precision = _subtract_baseline(results, "average_precision", protocol, baseline)
    loss = _subtract_baseline(results, "ranking_loss", protocol, baseline)
    if precision.empty:
        return ClaimOutcome(Verdict.NOT_TESTED, "no test row has labels to rank")
    is_higher, is_lower = precision > 0, loss < 0
    measured = (
        f"higher average precision on {format_count(is_higher)} sets, lower ranking loss on "
        f"{format_count(is_lower)}"
    )
    evidence = {
        f"average precision minus {baseline}'s": precision,
        "higher": is_higher,
        f"ranking loss minus {baseline}'s": loss,
        "lower": is_lower,
    }
    verdict = combine_verdicts([check_all_cases(is_higher), is_lower.mean() > 0.5])
    return ClaimOutcome(verdict, measured, pd.DataFrame(evidence), NumberFormat(signed=True))


def _check_fewer_features(results: StudyResults, protocol: str) -> ClaimOutcome:
    sizes = get_subset_sizes(results, protocol, ["ADNR", "ANRS"]).dropna()
    is_fewer = sizes.ADNR < sizes.ANRS
    measured = f"fewer on {format_count(is_fewer)} sets"
    return ClaimOutcome(check_all_cases(is_fewer), measured, sizes.assign(fewer=is_fewer), SIZE_FORMAT)


def _interpolate_curve(curve: pd.Series, max_size: int) -> np.ndarray:
    return np.interp(np.arange(1, max_size + 1), curve.index, curve)


def _is_above(curve: pd.Series, baseline_curve: pd.Series) -> bool:
    """Return whether `curve` is higher on average, over the sizes that both reach."""
    max_size = min(curve.index[-1], baseline_curve.index[-1])
    return bool(
        np.mean(_interpolate_curve(curve, max_size) - _interpolate_curve(baseline_curve, max_size)) > 1e-12
    )


def _check_curves(results: StudyResults, protocol: str) -> ClaimOutcome:
    rows: dict[str, dict[str, Any]] = {}
    for name, curves in get_curves(results, "average_precision", protocol).items():
        if set(STREAMING_METHODS) <= set(curves):
            curve = curves["ADNR"]
            rows[name] = {
                "ends at": curve.index[-1],
                "within 1% of its best at": curve.index[find_plateau_start(list(curve))],
                "still rising": is_still_rising(_interpolate_curve(curve, curve.index[-1]).tolist()),
                **{f"above {method}": _is_above(curve, curves[method]) for method in STREAMING_METHODS[1:]},
            }
    verdicts, clauses = [], []
    for name, published_size in _PUBLISHED_PLATEAU_SIZES.items():
        if name not in rows:
            verdicts.append(Verdict.NOT_TESTED)
            clauses.append(f"no curves on {name}")
        elif rows[name]["still rising"]:
            verdicts.append(Verdict.FAILS)
            clauses.append(f"still rising at its end, {rows[name]['ends at']} features, on {name}")
        else:
            plateau_size = rows[name]["within 1% of its best at"]
            verdicts.append(check_close_to(plateau_size, published_size))
            clauses.append(f"levels off at {plateau_size} on {name}")
    is_above = [row[f"above {method}"] for row in rows.values() for method in STREAMING_METHODS[1:]]
    clauses.append(f"lies above in {format_count(is_above)} pairs of data set and baseline")
    evidence = pd.DataFrame.from_dict(rows, orient="index").rename_axis("data set")
    return ClaimOutcome(
        combine_verdicts([*verdicts, check_all_cases(is_above)]), "; ".join(clauses), evidence
    )


_BASIS = "The three streaming methods are reconstructions. Seven of the ten sets are our choice."
_DIAGRAMS = tuple(f"figure1_{metric}" for metric in METRIC_TITLES)
_RANKED_METHODS = ("ADNR", *BATCH_METHODS)

CLAIMS = (
    Claim(
        1,
        "ADNR and the five batch methods differ significantly, by Friedman's test, on all five metrics.",
        "5 of 5 metrics",
        _check_friedman_rejects,
        _RANKED_METHODS,
        basis="The test rejects if any two methods differ, even if ADNR is the worst.",
        exhibits=["table2"],
        apart="uninformative",
    ),
    Claim(
        2,
        "ADNR is significantly better than MDDMspc and MCLS on all five metrics.",
        "both, on 5 of 5 metrics",
        _check_significant_wins,
        _RANKED_METHODS,
        basis=f"{_BASIS} MDDMspc is a projection of all features, and its size differs.",
        exhibits=(*_DIAGRAMS, "sizes"),
        is_main=True,
    ),
    Claim(
        3,
        "ADNR has the best mean rank overall.",
        "first of 6",
        _check_best_rank,
        _RANKED_METHODS,
        basis=_BASIS,
        exhibits=_DIAGRAMS,
        is_main=True,
    ),
    Claim(
        4,
        "ADNR beats SFSCI on average precision, and on ranking loss on more than half of the sets.",
        "better on both",
        partial(_check_against_streaming, "SFSCI"),
        ("ADNR", "SFSCI"),
        basis=_BASIS,
        exhibits=["table3"],
        is_main=True,
    ),
    Claim(
        5,
        "ADNR keeps fewer features than ANRS.",
        "fewer",
        _check_fewer_features,
        ("ADNR", "ANRS"),
        basis=_BASIS,
        exhibits=["table3"],
    ),
    Claim(
        6,
        "ADNR's curves level off near 50 features on Birds and 35 on Yeast, and lie above the other two.",
        "50 and 35; above both",
        _check_curves,
        STREAMING_METHODS,
        tuple(_PUBLISHED_PLATEAU_SIZES),
        basis="ADNR is a reconstruction, and we chose its interpretation to give these sizes.",
        exhibits=["figure2"],
        apart="fitted",
    ),
    Claim(
        7,
        "ADNR scores above ANRS.",
        "better",
        partial(_check_against_streaming, "ANRS"),
        ("ADNR", "ANRS"),
        basis=f"Checked on average precision and ranking loss, by the rule of claim 4. {_BASIS}",
        exhibits=["table3"],
        is_main=True,
    ),
)
