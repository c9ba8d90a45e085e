"""Combine the studies' summaries into the report page, claims.csv and effects.csv."""

import importlib.metadata
import platform
from typing import Any

import pandas as pd
import yaml

from siftlab.io.spreadsheet import to_csv
from siftlab.pipeline.code_digest import NUMERICAL_LIBRARIES
from siftlab.pipeline.problems import describe_problems
from siftlab.pipeline.specs import JobSpec
from siftlab.reporting.pages import render_page
from siftlab.reporting.protocols import PROTOCOL_LABELS
from siftlab.studies.effects import EFFECT_COLUMNS

type Summary = dict[str, Any]

CLAIM_COLUMNS = [
    *("study", "claim", "statement", "paper", "measured", "verdict", "measured_nested", "verdict_nested"),
    *("basis", "apart", "support", "changes", "protocol"),
]


def build_page_context(
    spec: JobSpec, summaries: list[Summary], robustness: dict[str, Any] | None = None
) -> dict[str, Any]:
    """Return the variables of report.html and findings.md. `robustness` has an entry for each study."""
    protocols = [name for name in PROTOCOL_LABELS if any(name in study["protocols"] for study in summaries)]
    studies: list[Summary] = []
    for summary in summaries:
        study_robustness = (robustness or {}).get(summary["name"])
        supports = study_robustness["claim_support"] if study_robustness else {}
        claims = [claim | {"support": supports.get(str(claim["number"]), "")} for claim in summary["claims"]]
        switch_values = _map_switch_values(protocols, list(summary["protocols"]))
        studies.append(
            summary | {"robustness": study_robustness, "claims": claims, "switch_values": switch_values}
        )
    failures = [failure for study in studies for failure in study["failures"]]
    packages = ("siftlab", *NUMERICAL_LIBRARIES, "matplotlib", "snakemake")
    versions = {name: importlib.metadata.version(name) for name in packages}
    effects = [{"study": study["name"]} | effect for study in studies for effect in study["effects"]]
    return {
        "studies": studies,
        "protocols": protocols,
        "problems": describe_problems(spec["statuses"], failures),
        "statuses": spec["statuses"],
        "config": spec["config"],
        "config_text": yaml.safe_dump(spec["config"], sort_keys=False, default_flow_style=None),
        "versions": {"Python": platform.python_version()} | versions,
        "claims_csv": to_csv(pd.DataFrame(_list_claim_rows(studies), columns=CLAIM_COLUMNS)),
        "effects_csv": to_csv(pd.DataFrame(effects, columns=["study", *EFFECT_COLUMNS])),
    }


def render_report(context: dict[str, Any]) -> str:
    return render_page("report.html", **context)


def _map_switch_values(page_protocols: list[str], study_protocols: list[str]) -> dict[str, str]:
    """Return, for each of a study's protocols, the positions of the page's switch that show it."""
    fallback = "nested" if "nested" in study_protocols else study_protocols[0]
    shown = {name: name if name in study_protocols else fallback for name in page_protocols}
    return {
        protocol: " ".join(name for name in shown if shown[name] == protocol) for protocol in study_protocols
    }


def _list_claim_rows(studies: list[Summary]) -> list[dict[str, Any]]:
    rows = []
    for study in studies:
        protocol = study["first_protocol"]
        for claim in study["claims"]:
            row = claim | claim["outcomes"][protocol]
            row |= {f"{key}_nested": value for key, value in claim["outcomes"]["nested"].items()}
            row |= {"study": study["name"], "claim": claim["number"], "paper": claim["published"]}
            rows.append(row | {"changes": "; ".join(claim["changes"]), "protocol": protocol})
    return rows
