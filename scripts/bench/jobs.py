"""What is measured: each job's input, our side and its peers."""

import csv
import itertools
import json
import re
import statistics
import tempfile
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from .tools import PACKAGES, ROOT, WORK, Finished, note, python, run

Numbers = dict[str, float]
# SciPy's sparse product is serial, and idle BLAS threads can slow it down, so try without them too.
SERIAL = ", 1 thread"
# The likeliest winner goes first, since its time caps the others.
BLOCK_PEERS = ["eigsh+QR", "eigsh+QR" + SERIAL, "STAG", "scikit-learn"]
GEOMETRIC_PEERS = ["shift-invert+QR", "shift-invert+QR" + SERIAL, "AMG+QR", *BLOCK_PEERS]
EIGSH = ["eigsh", "eigsh" + SERIAL]
SOCIAL_PEERS = [*EIGSH, "PRIMME", "PRIMME" + SERIAL]
SHAPE_PEERS = {
    "tree": ["shift-invert", "AMG", "eigsh"],
    "wheel": ["shift-invert", "AMG", "eigsh"],
    "long-path": ["AMG", "shift-invert", "eigsh"],
    "short-tail": ["AMG", "shift-invert", "eigsh"],
}
OTHER_PEERS = [*BLOCK_PEERS, "AMG+QR", "shift-invert+QR"]


@dataclass
class Sample:
    seconds: float
    peak_bytes: int
    quality: Numbers


@dataclass
class Job:
    title: str
    ours: Callable[[], Sample]
    # Each takes its cap in seconds.
    peers: dict[str, Callable[[float], Sample]] = field(default_factory=dict)
    target_ratio: float = 0
    target_seconds: float = 0


def environment_of(peer: str) -> str:
    return next((name for name in PACKAGES if peer.lower().startswith(name)), "peers")


def rounded(solvers: list[str]) -> list[str]:
    """The same peers, followed by the rounding with QR."""
    return [re.sub(r"^[^,]*", r"\g<0>+QR", solver) for solver in solvers]


def reported(finished: Finished) -> Sample:
    numbers = json.loads(finished.output.splitlines()[-1])
    return Sample(numbers.pop("seconds"), numbers.pop("peak_bytes", finished.peak_bytes), numbers)


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


