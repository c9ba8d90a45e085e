import numpy as np
import pandas as pd
import pytest
import scikit_posthocs
from baycomp import SignedRankTest, two_on_single
from scipy.stats import wilcoxon

from siftlab.stats import against_rivals, corrected_t_test, friedman
from siftlab.stats.direction import infer_direction
from siftlab.stats.paired import adjust_p_values, choose_equivalence_margin


@pytest.mark.parametrize("seed", range(3))
def test_against_rivals_matches_scipy_and_baycomp(seed):
    scores = pd.DataFrame(
        np.random.default_rng(seed).normal([0.8, 0.79, 0.76], 0.02, (15, 3)), columns=list("abc")
    )
    for baseline, result in against_rivals(scores, "a").items():
        assert result.p_value == pytest.approx(wilcoxon(scores.a, scores[baseline]).pvalue)
        assert (result.wins, result.median) == (
            (scores.a > scores[baseline]).sum(),
            pytest.approx((scores.a - scores[baseline]).median()),
        )
        expected = SignedRankTest.probs(
            scores[baseline].to_numpy(), scores.a.to_numpy(), 0.01, nsamples=10_000, random_state=0
        )
        assert result.chances == pytest.approx(expected, abs=0.02)


def test_holms_correction_matches_scikit_posthocs():
    long = pd.DataFrame(np.random.default_rng(0).normal([0, 0.5, 1, 1.2], 1, (14, 4))).melt()
    raw, adjusted = (
        scikit_posthocs.posthoc_wilcoxon(long, "value", "variable", p_adjust=how).to_numpy()[
            np.triu_indices(4, 1)
        ]
        for how in (None, "holm")
    )
    assert adjust_p_values(raw) == pytest.approx(adjusted)


@pytest.mark.parametrize("rounds", [1, 3])
def test_corrected_t_test_matches_baycomp(rounds):
    first, second = np.random.default_rng(0).normal([[0.8], [0.78]], 0.03, (2, 10 * rounds))
    assert corrected_t_test(first, second, 10) == pytest.approx(
        2 * min(two_on_single(first, second, runs=rounds))
    )


def test_against_rivals_outcomes():
    subject, noise = np.linspace(0.6, 0.9, 10), np.resize([1, -1], 10)
    one_large_win = np.append(np.linspace(0.01, 0.02, 9), 0.5)  # which widens Student's interval past zero
    baselines = {
        "low": subject - one_large_win,
        "high": subject + 0.05,
        "same": subject + 0.001 * noise,
        "noisy": subject + 0.1 * noise,
    }
    scores = pd.DataFrame({"subject": subject, **baselines})
    outcomes = ["better", "worse", "no difference worth having", "too few sets to say"]
    assert [result.reading for result in against_rivals(scores, "subject").values()] == outcomes
    assert [result.reading for result in against_rivals(-scores, "subject", False).values()] == outcomes


def test_rounding_error_is_a_tie():
    scores = pd.DataFrame({"a": [0.1 + 0.2] * 12, "b": 0.3, "c": 0.7 - 0.4})
    assert friedman(scores).ranks.tolist() == [2, 2, 2]
    assert against_rivals(scores, "a")["b"].tally == "0/12/0"
    assert corrected_t_test(scores.a, scores.b, 4) == 1
    assert friedman(1e-20 * pd.DataFrame({"a": [1, 2], "b": [2, 3]})).ranks.tolist() == [2, 1]


@pytest.mark.parametrize("n", [2, 5, 8, 13, 14, 30, 50, 51, 120])
@pytest.mark.parametrize("tied", [False, True])
def test_signed_rank_p_value_matches_scipy(n, tied):
    rng = np.random.default_rng(n)
    gains = rng.choice([-2.0, -1, 1, 2, 3], n) if tied else rng.normal(0.3, size=n)
    result = against_rivals(pd.DataFrame({"a": gains, "b": 0.0}), "a")["b"]
    assert result.p_value == pytest.approx(wilcoxon(gains).pvalue, rel=1e-13)


def test_equivalence_margin_scales_with_the_metric():
    assert [choose_equivalence_margin([score]) for score in (0.8, 80, 0.02, 3000)] == [0.01, 1, 0.0002, 30]
    losses = pd.DataFrame({"a": np.linspace(0.02, 0.021, 5)}).assign(b=lambda frame: 1.34 * frame.a)
    assert against_rivals(losses, "a", higher_is_better=False)["b"].reading == "too few sets to say"


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (
            "rmse|hamming_loss|mean_absolute_error|one_error|coverage|Test MAE|ErrorRate|LogLoss|accuracy ↓",
            False,
        ),
        (
            "balanced_accuracy|neg_log_loss|r2|f1_macro|ROC AUC|d2_absolute_error_score|time_series_accuracy",
            True,
        ),
        ("value|scores|results", None),
    ],
)
def test_infer_direction(names, expected):
    assert {infer_direction(name) for name in names.split("|")} == {expected}
