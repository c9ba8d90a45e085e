import numpy as np
import pandas as pd
import pytest

from siftlab.core.encoding import encode_table
from siftlab.core.errors import InputError
from siftlab.core.preprocessing import impute_missing
from siftlab.core.table import UNSEEN
from siftlab.core.target import Target
from siftlab.model_selection.fold import Fold
from siftlab.model_selection.splitter import make_holdout_split, make_splits
from siftlab.model_selection.task import Task

RANDOM = np.random.default_rng(0)


@pytest.mark.parametrize(
    ("y", "expected"),
    [
        (["a", "b"] * 20, "class"),
        (np.arange(400) % 40, "class"),
        (pd.Categorical(np.arange(400) ** 2 % 97), "class"),
        (RANDOM.poisson(40, 400), "number"),
        (np.arange(400), "number"),
        ([0.5, 1.5, 2], "number"),
        (np.eye(3), "labels"),
    ],
)
def test_target_type_inference(y, expected):
    assert Target.from_values(y).target_type == expected


def test_splits_partition_the_rows_with_a_tiny_class():
    y = ["rare"] * 2 + ["a", "b"] * 20
    assert sorted(np.concatenate([test for _, test in make_splits(y, 10, 0)])) == list(range(42))
    assert [
        len(part) for part in make_holdout_split(Task.from_data(np.eye(30), np.arange(30) % 2), None, 0)
    ] == [20, 10]
    with pytest.raises(InputError, match="needs 10 rows"):
        make_splits(y[:9], 10, 0)


def test_splits_keep_groups_together_and_stratify_a_rare_class():
    groups = RANDOM.integers(60, size=400)
    task = Task.from_data(RANDOM.random((400, 2)), groups < 5, groups=[f"p{g}" for g in groups])
    splits = make_splits(task, 5, 0)
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(400))
    for train, test in [*splits, make_holdout_split(task, None, 0)]:
        assert not set(groups[train]) & set(groups[test])
        assert (groups[test] < 5).any()
    assert splits[0][1].tolist() != make_splits(task, 5, 1)[0][1].tolist()


def test_splits_keep_duplicates_together_unless_equal_by_coincidence():
    X, y = np.tile(RANDOM.random((50, 3)), (2, 1)), np.arange(100) % 2
    assert all(
        not set(train % 50) & set(test % 50) for train, test in make_splits(Task.from_data(X, y), 5, 0)
    )
    assert Task.from_data(X, y, as_published=True).group_ids is None
    assert Task.from_data(RANDOM.integers(2, size=(400, 6)), np.arange(400) % 2).group_ids is None


def test_fold_encodes_categories_from_training_rows():
    X = pd.DataFrame({"c": ["a", "c", None, "d", "b", "d"]})
    fold = Fold(Task.from_data(X, np.arange(6) % 2), (np.arange(4), np.arange(4, 6)))
    np.testing.assert_array_equal(fold.train.table.values, encode_table(X[:4]).values)
    assert fold.test.table.values.ravel().tolist() == [UNSEEN, 2]


def test_imputation_uses_the_median_unless_as_published():
    X = np.array([[1, 0], [2, 0], [3, 5], [4, 6], [9, 7], [np.nan, np.nan]])
    assert impute_missing(Task.from_data(X, np.arange(6) % 2).table).values[-1].tolist() == [3, 5]
    assert impute_missing(Task.from_data(X, np.arange(6) % 2, as_published=True).table).values[
        -1
    ].tolist() == [1, 0]
    # A paper's method that is called directly: among distinct numbers there is no mode.
    assert impute_missing(encode_table(X)).values[-1].tolist() == [3, 0]
