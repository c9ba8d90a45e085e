"""How far the verdicts and effects agree between a study's variants, as text, tables and a figure."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from siftlab.core.style import COLORS, COLUMN_WIDTH
from siftlab.core.text import join_words
from siftlab.reporting.figures import escape_math_text
from siftlab.reporting.panels import add_legend
from siftlab.reporting.plot import Plot
from siftlab.reporting.protocols import PROTOCOL_LABELS
from siftlab.reporting.table import Table
from siftlab.studies.metric_display import get_metric_display
from siftlab.studies.verdicts import Verdict

_AXIS_LABELS = {"seed": "the seed", "reading": "the interpretation", "judge": "the evaluator's settings"}
_VERDICT_STYLES: dict[str, dict[str, Any]] = {
    Verdict.HOLDS: {"marker": "o", "color": COLORS[0]},
    Verdict.IN_PART: {"marker": "o", "color": COLORS[4], "fillstyle": "left"},
    Verdict.FAILS: {"marker": "x", "color": COLORS[1], "markeredgewidth": 1.4},
    Verdict.NOT_TESTED: {"marker": "_", "color": "0.6"},
}
_ROW_HEIGHT = 0.15  # inches


def describe_support(rows: Sequence[Mapping[str, Any]], key: str = "verdict") -> str:
    """Return how many variants share the `key` of row 0, the main run, and which axes change it."""
    tested = [row for row in rows if row[key] != Verdict.NOT_TESTED]
    if not rows or rows[0][key] == Verdict.NOT_TESTED:
        return ""
    changed = [row for row in tested if row[key] != rows[0][key]]
    causes = []
    for axis, label in (_AXIS_LABELS | {"datasets": "the data sets"}).items():
        if names := [row["variant"] for row in changed if row["axis"] == axis]:
            causes.append(label if axis == "seed" else f"{label} ({'; '.join(names)})")
    count = f"in {len(tested) - len(changed)} of {len(tested)} variants"
    return f"{count}; it depends on {join_words(causes)}" if causes else count


def build_verdict_table(verdicts: pd.DataFrame) -> Table:
    """`verdicts` has one study's rows of robustness.csv."""
    by_variant = verdicts.drop_duplicates("variant").set_index("variant")
    values = verdicts.pivot(index="variant", columns="claim", values="verdict").add_prefix("claim ")
    values = by_variant.reproduction.to_frame("paper").join(values)
    note = "robustness.csv also has what was measured in each variant."
    title = "Each verdict under each variant"
    return Table("robustness_table", title, values, note=note, protocol=verdicts.protocol.iloc[0])


def build_variant_effect_table(effects: pd.DataFrame, subject: str) -> Table:
    """`effects` has one study's rows of robustness_effects.csv."""
    display = get_metric_display(effects.metric.iloc[0])
    rows = effects.set_index(["variant", "classifier"] if effects.classifier.nunique() > 1 else "variant")
    return Table(
        "robustness_effects",
        f"{subject} minus {effects.baseline.iloc[0]} under each variant: {display.difference_label}",
        rows[["conclusion", "difference", "n_datasets"]].rename(columns={"n_datasets": "data sets"}),
        {"difference": display.number_format.as_signed()},
        lower=rows.ci_low.to_frame("difference"),
        upper=rows.ci_high.to_frame("difference"),
        note="The mean difference over data sets, with its 95% t interval.",
        protocol="nested",
        key_column="conclusion",
    )


def plot_study_verdicts(verdicts: pd.DataFrame) -> Plot:
    figure = Figure(
        figsize=(COLUMN_WIDTH, 0.9 + _ROW_HEIGHT * verdicts.variant.nunique()), layout="constrained"
    )
    _draw_verdicts(figure.subplots(), verdicts)
    add_legend(figure)
    note = (
        "Each row changes one thing: the seed, the interpretation of a step that the paper leaves open, or "
        "the evaluator's settings."
    )
    return Plot("robustness", "Each verdict under each variant", figure, verdicts.protocol.iloc[0], note)


def plot_all_verdicts(verdicts: pd.DataFrame) -> Figure:
    """Draw a panel for each study, with its protocol in the title."""
    by_study = dict(list(verdicts.groupby("study", sort=False)))
    n_rows = max(rows.variant.nunique() for rows in by_study.values())
    figure = Figure(
        figsize=(0.9 * COLUMN_WIDTH * len(by_study), 0.9 + _ROW_HEIGHT * n_rows), layout="constrained"
    )
    for axes, (study, rows) in zip(figure.subplots(1, len(by_study), squeeze=False).flat, by_study.items()):
        axes.set_title(escape_math_text(f"{study} ({PROTOCOL_LABELS[rows.protocol.iloc[0]]})"))
        _draw_verdicts(axes, rows)
    add_legend(figure)
    return figure


def _draw_verdicts(axes: Any, verdicts: pd.DataFrame) -> None:
    row_indices, variants = pd.factorize(verdicts.variant)
    for verdict, style in _VERDICT_STYLES.items():
        mask = (verdicts.verdict == verdict).to_numpy()
        axes.plot(verdicts.claim[mask], row_indices[mask], linestyle="", markersize=5, label=verdict, **style)
    for first_row in pd.Series(row_indices).groupby(verdicts.axis.to_numpy()).min():
        axes.axhline(first_row - 0.5, color="0.8", linewidth=0.6)
    axes.set_yticks(range(len(variants)), map(escape_math_text, variants))
    axes.set_ylim(len(variants) - 0.5, -0.5)
    axes.set(xticks=verdicts.claim.unique(), xlabel="claim", xlim=(0.5, verdicts.claim.max() + 0.5))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
