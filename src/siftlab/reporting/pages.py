"""Fill the templates. A page is one file, with its figures and downloads embedded."""

import base64
import functools
import re
from typing import Any

lazy import jinja2

from siftlab.reporting.protocols import PROTOCOL_LABELS, describe_protocol
from siftlab.reporting.renderers import escape_markdown
from siftlab.reporting.table import Table, format_cells


def render_page(template: str, **context: Any) -> str:
    return _create_environment().get_template(template).render(**context)


def render_html(table: Table) -> str:
    """Return a `<table>` element, for a page or a notebook."""
    grid = format_cells(table)
    key_index = None
    if table.key_column in table.values:
        key_index = grid.n_label_columns + table.values.columns.get_loc(table.key_column)
    return render_page("table.html", grid=grid, key_index=key_index, protocol=table.protocol)


@functools.cache
def _create_environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("siftlab.reporting"),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {
        "md": escape_markdown,
        "to_anchor": lambda heading: re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-"),
        "encode_base64": lambda text: base64.b64encode(text.encode()).decode(),
        "decode_base64": lambda text: base64.b64decode(text).decode(),
    }
    environment.globals |= {"protocol_labels": PROTOCOL_LABELS, "describe_protocol": describe_protocol}
    return environment
