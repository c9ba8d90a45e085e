"""What the benchmarks share: timers, the peers' environment, and a row of a speed table."""

import json
import os
import subprocess
import sys
import time
import tracemalloc
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


@dataclass
class Row:
    """One job, timed side by side with a peer. `agree` describes how the two results compare."""

    job: str
    data: str
    peer: str
    ours: Cost
    peer_seconds: float
    agree: str


def measure_time(function, repeats=3):
    """Return the result of `function()` and its minimum processor time. A call over 2 s is not repeated."""
    min_seconds = float("inf")
    for _ in range(repeats):
        start = time.process_time()
        result = function()
        min_seconds = min(min_seconds, time.process_time() - start)
        if min_seconds > 2:
            break
    return result, min_seconds


def measure_cost(function, repeats=3):
    """Return the result and the Cost. Memory is traced in a separate call, as tracing is slow."""
    result, seconds = measure_time(function, repeats)
    tracemalloc.start()
    function()
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return result, Cost(seconds, peak_bytes / 2**20)


def run_peer(script, *arguments, requires, python=None):
    """Run a file of benchmarks/peers/ in an isolated environment, and return the JSON that it prints.

    `python` is an interpreter's version or path, for a peer that needs an older one.
    """
    command = [Path(sys.executable).with_name("uv"), "run", "--quiet", "--no-project", "--isolated"]
    command += ["--python", python or Path(sys.executable).resolve(), "--no-build-package=numpy"]
    command += [f"--with={name}" for name in requires]
    command += [ROOT / "benchmarks" / "peers" / script, *map(str, arguments)]
    thread_limits = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"], "1")
    process = subprocess.run(
        command, env=os.environ | thread_limits, check=True, stdout=subprocess.PIPE, text=True
    )
    return json.loads(process.stdout.splitlines()[-1])
