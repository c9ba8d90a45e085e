import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.base import is_classifier, is_regressor
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import parametrize_with_checks

from siftlab.core.errors import InputError
from siftlab.subgroups import RuleFinder, rule_discovery
from siftlab.subgroups.finder import UnmetConstraintWarning
from siftlab.subgroups.rounding import find_shortest_bound
from tests.subgroups.samples import make_graded_risk, make_patients, sample_labels


def list_rules(X, y, **params):
    return RuleFinder(**params).fit(X, y).subgroups_.rule.tolist()


@pytest.mark.parametrize("seed", range(3))
def test_rule_finder_adds_no_spurious_condition(seed):
    X = make_patients(seed, 3000)
    model = RuleFinder().fit(X, sample_labels(X.age >= 65, seed + 10))
    (rule,) = model.subgroups_.itertuples()
    assert rule.rule == "age >= 65"
    assert rule.held_out_low < 0.6 < rule.held_out_high < rule.held_out_low + 0.07
    assert model.summary_.held_out_rate.item() == rule.held_out_rate


def test_rule_finder_returns_rules_for_at_most_5_percent_of_noise():
    n_with_rules = 0
    for seed in range(60):
        rng = np.random.default_rng(seed)
        y = rng.normal(size=200) if seed % 3 == 0 else rng.integers(2 + seed % 2, size=200)
        n_with_rules += bool(RuleFinder().fit(rng.normal(size=(200, 5)), y).rules_)
    assert n_with_rules <= 3


def test_rule_finder_without_cv_skips_the_test():
    X = make_patients(n_rows=300)
    model = RuleFinder(cv=None).fit(X, sample_labels(X.age > 0))
    assert model.rules_
    assert model.subgroups_.held_out_rate.isna().all()
    assert model.curve_.empty


def test_rule_finder_ignores_high_cardinality_noise():
    X = make_patients(n_rows=1000).assign(town=np.random.default_rng(2).integers(60, size=1000).astype(str))
    model = RuleFinder().fit(X, sample_labels(X.age >= 65, outside_rate=0.2, inside_rate=0.5))
    assert model.tested_columns().names == ("age",)


def test_rule_finder_finds_xor():
    X = pd.DataFrame(np.random.default_rng(0).integers(2, size=(600, 12))).add_prefix("g")
    model = RuleFinder().fit(X, sample_labels(X.g3 != X.g8))
    assert (model.predict(X) == (X.g3 != X.g8)).all()


def test_rule_finder_splits_a_rule_with_two_disjoint_causes():
    X = make_patients(n_rows=3000).assign(plan=lambda X: X.region < "C")
    is_inside = X.plan & ((X.age < 35) | (X.bmi > 30))
    model = RuleFinder().fit(
        X.drop(columns="region"), sample_labels(is_inside, outside_rate=0.05, inside_rate=1)
    )
    assert model.subgroups_.conditions.tolist() == [2, 2]
    assert (model.predict(X) == is_inside).mean() > 0.97


def test_rule_finder_lowers_the_penalty_when_more_conditions_generalize():
    X = np.random.default_rng(0).normal(size=(2000, 5))
    graded = RuleFinder().fit(X, X.sum(axis=1) > 1)
    sharp = RuleFinder().fit(X, sample_labels(X[:, 0] > 0.5))
    assert graded.summary_.penalty.item() < sharp.summary_.penalty.item()


def test_rule_finder_describes_every_class():
    iris = load_iris(as_frame=True)
    X, y = iris.data, iris.target_names[iris.target]
    model = RuleFinder().fit(X, y)
    assert set(model.subgroups_.describes) == set(model.summary_.describes) == set(y)
    assert model.score(X, y) > 0.94
    assert set(RuleFinder(positive="setosa").fit(X, y).subgroups_.describes) == {"setosa"}
    assert set(model.only(["setosa"]).subgroups_.describes) == set(model.curve_.describes) == {"setosa"}
    assert model.predict_proba(X[:1]).argmax() == 0


