import json

import numpy as np
import pytest


@pytest.fixture
def reference(shared):
    return json.loads((shared / "reference" / "streaming.json").read_text())


@pytest.fixture
def planted():
    """Columns 2, 5 and 9 decide the labels; the other nine are noise."""
    X = np.random.default_rng(0).random((200, 12))
    a, b, c = X[:, [2, 5, 9]].T
    return X, np.column_stack([a > 0.5, b > 0.5, c > 0.5, a + b > 1, b > c]).astype(int)
