"""The power of `siftlab subgroups` on independent rows, and the coverage of its intervals."""

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from siftlab.evaluation import validate_rules
from siftlab.subgroups import RuleFinder

N_TABLES = 50
PLANTED_RULE = "a > 0.5 and b > 0.5"
BASE_RATE = 0.2


def simulate_features(rng, n_rows):
    X = pd.DataFrame(rng.random((n_rows, 4)), columns=list("abcd"))
    return X.assign(
        d=X.d.mask(rng.random(n_rows) < 0.2), e=pd.Categorical(rng.choice(list("uvwxyz"), n_rows))
    )


def count_outcomes(n_rows, rate):
    """Count the reliable results, those that recover the planted rule, and those with a correct interval."""
    counts = np.zeros(3, int)
    for seed in range(N_TABLES):
        rng = np.random.default_rng([seed, n_rows])
        X, X_new = simulate_features(rng, n_rows), simulate_features(rng, 20_000)
        y = rng.random(n_rows) < np.where(X.eval(PLANTED_RULE), rate, BASE_RATE)
        result = validate_rules(RuleFinder(), X, y)
        if result.reliable:
            first_rule = result.rules.subgroups_.iloc[0]
            is_covered = result.rules.covers(X_new)[:, 0]
            is_planted = X_new.eval(PLANTED_RULE).to_numpy()
            true_rate = np.where(is_planted[is_covered], rate, BASE_RATE).mean()
            is_recovered = (is_covered & is_planted).sum() >= 0.7 * (is_covered | is_planted).sum()
            counts += [1, is_recovered, first_rule.held_out_low <= true_rate <= first_rule.held_out_high]
    return counts


def iter_table_rows():
    yield "planted rule", "reliable", "first rule is the planted one", "interval holds its true rate"
    with threadpool_limits(1):
        for n_rows, rate in ((200, 0.6), (500, 0.4), (500, 0.6), (2000, 0.3), (2000, 0.4)):
            n_reliable, n_recovered, n_correct = count_outcomes(n_rows, rate)
            yield (
                f"{n_rows:,} rows, {rate:.0%} against {BASE_RATE:.0%}",
                f"{n_reliable} of {N_TABLES}",
                f"{n_recovered} of {n_reliable}",
                f"{n_correct} of {n_reliable}",
            )
