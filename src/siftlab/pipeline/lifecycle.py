"""The start and end of a Snakemake run: its lock, termination by a signal, and exit on invalid input."""

import os
import signal
import sys
import threading
from typing import NoReturn

from filelock import FileLock, Timeout

from siftlab.pipeline.workers import terminate_workers

SHUTDOWN_TIMEOUT_SECONDS = 20

# Unlike Snakemake's lock, this one is released by the operating system when the process is killed.
_RUN_LOCK = FileLock(".snakemake/siftlab.lock", blocking=False)


def start_run() -> None:
    try:
        _RUN_LOCK.acquire()
    except Timeout:
        exit_with_error("Another run is in progress in this directory.")
    # Snakemake's SIGTERM handler waits for the running jobs, and takes a lock that the interrupted thread
    # may hold. On SystemExit its scheduler cancels the jobs instead, on a cluster too.
    for signal_number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(signal_number, _handle_termination)


def exit_with_error(cause: object) -> NoReturn:
    print(f"siftlab: {cause}", file=sys.stderr)
    sys.exit(2)


def _handle_termination(signal_number: int, frame: object) -> NoReturn:
    terminate_workers()
    exit_code = 128 + signal_number
    watchdog = threading.Timer(SHUTDOWN_TIMEOUT_SECONDS, os._exit, [exit_code])  # a download may be blocked
    watchdog.daemon = True
    watchdog.start()
    sys.exit(exit_code)
