"""`siftlab compare`: rank methods over data sets, and test one against the others."""

import sys
from argparse import Namespace
from collections.abc import Hashable
from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from siftlab.cli.arguments import check_output_paths, get_file_options, parse_assignments
from siftlab.cli.output import CommandOutput
from siftlab.core.errors import InputError
from siftlab.core.files import write_file_atomically
from siftlab.core.text import format_p_value
from siftlab.io.score_file import ScoreFile, read_score_file
from siftlab.io.tables import find_column
from siftlab.reporting.formats import NumberFormat
from siftlab.reporting.plot import Plot
from siftlab.reporting.table import Table, find_row_best
from siftlab.stats.diagram import cd_diagram
from siftlab.stats.direction import infer_direction
from siftlab.stats.paired import EQUIVALENT, Comparison, against_rivals, choose_equivalence_margin
from siftlab.stats.ranks import FriedmanResult, friedman
from siftlab.studies.metric_display import MetricDisplay
from siftlab.studies.paired_tests import build_comparison_table, describe_comparisons, plot_gains
lazy from siftlab.reporting.figures import render_figure


def run(arguments: Namespace) -> None:
    check_output_paths(arguments, (".svg", ".pdf", ".png"))
    file = read_score_file(
        arguments.file, parse_assignments(arguments.where), arguments.ignore, **get_file_options(arguments)
    )
    print(file.summary, file=sys.stderr)
    scores = file.scores
    higher_is_better, direction_text = _resolve_direction(file, arguments.higher_is_better)
    test = friedman(scores, higher_is_better, arguments.alpha)
    subject = find_column(arguments.subject, scores, "method") if arguments.subject else str(test.order[0])
    display = _make_display(scores, arguments.rope)
    comparisons = against_rivals(scores, subject, higher_is_better, arguments.alpha, display.margin)
    if len(comparisons) == 1:  # ranks within a data set would ignore the sizes of the differences
        [(baseline, comparison)] = comparisons.items()
        test = replace(
            test, p_value=comparison.p_value, p_method="Wilcoxon", pair_differs=comparison.significant
        )
        paragraphs = [_describe_pair(subject, baseline, comparison)]
    else:
        paragraphs = [
            test.conclusion,
            describe_comparisons(subject, comparisons) if arguments.subject else "",
        ]
    conclusion = "\n".join(filter(None, [*paragraphs, direction_text]))

    comparison_table = build_comparison_table(
        "rivals", f"{subject} against each other method", comparisons, display
    )
    if not arguments.subject:
        caveat = "Testing the best ranked method favours it: name yours with --subject."
        comparison_table = replace(comparison_table, note=f"{comparison_table.note} {caveat}")
    tables = [_build_rank_table(test, scores, display), comparison_table]
    plots = []
    if arguments.out or arguments.report:
        title = f"{'Higher' if higher_is_better else 'Lower'} scores are better"
        diagram = cd_diagram(test, title, subject if arguments.subject else None)
        if arguments.out:
            write_file_atomically(arguments.out, render_figure(diagram, arguments.out.suffix[1:].lower()))
        note = (
            "A critical-difference diagram: each method's rank (1 is best), averaged over the data sets. "
            "A bar joins methods that do not differ significantly."
        )
        plots.append(Plot("cd", "Mean ranks", diagram, note=note))
    if arguments.report:
        plots.append(plot_gains(scores, subject, display, higher_is_better))
        tables.append(
            Table(
                "scores",
                "Scores",
                scores,
                display.number_format,
                bold=find_row_best(scores, higher_is_better),
            )
        )
    fields = test.to_dict() | {
        "test": "Friedman" if len(comparisons) > 1 else "Wilcoxon",
        "higher_is_better": higher_is_better,
        "conclusion": conclusion,
        "subject": subject,
        "rivals": {str(name): asdict(comparison) for name, comparison in comparisons.items()},
    }
    CommandOutput(f"Methods in {arguments.file.name}", conclusion, file.summary, fields, tables, plots).emit(
        arguments
    )


def _resolve_direction(file: ScoreFile, option: bool | None) -> tuple[bool, str]:
    """Return whether higher is better, and a sentence that says so."""
    if option is not None:
        return option, f"{'Higher' if option else 'Lower'} scores are better."
    for name in file.metric_names:
        if (higher_is_better := infer_direction(name)) is not None:
            return (
                higher_is_better,
                f"{'Higher' if higher_is_better else 'Lower'} scores are better ({name}).",
            )
    return True, "Higher scores are taken as better; for errors, give --lower-is-better."


def _make_display(scores: pd.DataFrame, margin: float | None) -> MetricDisplay:
    """Show four significant digits of a typical score."""
    if margin is not None and not 0 <= margin < np.inf:
        raise InputError(f"--rope must be a number of at least 0, not {margin}.")
    magnitude = int(np.floor(np.log10(float(np.median(scores.abs())) or 1.0)))
    margin = choose_equivalence_margin(scores) if margin is None else margin
    return MetricDisplay("score", NumberFormat(max(0, 3 - magnitude)), margin)


def _build_rank_table(test: FriedmanResult, scores: pd.DataFrame, display: MetricDisplay) -> Table:
    values = pd.DataFrame({"mean rank": test.ranks, "mean score": scores.mean()}).loc[test.order]
    note = f"F = {test.ff:.3f}, with the p-value by {test.p_method.replace('exact', 'enumeration')}; "
    note += f"critical difference {test.cd:.3f}."
    formats = {"mean rank": NumberFormat(2), "mean score": display.number_format}
    return Table(
        "ranks", "Ranks, best first", values.rename_axis("method"), formats, note=note * (len(values) > 2)
    )


def _describe_pair(subject: str, baseline: Hashable, comparison: Comparison) -> str:
    test = f"Wilcoxon's signed-rank test, {format_p_value(comparison.p_value)}"
    test += f"; wins, ties and losses {comparison.tally}"
    if comparison.significant:
        return f"{subject} is significantly {comparison.reading} than {baseline} ({test})."
    reason = (
        "Any difference is negligible."
        if comparison.reading == EQUIVALENT
        else "There are too few sets to say more."
    )
    return f"There is no significant difference between {subject} and {baseline} ({test}). {reason}"
