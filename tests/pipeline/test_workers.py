import subprocess
import sys

SCRIPT = """
from concurrent.futures import ThreadPoolExecutor
from siftlab.pipeline.workers import run_in_worker

def run_job(name, spec):
    run_in_worker("list_datasets", spec, {}, {"table": f"{name}.csv"}, f"{name}.log")

with ThreadPoolExecutor(16) as threads:
    list(threads.map(lambda index: run_job(index, {"statuses": []}), range(100)))
run_job("broken", {})
"""


def test_workers_started_from_many_threads_report_their_exit_status(tmp_path):
    process = subprocess.run([sys.executable, "-c", SCRIPT], cwd=tmp_path, capture_output=True, text=True)
    assert process.stderr.splitlines()[-1].endswith("JobError: KeyError: 'statuses' (see broken.log)")
