import numpy as np
import pandas as pd
import pytest
from scipy import stats

from siftlab.core.dataset import Dataset
from siftlab.evaluation.method import Method
from siftlab.studies.claims import Claim, ClaimOutcome
from siftlab.studies.conclusion import draw_conclusion
from siftlab.studies.effects import Finding, estimate_effects
from siftlab.studies.study import Study
from siftlab.studies.verdicts import Verdict
from tests.studies.running import build_results


def estimate_effect(differences, higher_is_better=True):
    scores = pd.DataFrame({"new": 0.5 + np.asarray(differences), "old": 0.5})
    [effect] = estimate_effects(scores, "new", "accuracy", higher_is_better)
    return effect


@pytest.mark.parametrize("seed", range(5))
def test_effect_equals_scipy_paired_t_test(seed):
    scores = pd.DataFrame(np.random.default_rng(seed).random((4 + 5 * seed, 2)), columns=["new", "old"])
    scores.loc[0, "old"] = np.nan
    [effect] = estimate_effects(scores, "new", "accuracy", True)
    expected = stats.ttest_rel(scores.new[1:], scores.old[1:])
    assert (effect.ci_low, effect.ci_high) == pytest.approx(tuple(expected.confidence_interval()))
    assert (effect.p_value, effect.n_datasets) == pytest.approx((expected.pvalue, len(scores) - 1))


@pytest.mark.parametrize(
    ("differences", "higher_is_better", "expected"),
    [
        ([0.02, 0.03, 0.04] * 3, True, "better by 3.00 points"),
        ([0.02, 0.03, 0.04] * 3, False, "worse by 3.00 points"),
        ([0.01, -0.01] * 10, True, "within 0.48 points either way"),
        ([0.0] * 5, True, "within 0.00 points either way"),
        ([0.1], True, "too few sets to say"),
    ],
)
def test_effect_description(differences, higher_is_better, expected):
    assert estimate_effect(differences, higher_is_better).describe_finding() == expected


def test_wide_interval_states_the_smallest_sufficient_number_of_datasets():
    effect = estimate_effect([0.1, -0.1] * 3)
    n_required = effect.estimate_required_datasets()
    half_widths = [stats.t.ppf(0.975, n - 1) * effect.std / np.sqrt(n) for n in (n_required - 1, n_required)]
    assert effect.finding == Finding.TOO_FEW
    assert half_widths[0] > 0.03 >= half_widths[1]
    assert effect.describe_finding().endswith(f"about {n_required} would do")


def test_conclusion_separates_classifiers_and_protocols():
    noise = np.resize([0.01, -0.01], 10)
    gains = {("nested", "NB"): 0.03, ("nested", "kNN"): 0.0, ("paper", "NB"): 0.05, ("paper", "kNN"): 0.05}
    rows = [
        (f"set{index}", method, protocol, classifier, "accuracy", value)
        for (protocol, classifier), gain in gains.items()
        for index in range(10)
        for method, value in {"New": 0.7 + gain + noise[index], "All": 0.7, "Filter": 0.9}.items()
    ]
    scores = pd.DataFrame(rows, columns=["dataset", "method", "protocol", "classifier", "metric", "value"])
    methods = [Method("New", ""), Method("All", "", role="control"), Method("Filter", "", role="control")]
    datasets = [Dataset(name, None, None) for name in scores.dataset.unique()]
    claims = tuple(Claim(number, "", "", None, is_main=number < 4) for number in range(1, 5))
    study = Study("", {}, "New", {"accuracy": True}, list, list, "All", {"All": "all features"}, claims)
    outcomes = [
        ClaimOutcome(verdict, "")
        for verdict in (Verdict.HOLDS, Verdict.HOLDS, Verdict.IN_PART, Verdict.FAILS)
    ]

    conclusion = draw_conclusion(
        study, build_results(datasets, methods, ["paper", "nested"], scores=scores), outcomes
    )

    assert conclusion.reproduction == "Reproduced: of 3 main claims, 2 hold and 1 holds in part."
    assert conclusion.effect == (
        "Leak-free on 10 data sets, New's accuracy against all features is better by 3.00 points with NB "
        "(95% interval +2.25 to +3.75) and within 0.75 points either way with kNN (-0.75 to +0.75)."
    )
    assert conclusion.explanation.endswith("a difference of +5.00, and held-out rows give +1.50.")
    assert conclusion.advice == "Prefer Filter, which scored better."
