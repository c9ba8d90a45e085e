"""The options of `siftlab compare`."""

from pathlib import Path

from siftlab.cli.options.common import CommandFactory, add_file_options, add_repeated_option


def add_commands(add_command: CommandFactory) -> None:
    compare = add_command(
        "compare",
        "rank methods over data sets, and test whether they differ",
        "scores.csv --subject Mine --out cd.svg",
        "results/fuzzy/scores.csv --where metric=accuracy --where protocol=nested --where classifier=kNN",
    )
    compare.add_argument("--subject", metavar="METHOD", help="the method to test against each other one")
    compare.add_argument(
        "--rope",
        type=float,
        metavar="SIZE",
        help="a smaller difference is negligible (default: about 1%% of a typical score)",
    )
    direction = compare.add_mutually_exclusive_group()
    direction.add_argument(
        "--lower-is-better",
        dest="higher_is_better",
        action="store_false",
        default=None,
        help="the scores are errors or losses (default: by the metric's name)",
    )
    direction.add_argument("--higher-is-better", action="store_true", default=None, help="the opposite")
    compare.add_argument("--alpha", type=float, default=0.05, help="the significance level (default: 0.05)")
    add_repeated_option(
        compare, "--where", "COLUMN=VALUE", "keep these rows of a tidy file (dataset, method, value)"
    )
    compare.add_argument("--out", type=Path, metavar="FILE", help="write the CD diagram: .svg, .pdf or .png")
    add_file_options(compare)