@pytest.mark.parametrize(("low", "expected"), [(False, "age >= 65"), (True, "age <= 64")])
def test_rule_finder_numeric_target(low, expected):
    X = make_patients()
    y = 10 * (X.age >= 65) + np.random.default_rng(1).normal(size=len(X))
    model = RuleFinder(low=low).fit(X, y)
    (rule,) = model.subgroups_.itertuples()
    assert (rule.rule, rule.rate) == (expected, pytest.approx(y[X.eval(expected)].mean()))
    assert rule.held_out_low < rule.rate < rule.held_out_high < rule.rate + 0.2
    assert model.score(X, y) > 0.9
    assert not hasattr(model, "predict_proba")


@pytest.mark.parametrize("outlier_age", [30, 80])
def test_rule_finder_is_robust_to_target_outlier(outlier_age):
    X = make_patients(n_rows=400)
    y = np.where(X.age >= 65, 3.0, 1.0) + np.random.default_rng(1).normal(size=400) / 2
    y[(X.age == outlier_age).argmax()] = 99999
    assert list_rules(X, y) == ["age >= 65"]


def test_rule_finder_supports_regression_scorers():
    X = make_patients(n_rows=400)
    y = 10 * ((X.age >= 50) & (X.bmi >= 27)) + np.random.default_rng(1).normal(size=400)
    search = GridSearchCV(RuleFinder(), {"max_conditions": [1, 2]}, scoring="r2", cv=2).fit(X, y)
    assert search.best_params_ == {"max_conditions": 2}
    assert search.best_score_ > 0.8
    assert is_regressor(search.best_estimator_)
    assert is_classifier(search.best_estimator_.fit(X, y > 5))


def test_rule_finder_uses_sample_weight_and_excludes_its_column():
    X = make_patients()
    is_heavy = np.random.default_rng(1).random(len(X)) < 1 / 3
    y = np.where(is_heavy, X.age >= 65, X.region < "D")
    X["w"] = np.where(is_heavy, 50.0, np.arange(len(X)) % 2)
    model = RuleFinder().fit(X, y, sample_weight=X.w.to_numpy())
    assert model.subgroups_.rule.tolist() == ["age >= 65"]
    assert model.subgroups_.rate[0] == pytest.approx(np.average(y[X.age >= 65], weights=X.w[X.age >= 65]))
    assert "w" not in model.features_


def test_rule_finder_validates_by_given_or_detected_group():
    people = make_patients(n_rows=60).assign(id=range(60))
    X = people.loc[people.index.repeat(15)].reset_index(drop=True).assign(visit=list(range(15)) * 60)
    y = sample_labels(people.age > 0)[X.id]
    assert not RuleFinder().fit(X, y, groups=X.id).rules_
    assert not RuleFinder().fit(X, y).rules_
    assert RuleFinder().fit(X, y, groups=np.arange(900), times=np.zeros(900)).rules_
    assert "id" not in RuleFinder().fit(X, X.id > 30, groups=X.id).features_


@pytest.mark.parametrize("is_shuffled", [False, True])
def test_rule_finder_validates_random_walks_forward_in_time(is_shuffled):
    n_with_rules = 0
    for seed in range(8):
        rng = np.random.default_rng(seed)
        order = rng.permutation(400) if is_shuffled else np.arange(400)
        walks = rng.normal(size=(400, 4)).cumsum(axis=0)[order]
        n_with_rules += bool(
            RuleFinder().fit(walks[:, 1:], walks[:, 0], times=order if is_shuffled else None).rules_
        )
    assert n_with_rules <= 1


def test_rule_finder_min_size():
    X = make_patients()
    subgroups = RuleFinder(min_size=400).fit(X, sample_labels(X.age >= 80)).subgroups_
    assert (X.age >= 80).sum() < 400 <= subgroups["size"].min() < 600
    assert subgroups.rule[0].startswith("age >= ")


