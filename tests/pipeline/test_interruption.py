"""A run that is interrupted ends, and the same command resumes it. SIFTLAB_KILLS sets how often to try."""

import os
import random
import shutil
import signal
import subprocess
import time

import pytest

from tests.pipeline.running import COMMAND, make_method, run_snakemake, write_config

SLEEPING_METHOD = """
import os, time
from pathlib import Path
from sklearn.base import BaseEstimator

class Sleeper(BaseEstimator):
    def fit(self, X, y):
        Path("pid").write_text(str(os.getpid()))
        time.sleep(120)
"""
# Parts of the paths whose contents vary from run to run.
VOLATILE_PATH_PARTS = ("logs", "timings", "summary.json", "report.html", ".partial", "manifests")


def start_run(directory, config):
    write_config(directory, config)
    return subprocess.Popen(
        [*COMMAND, "--cores", "2"], cwd=directory, stderr=subprocess.DEVNULL, start_new_session=True
    )


def read_results(directory):
    files = {
        str(file.relative_to(directory)): file for file in directory.glob("results/**/*") if file.is_file()
    }
    return {
        name: file.read_bytes()
        for name, file in files.items()
        if not any(part in name for part in VOLATILE_PATH_PARTS)
    }


def wait_until(condition, timeout_seconds):
    deadline = time.monotonic() + timeout_seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def has_exited(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return state.strip()[:1] in ("", "Z")


def test_killed_run_resumes_to_identical_results(tmp_path):
    methods = {
        "ANOVA": make_method("siftlab.selection.AnovaF"),
        "mRMR": make_method("siftlab.selection.MRMR"),
    }
    config = {"folds": 3, "benchmark": {"datasets": ["wine", "wdbc"], "methods": methods}}
    directory = tmp_path / "run"
    directory.mkdir()
    start_time = time.monotonic()
    assert start_run(directory, config).wait() == 0
    duration, expected = time.monotonic() - start_time, read_results(directory)
    assert "results/effects.csv" in expected

    rng = random.Random(0)
    for _ in range(int(os.environ.get("SIFTLAB_KILLS", 1))):
        shutil.rmtree(directory)
        directory.mkdir()
        process = start_run(directory, config)
        time.sleep(rng.uniform(0.1, 0.9) * duration)
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        assert read_results(directory).items() <= expected.items()
        run_snakemake(directory, None)
        assert read_results(directory) == expected
        assert (directory / "results/report.html").read_text().endswith("</html>\n")


@pytest.mark.parametrize("signal_number", [signal.SIGTERM, signal.SIGKILL])
def test_signal_ends_the_run_and_its_worker(signal_number, tmp_path):
    (tmp_path / "sleeper.py").write_text(SLEEPING_METHOD)
    section = {
        "datasets": ["wine"],
        "methods": {"Sleeper": make_method("sleeper.Sleeper")},
    }
    process = start_run(tmp_path, {"benchmark": section})
    pid_file = tmp_path / "pid"
    wait_until(lambda: pid_file.exists() and pid_file.read_text(), 90)
    process.send_signal(signal_number)
    assert process.wait(15) != 0
    wait_until(lambda: has_exited(pid_file.read_text()), 10)
    assert not (tmp_path / "results/benchmark/experiments/wine/Sleeper.json").exists()
