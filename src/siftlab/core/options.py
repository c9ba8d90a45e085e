"""Validation of parameters that take one of a few named values."""

from collections.abc import Sequence
from typing import Any

from siftlab.core.errors import InputError


def check_option(name: str, value: Any, options: Sequence[str]) -> None:
    if not isinstance(value, str) or value not in options:
        raise InputError(f"{name} must be one of {', '.join(options)}; got {value!r}.")
