"""mRMR from fast-select, or JMI from scikit-feature, on the whole numbers X and y of an .npz file."""

import json
import sys
import time

import numpy as np

path, method, size = sys.argv[1], sys.argv[2], int(sys.argv[3])
X, y = np.load(path)["X"], np.load(path)["y"]
if method == "MRMR":
    from fast_select import mRMR

    def select(X):
        return mRMR(size, backend="cpu").fit(X, y).top_features_
else:
    from skfeature.function.information_theoretical_based.LCSI import lcsi

    def select(X):
        return lcsi(X, y, function_name="JMI", n_selected_features=size)[0]


select(X[:, : size + 1])  # compiles
start = time.process_time()
selected = select(X)
print(json.dumps({"seconds": time.process_time() - start, "selected": np.asarray(selected).tolist()}))
