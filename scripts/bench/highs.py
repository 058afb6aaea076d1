"""The time to prove φ_G(k): `runner check` beside HiGHS, through SciPy's `milp`.

    python scripts/bench/highs.py target/release/runner karate:4 lesmis:5 football.gml:2

A case is GRAPH:K, where GRAPH is `karate`, `lesmis`, a GML file or an edge list. Only the largest
component is used. HiGHS starts from the best partition that `check` found, and has only to prove
that none is better; the time of `check` includes finding it. Both are processor times.
"""

import argparse
import json
import resource
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import networkx as nx
import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

CASES = ["karate:3", "karate:4", "karate:5", "lesmis:2", "lesmis:3", "lesmis:5"]
# HiGHS rules out only partitions that are better by this share, which is above its tolerances.
MARGIN = 1e-4
INFEASIBLE, FEASIBLE, TIME_LIMIT = 2, 0, 1
HEADER = """| graph | k | `phi_lower` | `phi_upper` | `check` (s) | HiGHS (s) | HiGHS says | ratio |
|---|---|---|---|---|---|---|---|"""


@dataclass
class Checked:
    lower: float
    upper: float
    seconds: float


def read(name: str) -> nx.Graph:
    if name == "karate":
        return nx.Graph(list(nx.karate_club_graph().edges()))
    if name == "lesmis":
        return nx.les_miserables_graph()
    if name.endswith(".gml"):
        # Some published files list an edge twice, which NetworkX allows only in a multigraph.
        text = Path(name).read_text().replace("[", "[ multigraph 1", 1)
        return nx.Graph(nx.parse_gml(text, label="id"))
    return nx.read_edgelist(name, data=[("weight", float)])


def weights(name: str) -> sparse.coo_array:
    """Each edge of the largest component once, without loops."""
    graph = read(name)
    largest = max(nx.connected_components(graph), key=len)
    matrix = nx.to_scipy_sparse_array(graph, [v for v in graph if v in largest], dtype=float)
    return sparse.coo_array(sparse.triu(matrix, k=1))


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def check(runner: str, edges: sparse.coo_array, k: int) -> Checked:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "graph.mtx"
        header = "%%MatrixMarket matrix coordinate real symmetric\n"
        size = f"{edges.shape[0]} {edges.shape[0]} {edges.nnz}\n"
        rows = zip(edges.col + 1, edges.row + 1, edges.data, strict=True)
        path.write_text(header + size + "".join(f"{u} {v} {w}\n" for u, v, w in rows))
        start = children_seconds()
        command = [runner, "check", str(path), "-k", str(k), "--json"]
        found = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        return Checked(found["phi_lower"], found["phi_upper"], children_seconds() - start)


def highs(edges: sparse.coo_array, k: int, threshold: float, limit: float) -> tuple[int, float]:
    """The status and time of the question: can k clusters all have cut ≤ threshold × volume?

    Each cluster has a binary variable for each vertex, and a continuous one for each edge.
    """
    n, m = edges.shape[0], edges.nnz
    first, second = (sparse.eye_array(n, format="csr")[ends] for ends in (edges.row, edges.col))
    degrees = (first + second).T @ edges.data
    cut = sparse.eye_array(m)
    below = sparse.block_array([[first - second, -cut], [second - first, -cut]])
    excess = np.r_[-threshold * degrees, edges.data]
    is_vertex = np.r_[np.ones(n), np.zeros(m)]
    clusters = sparse.eye_array(k)
    constraints = [
        LinearConstraint(sparse.kron(clusters, sparse.vstack([below, excess[None]])), ub=0),
        LinearConstraint(sparse.kron(clusters, is_vertex[None]), lb=1),
        LinearConstraint(sparse.kron(np.ones((1, k)), sparse.eye_array(n, n + m)), 1, 1),
    ]
    # To break the symmetry, the vertex of i-th largest degree is in one of the first i clusters.
    upper = np.ones((k, n + m))
    for rank, vertex in enumerate(np.argsort(-degrees, kind="stable")[:k]):
        upper[rank + 1 :, vertex] = 0
    start = time.process_time()
    result = milp(
        np.zeros(upper.size),
        integrality=np.tile(is_vertex, k),
        bounds=Bounds(0, upper.ravel()),
        constraints=constraints,
        options={"time_limit": limit},
    )
    return result.status, time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("runner", help="the program to time")
    parser.add_argument("cases", nargs="*", default=CASES, metavar="GRAPH:K")
    parser.add_argument("--limit", type=float, default=60, help="seconds that HiGHS may take")
    options = parser.parse_args()
    print(HEADER)
    for case in options.cases:
        name, _, count = case.rpartition(":")
        if not count.isdigit():
            parser.error(f"`{case}` is not GRAPH:K")
        edges, k = weights(name), int(count)
        ours = check(options.runner, edges, k)
        status, seconds = highs(edges, k, ours.upper * (1 - MARGIN), options.limit)
        says = {INFEASIBLE: "optimal", FEASIBLE: "can be beaten", TIME_LIMIT: "out of time"}
        proved = ours.lower == ours.upper
        at_least = "over " if status == TIME_LIMIT else ""
        ratio = f"{at_least}{seconds / ours.seconds:.1f}" if proved else ""
        print(
            f"| {Path(name).name} | {k} | {ours.lower:.10g} | {ours.upper:.10g} | "
            f"{ours.seconds:.3f} | {seconds:.2f} | {says.get(status, 'failed')} | {ratio} |",
            flush=True,
        )
        if proved and status == FEASIBLE:
            raise SystemExit(f"HiGHS beats the optimum that `check` proved for {case}")


if __name__ == "__main__":
    main()
