import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import RFE
from sklearn.linear_model import lars_path
from sklearn.metrics import mutual_info_score
from sklearn.preprocessing import scale
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from siftlab.selection import JMI, L1, MRMR, SVMRFE, AutoSelect, ForestImportance
from siftlab.selection.binning import discretize_columns

BASELINES = [MRMR(), JMI(), L1(), ForestImportance(n_estimators=20), SVMRFE()]


def select_greedily(X, y, criterion, size):
    selected = [int(np.argmax([mutual_info_score(x, y) for x in X.T]))]
    while len(selected) < size:
        candidates = [c for c in range(X.shape[1]) if c not in selected]
        selected.append(max(candidates, key=lambda c: criterion(X[:, c], X[:, selected].T, y)))
    return selected


def compute_redundancy(x, selected):
    return np.mean([mutual_info_score(x, other) for other in selected])


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("selector", "criterion"),
    [
        (MRMR(5), lambda x, selected, y: mutual_info_score(x, y) - compute_redundancy(x, selected)),
        (
            MRMR(5, "quotient"),
            lambda x, selected, y: mutual_info_score(x, y) / compute_redundancy(x, selected),
        ),
        (JMI(5), lambda x, selected, y: sum(mutual_info_score(x * 100 + other, y) for other in selected)),
    ],
)
def test_mrmr_and_jmi_match_definitions(selector, criterion, seed):
    rng = np.random.default_rng(seed)
    X = rng.integers([2, 3, 4, 5, 5, 3, 40, 4], size=(120, 8))
    y = (X[:, 1] + X[:, 3] + rng.integers(2, size=120)) % 3
    frame = pd.DataFrame(X).astype({6: str})
    frame[7] = frame[7].mask(frame[7] == 2)  # NaN is one more value
    assert selector.fit(frame, y).selected_.tolist() == select_greedily(X, y, criterion, 5)


def test_discretize_columns_is_equal_frequency_and_keeps_ties():
    columns = np.array([np.arange(20.0), [0] * 14 + [1, 2, 3, 4, 5, 6], [np.nan] * 20])
    even, sparse, empty = discretize_columns(columns, 4)
    assert np.bincount(even).tolist() == [5, 5, 5, 5]
    assert sparse[:14].max() == 0 < sparse[14:].min()
    assert len(set(empty)) == 1


def test_l1_order_matches_lars_path():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, 200))
    y = X[:, :5] @ [5, 4, 3, 2, 1]
    assert L1(5).fit(X, y).selected_.tolist() == lars_path(scale(X), y - y.mean())[1][:5]


def test_svmrfe_matches_sklearn_rfe():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(150, 12))
    y = X @ rng.normal(size=12) + rng.normal(size=150) > 0
    ranks = RFE(LinearSVC(), n_features_to_select=1).fit(scale(X), y).ranking_
    assert SVMRFE(None).fit(X, y).selected_.tolist() == np.argsort(ranks).tolist()


@pytest.mark.parametrize("target_type", ["class", "number"])
@pytest.mark.parametrize("selector", [*BASELINES, AutoSelect()], ids=lambda selector: type(selector).__name__)
def test_selector_subsets_are_nested_on_mixed_table(selector, target_type):
    rng = np.random.default_rng(0)
    X = (
        pd.DataFrame(rng.normal(size=(300, 5)))
        .add_prefix("v")
        .assign(constant=1, town=rng.choice([*"abc"], 300))
    )
    y = X.v2 + 2 * (X.town == "b")
    X.loc[::20, "v2"] = np.nan
    y = y > 0.7 if target_type == "class" else y
    ranking = selector.set_params(n_features=99).fit(X, y).selected_.tolist()
    assert sorted(ranking) == list(range(7))
    assert (set(ranking[:2]), ranking[-1]) == ({2, 6}, 5)
    assert selector.set_params(n_features=3).fit(X, y).selected_.tolist() == ranking[:3]


@parametrize_with_checks(
    [MRMR(), JMI(), L1(), ForestImportance(n_estimators=2), SVMRFE(), AutoSelect()],
    expected_failed_checks=lambda _: {
        f"check_sample_weight_equivalence_on_{form}_data": "a weight is no count of copies"
        for form in ("dense", "sparse")
    },
)
def test_selectors_pass_sklearn_checks(estimator, check):
    check(estimator)
