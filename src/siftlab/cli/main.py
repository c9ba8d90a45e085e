"""Parsing the command line, and turning an input error into one line and exit status 2."""

import argparse
import importlib
import os
import sys
import warnings
from collections.abc import Sequence
from typing import NoReturn

from siftlab.cli.options import compare, select, subgroups, workflow
from siftlab.core.errors import InputError, SizeLimitError


class _ArgumentParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


def main(argv: Sequence[str] | None = None) -> int:
    argv = list(sys.argv[1:] if argv is None else argv)
    try:
        if argv[:1] == ["reproduce"] and not {"-h", "--help"} & set(argv):
            arguments = argparse.Namespace(command="reproduce", snakemake=argv[1:])
        else:
            arguments = _build_parser().parse_args(argv or ["--help"])
        # Arrow's own allocator reserves a gigabyte of addresses, which counts against `ulimit -v`.
        os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
        command_module = importlib.import_module(f"siftlab.cli.{arguments.command}")
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: print(f"siftlab: {message}", file=sys.stderr)
            return command_module.run(arguments) or 0
    except SizeLimitError as error:
        print(f"siftlab: {error} With --sample N, a random sample of a longer file is used.", file=sys.stderr)
    except (ValueError, OSError) as error:  # InputError, and how the libraries report a bad file or setting
        print(f"siftlab: {' '.join(str(error).split())}", file=sys.stderr)
    except MemoryError:
        print("siftlab: Out of memory. Use fewer rows: --sample N, or a smaller file.", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 2


def _build_parser() -> argparse.ArgumentParser:
    parser = _ArgumentParser(
        prog="siftlab", description="Feature selection, subgroup discovery and method comparison."
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add_command(name: str, summary: str, *examples: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name,
            help=summary,
            description=f"{summary[0].upper()}{summary[1:]}.",
            epilog="examples:\n" + "\n".join(f"  siftlab {name} {example}" for example in examples),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )

    for options in (subgroups, select, compare, workflow):
        options.add_commands(add_command)
    return parser
