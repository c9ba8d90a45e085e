"""Font fallback for characters that matplotlib's default font lacks, such as Chinese."""

import functools
import warnings

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

_DEFAULT_FAMILY = "DejaVu Sans"
GLYPH_WARNING_PATTERN = r"Glyph \d+ .*missing from|Matplotlib currently does not support"


def apply_font_fallback(figure: Figure) -> None:
    """Add a fallback font to each text in `figure` that needs one."""
    texts = [text for text in figure.findobj(Text) if not text.get_text().isascii()]
    families = get_font_families("".join(text.get_text() for text in texts))
    if len(families) > 1:
        for text in texts:
            text.set_fontfamily(families)


def get_font_families(text: str) -> list[str]:
    """Return the families that together can draw `text`. Warn once per process if none can."""
    missing = frozenset(ord(character) for character in text if character.isprintable())
    missing -= _list_code_points(font_manager.findfont(_DEFAULT_FAMILY))
    if not missing:
        return [_DEFAULT_FAMILY]
    fallback = _find_family(missing)
    if fallback is None:
        _warn_missing_font()
        return [_DEFAULT_FAMILY]
    return [_DEFAULT_FAMILY, fallback]


@functools.cache
def _find_family(code_points: frozenset[int]) -> str | None:
    # matplotlib's cached font list lacks the fonts that were installed after it was built.
    for path in sorted(font_manager.findSystemFonts(), key=lambda path: ("Regular" not in path, path)):
        if code_points <= _list_code_points(path):
            font_manager.fontManager.addfont(path)
            return FT2Font(path).family_name
    return None


@functools.cache
def _list_code_points(font_path: str) -> frozenset[int]:
    try:
        font = FT2Font(font_path)
    except RuntimeError, OSError:  # a format that FreeType cannot read
        return frozenset()
    return frozenset(font.get_charmap()) if font.scalable else frozenset()


@functools.cache
def _warn_missing_font() -> None:
    warnings.warn(
        "No installed font has all the characters of a figure's labels, so some are drawn as boxes. "
        "For Chinese, Japanese or Korean, install a font such as Noto Sans CJK.",
        stacklevel=1,
    )
