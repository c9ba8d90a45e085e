"""How each method's time and memory grow at ten times the rows and ten times the columns (Linux only)."""

import importlib
import multiprocessing
import re
from pathlib import Path

from matplotlib.figure import Figure
from threadpoolctl import threadpool_limits

from benchmarks.harness import ROOT, measure_time
from siftlab.core.style import COLORS
from siftlab.reporting.figures import render_figure

SIZES = {"base": (1, 1), "10x rows": (10, 1), "10x columns": (1, 10)}


def _read_megabytes(field):
    return int(re.search(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def _measure_fit(study, method, factors):
    module = importlib.import_module(f"benchmarks.{study}")
    with threadpool_limits(1):
        module.SCALING[method](*module.BASE)()  # load the compiled code
        fit = module.SCALING[method](*(size * factor for size, factor in zip(module.BASE, factors)))
        Path("/proc/self/clear_refs").write_text("5")  # resets the peak
        before = _read_megabytes("VmRSS")
        return measure_time(fit)[1], _read_megabytes("VmHWM") - before


def iter_table_rows():
    yield "method", "base, rows x columns", *(f"{size}: s, MB" for size in SIZES)
    measured = {}
    for study in ("subgroups", "streaming", "fuzzy"):
        module = importlib.import_module(f"benchmarks.{study}")
        for method in module.SCALING:
            with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
                measured[method] = [
                    pool.apply(_measure_fit, (study, method, factors)) for factors in SIZES.values()
                ]
            cells = (f"{seconds:.3g}, {megabytes:.0f}" for seconds, megabytes in measured[method])
            yield method, "{:,} x {}".format(*module.BASE), *cells
    (ROOT / "docs" / "figures" / "scaling.svg").write_bytes(render_figure(_plot_growth(measured), "svg"))


def _plot_growth(measured):
    figure = Figure(figsize=(9, 5), layout="constrained")
    time, memory = figure.subplots(1, 2, sharey=True)
    for i, (label, marker) in enumerate(zip(list(SIZES)[1:], "os"), 1):
        style = {"marker": marker, "color": COLORS[i - 1], "label": label, "alpha": 0.8}
        time.scatter([runs[i][0] / runs[0][0] for runs in measured.values()], list(measured), **style)
        memory.scatter([max(runs[i][1], 1) for runs in measured.values()], list(measured), **style)
    for factor in (10, 100):
        time.axvline(factor, color="grey", linestyle=":")
    time.set(xscale="log", xlabel="time, relative to the base size (10: linear, 100: quadratic)")
    memory.set(xscale="log", xlabel="peak memory above the input, MB (at least 1)")
    time.invert_yaxis()
    for axes in (time, memory):
        axes.grid(axis="y", alpha=0.3)
    figure.legend(*time.get_legend_handles_labels(), loc="outside upper center", ncols=2, frameon=False)
    return figure
