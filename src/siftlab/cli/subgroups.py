"""`siftlab subgroups`: rules for a class, for every class or for a number, validated on held-out rows."""

import json
import re
import sys
from argparse import Namespace
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import pandas as pd

from siftlab.cli.arguments import apply_assignments, check_output_paths, load_user_table
from siftlab.cli.output import CommandOutput, draw_figure, show_progress
from siftlab.core.categories import format_category
from siftlab.core.errors import InputError
from siftlab.core.tags import TargetType
from siftlab.evaluation.rule_validation import validate_rules
from siftlab.io.tables import read_cells
from siftlab.io.target_column import resolve_positive_class
from siftlab.io.user_table import UserTable
from siftlab.subgroups.finder import RuleFinder
from siftlab.subgroups.sql import SourceColumn, translate_rules
lazy from siftlab.cli.second_file import parse_new_rows
lazy from siftlab.reporting.plot import Plot

_NUMERAL = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d{0,8}[1-9])?")
_FINDER_OPTIONS = ("k", "max_conditions", "min_size", "n_features", "low", "max_coverage", "min_precision")


def run(arguments: Namespace) -> None:
    check_output_paths(arguments)
    if len(arguments.target) > 1:
        raise InputError("Subgroups describe one --target.")
    test_cells = read_cells(arguments.test, arguments.sheet, arguments.encoding) if arguments.test else None
    table = load_user_table(arguments)
    if len(table.targets) > 1:
        raise InputError("Subgroups describe one --target.")
    data = table.data
    y, positive = _resolve_target(data.y, arguments)
    params = {name: getattr(arguments, name) for name in _FINDER_OPTIONS}
    finder = RuleFinder(**params, positive=positive, cv=arguments.folds, random_state=arguments.seed)
    result = validate_rules(
        apply_assignments(finder, arguments.set),
        _restore_code_types(data.X),
        y,
        data.groups,
        data.times,
        data.weights,
        random_state=arguments.seed,
        context=data.context,
        target_type=TargetType.REGRESSION if y.dtype.kind == "f" else TargetType.CLASSIFICATION,
        progress=show_progress,
    )
    model = result.rules
    conclusion, tables, fields = result.conclusion, result.tables, result.to_dict()
    if test_cells is not None and model.rules_:
        classes = getattr(model, "classes_", None)
        rows = parse_new_rows(
            arguments.test, test_cells, arguments, model.tested_columns(), table.targets, classes
        )
        shift = result.score_test_set(rows.X, rows.y, rows.weights)
        conclusion += f"\nIn {arguments.test.name}: {shift.conclusion}"
        tables.append(shift.table)
        fields["test"] = shift.to_dict()
    if arguments.sql:
        fields["sql"] = _translate_to_sql(model, table)

    plots = _plot_rules(model) if arguments.report and model.rules_ else []
    output = CommandOutput(
        f"Subgroups for {table.targets[0]}", conclusion, table.summary, fields, tables, plots
    )
    if arguments.sql and not arguments.json:
        with redirect_stdout(sys.stderr):  # so that the clause can be piped
            output.emit(arguments)
        print(fields["sql"])
    else:
        output.emit(arguments)
    if arguments.save:
        _save_rules(model, arguments.save)


def _restore_code_types(X: pd.DataFrame) -> pd.DataFrame:
    """Give categories that are all numbers, or all booleans, the types that pandas would read."""
    X = X.copy(deep=False)
    for name, column in X.select_dtypes("category").items():
        texts = [format_category(value) for value in column.cat.categories]
        if len(set(texts)) == len(texts) and all(map(_NUMERAL.fullmatch, texts)):
            X[name] = column.cat.rename_categories(
                [float(text) if "." in text else int(text) for text in texts]
            )
        elif sorted(texts) in (["False", "True"], ["False"], ["True"]):
            X[name] = column.cat.rename_categories([text == "True" for text in texts])
    return X


def _resolve_target(y: pd.Series, arguments: Namespace) -> tuple[pd.Series, Any]:
    """Return the target, and the one class to describe if there is one."""
    if y.dtype.kind == "f" and arguments.positive is None:
        return y, None
    if arguments.low:
        raise InputError(
            f"--low is for a number, and {y.name!r} is read as classes. Use --positive or --numeric."
        )
    y = y.map(format_category).astype("category") if y.dtype.kind == "f" else y.cat.remove_unused_categories()
    describes_every_class = arguments.positive is None and y.nunique() > 2
    return y, None if describes_every_class else resolve_positive_class(y, arguments.positive)


def _translate_to_sql(model: RuleFinder, table: UserTable) -> str:
    """Return SQL in the file's column names and stored values."""
    cells, source_columns = table.cells, {}
    for name in model.tested_columns().names:
        stored_values = cells.stored_codes.get(name, cells.frame[name]).loc[table.row_numbers]
        source_columns[name] = SourceColumn(
            cells.stored_names.get(name, name), stored_values, table.data.X[name]
        )
    return translate_rules(model, source_columns).to_sql()


def _plot_rules(model: RuleFinder) -> list[Plot]:
    n_lines = sum(1 + len(condition.words()) // 40 for rule in model.rules_ for condition in rule.conditions)
    rates = draw_figure(model.plot, 4, 0.9 + 0.19 * (n_lines + 2 * len(model.rules_)))
    curve = draw_figure(model.plot_curve, 4, 3)
    return [
        Plot("rules", "The rules at a glance", rates, note="A black line is the 95% interval."),
        Plot("curve", "Precision against coverage", curve, note="--max-coverage chooses another point."),
    ]


def _save_rules(model: RuleFinder, path: Path) -> None:
    if not model.rules_ and path.is_file() and json.loads(path.read_bytes() or "{}").get("rules"):
        raise InputError(f"Nothing is reliable, so {path} keeps the rules that it has.")
    model.save(path)