@pytest.mark.parametrize("params", [{"k": 1}, {"max_conditions": 1}, {"n_features": 1}])
@pytest.mark.parametrize("max_coverage", [None, 0.2])
def test_rule_finder_respects_limits(params, max_coverage):
    X = make_patients()
    y = X.eval("(age >= 60 and bmi >= 27) or (region == 'A' and lab >= 5)")
    assert RuleFinder().fit(X, y).subgroups_.conditions.tolist() == [2, 2]
    model = RuleFinder(**params, max_coverage=max_coverage).fit(X, y)
    assert 0 < len(model.rules_) <= model.k
    assert model.subgroups_.conditions.max() <= min(model.max_conditions, len(model.features_))
    assert len(model.features_) == params.get("n_features", 5)


def test_rule_finder_sampling_keeps_rare_class_and_refines_on_all_rows(monkeypatch):
    monkeypatch.setattr(rule_discovery, "MAX_SEARCHED_ROWS", 500)
    X = make_patients(n_rows=8000)
    y = X.bmi >= 36
    assert (RuleFinder().fit(X, y).predict(X) == y).all()


@pytest.mark.parametrize("max_coverage", [0.05, 0.2])
def test_rule_finder_max_coverage_holds_on_new_rows(max_coverage):
    X, y, _ = make_graded_risk(0, 2000)
    X_new, _, probabilities = make_graded_risk(1, 20_000)
    model = RuleFinder(max_coverage=max_coverage).fit(X, y)
    is_covered = model.predict(X_new)
    best_precision = np.sort(probabilities)[-int(max_coverage * 20_000) :].mean()
    assert 0.6 * max_coverage < is_covered.mean() <= max_coverage
    assert probabilities[is_covered].mean() > best_precision - 0.05
    assert (
        model.summary_.held_out_low.item()
        < probabilities[is_covered].mean()
        < model.summary_.held_out_high.item()
    )


def test_rule_finder_max_coverage_narrows_a_pure_rule():
    X = make_patients()
    summary = RuleFinder(max_coverage=0.1).fit(X, X.bmi > 27).summary_
    assert 0.05 < summary.coverage.item() <= 0.1
    assert summary.rate.item() == 1


@pytest.mark.parametrize("min_precision", [0.4, 0.7])
def test_rule_finder_min_precision_holds_on_new_rows(min_precision):
    X, y, _ = make_graded_risk(0, 2000)
    X_new, _, probabilities = make_graded_risk(1, 20_000)
    model = RuleFinder(min_precision=min_precision).fit(X, y)
    is_covered = model.predict(X_new)
    best_precisions = np.sort(probabilities)[::-1].cumsum() / np.arange(1, 20_001)
    assert model.summary_.constraint_met.item()
    assert probabilities[is_covered].mean() >= min_precision
    assert is_covered.mean() > 0.5 * (best_precisions >= min_precision).mean()


def test_rule_finder_min_precision_bounds_a_low_mean():
    X = make_patients()
    y = X.age + np.random.default_rng(1).normal(size=len(X))
    summary = RuleFinder(low=True, min_precision=30).fit(X, y).summary_
    assert 26 < summary.held_out_rate.item() <= 30


def test_rule_finder_reports_attainable_precision():
    X = make_patients()
    with pytest.warns(UnmetConstraintWarning, match=r"min_precision=0.9 .* reach 0\.[56]"):
        model = RuleFinder(min_precision=0.9).fit(X, sample_labels(X.age >= 65))
    assert not model.summary_.constraint_met.item()
    assert (X.age[model.predict(X)] >= 65).mean() > 0.95


