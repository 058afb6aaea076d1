#!/usr/bin/env python3
"""Checks that files from common writers are read right, or refused with their cause.

usage: check_writers.py RUNNER

Writes graphs, partitions and points with pandas, NumPy, SciPy, NetworkX and igraph, and compares
what RUNNER makes of each with the data that went in. It prints a line for each file, and exits
with 1 if one is misread, or is refused although it has only one reading.
"""

import json
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, TypeAlias

# Most of these ship without type information.
ig, nx, np, pd, io, sparse = map(
    import_module, ["igraph", "networkx", "numpy", "pandas", "scipy.io", "scipy.sparse"]
)

BLOCKS, BLOCK_SIZE = 3, 12
N = BLOCKS * BLOCK_SIZE
Result = dict[str, Any]
Array: TypeAlias = Any
Graph: TypeAlias = Any


@dataclass
class Case:
    file: str
    write: Callable[[str], object]
    # A word of the message, if the file may be refused.
    cause: str = ""
    keeps_weights: bool = True


def planted_graph(weighted: bool, named: bool) -> Graph:
    """Dense blocks in a ring. Vertex v is in block v % BLOCKS, so 0 and 1 are not joined."""
    random = np.random.default_rng(1)
    pairs = [(u, v) for u in range(N) for v in range(u + BLOCKS, N, BLOCKS)]
    pairs = [pair for pair in pairs if random.random() < 0.7] + [(3, 7), (10, 14), (15, 20)]
    graph = nx.empty_graph(N)
    for u, v in pairs:
        graph.add_edge(u, v, **({"weight": random.integers(4, 12).item() / 4} if weighted else {}))
    return nx.relabel_nodes(graph, lambda v: f"v{v}") if named else graph


def graph_cases(graph: Graph, named: bool) -> Iterator[Case]:
    edges = nx.to_pandas_edgelist(graph)
    shuffled = edges.sample(frac=1, random_state=1)
    unnamed = pd.DataFrame(shuffled.to_numpy().tolist())
    if not named:
        unnamed = unnamed.astype({0: int, 1: int})
    adjacency = nx.to_pandas_adjacency(graph)
    yield Case("pandas-edges.csv", edges.to_csv)
    yield Case("pandas-no-index.csv", partial(edges.to_csv, index=False))
    yield Case("pandas-unnamed.csv", unnamed.to_csv)
    yield Case("pandas-unnamed-no-index.csv", partial(unnamed.to_csv, index=False), "--header")
    yield Case("pandas-no-header.csv", partial(edges.to_csv, header=False), "--columns")
    yield Case("pandas-adjacency.csv", adjacency.to_csv)
    yield Case("pandas-adjacency-no-index.csv", partial(adjacency.to_csv, index=False))
    yield Case("pandas.json", edges.to_json, "JSON")
    yield Case("pandas.pkl", edges.to_pickle, "pickle")

    for extension in ["edgelist", "weighted_edgelist", "gml", "graphml", "pajek"]:
        yield Case(f"networkx.{extension}", partial(getattr(nx, f"write_{extension}"), graph))
    yield Case("networkx-adjlist.txt", partial(nx.write_adjlist, graph), keeps_weights=False)
    yield Case("networkx-multiline.txt", partial(nx.write_multiline_adjlist, graph), "multiline")
    yield Case("networkx.gexf", partial(nx.write_gexf, graph), "GEXF")
    yield Case("networkx.g6", partial(nx.write_graph6, graph), "graph6")
    yield Case("networkx.s6", partial(nx.write_sparse6, graph), "sparse6")

    other = ig.Graph.from_networkx(graph, vertex_attr_hashable="name" if named else "number")
    for extension in ["ncol", "lgl", "gml", "graphml", "graphmlz", "net"]:
        yield Case(f"igraph.{extension}", other.write)
    yield Case("igraph-lgl.txt", other.write_lgl, "LGL")
    yield Case("igraph-edges.txt", other.write_edgelist, keeps_weights=False)
    yield Case("igraph-adjacency.txt", other.write_adjacency, keeps_weights=False)
    yield Case("igraph.dot", other.write_dot, "DOT")
    yield Case("igraph.gw", other.write_leda, "LEDA")
    yield Case("igraph.pickle", other.write_pickle, "pickle")
    if named:
        return

    dense, matrix = nx.to_numpy_array(graph), nx.to_scipy_sparse_array(graph)
    for name, array in [("dense", dense), ("edges", edges.to_numpy())]:
        yield from array_cases(name, array)
    yield Case("numpy-transposed.txt", lambda to: np.savetxt(to, edges.to_numpy().T), "columns")
    yield Case("numpy-single.npy", lambda to: np.save(to, dense.astype(np.float32)))
    for layout in ["csr", "csc", "coo", "dia", "bsr"]:
        save = partial(sparse.save_npz, matrix=matrix.asformat(layout))
        yield Case(f"scipy-{layout}.npz", save, "tocsr" if layout in ["dia", "bsr"] else "")
    yield Case("scipy-sparse.mtx", lambda to: io.mmwrite(to, matrix))
    yield Case("scipy-dense.mtx", lambda to: io.mmwrite(to, dense))
    yield Case("scipy.mat", lambda to: io.savemat(to, {"A": matrix}), "MATLAB")
    yield Case("scipy.hb", lambda to: io.hb_write(to, matrix.tocsc()), "Harwell")


