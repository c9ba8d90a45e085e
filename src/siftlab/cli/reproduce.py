"""`siftlab reproduce`: the workflow, from an installed package."""

import os
import sys
from argparse import Namespace

from siftlab.core.files import BUNDLE_DIRECTORY


def run(arguments: Namespace) -> None:
    command = [
        "-m",
        "snakemake",
        "--snakefile",
        str(BUNDLE_DIRECTORY / "Snakefile"),
        *(arguments.snakemake or ["--cores=all"]),
    ]
    os.execv(sys.executable, [sys.executable, *command])
