"""A figure of several panels: combined for a paper, and separate for a page."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from matplotlib.figure import Figure

from siftlab.core.style import COLUMN_WIDTH
from siftlab.reporting.figures import escape_math_text

# Draws on a figure or subfigure, and labels the artists that belong in the legend.
type PanelDrawer = Callable[[Any], None]


def draw_panels(drawers: Mapping[str, PanelDrawer], height: float = 2.3) -> tuple[Figure, list[Figure]]:
    """Return the combined figure and one figure for each panel. The keys of `drawers` are the titles."""
    n_columns = 3 if len(drawers) > 4 else min(len(drawers), 2)
    n_rows = math.ceil(len(drawers) / n_columns)
    size = (COLUMN_WIDTH * min(n_columns, 2), 0.85 * height * n_rows + 0.5)
    combined = Figure(figsize=size, layout="constrained")
    subfigures = combined.subfigures(n_rows, n_columns, squeeze=False).flat
    panels = [Figure(figsize=(COLUMN_WIDTH, height + 0.4), layout="constrained") for _ in drawers]
    for (title, draw), subfigure, panel in zip(drawers.items(), subfigures, panels):
        for canvas in (subfigure, panel):
            draw(canvas)
            canvas.axes[0].set_title(escape_math_text(title))
    for figure in (combined, *panels):
        add_legend(figure)
    return combined, panels


def add_legend(figure: Figure) -> None:
    """Add one legend below `figure`, with an entry for each distinct label of its axes."""
    handles = {}
    for axes in figure.axes:
        for handle, label in zip(*axes.get_legend_handles_labels()):
            handles[label] = handle
    if handles:
        entry_width = 0.45 + 0.062 * max(map(len, handles))  # inches
        n_columns = max(int(figure.get_figwidth() / entry_width), 1)
        figure.legend(handles.values(), handles, loc="outside lower center", ncols=n_columns, frameon=False)
