"""The options that several commands take."""

import argparse
from collections.abc import Callable
from pathlib import Path

type CommandFactory = Callable[
    ..., argparse.ArgumentParser
]  # adds a command, from its name, summary and examples


def parse_count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def add_repeated_option(parser: argparse.ArgumentParser, flag: str, value: str, summary: str) -> None:
    parser.add_argument(flag, action="append", default=[], metavar=value, help=summary)


def add_target_options(parser: argparse.ArgumentParser, summary: str) -> None:
    add_repeated_option(parser, "--target", "COLUMN", f"{summary} (a .mat file needs none)")
    parser.add_argument(
        "--group",
        metavar="COLUMN",
        help="rows with the same value here stay together (default: detected; `none` switches it off)",
    )
    parser.add_argument(
        "--time",
        metavar="COLUMN",
        help="validate forward along these dates or numbers (default: detected; `none` switches it off)",
    )
    parser.add_argument("--test", type=Path, metavar="FILE", help="also score the result on this second file")
    parser.add_argument("--weight", metavar="COLUMN", help="sample weights")
    add_repeated_option(parser, "--set", "NAME=VALUE", "a parameter of the estimator")
    parser.add_argument(
        "--folds", type=parse_count, default=5, metavar="N", help="of the held-out score (default: 5)"
    )
    parser.add_argument(
        "--sample", type=parse_count, metavar="N", help="use N rows at random, in whole groups"
    )
    parser.add_argument("--seed", type=int, default=0, help="of the folds and the sample (default: 0)")


def add_file_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="CSV, Excel, Parquet, ARFF, .mat, Stata, SPSS or SAS"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--report", type=Path, metavar="FILE", help="write an HTML page")
    add_repeated_option(parser, "--nominal", "COLUMN", "read this column as categories")
    add_repeated_option(parser, "--numeric", "COLUMN", "read this column as numbers; stray text is missing")
    add_repeated_option(parser, "--ignore", "COLUMN", "leave this column out")
    parser.add_argument(
        "--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, if it is unclear"
    )
    parser.add_argument("--sheet", metavar="NAME", help="the Excel sheet, if there are several")
    parser.add_argument("--encoding", metavar="NAME", help="of a text file, such as utf-8, cp1251 or gbk")
