"""ReliefF from fast-select or skrebate, on the X and y of an .npz file, timed after a small warm-up fit."""

import json
import sys
import time

import numpy as np

package, path = sys.argv[1:]
X, y = np.load(path)["X"], np.load(path)["y"]
if package == "fast-select":
    from fast_select import ReliefF

    ranker = ReliefF(n_neighbors=10, discrete_limit=1, backend="cpu")
else:
    from skrebate import ReliefF

    ranker = ReliefF(n_neighbors=10, categorical_threshold=1)
few = np.random.default_rng(0).permutation(len(y))[:100]
ranker.fit(X[few], y[few])
start = time.process_time()
ranker.fit(X, y)
print(json.dumps({"seconds": time.process_time() - start, "scores": ranker.feature_importances_.tolist()}))
