"""A command's answer, as text, JSON or an HTML page."""

import json
import math
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure
lazy from tqdm import tqdm

from siftlab.core.files import write_file_atomically
from siftlab.reporting.plot import Plot
from siftlab.reporting.renderers import render_text
from siftlab.reporting.table import Table
lazy from siftlab.reporting.exhibits import render_command_page


@dataclass(frozen=True)
class CommandOutput:
    title: str
    conclusion: str
    parse_summary: str
    fields: dict[str, Any]  # what --json prints
    tables: Sequence[Table]
    plots: Sequence[Plot] = ()

    def emit(self, arguments: Namespace) -> None:
        if arguments.report:
            exhibits: list[Table | Plot] = [*self.plots, *self.tables]
            page = render_command_page(self.title, self.conclusion, exhibits, self.parse_summary)
            write_file_atomically(arguments.report, page)
        if arguments.json:
            print(json.dumps(_to_json_value(self.fields), indent=2))
        else:
            print("\n\n".join([self.conclusion, *map(render_text, self.tables)]))


def draw_figure(plot: Callable[[Axes], Any], width: float, height: float) -> Figure:
    """Call `plot` on the axes of a new figure of this size in inches, without pyplot's global state."""
    figure = Figure(figsize=(width, height), layout="constrained")
    plot(figure.subplots())
    return figure


def show_progress(steps: Iterable[Any]) -> Iterable[Any]:
    """Show a bar on a terminal, once the work has taken two seconds."""
    return tqdm(steps, desc="Validating", delay=2, leave=False, mininterval=1, unit="step", disable=None)


def _to_json_value(value: Any) -> Any:
    """JSON has no NaN or infinity; they become null."""
    if isinstance(value, dict):
        return {key: _to_json_value(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_to_json_value(item) for item in value]
    value = value.item() if isinstance(value, np.generic) else value
    return None if isinstance(value, float) and not math.isfinite(value) else value
