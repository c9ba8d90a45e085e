"""Number formats for table cells, axis labels and sentences."""

from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

MISSING_TEXT = "–"


@dataclass(frozen=True)
class NumberFormat:
    """How to display a number.

    Attributes
    ----------
    digits : int
        Digits after the decimal point.
    scale : float
        Factor applied before rounding; 100 displays a proportion in percent.
    signed : bool
        Whether positive numbers get a plus sign.
    unit : str
        Suffix such as "%". In CSV it moves to the column header.
    scientific_below : float
        Nonzero magnitudes below this threshold use scientific notation.
    """

    digits: int = 4
    scale: float = 1
    signed: bool = False
    unit: str = ""
    scientific_below: float = 0

    def format_number(self, value: float) -> str:
        """Return `value` for display, with thousands separators and the unit."""
        if pd.isna(value):
            return MISSING_TEXT
        return self._apply_format(value, ("+" if self.signed else "") + "z,") + self.unit

    def format_csv_number(self, value: float) -> str:
        """Return `value` as a plain numeric literal, or "" if it is missing."""
        return "" if pd.isna(value) else self._apply_format(value, "z")

    def as_signed(self) -> Self:
        return replace(self, signed=True)

    def _apply_format(self, value: float, options: str) -> str:
        scaled = self.scale * value
        if 0 < abs(scaled) < self.scientific_below:
            return f"{scaled:{options}.1e}"
        return f"{scaled:{options}.{self.digits}f}"


INTEGER = NumberFormat(0)
PERCENT = NumberFormat(1, scale=100, unit="%")
P_VALUE = NumberFormat(3, scientific_below=0.001)
