r"""Render a `Table` as a LaTeX float for `\input`, and build a document of tables and figures.

A float needs booktabs. With graphicx, one that would exceed the page is also scaled down to fit.
"""

import math
import textwrap
from collections.abc import Iterable
from itertools import batched

from pylatexenc.latexencode import unicode_to_latex

from siftlab.reporting.protocols import describe_protocol
from siftlab.reporting.table import Cell, CellGrid, Table, format_cells

# Widths are in characters of \scriptsize type.
_MAX_UNWRAPPED_WIDTH = 34
_JOURNAL_COLUMN_WIDTH = 55
_PAGE_WIDTH = 100
_MAX_LINES_PER_FLOAT = 72
_MAX_CELL_LENGTH = 1500  # a float cannot break across pages; the other formats have the full text
_MAX_FIGURE_HEIGHT_INCHES = 9.4
_MAX_FIGURE_WIDTH_INCHES = 7.0

_FIT_TO_PAGE = r"""\ifdefined\resizebox
\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi
\ifdim\dimexpr\ht0+\dp0\relax>0.85\textheight\sbox0{\resizebox*{!}{0.85\textheight}{\usebox0}}\fi
\fi\usebox0"""


def escape_latex(text: str) -> str:
    text = " ".join(text.split()).replace("◦", "∘")
    text = unicode_to_latex(text, unknown_char_policy="unihex", unknown_char_warning=False)
    # Without the braces, a leading [ or * would be parsed as an argument of the preceding line break.
    return "{" + text.replace(r"\_", r"\_\allowbreak{}") + "}"


def render_latex(table: Table, label: str) -> str:
    """Return one float, labelled `tab:<label>`. Only a table of more rows than a page holds is continued."""
    grid = format_cells(table)
    widths = _measure_columns(grid, stack_spread=False)
    # In a wide table, each standard deviation goes below its mean.
    stack_spread = _sum_widths(widths) > _PAGE_WIDTH and any(cell.spread for row in grid.body for cell in row)
    if stack_spread:
        widths = _measure_columns(grid, stack_spread=True)
    caption = f"{table.title}. {table.note}".strip()
    protocol = f" {describe_protocol(table.protocol)}." if table.protocol else ""

    wrapped_width = max(_get_wrapped_share(widths) * _PAGE_WIDTH, 1)
    n_lines = sum(_count_lines(row, wrapped_width, stack_spread) for row in grid.rows)
    rows_per_float = math.ceil(len(grid.body) / max(math.ceil(n_lines / _MAX_LINES_PER_FLOAT), 1))
    parts = list(batched(grid.body, rows_per_float, strict=False)) if grid.body else [()]
    environment = "table*" if _sum_widths(widths) > _JOURNAL_COLUMN_WIDTH else "table"
    lines = []
    for number, body in enumerate(parts, 1):
        footer = grid.footer if number == len(parts) else []
        lines += [
            rf"\begin{{{environment}}}[tp]",
            rf"\caption{escape_latex((caption if number == 1 else f'{table.title}, continued.') + protocol)}",
            rf"\label{{tab:{label}{f'-{number}' if number > 1 else ''}}}",
            r"\smallskip\centering\scriptsize\setlength{\tabcolsep}{4pt}",
            rf"\sbox0{{\begin{{tabular}}{{{_format_alignment(grid, widths)}}}",
            r"\toprule",
            " & ".join(map(_format_heading, grid.header, widths, grid.is_numeric)) + r" \\",
            r"\midrule",
            *(_format_row(row, stack_spread) for row in body),
            *([r"\midrule"] if footer else []),
            *(_format_row(row, stack_spread) for row in footer),
            r"\bottomrule",
            r"\end{tabular}}",
            _FIT_TO_PAGE,
            rf"\end{{{environment}}}",
        ]
    return "\n".join(lines) + "\n"


def _measure_columns(grid: CellGrid, stack_spread: bool) -> list[int]:
    widths = []
    for index, heading in enumerate(grid.header):
        lengths = [min(len(heading), 12), *map(len, heading.split())]
        for row in grid.rows:
            cell = row[index]
            lengths.append(max(len(cell.value) + 2, len(cell.spread)) if stack_spread else len(cell.text))
        widths.append(max(lengths))
    return widths


def _sum_widths(widths: Iterable[int]) -> int:
    return sum(width + 2 for width in widths)


def _get_wrapped_share(widths: list[int]) -> float:
    """Return the share of the line width that each column of wrapped text gets."""
    unwrapped = [width for width in widths if width <= _MAX_UNWRAPPED_WIDTH]
    available_share = 0.93 - _sum_widths(unwrapped) / _PAGE_WIDTH
    return max(available_share / max(len(widths) - len(unwrapped), 1), 0.25)


def _count_lines(row: list[Cell], wrapped_width: float, stack_spread: bool) -> int:
    longest = max(len(cell.text) for cell in row)
    if longest > _MAX_UNWRAPPED_WIDTH:
        return math.ceil(longest / wrapped_width)
    return 2 if stack_spread else 1


def _format_alignment(grid: CellGrid, widths: list[int]) -> str:
    wrapped = rf"p{{{_get_wrapped_share(widths):.2f}\linewidth}}"
    return "".join(
        wrapped if width > _MAX_UNWRAPPED_WIDTH else "r" if is_numeric else "l"
        for width, is_numeric in zip(widths, grid.is_numeric)
    )


def _stack_lines(lines: Iterable[str], alignment: str, anchor: str) -> str:
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{alignment}@{{}}}}" + r"\\".join(lines) + r"\end{tabular}"


def _format_heading(heading: str, width: int, is_numeric: bool) -> str:
    lines = textwrap.wrap(heading, max(width, 1), break_long_words=False, break_on_hyphens=False)
    if len(lines) < 2:
        return escape_latex(heading)
    return _stack_lines(map(escape_latex, lines), "r" if is_numeric else "l", "b")


def _format_row(row: list[Cell], stack_spread: bool) -> str:
    texts = []
    for cell in row:
        font = r"\textbf" if cell.bold else ""
        if stack_spread and cell.spread:
            lines = [font + escape_latex(f"{cell.symbol} {cell.value}"), escape_latex(cell.spread)]
            texts.append(_stack_lines(lines, "r", "t"))
        else:
            texts.append(
                font + escape_latex(textwrap.shorten(cell.text, _MAX_CELL_LENGTH, placeholder=" [...]"))
            )
    return " & ".join(texts) + r" \\"


def render_latex_figure(path: str, caption: str, label: str, width: float, height: float) -> str:
    """Return a float that includes the figure at `path`, whose `width` and `height` are in inches."""
    scale = min(1, _MAX_FIGURE_HEIGHT_INCHES / height, _MAX_FIGURE_WIDTH_INCHES / width)
    lines = [
        r"\begin{figure}[p]\centering",
        rf"\includegraphics[scale={scale:.2f}]{{{path}}}",
        rf"\caption{escape_latex(caption)}\label{{fig:{label}}}",
        r"\end{figure}",
    ]
    return "\n".join(lines)


def render_latex_document(floats: Iterable[str]) -> str:
    """Return a document with each of the LaTeX fragments `floats` on a separate page."""
    lines = [
        r"\documentclass{article}",
        r"\usepackage[T1]{fontenc}",
        r"\usepackage[a4paper,margin=15mm]{geometry}",
        r"\usepackage{amssymb,booktabs,graphicx}",
        r"\begin{document}\sloppy",
        *(rf"{fragment}\clearpage" for fragment in floats),
        r"\end{document}",
    ]
    return "\n".join(lines) + "\n"
