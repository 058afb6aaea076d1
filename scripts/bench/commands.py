"""Times each command, method, file format and figure as a whole process, small and large."""

import gzip
import random
import shutil
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from .jobs import Bench, read_rows
from .tools import WORK, Failed, note, python, run

METHODS = [
    "ellipsoid",
    "ellipsoid-euclidean",
    "spa",
    "kmeans",
    "shi-malik",
    "njw",
    "ratio-cut",
    "rotation",
    "qr-zha",
    "qr",
    "qr-random",
    "sketch",
    "power",
    "compressive",
    "compressive-sampled",
]
K = 6
# Vertices or points, and the side of a sweep's grid, which has 20 trials at each point.
SIZES = {"small": (900, 3), "large": (240_000, 70)}
GRAPH = """theory = false
[graph]
model = "dcsbm"
k = {k}
cluster_size = {size}
degree_in = 14
degree_out = 3
weight_spread = 3
"""
SWEEP = """trials = 20
methods = ["ellipsoid", "qr"]
ladder = "cross_weight"
figure = [{{ kind = "recovery", x = "k" }}]
[graph]
k = 2
cluster_size = 15
p_in = 0.5
p_out = 0.1
hub_p = {{ from = 0.5, to = 1, points = {side} }}
cross_weight = {{ from = 1e-4, to = 4, points = {side}, scale = "log" }}
"""
OWN = """[quantities]
frobenius = "sqrt(sum(r_norm^2))"
leak = "max(degree_out / degree)"
[[conjecture]]
name = "mine"
conclusion = "phi_partition <= leak"
"""
# The command prints the partition that was exported, so that the time is the runner's own.
COMMAND = """methods = ["cat"]
method.cat.command = ["cat", "graph/partition.tsv"]
{graph}"""
WRITE_ARRAYS = """import sys, numpy, scipy.sparse
folder, n = sys.argv[1], int(sys.argv[2])
rows = numpy.loadtxt(line for line in open(f"{folder}/graph.tsv") if line[0].isdigit())
numpy.save(f"{folder}/graph.npy", rows)
half = scipy.sparse.coo_array((rows[:, 2], rows[:, :2].T.astype(int)), (n, n))
scipy.sparse.save_npz(f"{folder}/graph.npz", (half + half.T).tocsr())
"""
FIGURES = {
    "recovery": 'x = "theorem3_ratio"\nbelow = "ari"',
    "line": 'x = "cross_weight"\ny = "residual_norm"\nseries = "hub_p"',
    "scatter": 'x = "theorem2_bound"\ny = "residual_norm"',
    "heatmap": 'x = "cross_weight"\ny = "hub_p"\nboundaries = "theorem3"',
}
Task = tuple[str, list[object]]


def write_formats(folder: Path, n: int) -> None:
    """The exported graph.tsv in the other formats."""
    lines = (folder / "graph.tsv").read_text().splitlines()
    rows = [line.split() for line in lines if line[0].isdigit()]
    edges = [(int(u), int(v), weight) for u, v, weight in rows]
    neighbours: list[list[str]] = [[] for _ in range(n)]
    for u, v, weight in edges:
        whole = max(1, round(100 * float(weight)))
        neighbours[u].append(f"{v + 1} {whole}")
        neighbours[v].append(f"{u + 1} {whole}")
    key = '<key id="w" for="edge" attr.name="weight" attr.type="double"/>'
    edge = '<edge source="{}" target="{}"><data key="w">{}</data></edge>'
    texts = {
        "mtx": ["%%MatrixMarket matrix coordinate real general", f"{n} {n} {len(edges)}"]
        + [f"{u + 1} {v + 1} {weight}" for u, v, weight in edges],
        "metis": [f"{n} {len(edges)} 1", *map(" ".join, neighbours)],
        "net": [f"*Vertices {n}", "*Edges", *(f"{u + 1} {v + 1} {w}" for u, v, w in edges)],
        "gml": ["graph [", *(f"node [ id {v} ]" for v in range(n))]
        + [f"edge [ source {u} target {v} weight {weight} ]" for u, v, weight in edges]
        + ["]"],
        "graphml": [
            f"<graphml>{key}<graph>",
            *(f'<node id="{v}"/>' for v in range(n)),
            *(edge.format(*cells) for cells in edges),
            "</graph></graphml>",
        ],
    }
    for extension, text in texts.items():
        (folder / f"graph.{extension}").write_text("\n".join(text) + "\n")
    (folder / "graph.tsv.gz").write_bytes(gzip.compress((folder / "graph.tsv").read_bytes(), 1))


def write_points(path: Path, n: int, dimension: int) -> None:
    """Overlapping blobs along a diagonal."""
    normal, step = random.Random(0).gauss, 5 / dimension**0.5
    rows = ((f"{normal(i % K * step, 1):.5f}" for _ in range(dimension)) for i in range(n))
    path.write_text("".join(",".join(row) + "\n" for row in rows))


