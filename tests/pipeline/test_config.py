import pytest
import yaml

from siftlab.core.errors import InputError
from siftlab.core.files import BUNDLE_DIRECTORY
from siftlab.evaluation.method import Method
from siftlab.pipeline.config import complete_config
from siftlab.pipeline.costs import CostModel
from siftlab.pipeline.plan import Plan
from siftlab.studies.declaration import get_defaults

DEFAULT_CONFIG = (BUNDLE_DIRECTORY / "config.yaml").read_text()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\nfolds: 10", "\nflods: 10", "unknown key 'flods'. Is it one of folds"),
        ("\nfolds: 10", "\nfolds: ten", "config.folds: 'ten' is not of type"),
        ("shuffle:", "shufle:", "config.streaming.settings: unknown key 'shufle'"),
        ("\nfolds: 10", "\nfolds: 49000", "49000 is greater than the maximum"),
        ("step: 0.02", "step: 0.000000001", "KFCMI.grid has 2,000,000,00. points"),
        ("repeats: 10", "repeat: 10", "config.subgroups.methods.MCTS4DM: unknown key 'repeat'"),
        ("[nested, holdout]", "[paper]", "config.streaming.protocols.0: 'paper' is not one of"),
        ("size_from: ADNR", "size_from: ANDR", "size_from: 'ANDR'"),
        ("    ANRS:", "    ../ANRS:", "'../ANRS' is used in file names"),
        ("bands, breast-cancer-wisconsin", "bands, bands", "bands is listed twice"),
        ("{estimator: siftlab.multilabel.ANRS}", "{role: extra}", "ANRS: 'estimator' is a required"),
    ],
)
def test_invalid_config_is_rejected_with_its_location(old, new, message):
    with pytest.raises(InputError, match=message):
        complete_config(yaml.safe_load(DEFAULT_CONFIG.replace(old, new, 1)))


def test_shipped_config_equals_the_defaults():
    expected = complete_config({}) | {"studies": ["subgroups", "streaming", "fuzzy"]}
    assert complete_config(yaml.safe_load(DEFAULT_CONFIG)) == expected


def test_missing_keys_take_their_defaults():
    section = complete_config({"streaming": {"settings": {"neighbours": 5}}})["streaming"]
    defaults = get_defaults("streaming")
    assert section == defaults | {"settings": defaults["settings"] | {"neighbours": 5}}
    assert complete_config({"benchmark": {}})["studies"] == ["benchmark"]


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ({"settings": {"metrics": ["acuracy"]}}, "accuracy"),
        ({"settings": {"classifiers": ["knn"]}}, "kNN"),
        ({"settings": {"table_size": "Nobody"}}, "must be a count, a percentage"),
        ({"settings": {"table_size": "130%"}}, "is not in"),
        ({"settings": {"table_size": 0}}, "minimum of 1"),
        ({"methods": {"M": {"rankings": "absent.csv"}}}, "there is no file absent.csv"),
        ({"methods": {"M": {"scores": "a.csv", "estimator": "a.B"}}}, "both scores and estimator"),
    ],
)
def test_invalid_benchmark_section_is_rejected(section, message):
    with pytest.raises(InputError, match=message):
        complete_config({"benchmark": section})


def test_skip_datasets_restricts_a_protocol():
    plan = Plan({"studies": ["subgroups"], "subgroups": {"skip_datasets": {"nested": ["sonar"]}}})
    assert plan.get_experiment_spec("subgroups", "sonar", "FSSD")["protocols"] == ["paper"]
    assert plan.get_experiment_spec("subgroups", "adult", "FSSD")["protocols"] == ["paper", "nested"]
    assert ("sonar", "ANOVA-only") not in plan.list_experiments("subgroups")


def test_cluster_time_limit_uses_a_measurement_only_for_an_unchanged_job():
    limits = [
        CostModel(Plan({"studies": ["subgroups"], "folds": n_folds})).get_runtime_minutes(
            "subgroups", "sonar", "FSSD"
        )
        for n_folds in (10, 100)
    ]
    assert limits == [2, 120]


def test_method_entry_gets_its_seed_and_grid():
    params = {"score_func": {"function": "sklearn.feature_selection.chi2"}}
    assert (
        Method("K", "sklearn.feature_selection.SelectKBest", params).build_estimator(0).score_func.__name__
        == "chi2"
    )
    methods = [
        Method("R", "siftlab.evaluation.controls.RandomSubset", given) for given in ({}, {"random_state": 9})
    ]
    assert [method.build_estimator(4).random_state for method in methods] == [4, 9]
    points = Method("M", "", grid={"a": {"start": 0, "stop": 0.3, "step": 0.1}, "b": [1]}).list_grid_points()
    assert [point["a"] for point in points] == [0, 0.1, 0.2, 0.3]
