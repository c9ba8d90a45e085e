"""`siftlab select`: select features, and validate that way of selecting on held-out rows."""

from argparse import Namespace

import pandas as pd

from siftlab.cli.arguments import check_output_paths, load_user_table
from siftlab.cli.output import CommandOutput, draw_figure, show_progress
from siftlab.cli.second_file import parse_new_rows
from siftlab.cli.select_method import build_selector
from siftlab.core.errors import InputError
from siftlab.evaluation.selector_report import build_score_table
from siftlab.evaluation.selector_validation import SelectorValidation, validate_selector
from siftlab.io.cells import Cells
from siftlab.io.tables import read_cells
from siftlab.io.user_table import UserTable
from siftlab.io.writing import OUTPUT_SUFFIXES, write_cells
lazy from siftlab.reporting.plot import Plot


def run(arguments: Namespace) -> None:
    check_output_paths(arguments, OUTPUT_SUFFIXES)
    test_cells = read_cells(arguments.test, arguments.sheet, arguments.encoding) if arguments.test else None
    table = load_user_table(arguments)
    data = table.data
    result = validate_selector(
        build_selector(arguments, data),
        data.X,
        data.y,
        data.groups,
        data.times,
        data.weights,
        n_features=arguments.n_features,
        n_folds=arguments.folds,
        random_state=arguments.seed,
        context=data.context,
        target_type=data.target_type,
        progress=show_progress,
    )
    tables, fields = result.tables, result.to_dict()
    if test_cells is not None:
        test_scores = _score_test_file(result, table, test_cells, arguments)
        tables.append(build_score_table(test_scores, "test", f"On {arguments.test.name}"))
        fields["test"] = test_scores.to_dict("index")
    if arguments.out:
        parsed_columns = {*result.selected, *table.targets, *filter(None, [table.weight, table.time])}
        columns = [name for name in table.cells.frame if name in parsed_columns or name in table.ids]
        write_cells(table.cells, columns, arguments.out, parsed_columns=parsed_columns)
    plots = []
    if arguments.report:
        note = "Means over the folds with their standard errors, for the model that scores best."
        plots.append(Plot("size", "Score against size", draw_figure(result.plot, 4.2, 3.6), note=note))
    title = f"Features for {', '.join(table.targets)}"
    CommandOutput(title, result.conclusion, table.summary, fields, tables, plots).emit(arguments)


def _score_test_file(
    result: SelectorValidation, table: UserTable, cells: Cells, arguments: Namespace
) -> pd.DataFrame:
    task = result.task
    rows = parse_new_rows(
        arguments.test, cells, arguments, task.table.to_schema(), table.targets, task.target.classes
    )
    is_usable = pd.DataFrame(rows.y).notna().all(axis=1)
    if rows.weights is not None:
        is_usable &= rows.weights > 0
    if rows.y is None or not is_usable.any():
        raise InputError(f"No row of {arguments.test.name} has a target.")
    return result.score_test_set(
        rows.X[is_usable], rows.y[is_usable], None if rows.weights is None else rows.weights[is_usable]
    )
