"""The multi-label estimators' conformance to scikit-learn's API."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from siftlab.core.errors import InputError
from siftlab.multilabel import (
    ADNR,
    ANRS,
    D2F,
    GLOCAL,
    LLSF,
    LRFS,
    LSML,
    MCLS,
    MDDM,
    MDFS,
    MDMR,
    PMU,
    SCLS,
    SFSCI,
    MLkNN,
    MultilabelReliefF,
)

REDUCERS = [
    ADNR,
    ANRS,
    SFSCI,
    MDDM,
    GLOCAL,
    LLSF,
    LSML,
    MCLS,
    PMU,
    D2F,
    SCLS,
    MDMR,
    LRFS,
    MultilabelReliefF,
    MDFS,
]


@parametrize_with_checks([*(method() for method in REDUCERS), MLkNN(k=5)])
def test_multilabel_estimators_pass_sklearn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("method", REDUCERS)
def test_multilabel_reducers_accept_all_input_formats(method, planted):
    X, Y = planted
    Y = np.column_stack([Y, np.zeros(len(Y), int)])
    expected = method().fit(X, Y).transform(X)
    for labels in (2 * Y - 1, Y == 1, sparse.csr_matrix(Y), pd.DataFrame(Y), Y.tolist()):
        np.testing.assert_array_equal(method().fit(sparse.coo_array(X), labels).transform(X), expected)


@pytest.mark.parametrize("method", REDUCERS)
def test_multilabel_pipeline_handles_categories_and_missing_values(method, planted):
    X, Y = planted
    frame = pd.DataFrame(X[:, [2, 5, 9, 0]], columns=list("abcd"))
    frame["a"] = pd.cut(frame["a"], 4, labels=list("wxyz"))
    frame.iloc[::17, :2] = np.nan
    pipeline = make_pipeline(method().set_output(transform="pandas"), MLkNN())
    search = GridSearchCV(pipeline, {"mlknn__k": [3, 8]}, scoring="f1_micro", cv=2, error_score="raise")
    assert search.fit(frame, Y).best_score_ > 0.6


@pytest.mark.parametrize("method", [*REDUCERS, MLkNN])
def test_multilabel_estimators_reject_invalid_labels_and_oversized_input(method, planted):
    X, Y = planted
    for labels, message in [(Y * 2, "got 2"), (Y.T, "200 rows"), (np.where(Y, np.nan, 0), "missing")]:
        with pytest.raises(InputError, match=message):
            method().fit(X, labels)
    with pytest.raises(InputError, match="at most"):
        method().fit(sparse.eye_array(300_000, format="csr"), np.zeros((300_000, 2)))
