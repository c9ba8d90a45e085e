import numpy as np
import pandas as pd
import pytest

from siftlab.core.dataset import Dataset
from siftlab.evaluation.method import Method
from siftlab.studies.claims import Claim, ClaimOutcome
from siftlab.studies.robustness import describe_support
from siftlab.studies.study import Study
from siftlab.studies.verdicts import (
    Verdict,
    assess_reproduction,
    check_all_cases,
    check_at_least,
    check_close_to,
    combine_verdicts,
    find_plateau_start,
    is_still_rising,
)
from tests.studies.running import build_results

HOLDS, IN_PART, FAILS, NOT_TESTED = Verdict


@pytest.mark.parametrize(("n_true", "expected"), [(4, HOLDS), (3, IN_PART), (2, FAILS), (0, FAILS)])
def test_check_all_cases(n_true, expected):
    assert check_all_cases(index < n_true for index in range(4)) == expected


@pytest.mark.parametrize(
    ("size", "expected"), [(60, HOLDS), (40, HOLDS), (61, IN_PART), (25, IN_PART), (76, FAILS)]
)
def test_check_close_to_is_two_sided(size, expected):
    assert check_close_to(size, 50) == expected


@pytest.mark.parametrize(("wins", "expected"), [(45, HOLDS), (24, HOLDS), (23, IN_PART), (14, FAILS)])
def test_check_at_least_accepts_more_wins_than_published(wins, expected):
    assert check_at_least(wins, 29) == expected


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ([True, HOLDS], HOLDS),
        ([True, False], IN_PART),
        ([IN_PART, FAILS], FAILS),
        ([True, NOT_TESTED], NOT_TESTED),
    ],
)
def test_combine_verdicts(parts, expected):
    assert combine_verdicts(parts) == expected


@pytest.mark.parametrize(
    ("verdicts", "is_underspecified", "expected"),
    [
        ([HOLDS, HOLDS, IN_PART], False, "reproduced"),
        ([HOLDS, HOLDS, FAILS], False, "partly reproduced"),
        ([IN_PART, IN_PART], False, "partly reproduced"),
        ([FAILS, FAILS, IN_PART], False, "not reproduced"),
        ([FAILS, FAILS, IN_PART], True, "not reproducible from the text"),
        ([HOLDS, HOLDS], True, "reproduced"),
        ([HOLDS, NOT_TESTED], True, "not tested"),
    ],
)
def test_reproduction_follows_the_majority_of_main_claims(verdicts, is_underspecified, expected):
    assert assess_reproduction(verdicts, is_underspecified) == expected


def test_plateau_detection():
    assert find_plateau_start([0.5, 0.98, 0.995, 1.0]) == 2
    assert find_plateau_start([0.5, 0.201, 0.2], higher_is_better=False) == 1
    assert is_still_rising(list(np.linspace(0.7, 0.75, 30)))
    assert not is_still_rising(list(np.minimum(np.linspace(0.7, 0.8, 30), 0.75)))


@pytest.mark.parametrize(
    ("available", "named", "expected"),
    [("abc", "", HOLDS), ("ab", "", HOLDS), ("a", "", NOT_TESTED), ("ab", "ac", NOT_TESTED)],
)
def test_claim_with_missing_datasets_is_measured_but_not_tested(available, named, expected):
    scores = pd.DataFrame({"dataset": list(available), "method": "M", "protocol": "paper"})
    results = build_results([], [], ["paper"], scores=scores)
    claim = Claim(1, "", "", lambda *_: ClaimOutcome(HOLDS, "seen"), ["M"], list(named))
    outcome = claim.evaluate(results, "paper", "abc")
    assert (outcome.verdict, outcome.measured[:4]) == (expected, "seen")
    assert claim.evaluate(results, "nested", "abc").verdict == NOT_TESTED


def test_added_datasets_and_methods_enter_no_claim():
    def list_rows(results, protocol):
        return ClaimOutcome(HOLDS, str(results.scores[["dataset", "method"]].to_numpy().tolist()))

    study = Study(
        "",
        {"paper": ""},
        "M",
        {},
        list,
        list,
        claims=(Claim(1, "", "", list_rows, ["M"]),),
        claim_datasets={"paper": ["a"]},
    )
    scores = pd.DataFrame(
        {"dataset": ["a", "a", "added"], "method": ["M", "Added", "M"], "protocol": "paper"}
    )
    datasets = [Dataset(name, None, None) for name in ("a", "added")]
    results = build_results(datasets, [Method("M", ""), Method("Added", "")], ["paper"], scores=scores)
    assert study.evaluate_claims(results, "paper")[0].measured == "[['a', 'M']]"


def test_support_counts_tested_variants_and_names_the_axes_that_change_the_verdict():
    values = [
        ("seed", "0", HOLDS),
        ("seed", "1", HOLDS),
        ("reading", "loose", FAILS),
        ("judge", "k", NOT_TESTED),
    ]
    rows = [dict(zip(["axis", "variant", "verdict"], row)) for row in values]
    assert describe_support(rows) == "in 2 of 3 variants; it depends on the interpretation (loose)"
    assert describe_support(rows[:2]) == "in 2 of 2 variants"
