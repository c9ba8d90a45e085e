"""The options of `siftlab subgroups` and `siftlab apply`."""

from pathlib import Path

from siftlab.cli.options.common import CommandFactory, add_file_options, add_target_options, parse_count


def add_commands(add_command: CommandFactory) -> None:
    subgroups = add_command(
        "subgroups",
        "find short rules for a class or a high number, and check them on held-out rows",
        "patients.csv --target outcome --report rules.html",
        "shells.xlsx --target sex --positive M -k 3 --save rules.json",
        "survey.csv --target income --low --weight wt --sql",
    )
    add_target_options(subgroups, "the column with the classes or the number")
    subgroups.add_argument(
        "--positive",
        metavar="VALUE",
        help="the class to describe (default: of two, yes or the rarer; of more, each)",
    )
    subgroups.add_argument("--low", action="store_true", help="for a number, look for a low mean")
    subgroups.add_argument("-k", type=parse_count, default=5, help="the most rules for a class (default: 5)")
    subgroups.add_argument(
        "--max-conditions", type=parse_count, default=4, metavar="N", help="in one rule (default: 4)"
    )
    subgroups.add_argument(
        "--min-size", type=parse_count, default=1, metavar="N", help="the fewest rows in a rule"
    )
    subgroups.add_argument(
        "--n-features", type=parse_count, metavar="N", help="search the N best columns (FSSD++)"
    )
    subgroups.add_argument(
        "--max-coverage",
        type=float,
        metavar="P",
        help="the most precise rules within this share of rows, such as 0.1",
    )
    subgroups.add_argument(
        "--min-precision",
        type=float,
        metavar="P",
        help="the widest rules with at least this rate on new rows",
    )
    subgroups.add_argument("--save", type=Path, metavar="FILE", help="write the rules, for `siftlab apply`")
    subgroups.add_argument("--sql", action="store_true", help="print the rules as a WHERE clause")
    add_file_options(subgroups)

    apply = add_command(
        "apply",
        "mark the rows of a file that saved rules cover",
        "rules.json next_month.csv --out marked.csv",
    )
    apply.add_argument("rules", type=Path, metavar="RULES", help="from `siftlab subgroups --save`")
    apply.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="FILE",
        help="the rows, with the first `rule` to cover each",
    )
    apply.add_argument(
        "--target", metavar="COLUMN", help="the outcome (default: the saved target, if present)"
    )
    apply.add_argument("--weight", metavar="COLUMN", help="sample weights for the rates")
    add_file_options(apply)
