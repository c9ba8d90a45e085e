"""Render a table or figure in every format, as JSON-serializable data for the page templates."""

import base64
import re
from typing import Any

from siftlab.reporting.pages import render_html, render_page
from siftlab.reporting.plot import Plot
from siftlab.reporting.renderers import render_csv, render_markdown
from siftlab.reporting.table import Table
lazy from siftlab.reporting.figures import add_protocol_label, render_figure
lazy from siftlab.reporting.latex import render_latex

# The exhibit's attributes, and under "files" the base64-encoded contents of a file for each suffix.
type RenderedExhibit = dict[str, Any]


def get_paper_label(exhibit: Table | Plot) -> str | None:
    """Return "Table 3" for the exhibit named table3, or None for one that the paper lacks."""
    match = re.match(r"(table|figure)(\d+)", exhibit.name)
    part = exhibit.part if isinstance(exhibit, Plot) else ""
    return f"{match[1].capitalize()} {match[2]}{part}" if match else None


def render_exhibit(exhibit: Table | Plot, stem: str, latex_label: str) -> RenderedExhibit:
    keys = ("name", "title", "protocol", "note", "headline", "dataset")
    rendered = {key: getattr(exhibit, key) for key in keys}
    rendered |= {"stem": stem, "paper_label": get_paper_label(exhibit), "related": dict(exhibit.related)}
    if isinstance(exhibit, Table):
        files = {
            "csv": render_csv(exhibit).encode(),
            "md": render_markdown(exhibit).encode(),
            "tex": render_latex(exhibit, latex_label).encode(),
        }
        rendered |= {"kind": "table", "html": render_html(exhibit)}
    else:
        if exhibit.protocol:
            for figure in (exhibit.figure, *exhibit.panels):
                add_protocol_label(figure, exhibit.protocol)
        files = {suffix: render_figure(exhibit.figure, suffix) for suffix in ("svg", "pdf", "png")}
        rendered |= {
            "kind": "figure",
            "panels": [base64.b64encode(render_figure(panel, "svg")).decode() for panel in exhibit.panels],
            "inches": exhibit.figure.get_size_inches().tolist(),
        }
    rendered["files"] = {suffix: base64.b64encode(content).decode() for suffix, content in files.items()}
    return rendered


def get_file_content(exhibit: RenderedExhibit, suffix: str) -> bytes:
    return base64.b64decode(exhibit["files"][suffix])


def render_command_page(title: str, conclusion: str, exhibits: list[Table | Plot], footnote: str = "") -> str:
    """Return a command's self-contained page. Each line of `conclusion` is a paragraph."""
    rendered = [render_exhibit(exhibit, exhibit.name, exhibit.name) for exhibit in exhibits]
    return render_page(
        "command.html", title=title, conclusion=conclusion, exhibits=rendered, footnote=footnote
    )
