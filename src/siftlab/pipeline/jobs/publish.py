"""Write docs/findings.md with its figures, the README's verdicts, and workflow/costs.csv."""

import re
from pathlib import Path

import pandas as pd

from siftlab.core.errors import InputError
from siftlab.core.files import write_file_atomically
from siftlab.io.spreadsheet import to_csv
from siftlab.pipeline.costs import COSTS_PATH
from siftlab.pipeline.report_page import build_page_context
from siftlab.pipeline.specs import JobFiles, JobSpec, read_json
from siftlab.reporting.exhibits import get_file_content
from siftlab.reporting.pages import render_page

_README_BLOCK = re.compile(r"(?<=<!-- verdicts -->\n).*?(?=<!-- /verdicts -->)", re.DOTALL)
_FIGURE_DIRECTORY = Path("docs", "figures")


def run_job(spec: JobSpec, inputs: JobFiles, outputs: JobFiles) -> None:
    summaries = [read_json(path) for path in inputs["summaries"]]
    context = build_page_context(spec, summaries, read_json(inputs["robustness"]))
    if context["problems"]:
        raise InputError(f"The findings come only from a complete run. {context['problems'][0]}")
    for study in context["studies"]:
        # Of the exhibits that exist under several protocols, the findings show the leak-free one.
        leak_free_names = {
            exhibit["name"] for exhibit in study["exhibits"] if exhibit["protocol"] == "nested"
        }
        study["exhibits"] = [
            exhibit
            for exhibit in study["exhibits"]
            if exhibit["headline"]
            and (exhibit["protocol"] == "nested" or exhibit["name"] not in leak_free_names)
        ]
        for exhibit in study["exhibits"]:
            if exhibit["kind"] == "figure":
                path = _FIGURE_DIRECTORY / f"{study['name']}_{exhibit['name']}.svg"
                write_file_atomically(path, get_file_content(exhibit, "svg"))
    write_file_atomically(
        _FIGURE_DIRECTORY / "robustness.svg", Path(inputs["robustness_figure"]).read_bytes()
    )
    write_file_atomically(Path("docs", "findings.md"), render_page("findings.md", **context))
    _write_costs(inputs["timings"])
    readme = Path("README.md")
    if readme.is_file():
        block = render_page("readme_verdicts.md", **context)
        write_file_atomically(readme, _README_BLOCK.sub(lambda _: block, readme.read_bytes().decode()))


def _write_costs(timing_paths: list[str]) -> None:
    rows = []
    for path in map(Path, timing_paths):
        *_, study, _experiments, dataset, _timings, _file = path.parts
        rows.append(
            {"study": study, "dataset": dataset, "method": path.stem, "seconds": read_json(path)["cost"]}
        )
    write_file_atomically(COSTS_PATH, to_csv(pd.DataFrame(rows)))
