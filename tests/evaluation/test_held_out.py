import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, fisher_exact, hypergeom, ttest_1samp
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import cross_val_predict

from siftlab.core.errors import InputError
from siftlab.evaluation import rules as rules_module
from siftlab.evaluation.rules import held_out, score_rules
from siftlab.metrics.rules import RuleQuality, compute_enrichment_p_value, compute_rule_quality
from siftlab.model_selection.inference import compute_excess, estimate_mean
from siftlab.model_selection.splitter import make_splits
from siftlab.model_selection.task import Task
from siftlab.subgroups import FSSD, RuleFinder
from tests.oracles.subgroups import make_random_table


def test_rule_quality_matches_a_manual_calculation():
    covered, positive = np.array([[1, 1, 1, 1, 0, 0, 0, 0, 0, 0], [1, 1, 1, 0, 1, 1, 0, 0, 0, 0]], bool)
    assert compute_rule_quality(covered, positive) == RuleQuality(
        wracc=0.1, coverage=0.4, positive_rate=0.75, lift=1.5
    )
    expected = fisher_exact([[3, 1], [2, 4]], alternative="greater").pvalue
    assert compute_enrichment_p_value(covered, positive) == pytest.approx(expected)


def test_held_out_scores_out_of_fold():
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    model, positive = FSSD(k=2, max_conditions=2), (y == 0).to_numpy()
    result = held_out(model, X, positive)
    covered = cross_val_predict(model, X, positive, cv=make_splits(positive, 5, 0))
    assert result.reliable
    assert result.wracc == compute_rule_quality(covered, positive).wracc < model.fit(X, positive).wracc_


def test_held_out_p_values_are_valid_under_the_null():
    results = [
        held_out(FSSD(k=2), *make_random_table(seed, 80, 4), n_folds=2, seed=seed) for seed in range(100)
    ]
    p_values = np.array([result.p_value for result in results])
    assert (p_values <= 0.05).mean() <= 0.1
    assert (p_values <= 0.5).mean() <= 0.6
    assert sum(result.reliable for result in results) <= 3
    assert abs(np.mean([result.wracc for result in results])) < 0.01


def test_a_class_of_one_row_is_not_reliable():
    assert not held_out(FSSD(), np.arange(20.0)[:, None], np.arange(20) == 3).reliable


def test_a_target_that_is_not_boolean_is_refused():
    with pytest.raises(InputError, match="True or False"):
        held_out(FSSD(), np.zeros((6, 1)), list("aabbab"))


def test_each_rule_is_scored_on_the_given_rows():
    model = FSSD().fit(pd.DataFrame({"a": [1, 2, 3, 4]}), ["no", "no", "yes", "yes"])
    (row,) = score_rules(model, pd.DataFrame({"a": [0, 3, 5, 9]}), ["no", "yes", "no", "yes"]).itertuples()
    assert (row.rule, row.size, row.positives, row.coverage) == ("a >= 3", 3, 2, 0.75)
    assert (row.lift, row.p_value) == pytest.approx((4 / 3, 0.5))


def test_intervals_are_wilsons_and_students_and_widen_for_groups():
    rng, rows = np.random.default_rng(0), np.ones(40, bool)
    X, numbers = rng.random((40, 1)), rng.normal(size=40)
    wilson = binomtest(int((numbers > 0).sum()), 40).proportion_ci(method="wilson")
    assert estimate_mean(rows, Task.from_data(X, numbers > 0))[1:] == pytest.approx(wilson)
    assert estimate_mean(rows, Task.from_data(X, numbers))[1:] == pytest.approx(
        ttest_1samp(numbers, 0).confidence_interval()
    )
    copied = Task.from_data(rng.random((200, 1)), np.repeat(numbers > 0, 5), groups=np.repeat(range(40), 5))
    assert estimate_mean(np.ones(200, bool), copied)[1:] == pytest.approx(wilson)


def test_held_out_tests_by_group():
    rng = np.random.default_rng(0)
    person = np.repeat(range(40), 10)
    X, y = rng.random((40, 3))[person] + rng.random((400, 3)) / 1000, (rng.random(40) < 0.5)[person]
    assert not held_out(FSSD(), X, y).reliable
    assert not held_out(FSSD(), X, y, groups=person).reliable


def test_a_few_covered_rows_of_the_usual_class_are_no_evidence():
    y = np.arange(200) < 180
    total, variance = compute_excess(np.arange(200) < 20, y, np.ones(200), None)
    assert (total, variance) == pytest.approx(
        (20 - hypergeom(200, 180, 20).mean(), hypergeom(200, 180, 20).var())
    )


def test_rule_quality_treats_integer_weights_as_copies():
    covered, y, weights = np.array([[1, 1, 0, 0], [1, 0, 1, 0], [3, 1, 2, 4]])
    assert compute_rule_quality(covered > 0, y, weights) == compute_rule_quality(
        np.repeat(covered > 0, weights), np.repeat(y, weights)
    )


@pytest.mark.parametrize("model", [FSSD(), RuleFinder()])
def test_held_out_is_independent_of_the_thread_count(model, monkeypatch):
    X, y = load_breast_cancer(return_X_y=True)
    alone = held_out(model, X[:, :5], y)
    monkeypatch.setattr(rules_module, "MIN_PARALLEL_CELLS", 0)
    monkeypatch.setattr(rules_module, "get_max_threads", lambda: 2)
    assert held_out(model, X[:, :5], y) == alone