@dataclass
class Bench:
    runner: Path
    driver: Path
    threads: int
    scale: float
    # A folder of edge lists.
    real: Path | None = None

    def size(self, n: int) -> int:
        return max(3000, round(n * self.scale / 100) * 100)

    def input(self, kind: str, n: int, size: int, *source: Path) -> Path:
        """The folder of an input of bench.inputs, which is made once."""
        folder = WORK / "inputs" / f"{kind}-{n}-{size}"
        if not folder.exists():
            note(f"making {folder}")
            unfinished = folder.with_name(f"{folder.name}.partial")
            unfinished.mkdir(parents=True, exist_ok=True)
            words = ["bench.inputs", unfinished, kind, n, size, *source]
            run([python("peers"), "-m", *words], self.threads)
            unfinished.rename(folder)
        return folder

    def run(self, *words: object) -> Finished:
        return run([self.runner, *words, "--threads", self.threads], self.threads)

    def command(self, phase: str, quality: list[str], *words: object) -> Sample:
        """The time of one phase of a command, `read` or `compute`, or else of its process."""
        finished = self.run(*words, "--json")
        result = json.loads(finished.output)
        numbers = {name: result[name] for name in quality if name in result}
        return Sample(result["seconds"].get(phase, finished.seconds), finished.peak_bytes, numbers)

    def example(self, *words: object) -> Callable[[], Sample]:
        return lambda: reported(run([self.driver, *words], self.threads))

    def peer(self, job: str, variant: str, *words: object) -> Callable[[float], Sample]:
        def measure(cap: float) -> Sample:
            interpreter = python(environment_of(variant))
            command = [
                interpreter,
                "-m",
                "bench.peers",
                job,
                variant.removesuffix(SERIAL),
                cap,
                *words,
            ]
            return reported(run(command, 1 if variant.endswith(SERIAL) else self.threads))

        return measure

    def checker(self, phase: str, folder: Path) -> Callable[[], Sample]:
        words = ["check", folder / "graph.tsv", "--partition", folder / "partition.tsv"]
        return partial(self.command, phase, ["lambda_k", "lambda_k_plus_1"], *words)

    def check(self, n: int, variants: list[str]) -> Job:
        folder = self.input("blocks", self.size(n), 10)
        peers = {name: self.peer("check", name, folder, 10) for name in variants}
        title = f"`check`, n = {self.size(n):,}, k = 10"
        return Job(title, self.checker("compute", folder), peers, 15)

    def small(self) -> Job:
        ours = self.checker("process", self.input("blocks", 300, 3))
        return Job("`check`, n = 300, whole process", ours, target_seconds=0.02)

    def cluster(self, kind: str, n: int, k: int, peers: list[str], target: float) -> Job:
        folder = self.input(kind, self.size(n), k)
        return self.cluster_of(f"{kind}, n = {self.size(n):,}", folder, k, peers, target)

    def cluster_of(self, name: str, folder: Path, k: int, peers: list[str], target: float) -> Job:
        words = ["cluster", folder / "graph.tsv", "-k", k, "--method", "ellipsoid"]
        if (folder / "partition.tsv").exists():
            words += ["--truth", folder / "partition.tsv"]
        return Job(
            f"`cluster`, {name}, k = {k}",
            partial(self.command, "compute", ["ari", "ncut"], *words),
            {name: self.peer("cluster", name, folder, k) for name in peers},
            target,
        )

    def spectrum_of(self, name: str, folder: Path, k: int, peers: list[str], target: float) -> Job:
        def ours() -> Sample:
            finished = self.run("spectrum", folder / "graph.tsv", "-k", k, "--json")
            result = json.loads(finished.output)
            values = zip(["lambda_k", "lambda_k_plus_1"], result["eigenvalues"][-2:], strict=True)
            return Sample(result["seconds"]["compute"], finished.peak_bytes, dict(values))

        variants = {name: self.peer("check", name, folder, k) for name in peers}
        return Job(f"`spectrum`, {name}, k = {k}", ours, variants, target)

    def social(self) -> Iterator[Job]:
        """On each edge list of the folder of real graphs, or else on a stand-in."""
        files = sorted(self.real.iterdir()) if self.real else []
        folders = {it.stem: self.input(f"real-{it.name}", it.stat().st_size, 0, it) for it in files}
        folders = folders or {"social stand-in": self.input("social", self.size(20_000), 0)}
        for (name, folder), k in itertools.product(folders.items(), [2, 10, 20]):
            yield self.cluster_of(name, folder, k, rounded(SOCIAL_PEERS), 3)
            yield self.spectrum_of(name, folder, k, SOCIAL_PEERS, 3)

    def shapes(self) -> Iterator[Job]:
        for kind, solvers in SHAPE_PEERS.items():
            name, folder = (
                f"{kind}, n = {self.size(10**5):,}",
                self.input(kind, self.size(10**5), 3),
            )
            yield self.cluster_of(name, folder, 3, rounded(solvers), 2)
            yield self.spectrum_of(name, folder, 3, solvers, 2)

    def images(self, n: int) -> Job:
        n = self.size(n)
        words = [self.input("images", n, 784) / "points.f64", 784, 10]
        peers = {"FAISS, exact": self.peer("nearest", "-", *words)}
        return Job(f"10 neighbours of {n:,} images", self.example("nearest", *words), peers, 3)

    def sweep(self) -> Job:
        config = ROOT / "experiments/sbm.toml"
        trials = max(1, round(tomllib.loads(config.read_text())["trials"] * self.scale))

        def ours() -> Sample:
            with tempfile.TemporaryDirectory(dir=WORK) as folder:
                finished = self.run(config, "--set", f"trials={trials}", "--out", folder)
                # Streamed, to keep this process small.
                with Path(folder, "trials.csv").open(newline="") as file:
                    rows = [outcomes(row) for row in csv.DictReader(file)]
            means = {name: statistics.fmean(row[name] for row in rows) for name in rows[0]}
            rate = {"trials/s": len(rows) / finished.seconds}
            return Sample(finished.seconds, finished.peak_bytes, rate | means)

        peers = {f"SciPy {it}": self.peer("sweep", it, config, trials) for it in ["eigh", "eigsh"]}
        return Job(f"sbm.toml, trials = {trials}, whole process", ours, peers, 5)

    def generate(self) -> Job:
        n, k = self.size(10**6), 10
        model = [n, k, 16 / (n / k - 1), 4 / (n - n / k)]
        peers = {"NetworKit": self.peer("generate", "-", *model)}
        return Job(f"generating {10 * n:,} edges", self.example("generate", *model), peers, 4)

    def ellipsoid(self) -> Job:
        n = self.size(10**4)
        words = [self.input("gaussian", n, 10) / "points.f64", 10]
        peers = {"CVXPY, Clarabel": self.peer("ellipsoid", "-", *words)}
        title = f"ellipsoid, {n:,} points in 10 dimensions"
        return Job(title, self.example("ellipsoid", *words), peers, 20)

    def kmeans(self) -> Job:
        n, k, restarts = self.size(10**5), 100, 3
        words = [self.input("corners", n, k) / "points.f64", k, k, restarts]
        types = ["float32", "float64"]
        peers = {f"scikit-learn, {it}": self.peer("kmeans", it, *words) for it in types}
        title = f"k-means, n = {n:,}, k = d = {k}, {restarts} starts"
        return Job(title, self.example("kmeans", *words), peers, 3)

    def filter(self) -> Job:
        n, signals, cutoff, order = self.size(10**5), 46, 0.4, 50
        folder = self.input("blocks", n, 10)
        words = [self.input("gaussian", n, signals) / "points.f64", signals, cutoff, order]
        peers = {"PyGSP": self.peer("low_pass", "-", folder, *words)}
        title = f"filtering {signals} signals at order {order}, n = {n:,}"
        return Job(title, self.example("filter", folder / "graph.tsv", *words), peers, 5)

    def load(self, kind: str, description: str) -> Job:
        n = self.size(10**6)
        words = ["cluster", self.input(kind, n, 10) / "graph.tsv", "-k", 1]
        ours = partial(self.command, "read", ["edges"], *words)
        return Job(f"loading {10 * n:,} edges, {description}", ours)

    def product(self) -> Job:
        n = self.size(10**6)
        ours = self.example("product", self.input("blocks", n, 10) / "graph.tsv")
        return Job(f"sparse product, 16 `f32` columns, n = {n:,}", ours)


