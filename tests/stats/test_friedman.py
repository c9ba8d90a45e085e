import itertools
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from siftlab.core.errors import InputError
from siftlab.stats import friedman


def make_tied_scores(seed, n=12, k=6):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.integers(4, size=(n, k)) + np.arange(k) // 2).add_prefix("m")


@pytest.mark.parametrize("seed", range(8))
def test_friedman_statistics_match_scipy_with_ties(seed):
    n, k = 5 + seed, 3 + seed
    scores = make_tied_scores(seed, n, k)
    test = friedman(scores, alpha=0.1)
    chi2 = stats.friedmanchisquare(*scores.to_numpy().T).statistic
    ff = (n - 1) * chi2 / (n * (k - 1) - chi2)
    q = stats.studentized_range.ppf(0.9, k, np.inf) / np.sqrt(2)
    assert test.ranks.tolist() == pytest.approx(stats.rankdata(-scores, axis=1).mean(axis=0))
    assert (test.chi2, test.ff) == pytest.approx((chi2, ff))
    assert test.cd == pytest.approx(q * np.sqrt(k * (k + 1) / (6 * n)), abs=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_nemenyi_matches_scikit_posthocs(seed):
    posthocs = pytest.importorskip("scikit_posthocs")
    scores = make_tied_scores(seed, n=25)
    test, p_values = friedman(scores), posthocs.posthoc_nemenyi_friedman(scores)
    for a, b in itertools.combinations(scores, 2):
        assert test.differs(a, b) == (p_values.loc[a, b] < 0.05)


def test_friedman_critical_values_for_six_methods_on_ten_sets():
    test = friedman(make_tied_scores(0, n=10))
    assert (test.critical_ff, test.cd) == pytest.approx((2.422, 2.384), abs=1e-3)


def test_friedman_direction_reverses_the_ranks():
    scores = make_tied_scores(1)
    assert np.allclose(friedman(scores).ranks + friedman(scores, higher_is_better=False).ranks, 7)


def test_friedman_with_all_scores_tied():
    test = friedman(np.ones((4, 3)))
    assert (test.chi2, test.ff, test.p_value, test.groups) == (0, 0, 1, [(0, 1, 2)])
    assert "no significant difference" in test.conclusion


def test_friedman_with_identical_rankings_gives_infinite_f_and_overlapping_groups():
    test = friedman(pd.DataFrame([[4, 3, 2, 1]] * 10, columns=list("abcd")))
    assert (test.ff, test.p_value) == (np.inf, 1 / 20_000)
    assert test.groups == [("a", "b"), ("b", "c"), ("c", "d")]
    assert "a has the best mean rank (1.00)" in test.conclusion
    assert "better than c and d, but not than b" in test.conclusion
    assert test.to_dict()["ranks"] == {"a": 1, "b": 2, "c": 3, "d": 4}


def test_friedman_conclusion_names_tied_best_methods():
    test = friedman(pd.DataFrame([[2, 2, 1]] * 20, columns=list("abc")))
    assert test.groups == [("a", "b"), ("c",)]
    assert "a and b share the best mean rank" in test.conclusion


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        (pd.DataFrame({"a": [1, 2], "b": [1, None]}, index=["x", "y"]), "'b' on 'y' is missing"),
        (pd.DataFrame({"a": [1, "high"], "b": [1, 2]}), "'a' on '1' is not a finite number"),
        (pd.DataFrame([[1, 2], [2, 1]], columns=["a", "a"]), "appears twice"),
        ([[1, 2, 3]], "at least 2 data sets"),
        ([[1], [2]], "at least 2 methods"),
        (np.ones((2, 2, 2)), "must be a table"),
    ],
)
def test_bad_tables_raise_specific_errors(scores, message):
    with pytest.raises(InputError, match=message):
        friedman(scores)


def test_bad_arguments_raise_specific_errors():
    with pytest.raises(InputError, match="alpha"):
        friedman(make_tied_scores(0), alpha=5)
    with pytest.raises(InputError, match="No method 'x'"):
        friedman(make_tied_scores(0)).differs("m0", "x")


def test_import_loads_neither_matplotlib_nor_sklearn():
    code = "import sys, siftlab.stats; print({'matplotlib', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_friedman_p_value_is_exact_for_two_datasets():
    test = friedman([[0.9, 0.8, 0.7], [0.85, 0.84, 0.83]])
    assert (test.p_value, test.p_method) == (pytest.approx(1 / 6), "exact")


@pytest.mark.parametrize(("n", "k", "method"), [(5, 3, "exact"), (4, 4, "exact"), (9, 5, "permutation")])
def test_friedman_small_table_p_value_matches_scipy_permutation_test(n, k, method):
    ranks = stats.rankdata(make_tied_scores(n, n, k), axis=1)
    expected = stats.permutation_test(
        ranks.T,
        lambda *columns, axis: sum(column.sum(axis=axis) ** 2 for column in columns),
        permutation_type="samples",
        alternative="greater",
        n_resamples=20_000,
        rng=1,
    )
    test = friedman(ranks)
    assert (test.p_value, test.p_method) == (pytest.approx(expected.pvalue, abs=0.012), method)


def test_friedman_large_table_uses_the_f_distribution():
    test = friedman(np.random.default_rng(0).normal(size=(40, 4)))
    assert test.p_value == pytest.approx(stats.f.sf(test.ff, 3, 3 * 39))
