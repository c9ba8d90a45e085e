"""PyIT-MLFS's selectors on a discretized table. Arguments: its clone, an .npz file, the subset size.

Its `select` recomputes every term in every step, so each method runs in the faster of its two modes.
"""

import importlib
import json
import sys
import time

import numpy as np

sys.path.insert(0, sys.argv[1])
data = np.load(sys.argv[2])
X, Y, n_features = data["X"], data["Y"], int(sys.argv[3])
mode = "pre_eval" if 2 * X.shape[1] < n_features * (n_features + 1) else "post_eval"

results = {}
for name in ("pmu", "d2f", "scls", "mdmr", "lrfs"):
    selector = getattr(importlib.import_module(f"classes.{name}"), name)()
    start = time.process_time()
    selected = selector.select(X, Y, n_features, mode)
    results[name.upper()] = {"seconds": time.process_time() - start, "selected": selected}
print(json.dumps(results))
