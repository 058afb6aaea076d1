"""The full check's time and memory against the number of vertices."""

import statistics
import tempfile
from pathlib import Path

from .jobs import Bench, read_rows
from .tools import WORK

CONFIG = """seed = 2027
trials = 1
methods = ["ellipsoid"]
graph = {{ model = "sbm", k = 10, cluster_size = {size}, degree_in = 16, degree_out = 4 }}
"""
FIGURES = """[[figure]]
name = "scaling"
kind = "line"
x = "n"
y = "seconds"
below = "peak_gb"
x_scale = "log"
y_scale = "log"
y_label = "time (s)"
labels = { peak_gb = "peak memory (GB)" }
"""
# `runner plot` draws a figure from its CSV if `about` matches it and the README lists its files.
HEADER = "n,quantity,value,low,high,count,missing,bin_from,bin_to,about"
ABOUT = "below=peak_gb;kind=line;x=n;y=seconds;found.quantities=seconds|peak_gb;found.x=values"
README = """# The full check against the number of vertices

![Time and peak memory](scaling.png)

One trial of a block model with k = 10 and degree 20, on {threads} threads. The time leaves out
drawing the graph, and the peak memory is the whole process's. Medians of up to three runs, made by
`python3 scripts/benchmark.py --scaling --largest {largest:.0f}`.

{table}

<!-- Written by runner: {files} -->
"""
ENDS = ("csv", "pdf", "png", "svg", "tex")
FILES = " / ".join(["README.md", "figures.toml", *(f"scaling.{end}" for end in ENDS)])


def measure(bench: Bench, n: int) -> tuple[float, float]:
    """Seconds and gigabytes."""
    with tempfile.TemporaryDirectory(dir=WORK) as scratch:
        config, out = Path(scratch, "scaling.toml"), Path(scratch, "out")
        config.write_text(CONFIG.format(size=n // 10))
        peak_bytes = bench.run(config, "--out", out).peak_bytes
        [row] = read_rows(out / "timings.csv")
    return float(row["trial_seconds"]) - float(row["draw_seconds"]), peak_bytes / 1e9


def scaling(bench: Bench, largest: float, out: Path) -> None:
    table = ["| n | seconds | peak GB | time over that of n/10 |", "|--:|--:|--:|--:|"]
    times: dict[int, float] = {}
    print(*table, sep="\n")
    rows: dict[str, list[str]] = {"seconds": [], "peak_gb": []}
    for n in (first * 10**power for power in range(3, 9) for first in (1, 3)):
        if n > largest:
            break
        runs = [measure(bench, n) for _ in range(3 if n < 3 * 10**6 else 1)]
        medians = [f"{statistics.median(values):.3g}" for values in zip(*runs, strict=True)]
        for quantity, value in zip(rows, medians, strict=True):
            rows[quantity].append(f"{n},{quantity},{value},,,{len(runs)},0,,,")
        times[n] = float(medians[0])
        growth = f"{times[n] / times[n // 10]:.1f}" if n // 10 in times else ""
        table.append(f"| {n:,} | {' | '.join(medians)} | {growth} |")
        print(table[-1], flush=True)
    first_row, *rest = rows["seconds"] + rows["peak_gb"]
    out.mkdir(parents=True, exist_ok=True)
    (out / "scaling.csv").write_text("\n".join([HEADER, first_row + ABOUT, *rest, ""]))
    (out / "figures.toml").write_text(FIGURES)
    report = README.format(
        threads=bench.threads, largest=largest, table="\n".join(table), files=FILES
    )
    (out / "README.md").write_text(report)
    bench.run("plot", out)
    # `plot` has added a caption, which says nothing that the text does not.
    (out / "README.md").write_text(report)
