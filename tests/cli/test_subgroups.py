import json
import sqlite3

import numpy as np
import pandas as pd
import pytest

from siftlab.cli.main import main


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "age": rng.integers(20, 90, 400),
            "code": rng.choice([1.0, 2.0, 9.0], 400),
            "=ward": rng.choice(["</script>", "North", "South"], 400),
        }
    )
    table["y"] = np.where((table.code == 1) & (table["=ward"] == "North"), "yes", "no")
    table.to_csv("first.csv", index=False)
    return table


@pytest.fixture
def siftlab(capsys):
    def run(line, status=0):
        assert main(line.split()) == status
        run.out, run.err = capsys.readouterr()
        return json.loads(run.out) if "--json" in line else run.err if status else run.out

    return run


def test_a_rule_selects_the_same_rows_in_pandas_in_sql_and_in_next_months_file(siftlab, table):
    result = siftlab("subgroups first.csv --target Y --nominal code --json --sql --save rules.json")
    assert result.keys() >= {"positive", "wracc", "features", "subgroups", "held_out", "reliable"}
    (rule,) = result["subgroups"]
    assert result["reliable"]
    assert pd.read_csv("first.csv").eval(rule["rule"]).equals(table.y == "yes")
    database = sqlite3.connect(":memory:")
    table.to_sql("t", database)
    assert database.execute(f"SELECT y, count(*) FROM t {result['sql']}").fetchall() == [
        ("yes", rule["size"])
    ]
    database.close()

    wards = table["=ward"].replace({"North": "north ", "South": "East"})
    table.assign(code=table.code.astype(int), **{"=ward": wards})[["=ward", "code"]].to_csv(
        "next.csv", index=False
    )
    siftlab("apply rules.json next.csv --out marked.csv")
    assert "never seen: 'East'." in siftlab.err
    marked = pd.read_csv("marked.csv", dtype=str, keep_default_na=False)
    assert marked.rule.tolist() == np.where(table.y == "yes", "1", "").tolist()
    assert marked["=ward"].equals(wards)

    table.drop(columns="code").to_csv("short.csv", index=False)
    assert "'code'" in siftlab("apply rules.json short.csv --out other.csv", status=2)
    assert "would overwrite" in siftlab("apply rules.json next.csv --out o.csv --report rules.json", status=2)


def test_apply_refuses_text_where_the_rules_need_numbers(siftlab, table):
    table.assign(y=table.age >= 65).to_csv("old.csv", index=False)
    assert siftlab("subgroups old.csv --target y --save rules.json --sql") == 'WHERE ("age" >= 65)\n'
    table.assign(age="old").to_csv("words.csv", index=False)
    assert "numbers in 'age'" in siftlab("apply rules.json words.csv --out o.csv", status=2)


@pytest.mark.parametrize("options", ["", "--ignore id"])
def test_subgroups_finds_nothing_for_a_random_person_level_target(siftlab, table, options):
    people = table[:60].assign(id=range(60), y=np.random.default_rng(1).choice(["yes", "no"], 60))
    people.loc[people.index.repeat(12)].assign(day=list(range(12)) * 60).to_csv("visits.csv", index=False)
    result = siftlab(f"subgroups visits.csv --target y --json {options}")
    assert "grouped by id" in siftlab.err
    assert (result["reliable"], result["subgroups"]) == (False, [])


def test_every_class_with_a_page(siftlab, table, tmp_path):
    table.assign(y=table["=ward"]).to_csv("wards.csv", index=False)
    result = siftlab("subgroups wards.csv --target y --json --report page.html")
    assert {rule["describes"] for rule in result["subgroups"]} == set(table["=ward"])
    page = (tmp_path / "page.html").read_text()
    assert "=ward = &lt;/script&gt;" in page
    assert "<img" in page


