"""The variants of `snakemake robustness`, each of which changes one thing in a study.

A study's variants.yaml has these keys:

- `claim_methods`, `claim_datasets`: what the claims need. These run under the first protocol of the study.
- `effect_methods`: the paper's method and its main baseline. They run under the leak-free protocol.
- `seeds`: how many other seeds to run; `seed`: the overlay for those runs.
- `interpretation`, `evaluator`: an overlay for each variant's name.

An overlay may have `methods` and `settings`, which are merged into the study's section of the config, and
`folds`. With `datasets`, only those are run again, and the others keep the main run's results.
"""

import re
from dataclasses import dataclass, field
from typing import Any

from siftlab.pipeline.config import Config, get_methods
from siftlab.studies.declaration import get_defaults, load_study_file

# The values of robustness.csv's `axis` column, by key of variants.yaml.
_AXES = {"interpretation": "reading", "evaluator": "judge"}


@dataclass(frozen=True)
class Variant:
    """The results of `config`, stored under `run_name`, replace the main run's. The main run has neither."""

    axis: str
    name: str
    run_name: str | None = None
    config: Config = field(default_factory=dict)


def list_variants(config: Config, study: str) -> list[Variant]:
    """Return the main run, followed by its variants."""
    declared = load_study_file(study, "variants")
    first_seed = config["seed"]
    overlays = [
        ("seed", f"seed {seed}", declared.get("seed", {}) | {"seed": seed})
        for seed in range(first_seed + 1, first_seed + 1 + declared["seeds"])
    ]
    for key, axis in _AXES.items():
        overlays += [(axis, name, overlay) for name, overlay in declared.get(key, {}).items()]
    variants = [Variant("seed", f"seed {first_seed}")]
    for axis, name, overlay in overlays:
        run_name = re.sub(r"\W+", "-", name).strip("-")
        variants.append(Variant(axis, name, run_name, _build_variant_config(config, study, overlay)))
    return variants


def _build_variant_config(config: Config, study: str, overlay: Config) -> Config:
    """Return a config that computes only the results that `overlay` affects and the headlines need."""
    declared, defaults = load_study_file(study, "variants"), get_defaults(study)
    methods = get_methods(config[study])
    names = [name for name in methods if name in (*declared["claim_methods"], *declared["effect_methods"])]
    if changed := overlay.get("methods"):
        names = [name for name in names if name in changed or methods[name].size_from in changed]
    references = [reference for name in names if (reference := methods[name].size_from)]

    section = _merge_mappings(config[study], {key: overlay.get(key, {}) for key in ("methods", "settings")})
    datasets = [name for name in overlay.get("datasets", defaults["datasets"]) if name in section["datasets"]]
    claim_protocol = defaults["protocols"][0]
    claim_datasets = [name for name in datasets if name in declared["claim_datasets"]]
    entries = {}
    for name in dict.fromkeys(references + names):
        entries[name] = section["methods"][name]
        if name not in (*declared["effect_methods"], *references):
            entries[name] = entries[name] | {"protocols": [claim_protocol], "datasets": claim_datasets}
    section |= {
        "methods": entries,
        "datasets": datasets,
        "protocols": [name for name in section["protocols"] if name in (claim_protocol, "nested")]
        or ["nested"],
    }
    shared = {key: overlay.get(key, config[key]) for key in ("seed", "folds")}
    return {"studies": [study], **shared, study: section}


def _merge_mappings(base: Any, overlay: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(overlay, dict)):
        return overlay
    return base | {key: _merge_mappings(base.get(key), value) for key, value in overlay.items()}
