"""The lookups in the tidy rows that the subgroup study's tables, figures and claims share."""

import pandas as pd

from siftlab.studies.declaration import get_defaults
from siftlab.studies.results import StudyResults
from siftlab.studies.subgroups.targets import COHORT

FSSD = "FSSD"
FSSD_PLUS = "FSSD++"
FSSD_MATCH = "FSSD++-match"
FSSD_ALL = "FSSD-all"
MCTS = "MCTS4DM"
ABLATIONS = ("ReliefF-only", "ANOVA-only")
TIE_TOLERANCE = 1e-9

PAPER_DATASETS = (
    "abalone",
    "adult",
    "automobile",
    "credit-approval",
    "dermatology",
    "mushroom",
    "sonar",
    COHORT,
)
ADDITIONAL_DATASETS = [name for name in get_defaults("subgroups")["datasets"] if name not in PAPER_DATASETS]


def list_rule_methods(results: StudyResults) -> list[str]:
    """Return the methods whose rule sets are shown: not the ablations, nor the controls that only select."""
    methods = [name for name in results.list_methods("compared", "extra") if name not in ABLATIONS]
    return methods + [name for name in results.list_methods("control") if name == FSSD_ALL]


def get_majority_features(results: StudyResults, dataset: str, method: str, protocol: str) -> list[str]:
    """Return the features that more than half of the fits selected, by mean position."""
    rows = results.selections
    rows = rows[(rows.dataset == dataset) & (rows.method == method) & (rows.protocol == protocol)]
    n_fits = len(rows[["seed", "fold"]].drop_duplicates())
    positions = rows.groupby("feature")["position"]
    return list(positions.mean()[2 * positions.size() > n_fits].sort_values(kind="stable").index)


def get_full_data_rules(results: StudyResults, dataset: str, method: str) -> pd.DataFrame:
    """Return the rules found on all rows; for a method with repeats, those of its first seed."""
    rows = results.rules
    rows = rows[(rows.dataset == dataset) & (rows.method == method) & (rows.protocol == "paper")]
    return rows[rows.seed == rows.seed.min()]
