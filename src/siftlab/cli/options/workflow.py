"""The options of `siftlab datasets`, `init` and `reproduce`."""

from pathlib import Path

from siftlab.cli.options.common import CommandFactory


def add_commands(add_command: CommandFactory) -> None:
    datasets = add_command(
        "datasets", "list the public data sets, or fetch them", "", "sonar yeast", "--into mirror"
    )
    datasets.add_argument(
        "names", nargs="*", metavar="NAME", help="the sets to fetch (default: all, with --into)"
    )
    datasets.add_argument(
        "--into", type=Path, metavar="DIRECTORY", help="fill a mirror directory, to carry offline"
    )

    init = add_command("init", "write a config.yaml to edit", "", "--benchmark")
    init.add_argument(
        "--benchmark", action="store_true", help="for a method of your own, with one to start from"
    )
    add_command(
        "reproduce",
        "run the workflow in this directory; all arguments go to Snakemake",
        "--cores all",
        "-c2 fuzzy",
    )