def prepare(bench: Bench, folder: Path, n: int, side: int) -> str:
    """Writes the inputs, unless they are there, and returns the id of the graph's trial."""
    config = folder / "graph.toml"
    if not (folder / "sweep.toml").exists():
        folder.mkdir(parents=True, exist_ok=True)
        config.write_text(GRAPH.format(k=K, size=n // K))
        bench.run(config, "--out", folder / "one")
        row = read_rows(folder / "one/trials.csv")[0]
        bench.run("export", config, "--trial", row["trial"], "--out", folder / "graph")
        # In a process of its own, since a child's peak memory starts at its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_formats, folder / "graph", int(row["n"])).result()
            pool.submit(write_points, folder / "3.csv", n, 3).result()
            pool.submit(write_points, folder / "40.csv", n // 5, 40).result()
        run([python("peers"), "-c", WRITE_ARRAYS, folder / "graph", row["n"]], 1)
        for kind, keys in FIGURES.items():
            (folder / f"{kind}.toml").write_text(f'[[figure]]\nkind = "{kind}"\n{keys}\n')
        for kind, model in [("embedding", "blobs"), ("points", "moons")]:
            graph = f'model = "{model}"\nk = 2\ncluster_size = {n // 2}\nnoise = 0.2'
            (folder / f"{kind}.toml").write_text(f'[graph]\n{graph}\n[[figure]]\nkind = "{kind}"\n')
        (folder / "own.toml").write_text(OWN)
        (folder / "command.toml").write_text(COMMAND.format(graph=GRAPH.format(k=K, size=n // K)))
        (folder / "sweep.toml").write_text(SWEEP.format(side=side))
    return read_rows(folder / "one/trials.csv")[0]["trial"]


def graph_tasks(folder: Path, out: Path) -> Iterator[Task]:
    graph, given = folder / "graph/graph.tsv", folder / "graph/partition.tsv"
    cluster: list[object] = ["cluster", graph, "--largest-component", "--json", "-k"]
    judged: list[object] = ["check", graph, "--largest-component", "--partition", given]
    yield "`check --partition`", judged
    yield "the same with two quantities", [*judged, "--config", folder / "own.toml"]
    yield "the same with `--save`", [*judged, "--save", out / "arrays"]
    yield "`check -k`", ["check", graph, "--largest-component", "-k", K]
    yield "`spectrum`", ["spectrum", graph, "--largest-component", "-k", K]
    for method in METHODS:
        yield f"`cluster --method {method}`", [*cluster, K, "--method", method]
    yield "`cluster --method fiedler`", [*cluster, 2, "--method", "fiedler"]
    yield "`cluster --refine`", [*cluster, K, "--refine"]
    yield "`cluster -o --plot`", [*cluster, K, "-o", out / "labels.csv", "--plot", out / "a.pdf"]
    for ending in ["tsv", "tsv.gz", "mtx", "metis", "gml", "graphml", "net", "npz", "npy"]:
        path = graph.with_name(f"graph.{ending}")
        yield f"`cluster -k 1` on .{ending}", ["cluster", path, *cluster[2:], 1]
    for name, file, options in [
        ("3 dimensions", "3.csv", []),
        ("a fifth as many in 40", "40.csv", []),
        ("3 dimensions, `--tau 0.1`", "3.csv", ["--tau", "0.1"]),
        ("3 dimensions, `subset`", "3.csv", ["--method", "subset"]),
    ]:
        yield f"points, {name}", ["cluster", folder / file, "--points", *cluster[2:], K, *options]


def experiment_tasks(folder: Path, out: Path, trial: str) -> Iterator[Task]:
    sweep, store = folder / "sweep.toml", out / "run"
    yield "`export`", ["export", folder / "graph.toml", "--trial", trial, "--out", out / "case"]
    yield (
        "one trial, a command",
        [folder / "command.toml", "--allow-commands", "--out", out / "cat"],
    )
    yield "a sweep, `--dry-run`", [sweep, "--out", store, "--dry-run"]
    yield "a sweep", [sweep, "--out", store]
    yield "the same again", [sweep, "--out", store]
    yield "`merge`", ["merge", store, "--out", out / "merged"]
    yield "`compare`", ["compare", store, out / "merged"]
    for kind in FIGURES:
        yield f"`plot`, `{kind}`", ["plot", store, "--config", folder / f"{kind}.toml"]
    for kind in ["embedding", "points"]:
        yield f"one trial and its `{kind}`", [folder / f"{kind}.toml", "--out", out / kind]


def tasks(bench: Bench, size: str) -> list[Task]:
    folder, out = WORK / "inputs" / f"commands-{size}", WORK / f"commands-{size}"
    trial = prepare(bench, folder, *SIZES[size])
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir()
    return [*graph_tasks(folder, out), *experiment_tasks(folder, out, trial)]


def commands(bench: Bench) -> Iterator[list[str]]:
    """The rows of a table: a task, its seconds on each size, and its peak MB on the large one."""
    for (name, few), (_, many) in zip(tasks(bench, "small"), tasks(bench, "large"), strict=True):
        try:
            first, second = bench.run(*few), bench.run(*many)
        except Failed as error:
            note(str(error))
            yield [name, "failed", "", ""]
            continue
        yield [
            name,
            f"{first.seconds:.2g}",
            f"{second.seconds:.2g}",
            f"{second.peak_bytes / 1e6:.0f}",
        ]
