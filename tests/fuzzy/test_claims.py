"""Each claim's rule, on scores made to satisfy it and scores made to break it."""

import json

import numpy as np
import pandas as pd
import pytest

from siftlab.core.dataset import Dataset
from siftlab.evaluation.method import Method
from siftlab.studies.fuzzy.aggregates import AUTHORS_FILES, CLASSIFIERS
from siftlab.studies.fuzzy.claims import METHODS, PLATEAU_DATASETS
from siftlab.studies.fuzzy.summary import STUDY
from tests.studies.running import build_results

N_FEATURES = 20
PLATEAU, PEAK, RISING = [2, 6, 9, 9, 9], [2, 6, 9, 7, 5], [2, 3, 4, 5, 6]
FLAT_TOP = [0.5, 0.6, 0.8, 0.8, 0.7]
UNCORRELATED = [0.1, 0.2, 0.3, 0.4, 0.5], [0.5, 0.4, 0.3, 0.2, 0.1], [0.2, 0.4, 0.5, 0.1, 0.3]
SIZES = {"KFCMI": 11, "FRFS": 10, "FIE": N_FEATURES, "FDMAR": N_FEATURES, "DNCFS": 12}


def get_verdict(
    number,
    wins=0,
    sizes=SIZES,
    shapes=(PLATEAU, PEAK),
    n_extra=1,
    curves=(FLAT_TOP,) * 3,
    names=AUTHORS_FILES,
):
    """KFCMI is best in the first `wins` cells, and selects `n_extra` more features at the smaller epsilon."""
    rows = []
    for classifier_index, classifier in enumerate(CLASSIFIERS):
        for dataset_index, name in enumerate(names):
            for method in [*METHODS, "All"]:
                value = (
                    0.8 if method != "KFCMI" else 0.9 if 15 * classifier_index + dataset_index < wins else 0.7
                )
                rows.append((name, classifier, method, "", sizes.get(method, 5), "accuracy", value))
            for epsilon, increment in ((1e-3, 0), (1e-4, n_extra)):
                for sigma, size in enumerate(shapes[not name.endswith(PLATEAU_DATASETS)]):
                    key = name, classifier, "KFCMI", json.dumps({"sigma": sigma, "epsilon": epsilon}), size
                    rows.append((*key, "grid_size", size + increment))
                    rows.append((*key, "grid_accuracy", curves[classifier_index][sigma]))
    columns = ["dataset", "classifier", "method", "params", "n_features", "metric", "value"]
    scores = pd.DataFrame(rows, columns=columns).assign(protocol="paper")
    datasets = [Dataset(name, pd.DataFrame(np.eye(N_FEATURES)), None) for name in names]
    results = build_results(
        datasets, [Method(name, "") for name in [*METHODS, "All"]], ["paper"], scores=scores
    )
    return STUDY.claims[number - 1].evaluate(results, "paper", AUTHORS_FILES).verdict


@pytest.mark.parametrize(
    ("number", "holds", "in_part", "fails"),
    [
        (1, {"wins": 24}, {"wins": 23}, {"wins": 14}),
        (1, {"wins": 45}, None, {"wins": 0}),
        (2, {"wins": 45}, {"wins": 30}, {"wins": 15}),
        (3, {"wins": 45}, {"wins": 44}, {"wins": 22}),
        (4, {}, {"sizes": SIZES | {"KFCMI": 9}}, {"sizes": SIZES | {"KFCMI": N_FEATURES}}),
        (5, {"sizes": SIZES | {"FRFS": N_FEATURES}}, {}, {"sizes": {}}),
        (6, {}, {"shapes": (PLATEAU, PLATEAU)}, {"shapes": (RISING, RISING)}),
        (6, {}, {"shapes": (PEAK, PEAK)}, {"shapes": ([4] * 5, RISING[::-1])}),
        (6, {"shapes": ([2, 40, 80, 86, 89], PEAK)}, {"shapes": (PLATEAU, [2, 60, 90, 89, 88])}, None),
        (7, {"n_extra": 0}, None, {"n_extra": -1}),
        (8, {}, {"curves": UNCORRELATED[:1] * 3}, {"curves": UNCORRELATED}),
    ],
)
def test_kfcmi_claim_verdicts(number, holds, in_part, fails):
    for arguments, expected in ((holds, "holds"), (in_part, "holds in part"), (fails, "does not hold")):
        assert arguments is None or get_verdict(number, **arguments) == expected


def test_missing_dataset_affects_only_claim_that_names_it():
    names = [name for name in AUTHORS_FILES if name != "kfcmi-arrhythmia"]
    assert get_verdict(6, names=names) == "not tested"
    assert get_verdict(7, names=names) == "holds"
