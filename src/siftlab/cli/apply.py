"""`siftlab apply`: mark each row with the first saved rule that covers it, and check for a shift."""

from argparse import Namespace
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from siftlab.cli.arguments import check_output_paths
from siftlab.cli.output import CommandOutput
from siftlab.cli.second_file import parse_new_rows
from siftlab.core.errors import InputError
from siftlab.evaluation.rule_shift import measure_rule_shift
from siftlab.io.tables import find_column, read_cells
from siftlab.io.writing import OUTPUT_SUFFIXES, write_cells
from siftlab.reporting.table import Table
from siftlab.subgroups.finder import load_rules


def run(arguments: Namespace) -> None:
    check_output_paths(arguments, OUTPUT_SUFFIXES)
    model = load_rules(arguments.rules)
    schema = model.tested_columns()
    cells = read_cells(arguments.file, arguments.sheet, arguments.encoding)
    targets = [arguments.target] if arguments.target else []
    if not targets and model.target_name_:
        with suppress(InputError):  # new rows need not have the target
            targets = [find_column(model.target_name_, cells.frame)]
    rows = parse_new_rows(arguments.file, cells, arguments, schema, targets, getattr(model, "classes_", None))

    n_rows, n_rules = len(rows.X), len(model.rules_)
    coverage = model.covers(rows.X) if n_rules else np.zeros((n_rows, 0), bool)
    rule_numbers = np.column_stack([~coverage.any(axis=1), coverage]).argmax(
        axis=1
    )  # 0 if none covers the row
    counts = np.bincount(rule_numbers, minlength=n_rules + 1)[1:].tolist()
    paragraphs = [f"The rules cover {sum(counts):,} of {n_rows:,} rows. Wrote {arguments.out}."]
    fields = {"rows": n_rows, "covered": sum(counts), "by_rule": counts, "unseen": rows.unseen_categories}
    tables = []
    if n_rules:
        shift = measure_rule_shift(model, rows.X, rows.y, rows.weights)
        paragraphs.append(shift.conclusion)
        fields |= shift.to_dict()
        legend = {
            "rows": counts,
            "for": model.subgroups_.describes.astype(str).tolist(),
            "rule": shift.rules.rule,
        }
        tables = [
            Table("rules", "Rows by their first rule", pd.DataFrame(legend), key_column="rule"),
            shift.table,
        ]

    file_names = {name: find_column(name, cells.frame) for name in schema.names}
    nominal = [file_names[name] for name, is_nominal in zip(schema.names, schema.nominal) if is_nominal]
    write_cells(
        replace(cells, declared_nominal=nominal, declared_decimal=arguments.decimal),
        list(cells.frame),
        arguments.out,
        new_columns={"rule": pd.Series(rule_numbers, dtype="Int64").mask(rule_numbers == 0)},
        parsed_columns=file_names.values(),
    )
    conclusion = "\n".join(filter(None, paragraphs))
    CommandOutput("Rules applied", conclusion, rows.parse_summary, fields, tables).emit(arguments)
