"""AutoSelect's kernels, models and tests, each against a direct computation."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control

from siftlab.core._kernels.rng import create_rng_state
from siftlab.model_selection.task import Task
from siftlab.selection._kernels.extra_trees import ForestSettings, compute_split_gains
from siftlab.selection.encoded_task import EncodedTask
from siftlab.selection.leave_one_out import KernelSmoother, LinearModel
from siftlab.selection.score_test import ForwardRegression
from siftlab.selection.subset_size import compute_q_values
from tests.oracles.selection import compute_forest_gains, predict_with_kernel


def encode_task(X, y, groups=None):
    groups = np.arange(len(y)) if groups is None else groups
    return EncodedTask.from_task(
        Task.from_data(X, y, groups, times=np.zeros(len(y))), np.random.RandomState(0)
    )


def make_mixed_task(target_type):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(48, 3))).add_prefix("v")
    X = X.assign(gappy=X.v2.mask(rng.random(48) < 0.3) + rng.normal(size=48), town=rng.choice([*"abcd"], 48))
    score = X.v0 + (X.town == "a") + rng.normal(size=48) / 2
    targets = {
        "class": np.digitize(score, [0, 1]),
        "number": score,
        "labels": X[["v0", "v1", "v2"]].to_numpy() > 0,
    }
    task = encode_task(X, targets[target_type], np.arange(48) // 2)
    return replace(task, weights=rng.uniform(0.5, 1.5, 48))


@pytest.mark.kernel
@pytest.mark.parametrize("target_type", ["class", "number", "labels"])
def test_auto_select_forest_kernel_matches_recursive_trees(target_type):
    task = make_mixed_task(target_type)
    settings = ForestSettings(n_trees=4, rows_per_tree=40, max_features=2, min_samples_split=12)
    gains = compute_split_gains(
        task.features,
        task.offsets,
        np.arange(5),
        task.sparse_outputs,
        task.weights,
        settings,
        create_rng_state(7),
    )
    expected = compute_forest_gains(task.features, task.offsets, task.outputs, task.weights, settings, seed=7)
    assert expected.argmax() in (0, 1, 2)
    np.testing.assert_allclose(gains, expected, atol=1e-9)


@pytest.mark.kernel
@pytest.mark.parametrize("target_type", ["class", "number", "labels"])
@pytest.mark.parametrize(("selected", "candidates"), [([0], [4]), ([4, 3], [0, 1]), ([0, 3], [])])
def test_auto_select_smoothing_kernel_matches_formula(target_type, selected, candidates):
    task = make_mixed_task(target_type)
    smoother = KernelSmoother(task)
    smoother.add_columns(selected)
    bandwidths = smoother.compute_bandwidths(len(candidates))
    features = task.get_features(selected + candidates)
    expected = predict_with_kernel(features, task.outputs, task.weights, task.group_ids, bandwidths)
    np.testing.assert_allclose(smoother.predict_with(candidates), expected, atol=1e-4)


@pytest.mark.parametrize("is_classification", [True, False])
def test_auto_select_linear_model_matches_leave_one_out_refit(is_classification):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40, 4))
    task = encode_task(X, np.digitize(X[:, 0], [-0.5, 0.8]) if is_classification else X[:, 0] + X[:, 3])
    task = replace(task, weights=rng.uniform(0.5, 1.5, 40))
    model = LinearModel(task)
    model.add_columns([0, 1])
    points = task.features.T.astype(float)
    memberships = task.outputs if is_classification else np.ones((40, 1))
    for row, predicted in enumerate(model.predict_with([2, 3]).T):
        weights = task.weights * (np.arange(40) != row)
        means = np.array([np.average(points, axis=0, weights=weights * member) for member in memberships.T])
        deviations, offsets = points - memberships @ means, points[row] - means
        precision = np.linalg.inv(deviations.T * weights @ deviations + model.ridge * np.eye(4))
        if is_classification:
            posteriors = task.output_means * np.exp(-40 / 4 * (offsets @ precision * offsets).sum(axis=1))
            expected = posteriors / posteriors.sum()
        else:
            mean = np.average(task.outputs, axis=0, weights=weights)
            expected = mean + offsets[0] @ precision @ (deviations.T * weights @ (task.outputs - mean))
        np.testing.assert_allclose(predicted, expected, atol=1e-9)


def test_auto_select_forward_regression_matches_least_squares():
    task = make_mixed_task("labels")
    regression = ForwardRegression(task)
    regression.add_columns([4])
    regression.add_columns([0, 3])
    root_weights = np.sqrt(task.weights)[:, None]
    design = np.column_stack([np.ones(48), task.get_features([4, 0, 3]).T]) * root_weights
    outputs = task.outputs * root_weights
    expected = outputs - design @ np.linalg.lstsq(design, outputs, rcond=1e-5)[0]
    np.testing.assert_allclose(regression.residuals.T, expected, atol=1e-4)


@pytest.mark.parametrize("group_size", [1, 5])
def test_auto_select_score_test_controls_type_1_error(group_size):
    rng = np.random.default_rng(0)
    groups = np.arange(200 * group_size) // group_size
    X = pd.DataFrame(np.hstack([rng.normal(size=(200, 400)), rng.random((200, 200)) < 0.03]))
    X = pd.concat(
        [X, pd.DataFrame(rng.integers(8, size=(200, 200)), columns=range(600, 800)).astype("category")],
        axis=1,
    )
    y = rng.choice(3, 200, p=[0.7, 0.25, 0.05])
    regression = ForwardRegression(encode_task(X.iloc[groups], y[groups], groups))
    p_values = np.array([min(regression.compute_p_values(column)) for column in range(800)])
    assert 0.005 < (p_values < 0.05).mean() < 0.06


def test_auto_select_q_values_match_scipy():
    p_values = np.random.default_rng(0).random(8) ** 6
    np.testing.assert_allclose(
        compute_q_values(p_values, 20), false_discovery_control([*p_values, *[1] * 12])[:8]
    )
