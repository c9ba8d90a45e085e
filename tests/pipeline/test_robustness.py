import pandas as pd
import pytest

from siftlab.pipeline.config import complete_config
from siftlab.pipeline.plan import Plan
from siftlab.pipeline.variants import list_variants
from tests.pipeline.running import make_method, run_snakemake


@pytest.mark.parametrize("study", ["subgroups", "streaming", "fuzzy"])
def test_each_variant_is_a_valid_config_with_jobs(study):
    config = complete_config({})
    main_run, *variants = list_variants(config, study)
    assert main_run.run_name is None
    assert "seed" in {variant.axis for variant in variants}
    for variant in variants:
        assert Plan(variant.config).list_experiments(study)
        assert (variant.config["seed"] != config["seed"]) == (variant.axis == "seed")
        assert variant.config[study]["protocols"][0] == config[study]["protocols"][0]


def test_interpretation_reruns_only_its_method_and_size_reference():
    variants = {variant.name: variant for variant in list_variants(complete_config({}), "streaming")}
    methods = variants["LSML's penalties swapped"].config["streaming"]["methods"]
    assert list(methods) == ["ADNR", "LSML"]
    assert methods["LSML"]["params"] == {"lambda2": 1e-5, "lambda3": 1e-3}


def test_seed_variant_equals_a_run_with_that_seed(tmp_path):
    methods = {
        "FSSD": make_method("siftlab.subgroups.FSSD"),
        "FSSD++": make_method("siftlab.subgroups.FSSDPlusPlus"),
    }
    section = {"datasets": ["wdbc"], "methods": methods, "settings": {"n_features": {"default": 2}}}
    config = {"studies": ["subgroups"], "folds": 2, "subgroups": section}
    report = tmp_path / "results/report.html"

    run_snakemake(tmp_path, config, "robustness")
    columns = ["study", "claim", "axis", "variant", "verdict", "measured", "protocol", "reproduction"]
    assert list(pd.read_csv(tmp_path / "results/robustness.csv")) == columns
    assert "Each verdict under each variant" in report.read_text()
    assert "Nothing to be done" in run_snakemake(tmp_path, config)
    differences = pd.read_csv(tmp_path / "results/robustness_effects.csv", index_col="variant").difference

    run_snakemake(tmp_path, config | {"seed": 2})
    [difference] = pd.read_csv(tmp_path / "results/effects.csv").difference
    assert difference == pytest.approx(differences["seed 2"]) != differences["seed 0"]
    assert "Each verdict under each variant" not in report.read_text()
