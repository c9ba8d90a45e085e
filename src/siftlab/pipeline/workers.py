"""Run each job in a separate process, forked from a server that has imported the libraries.

Importing them takes two seconds, which is longer than most jobs.
"""

import importlib
import multiprocessing
import os
import signal
import sys
import threading
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path

from siftlab.pipeline.manifests import write_manifest
from siftlab.pipeline.specs import JobFiles, JobSpec

_THREAD_LIMIT_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
# Process.start() polls all other child processes, and an exit status can be read only once.
_POLL_LOCK = threading.Lock()
_RUNNING_WORKERS: set[BaseProcess] = set()
_TERMINATING = threading.Event()

# Why jobs failed, for the final message. Snakemake reports only that a job failed.
JOB_ERRORS: list[str] = []


class JobError(Exception):
    def __init__(self, cause: str, log_path: str) -> None:
        super().__init__(f"{cause} (see {log_path})")
        self.cause = cause


def run_in_worker(job: str, spec: JobSpec, inputs: JobFiles, outputs: JobFiles, log_path: str) -> None:
    """Call `siftlab.pipeline.jobs.<job>.run_job` in a worker, with its output going to `log_path`.

    If `outputs` has a `manifest`, it is written last.
    """
    # Jobs run in parallel, and no result may depend on the number of cores.
    os.environ.update(dict.fromkeys(_THREAD_LIMIT_VARIABLES, "1"))
    context = multiprocessing.get_context("forkserver")
    # A worker imports the main module again, which is slow unless the server has its imports.
    main_module = getattr(getattr(sys.modules["__main__"], "main", None), "__module__", "__main__")
    context.set_forkserver_preload([main_module, "siftlab.pipeline.preload"])
    inputs, outputs = _to_plain_paths(inputs), _to_plain_paths(outputs)
    worker = context.Process(target=_execute_job, args=(job, spec, inputs, outputs, str(log_path)))
    with _POLL_LOCK:
        worker.start()
        _RUNNING_WORKERS.add(worker)
    if _TERMINATING.is_set():
        worker.kill()
    wait([worker.sentinel])
    with _POLL_LOCK:
        worker.join()
        _RUNNING_WORKERS.remove(worker)
    if worker.exitcode == 0 and all(Path(path).exists() for path in outputs.values()):
        return
    if _TERMINATING.is_set():
        raise InterruptedError("The run was terminated.")
    error = JobError(_describe_exit(worker.exitcode or 0, Path(log_path)), log_path)
    JOB_ERRORS.append(str(error))
    raise error


def terminate_workers() -> None:
    """Kill the running workers and any that start later. It takes no lock, for use in a signal handler."""
    _TERMINATING.set()
    for worker in _RUNNING_WORKERS.copy():
        worker.kill()


def _to_plain_paths(files: JobFiles) -> JobFiles:
    """Convert Snakemake's types to strings and lists, so that a worker can unpickle them quickly."""
    return {
        name: f"{paths}" if isinstance(paths, str) else [f"{path}" for path in paths]
        for name, paths in files.items()
    }


def _describe_exit(exit_code: int, log_path: Path) -> str:
    if exit_code < 0:
        hint = ", probably for lack of memory" if exit_code == -signal.SIGKILL else ""
        return f"its process was stopped by {signal.Signals(-exit_code).name}{hint}"
    if exit_code == 1 and (lines := log_path.read_text(errors="replace").splitlines()):
        return lines[-1].removeprefix("siftlab.core.errors.InputError: ")
    return f"its process exited with status {exit_code}"


def _execute_job(job: str, spec: JobSpec, inputs: JobFiles, outputs: JobFiles, log_path: str) -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with Path(log_path).open("w") as log:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
    sys.path.insert(0, str(Path.cwd()))  # for a user's method
    module = importlib.import_module(f"siftlab.pipeline.jobs.{job}")
    undeclared_files = module.run_job(spec, inputs, outputs) or []
    if "manifest" in outputs:
        declared_files = [path for name, path in outputs.items() if name != "manifest"]
        write_manifest(Path(outputs["manifest"]), spec, [*declared_files, *undeclared_files])


def _exit_with_parent() -> None:
    """Otherwise the workers of a killed run would continue, and write into the next run's results."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
