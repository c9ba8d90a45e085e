"""The configs and results of earlier releases still open. Those releases wrote tests/released."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml

from siftlab.cli.main import main
from siftlab.pipeline.plan import Plan
from tests.pipeline.running import run_snakemake

RELEASED = Path(__file__).parents[1] / "released"


@pytest.mark.parametrize(
    "path", ["0.1.0/default_config.yaml", "0.2.0/default_config.yaml", "0.2.0/benchmark_config.yaml"]
)
def test_released_config_plans_every_method_on_its_datasets(path):
    config = yaml.safe_load((RELEASED / path).read_text())
    plan = Plan(config)
    for study in config["studies"]:
        section = config[study]
        expected = {
            (name, method)
            for method, entry in section["methods"].items()
            for name in entry.get("datasets", section["datasets"])
        }
        assert set(plan.list_experiments(study)) == expected
        assert plan.get_summary_spec(study)["config"][study]["methods"] == section["methods"]


def test_released_tidy_scores_and_table_give_the_same_ranks(capsys):
    ranks = []
    for name, *options in (["scores.csv", "--where", "classifier=kNN"], ["tables/table5.csv"]):
        assert main(["compare", str(RELEASED / "0.1.0/results/fuzzy" / name), *options, "--json"]) == 0
        ranks.append(json.loads(capsys.readouterr().out)["ranks"])
    assert ranks[0] == ranks[1] != {}


def test_run_in_a_0_1_0_directory_keeps_its_columns_and_files(tmp_path):
    source = RELEASED / "0.1.0"
    shutil.copytree(source, tmp_path, dirs_exist_ok=True)
    run_snakemake(tmp_path, None, "results/fuzzy/scores.csv")
    for file in source.glob("results/fuzzy/*.csv"):
        old, new = pd.read_csv(file), pd.read_csv(tmp_path / file.relative_to(source))
        assert (list(new), len(new)) == (list(old), len(old))
    assert (tmp_path / "results/fuzzy/cells/wine/MI.json").is_file()


def test_run_in_a_0_2_0_directory_keeps_its_columns_and_scores(tmp_path):
    source = RELEASED / "0.2.0"
    shutil.copytree(source, tmp_path, dirs_exist_ok=True)
    run_snakemake(tmp_path, None)
    for file in [
        *source.glob("results/*.csv"),
        *source.glob("results/*/*.csv"),
        *source.glob("**/table2.csv"),
    ]:
        old, new = pd.read_csv(file), pd.read_csv(tmp_path / file.relative_to(source))
        assert (list(new)[: old.shape[1]], len(new)) == (list(old), len(old))
        if file.stem in ("scores", "selections", "rules", "table2"):
            pd.testing.assert_frame_equal(new[old.columns], old)
    tables = tmp_path / "results/subgroups/tables"
    assert not (tables / "controls.csv").exists()  # it was optimistic under a plain name
    old_controls = pd.read_csv(source / "results/subgroups/tables/controls.csv")
    pd.testing.assert_frame_equal(
        pd.read_csv(tables / "controls_paper.csv"), old_controls.assign(protocol="paper")
    )
