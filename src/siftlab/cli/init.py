"""`siftlab init`: write a config to edit."""

from argparse import Namespace
from pathlib import Path

from siftlab.core.errors import InputError
from siftlab.core.files import BUNDLE_DIRECTORY, write_file_atomically


def run(arguments: Namespace) -> None:
    source_directory = (
        BUNDLE_DIRECTORY / "examples" / "benchmark" if arguments.benchmark else BUNDLE_DIRECTORY
    )
    names = ["config.yaml", "my_method.py"] if arguments.benchmark else ["config.yaml"]
    if existing := [name for name in names if Path(name).exists()]:
        raise InputError(f"There is a {existing[0]} here already.")
    for name in names:
        write_file_atomically(Path(name), (source_directory / name).read_bytes())
    print(f"Wrote {' and '.join(names)}. Edit, then run `siftlab reproduce --cores all`.")
