"""The canonical text of a category, by which equal categories are matched across files and types."""

import re

_INTEGER_WITH_DECIMALS = re.compile(r"(-?(?:0|[1-9]\d*))\.0+")
_BOOLEAN_SPELLINGS = {"TRUE": "True", "true": "True", "FALSE": "False", "false": "False"}


def format_category(value: object) -> str:
    """Return the canonical text of a category: "1" for each of 1, 1.0, "1" and "1.0"."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = str(value)
    if match := _INTEGER_WITH_DECIMALS.fullmatch(text):
        return match[1]
    return _BOOLEAN_SPELLINGS.get(text, text)
