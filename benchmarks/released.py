"""The commands beside release 0.2.0, as new processes with warm caches.

The release is installed from git history, unless SIFTLAB_RELEASE names a checkout of it that has a .venv/.
"""

import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.commands import SIFTLAB, measure_process
from benchmarks.harness import ROOT
from benchmarks.mixed_tables import load_mixed_table
from siftlab.data import load

RELEASE_COMMIT = "310eaab"
WARM_UP_COMMANDS = ["subgroups pima.csv --target class", "select pima.csv --target class --folds 2"]
COMMANDS = [
    "subgroups pima.csv --target class",
    "compare scores800.csv",
    "select ames.csv --target y",
    "subgroups classes10.csv --target y",
    "subgroups classes100.csv --target y",
]


def install_release(directory):
    if "SIFTLAB_RELEASE" in os.environ:
        return Path(os.environ["SIFTLAB_RELEASE"])
    directory.mkdir()
    archive = subprocess.check_output(["git", "archive", RELEASE_COMMIT], cwd=ROOT)
    subprocess.run(["tar", "x"], input=archive, cwd=directory, check=True)
    subprocess.run(["make", ".venv/installed"], cwd=directory, stdout=subprocess.DEVNULL, check=True)
    return directory


def write_inputs(directory):
    rng = np.random.default_rng(0)
    pd.concat(load("pima"), axis=1).to_csv(directory / "pima.csv", index=False)
    X, y = load_mixed_table("ames")[:2]
    X.assign(y=y).to_csv(directory / "ames.csv", index=False)
    pd.DataFrame(rng.random((800, 10)), columns=list("abcdefghij")).to_csv(directory / "scores800.csv")
    for n_classes in (10, 100):
        classes = rng.integers(n_classes, size=2_000)
        features = rng.normal(size=(n_classes, 10))[classes] + rng.normal(size=(2_000, 10))
        table = pd.DataFrame(features.round(3)).add_prefix("x").assign(y=[f"c{code}" for code in classes])
        table.to_csv(directory / f"classes{n_classes}.csv", index=False)


def iter_table_rows():
    yield "command", "ours, s", "0.2.0, s", "ratio"
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        write_inputs(directory)
        programs = SIFTLAB, install_release(directory / "release") / ".venv" / "bin" / "siftlab"

        def measure_programs(command):
            return [measure_process([program, *command.split()], name)[0] for program in programs]

        for command in WARM_UP_COMMANDS:
            measure_programs(command)
        for command in COMMANDS:
            ours, released = measure_programs(command)
            yield f"`{command}`", f"{ours:.1f}", f"{released:.1f}", f"{released / ours:.1f}x"
