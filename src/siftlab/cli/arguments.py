"""Validation of a command's arguments, and their conversion to a table and estimator parameters."""

import ast
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from siftlab.core.errors import InputError
from siftlab.io.tables import MAX_FILE_ROWS
lazy from siftlab.io.user_table import UserTable, read_user_table

_MAX_UNSAMPLED_ROWS = 3_000_000  # the methods take 2,000,000, and rows without a target are dropped
_DATA_SUFFIXES = (
    ".csv",
    ".tsv",
    ".xlsx",
    ".xls",
    ".ods",
    ".parquet",
    ".arff",
    ".mat",
    ".dta",
    ".sav",
    ".json",
)


def check_output_paths(arguments: Namespace, out_suffixes: tuple[str, ...] = ()) -> None:
    """Before any work, reject an output that would replace an input, another output or an unrelated file."""
    options = vars(arguments)
    used_paths: list[Path] = [options[name] for name in ("file", "rules", "test") if options.get(name)]
    for path in (options[name] for name in ("out", "report", "save") if options.get(name)):
        for other in used_paths:
            if path.resolve() == other.resolve() or (
                path.exists() and other.exists() and path.samefile(other)
            ):
                raise InputError(f"Writing {path} would overwrite {other}; choose another name.")
        if path.is_dir():
            raise InputError(f"{path} is a directory; name a file.")
        used_paths.append(path)
    if options.get("out") and arguments.out.suffix.lower() not in out_suffixes:
        raise InputError(f"--out must end in one of {', '.join(out_suffixes)}.")
    if report := arguments.report:
        is_html_name = report.suffix.lower() in (".html", ".htm")
        if report.suffix.lower() in _DATA_SUFFIXES or not (
            is_html_name or _is_replaceable(report, b"<!doctype html")
        ):
            raise InputError(f"--report writes an HTML page, and {report} is not one; name an .html file.")
    if options.get("save") and not _is_replaceable(arguments.save, b'"siftlab rules"'):
        raise InputError(f"--save would overwrite {arguments.save}, which is not a file of rules.")


def get_file_options(arguments: Namespace) -> dict[str, Any]:
    return {key: getattr(arguments, key) for key in ("nominal", "numeric", "decimal", "sheet", "encoding")}


def load_user_table(arguments: Namespace) -> UserTable:
    roles = {key: getattr(arguments, key) for key in ("group", "time", "weight", "ignore")}
    max_rows = MAX_FILE_ROWS if arguments.sample else _MAX_UNSAMPLED_ROWS
    table = read_user_table(
        arguments.file, arguments.target, **roles, **get_file_options(arguments), max_rows=max_rows
    )
    if arguments.sample:
        table = table.sample_rows(arguments.sample, arguments.seed)
    print(table.summary, file=sys.stderr)
    return table


def parse_assignments(options: list[str]) -> dict[str, str]:
    if malformed := [option for option in options if "=" not in option]:
        raise InputError(f"Write {malformed[0]!r} as NAME=VALUE.")
    return dict(option.split("=", 1) for option in options)


def apply_assignments(estimator: Any, options: list[str]) -> Any:
    """Set each `--set NAME=VALUE` on the estimator, and return it."""
    return estimator.set_params(
        **{name: _parse_literal(text) for name, text in parse_assignments(options).items()}
    )


def _parse_literal(text: str) -> Any:
    try:
        return ast.literal_eval(text.capitalize() if text in ("true", "false", "none") else text)
    except ValueError, SyntaxError:
        return text


def _is_replaceable(path: Path, signature: bytes) -> bool:
    """Return whether there is no content to lose, or the start of the file has the signature."""
    if not path.is_file():
        return True
    with path.open("rb") as file:
        start = file.read(200).lower()
    return not start or signature in start
