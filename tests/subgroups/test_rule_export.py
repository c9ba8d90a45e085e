"""Queries, SQL and saved files select the rows that `covers` selects."""

import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from siftlab.core.errors import InputError
from siftlab.subgroups import RuleFinder, load_rules
from siftlab.subgroups.sql import SourceColumn, translate_rules
from tests.subgroups.samples import make_patients

RELEASED_RULES = Path(__file__).parents[1] / "released" / "rules.json"  # written by siftlab 0.2.0


def query_sqlite(X, query):
    with closing(sqlite3.connect(":memory:")) as connection:
        X.assign(row_=range(len(X))).to_sql("t", connection, index=False)
        return [value for (value,) in connection.execute(f"{query} ORDER BY row_")]


def query_duckdb(X, query):
    """Floats go through Arrow, so that NaN stays NaN instead of becoming NULL."""
    columns = {
        name: pa.array(column.to_numpy()) if column.dtype == float else pa.array(column)
        for name, column in X.items()
    }
    with duckdb.connect() as connection:
        connection.register("t", pa.table({**columns, "row_": range(len(X))}))
        return [value for (value,) in connection.execute(f"{query} ORDER BY row_").fetchall()]


def assert_exports_agree(model, X, directory, engines=(query_sqlite, query_duckdb)):
    coverage = model.covers(X)
    for rule, is_covered in zip(model.subgroups_.rule, coverage.T):
        assert X.query(rule).index.tolist() == np.flatnonzero(is_covered).tolist()
    for run_query in engines:
        assert (
            run_query(X, f"SELECT row_ FROM t {model.to_sql()}")
            == np.flatnonzero(coverage.any(axis=1)).tolist()
        )
    model.save(directory / "rules.json")
    loaded = load_rules(directory / "rules.json")
    assert (loaded.covers(X) == coverage).all()
    assert (loaded.predict(X) == model.predict(X)).all()
    assert loaded.to_sql() == model.to_sql()
    for name in ("subgroups_", "summary_", "curve_"):
        pd.testing.assert_frame_equal(getattr(loaded, name), getattr(model, name))
    if hasattr(model, "classes_"):
        assert (loaded.predict_proba(X) == model.predict_proba(X)).all()


@pytest.mark.parametrize(
    "rule",
    [
        "age >= 65",
        "lab >= 5.5",
        "lab.isna()",
        "lab.notna()",
        "region in ['A', 'B', 'C', 'D', 'E']",
        "(region != 'C' and region.notna())",
        "seen >= '2023-03-01'",
        "'2022-06-01' <= seen < '2023-01-01'",
        "40 <= age <= 59 and region in ['A', 'B', 'C', 'D']",
        "(lab >= 6 or lab.isna())",
        "(lab <= 4 or lab.isna())",
    ],
)
def test_rule_finder_recovers_and_exports_each_condition_type(rule, tmp_path):
    X = make_patients()
    model = RuleFinder().fit(X, X.eval(rule))
    assert model.subgroups_.rule.tolist() == [rule]
    assert_exports_agree(model, X, tmp_path)


def test_rule_finder_exports_low_numeric_target(tmp_path):
    X = make_patients()
    assert_exports_agree(RuleFinder(low=True).fit(X, X.bmi + X.age / 10), X, tmp_path)


@pytest.mark.parametrize(
    "text", ["it's", 'a "b"', "x'); DROP TABLE t; --", "a`b", "größe %", "a\\", "select"]
)
def test_rule_finder_quotes_special_names_and_values(text, tmp_path):
    X = pd.DataFrame({text: [text, "other", "third", None] * 30, "flag": [True, True, False] * 40})
    X = X.sample(frac=1, random_state=0, ignore_index=True)
    model = RuleFinder().fit(X, (X[text] == text) & X.flag)
    assert model.subgroups_["size"].tolist() == [20]
    assert_exports_agree(model, X, tmp_path)


def test_rule_finder_without_rules_selects_no_rows(tmp_path):
    X = pd.DataFrame({"a": [1.0] * 20, "b": np.nan, "c": "x", "d": pd.Categorical([None] * 20)})
    model = RuleFinder().fit(X, np.arange(20) % 2)
    assert model.subgroups_.empty
    assert not model.predict(X).any()
    assert_exports_agree(model, X.assign(d=None), tmp_path)


@pytest.mark.parametrize("low_is_positive", [False, True])
def test_rule_finder_query_supports_interval_categories(low_is_positive, tmp_path):
    age = make_patients().age
    X = pd.DataFrame({"band": pd.cut(age, [25, 40, 65, 90])})
    model = RuleFinder().fit(X, age.between(26, 65) if low_is_positive else age > 65)
    assert len(model.rules_) == 1
    assert_exports_agree(model, X, tmp_path, engines=())