def test_a_low_number_with_weights(siftlab, table):
    pay = 30 + 20 * (table.age >= 40) + np.random.default_rng(1).normal(size=400)
    weight = 1 + 3 * (table.code == 1)
    table.assign(y=pay, w=weight).to_csv("pay.csv", index=False)
    result = siftlab("subgroups pay.csv --target y --low --weight w --json")
    assert [rule["rule"] for rule in result["subgroups"]] == ["age <= 39"]
    assert result["base_rate"] == pytest.approx(np.average(pay, weights=weight))
    assert result["held_out"]["positive_rate"] == pytest.approx(30, abs=1)
    assert "w" not in result["features"]


def test_the_released_options_work(siftlab):
    options = "-k 1 --max-conditions 2 --n-features 2 --set budget=1e9 --set n_bins=8 --folds 3 --seed 1"
    result = siftlab(f"subgroups first.csv --target y --positive yes --sample 300 --json {options}")
    assert (sorted(result["features"]), len(result["subgroups"])) == (["=ward", "code"], 1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [("--save first.csv", "would overwrite"), ("--save a --report a", "would overwrite"), ("--low", "--low")],
)
def test_bad_options_are_named(siftlab, options, cause):
    assert cause in siftlab(f"subgroups first.csv --target y {options}", status=2)


def test_apply_and_test_file_report_reversed_rates_and_shifted_coverage(siftlab, table):
    is_flipped = np.random.default_rng(1).random(400) < 0.1
    table.assign(y=(table.age >= 65) != is_flipped).to_csv("early.csv", index=False)
    table.assign(y=(table.age < 65) != is_flipped, age=table.age + 15).to_csv("late.csv", index=False)
    assert "reverse" in siftlab("subgroups early.csv --target y --save rules.json --test late.csv")
    result = siftlab("apply rules.json late.csv --out o.csv --json")
    assert (result["rules"][0]["rate_shifted"], result["rules"][0]["coverage_shifted"]) == (True, True)
    assert result["unions"][0]["inside"] < result["unions"][0]["outside"]
    assert not siftlab("apply rules.json early.csv --out o.csv --json")["shifted"]


def test_outputs_never_replace_unrelated_files_or_good_rules(siftlab, table, tmp_path):
    table.assign(y=np.random.default_rng(1).permutation(table.y)).to_csv("noise.csv", index=False)
    siftlab("subgroups first.csv --target y --save rules.json")
    before = {name: (tmp_path / name).read_bytes() for name in ("rules.json", "noise.csv")}
    assert "HTML" in siftlab("subgroups first.csv --target y --report noise.csv", status=2)
    assert "not a file of rules" in siftlab("subgroups first.csv --target y --save noise.csv", status=2)
    assert "keeps the rules" in siftlab("subgroups noise.csv --target y --save rules.json", status=2)
    assert before == {name: (tmp_path / name).read_bytes() for name in before}


def test_sql_uses_the_header_as_the_file_has_it(siftlab, table):
    table.assign(y=table.age >= 65).rename(columns={"age": "age "}).to_csv("t.csv", index=False)
    assert siftlab("subgroups t.csv --target y --sql") == 'WHERE ("age " >= 65)\n'


def test_max_coverage_and_min_precision_steer_the_search(siftlab):
    rng = np.random.default_rng(0)
    x = rng.random(2000).round(3)
    pd.DataFrame({"x": x, "y": rng.random(2000) < 0.8 * x**2}).to_csv("t.csv", index=False)
    default, narrow, precise = (
        siftlab(f"subgroups t.csv --target y --json {options}")["held_out"]
        for options in ("", "--max-coverage 0.1", "--min-precision 0.6")
    )
    assert narrow["coverage"] <= 0.1 < precise["coverage"] < default["coverage"]
    assert narrow["positive_rate"] > precise["positive_rate"] >= 0.6 > default["positive_rate"]
    assert siftlab("subgroups t.csv --target y --min-precision 0.95").startswith("No rules reach 95.0%")
