import warnings

import pytest
from matplotlib import font_manager
from matplotlib.figure import Figure

from siftlab.reporting import fonts
from siftlab.reporting.figures import add_protocol_label, render_figure, use_figure_style

CHINESE_NAME = "模糊粗糙集"


@pytest.fixture
def figure():
    fonts._find_family.cache_clear()
    fonts._warn_missing_font.cache_clear()
    with use_figure_style():
        figure = Figure(layout="constrained")
        figure.subplots().set_yticks([0, 1], [CHINESE_NAME, "plain"])
    return figure


def test_chinese_label_uses_an_installed_font(figure):
    if fonts._find_family(frozenset(map(ord, CHINESE_NAME))) is None:
        pytest.skip("needs a CJK font")
    render_figure(figure, "png")
    with warnings.catch_warnings(action="error"):  # matplotlib warns for each glyph that it cannot draw
        figure.draw_without_rendering()


def test_missing_font_gives_one_warning(figure, monkeypatch):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    with pytest.warns(UserWarning, match="install a font") as caught:
        for file_format in ("png", "pdf"):
            render_figure(figure, file_format)
    assert len(caught) == 1


@pytest.mark.parametrize("layout", ["constrained", None])
def test_protocol_label_is_above_the_axes(layout):
    figure = Figure(figsize=(3, 2), layout=layout)
    axes = figure.subplots() if layout else figure.add_axes((0, 0, 1, 1))
    add_protocol_label(figure, "paper")
    figure.draw_without_rendering()
    [label] = figure.texts
    assert label.get_text() == "Protocol: optimistic"
    assert label.get_window_extent().y0 >= axes.get_window_extent().y1
