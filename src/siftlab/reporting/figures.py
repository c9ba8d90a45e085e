"""The style that all figures share, and rendering with the same bytes on every run."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from siftlab.core.style import COLORS, MARKERS
from siftlab.reporting.fonts import GLYPH_WARNING_PATTERN, apply_font_fallback
from siftlab.reporting.protocols import describe_protocol

LINE_STYLES = ("-", "--", "-.", ":")
_PROTOCOL_LABEL_HEIGHT = 0.14  # inches
_RC_PARAMS: Any = {
    "font.size": 7.5,
    "xtick.labelsize": 7.5,
    "ytick.labelsize": 7.5,
    "axes.titlesize": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.columnspacing": 1.0,
    "legend.handletextpad": 0.4,
}
_METADATA_WITHOUT_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


@contextmanager
def use_figure_style() -> Iterator[None]:
    """Set font sizes that suit a journal column. Also usable as a decorator."""
    with mpl.rc_context(_RC_PARAMS), warnings.catch_warnings():
        warnings.filterwarnings("ignore", GLYPH_WARNING_PATTERN)  # `render_figure` reports missing glyphs
        yield


def get_line_style(series_index: int) -> dict[str, Any]:
    """Return a color, marker and dash pattern that distinguish a series, in grayscale too."""
    cycle, color_index = divmod(series_index, len(COLORS))
    return {
        "color": COLORS[color_index],
        "marker": MARKERS[(color_index + 3 * cycle) % len(MARKERS)],
        "linestyle": LINE_STYLES[(color_index + cycle) % len(LINE_STYLES)],
        "markersize": 3.5,
    }


def escape_math_text(text: object) -> str:
    return str(text).replace("$", r"\$")


def add_protocol_label(figure: Figure, protocol: str) -> None:
    """Extend `figure` upward by one line that states the protocol."""
    width, height = figure.get_size_inches()
    content_share = height / (height + _PROTOCOL_LABEL_HEIGHT)
    figure.set_size_inches(width, height + _PROTOCOL_LABEL_HEIGHT)
    engine = figure.get_layout_engine()
    if isinstance(engine, ConstrainedLayoutEngine):
        engine.set(rect=(0, 0, 1, content_share))
    else:
        for axes in figure.axes:
            box = axes.get_position()
            axes.set_position((box.x0, box.y0 * content_share, box.width, box.height * content_share))
    label_center = (1 + content_share) / 2
    figure.text(
        0.99, label_center, describe_protocol(protocol), ha="right", va="center", size=7, color="0.35"
    )


def render_figure(figure: Figure, file_format: str) -> bytes:
    """Return `figure` as the contents of a file; `file_format` is "svg", "pdf" or "png"."""
    apply_font_fallback(figure)
    buffer = io.BytesIO()
    with mpl.rc_context({"svg.hashsalt": "siftlab", "pdf.fonttype": 42}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", GLYPH_WARNING_PATTERN)
        figure.savefig(buffer, format=file_format, metadata=_METADATA_WITHOUT_DATE.get(file_format), dpi=150)
    figure.set_layout_engine("none")  # the next format reuses this layout, which takes half of the time
    return buffer.getvalue()
