"""The false discovery rate and the power of AutoSelect's q-values, on simulated tables."""

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from siftlab.selection import AutoSelect

N_TABLES = 60
N_RELEVANT = 4
LEVELS = (0.05, 0.2)
FAMILIES = (
    "no effect",
    "numeric target",
    "rare class, categories",
    "more columns than rows",
    "clusters",
    "random walks",
)


def simulate_table(family, rng):
    """Return X, y and fit parameters. The first N_RELEVANT columns have effects, except under "no effect"."""
    n_rows, n_columns = (80, 150) if family == "more columns than rows" else (300, 20)
    X = rng.normal(size=(n_rows, n_columns))
    score = X[:, :N_RELEVANT] @ [0.8, 0.6, 0.4, 0.25] * (family != "no effect") + rng.normal(size=n_rows)
    if family == "no effect":
        return X, score > 0, {}
    if family == "rare class, categories":
        frame = pd.DataFrame(np.column_stack([X[:, :12], np.exp(2 * X[:, 12:])])).add_prefix("x")
        categories = {f"c{count}": rng.integers(count, size=n_rows).astype(str) for count in (2, 5, 10, 30)}
        return frame.assign(**categories), score > np.quantile(score, 0.88), {}
    if family == "clusters":
        groups = np.arange(n_rows) // 6
        X[:, N_RELEVANT:] = X[:, N_RELEVANT:] / 3 + rng.normal(size=(50, n_columns - N_RELEVANT))[groups]
        return X, score + rng.normal(size=50)[groups], {"groups": groups}
    if family == "random walks":
        X[:, N_RELEVANT:] = X[:, N_RELEVANT:].cumsum(axis=0)
        return X, score + rng.normal(size=n_rows).cumsum() / 2, {"times": np.arange(n_rows)}
    return X, score, {}


def iter_table_rows():
    yield "simulated tables", *(f"{name} at q <= {level}" for level in LEVELS for name in ("FDR", "power"))
    for index, family in enumerate(FAMILIES):
        n_relevant = 0 if family == "no effect" else N_RELEVANT
        results = []
        for seed in range(N_TABLES):
            X, y, fit_params = simulate_table(family, np.random.default_rng([index, seed]))
            with threadpool_limits(1):
                selector = AutoSelect().fit(X, y, **fit_params)
            for level in LEVELS:
                discovered = selector.selected_[selector.summary_["q_value"] <= level]
                results += [
                    (discovered >= n_relevant).sum() / max(len(discovered), 1),
                    (discovered < n_relevant).sum() / N_RELEVANT,
                ]
        means = np.reshape(results, (N_TABLES, -1)).mean(axis=0)
        yield (
            family,
            *("" if column % 2 and not n_relevant else f"{mean:.1%}" for column, mean in enumerate(means)),
        )
