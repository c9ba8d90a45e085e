"""The selectors as scikit-learn estimators, and their input validation."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from siftlab.core.errors import InputError
from siftlab.fuzzy import DNCFS, FDMAR, FFRS, FIE, FRFS, KFCMI, KFCMICV
from tests.fuzzy.samples import make_mixed_table

SELECTORS = [KFCMI(), FIE(), FRFS(), FDMAR(), FFRS(), DNCFS(), KFCMICV(sigmas=(0.05, 0.2))]
each_selector = pytest.mark.parametrize("selector", SELECTORS, ids=lambda s: type(s).__name__)
WINE = load_wine(return_X_y=True)


@pytest.mark.filterwarnings("ignore:.*selected nothing", "ignore:No features were selected")
@parametrize_with_checks(SELECTORS)
def test_fuzzy_selectors_pass_sklearn_checks(estimator, check):
    check(estimator)


@each_selector
def test_fuzzy_selectors_transform_preserves_categories_and_missing_values(selector):
    X, y = make_mixed_table(1, 60, 10)
    fitted = clone(selector).set_output(transform="pandas").fit(X, y.astype(str))
    fitted = pickle.loads(pickle.dumps(fitted))
    kept = X.columns[np.sort(fitted.selected_)]
    assert fitted.get_feature_names_out().tolist() == kept.tolist()
    pd.testing.assert_frame_equal(fitted.transform(X), X[kept])
    with pytest.raises(ValueError, match="same order"):
        fitted.transform(X[X.columns[::-1]])


@pytest.mark.parametrize(
    ("selector", "change"),
    [
        (KFCMI(), {"sigma": 0.2}),
        (KFCMI(), {"epsilon": 1e-4}),
        (KFCMI(sigma=0.5), {"drop_last": True}),
        (KFCMI(sigma=0.4), {"use_core": False}),
        (FIE(), {"radius": 0.05}),
        (FFRS(), {"epsilon": 0.2}),
        (FFRS(), {"lam": 0.6}),
        (DNCFS(), {"delta": 0.2}),
        (KFCMICV(sigmas=[0.1]), {"sigmas": [0.2]}),
        (KFCMICV(sigmas=[0.1]), {"epsilons": [0.05]}),
        (KFCMICV(sigmas=[0.5]), {"drop_last": True}),
    ],
)
def test_fuzzy_selector_parameter_changes_selection(selector, change):
    changed = clone(selector).set_params(**change)
    assert changed.fit(*WINE).selected_.tolist() != selector.fit(*WINE).selected_.tolist()


@pytest.mark.parametrize("change", [{"classifier": "NB"}, {"cv": 5}, {"random_state": 1}])
def test_kfcmicv_parameter_changes_scores(change):
    selector = KFCMICV(sigmas=[0.1, 0.3], classifier="CART")
    changed = clone(selector).set_params(**change)
    assert not changed.fit(*WINE).cv_results_.equals(selector.fit(*WINE).cv_results_)


def test_kfcmicv_equals_grid_search_over_pipeline():
    sigmas, epsilons = [0.06, 0.1, 0.2, 0.4], [1e-3]
    pipeline = make_pipeline(KFCMI(), MinMaxScaler(), KNeighborsClassifier(3))
    search = GridSearchCV(pipeline, {"kfcmi__sigma": sigmas}, cv=3).fit(*WINE)
    tuned = KFCMICV(sigmas, epsilons).fit(*WINE)
    assert tuned.cv_results_.accuracy.tolist() == pytest.approx(search.cv_results_["mean_test_score"])
    assert tuned.sigma_ == search.best_params_["kfcmi__sigma"]
    assert tuned.selected_.tolist() == search.best_estimator_[0].selected_.tolist()


@each_selector
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_fuzzy_selectors_warn_on_single_class(selector):
    with pytest.warns(UserWarning, match="selected nothing"):
        assert clone(selector).fit(WINE[0], np.zeros(178)).selected_.size == 0


@each_selector
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_fuzzy_selectors_skip_constant_and_empty_columns(selector):
    y = np.array([0] * 8 + [1] * 2)
    X = pd.DataFrame({"constant": 1.0, "empty": np.nan, "signal": y + np.arange(10) / 100})
    assert clone(selector).fit(X, y).selected_.tolist() == [2]


@each_selector
@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([0, 1, None, 1], "missing in 1 rows"),
        ([0.5, 1.2, 3.1, 0], "continuous"),
        ([0, 1], "4 rows but y has 2"),
    ],
)
def test_fuzzy_selectors_reject_invalid_target(selector, y, message):
    with pytest.raises(InputError, match=message):
        clone(selector).fit(np.eye(4), y)


@pytest.mark.parametrize(
    ("selector", "message"),
    [
        (KFCMI(sigma=-1), "sigma"),
        (KFCMI(sigma="wide"), "sigma"),
        (KFCMI(epsilon=0), "epsilon"),
        (FIE(radius=0), "radius"),
        (FFRS(lam=np.nan), "lam"),
        (DNCFS(delta=None), "delta"),
        (KFCMICV(classifier="SVM"), "CART, NB, kNN"),
        (KFCMICV(sigmas=[]), "at least one"),
        (KFCMICV(cv=200), "at least 200 rows"),
    ],
)
def test_fuzzy_selectors_reject_invalid_parameters(selector, message):
    with pytest.raises(InputError, match=message):
        selector.fit(*WINE)


def test_select_grid_rejects_unknown_parameter():
    with pytest.raises(InputError, match="no parameter 'gamma'"):
        KFCMI().select_grid(*WINE, [{"gamma": 1}])


@each_selector
def test_fuzzy_selectors_check_row_limit_before_densifying(selector):
    with pytest.raises(InputError, match=r"at most 50,000 rows"):
        clone(selector).fit(sparse.csr_array((10**6, 10**6)), np.arange(10**6) % 2)


@each_selector
def test_fuzzy_selectors_check_cell_and_class_limits(selector):
    with pytest.raises(InputError, match="at most 25,000,000 cells"):
        clone(selector).fit(sparse.csr_array((1000, 10**6)), np.arange(1000) % 2)
    with pytest.raises(InputError, match="at most 1,000 classes"):
        clone(selector).fit(np.ones((1001, 1)), np.arange(1001))
