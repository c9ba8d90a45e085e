"""pysubgroup's beam search on a CSV file whose last column is the boolean target."""

import json
import sys
import time

import numpy as np
import pandas as pd
import pysubgroup as ps

table = pd.read_csv(sys.argv[1], keep_default_na=False)
target = table.columns[-1]
start = time.process_time()
selectors = ps.create_selectors(table, nbins=8, intervals_only=False, ignore=[target])
task = ps.SubgroupDiscoveryTask(
    table, ps.BinaryTarget(target, True), selectors, result_set_size=5, depth=5, qf=ps.WRAccQF()
)
found = ps.BeamSearch().execute(task)
seconds = time.process_time() - start
covered = np.any([rule.covers(table) for _, rule in found.to_descriptions()], axis=0)
wracc = (table[target][covered] - table[target].mean()).sum() / len(table)
print(json.dumps({"seconds": seconds, "wracc": wracc}))
