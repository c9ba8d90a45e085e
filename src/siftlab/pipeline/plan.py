"""The jobs of a run, and the spec of each. Planning fetches nothing and writes nothing."""

import functools
from dataclasses import asdict
from pathlib import Path
from typing import Any

from siftlab.core.errors import InputError
from siftlab.evaluation.method import Method
from siftlab.pipeline.changes import find_config_changes
from siftlab.pipeline.code_digest import compute_code_digest
from siftlab.pipeline.config import Config, complete_config, get_dataset_name, get_methods
from siftlab.pipeline.dataset_status import (
    DatasetStatus,
    build_prepare_spec,
    is_prepared,
    read_status,
    resolve_dataset_entry,
)
from siftlab.pipeline.references import find_file_paths, find_import_paths
from siftlab.pipeline.specs import JobSpec, compute_digest, hash_file
from siftlab.pipeline.variants import list_variants
from siftlab.studies.declaration import get_declaration, get_study_directory, list_paper_studies

_TEMPLATE_DIRECTORY = Path(__file__).parents[1] / "reporting" / "templates"

_hash_input_file = functools.cache(hash_file)


def _compute_job_digest(job: str, *other_modules: str) -> str:
    return compute_code_digest(f"siftlab.pipeline.jobs.{job}", *other_modules)


