"""The commands as new processes: processor time and peak memory."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from siftlab.data import load

SIFTLAB = Path(sys.executable).with_name("siftlab")
# A process inherits its parent's peak memory, so a small launcher starts the command.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""
COMMANDS = {
    "compare scores80.csv": "80 data sets, 10 methods",
    "compare scores800.csv": "800 data sets",
    "subgroups pima.csv --target class": "768 rows",
    "select wine.csv --target class": "178 rows",
    "subgroups spambase.csv --target class": "4,601 rows, 57 columns",
    "select spambase.csv --target class": "the same",
    "subgroups rows100000.csv --target y": "100,000 rows, 20 columns",
    "subgroups rows1000000.csv --target y --save rules.json": "1,000,000 rows",
    "apply rules.json rows1000000.csv --out marked.csv": "the same",
}


def measure_process(arguments, directory, **environment):
    """Return the processor seconds and the peak megabytes."""
    launcher = [sys.executable, "-c", LAUNCHER, *arguments]
    output = subprocess.check_output(launcher, cwd=directory, env=os.environ | environment)
    return tuple(map(float, output.split()))


def simulate_large_table(n_rows):
    """Return sixteen numeric and four categorical features, with two planted rules and a slight trend."""
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(n_rows, 16)).round(4)).add_prefix("x")
    X = X.assign(**{f"c{index}": rng.choice(list("abcdefgh"), n_rows) for index in range(4)})
    is_planted = X.eval("(x0 > 0.5 and x1 < 0) or (c0 in ['a', 'b'] and x2 > 1)")
    probabilities = np.where(is_planted, 0.5, 0.1) + 0.04 * np.tanh(X.x3)
    return X.assign(y=np.where(rng.random(n_rows) < probabilities, "yes", "no"))


def write_inputs(directory):
    for name in ("pima", "wine", "spambase"):
        pd.concat(load(name), axis=1).to_csv(directory / f"{name}.csv", index=False)
    for n_datasets in (80, 800):
        scores = pd.DataFrame(np.random.default_rng(0).random((n_datasets, 10)), columns=list("abcdefghij"))
        scores.to_csv(directory / f"scores{n_datasets}.csv")
    for n_rows in (100_000, 1_000_000):
        simulate_large_table(n_rows).to_csv(directory / f"rows{n_rows}.csv", index=False)


def iter_table_rows():
    yield "command", "input", "processor seconds", "peak MB"
    with tempfile.TemporaryDirectory() as directory:
        write_inputs(Path(directory))

        def measure_row(label, description, arguments, **environment):
            seconds, megabytes = measure_process(arguments, directory, **environment)
            return f"`{label}`", description, f"{seconds:.1f}", f"{megabytes:,.0f}"

        imports = "import pandas, sklearn.base"
        yield measure_row(imports, "for reference", [sys.executable, "-c", imports])
        for command in list(COMMANDS)[2:4]:
            arguments = [SIFTLAB, *command.split()]
            yield measure_row(
                command, "first call, which compiles", arguments, NUMBA_CACHE_DIR=f"{directory}/cache"
            )
        for command, description in COMMANDS.items():
            yield measure_row(
                command, description, [SIFTLAB, *command.split()], NUMBA_CACHE_DIR=f"{directory}/cache"
            )
