import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.feature_selection import SelectKBest, f_classif

from siftlab.core._kernels import thread_pool
from siftlab.selection._kernels import manhattan
from siftlab.subgroups import FSSD, AnovaF, FSSDPlusPlus, MatchCount, MinRankEnsemble, ReliefF
from tests.oracles.subgroups import compute_match_count_scores, compute_relieff_scores, make_random_table


@pytest.mark.parametrize(("seed", "n_rows"), list(enumerate([8, 20, 128, 129, 300, 700])))
@pytest.mark.parametrize("k", [1, 10])
def test_relieff_and_match_count_match_brute_force_with_ties(seed, n_rows, k):
    X, y = make_random_table(seed, n_rows, 2 + seed)
    X = X.apply(
        lambda column: column.cat.remove_unused_categories() if column.dtype == "category" else column
    )
    assert_allclose(ReliefF(n_neighbors=k).fit(X, y).scores_, compute_relieff_scores(X, y, k), atol=1e-12)
    assert_allclose(
        MatchCount(n_neighbors=k).fit(X, y).scores_, compute_match_count_scores(X, y, k), atol=1e-12
    )


def test_relieff_with_small_classes():
    X, y = load_wine(return_X_y=True, as_frame=True)
    y = y.to_numpy(copy=True)
    y[:3] = 3, 4, 4
    assert_allclose(ReliefF().fit(X, y).scores_, compute_relieff_scores(X, y), atol=1e-12)


def test_relieff_is_independent_of_threads_and_batch_size(monkeypatch):
    X, y = make_random_table(0, 700, 6)
    monkeypatch.setattr(thread_pool, "get_max_threads", lambda: 1)
    serial_scores = ReliefF().fit(X, y).scores_
    monkeypatch.setattr(thread_pool, "get_max_threads", lambda: 2)
    monkeypatch.setattr(thread_pool, "MIN_OPERATIONS_PER_THREAD", 1)
    monkeypatch.setattr(manhattan, "_MAX_NEIGHBORS_PER_BATCH", 5_000)
    assert ReliefF().fit(X, y).scores_.tobytes() == serial_scores.tobytes()


def test_anova_f_matches_sklearn():
    X, y = load_wine(return_X_y=True)
    assert_allclose(AnovaF().fit(X, y).scores_, f_classif(X, y)[0])


def test_anova_f_indicator_is_invariant_to_category_names():
    rng = np.random.default_rng(0)
    codes = rng.integers(3, size=90)
    y = rng.random(90) < np.where(codes == 1, 0.9, 0.2)
    X = pd.DataFrame({"one": np.array(list("abc"))[codes], "other": np.array(list("bac"))[codes]})
    assert_allclose(AnovaF().fit(X, y).scores_, f_classif(np.eye(3)[codes], y)[0].max())
    by_codes = AnovaF(nominal="codes").fit(X, y).scores_
    assert_allclose(by_codes[0], f_classif(codes[:, None], y)[0][0])
    assert by_codes[1] > 10 * by_codes[0]


def test_anova_f_and_relieff_on_constant_and_separating_columns():
    X = pd.DataFrame(
        {"constant": 0.1, "text": "a", "noisy": [0, 1, 1, 1, 2, 3], "perfect": [0, 0, 0, 1, 1, 1]}
    )
    for ranker in (AnovaF(1), ReliefF(1)):
        ranker.fit(X, X.perfect)
        assert ranker.scores_[:2].tolist() == [0, 0]
        assert ranker.get_feature_names_out().tolist() == ["perfect"]


def test_min_rank_ensemble_orders_by_rank_cardinality_and_index():
    X = np.array([[0, 0, 0, 0], [1, 1, 1, 1], [2, 1, 1, 1]])
    rankers = [SelectKBest(lambda X, y, s=s: np.array(s), k=1) for s in ([4, 3, 2, 1], [1, 2, 3, 4])]
    ensemble = MinRankEnsemble(rankers, n_features=3).fit(X, [0, 1, 1])
    assert ensemble.scores_.tolist() == [-1, -2, -2, -1]
    assert ensemble.selected_.tolist() == [3, 0, 1]


def test_fssd_plus_plus_equals_fssd_on_ranked_columns():
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    default = FSSDPlusPlus(n_features=4).fit(X, y)
    assert default.features_ == list(X.columns[MinRankEnsemble(n_features=4).fit(X, y).selected_])
    assert default.subgroups_.equals(FSSD().fit(X[default.features_], y).subgroups_)
    other = FSSDPlusPlus(n_features=4, ranker=SelectKBest()).fit(X, y)
    assert other.features_ == list(X.columns[np.argsort(-f_classif(X, y)[0])[:4]]) != default.features_


@pytest.mark.kernel
def test_relieff_and_match_count_kernels_match_brute_force():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(5, size=(140, 2)) / 4)
    y = np.arange(140) < 70  # two k-d tree leaves per class
    assert_allclose(ReliefF(n_neighbors=3).fit(X, y).scores_, compute_relieff_scores(X, y, 3), atol=1e-12)
    expected = compute_match_count_scores(X, y, 3)
    assert_allclose(MatchCount(n_neighbors=3).fit(X, y).scores_, expected, atol=1e-12)
