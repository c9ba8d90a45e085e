"""Parsing one column of saved cells as numbers, dates, durations or categories."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from siftlab.core.categories import format_category
from siftlab.core.errors import InputError
from siftlab.io import dates
from siftlab.io.cells import format_cell
from siftlab.io.spelling import BOOLEAN_WORD, MISSING, MISSING_NUMBER, merge_spellings

_NUMBER_BY_DECIMAL_MARK = {
    ".": re.compile(r"[-+]?(([1-9]\d{0,2}((,\d\d)*,\d{3}|([, ']\d{3})+)|\d+)(\.\d*)?|\.\d+)([eE][-+]?\d+)?"),
    ",": re.compile(r"[-+]?(([1-9]\d{0,2}([. ']\d{3})+|\d+)(,\d+)?|,\d+)([eE][-+]?\d+)?"),
}
_TO_ASCII = str.maketrans("−’０１２３４５６７８９．，－", "-'0123456789.,-")
_UNIT_SYMBOL = re.compile(r" ?[$€£¥%] ?")
_ACCOUNTING_ZERO = re.compile(r"[$€£¥] ?[-–]+|[-–]+ ?[$€£¥]")
_ZERO_PADDED_CODE = re.compile(r"0\d+")
_ALPHANUMERIC_CODE = re.compile(r"[A-Z][\w./ -]*\d[\w./-]*|[a-z]+[-_/]?\d\w*")  # PC 7749, A/5 2117
_DIGITS = re.compile(r"\d+")
_MEASUREMENT = re.compile(r"[<>~≤≥]?=? ?-?[\d.,]*\d ?[^\W\d]{0,5}(/\w+)?")
_INVALID_CELL_MESSAGE = (
    "which is not a {}, though others in the column are. Correct it, or declare the column: "
    "--numeric makes such cells missing, --nominal keeps all as categories"
)


class ColumnParser:
    """A million distinct numbers have few *shapes*, such as -0.111, in which digits are replaced by 1.

    Patterns are matched once per shape, so each mask here has one entry per shape.
    """

    def __init__(self, cells: pd.Series) -> None:
        is_stored_number = np.zeros(len(cells), bool)
        if cells.dtype == object:  # in a workbook, equal values such as 1 and 1.0 are one value
            codes, uniques = pd.factorize(cells.to_numpy())
            is_stored_number = np.array([_is_stored_number(cell) for cell in uniques])[codes]
            cells = (
                pd.Series(list(map(format_cell, uniques)), name=cells.name).take(codes).set_axis(cells.index)
            )
        self.cells = cells
        self.is_duration = False
        codes, shapes = _encode_shapes(cells)
        self.shape_indices, keys = pd.factorize(2 * codes + is_stored_number)
        self.shapes = shapes.take(keys // 2).to_pylist()
        self.is_stored_number = keys % 2 == 1
        self.counts = np.bincount(self.shape_indices)
        self.texts = list(map(_normalize_text, self.shapes))
        self.is_zero = _match_texts(_ACCOUNTING_ZERO, self.texts)
        self.numerals = [
            "0" if is_zero else _strip_symbols(text) for text, is_zero in zip(self.texts, self.is_zero)
        ]
        self.is_missing_text = _match_texts(MISSING, self.texts)
        self.is_missing_number = self.is_missing_text | _match_texts(MISSING_NUMBER, self.texts)
        self.matches_mark = {
            mark: _match_texts(pattern, self.numerals) | self.is_stored_number
            for mark, pattern in _NUMBER_BY_DECIMAL_MARK.items()
        }
        self.is_number = self.matches_mark["."] | self.matches_mark[","]
        self.decimal_marks = set()  # those that some cell shows unambiguously
        if self.is_number[~self.is_missing_number].all():
            for mark, other_mark in (".,", ",."):
                if (self.matches_mark[mark] & ~self.matches_mark[other_mark]).any():
                    self.decimal_marks.add(mark)

    def parse_column(
        self, is_declared_numeric: bool, decimal: str | None, default_mark: str | None, separator: str
    ) -> Any:
        if (timestamps := self._parse_dates(is_declared_numeric)) is not None:
            return timestamps
        if (seconds := self._parse_durations(is_declared_numeric)) is not None:
            self.is_duration = True
            return seconds
        if is_declared_numeric or self._is_numeric():
            return self._parse_numbers(is_declared_numeric, decimal, default_mark, separator)
        return self.parse_categories(is_declared=False)

    def parse_categories(self, is_declared: bool) -> pd.Categorical:
        # Among numeric codes, and among yes and no, NA is a missing value.
        is_present = ~self.is_missing_number
        has_numeric_codes = self.is_number.any() and self.is_number[is_present].all()
        is_missing = self.is_missing_number if has_numeric_codes else self.is_missing_text
        is_boolean = _match_texts(BOOLEAN_WORD, self.texts)
        if is_boolean.any() and is_boolean[is_present].all() and not is_declared:
            is_missing = is_missing | np.array([text == "NA" for text in self.texts])
        codes, uniques = pd.factorize(self.cells)
        is_unique_missing = np.empty(len(uniques), bool)
        is_unique_missing[codes] = is_missing[self.shape_indices]
        normalized = map(_normalize_text, uniques.tolist())
        categories = [format_category(text) if text.endswith("0") else text for text in normalized]
        texts = pd.Series(categories, dtype="str").mask(is_unique_missing)
        return pd.Categorical(texts)[codes] if is_declared else merge_spellings(codes, texts, keep_codes=True)

    def _count_present(self) -> int:
        return self.counts[~self.is_missing_number].sum()

    def _parse_dates(self, is_declared: bool) -> np.ndarray | None:
        """Return None unless most cells are dates."""
        min_count = 0.8 * self._count_present()
        is_date = _match_texts(dates.DATE, self.texts)
        if self.counts[is_date].sum() <= min_count:
            return None
        is_date_row = is_date[self.shape_indices]
        codes, uniques = pd.factorize(self.cells[is_date_row])
        candidates = []
        for interpretation in dates.parse_dates(pd.Series(uniques)):
            candidates.append(np.full(len(self.cells), np.datetime64("NaT", "us")))
            candidates[-1][is_date_row] = interpretation.to_numpy()[codes]
        timestamps = candidates[0]
        if (~np.isnat(timestamps)).sum() <= min_count:
            return None
        if len(candidates) > 1:
            reason = (
                "whose day and month could be either way round. Write dates as 2024-03-31, or give --nominal"
            )
            raise self._make_error(is_date_row & (timestamps != candidates[1]), reason)
        is_invalid = np.isnat(timestamps) & ~self.is_missing_number[self.shape_indices]
        if is_invalid.any() and not is_declared:
            raise self._make_error(is_invalid, _INVALID_CELL_MESSAGE.format("date"))
        return timestamps

    def _parse_durations(self, is_declared: bool) -> np.ndarray | None:
        """Return seconds, or None unless the cells are durations or times of day."""
        has_duration_shape = _match_texts(dates.DURATION, self.texts)
        min_count = (0.8 if is_declared else 1) * self._count_present()
        if not has_duration_shape.any() or self.counts[has_duration_shape].sum() < min_count:
            return None
        codes, uniques = pd.factorize(self.cells)
        return np.array([dates.parse_duration(_normalize_text(text)) for text in uniques])[codes]

    def _is_numeric(self) -> bool:
        n_present = self._count_present()
        if _match_texts(_ZERO_PADDED_CODE, self.texts).any() and not self.decimal_marks:
            return False
        is_code = _match_texts(_ALPHANUMERIC_CODE, self.texts)
        has_only_integers = _match_texts(_DIGITS, self.texts)[self.is_number].all()
        if (
            has_only_integers
            and self.counts[is_code].sum() >= 0.02 * n_present
            and self._has_distinct(3, is_code)
        ):
            return False
        is_measurement = _match_texts(_MEASUREMENT, self.texts)
        if self.counts[is_measurement].sum() > 0.8 * n_present and self._has_distinct(21, is_measurement):
            return True
        if not self.is_number.any():
            return bool(self.is_missing_text.all())
        # Many distinct numbers mark a numeric column even if most cells are like "<5".
        min_share = 0.2 if self._has_distinct(5, self.is_number) else 0.5
        return self.counts[self.is_number].sum() >= min_share * n_present

    def _parse_numbers(
        self, is_declared: bool, decimal: str | None, default_mark: str | None, separator: str
    ) -> np.ndarray:
        consistent_marks = [mark for mark in decimal or ".," if self.matches_mark[mark][self.is_number].all()]
        is_invalid = ~self.is_number & ~self.is_missing_number
        if decimal:
            is_invalid |= self.is_number & ~self.matches_mark[decimal]
        if is_invalid.any() and not is_declared:
            raise self._make_error(is_invalid[self.shape_indices], _INVALID_CELL_MESSAGE.format("number"))
        if decimal:
            marks = [decimal]
        elif len(consistent_marks) == 2:
            if default_mark is None:
                self._check_unambiguous_marks(separator)
            marks = [default_mark or "."]
        else:
            marks = consistent_marks or [".", ","]
        values = np.where(
            self.is_zero[self.shape_indices], 0, self._convert_shapes(self.is_stored_number, ".")
        )
        for mark in marks:
            converted = self._convert_shapes(
                self.matches_mark[mark] & ~self.is_stored_number & ~self.is_zero, mark
            )
            if (is_conflict := (converted < values) | (converted > values)).any():
                raise self._make_error(
                    is_conflict, "among both decimal points and decimal commas. Use one kind"
                )
            values = np.fmax(values, converted)
        return values

    def _check_unambiguous_marks(self, separator: str) -> None:
        is_written = self.is_number & ~self.is_stored_number
        has_comma, has_point = (
            np.array([mark in text for text in self.numerals]) & is_written for mark in ",."
        )
        # A program that writes three decimals gives them to every number, and seldom uses semicolons.
        if separator != ";" and has_point[is_written].all():
            has_point[:] = False
        for mark_name, has_mark in (("comma", has_comma), ("point", has_point)):
            if has_mark.any():
                reason = f"whose {mark_name} may mark decimals or thousands. Give --decimal"
                raise self._make_error(has_mark[self.shape_indices], reason)

    def _convert_shapes(self, shape_mask: np.ndarray, mark: str) -> np.ndarray:
        """Return the numbers in the rows of the masked shapes, and NaN in the other rows."""
        row_mask = shape_mask[self.shape_indices]
        cells = pa.array(self.cells[row_mask])
        characters = set("".join(compress(self.shapes, shape_mask)))
        # The decimal mark goes last, so that a comma that has become a point is not removed as a separator.
        for character in sorted(
            characters, key=lambda character: _to_plain_character(character, mark) == "."
        ):
            if (replacement := _to_plain_character(character, mark)) != character:
                cells = pc.replace_substring(cells, character, replacement)
        values = np.full(len(self.cells), np.nan)
        values[row_mask] = cells.cast(pa.float64())
        return values

    def _has_distinct(self, count: int, shape_mask: np.ndarray) -> bool:
        """Return whether at least `count` distinct cells have the masked shapes."""
        return shape_mask.sum() >= count or self.cells[shape_mask[self.shape_indices]].nunique() >= count

    def _make_error(self, row_mask: np.ndarray, reason: str) -> InputError:
        row = row_mask.argmax()
        text = _normalize_text(self.cells.iloc[row])
        return InputError(
            f"Column {self.cells.name!r}, row {self.cells.index[row]}, holds {text!r}, {reason}."
        )


def _encode_shapes(cells: pd.Series) -> tuple[np.ndarray, pa.Array]:
    """Return each cell's shape index, and the shapes.

    A leading zero is kept, as it is the only digit that a pattern distinguishes. The bytes are rewritten
    directly, because Arrow's regular expressions would take most of the reading time.
    """
    texts = pa.chunked_array(pa.array(cells, pa.large_string())).combine_chunks()
    _, offsets, content = texts.buffers()
    data = np.frombuffer(content, np.uint8)
    is_digit = (data >= ord("0")) & (data <= ord("9"))
    follows_digit = np.append(False, is_digit)
    follows_digit[np.frombuffer(offsets, np.int64, texts.offset + len(texts))] = False
    becomes_one = is_digit & (follows_digit[:-1] | (data != ord("0")))
    shape_data = pa.py_buffer(data * ~becomes_one + np.uint8(ord("1")) * becomes_one)
    shapes = pa.LargeStringArray.from_buffers(len(texts), offsets, shape_data, offset=texts.offset)
    encoded = shapes.dictionary_encode()
    return encoded.indices.to_numpy(), encoded.dictionary


def _normalize_text(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _is_stored_number(cell: Any) -> bool:
    return isinstance(cell, int | float) and not isinstance(cell, bool)


def _match_texts(pattern: re.Pattern[str], texts: Iterable[str]) -> np.ndarray:
    return np.array([pattern.fullmatch(text) is not None for text in texts], bool)


def _strip_symbols(text: str) -> str:
    """Remove a currency or percent sign. In accounting notation, (5) is -5."""
    text = _UNIT_SYMBOL.sub("", text.translate(_TO_ASCII), count=1).lstrip("'")
    return f"-{text[1:-1]}" if text.startswith("(") and text.endswith(")") else text


def _to_plain_character(character: str, mark: str) -> str:
    """Map a character of a number to that of a float literal, or to nothing."""
    character = character.translate(_TO_ASCII)
    if character.isdecimal():
        return str(int(character))
    return {mark: ".", "(": "-", "-": "-", "e": "e", "E": "E"}.get(character, "")
