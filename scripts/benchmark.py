#!/usr/bin/env python3
"""Time this project against its peers, and print a Markdown table. Needs Python 3.11.

Both sides get the same inputs and threads, and each run is a process of its own. Times are medians,
without reading the input. The peers are installed from PyPI, and inputs kept, in target/benchmark/.
"""

import argparse
import math
import os
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from bench.commands import commands
from bench.jobs import JOBS, MEAN_TARGETS, Bench, Job, Sample, environment_of
from bench.scaling import scaling
from bench.tools import PACKAGES, ROOT, WORK, Capped, Failed, build, note, versions

MOST_RUNS = 5
# A side is run again until it has computed for this many seconds.
ENOUGH_SECONDS = 4
LEAST_CAP = 20
# Once a peer has finished, the others get this many times its time.
PATIENCE = 1.5
COLUMNS = ["job", "side", "seconds", "runs", "peak MB", "ratio", "target", "quality"]


@dataclass
class Side:
    """The runs of our side, or of one peer."""

    samples: list[Sample] = field(default_factory=list)
    stopped_at: float | None = None
    failed: bool = False

    def measure(self, once: Callable[[], Sample], cap: float | None = None) -> None:
        spent = sum(sample.seconds for sample in self.samples)
        if self.failed or self.stopped_at or spent >= ENOUGH_SECONDS:
            return
        try:
            self.samples.append(once())
        except Capped:
            self.stopped_at = cap
        except Failed as error:
            note(str(error))
            self.failed = True

    def seconds(self) -> float:
        """The median, or a lower bound after a stop, or infinity if nothing is known."""
        if self.samples and not self.failed:
            return statistics.median(sample.seconds for sample in self.samples)
        return self.stopped_at or math.inf

    def row(self, name: str, ratio: str = "", target: str = "") -> list[str]:
        if self.failed or not self.samples:
            outcome = "failed" if self.failed else f"stopped at {self.seconds():.3g}"
            return [name, outcome, "", "", "", "", ""]
        peak = max(sample.peak_bytes for sample in self.samples) / 1e6
        middle = sorted(self.samples, key=lambda sample: sample.seconds)[len(self.samples) // 2]
        quality = ", ".join(f"{key} {shown(key, value)}" for key, value in middle.quality.items())
        cost = [f"{self.seconds():.3g}", str(len(self.samples)), f"{peak:.0f}"]
        return [name, *cost, ratio, target, quality]


def shown(name: str, value: float) -> str:
    """Numbers on which both sides must agree closely get more digits."""
    precise = name.startswith(("lambda", "log_det", "norm", "objective", "edges"))
    return f"{value:.8g}" if precise else f"{value:.4g}"


def compare(job: Job, options: argparse.Namespace) -> tuple[Side, dict[str, Side]]:
    """Runs the sides in turn, so that a change in the machine's load meets both."""
    side, given_cap = options.side, options.cap
    names = [name for name in job.peers if environment_of(name) not in options.without]
    ours, peers = Side(), {name: Side() for name in names if side != "ours"}
    for _ in range(MOST_RUNS):
        if side != "peers":
            ours.measure(job.ours)
        for name, peer in peers.items():
            enough = 1.2 * job.target_ratio * ours.seconds() if ours.samples else 0
            best = min((it.seconds() for it in peers.values() if it.samples), default=math.inf)
            # A peer that has finished once is in the race: stopping its slow runs would flatter it.
            cap = given_cap or min(max(LEAST_CAP, enough), PATIENCE * best)
            peer.measure(partial(job.peers[name], 0 if peer.samples else cap), cap)
    return ours, peers


def verdict(job: Job, ours: Side, peers: dict[str, Side]) -> tuple[str, str]:
    """The ratio against the fastest peer, and the target."""
    if job.target_seconds:
        met = ours.seconds() < job.target_seconds
        return "", f"{job.target_seconds * 1000:g} ms, {'met' if met else '**missed**'}"
    fastest = min(peers.values(), key=Side.seconds, default=Side())
    if math.isinf(fastest.seconds()):
        return "", ""
    ratio = fastest.seconds() / ours.seconds()
    short = "**missed**" if fastest.samples else "not shown"
    outcome = "met" if ratio >= job.target_ratio else short
    return f"{'' if fastest.samples else '> '}{ratio:.1f}×", f"{job.target_ratio}×, {outcome}"


def print_row(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def measure_group(group: str, bench: Bench, options: argparse.Namespace) -> bool:
    """Prints the rows of one name of JOBS. Returns whether a side failed."""
    jobs, ratios, failed = JOBS[group](bench), [], False
    for job in [jobs] if isinstance(jobs, Job) else jobs:
        ours, peers = compare(job, options)
        rows = [peer.row(name) for name, peer in peers.items()]
        if options.side != "peers":
            rows.insert(0, ours.row("ours", *verdict(job, ours, peers)))
        for index, row in enumerate(rows):
            print_row([job.title if index == 0 else "", *row])
        failed |= any(side.failed for side in [ours, *peers.values()])
        ratios.append(min(map(Side.seconds, peers.values()), default=math.inf) / ours.seconds())
    if group in MEAN_TARGETS and options.side == "both" and not failed:
        mean, target = statistics.geometric_mean(ratios), MEAN_TARGETS[group]
        outcome = f"{target}×, {'met' if mean >= target else '**missed**'}"
        print_row([f"{group}, geometric mean", "", "", "", "", f"{mean:.1f}×", outcome, ""])
    return failed


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--only", nargs="+", choices=JOBS, default=list(JOBS), metavar="JOB", help=", ".join(JOBS))
    add("--real", type=Path, metavar="DIR", help="edge lists of whole numbers, for the job social")
    add("--without", nargs="+", choices=["stag", "primme"], default=[], help="peers to leave out")
    add("--side", choices=["ours", "peers", "both"], default="both")
    add(
        "--cap",
        type=float,
        metavar="SECONDS",
        help=f"stop a peer after this long (default: {LEAST_CAP} s or enough to show the target, "
        f"and at most {PATIENCE} times the fastest peer so far)",
    )
    add("--scale", type=float, default=1, help="multiply all sizes by this, as in 0.01 for a trial")
    add("--threads", type=int, default=os.cpu_count(), help="for both sides (default: all cores)")
    add(
        "--binaries",
        nargs=2,
        type=Path,
        metavar=("RUNNER", "BENCH"),
        help="use these builds of runner and of the example bench, and build nothing",
    )
    add("--commands", action="store_true", help="instead, time every command, without peers")
    add("--scaling", action="store_true", help="instead, draw the check's time and memory by n")
    add("--largest", type=float, default=1e7, metavar="N", help="for --scaling (default: 1e7)")
    add("--out", type=Path, default=ROOT / "results/scaling", metavar="DIR", help="for --scaling")
    options = parser.parse_args()
    if min(options.scale, options.threads, 1 if options.cap is None else options.cap) <= 0:
        parser.error("--scale, --threads and --cap must be positive")
    if options.largest < 1000:
        parser.error("--largest must be at least 1000")
    return options


def main() -> int:
    options = parse()
    WORK.mkdir(parents=True, exist_ok=True)
    runner, driver = (path.resolve() for path in options.binaries or build())
    bench = Bench(runner, driver, options.threads, options.scale, options.real)
    if options.scaling:
        scaling(bench, options.largest, options.out)
        return 0
    print(f"Threads: {options.threads}.")
    if options.commands:
        print("\n| task | small (s) | large (s) | peak MB |\n|---|--:|--:|--:|")
        for cells in commands(bench):
            print_row(cells)
        return 0
    if options.side != "ours":
        used = [name for name in PACKAGES if name not in options.without]
        print(*(f"Environment `{name}`: {versions(name)}." for name in used), sep="\n")
    print()
    print_row(COLUMNS)
    print_row(["---"] * len(COLUMNS))
    failures = [measure_group(name, bench, options) for name in options.only]
    return int(any(failures))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (Failed, OSError) as error:
        sys.exit(f"error: {error}")
