"""The critical-difference diagram (Demšar, JMLR 7, 2006)."""

import math
import warnings
from collections.abc import Hashable, Mapping
from typing import Any

lazy from matplotlib.axes import Axes
lazy from matplotlib.backends.backend_agg import FigureCanvasAgg
lazy from matplotlib.figure import Figure

from siftlab.core.style import COLORS, COLUMN_WIDTH
from siftlab.stats.paired import Comparison
from siftlab.stats.ranks import FriedmanResult

# Lengths are in inches, and the figure grows to fit its text, so labels cannot collide.
_LABEL_SPACING = 0.15
_BAR_SPACING = 0.07
_PADDING = 0.05
_FONT_SIZE = 7
_CHARACTER_WIDTH = 0.058


def cd_diagram(
    test: FriedmanResult,
    title: str | None = None,
    subject: Hashable | None = None,
    comparisons: Mapping[Hashable, Comparison] | None = None,
) -> Figure:
    """Draw the mean ranks, best on the left, with a bar across each of `test.groups`.

    Methods under one bar do not differ significantly. The ruler shows Nemenyi's critical difference.

    Parameters
    ----------
    test : FriedmanResult
        What `friedman` returned.
    title : str, optional
        A heading.
    subject : str, optional
        A method to highlight.
    comparisons : mapping, optional
        What `against_rivals` returned for `subject`. The diagram then shows that test in place of Nemenyi's:
        a bar joins the subject to each method from which it does not differ significantly.

    Examples
    --------
    >>> from siftlab.stats import friedman
    >>> figure = cd_diagram(friedman([[0.9, 0.8, 0.1], [0.8, 0.7, 0.2]]), subject=0)
    """
    figure = Figure()
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    n_methods = len(test.ranks)
    n_left = math.ceil(n_methods / 2)
    labels = [f"{' '.join(str(method).split())} ({test.ranks[method]:.2f})" for method in test.order]
    label_width = _CHARACTER_WIDTH * (max(map(len, labels[:n_left])) + max(map(len, labels[n_left:])))
    axis_width = max(1.0, COLUMN_WIDTH - 8 * _PADDING - label_width)
    rank_width = axis_width / (n_methods - 1)
    _draw_rank_axis(axes, n_methods, rank_width)
    if title:
        _draw_text(axes, axis_width / 2, 0.56, title, weight="bold")

    ruler_width = 0.0
    if comparisons is not None:
        groups = [(subject, method) for method, result in comparisons.items() if not result.significant]
        _draw_text(axes, axis_width / 2, 0.33, "Bars: no significant difference (Wilcoxon–Holm)")
    else:
        groups = [(group[0], group[-1]) for group in test.groups if len(group) > 1]
        if n_methods > 2:  # two methods are compared by a paired test
            ruler_width = min(test.cd, n_methods - 1) * rank_width
            _draw_line(axes, [0, ruler_width], [0.28, 0.28], marker="|", markersize=5, gid="cd-ruler")
            _draw_text(axes, 0, 0.39, f"CD = {test.cd:.2f}", ha="left")
    positions = (test.ranks - 1) * rank_width
    # The markers keep the bar of exactly tied methods visible.
    bar_style = {"color": COLORS[0], "linewidth": 2.2, "marker": "o", "markersize": 2.5, "zorder": 3}
    for index, (first, last) in enumerate(groups):
        y = -0.12 - index * _BAR_SPACING
        _draw_line(axes, [positions[first], positions[last]], [y, y], gid=f"group-{index}", **bar_style)

    top = -0.2 - len(groups) * _BAR_SPACING
    for index, (method, label) in enumerate(zip(test.order, labels)):
        is_left = index < n_left
        y = top - (index if is_left else n_methods - 1 - index) * _LABEL_SPACING
        line_end = -_PADDING if is_left else axis_width + _PADDING
        text_start = line_end + (-_PADDING if is_left else _PADDING) / 2
        color, weight = (COLORS[1], "bold") if method == subject else ("black", "normal")
        _draw_line(axes, [positions[method], positions[method], line_end], [0, y, y], color=color)
        _draw_text(axes, text_start, y, label, "right" if is_left else "left", color=color, weight=weight)
    _crop_to_content(figure, axes, ruler_width)
    return figure


def _draw_line(axes: Axes, x: list[float], y: list[float], **style: Any) -> None:
    axes.plot(x, y, **{"color": "black", "linewidth": 0.8, **style})


def _draw_text(axes: Axes, x: float, y: float, text: str, ha: str = "center", **style: Any) -> None:
    axes.text(x, y, text, ha=ha, va="center", size=_FONT_SIZE, parse_math=False, **style)


def _draw_rank_axis(axes: Axes, n_methods: int, rank_width: float) -> None:
    _draw_line(axes, [0, (n_methods - 1) * rank_width], [0, 0])
    label_step = math.ceil(0.19 / rank_width)
    for tick in range(n_methods):
        _draw_line(axes, [tick * rank_width] * 2, [0, 0.05])
        if tick % label_step == 0:
            _draw_text(axes, tick * rank_width, 0.13, str(tick + 1))


def _crop_to_content(figure: Figure, axes: Axes, min_right: float) -> None:
    """Measure the text at one data unit per inch, and resize the figure around it."""
    axes.set(xlim=(0, figure.get_figwidth()), ylim=(0, figure.get_figheight()))
    renderer = FigureCanvasAgg(figure).get_renderer()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+ ")  # rendering chooses a font for such characters later
        boxes = [text.get_window_extent(renderer) for text in axes.texts]
    font_allowance = 1.03  # text widths vary with the file format
    left = min(box.x0 for box in boxes) / figure.dpi * font_allowance - 2 * _PADDING
    right = max(min_right, max(box.x1 for box in boxes) / figure.dpi * font_allowance) + 2 * _PADDING
    bottom = min(box.y0 for box in boxes) / figure.dpi - _PADDING
    top = max(box.y1 for box in boxes) / figure.dpi + _PADDING
    axes.set(xlim=(left, right), ylim=(bottom, top))
    figure.set_size_inches(right - left, top - bottom)
