"""How often `siftlab select` and `siftlab subgroups` report "reliable", on simulated dependent rows."""

from threadpoolctl import threadpool_limits

from benchmarks.dependent_tables import FAMILIES, simulate_table
from siftlab.core.tags import TargetType
from siftlab.evaluation import validate_rules
from siftlab.evaluation.preparation import prepare_task
from siftlab.evaluation.selector_validation import validate_task
from siftlab.selection import AutoSelect
from siftlab.subgroups import RuleFinder

N_NULL_TABLES = 200
N_PLANTED_TABLES = 25
FIRST_SEED = 1_000  # the detection was developed on lower seeds
PLANTED_EFFECT = 1.0


def is_selection_reliable(table, ignored):
    X = table.drop(columns=["y", *ignored])
    task, _ = prepare_task(X, table.y, None, None, None, table[ignored], list(TargetType))
    return validate_task(AutoSelect(), task, test_only=True).reliable


def has_reliable_rules(table, ignored):
    return validate_rules(
        RuleFinder(), table.drop(columns=["y", *ignored]), table.y, context=table[ignored]
    ).reliable


def count_reliable(is_reliable, family, n_tables, effect):
    seeds = range(FIRST_SEED, FIRST_SEED + n_tables)
    count = sum(is_reliable(*simulate_table(family, seed, effect)) for seed in seeds)
    return f"{count} of {n_tables}"


def iter_table_rows():
    yield "rows", "no effect: select", "no effect: subgroups", "planted: select", "planted: subgroups"
    with threadpool_limits(1):
        for family in FAMILIES:
            yield (
                family,
                *(
                    count_reliable(is_reliable, family, n_tables, effect)
                    for n_tables, effect in ((N_NULL_TABLES, 0), (N_PLANTED_TABLES, PLANTED_EFFECT))
                    for is_reliable in (is_selection_reliable, has_reliable_rules)
                ),
            )
