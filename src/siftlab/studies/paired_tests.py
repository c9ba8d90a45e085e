"""The signed-rank tests of one method against each other, as sentences, a table and a figure."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
lazy from matplotlib.figure import Figure

from siftlab.core.style import COLORS, COLUMN_WIDTH
from siftlab.core.text import join_words
from siftlab.reporting.formats import P_VALUE, NumberFormat
from siftlab.reporting.plot import Plot
from siftlab.reporting.table import Table
from siftlab.stats.paired import BETTER, EQUIVALENT, UNDECIDED, WORSE, Comparison
from siftlab.studies.metric_display import MetricDisplay
lazy from siftlab.reporting.figures import escape_math_text, use_figure_style

_SENTENCES = {
    BETTER: "{subject} is significantly better than {baselines}.",
    WORSE: "{subject} is significantly worse than {baselines}.",
    EQUIVALENT: "{subject} is practically equivalent to {baselines}.",
    UNDECIDED: "There are too few sets to tell {subject} from {baselines}.",
}
_PROBABILITY_COLUMNS = ("P(worse)", "P(equivalent)", "P(better)")


def describe_comparisons(subject: str, comparisons: Mapping[Hashable, Comparison]) -> str:
    """Return a sentence for each outcome that occurs."""
    sentences = []
    for outcome, sentence in _SENTENCES.items():
        baselines = [
            f"{name} (ahead on {test.wins} of {test.wins + test.ties + test.losses} sets)"
            for name, test in comparisons.items()
            if test.reading == outcome
        ]
        if baselines:
            sentences.append(sentence.format(subject=subject, baselines=join_words(baselines)))
    return " ".join(sentences)


def build_comparison_table(
    name: str, title: str, comparisons: Mapping[Hashable, Comparison], display: MetricDisplay, **options: Any
) -> Table:
    """`options` go to `Table`."""
    rows = {
        baseline: {
            "median gain": test.median,
            "wins": test.wins,
            "ties": test.ties,
            "losses": test.losses,
            "p (Holm)": test.p_holm,
            **dict(zip(_PROBABILITY_COLUMNS, test.chances)),
            "outcome": test.reading,
        }
        for baseline, test in comparisons.items()
    }
    formats = {"median gain": display.number_format.as_signed(), "p (Holm)": P_VALUE}
    formats |= dict.fromkeys(_PROBABILITY_COLUMNS, NumberFormat(2))
    note = (
        "Wins, ties and losses count data sets. Wilcoxon's signed-rank test with Holm's correction decides "
        "between better and worse. The probabilities are those of the Bayesian signed-rank test, with an "
        f"equivalence margin of {display.number_format.scale * display.margin:.3g}."
    )
    values = pd.DataFrame.from_dict(rows, orient="index").rename_axis("against")
    return Table(name, title, values, formats, note=note, key_column="outcome", **options)


def plot_gains(
    scores: pd.DataFrame,
    subject: str,
    display: MetricDisplay,
    higher_is_better: bool,
    protocol: str | None = None,
) -> Plot:
    """Plot how much better `subject` is than each other column of `scores`, with a dot for each row."""
    sign = 1 if higher_is_better else -1
    gains = sign * display.number_format.scale * scores.rsub(scores[subject], axis=0).drop(columns=subject)
    with use_figure_style():
        figure = Figure(figsize=(COLUMN_WIDTH, 0.55 + 0.17 * gains.shape[1]), layout="constrained")
        axes = figure.subplots()
        axes.axvline(0, color="0.3", linewidth=0.8)
        for row, (_, gain) in enumerate(gains.items()):
            jitter = np.linspace(-0.2, 0.2, len(gain))  # keeps equal values visible
            colors = np.where(gain > 0, COLORS[0], COLORS[1])
            axes.scatter(gain, row + jitter, s=9, linewidths=0, alpha=0.75, c=colors)
            axes.plot([gain.median()] * 2, [row - 0.36, row + 0.36], color="black", linewidth=1.4)
        axes.set_yticks(range(gains.shape[1]), map(escape_math_text, gains))
        axes.set_ylim(gains.shape[1] - 0.5, -0.5)
        axes.set_xlabel(escape_math_text(f"{subject}'s gain in {display.difference_label}"))
    note = f"Each dot is a data set, and the bar is the median. Right of the line, {subject} is better."
    return Plot(
        "lead", f"The gain of {subject} over each other method", figure, protocol, note, headline=True
    )
