"""The workflow from an empty directory, data preparation included, with the kernels compiled."""

import json
import os
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

import yaml

from benchmarks.commands import SIFTLAB

STUDIES = ("subgroups", "streaming", "fuzzy")
SCALING_OVERLAY = {"studies": ["subgroups"]}


def time_workflow(directory, overlay, n_cores=2):
    """Return the wall time in minutes."""
    directory.mkdir()
    (directory / "overlay.yaml").write_text(yaml.safe_dump(overlay))
    allowed_cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed_cores)[:n_cores])  # otherwise Snakemake would use another core
    try:
        start = time.monotonic()
        command = [SIFTLAB, "reproduce", "--cores", str(n_cores), "--configfile", "overlay.yaml"]
        subprocess.run(command, cwd=directory, check=True, capture_output=True)
        return (time.monotonic() - start) / 60
    finally:
        os.sched_setaffinity(0, allowed_cores)


def read_results(directory):
    files = [*directory.glob("results/*/s*.csv"), directory / "results/claims.csv"]
    return {file.relative_to(directory): file.read_bytes() for file in files}


def measure_default_run(directory):
    yield "all three studies, on two cores", f"{time_workflow(directory, {'strict': True}):.1f}", ""
    for study in STUDIES:
        seconds = Counter()
        for file in directory.glob(f"results/{study}/experiments/*/timings/*.json"):
            seconds[file.stem] += json.loads(file.read_bytes())["cost"]
        remark = "most seconds: " + ", ".join(
            f"{method} {value:.0f}" for method, value in seconds.most_common(4)
        )
        yield f"of that, processor time of the {study} study", f"{seconds.total() / 60:.1f}", remark


def measure_parallel_speedup(directory):
    minutes = {
        n_cores: time_workflow(directory / f"cores{n_cores}", SCALING_OVERLAY, n_cores) for n_cores in (2, 1)
    }
    is_identical = read_results(directory / "cores1") == read_results(directory / "cores2")
    remark = (
        f"{minutes[1] / minutes[2]:.2f}x as fast as one; "
        f"{'the same bytes' if is_identical else '**different bytes**'}"
    )
    yield "the subgroup study, on two cores", f"{minutes[2]:.1f}", remark


def iter_table_rows():
    yield "run", "minutes", "remark"
    with tempfile.TemporaryDirectory() as name:
        yield from measure_parallel_speedup(Path(name))
        yield from measure_default_run(Path(name, "default"))
