import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.datasets import load_iris
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import roc_auc_score

from benchmarks.dependent_tables import FAMILIES, simulate_table
from siftlab.core.errors import InputError
from siftlab.evaluation import validate_rules, validate_selector
from siftlab.evaluation.controls import Anova
from siftlab.evaluation.leaks import find_probable_leaks
from siftlab.evaluation.reference_models import bind_reference_models
from siftlab.model_selection.fold import Fold
from siftlab.model_selection.task import Task
from siftlab.subgroups import RuleFinder


def make_table(n_rows=300):
    rng = np.random.default_rng(0)
    return rng, pd.DataFrame(rng.normal(size=(n_rows, 3)), columns=["a", "b", "<c>"])


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("effect", [0, 2.5])
def test_validation_finds_a_planted_effect_and_nothing_else(family, effect):
    table, ignored = simulate_table(family, 1, effect)
    arguments = {"X": table.drop(columns=["y", *ignored]), "y": table.y, "context": table[ignored]}
    assert validate_rules(RuleFinder(), **arguments).reliable == bool(effect)
    assert validate_selector(Anova(1), **arguments, n_folds=3).reliable == bool(effect)


@pytest.mark.parametrize(
    ("make_column", "reason"),
    [
        (lambda y, noise: y.map({True: "left", False: "stayed"}), "copy of the target"),
        (lambda y, noise: noise.where(y), "filled in only for the class True"),
        (lambda y, noise: noise.where(y, 0), "nonzero only for the class True"),
    ],
)
def test_a_probable_leak_opens_the_answer_beside_the_result_without_it(make_column, reason):
    rng, X = make_table()
    y = X.a + rng.normal(size=300) > 0.5
    result = validate_rules(RuleFinder(), X.assign(closed=make_column(y, X.b + 5)), y)
    assert result.conclusion.startswith("Probable leak: closed")
    assert reason in result.conclusion.split("\n")[0]
    assert result.without_leaks.rules.tested_columns().names == ("a",)


def test_a_separator_is_no_leak_but_a_rescaled_numeric_target_is():
    assert not find_probable_leaks(Task.from_data(*load_iris(return_X_y=True)))
    _, X = make_table()
    assert not find_probable_leaks(Task.from_data(X, X.a > 0))
    result = validate_selector(Anova(1), X, np.exp(X.a), n_folds=2)
    assert (result.leaks[0].column, result.without_leaks.reliable) == ("a", False)


def test_an_outlier_is_named_and_hides_no_effect():
    rng, X = make_table(200)
    y = rng.lognormal(size=200, sigma=0.5) * np.where(X.a > 0, 300, 100)
    y[7] = 99_999
    for result in (validate_rules(RuleFinder(), X, y), validate_selector(Anova(1), X, y, n_folds=3)):
        assert result.reliable
        assert "(99999)" in result.conclusion


def test_an_integer_score_is_a_regression_target():
    rng, X = make_table(200)
    result = validate_rules(RuleFinder(), X, (7 + 1.3 * X.a + 2.2 * rng.normal(size=200)).round().clip(0, 14))
    assert (result.scores.describes.tolist(), result.rules.tested_columns().names) == (["high"], ("a",))


def test_labels_that_share_one_signal_are_reliable():
    rng, X = make_table(400)
    Y = (X.a + X.b).to_numpy()[:, None] + rng.normal(size=(400, 8)) > 0
    assert validate_selector(Anova(2), X, Y, n_folds=3).reliable


def test_balanced_accuracy_counts_classes_that_some_folds_lack():
    _, X = make_table()
    y = np.r_[2, 3, 3, (X.a[3:] > 0).astype(int)]
    scores = validate_selector(Anova(1), X, y).scores.trees_balanced_accuracy
    assert scores["none"] == pytest.approx(0.25)
    assert 0.45 < scores["chosen"] <= 0.75


def test_reference_trees_score_like_scikit_learns_forest():
    rng, X = make_table(600)
    y = (X.a * X.b + rng.normal(size=600) / 2 > 0).to_numpy()
    fold = Fold(Task.from_data(X, y), (np.arange(400), np.arange(400, 600)))
    scores = bind_reference_models(fold, 0)["trees"](np.arange(3)).scores
    expected = ExtraTreesClassifier(60, random_state=0).fit(X[:400], y[:400]).predict_proba(X[400:])
    assert roc_auc_score(y[400:], scores[:, 1]) == pytest.approx(
        roc_auc_score(y[400:], expected[:, 1]), abs=0.03
    )


def test_results_display_as_escaped_html_and_plot_on_given_axes():
    rng, X = make_table()
    y = X["<c>"] + rng.normal(size=300) / 2 > 0
    for result in (validate_rules(RuleFinder(), X, y), validate_selector(Anova(1), X, y, n_folds=2)):
        page, ax = result._repr_html_(), Figure().subplots()
        assert "&lt;c&gt;" in page
        assert "<c>" not in page
        assert result.plot(ax) is ax
        assert ax.lines


def test_a_permuted_index_raises():
    _, X = make_table()
    y = (X.a > 0).sample(frac=1, random_state=0)
    for fit in (Anova().fit, lambda X, y: validate_rules(RuleFinder(), X, y)):
        with pytest.raises(InputError, match="same index labels in a different order"):
            fit(X, y)
