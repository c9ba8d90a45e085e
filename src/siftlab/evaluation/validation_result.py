"""What the results of `validate_selector` and `validate_rules` share: their text and their HTML."""

import html
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Self

from siftlab.core.text import join_words
from siftlab.evaluation.leaks import Leak
from siftlab.reporting.renderers import render_text
from siftlab.reporting.table import Table
lazy from siftlab.reporting.pages import render_html


class ValidationResult(ABC):
    notes: Sequence[str]
    leaks: Sequence[Leak]
    without_leaks: Self | None

    @property
    def conclusion(self) -> str:
        """The answer in words, one paragraph a line. A probable leak comes first."""
        if not self.leaks:
            return "\n".join([self._describe_result(), *self.notes])
        leaks = join_words(f"{leak.column} ({leak.reason})" for leak in self.leaks)
        names = join_words(leak.column for leak in self.leaks)
        paragraphs = [f"Probable leak{'s' * (len(self.leaks) > 1)}: {leaks}."]
        if self.without_leaks is not None:
            paragraphs.append(f"Without {names}: {self.without_leaks._describe_result()}")
        return "\n".join([*paragraphs, f"With {names}: {self._describe_result()}", *self.notes])

    @property
    @abstractmethod
    def tables(self) -> list[Table]:
        """The tables that the command prints."""

    @abstractmethod
    def _describe_result(self) -> str: ...

    @abstractmethod
    def _collect_fields(self) -> dict[str, Any]: ...

    def to_dict(self) -> dict[str, Any]:
        """Return what the command prints with `--json`."""
        return self._collect_fields() | {
            "conclusion": self.conclusion,
            "leaks": [leak._asdict() for leak in self.leaks],
            "without_leaks": None if self.without_leaks is None else self.without_leaks._collect_fields(),
        }

    def __repr__(self) -> str:
        return "\n\n".join([self.conclusion, *map(render_text, self.tables)])

    def _repr_html_(self) -> str:
        parts = [f"<p>{html.escape(paragraph)}</p>" for paragraph in self.conclusion.split("\n")]
        for table in self.tables:
            parts += [f"<h4>{html.escape(table.title)}</h4>", render_html(table)]
            parts.append(f"<p><small>{html.escape(table.note)}</small></p>")
        return "".join(parts)