class Plan:
    """A spec identifies each prepared table by its checksum, so it is final only once the tables exist."""

    def __init__(self, config: Config) -> None:
        self.config = complete_config(config)
        self.results_directory = str(Path(self.config["results"]))
        self.studies: list[str] = self.config["studies"]
        self.paper_studies = [study for study in self.studies if study in list_paper_studies()]
        self.source_options = {key: self.config[key] for key in ("mirror", "strict")}
        self.methods = {study: get_methods(self.config[study]) for study in self.studies}
        self.dataset_entries = {
            (study, get_dataset_name(dataset)): resolve_dataset_entry(study, dataset)
            for study in self.studies
            for dataset in self.config[study]["datasets"]
        }
        self._experiment_specs: dict[tuple[str, ...], JobSpec] = {}

    @functools.cached_property
    def prepared_statuses(self) -> dict[tuple[str, str], DatasetStatus]:
        """The status of each data set whose table was up to date when this was first read."""
        keys = [key for key in self.dataset_entries if is_prepared(self.get_prepare_spec(*key))]
        return {key: read_status(*key) for key in keys}

    @property
    def has_pending_datasets(self) -> bool:
        return len(self.prepared_statuses) < len(self.dataset_entries)

    def get_status(self, study: str, dataset: str) -> DatasetStatus:
        return self.prepared_statuses.get((study, dataset)) or read_status(study, dataset)

    def list_datasets(self, study: str) -> list[str]:
        return [get_dataset_name(dataset) for dataset in self.config[study]["datasets"]]

    def list_experiments(self, study: str) -> list[tuple[str, str]]:
        """Return the data set and the method of each experiment."""
        return [
            (dataset, method.name)
            for dataset in self.list_datasets(study)
            for method in self.methods[study].values()
            if self._list_protocols(study, dataset, method)
        ]

    def list_size_references(self, study: str, method: str) -> list[str]:
        """Return the method whose subset sizes `method` needs, as a list of at most one."""
        reference = get_declaration(study).get_size_reference(
            self.config[study]["settings"], self.methods[study][method]
        )
        return [reference] if reference else []

    def get_prepare_spec(self, study: str, dataset: str) -> JobSpec:
        if (study, dataset) not in self.dataset_entries:
            raise InputError(f"{dataset!r} is not in config.{study}.datasets.")
        return build_prepare_spec(study, self.dataset_entries[study, dataset])

    def get_dataset_list_spec(self) -> JobSpec:
        return {"statuses": self._list_statuses(self.studies), "code": _compute_job_digest("list_datasets")}

    def get_experiment_spec(self, study: str, dataset: str, method: str) -> JobSpec:
        key = study, dataset, method, self.get_status(study, dataset).table_sha256
        if key not in self._experiment_specs:
            self._experiment_specs[key] = self._build_experiment_spec(*key)
        return self._experiment_specs[key]

    def _build_experiment_spec(self, study: str, dataset: str, name: str, table_sha256: str) -> JobSpec:
        method, dataset_entry = self.methods[study][name], self.dataset_entries[study, dataset]
        declaration = get_declaration(study)
        settings = declaration.get_job_settings(self.config[study]["settings"], dataset, method)
        # These keys decide where a method runs and where it is shown, but not its scores.
        method_entry = asdict(method) | {"datasets": None, "protocols": None, "role": "compared"}
        modules = [f"siftlab.studies.{study}.design", *find_import_paths(method_entry)]
        references = [
            self.get_experiment_spec(study, dataset, m) for m in self.list_size_references(study, name)
        ]
        input_files = find_file_paths([method.params, method.grid, settings])
        return {
            "study": study,
            "dataset": dataset,
            "file_checksums": dataset_entry.get("checksums"),  # so that a dry run sees an edited file
            "table_sha256": table_sha256,
            "as_published": declaration.reproduces_paper and "file" not in dataset_entry,
            "method": method_entry,
            "method_code": _compute_job_digest("experiment", *modules),
            "input_files": {path: _hash_input_file(Path(path)) for path in input_files},
            "size_reference": compute_digest(references),
            "protocols": self._list_protocols(study, dataset, method),
            "settings": settings,
            "settings_code": {path: compute_code_digest(path) for path in find_import_paths(settings)},
            "folds": self.config["folds"],
            "seed": self.config["seed"],
        }

    def get_collect_spec(self, study: str) -> JobSpec:
        experiments = [self.get_experiment_spec(study, *key) for key in self.list_experiments(study)]
        return {
            "experiments": compute_digest(experiments),
            "strict": self.config["strict"],
            "code": _compute_job_digest("collect"),
        }

    def get_summary_spec(self, study: str) -> JobSpec:
        return self._get_page_spec([study]) | {
            "study": study,
            "results": compute_digest(self.get_collect_spec(study)),
            "changes": find_config_changes(self.config, study),
            "code": self._compute_study_digest("summarize", study),
        }

    def get_report_spec(self, with_robustness: bool) -> JobSpec:
        return self._get_page_spec(self.studies) | {
            "summaries": compute_digest([self.get_summary_spec(study) for study in self.studies]),
            "robustness": with_robustness and compute_digest(self.get_robustness_spec()),
            "code": _compute_job_digest("report"),
        }

    def get_export_spec(self, study: str, dataset: str) -> JobSpec:
        return {
            "table_sha256": self.get_status(study, dataset).table_sha256,
            "as_published": get_declaration(study).reproduces_paper
            and "file" not in self.dataset_entries[study, dataset],
            "code": _compute_job_digest("export_data"),
        }

    def get_fold_export_spec(self, study: str, dataset: str) -> JobSpec:
        method = next(iter(self.methods[study]))
        spec = self.get_experiment_spec(study, dataset, method)
        keys = (
            "study",
            "file_checksums",
            "table_sha256",
            "as_published",
            "settings",
            "settings_code",
            "folds",
            "seed",
        )
        code = _compute_job_digest("export_folds", f"siftlab.studies.{study}.design")
        return {key: spec[key] for key in keys} | {"code": code}

    @functools.cached_property
    def _variant_plans(self) -> dict[tuple[str, str], Plan]:
        """The plan of each run that the robustness study needs, by study and run name."""
        plans = {}
        for study in self.paper_studies:
            for variant in list_variants(self.config, study):
                if variant.run_name:
                    plans[study, variant.run_name] = plan = Plan(variant.config)
                    plan.prepared_statuses = self.prepared_statuses
        return plans

    def list_variant_jobs(self) -> list[tuple[str, str, str]]:
        """Return the study, the run name and the data set of each job."""
        return [
            (study, run, dataset)
            for (study, run), plan in self._variant_plans.items()
            for dataset in dict.fromkeys(dataset for dataset, _ in plan.list_experiments(study))
        ]

    def get_variant_spec(self, study: str, run: str, dataset: str) -> JobSpec:
        plan = self._variant_plans[study, run]
        keys = [key for key in plan.list_experiments(study) if key[0] == dataset]
        experiments = [plan.get_experiment_spec(study, *key) for key in keys]
        return {"experiments": experiments, "code": _compute_job_digest("variant")}

    def get_robustness_spec(self) -> JobSpec:
        studies = self.paper_studies
        return self._get_page_spec(studies) | {
            "results": compute_digest([self.get_collect_spec(study) for study in studies]),
            "variants": compute_digest([self.get_variant_spec(*job) for job in self.list_variant_jobs()]),
            "code": [self._compute_study_digest("robustness", study) for study in studies],
        }

    def check_is_default(self) -> None:
        """Raise InputError unless this is the default run, from which alone the findings are published."""
        default = complete_config({})
        causes = [
            change["text"] for study in self.studies for change in find_config_changes(self.config, study)
        ]
        for study in list_paper_studies():
            if study not in self.studies:
                causes.append(f"the {study} study left out")
            elif self.config[study] != default[study]:
                causes.append(f"the {study} study differs")
        if "label" in self.config:
            causes.append("it has a label")
        if causes:
            raise InputError(
                f"The findings come only from the default config, and this one differs: {causes[0]}."
            )

    def _compute_study_digest(self, job: str, study: str) -> str:
        """Hash the job's code, the study's code, and its data files, such as published values."""
        files = sorted(get_study_directory(study).iterdir())
        data_hashes = [_hash_input_file(file) for file in files if file.suffix in (".csv", ".yaml")]
        return compute_digest([_compute_job_digest(job, f"siftlab.studies.{study}.summary"), data_hashes])

    def _get_page_spec(self, studies: list[str]) -> JobSpec:
        """Return what a page about `studies` shows of the run."""
        hidden_keys = {"mirror", *self.studies} - set(studies)
        config = {key: value for key, value in self.config.items() if key not in hidden_keys}
        templates = [_hash_input_file(file) for file in sorted(_TEMPLATE_DIRECTORY.iterdir())]
        return {
            "config": config | {"studies": studies},
            "statuses": self._list_statuses(studies),
            "templates": compute_digest(templates),
        }

    def _list_statuses(self, studies: list[str]) -> list[dict[str, Any]]:
        # The reason for a failed download varies from run to run, and must not cause a rerun.
        statuses = [self.get_status(*key) for key in self.dataset_entries if key[0] in studies]
        return [asdict(status) | {"reason": "", "spec_digest": ""} for status in statuses]

    def _list_protocols(self, study: str, dataset: str, method: Method) -> list[str]:
        if method.datasets and dataset not in method.datasets:
            return []
        skipped = self.config[study].get("skip_datasets", {})
        protocols = [name for name in self.config[study]["protocols"] if dataset not in skipped.get(name, [])]
        return [name for name in protocols if not method.protocols or name in method.protocols]
