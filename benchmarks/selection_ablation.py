"""AutoSelect with each stage switched off in turn, on the tables that it was designed on."""

from contextlib import nullcontext
from unittest.mock import patch

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.mixed_tables import declare_independent
from benchmarks.selection_tables import load_selection_table, score_subsets
from siftlab.selection import AutoSelect, auto, copies, forward_search, subset_size

FAMILIES = {
    "mixed": ("attrition", "OJ", "german"),
    "wide": ("sonar", "colon"),
    "planted": ("xor", "parity", "cosine", "copies"),
}
ABLATIONS = {
    "nothing": nullcontext(),
    "the pair scan": patch.object(auto, "find_interacting_pairs", lambda *_: {}),
    "the forest's groups": patch.object(auto, "_MAX_GROUP_SIZE", 1),
    "the forest's prior": patch.object(forward_search, "_PRIOR_STRENGTH", 0),
    "the smoother's error": patch.object(forward_search, "_LINEAR_WEIGHT_RANGE", (1, 1)),
    "the linear model's error": patch.object(forward_search, "_LINEAR_WEIGHT_RANGE", (0, 0)),
    "near copies": patch.object(copies, "MIN_CORRELATION", 2),
    "related columns": patch.object(subset_size, "_MAX_RELATED_SIZE", 0),
    "forward regression": patch.object(subset_size, "_N_TESTED_COLUMNS", 0),
}


def score_table(name):
    """Return the score at the table's fixed size, and at AutoSelect's size."""
    table = load_selection_table(name)
    fixed, automatic = [], []
    for train, _ in table.splits:
        arguments = {"X": table.X.iloc[train], "y": table.y[train], **declare_independent(len(train))}
        selected = AutoSelect().fit(**arguments).selected_
        automatic.append(selected)
        if len(selected) < table.size:
            selected = AutoSelect(table.size).fit(**arguments).selected_
        fixed.append(selected[: table.size])
    return score_subsets(name, fixed), score_subsets(name, automatic)


def iter_table_rows():
    yield (
        "switched off",
        *(f"{family}, {size}" for family in FAMILIES for size in ("fixed size", "automatic")),
    )
    baseline = None
    for stage, ablation in ABLATIONS.items():
        with ablation, threadpool_limits(1):
            scores = np.concatenate(
                [np.mean(list(map(score_table, names)), axis=0) for names in FAMILIES.values()]
            )
        if baseline is None:
            baseline = scores
            yield stage, *(f"{score:.3f}" for score in scores)
        else:
            yield stage, *(f"{difference:+z.3f}" for difference in scores - baseline)