def test_rule_finder_curve_and_probabilities_are_calibrated():
    X, y, _ = make_graded_risk(0, 3000)
    X_new, _, probabilities = make_graded_risk(1, 20_000)
    model = RuleFinder().fit(X, y)
    curve = model.curve_
    assert len(curve) >= 4
    assert curve.coverage.is_monotonic_increasing
    assert curve.precision.is_monotonic_decreasing
    assert curve.precision[curve.is_fitted].item() == model.summary_.held_out_rate.item()
    predicted = model.predict_proba(X_new)
    np.testing.assert_allclose(predicted.sum(axis=1), 1)
    true_by_cell = pd.Series(probabilities).groupby(predicted[:, 1]).transform("mean")
    assert abs(true_by_cell - predicted[:, 1]).mean() < 0.03


def test_rule_finder_writes_the_simplest_equivalent_condition():
    rng = np.random.default_rng(0)
    internet = rng.choice(["DSL", "Fiber", "No"], 600)
    protection = np.where(internet == "No", "No internet service", rng.choice(["No", "Yes"], 600))
    X = pd.DataFrame({"device_protection": protection, "internet_service": internet})
    (rule,) = RuleFinder().fit(X, internet != "No").rules_
    assert rule.words() == "internet_service is not No"
    X = X.drop(columns="internet_service").assign(online=(internet != "No").astype(int))
    assert list_rules(X, internet == "No") == ["online == 0"]


@pytest.mark.parametrize(
    ("included", "excluded", "expected"),
    [
        (65, 64, 65),
        (3, 4, 3),
        (130, 95, 100),
        (0.2718, 0.2649, 0.27),
        (-0.3, 0.2, 0),
        (-1.26, -1.31, -1.3),
        (float(np.float32(0.1)), float(np.float32(0.2)), 0.15),
        (0.1 + 0.2, 0.3, 0.1 + 0.2),
    ],
)
def test_rule_finder_bounds_have_fewest_digits(included, excluded, expected):
    assert find_shortest_bound(included, excluded) == expected


def test_rule_finder_predict_needs_only_tested_columns():
    X = make_patients().assign(code=lambda X: pd.Categorical(X.age % 3 * 1.0))
    model = RuleFinder().fit(X, X.code == 1)
    assert model.predict(pd.DataFrame({"code": ["1", "2", "new", None]})).tolist() == [
        True,
        False,
        False,
        False,
    ]
    with pytest.raises(InputError, match="'code'"):
        model.predict(X.drop(columns="code"))


def test_rule_finder_displays_escaped_table_and_plots_on_given_axes():
    X = make_patients().rename(columns={"age": "<b>$age$"})
    model = RuleFinder().fit(X, sample_labels(X["<b>$age$"] >= 65))
    page = model._repr_mimebundle_()["text/html"]
    assert "&lt;b&gt;$age$ &gt;= 65" in page
    assert "<b>" not in page
    assert "<table" in page
    left, right = Figure().subplots(1, 2)
    assert model.plot(left) is left
    assert left.texts[0].get_text().startswith(r"1. <b>\$age\$ >= 65")
    assert model.plot_curve(right).lines[0].get_ydata().tolist() == model.curve_.precision.tolist()
    assert "RuleFinder" in RuleFinder()._repr_html_()


@pytest.mark.parametrize(
    "params", [{"max_coverage": 10}, {"max_coverage": 0}, {"min_precision": 70}, {"cv": 1}]
)
def test_rule_finder_rejects_invalid_parameter(params):
    X = make_patients(n_rows=50)
    with pytest.raises(InputError, match=next(iter(params))):
        RuleFinder(**params).fit(X, X.age > 50)


@parametrize_with_checks(
    [RuleFinder(budget=1e6)],
    expected_failed_checks=lambda _: {
        "check_classifiers_regression_target": "a number is a valid target",
        "check_sample_weight_equivalence_on_dense_data": "a weight, unlike a copy, adds no evidence",
        "check_sample_weight_equivalence_on_sparse_data": "a weight, unlike a copy, adds no evidence",
    },
)
def test_rule_finder_passes_sklearn_checks(estimator, check):
    check(estimator)
