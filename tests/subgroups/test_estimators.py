import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from siftlab.core.errors import InputError
from siftlab.subgroups import FSSD, MCTS4DM, AnovaF, FSSDPlusPlus, MatchCount, MinRankEnsemble, ReliefF
from tests.oracles.subgroups import make_random_table

RULE_SETS = [FSSD(), FSSDPlusPlus(n_features=2), MCTS4DM(n_iterations=300, random_state=0)]
RANKERS = [ReliefF(2), MatchCount(2), AnovaF(2), MinRankEnsemble(n_features=2)]
for_each_rule_set = pytest.mark.parametrize("model", RULE_SETS, ids=lambda model: type(model).__name__)
for_each_estimator = pytest.mark.parametrize(
    "model", RULE_SETS + RANKERS, ids=lambda model: type(model).__name__
)


@parametrize_with_checks(RULE_SETS + RANKERS)
def test_subgroup_estimators_pass_sklearn_checks(estimator, check):
    check(estimator)


def test_fssd_supports_pipeline_grid_search_and_pickle():
    X, _ = make_random_table(2, 120, 6)
    X["kind"] = pd.Categorical(np.resize(["a", "b", None], len(X)))
    y = X.kind == "a"
    pipeline = make_pipeline(MinRankEnsemble(), FSSD()).set_output(transform="pandas")
    search = GridSearchCV(pipeline, {"minrankensemble__n_features": [2, 3]}, cv=3).fit(X, y)
    restored = pickle.loads(pickle.dumps(search.best_estimator_))
    assert restored[-1].subgroups_.rule.tolist() == ["kind == 'a'"]
    assert (restored.predict(X) == y).all()


SPECIAL_COLUMN_NAMES = [
    "</script>",
    "=1+1",
    "50% _x",
    "$a$",
    "a b",
    "class",
    "a`b",
    "it's",
    'say "x"',
    "größe",
    "a#b",
    "2nd",
]
SPECIAL_COLUMN_NAMES += ["index", "True", "list", "sin", "datetime", "Timestamp", "@a", "a.b", "a\\b", " a "]


@pytest.mark.parametrize("name", SPECIAL_COLUMN_NAMES)
def test_fssd_query_quotes_special_column_names(name):
    X = pd.DataFrame({name: [0.1, 0.2, 0.1 + 0.2, 0.3, 1e22, np.nan], "z": list("aabaaa")})
    y = np.array([False, True, False, True, False, False])
    (rule,) = FSSD().fit(X, y).subgroups_.rule
    assert X.query(rule).index.tolist() == [1, 3]


def test_fssd_query_supports_integer_column_names():
    X = pd.DataFrame([[1, 5], [1, 6]])
    assert X.query(FSSD().fit(X, [False, True]).subgroups_.rule[0]).index.tolist() == [1]


SPECIAL_VALUES = [
    [text, "other"] for text in ("it's", 'a "b"', "a`b", "`", "@x & y", "a\\", "NA", "007", "", "a\nb")
]
SPECIAL_VALUES += [[True, False], [False, True], pd.Categorical([0, 1]), pd.Categorical([1.5, 2.0])]
SPECIAL_VALUES += [pd.array([1, None], "Int64"), pd.array([False, None], "boolean"), np.float32([0.1, 0.2])]
SPECIAL_VALUES += [pd.to_datetime(["2020-01-01", "2020-01-02"]), np.array(["a", 1], object)]


@pytest.mark.parametrize("values", SPECIAL_VALUES, ids=repr)
def test_fssd_query_quotes_special_values(values):
    X = pd.DataFrame({"a b": values})
    model = FSSD().fit(X, [True, False])
    assert X.query(model.subgroups_.rule[0]).index.tolist() == [0]
    assert model.predict(X).tolist() == [True, False]


@for_each_rule_set
def test_rule_set_does_not_cover_unseen_or_missing_category(model):
    X = pd.DataFrame({"kind": list("aabb"), "size": [1, 2, 1, 2]})
    model.fit(X, X.kind == "a")
    new = pd.DataFrame({"kind": ["new", None, "a"], "size": [1, 1, 1]})
    assert model.predict(new).tolist() == [False, False, True]
    with pytest.raises(ValueError, match="same order"):
        model.predict(new[["size", "kind"]])


@for_each_rule_set
def test_rule_set_is_empty_for_constant_columns(model):
    X = pd.DataFrame({"a": [1.0] * 4, "b": np.nan, "c": "x", "d": pd.Categorical([None] * 4)})
    for columns in (X.columns, ["b"], ["d"]):
        model.fit(X[columns], [True, False, True, False])
        assert (model.subgroups_.empty, model.wracc_, model.predict(X[columns]).any()) == (True, 0, False)


@for_each_rule_set
def test_rule_set_positive_class_is_last_in_sorted_order(model):
    X = np.arange(6.0)[:, None]
    for y in (
        ["no"] * 3 + ["yes"] * 3,
        [-1] * 3 + [1] * 3,
        pd.Series([False] * 3 + [True] * 3, dtype="boolean"),
    ):
        assert model.fit(X, y).subgroups_.rule[0] == "x0 >= 3"
        assert set(model.predict(X)) == set(y)


@for_each_estimator
def test_subgroup_estimators_reject_invalid_target(model):
    X = np.arange(8.0).reshape(4, 2)
    for y, message in (([1, 1, 1, 1], "one class"), ([0, 1, np.nan, 1], "missing"), ([0, 1], "4 rows")):
        with pytest.raises(InputError, match=message):
            model.fit(X, y)


@for_each_estimator
@pytest.mark.parametrize("shape", [(3_000_000, 3), (50_000, 50_000)])
def test_subgroup_estimators_reject_oversized_sparse_input(model, shape):
    with pytest.raises(InputError, match=r"at most .* rows"):
        model.fit(sparse.coo_array(shape), np.arange(shape[0]) % 2)


@pytest.mark.parametrize(
    ("model", "name"),
    [
        (FSSD(k=0), "k"),
        (FSSD(n_bins=1), "n_bins"),
        (FSSD(n_features=1.5), "n_features"),
        (FSSD(max_conditions=0), "max_conditions"),
        (FSSD(budget=0), "budget"),
        (MCTS4DM(redundancy=2), "redundancy"),
        (MCTS4DM(n_iterations=10**9), "iterations"),
        (ReliefF(n_neighbors=0), "n_neighbors"),
        (AnovaF(nominal="words"), "nominal"),
        (MinRankEnsemble([]), "rankers"),
    ],
)
def test_subgroup_estimators_reject_invalid_parameter(model, name):
    with pytest.raises(InputError, match=name):
        model.fit(*make_random_table(0))
