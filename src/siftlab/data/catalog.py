"""The catalog of public data sets. The header of data/catalog.yaml documents its keys."""

import difflib
import functools
from typing import Any

import yaml

from siftlab.core.errors import InputError
from siftlab.core.files import BUNDLE_DIRECTORY

type CatalogEntry = dict[str, Any]


@functools.cache
def load_catalog() -> dict[str, CatalogEntry]:
    return yaml.load((BUNDLE_DIRECTORY / "data" / "catalog.yaml").read_bytes(), yaml.CSafeLoader)


def get_entry(name: str, view: str | None = None) -> CatalogEntry:
    """Return a data set's entry, with the keys of `view` overriding its own."""
    entries = load_catalog()
    if name not in entries:
        suggestions = difflib.get_close_matches(name.lower(), entries, n=1)
        hint = f"Did you mean {suggestions[0]!r}?" if suggestions else "`siftlab datasets` lists them."
        raise InputError(f"The catalog has no data set {name!r}. {hint}")
    views = entries[name].get("views", {})
    if view is not None and view not in views:
        raise InputError(f"{name} has no view {view!r}; available views: {', '.join(views) or 'none'}.")
    return entries[name] | views.get(view, {}) | {"name": name, "view": view}
