"""RuleFinder beside four learners: balanced accuracy, and precision within 10% of the rows."""

import os
import time

import numpy as np
from sklearn.metrics import balanced_accuracy_score
from threadpoolctl import threadpool_limits

from benchmarks.mixed_tables import (
    TEST_TABLES,
    declare_independent,
    load_mixed_table,
    make_folds,
    run_peer_on_folds,
)
from siftlab.subgroups import RuleFinder

MAX_ROWS = 3_000
N_FOLDS = 3
MAX_COVERAGE = 0.1
PEERS = ("CART", "pystreed", "pysubgroup", "LightGBM")
PEER_ENVIRONMENT = {
    "requires": ["lightgbm==4.7.0", "pystreed==1.4.0", "pysubgroup==0.9.0"],
    "python": os.environ.get("SIFTLAB_PEER_PYTHON", "3.12"),  # pysubgroup needs NumPy 1
}


def load_binary_table(name):
    """A numeric target becomes whether it exceeds its upper quartile."""
    X, y = load_mixed_table(name, MAX_ROWS)
    positive = TEST_TABLES[name].positive
    return X, (y > y.quantile(0.75) if positive is None else y == positive).to_numpy()


def predict_out_of_fold(model, X, y, splits):
    """Return the predictions, and the means of the condition count, the seconds and the claimed precision."""
    predictions = np.zeros(len(y), bool)
    condition_counts, claimed_total = [], 0.0
    start = time.process_time()
    for train, test in splits:
        model.fit(X.iloc[train], y[train], **declare_independent(len(train)))
        predictions[test] = model.predict(X.iloc[test])
        condition_counts.append(model.subgroups_["conditions"].sum())
        claimed_total += np.nan_to_num(model.summary_["held_out_rate"].item()) * predictions[test].sum()
    seconds = (time.process_time() - start) / len(splits)
    return predictions, np.mean(condition_counts), seconds, claimed_total / max(predictions.sum(), 1)


def measure_table(name):
    """Return [goal, learner] = (score, coverage, conditions, seconds), and the claimed precision."""
    X, y = load_binary_table(name)
    splits = make_folds(y, N_FOLDS)
    peers = run_peer_on_folds("rule_learners.py", X, y, splits, MAX_COVERAGE, **PEER_ENVIRONMENT)
    figures = []
    for goal, max_coverage in (("balanced", None), ("constrained", MAX_COVERAGE)):
        *ours, claimed = predict_out_of_fold(RuleFinder(max_coverage=max_coverage), X, y, splits)
        for predictions, n_conditions, seconds in [ours, *(peers[goal][peer] for peer in PEERS)]:
            predictions = np.array(predictions)
            # A learner that covers no row gets the base rate as its precision.
            precision = y[predictions].mean() if predictions.any() else y.mean()
            score = balanced_accuracy_score(y, predictions) if max_coverage is None else precision
            figures.append([score, predictions.mean(), n_conditions, seconds])
    return np.reshape(figures, (2, 1 + len(PEERS), 4)), claimed or np.nan


def format_scores(goal_index, figures):
    if goal_index == 0:
        return [
            f"{score:.3f}" + f" ({conditions:.1f})" * bool(conditions) for score, _, conditions, _ in figures
        ]
    return [f"{score:.3f} ({coverage:.1%})" for score, coverage, _, _ in figures]


def iter_table_rows():
    yield "goal", "table", "RuleFinder", *PEERS, "RuleFinder's own estimate"
    with threadpool_limits(1):
        X = np.random.default_rng(0).random((100, 2))
        RuleFinder(max_coverage=0.2).fit(X, X[:, 0] > 0.5)  # load the compiled code before timing
        figures, claims = zip(*map(measure_table, TEST_TABLES))
    for index, goal in enumerate(("balanced accuracy (conditions)", "precision (coverage)")):
        for name, table_figures, claimed in zip(TEST_TABLES, figures, claims):
            claim = f"{claimed:.3f}" if index and not np.isnan(claimed) else ""
            yield goal, name, *format_scores(index, table_figures[index]), claim
            goal = ""
        means = np.mean(figures, axis=0)[index]
        yield "", "**mean**", *format_scores(index, means), ""
        yield "", "seconds per fit", *(f"{seconds:.2f}" for *_, seconds in means), ""
