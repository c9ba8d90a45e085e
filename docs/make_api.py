"""`make api` writes api.md, beside this file, from the docstrings of the public names."""

import importlib
import inspect
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from numpydoc.docscrape import NumpyDocString

PAGE = Path(__file__).with_name("api.md")
# Each module's public names are those in its __all__, unless they are listed here.
MODULES = {
    "siftlab.selection": None,
    "siftlab.subgroups": None,
    "siftlab.fuzzy": None,
    "siftlab.multilabel": None,
    "siftlab.evaluation": None,
    "siftlab.evaluation.controls": ["AllFeatures", "Anova", "RandomSubset"],
    "siftlab.evaluation.rules": ["held_out"],
    "siftlab.data": None,
    "siftlab.stats": None,
}
OPENING = """\
# API

<!-- `make api` writes this page. Edit the docstrings, or make_api.py. -->

Every estimator follows scikit-learn: it works in `Pipeline` and `GridSearchCV`, under pickle, and with
`set_output` if it transforms. `X` may be an array, a sparse matrix or a DataFrame, with missing values. In a
DataFrame, categorical, text and boolean columns are nominal, which means that they hold categories. Bad input
raises `ValueError`. A pickle is only for the version of siftlab that wrote it.

After `fit`, a selector has `selected_` (column indices, in order of selection), `get_support`,
`get_feature_names_out` and `transform`.

```python
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

from siftlab.data import load
from siftlab.selection import MRMR

X, y = load("wine")
print(cross_val_score(make_pipeline(MRMR(n_features=5), GaussianNB()), X, y).mean())
```

The examples below assume that you have imported the module's names, NumPy as `np` and pandas as `pd`.
"""


def list_public_objects() -> dict[str, dict[str, Any]]:
    """For each module, its public objects by name."""
    objects = {}
    for path, names in MODULES.items():
        module = importlib.import_module(path)
        objects[path] = {
            name: getattr(module, name) for name in sorted(names or module.__all__, key=str.lower)
        }
    return objects


def render_page() -> str:
    modules = list_public_objects()
    blocks = [OPENING.strip(), _render_contents(modules)]
    for path, members in modules.items():
        blocks += [f"## {path}", _get_docstring(importlib.import_module(path))]
        for name, member in members.items():
            if _find_defining_module(member, modules) == path:
                blocks += [f"### {name}", *_iter_entry_blocks(name, member)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _get_docstring(member: Any) -> str:
    return inspect.cleandoc(member.__doc__ or "")


def _find_defining_module(member: Any, modules: dict[str, dict[str, Any]]) -> str:
    """A name that two modules offer is described under the first."""
    return next(path for path, members in modules.items() if member in members.values())


def _render_contents(modules: dict[str, dict[str, Any]]) -> str:
    rows = [
        f"| `{path}` | {', '.join(f'[{name}](#{name.lower()})' for name in members)} |"
        for path, members in modules.items()
    ]
    return "\n".join(["| Module | Names |", "|---|---|", *rows])


def _iter_entry_blocks(name: str, member: Any) -> Iterator[str]:
    parts = NumpyDocString(_get_docstring(member))
    if inspect.isfunction(member) or (hasattr(member, "fit") and not inspect.isabstract(member)):
        call = textwrap.fill(name + _format_signature(member), 100, subsequent_indent="    ")
        yield f"```text\n{call}\n```"
    yield "\n".join(parts["Summary"])
    yield "\n".join(parts["Extended Summary"])
    for section in ("Parameters", "Returns", "Attributes"):
        if rows := [
            [f"`{row.name}`" * bool(row.name), row.type, " ".join(row.desc)] for row in parts[section]
        ]:
            lines = ["| " + " | ".join(text.replace("|", r"\|") for text in row) + " |" for row in rows]
            yield "\n".join([f"| {section} | Type | Meaning |", "|---|---|---|", *lines])
    if inspect.isclass(member):
        yield "\n".join(_iter_method_lines(member))
    yield "\n".join(parts["Notes"])
    if related_names := [name for references, _ in parts["See Also"] for name, _ in references]:
        yield f"See also {', '.join(f'`{name}`' for name in related_names)}."
    yield "\n".join(parts["References"])
    if parts["Examples"]:
        yield "\n".join(["```pycon", *parts["Examples"], "```"])


def _format_signature(member: Any) -> str:
    """Without annotations, as the table gives the types."""
    signature = inspect.signature(member)
    parameters = [p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name != "self"]
    return str(inspect.Signature(parameters))


def _iter_method_lines(owner: type) -> Iterator[str]:
    """The documented methods and properties that siftlab defines. Every selector's `transform` is alike."""
    for name, member in inspect.getmembers(owner):
        function = member.fget if isinstance(member, property) else member
        is_defined_here = inspect.isfunction(function) and function.__module__.startswith("siftlab")
        if (
            is_defined_here
            and function.__doc__
            and not name.startswith(("_", "set_"))
            and name != "transform"
        ):
            call = name + _format_signature(function) * (function is member)
            yield f"- `{call}`: {' '.join(NumpyDocString(_get_docstring(function))['Summary'])}"


if __name__ == "__main__":
    PAGE.write_text(render_page(), encoding="utf-8")
