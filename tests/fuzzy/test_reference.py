"""The 70 reference cases, many of them from the authors' own program."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from siftlab import fuzzy
from siftlab.core.encoding import encode_table
from siftlab.core.preprocessing import scale_table


def to_approx(expected):
    return pytest.approx(expected, abs=1e-9, rel=0)


@pytest.fixture(scope="module")
def reference(shared):
    return json.loads((shared / "reference" / "fuzzy.json").read_text())


def load_case_table(spec, shared):
    if "X" in spec:
        X, y = pd.DataFrame(spec["X"]), spec["y"]
    elif "loader" in spec:
        values, y = getattr(datasets, spec["loader"])(return_X_y=True)
        X = pd.DataFrame(values)
        for column in spec.get("binarize_above_median", []):
            X[column] = X[column] > X[column].median()
    else:
        [path] = spec["paths"]
        separator = r"\s+" if path.endswith(("heart.dat", "ecoli.data")) else ","
        raw = pd.read_csv(shared.parent / path, sep=separator, header=None, na_values="?")
        y = raw.pop(spec["raw_target_column"])
        X = raw.drop(columns=spec["raw_drop_columns"])
        X.columns = range(X.shape[1])
    return X.astype(dict.fromkeys(spec["nominal"], "category")), y


@pytest.mark.parametrize("case_index", range(70))
def test_fuzzy_methods_match_reference_case(case_index, reference, shared):
    assert len(reference["cases"]) == 70
    case = reference["cases"][case_index]
    spec, params, expected = reference["datasets"][case["data"]], case["params"], case["expected"]
    X, y = load_case_table(spec, shared)
    if "scaled_numeric_sum" in spec:
        table = scale_table(encode_table(X))
        assert table.values[:, ~table.nominal].sum() == pytest.approx(spec["scaled_numeric_sum"])

    if case["method"] == "measures":
        arguments = params["sigma"], params["subset"]
        assert fuzzy.entropy(X, *arguments) == to_approx(expected["ch_b"])
        assert fuzzy.entropy(pd.DataFrame({"y": pd.Categorical(y)})) == to_approx(expected["ch_d"])
        assert fuzzy.joint_entropy(X, y, *arguments) == to_approx(expected["ch_joint"])
        assert fuzzy.conditional_entropy(X, y, *arguments) == to_approx(expected["ch_conditional"])
        assert fuzzy.mutual_information(X, y, *arguments) == to_approx(expected["cmi"])
        return

    selector = getattr(fuzzy, case["method"].upper())(**params).fit(X, y)
    assert selector.selected_.tolist() == expected["selected"]
    assert selector.core_.tolist() == expected.get("core", [])
    if "path" in expected:
        assert selector.path_[1:].tolist() == to_approx(expected["path"])
    if "gains" in expected:
        assert np.diff(selector.path_).tolist() == to_approx(expected["gains"])
    if case["method"] == "kfcmi":
        assert selector.path_.tolist() == to_approx(expected["cmi_path"])
        assert (
            selector.set_params(drop_last=True).fit(X, y).selected_.tolist() == expected["selected_drop_last"]
        )
        table, columns = encode_table(X), set(range(X.shape[1]))
        full = fuzzy.mutual_information(table, y, params["sigma"])
        assert full == to_approx(expected["cmi_all"])
        for a, significance in enumerate(expected.get("inner_significance", [])):
            assert full - fuzzy.mutual_information(table, y, params["sigma"], columns - {a}) == to_approx(
                significance
            )
