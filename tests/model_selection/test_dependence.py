import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris, load_wine

from benchmarks.dependent_tables import simulate_table
from siftlab.model_selection.dependence.detection import FILE_ORDER, Dependence
from siftlab.model_selection.inference import compute_covariance_p_value
from siftlab.model_selection.splitter import make_splits
from siftlab.model_selection.task import Task


def make_task(family, seed):
    table, ignored = simulate_table(family, seed)
    return table, Task.from_data(table.drop(columns=["y", *ignored]), table.y, context=table[ignored])


@pytest.mark.parametrize("seed", range(6))
def test_random_walks_are_split_forward_in_time(seed):
    table, task = make_task("random walks", seed)
    assert task.dependence.time_column == ("day" if "day" in table else FILE_ORDER)
    times = table.get("day", table.index).to_numpy()
    assert all(times[train].max() < times[test].min() for train, test in make_splits(task, 5, 0))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("family", "column"), [("clusters", "site"), ("panels", "firm")])
def test_clusters_stay_on_one_side_of_each_split(family, column, seed):
    table, task = make_task(family, seed)
    for train, test in make_splits(task, 5, 0):
        assert not set(table[column][train]) & set(table[column][test])


@pytest.mark.parametrize("noise", [0, 0.01])
def test_oversampled_rows_stay_with_their_original(noise):
    rng = np.random.default_rng(0)
    origins = np.r_[np.arange(200), np.repeat(np.arange(8), 24)]
    X = rng.normal(size=(200, 5))[origins] + noise * rng.normal(size=(len(origins), 5))
    for train, test in make_splits(Task.from_data(X, origins < 8), 5, 0):
        assert not set(origins[train]) & set(origins[test])


@pytest.mark.parametrize("load", [load_wine, load_iris])
def test_a_table_sorted_by_its_target_is_independent(load):
    task = Task.from_data(*load(return_X_y=True))
    assert (task.times, task.dependence.cluster_column) == (None, None)


@pytest.mark.parametrize("sort_key", ["y", "age", "region", None])
@pytest.mark.parametrize("n_categories", [4, 12, 30])
def test_real_effects_and_sorting_are_not_dependence(sort_key, n_categories):
    rng = np.random.default_rng(n_categories)
    codes = rng.integers(n_categories, size=600)
    X = pd.DataFrame(
        {"age": rng.integers(20, 80, 600), "region": codes.astype(str), "b": rng.normal(size=600)}
    )
    X["income"] = X.age + 10 * rng.normal(size=600)
    table = X.assign(y=rng.normal(size=n_categories)[codes] + X.age / 15 + X.b + rng.normal(size=600))
    table = table.sort_values(sort_key, ignore_index=True) if sort_key else table
    assert Task.from_data(table.drop(columns="y"), table.y).dependence == Dependence()


def test_distinct_groups_and_equal_times_switch_detection_off():
    table, _ = make_task("panels", 0)
    task = Task.from_data(table.drop(columns="y"), table.y, table.index, times=np.zeros(len(table)))
    assert task.group_ids is None


def test_given_groups_and_times_are_both_respected():
    rng = np.random.default_rng(0)
    groups, times = np.divmod(np.arange(200), 10)
    task = Task.from_data(rng.normal(size=(200, 2)), rng.normal(size=200), groups, times=times)
    for train, test in make_splits(task, 5, 0):
        assert times[train].max() < times[test].min()
        assert not set(groups[train]) & set(groups[test])


def test_covariance_test_is_valid_for_independent_random_walks_and_detects_an_effect():
    def compute_p_value(seed, effect):
        rng = np.random.default_rng(seed)
        x, y = (rng.normal(size=(2, 300)) + 0.2).cumsum(axis=1)
        task = Task.from_data(x[:, None], y + effect * x, np.arange(300), times=np.arange(300))
        splits = make_splits(task, 5, 0)
        return compute_covariance_p_value(
            task, splits, task.target.values[:, None], [x[test, None] for _, test in splits]
        )

    assert sum(compute_p_value(seed, 0) < 0.05 for seed in range(100)) <= 10
    assert all(compute_p_value(seed, 0.7) < 0.01 for seed in range(10))


def test_a_category_whose_differences_the_features_explain_is_no_cluster():
    rng = np.random.default_rng(0)
    districts = rng.integers(30, size=600)
    X = pd.DataFrame(rng.normal(size=(30, 3))[districts] + rng.normal(size=(600, 3))).add_prefix("v")
    y = X.sum(axis=1) + rng.normal(size=30)[districts] / 2 + rng.normal(size=600)
    assert Task.from_data(X.assign(district=districts.astype(str)), y).dependence == Dependence()
