"""Find the import paths and the files that a config entry refers to."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

_IMPORT_PATH_PATTERN = re.compile(r"[A-Za-z_]\w*([.:][A-Za-z_]\w*)+")


def find_import_paths(entry: Any) -> list[str]:
    """Return each string in `entry`, at any depth, that has the form of an import path."""
    return [text for text in _iter_strings(entry) if _IMPORT_PATH_PATTERN.fullmatch(text)]


def find_file_paths(entry: Any) -> list[str]:
    """Return each string in `entry`, at any depth, that is the path of an existing file."""
    return [text for text in dict.fromkeys(_iter_strings(entry)) if Path(text).is_file()]


def _iter_strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _iter_strings(item)
