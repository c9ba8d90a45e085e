"""AutoSelect beside four peers at a fixed size, and beside all features at its own size."""

import time

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.mixed_tables import TEST_TABLES, declare_independent, run_peer_on_folds
from benchmarks.selection_tables import N_FOLDS, PLANTED_TABLES, load_selection_table, score_subsets
from siftlab.selection import L1, MRMR, AutoSelect

# No table here, nor this seed of the planted ones, influenced AutoSelect's design.
FAMILIES = {
    "mixed": tuple(TEST_TABLES),
    "wide": ("wdbc", "lung_small", "leukemia"),
    "planted": PLANTED_TABLES,
}
PLANTED_SEED = 7
METHODS = ("AutoSelect", "SHAP elimination", "LightGBM gain", "lasso", "mRMR")
PEER_REQUIREMENTS = ["lightgbm==4.7.0", "scikit-learn"]


def select_in_folds(selector, table):
    """Return each fold's subset, and the mean processor time of a fit."""
    start = time.process_time()
    subsets = []
    for train, _ in table.splits:
        fit_params = declare_independent(len(train)) if isinstance(selector, AutoSelect) else {}
        subsets.append(selector.fit(table.X.iloc[train], table.y[train], **fit_params).selected_)
    return subsets, (time.process_time() - start) / N_FOLDS


def measure_table(name):
    """Return (score, seconds) for each method, then the automatic size and the score of all features."""
    table = load_selection_table(name, PLANTED_SEED)
    peers = run_peer_on_folds(
        "boosting_selectors.py",
        table.X,
        table.y,
        table.splits,
        table.size,
        int(table.is_regression),
        requires=PEER_REQUIREMENTS,
    )
    selections = [
        select_in_folds(AutoSelect(table.size), table),
        *((peers[peer]["subsets"], peers[peer]["seconds"]) for peer in ("SHAP", "gain")),
        select_in_folds(L1(table.size), table),
        select_in_folds(MRMR(table.size), table),
        select_in_folds(AutoSelect(), table),
    ]
    figures = [[score_subsets(name, subsets, PLANTED_SEED), seconds] for subsets, seconds in selections]
    automatic_size = np.mean([len(subset) for subset in selections[-1][0]])
    all_features_score = score_subsets(name, [range(table.X.shape[1])] * N_FOLDS, PLANTED_SEED)
    return np.append(figures, [automatic_size, all_features_score])


def format_figures(figures):
    pairs = [f"{score:.3f} ({seconds:.2f})" for score, seconds in figures[:-2].reshape(-1, 2)]
    return *pairs, f"{figures[-2]:.0f}", f"{figures[-1]:.3f}"


def iter_table_rows():
    yield "table", "rows x columns", *METHODS, "AutoSelect, automatic size", "that size", "all features"
    with threadpool_limits(1):
        for selector in (AutoSelect(), L1(), MRMR()):  # load the compiled code before timing
            select_in_folds(selector, load_selection_table("parity"))
        for family, names in FAMILIES.items():
            rows = []
            for name in names:
                rows.append(measure_table(name))
                yield (
                    name,
                    "{:,} x {:,}".format(*load_selection_table(name, PLANTED_SEED).X.shape),
                    *format_figures(rows[-1]),
                )
            yield f"**mean, {family}**", "", *format_figures(np.mean(rows, axis=0))
