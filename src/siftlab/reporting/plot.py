"""A figure with its caption. Importing this module does not load matplotlib."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

lazy from matplotlib.figure import Figure

type LazyFigure = Figure  # `dataclass` evaluates annotations, but not the value of an alias


@dataclass(frozen=True)
class Plot:
    """`name`, `protocol`, `note`, `headline`, `dataset` and `related` are as in `Table`.

    A page shows the `panels`, if any, in place of `figure`, so that they can wrap on a narrow screen.
    `part` is the letter of a paper's figure that has several parts.
    """

    name: str
    title: str
    figure: LazyFigure
    protocol: str | None = None
    note: str = ""
    headline: bool = False
    panels: Sequence[LazyFigure] = ()
    part: str = ""
    dataset: str | None = None
    related: Mapping[str, str] = field(default_factory=dict)
