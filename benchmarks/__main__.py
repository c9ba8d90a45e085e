"""`python -m benchmarks [PART ...]` runs benchmarks, and rewrites their tables in the docs.

A part is a module of this package whose table stands between `<!-- part -->` and `<!-- /part -->` in a page.
"""

import importlib
import re
import sys

from threadpoolctl import threadpool_limits

from benchmarks.harness import ROOT

PAGES = sorted((ROOT / "docs").glob("*.md"))


def list_parts():
    markers = [name for page in PAGES for name in re.findall(r"<!-- /(\w+) -->", page.read_text())]
    return [name for name in markers if (ROOT / "benchmarks" / f"{name}.py").exists()]


def iter_speed_table_rows(module):
    yield "job", "data", "beside", "ours, s", "peer, s", "ratio", "ours, MB", "results"
    with threadpool_limits(1):
        for row in module.iter_speed_rows():
            ratio = row.peer_seconds / row.ours.seconds
            times = f"{row.ours.seconds:.3g}", f"{row.peer_seconds:.3g}", f"{ratio:,.{int(ratio < 20)}f}x"
            yield row.job, row.data, row.peer, *times, f"{row.ours.megabytes:.1f}", row.agree


def update_table(part):
    module = importlib.import_module(f"benchmarks.{part}")
    rows = iter_speed_table_rows(module) if hasattr(module, "iter_speed_rows") else module.iter_table_rows()
    lines = []
    for cells in rows:
        lines.append(f"| {' | '.join(cells)} |")
        print(lines[-1], flush=True)
        if len(lines) == 1:
            lines.append("|---" * len(cells) + "|")
    block = re.compile(rf"(?<=<!-- {part} -->\n).*?(?=<!-- /{part} -->)", re.DOTALL)
    page = next(page for page in PAGES if block.search(page.read_text()))
    page.write_text(block.sub(lambda _: "\n".join(lines) + "\n", page.read_text()))


if __name__ == "__main__":
    for part in sys.argv[1:] or list_parts():
        update_table(part)
