"""Write report.html, claims.csv and effects.csv."""

from pathlib import Path

from siftlab.core.files import write_file_atomically
from siftlab.pipeline.report_page import build_page_context, render_report
from siftlab.pipeline.specs import JobFiles, JobSpec, read_json


def run_job(spec: JobSpec, inputs: JobFiles, outputs: JobFiles) -> None:
    robustness = read_json(inputs["robustness"][0]) if inputs["robustness"] else None
    context = build_page_context(spec, [read_json(path) for path in inputs["summaries"]], robustness)
    write_file_atomically(Path(outputs["claims"]), context["claims_csv"])
    write_file_atomically(Path(outputs["effects"]), context["effects_csv"])
    write_file_atomically(Path(outputs["page"]), render_report(context))
