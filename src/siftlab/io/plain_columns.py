"""Vectorized parsing of many columns at once, if their cells are plain numbers or plain words.

Most columns are, and a call for each would take sixty times as long on a wide table. Any other column goes
to `ColumnParser`, which gives the same result for these columns.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import is_object_dtype

from siftlab.io.spelling import BOOLEAN_WORD, MISSING, normalize_spelling

_N_SAMPLE_ROWS = 5  # rows that suggest what a column holds
_BATCH_CELLS = 1 << 19  # cells
_MISSING_MARKERS = pa.array(["", "NA", "?", "n/a", "NaN", "nan", "."], pa.large_string())
_LIKE_NUMBER = r"^(-?\d*[.,]?\d+([eE][-+]?\d+)?|NA|\?|n/a|NaN|nan|\.|)$"
_UNAMBIGUOUS_DECIMAL = r"^-?((0|\d{{4,}})?{0}\d+|\d+{0}(\d\d?|\d{{4,}}))$"  # unlike 1,234
_WORDS = re.compile(r"[^\W\d]\w*([ /-][^\W\d]\w*)*")
_MAX_WORDS = 2_000


class PlainColumns:
    def __init__(self, cells: pd.DataFrame) -> None:
        self.n_rows, self.width = cells.shape
        self.objects = cells.to_numpy().T if set(cells.dtypes) == {np.dtype(object)} else None
        if self.objects is None:
            self.columns = [pa.chunked_array(_to_arrow_text(column.array)) for _, column in cells.items()]
            sample = pa.chunked_array(
                [part for column in self.columns for part in column[:_N_SAMPLE_ROWS].chunks]
            )
            sample = sample.combine_chunks()
        else:
            # A workbook's numbers show neither decimal mark.
            first = self.objects[:, :_N_SAMPLE_ROWS].ravel()
            sample = _to_arrow_text([cell if isinstance(cell, str) else "0" for cell in first])
        self.is_like_number = (
            np.asarray(pc.match_substring_regex(sample, _LIKE_NUMBER)).reshape(self.width, -1).all(1)
        )
        self.sample = sample

    def find_decimal_marks(self, column_mask: np.ndarray) -> set[str]:
        """Return the decimal marks that the first rows show."""
        numbers = self.sample.filter(
            np.repeat(column_mask & self.is_like_number, len(self.sample) // self.width)
        )
        patterns = {mark: _UNAMBIGUOUS_DECIMAL.format(re.escape(mark)) for mark in ".,"}
        marked = {mark: numbers.filter(pc.match_substring(numbers, mark)) for mark in patterns}
        return {
            mark
            for mark in patterns
            if pc.any(pc.match_substring_regex(marked[mark], patterns[mark])).as_py()
        }

    def iter_number_batches(
        self, column_mask: np.ndarray, mark: str | None
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield column indices and their numbers. With no decimal `mark`, only columns of integers."""
        return self._iter_parsed_batches(
            column_mask & self.is_like_number, lambda batch: self._parse_numbers(batch, mark)
        )

    def iter_word_batches(self, column_mask: np.ndarray) -> Iterator[tuple[np.ndarray, list[pd.Categorical]]]:
        return self._iter_parsed_batches(column_mask & ~self.is_like_number, self._parse_words)

    def _iter_parsed_batches(
        self, column_mask: np.ndarray, parse_batch: Callable[[np.ndarray], Any]
    ) -> Iterator[tuple[np.ndarray, Any]]:
        """Bisect a batch that `parse_batch` rejects, until the irregular columns are isolated."""
        indices, size = np.flatnonzero(column_mask), max(1, _BATCH_CELLS // self.n_rows)
        batches = [indices[start : start + size] for start in range(0, len(indices), size)]
        while batches:
            batch = batches.pop()
            try:
                parsed = parse_batch(batch)
            except pa.ArrowInvalid, pa.ArrowTypeError:
                parsed = None
            if parsed is not None:
                yield batch, parsed
            elif len(batch) > 1:
                batches += np.array_split(batch, 2)

    def _stack_columns(self, batch: np.ndarray) -> pa.Array:
        if self.objects is not None:
            return pa.array(self.objects[batch].ravel(), pa.large_string())
        return pa.concat_arrays([part for index in batch for part in self.columns[index].chunks])

    def _parse_numbers(self, batch: np.ndarray, mark: str | None) -> np.ndarray | None:
        if self.objects is not None and float in (
            kinds := set(map(type, self.objects[batch, :_N_SAMPLE_ROWS].flat))
        ):
            stored = self.objects[batch]
            stored[stored == ""] = np.nan
            return (
                stored.astype(float)
                if kinds <= {float, str} and set(map(type, stored.flat)) == {float}
                else None
            )
        cells = self._stack_columns(batch)
        lengths = pc.binary_length(cells).to_numpy()
        short = np.flatnonzero(lengths <= 3)
        is_missing = np.zeros(len(cells), bool)
        is_missing[short] = pc.is_in(cells.take(short), _MISSING_MARKERS).to_numpy(zero_copy_only=False)
        if is_missing.any():
            cells = pc.if_else(is_missing, None, cells)
        if mark != "." and pc.any(pc.match_substring(cells, ".")).as_py():
            return None
        if mark == ",":
            cells = pc.replace_substring(cells, ",", ".")
        values = cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
        is_integer = values == np.floor(values)
        code_candidates = cells.filter(is_integer & (lengths > 1))
        code_candidates = code_candidates.filter(pc.starts_with(code_candidates, "0"))
        has_codes = pc.any(pc.ascii_is_decimal(code_candidates)).as_py()  # such as 007
        # A column of nothing but NA may be words.
        by_column = values.reshape(len(batch), -1)
        if (
            has_codes
            or not (np.isfinite(values) | is_missing).all()
            or is_missing.reshape(by_column.shape).all(1).any()
        ):
            return None
        return by_column

    def _parse_words(self, batch: np.ndarray) -> list[pd.Categorical] | None:
        coded = self._stack_columns(batch).dictionary_encode()
        if len(coded.dictionary) > _MAX_WORDS:
            return None
        texts = coded.dictionary.to_pylist()
        words = sorted(text for text in texts if text not in ("", "?"))
        is_plain = all(_WORDS.fullmatch(word) and not MISSING.fullmatch(word) for word in words)
        if "NA" in words and any(map(BOOLEAN_WORD.fullmatch, words)):  # then NA may be a missing value
            return None
        if not is_plain or len({normalize_spelling(word, keep_codes=True) for word in words}) < len(words):
            return None
        categories = pd.Index(words, dtype="str")
        columns, types = [], {}
        for codes in categories.get_indexer(texts)[coded.indices.to_numpy()].reshape(len(batch), -1):
            is_used = np.zeros(len(words) + 1, bool)  # a missing cell is -1, the last entry
            is_used[codes] = True
            is_used[-1] = False
            if (key := is_used.tobytes()) not in types:
                types[key] = (
                    np.where(is_used, is_used.cumsum() - 1, -1),
                    pd.CategoricalDtype(categories[is_used[:-1]]),
                )
            lookup, dtype = types[key]
            columns.append(pd.Categorical.from_codes(lookup[codes], dtype=dtype, validate=False))
        return columns


def _to_arrow_text(cells: Any) -> pa.Array | pa.ChunkedArray:
    if is_object_dtype(cells):
        cells = list(map(str, cells))
    return pa.array(cells, pa.large_string())
