"""The WRAcc that FSSD's authors published, beside ours.

The values are from Belfodil et al., "FSSD - A Fast and Efficient Algorithm for Subgroup Set Discovery", DSAA
2019, as given in EXPERIMENTS/Q3_FSSD_VS_STATEOFART/FINISHED/ of the repository Adnene93/FSSD. They are for 5
rules on 10 features (abalone: 5). Our copy of the FSSD++ paper lacks its tables.
"""

from collections.abc import Iterator

import pandas as pd

from siftlab.reporting.formats import NumberFormat
from siftlab.reporting.table import Mark, Table
from siftlab.studies.results import StudyResults
from siftlab.studies.subgroups.aggregates import FSSD

PUBLISHED_WRACC = {
    "abalone": 0.067864,
    "adult": 0.108770,
    "automobile": 0.070769,
    "credit-approval": 0.187275,
    "dermatology": 0.158438,
    "mushroom": 0.234881,
    "sonar": 0.164941,
}
_PUBLISHED_DIGITS = 6


def compare_published(results: StudyResults) -> pd.DataFrame:
    """Return the rows of published.csv. `reproduced` is NaN where the run has no result."""
    reproduced = results.get_mean_scores("wracc", "paper").reindex(
        index=list(PUBLISHED_WRACC), columns=[FSSD]
    )
    return pd.DataFrame(
        {
            "table": "FSSD",
            "dataset": list(PUBLISHED_WRACC),
            "method": FSSD,
            "classifier": "",
            "published": list(PUBLISHED_WRACC.values()),
            "reproduced": reproduced[FSSD].astype(float).round(_PUBLISHED_DIGITS).to_numpy(),
            "protocol": "paper",
        }
    )


def describe_agreement(results: StudyResults) -> str:
    rows = compare_published(results).dropna()
    if rows.empty:
        return ""
    n_equal = (rows.published == rows.reproduced).sum()
    return f"the baseline FSSD gives its authors' WRAcc to six digits on {n_equal} of {len(rows)} sets"


def build_published_table(results: StudyResults) -> Iterator[Table]:
    values = compare_published(results).dropna().set_index("dataset")[["published", "reproduced"]]
    if values.empty:
        return
    differs = values.published != values.reproduced
    yield Table(
        "published",
        "FSSD's WRAcc: published against reproduced",
        values.rename_axis("data set"),
        NumberFormat(_PUBLISHED_DIGITS),
        marks=differs.map({True: Mark.DIFFERS}).to_frame("reproduced"),
        note="Published by FSSD's authors (Belfodil et al., DSAA 2019; repository Adnene93/FSSD). "
        f"{Mark.DIFFERS.symbol} marks a value that differs.",
        protocol="paper",
        headline=True,
    )
