"""The files under a study's tables/ and figures/. Which exist depends on the results."""

from pathlib import Path

from siftlab.core.files import write_file_atomically
from siftlab.pipeline.manifests import read_manifest, write_manifest
from siftlab.reporting.exhibits import RenderedExhibit, get_file_content, get_paper_label
from siftlab.reporting.latex import render_latex_document, render_latex_figure
from siftlab.reporting.plot import Plot
from siftlab.reporting.table import Table

_SUBDIRECTORIES = {"table": "tables", "figure": "figures"}


def get_file_stem(exhibit: Table | Plot, first_protocol: str) -> str:
    """Append the protocol, unless it is the run's first and the exhibit is leak-free or the paper's."""
    if exhibit.protocol in (None, "both"):
        return exhibit.name
    is_plain = exhibit.protocol == first_protocol and (first_protocol != "paper" or get_paper_label(exhibit))
    return exhibit.name if is_plain else f"{exhibit.name}_{exhibit.protocol}"


def list_exhibit_files(study: str, exhibits: list[RenderedExhibit]) -> dict[str, bytes]:
    """Return the contents of each file, by its path relative to the study's directory."""
    files, latex_floats = {}, []
    for exhibit in exhibits:
        path = f"{_SUBDIRECTORIES[exhibit['kind']]}/{exhibit['stem']}"
        for suffix in exhibit["files"]:
            files[f"{path}.{suffix}"] = get_file_content(exhibit, suffix)
        if exhibit["kind"] == "table":
            latex_floats.append(rf"\input{{{path}.tex}}")
        else:
            label = f"{study}-{exhibit['stem']}"
            latex_floats.append(
                render_latex_figure(f"{path}.pdf", exhibit["title"], label, *exhibit["inches"])
            )
    return files | {"tables.tex": render_latex_document(latex_floats).encode()}


def replace_files(directory: Path, files: dict[str, bytes]) -> list[Path]:
    """Write `files`, and remove the tables and figures of earlier runs. A user's files stay.

    The list of files is not an output of the rule, because Snakemake would delete it before the job.
    """
    listing = directory / "written.json"
    for earlier_path in map(Path, read_manifest(listing)["files"]):
        relative_path = f"{earlier_path.parent.name}/{earlier_path.name}"
        if earlier_path.parent.name in _SUBDIRECTORIES.values() and relative_path not in files:
            (directory / relative_path).unlink(missing_ok=True)
    paths = [directory / name for name in files]
    write_manifest(listing, None, paths)  # first, so that the files are known even if this job is killed
    for path, content in zip(paths, files.values()):
        write_file_atomically(path, content)
    return paths
