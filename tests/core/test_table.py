import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectKBest
from sklearn.utils.estimator_checks import parametrize_with_checks

from siftlab.core.encoding import check_magnitude, encode_table, validate_table
from siftlab.core.errors import InputError
from siftlab.core.preprocessing import compute_imputation_values, scale_table
from siftlab.core.table import UNSEEN
from siftlab.evaluation.controls import AllFeatures, Anova, MutualInformation, RandomSubset


def test_encode_table_reuses_the_reference_codes():
    seen = encode_table(
        pd.DataFrame({"c": pd.Categorical(["b", None, "a"], ["z", "b", "a"]), "x": [1, 2, None]})
    )
    np.testing.assert_array_equal(seen.values, [[1, 1], [np.nan, 2], [0, np.nan]])
    later = encode_table(pd.DataFrame({"c": ["b", "new"], "x": [5, 6]}), reference=seen.to_schema())
    np.testing.assert_array_equal(later.values, [[1, 5], [UNSEEN, 6]])


SPELLINGS = [[1, 2], [1.0, 2.0], ["1", "2"], ["1.0", "2.0"]]


@pytest.mark.parametrize("later", SPELLINGS)
@pytest.mark.parametrize("first", SPELLINGS)
def test_a_code_is_one_category_however_it_is_spelt(first, later):
    seen = encode_table(pd.DataFrame({"c": pd.Categorical(first)}))
    assert encode_table(pd.DataFrame({"c": later[::-1]}), reference=seen).values.tolist() == [[1], [0]]
    mixed = encode_table(pd.DataFrame({"c": [*first, *later, "01"]}))
    assert pd.factorize(mixed.values[:, 0])[0].tolist() == [0, 1, 0, 1, 2]


def test_dates_are_seconds_since_1970():
    days = pd.Series(pd.to_datetime(["1970-01-02", None, "1969-12-31"]))
    frame = pd.DataFrame({"day": days, "zoned": days.dt.tz_localize("Etc/GMT-1"), "date": days.dt.date})
    table = encode_table(frame.assign(stay=days - days[0]))
    np.testing.assert_array_equal(table.values[:2], [[86_400, 82_800, 86_400, 0], [np.nan] * 4])
    assert table.dates == set(frame)
    assert not table.nominal.any()
    assert table.take_columns([0, 3]).dates == {"day"}
    assert (
        encode_table(pd.DataFrame({"day": ["1970-01-03"]}), reference=table.take_columns([0])).values
        == 172_800
    )


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.table])
def test_polars_and_arrow_frames_keep_names_and_types(convert):
    frame = pd.DataFrame({"x": [1.5, None], "t": ["b", "a"], "c": pd.Categorical(["u", None])})
    frame = frame.assign(b=[True, False], d=pd.to_datetime(["2020-01-01", "2021-01-01"]).date)
    estimator, expected = BaseEstimator(), encode_table(frame)
    table = validate_table(estimator, convert(frame))
    np.testing.assert_array_equal(table.values, expected.values)
    assert (table.names, table.nominal.tolist()) == (tuple(frame), [False, True, True, True, False])
    with pytest.raises(ValueError, match="same order"):
        validate_table(estimator, convert(frame.iloc[:, ::-1]), reference=table)


@pytest.mark.parametrize(("number", "cause"), [(1e308, "too large"), (-1e160, "too large"), (np.inf, "inf")])
def test_numbers_that_would_overflow_are_refused(number, cause):
    X = np.array([[1, 0], [np.nan, number]])
    for check, given in [(encode_table, X), (encode_table, csr_array(X)), (check_magnitude, csr_array(X))]:
        with pytest.raises(InputError, match=f"'x1'.*{cause}"):
            check(given)
    with pytest.raises(InputError, match=f"'b'.*{cause}"):
        check_magnitude(X[:, 1], ["b"])


@pytest.mark.parametrize("seed", range(5))
def test_scaling_matches_pandas(seed):
    frame = pd.DataFrame(np.random.default_rng(seed).choice([-2, 0, 1, 7, np.nan], size=(15, 6)))
    filled = frame.fillna(frame.mode().iloc[0])
    np.testing.assert_allclose(
        scale_table(encode_table(frame)).values, (filled - filled.min()) / (filled.max() - filled.min())
    )


@pytest.mark.parametrize("n_rows", [12, 4_000])
def test_mode_imputation_matches_pandas(n_rows):
    random = np.random.default_rng(0)
    shares = random.dirichlet(np.ones(4), 40)
    columns = [random.choice([-1, 0, 2, np.nan], n_rows, p=share) for share in shares]
    columns += [np.resize([3, 1], n_rows), np.full(n_rows, np.nan)]
    values = np.column_stack(columns)
    np.testing.assert_array_equal(
        compute_imputation_values(encode_table(values)).values[0],
        pd.DataFrame(values).mode().iloc[0].fillna(0),
    )


def test_scaling_learns_from_training_rows_only():
    seen = encode_table([[0, 5, np.nan], [2, 5, np.nan]])
    np.testing.assert_array_equal(scale_table(encode_table([[4, 5, np.nan]]), seen).values, [[2, 0, 0]])


def test_filters_find_the_planted_column():
    X = np.random.default_rng(0).normal(size=(200, 8))
    y = X[:, 5] > 0
    assert MutualInformation(1).fit(X, y).selected_.tolist() == [5]
    assert (Anova(3).fit(X, y).get_support() == SelectKBest(k=3).fit(X, y).get_support()).all()
    mostly_zero = X * (X > 1) / X.max(axis=0)
    np.testing.assert_allclose(
        Anova().fit(mostly_zero, y).scores_, SelectKBest(k=3).fit(mostly_zero, y).scores_
    )
    assert set(Anova(2).fit(X, X[:, [1, 6]] > 0).selected_) == {1, 6}
    assert RandomSubset(3, 0).fit(X).selected_.tolist() != RandomSubset(3, 1).fit(X).selected_.tolist()


@parametrize_with_checks([AllFeatures(), RandomSubset(), Anova(), MutualInformation()])
def test_controls_are_scikit_learn_estimators(estimator, check):
    check(estimator)
