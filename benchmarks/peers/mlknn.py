"""scikit-multilearn-ng's ML-kNN on the split in an .npz file: fit, then posteriors of the test rows."""

import json
import sys
import time

import numpy as np
from skmultilearn.adapt import MLkNN

data = dict(np.load(sys.argv[1]))
start = time.process_time()
model = MLkNN(k=10, s=1.0).fit(data["X"], data["Y"])
model.predict_proba(data["queries"])
seconds = time.process_time() - start

# As it comes, it counts a training row among its own neighbours. Its one switch for that drops the
# nearest row at prediction too, so it is turned on for fitting alone.
model = MLkNN(k=10, s=1.0, ignore_first_neighbours=1).fit(data["X"], data["Y"])
model.ignore_first_neighbours = 0
print(json.dumps({"seconds": seconds, "posteriors": model.predict_proba(data["queries"]).toarray().tolist()}))
