"""How often `RuleFinder.fit` returns rules for noise, and how well its estimates and constraints hold."""

import warnings

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from siftlab.subgroups import RuleFinder
from siftlab.subgroups.finder import UnmetConstraintWarning

N_NOISE_TABLES, N_SIGNAL_TABLES = 200, 15
SETTINGS = ({}, {"max_coverage": 0.1}, {"min_precision": 0.6})


def simulate_columns(rng, n_rows):
    X = pd.DataFrame(rng.normal(size=(n_rows, 4)), columns=list("abcd"))
    return X.assign(
        d=X.d.mask(rng.random(n_rows) < 0.2), e=pd.Categorical(rng.choice(list("uvwxyz"), n_rows))
    )


def simulate_noise_target(rng, n_rows, seed):
    """Cycle through a skewed number, three classes, and two classes of 10% and of 50%."""
    return [
        rng.lognormal(size=n_rows),
        rng.integers(3, size=n_rows),
        rng.random(n_rows) < 0.1,
        rng.random(n_rows) < 0.5,
    ][seed % 4]


def compute_true_rates(X):
    return 1 / (1 + np.exp(1.7 - X.a - 0.6 * X.b * (X.c > 0) - X.e.isin(["u", "v"]))).to_numpy()


def measure_signal_table(params, seed):
    """Return the values of a table row, or None if `fit` does not claim to meet the constraint."""
    rng = np.random.default_rng([1, seed])
    X, X_new = simulate_columns(rng, 1_000), simulate_columns(rng, 20_000)
    with warnings.catch_warnings(action="ignore", category=UnmetConstraintWarning):
        model = RuleFinder(**params).fit(X, rng.random(len(X)) < compute_true_rates(X))
    summary = model.summary_.iloc[0]
    if not summary.constraint_met:
        return None
    is_covered = model.predict(X_new)
    precision = compute_true_rates(X_new)[is_covered].mean()
    holds = precision >= params.get("min_precision", 0) and is_covered.mean() <= params.get("max_coverage", 1)
    return (
        summary.held_out_rate,
        precision,
        is_covered.mean(),
        summary.held_out_low <= precision <= summary.held_out_high,
        holds,
    )


def iter_table_rows():
    yield (
        "tables",
        "parameters",
        "rules returned",
        "estimated precision",
        "true precision",
        "true coverage",
        "interval contains it",
        "constraint holds",
    )
    with threadpool_limits(1):
        n_with_rules = 0
        for seed in range(N_NOISE_TABLES):
            rng = np.random.default_rng([0, seed])
            n_rows = rng.integers(100, 600)
            n_with_rules += bool(
                RuleFinder()
                .fit(simulate_columns(rng, n_rows), simulate_noise_target(rng, n_rows, seed))
                .rules_
            )
        yield "noise", "defaults", f"{n_with_rules} of {N_NOISE_TABLES}", *[""] * 5
        for params in SETTINGS:
            results = [
                result for seed in range(N_SIGNAL_TABLES) if (result := measure_signal_table(params, seed))
            ]
            claimed, precision, coverage, contains, holds = np.mean(results, axis=0)
            yield (
                "signal",
                ", ".join(f"`{name}={value}`" for name, value in params.items()) or "defaults",
                f"{len(results)} of {N_SIGNAL_TABLES}",
                f"{claimed:.3f}",
                f"{precision:.3f}",
                f"{coverage:.1%}",
                f"{contains:.0%}",
                f"{holds:.0%}" if params else "",
            )