def outcomes(row: dict[str, str]) -> Numbers:
    """What bench.sweep.trial returns, from a row of trials.csv."""
    return {
        "recovered": row["recovered"] == "true",
        "theorem1_premise": row["theorem1_premise"] == "true",
        "theorem2_violated": row["theorem2"] == "violated",
        "theorem3_premise": row["theorem3_premise"] == "true",
        "ari": float(row["ari"]),
    }


JOBS: dict[str, Callable[[Bench], Job | Iterator[Job]]] = {
    "check": lambda bench: bench.check(10**5, EIGSH),
    "check-large": lambda bench: bench.check(10**6, ["eigsh"]),
    "sweep": Bench.sweep,
    "cluster": lambda bench: bench.cluster("blocks", 10**5, 10, BLOCK_PEERS, 3),
    "cluster-large": lambda bench: bench.cluster("blocks", 10**6, 10, BLOCK_PEERS, 5),
    "cluster-k100": lambda bench: bench.cluster("blocks", 10**5, 100, BLOCK_PEERS, 5),
    "mesh": lambda bench: bench.cluster("mesh", 10**5, 10, GEOMETRIC_PEERS, 3),
    "power-law": lambda bench: bench.cluster("power-law", 10**5, 10, OTHER_PEERS, 3),
    "neighbours": lambda bench: bench.cluster("neighbours", 10**5, 10, OTHER_PEERS, 3),
    "social": Bench.social,
    "social-large": lambda bench: bench.cluster("social", 300_000, 10, rounded(EIGSH), 3),
    "shapes": Bench.shapes,
    "images": lambda bench: bench.images(20_000),
    "images-large": lambda bench: bench.images(70_000),
    "generate": Bench.generate,
    "ellipsoid": Bench.ellipsoid,
    "kmeans": Bench.kmeans,
    "filter": Bench.filter,
    "small": Bench.small,
    "load": lambda bench: bench.load("blocks", "integer ids"),
    "load-weights": lambda bench: bench.load("weights", "with weights"),
    "load-names": lambda bench: bench.load("names", "with names"),
    "product": Bench.product,
}
# The goal for the geometric mean of a group of jobs.
MEAN_TARGETS = {"social": 5}
