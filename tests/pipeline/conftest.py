import pytest
import yaml

from siftlab.core.files import BUNDLE_DIRECTORY
from tests.pipeline.running import run_snakemake


def make_small_config():
    """Return the three studies on data sets from installed packages, and on sonar, which is unavailable."""
    config = yaml.safe_load((BUNDLE_DIRECTORY / "config.yaml").read_text()) | {"folds": 2}
    for study, datasets, methods in [
        ("subgroups", ["dermatology", "wdbc"], ["FSSD", "FSSD++", "MI"]),
        ("streaming", ["yeast"], ["ADNR", "LLSF"]),
        ("fuzzy", ["wine", "sonar"], ["KFCMI", "All"]),
    ]:
        config[study] |= {
            "datasets": datasets,
            "methods": {name: config[study]["methods"][name] for name in methods},
        }
    config["streaming"]["settings"]["curves"] = []
    config["fuzzy"]["methods"]["KFCMI"]["grid"]["sigma"] = [0.1, 0.3]
    return config


@pytest.fixture
def small_config():
    return make_small_config()


@pytest.fixture(scope="module")
def run_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("a run")
    last_lines = run_snakemake(directory, make_small_config()).splitlines()[-3:]
    assert last_lines[0] == "Missing from the fuzzy study: sonar."
    assert last_lines[-1].endswith("results/report.html")
    return directory
