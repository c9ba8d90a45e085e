"""How a run differs from the default run. The report shows each change beside the affected verdicts."""

from typing import Any

from siftlab.pipeline.config import DEFAULTS, Config, get_dataset_name, get_methods
from siftlab.studies.declaration import get_declaration, get_defaults

# "text" describes the change. "method" or "datasets" is present if only those are affected.
type Change = dict[str, Any]

_MAX_LISTED_DATASETS = 8


def find_config_changes(config: Config, study: str) -> list[Change]:
    """Added data sets and methods do not count, because they enter no verdict."""
    if not get_declaration(study).reproduces_paper:
        return []
    section, defaults = config[study], get_defaults(study)
    changes: list[Change] = []
    for key in ("seed", "folds"):
        if config[key] != DEFAULTS[key]:
            changes.append({"text": f"{key} is {config[key]}, not {DEFAULTS[key]}"})
    if omitted := [name for name in defaults["datasets"] if name not in section["datasets"]]:
        listed_names = {get_dataset_name(dataset) for dataset in section["datasets"]}
        names = [f"{name} (replaced by a file)" for name in omitted if name in listed_names]
        names += [name for name in omitted if name not in listed_names]
        text = f"{len(omitted)} of the {len(defaults['datasets'])} data sets left out"
        if len(names) <= _MAX_LISTED_DATASETS:
            text += f": {', '.join(names)}"
        changes.append({"text": text, "datasets": omitted})
    if section.get("skip_datasets") != defaults.get("skip_datasets"):
        changes.append({"text": "skip_datasets is changed"})
    for protocol in defaults["protocols"]:
        if protocol not in section["protocols"]:
            changes.append({"text": f"the {protocol} protocol left out"})
    for key, default in defaults["settings"].items():
        if section["settings"][key] != default:
            changes.append({"text": f"the setting {key} is {section['settings'][key]}, not {default}"})
    methods = get_methods(section)
    for name, default_method in get_methods(defaults).items():
        if name not in methods:
            changes.append({"text": f"{name} left out", "method": name})
        elif keys := [
            key for key, value in vars(default_method).items() if vars(methods[name])[key] != value
        ]:
            changes.append({"text": f"{name} run with other {' and '.join(keys)}", "method": name})
    return changes
