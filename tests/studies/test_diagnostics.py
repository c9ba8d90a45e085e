import numpy as np
import pandas as pd
import pytest

from siftlab.core.dataset import Dataset
from siftlab.studies.diagnostics import compute_nogueira_index, find_scores_below_majority
from tests.studies.running import build_results


def test_classifier_below_majority_class_is_listed():
    dataset = Dataset("d", pd.DataFrame({"x": range(4)}), pd.Series(list("aaab"), dtype="category"))
    scores = pd.DataFrame({"classifier": ["NB", "kNN"], "value": [0.5, 0.75]})
    scores = scores.assign(dataset="d", method="All", metric="accuracy", protocol="nested")
    results = build_results([dataset], [], ["nested"], scores=scores)
    assert find_scores_below_majority(results, "nested").index.tolist() == [("d", "NB", "All")]


def test_nogueira_index_equals_kuncheva_index_for_equal_sizes():
    rng = np.random.default_rng(0)
    selected = np.array([rng.permutation(12) < 4 for _ in range(6)], float)
    overlaps = (selected @ selected.T)[np.triu_indices(6, 1)]
    assert compute_nogueira_index(selected) == pytest.approx(np.mean((overlaps * 12 - 16) / (4 * 8)))
    assert compute_nogueira_index(selected[[0, 0, 0]]) == 1
    assert np.isnan(compute_nogueira_index(np.ones((3, 4))))
