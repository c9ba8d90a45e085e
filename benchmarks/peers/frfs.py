"""fuzzy-rough-learn's FRFS on each table of an .npz file, under siftlab's definition.

The tables come divided by their sample standard deviations, so its own scaling is switched off, and the
lower approximation is the strict minimum in place of its default weighted one.
"""

import json
import sys
import time

import numpy as np
from frlearn.neighbours import feature_preprocessors

feature_preprocessors.Standardiser = lambda: lambda X: lambda X: X

selector = feature_preprocessors.FRFS(owa_weights=lambda k: np.eye(1, k)[0])

results = {}
for name, table in np.load(sys.argv[1]).items():
    start = time.process_time()
    model = selector(table[:, :-1], table[:, -1].astype(int))
    results[name] = {
        "seconds": time.process_time() - start,
        "selected": np.flatnonzero(model.selection).tolist(),
    }
print(json.dumps(results))
