"""A paper's claim, and the outcome of checking it against a run's results."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from siftlab.reporting.formats import NumberFormat
from siftlab.reporting.table import FooterRow, Table
from siftlab.studies.results import StudyResults
from siftlab.studies.verdicts import Verdict


@dataclass(frozen=True)
class ClaimOutcome:
    """`evidence` has the numbers and booleans that decide the verdict; `formats` is as in `Table`."""

    verdict: Verdict
    measured: str
    evidence: pd.DataFrame | None = field(default=None, compare=False)
    formats: NumberFormat | Mapping[Any, NumberFormat] = field(default_factory=dict)


@dataclass(frozen=True)
class Claim:
    """A numbered claim of a paper.

    Attributes
    ----------
    statement, published : str
        The claim, and the paper's value in a few words.
    check : callable
        Returns the outcome from the results and a protocol.
    methods : collection of str
        `check` is called only if all of these have results.
    datasets : collection of str
        The data sets that the claim names; empty if it is about all of the paper's.
    basis : str
        Where the verdict depends on a reconstruction, on our choice of data or on a fitted choice.
    exhibits : collection of str
        The names of the tables and figures that show it.
    is_main : bool
        Whether it says that the paper's method scores better. The main claims decide the paper's verdict.
    apart : str
        Why it is no evidence for the method, if so: "fitted", "circular" or "uninformative".
    """

    number: int
    statement: str
    published: str
    check: Callable[[StudyResults, str], ClaimOutcome]
    methods: Collection[str] = ()
    datasets: Collection[str] = ()
    basis: str = ""
    exhibits: Collection[str] = ()
    is_main: bool = False
    apart: str = ""

    def evaluate(self, results: StudyResults, protocol: str, paper_datasets: Collection[str]) -> ClaimOutcome:
        """Return the outcome of `check`. If too much is missing, its verdict is "not tested"."""
        scored = results.scores.loc[
            results.scores.protocol == protocol, ["dataset", "method"]
        ].drop_duplicates()
        if scored.empty:
            return ClaimOutcome(Verdict.NOT_TESTED, "no results under this protocol")
        if absent_methods := [name for name in self.methods if name not in set(scored.method)]:
            return ClaimOutcome(Verdict.NOT_TESTED, f"no results for {', '.join(absent_methods)}")
        complete = set(scored.dataset)
        for method in self.methods:
            complete &= set(scored.dataset[scored.method == method])
        missing = [name for name in paper_datasets if name not in complete]
        missing_named = [name for name in self.datasets if name in missing]
        if not complete or (self.datasets and len(missing_named) == len(self.datasets)):
            return ClaimOutcome(Verdict.NOT_TESTED, f"no results on {', '.join(missing_named or missing)}")
        outcome = self.check(results, protocol)
        if missing_named:
            reason = f"missing: {', '.join(missing_named)}"
        elif 3 * len(missing) > len(paper_datasets):
            reason = f"{len(missing)} of the paper's {len(paper_datasets)} data sets missing"
        else:
            return outcome
        return replace(outcome, verdict=Verdict.NOT_TESTED, measured=f"{outcome.measured} ({reason})")


def format_count(cases: Collection[Any]) -> str:
    """Return "3 of 5" for five cases of which three are true."""
    return f"{sum(map(bool, cases))} of {len(cases)}"


def build_evidence_table(claim: Claim, outcome: ClaimOutcome, protocol: str) -> Table | None:
    if outcome.evidence is None:
        return None
    counts = {name: format_count(column) for name, column in outcome.evidence.items() if column.dtype == bool}
    return Table(
        f"claim{claim.number}",
        f"The evidence for claim {claim.number}",
        outcome.evidence,
        outcome.formats,
        footer=[FooterRow("yes in", counts)] if counts else [],
        protocol=protocol,
    )
