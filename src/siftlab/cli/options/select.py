"""The options of `siftlab select`."""

from pathlib import Path

from siftlab.cli.options.common import (
    CommandFactory,
    add_file_options,
    add_repeated_option,
    add_target_options,
    parse_count,
)


def add_commands(add_command: CommandFactory) -> None:
    select = add_command(
        "select",
        "choose features, and check the choice on held-out rows",
        "patients.csv --target outcome --out chosen.csv --report page.html",
        "visits.csv --target cost --group patient --n-features 10",
        "patients.csv --target outcome --method KFCMI --set sigma=0.2",
        "songs.arff --target happy --target calm --method LLSF --n-features 20",
    )
    add_target_options(select, "a class or a number; repeat it for several 0/1 labels")
    select.add_argument(
        "--method",
        metavar="NAME",
        help="AutoSelect (default), MRMR, JMI, L1, ForestImportance, SVMRFE, AnovaF, MutualInformation, "
        "ReliefF; the fuzzy KFCMI, KFCMICV, FIE, FRFS, FDMAR, FFRS, DNCFS; for labels ADNR, ANRS, SFSCI, "
        "GLOCAL, LLSF, LSML, MCLS; or an import path, such as my_module.Mine",
    )
    select.add_argument(
        "--n-features", type=parse_count, metavar="N", help="how many to keep (default: the method decides)"
    )
    add_repeated_option(
        select, "--keep", "COLUMN", "always select this feature, and choose the rest given it"
    )
    select.add_argument("--out", type=Path, metavar="FILE", help="write the ids, chosen columns and targets")
    add_file_options(select)