def test_rule_finder_exports_durations_and_time_zones(tmp_path):
    patients = make_patients()
    hours = pd.to_timedelta(patients.age, "h")
    for column in (hours, pd.Timestamp("2024-01-01", tz="Asia/Tokyo") + hours):
        X = pd.DataFrame({"when": column})
        model = RuleFinder().fit(X, patients.age >= 65)
        assert model.subgroups_["size"].item() == (patients.age >= 65).sum()
        assert_exports_agree(model, X, tmp_path, engines=[query_duckdb])
        with pytest.raises(sqlite3.OperationalError):
            query_sqlite(pd.DataFrame({"when": [1]}), f"SELECT row_ FROM t {model.to_sql()}")


@pytest.mark.parametrize("run_query", [query_sqlite, query_duckdb])
def test_rule_finder_sql_is_case_expression_for_several_classes(run_query):
    X = make_patients()
    y = np.select([X.age < 40, X.age < 60], ["young", "it's middle"], "old")
    assert run_query(X, f"SELECT {RuleFinder().fit(X, y).to_sql()} FROM t") == y.tolist()


def test_rule_finder_matches_integer_column_names(tmp_path):
    X = pd.DataFrame(np.random.default_rng(0).random((300, 3)))
    y = X[2] > 0.6
    model = RuleFinder().fit(X, y)
    model.save(tmp_path / "rules.json")
    for fitted in (model, load_rules(tmp_path / "rules.json")):
        assert (fitted.predict(X[[2, 0, 1]]) == y).all()
        assert (fitted.predict(X.to_numpy()) == y).all()
        with pytest.raises(InputError, match="column '2'"):
            fitted.predict(X[[0, 1]])


@pytest.mark.parametrize(
    ("stored_values", "parsed_values", "is_positive"),
    [
        (["30", "70", "", "NA"], [30.0, 70.0, np.nan, np.nan], [0, 1, 0, 0]),
        (["Yes", "yes ", "no", "maybe"], ["Yes", "Yes", "no", "maybe"], [1, 1, 0, 0]),
        (["a", "b", "c", "?"], ["a", "b", "c", None], [1, 1, 0, 0]),
        (["a", "b", "c", "?"], ["a", "b", "c", None], [0, 0, 0, 1]),
        (["TRUE", "FALSE"], [True, False], [1, 0]),
        (["1", "2", "3"], ["low", "medium", "high"], [0, 0, 1]),
    ],
)
def test_translate_rules_uses_stored_names_and_values(stored_values, parsed_values, is_positive):
    rows = np.random.default_rng(0).integers(len(stored_values), size=200)
    stored, parsed = (
        pd.Series(values).take(rows).reset_index(drop=True) for values in (stored_values, parsed_values)
    )
    y = np.array(is_positive)[rows]
    model = RuleFinder().fit(parsed.to_frame("value"), y)
    translated = translate_rules(model, {"value": SourceColumn(" value", stored, parsed)})
    query = f"SELECT row_ FROM t {translated.to_sql()}"
    loaded = pd.read_csv(io.StringIO(stored.to_frame(" value").to_csv(index=False)), skip_blank_lines=False)
    for run_query in (query_sqlite, query_duckdb):
        assert run_query(loaded, query) == np.flatnonzero(y).tolist()


@pytest.mark.parametrize("stored_values", [["$30", "$70", "$80"], ["30", "70,0", "80"], ["30", "70", "?"]])
def test_translate_rules_rejects_numbers_that_sql_cannot_compare(stored_values):
    rows = np.random.default_rng(0).integers(3, size=200)
    parsed = pd.Series([30.0, 70.0, np.nan if "?" in stored_values else 80.0]).take(rows)
    model = RuleFinder().fit(parsed.to_frame("price"), (parsed >= 70).to_numpy())
    with pytest.raises(InputError, match="column 'price' stores"):
        translate_rules(model, {"price": SourceColumn("price", pd.Series(stored_values).take(rows), parsed)})


def test_load_rules_opens_format_version_1(tmp_path):
    X = make_patients()
    expected = X.eval(
        "((lab >= 6 or lab.isna()) and seen < '2023-01-01') or (age >= 65 and region in ['A', 'B', 'C'])"
    )
    model = load_rules(RELEASED_RULES)
    assert (model.predict(X) == np.where(expected, "yes", "no")).all()
    saved_rules = json.loads(RELEASED_RULES.read_text())["rules"]
    assert model.subgroups_.held_out_rate.tolist() == [
        rule["figures"]["held_out_rate"] for rule in saved_rules
    ]
    assert all(
        rule["text"].replace(">", "&gt;").replace("<", "&lt;") in model._repr_html_() for rule in saved_rules
    )
    model.save(tmp_path / "again.json")
    assert load_rules(tmp_path / "again.json").subgroups_.equals(model.subgroups_)
    with pytest.raises(InputError, match="version 1"):
        model.predict_proba(X)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{", "[", "not a file of saved rules"),
        ("siftlab rules", "other", "not a file of saved rules"),
        ('"version": 1', '"version": 3', "version 3"),
        ("at_least", "above", "damaged"),
        ('"classes"', '"x"', "lacks 'classes'"),
    ],
)
def test_load_rules_rejects_invalid_file(tmp_path, old, new, message):
    (tmp_path / "rules.json").write_text(RELEASED_RULES.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        load_rules(tmp_path / "rules.json")
