"""Friedman's test over data sets, as a table and as a critical-difference diagram."""

from collections.abc import Mapping

import pandas as pd

from siftlab.reporting.formats import P_VALUE, NumberFormat
from siftlab.reporting.plot import Plot
from siftlab.reporting.table import Table
from siftlab.stats.diagram import cd_diagram
from siftlab.stats.ranks import FriedmanResult, friedman
from siftlab.studies.verdicts import SIGNIFICANCE_LEVEL

STATISTIC_FORMAT = NumberFormat(2)


def run_rank_test(scores: pd.DataFrame, higher_is_better: bool = True) -> FriedmanResult | None:
    """Test over the complete rows of `scores`. Return None without two data sets and two methods."""
    complete = scores.dropna()
    return friedman(complete, higher_is_better, SIGNIFICANCE_LEVEL) if min(complete.shape) >= 2 else None


def build_rank_test_table(
    name: str,
    title: str,
    tests: Mapping[str, FriedmanResult | None],
    index_name: str,
    protocol: str,
    with_cd: bool = True,
) -> Table:
    rows: dict[str, dict[str, object]] = {}
    for label, test in tests.items():
        if test is None:
            rows[label] = {"best mean rank": "no test: it needs two methods on two data sets"}
            continue
        rows[label] = {
            "F": test.ff,
            "critical F": test.critical_ff,
            "p": test.p_value,
            "methods differ": test.significant,
            "CD": test.cd,
            "best mean rank": ", ".join(test.ranks.index[test.ranks == test.ranks.min()]),
            "data sets": test.n_datasets,
        }
    formats = dict.fromkeys(["F", "critical F", "CD"], STATISTIC_FORMAT)
    note = f"Friedman's test with Iman and Davenport's F statistic, at the {SIGNIFICANCE_LEVEL} level."
    values = pd.DataFrame.from_dict(rows, orient="index").rename_axis(index_name)
    if with_cd:
        note += " CD is Nemenyi's critical difference between two mean ranks."
    else:
        values = values.drop(columns="CD", errors="ignore")
    return Table(
        name,
        title,
        values,
        formats | {"p": P_VALUE, "data sets": NumberFormat(0)},
        note=note,
        protocol=protocol,
    )


def plot_critical_difference(
    name: str, label: str, test: FriedmanResult, subject: str, protocol: str
) -> Plot:
    note = (
        "Methods are placed by their mean rank over the data sets, best on the left. A bar joins methods "
        "whose ranks differ by less than the critical difference (CD), and so not significantly. "
        f"{test.conclusion}"
    )
    return Plot(
        name, f"Critical-difference diagram: {label}", cd_diagram(test, subject=subject), protocol, note
    )
