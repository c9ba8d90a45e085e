"""Run the workflow in a test's directory."""

import os
import re
import subprocess
import sys

import yaml

COMMAND = [sys.executable, "-m", "siftlab", "reproduce"]


def write_config(directory, config):
    (directory / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))


def run_snakemake(directory, config, *arguments, expected_status=0, **environment_variables):
    """Return the output. With `config=None`, the directory's config.yaml is left as it is."""
    if config is not None:
        write_config(directory, config)
    environment = {name: value for name, value in os.environ.items() if name != "SIFTLAB_MIRROR"}
    process = subprocess.run(
        [*COMMAND, *arguments, "--cores", "2"],
        cwd=directory,
        env=environment | environment_variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert process.returncode == expected_status, process.stdout[-5000:]
    return process.stdout


def parse_experiments(output):
    """Return "dataset/method" for each experiment that Snakemake's output lists."""
    return set(re.findall(r"output: results/\w+/experiments/(\S+)\.json,", output))


def make_method(estimator, **entry):
    return {"estimator": estimator, **entry}
