import atexit
import functools
import os

from siftlab.core.errors import InputError
from siftlab.pipeline.costs import CostModel
from siftlab.pipeline.dataset_status import RECEIPT_PATH, STATUS_PATH, TABLE_PATH
from siftlab.pipeline.download import download_dataset
from siftlab.pipeline.failures import run_experiment_in_worker
from siftlab.pipeline.final_message import print_final_message
from siftlab.pipeline.lifecycle import exit_with_error, start_run
from siftlab.pipeline.manifests import get_stamp_path, is_current, read_manifest, update_stamp, write_manifest
from siftlab.pipeline.plan import Plan
from siftlab.pipeline.progress import ProgressBar
from siftlab.pipeline.workers import run_in_worker

try:
    plan = Plan(config)
except InputError as error:
    exit_with_error(error)

RESULTS = plan.results_directory
LOGS = f"{RESULTS}/logs"
MANIFESTS = f"{RESULTS}/manifests"
EXPERIMENT_MANIFEST = f"{MANIFESTS}/{{study}}/{{dataset}}/{{method}}.json"
ROBUSTNESS_MANIFEST = f"{MANIFESTS}/robustness.json"
REPORT_MANIFEST = f"{MANIFESTS}/report.json"
TOP_PRIORITY = 10**9  # for a short job that others wait for

costs = CostModel(plan)
progress = ProgressBar(plan, EXPERIMENT_MANIFEST)
spec_getters = {}  # for each manifest in the DAG


wildcard_constraints:
    study="|".join(plan.studies),
    dataset="[^/]+",
    method="[^/]+",
    run="[^/]+",


onstart:
    start_run()
    # No option turns off Snakemake's job rate limit, which protects a cluster. With it, each finished job leaves
    # a timer that reruns the scheduler every second, and after some hundred jobs that takes a whole core.
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None


onsuccess:
    if workflow.touch:
        accept_existing_outputs()


def get_stamp(manifest_pattern, get_spec, wait=True):
    """Return an input function for a job's stamp file; pipeline/manifests.py explains it."""

    def get_stamp_input(wildcards):
        manifest = Path(manifest_pattern.format(**wildcards))
        if workflow.is_main_process:
            if wait and manifest.exists():
                wait_for_datasets()
            spec_getters[manifest] = functools.partial(get_spec, **wildcards)
            update_stamp(str(manifest), not (manifest.exists() and is_current(manifest, get_spec(**wildcards))))
        return get_stamp_path(str(manifest))

    return get_stamp_input


def get_dataset_stamp(wildcards):
    """A data set's status file serves as its manifest. An unavailable set is outdated, and so is retried."""
    status_path = STATUS_PATH.format(**wildcards)
    if workflow.is_main_process:
        update_stamp(status_path, (wildcards.study, wildcards.dataset) not in plan.prepared_statuses)
    return get_stamp_path(status_path)


def wait_for_datasets():
    """Whether an existing result is current depends on the checksums of the tables still to be prepared."""
    if plan.has_pending_datasets and workflow.execution_settings and not workflow.dryrun:
        checkpoints.list_datasets.get()


def accept_existing_outputs():
    for manifest, get_spec in spec_getters.items():
        if manifest.exists():
            times = manifest.stat().st_atime_ns, manifest.stat().st_mtime_ns
            write_manifest(manifest, get_spec(), read_manifest(manifest)["files"])
            os.utime(manifest, ns=times)


def get_raw_input(wildcards):
    """Return a user's file, whose checksum is in the spec, or the receipt of a download."""
    entry = plan.get_prepare_spec(**wildcards)["entry"]
    return ancient(entry["file"]) if "file" in entry else RECEIPT_PATH.format(**wildcards)


def expand_experiments(pattern, studies):
    return [
        pattern.format(study=study, dataset=dataset, method=method)
        for study in studies
        for dataset, method in plan.list_experiments(study)
    ]


@functools.cache
def is_robustness_reported():
    """The report shows the robustness study if that is requested, or is current from an earlier run."""
    targets = workflow.dag_settings.targets if workflow.dag_settings else ()
    if not {"robustness", "findings"}.isdisjoint(targets):
        return bool(plan.paper_studies)
    manifest = Path(ROBUSTNESS_MANIFEST)
    return manifest.exists() and is_current(manifest, plan.get_robustness_spec())


def get_report_spec():
    return plan.get_report_spec(is_robustness_reported())


def require_default_config(wildcards):
    try:
        plan.check_is_default()
    except InputError as error:
        exit_with_error(error)
    return []


def finish_run():
    progress.close()
    if spec_getters and workflow.execution_settings:
        print_final_message(plan, is_current(Path(REPORT_MANIFEST), get_report_spec()))


if workflow.is_main_process:
    atexit.register(finish_run)