def array_cases(name: str, array: Array, cause: str = "") -> Iterator[Case]:
    yield Case(f"numpy-{name}.txt", lambda to: np.savetxt(to, array), cause)
    yield Case(f"numpy-{name}.npy", lambda to: np.save(to, array), cause)
    yield Case(f"numpy-{name}.npz", lambda to: np.savez(to, array), cause)


def partition_cases() -> Iterator[Case]:
    labels = np.arange(N) % BLOCKS
    pairs = np.column_stack([np.arange(N), labels])
    yield from array_cases("labels", labels)
    yield from array_cases("pairs", pairs)
    tables = {
        "series": (pd.Series(labels), "--truth-header"),
        "named-series": (pd.Series(labels, name="club"), ""),
        "text-series": (pd.Series(list("abc") * BLOCK_SIZE, name="club"), ""),
        "pairs": (pd.DataFrame(pairs), "--truth-header"),
        "named-pairs": (pd.DataFrame(pairs, columns=["node", "community"])[::-1], ""),
    }
    for name, (table, cause) in tables.items():
        yield Case(f"pandas-{name}.csv", table.to_csv)
        yield Case(f"pandas-{name}-no-index.csv", partial(table.to_csv, index=False), cause)
    yield Case("numpy-members.txt", lambda to: np.savetxt(to, pairs[:, 0].reshape(-1, BLOCKS).T))
    yield Case("numpy-row.txt", lambda to: labels.tofile(to, sep=" "))


def point_cases(points: Array) -> Iterator[Case]:
    labels = np.arange(N) % BLOCKS
    yield from array_cases("points", points)
    yield from array_cases("fortran", np.asfortranarray(points))
    yield from array_cases("labelled", np.column_stack([points, labels]), "--labels")
    named = pd.DataFrame(points, columns=["height", "width"])
    tables = {
        "unnamed": (pd.DataFrame(points), ""),
        "named": (named, ""),
        "labelled": (pd.DataFrame(points).assign(label=labels), ""),
        "reset": (named.reset_index(), ""),
        "counter": (named.assign(visit=range(N)), "--columns"),
        "missing": (pd.concat([named, named[:1].assign(width=np.nan)], ignore_index=True), ""),
    }
    for name, (table, cause) in tables.items():
        yield Case(f"pandas-{name}.csv", table.to_csv, cause)
        yield Case(f"pandas-{name}-no-index.csv", partial(table.to_csv, index=False), cause)
    yield Case("scipy-points.mtx", lambda to: io.mmwrite(to, points), "Matrix Market")


def has_spectrum(weights: Array, result: Result) -> bool:
    """Compares with a dense solve, which any lost, added or reweighted edge would change."""
    scale = weights.sum(axis=1) ** -0.5
    expected = np.linalg.eigvalsh(np.eye(N) - scale[:, None] * weights * scale)[: BLOCKS + 1]
    found = result["eigenvalues"][: BLOCKS + 1]
    return bool(result["n"] == N and np.allclose(found, expected, rtol=0, atol=1e-7))


def passes(case: Case, command: list[str], is_right: Callable[[Result], bool]) -> bool:
    """Writes the case's file, and runs the command with its name at the end."""
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / case.file)
        case.write(path)
        done = subprocess.run([*command, path], capture_output=True, text=True, check=False)
    message = " ".join(done.stderr.replace(path, "").split())
    if done.returncode == 0:
        good, outcome = is_right(json.loads(done.stdout)), "read"
    else:
        good = done.returncode == 2 and case.cause != "" and case.cause in message
        outcome = f"refused ({case.cause})"
    print(f"{case.file}: {outcome}" if good else f"{case.file}: WRONG: {message}")
    return good


def check(runner: str) -> Iterator[bool]:
    spectrum = [runner, "spectrum", "--json", "-k", str(BLOCKS)]
    for weighted, named in [(False, False), (True, False), (False, True), (True, True)]:
        print(f"# graphs, {weighted=}, {named=}")
        graph = planted_graph(weighted, named)
        for case in graph_cases(graph, named):
            weights = nx.to_numpy_array(graph, weight="weight" if case.keeps_weights else None)
            yield passes(case, spectrum, partial(has_spectrum, weights))

    print("# partitions")
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "graph.txt")
        nx.write_edgelist(planted_graph(False, False), path, data=False)
        cluster = [runner, "cluster", path, "--json", "-k", str(BLOCKS), "--truth"]
        for case in partition_cases():
            yield passes(case, cluster, lambda result: bool(result["ari"] > 1 - 1e-12))

    print("# points")
    points = np.random.default_rng(1).random((N, 2))
    kernel = np.exp(-((points[:, None] - points) ** 2).sum(axis=2)) - np.eye(N)
    for case in point_cases(points):
        yield passes(case, [*spectrum, "--points", "--sigma", "1"], partial(has_spectrum, kernel))


def main() -> int:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    # igraph warns about each attribute that a format cannot hold.
    warnings.simplefilter("ignore")
    outcomes = list(check(sys.argv[1]))
    print(f"{sum(outcomes)} of {len(outcomes)} files are read right or refused with their cause")
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
