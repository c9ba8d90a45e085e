"""The manual is true: its blocks run and print what it shows, its links lead somewhere, its API is current.

A page's `python` and `sh` blocks run in order, in a copy of the checkout. Other kinds, such as `console`, do
not. A block whose first line is a comment with a path under src/ is saved there instead.

A `text` block straight after a block is its output, and so is a table under `<!-- output -->`. Each of its
lines must be printed, except `...`.
"""

import doctest
import inspect
import os
import pkgutil
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from numpydoc.docscrape import NumpyDocString

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [README, ROOT / "CONTRIBUTING.md", ROOT / "results" / "README.md", *MANUAL]
RUN_IN_EMPTY_DIRECTORY = {"benchmark.md"}

BLOCK = re.compile(
    r"^```(?P<language>python|sh|yaml)\n(?P<code>.*?)^```\n"
    r"(?:\n```text\n(?P<text>.*?)^```\n|\n<!-- output -->\n(?P<table>(?:\|[^\n]*\n)+))?",
    re.MULTILINE | re.DOTALL,
)
API = runpy.run_path(str(ROOT / "docs" / "make_api.py"))
ESTIMATORS = {
    name: member
    for members in API["list_public_objects"]().values()
    for name, member in members.items()
    if hasattr(member, "fit") and not inspect.isabstract(member)
}


def find_blocks(page):
    return list(BLOCK.finditer(page.read_text()))


def list_expected_lines(block):
    lines = (block["text"] or block["table"] or "").splitlines()
    return [line.rstrip() for line in lines if line.strip() not in ("", "...")]


def to_statement(block):
    """The block as Python, so that a page is one program."""
    code = block["code"]
    if file := re.match(r"# (src/\S+)\n", code):
        return f"siftlab.core.files.write_file_atomically(pathlib.Path({file[1]!r}), {code!r})"
    if block["language"] == "sh":
        return f"subprocess.run(['sh', '-ec', {code!r}], check=True)"
    return f"exec({code!r}, names)" if block["language"] == "python" else ""


def run_blocks(page_blocks, directory):
    preamble = "import pathlib, subprocess, siftlab.core.files; names = {'__name__': '__main__'}"
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
        "MPLBACKEND": "agg",
        "PYTHONPATH": str(directory / "src"),
        "MAKEFLAGS": "n",  # `make test` cannot run inside itself, so make only prints its steps
    }
    process = subprocess.run(
        [sys.executable, "-uc", "\n".join([preamble, *map(to_statement, page_blocks)])],
        cwd=directory,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert process.returncode == 0, process.stdout[-5000:]
    assert re.findall(r".* failed on .*|Missing from the .*", process.stdout) == []
    printed = {line.rstrip() for line in process.stdout.splitlines()}
    missing_lines = [
        line for block in page_blocks for line in list_expected_lines(block) if line not in printed
    ]
    assert missing_lines == [], process.stdout[-5000:]


def copy_checkout(directory, with_source=False):
    for name in ("Snakefile", "Makefile", "config.yaml", "pyproject.toml", "requirements.lock"):
        shutil.copy(ROOT / name, directory)
    for name in ("workflow", "profiles", "examples"):
        shutil.copytree(ROOT / name, directory / name)
    if with_source:
        shutil.copytree(ROOT / "src", directory / "src")
        (directory / "data").mkdir()
        shutil.copy(ROOT / "data" / "catalog.yaml", directory / "data")


@pytest.mark.parametrize("page", [page for page in MANUAL if find_blocks(page)], ids=lambda page: page.name)
def test_a_page_runs_and_prints_what_it_shows(page, tmp_path):
    if page.name not in RUN_IN_EMPTY_DIRECTORY:
        copy_checkout(tmp_path, with_source="\n# src/" in page.read_text())
    run_blocks(find_blocks(page), tmp_path)


def test_the_readme_runs_make_and_quotes_its_examples_from_pages_that_run(tmp_path):
    make, *examples = find_blocks(README)
    copy_checkout(tmp_path)
    run_blocks([make], tmp_path)
    outputs = {block["code"]: list_expected_lines(block) for page in MANUAL for block in find_blocks(page)}
    for block in examples:
        assert list_expected_lines(block)
        assert set(list_expected_lines(block)) <= set(outputs[block["code"]])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_headings(page):
    def is_valid_link(path, anchor):
        target = page.parent / path if path else page
        if not anchor or not target.exists():
            return target.exists()
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
        return anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]

    links = re.findall(r"(?<!\\)\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    assert [link for link in links if not is_valid_link(*link)] == []


def test_the_estimators_in_the_manuals_configs_exist():
    text = "".join(page.read_text() for page in MANUAL)
    paths = re.findall(r"estimator: ((?:siftlab|sklearn)[\w.]+)", text)
    assert paths
    assert all(hasattr(pkgutil.resolve_name(path), "fit") for path in paths)


def test_the_api_page_is_current():
    assert API["PAGE"].read_text() == API["render_page"](), "Run `make api`."


@pytest.mark.parametrize("name", ESTIMATORS)
def test_an_estimator_documents_its_parameters_and_has_an_example(name):
    parts = NumpyDocString(inspect.cleandoc(ESTIMATORS[name].__doc__))
    documented = [each.strip() for row in parts["Parameters"] for each in row.name.split(",")]
    assert sorted(documented) == sorted(inspect.signature(ESTIMATORS[name]).parameters)
    assert doctest.DocTestParser().get_examples("\n".join(parts["Examples"]))
