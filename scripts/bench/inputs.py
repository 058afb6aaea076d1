"""Makes one input: python -m bench.inputs FOLDER KIND N SIZE [EDGE_LIST]

A graph is written as text for us and as arrays for the peers. Its vertices are shuffled.
"""

import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, spatial

Integers = NDArray[np.int64]
# The two ends of each edge, and the true clusters if there are any.
Drawn = tuple[Integers, Integers, Integers | None]
RANDOM = np.random.default_rng(2027)
DEGREE_IN, DEGREE_OUT = 16, 4


def blocks(n: int, k: int, propensities: NDArray[np.float64] | None = None) -> Drawn:
    """Equal blocks. An edge's ends are drawn within their blocks, in proportion to propensity."""
    size, inside, across = n // k, n * DEGREE_IN // 2, n * DEGREE_OUT // 2
    first = RANDOM.integers(k, size=inside + across)
    second = np.r_[first[:inside], (first[inside:] + RANDOM.integers(1, k, size=across)) % k]
    u, v = (
        block * size + RANDOM.choice(size, len(block), p=propensities) for block in (first, second)
    )
    return u, v, np.arange(k * size) // size


def power_law(n: int, k: int) -> Drawn:
    """Blocks whose expected degrees have a density proportional to d^(-2.5)."""
    propensities = np.arange(1, n // k + 1) ** (-1 / 1.5)
    return blocks(n, k, propensities / propensities.sum())


def mesh(n: int, _: int) -> Drawn:
    """A triangulated rectangle with sides 8 : 5."""
    width = round((n * 1.6) ** 0.5)
    grid = np.arange(n // width * width).reshape(-1, width)
    u = np.concatenate([grid[:, :-1], grid[:-1], grid[:-1, :-1]], axis=None)
    v = np.concatenate([grid[:, 1:], grid[1:], grid[1:, 1:]], axis=None)
    return u, v, None


def neighbours(n: int, k: int) -> Drawn:
    """Ten nearest neighbours among k overlapping Gaussian blobs in k/2 dimensions."""
    centres, truth = 3.5 * np.r_[np.eye(k // 2), -np.eye(k // 2)], np.arange(n) % k
    points = centres[truth] + RANDOM.normal(size=(n, k // 2))
    nearest = spatial.KDTree(points).query(points, 11, workers=-1)[1]
    return np.repeat(np.arange(n), 10), nearest[:, 1:].ravel(), truth


def social(n: int, _: int) -> Drawn:
    """A stand-in for a social graph: many communities of all sizes, hubs and small gaps."""
    import networkit as nk

    nk.setSeed(2027, False)
    model = nk.generators.LFRGenerator(n)
    model.generatePowerlawDegreeSequence(15, min(n // 40, 2000), -2)
    model.generatePowerlawCommunitySizeSequence(20, n // 10, -1.5)
    model.setMu(0.15)
    u, v = np.array(list(model.generate().iterEdges())).T
    return u, v, None


def tree(n: int, _: int) -> Drawn:
    """Each vertex hangs on a random earlier one."""
    children = np.arange(1, n)
    return children, RANDOM.integers(children), None


def wheel(n: int, _: int) -> Drawn:
    rim = np.arange(1, n)
    return np.r_[rim, rim], np.r_[np.roll(rim, 1), 0 * rim], None


def tailed(share: float, n: int, _: int) -> Drawn:
    """A random graph of degree 20, with this share of the vertices in a path that hangs on it."""
    core = round(n * (1 - share))
    (u, v), tail = RANDOM.integers(core, size=(2, 10 * core)), np.arange(core, n)
    return np.r_[u, tail], np.r_[v, tail - 1], None


def listed(path: str) -> Drawn:
    """The first two cells of each line of an edge list that starts with two whole numbers."""
    pairs = re.findall(r"(?m)^\s*(\d+)[ \t,;]+(\d+)", Path(path).read_text())
    ends = np.unique(np.array(pairs, dtype=np.int64), return_inverse=True)[1].reshape(-1, 2)
    return ends[:, 0], ends[:, 1], None


def images(n: int, side: int) -> NDArray[np.float64]:
    """Like scanned digits: ten curves of four strokes, each drawn with a shaky pen."""
    corners = RANDOM.uniform(0.2, 0.8, (10, 5, 2))[np.arange(n) % 10]
    corners = side * (corners + RANDOM.normal(0, 0.06, corners.shape))
    along = np.linspace(0, 1, 6, endpoint=False)[:, None]
    dots = (corners[:, :-1, None] * (1 - along) + corners[:, 1:, None] * along).reshape(n, -1, 2)
    x, y = (np.exp(-((np.arange(side) - dots[..., i, None]) ** 2) / 2) for i in (0, 1))
    return np.asarray(np.round(255 * np.minimum(1, x.transpose(0, 2, 1) @ y))).reshape(n, -1)


def write_rows(path: Path, line: str, *columns: NDArray[np.generic]) -> None:
    chunk = 1 << 20
    with path.open("w") as file:
        for start in range(0, len(columns[0]), chunk):
            cells = (column[start : start + chunk].tolist() for column in columns)
            file.write("".join(map(line.format, *cells)))


def write_graph(folder: Path, kind: str, drawn: Drawn) -> None:
    """Keeps the largest component, without loops or repeated edges."""
    u, v, truth = drawn
    n, proper = max(u.max(), v.max()) + 1, u != v
    ends = u[proper].astype(np.int32), v[proper].astype(np.int32)
    arcs = sparse.csr_array((np.ones(proper.sum(), dtype=bool), ends), shape=(n, n))
    components = sparse.csgraph.connected_components(arcs, directed=False)[1]
    kept = RANDOM.permutation(np.flatnonzero(components == np.bincount(components).argmax()))
    adjacency = (arcs + arcs.T)[kept][:, kept].astype(float).sorted_indices()
    edges, path = sparse.triu(adjacency, format="coo"), folder / "graph.tsv"
    if kind == "weights":
        write_rows(path, "{}\t{}\t{:.6f}\n", edges.row, edges.col, RANDOM.uniform(1, 2, edges.nnz))
    elif kind == "names":
        write_rows(path, "user_{}\tuser_{}\n", edges.row, edges.col)
    else:
        write_rows(path, "{}\t{}\n", edges.row, edges.col)
        sparse.save_npz(folder / "graph.npz", adjacency, compressed=False)
        if truth is not None:
            write_rows(folder / "partition.tsv", "{}\t{}\n", np.arange(len(kept)), truth[kept])
            np.save(folder / "truth.npy", truth[kept])


def main(folder: Path, kind: str, n: int, size: int, source: list[str]) -> None:
    """`size` is a graph's number of clusters, or the points' dimension."""
    if source:
        write_graph(folder, kind, listed(source[0]))
    elif kind == "images":
        images(n, round(size**0.5)).astype("<f8").tofile(folder / "points.f64")
    elif kind in ("gaussian", "corners"):
        points = RANDOM.normal(size=(n, size))
        if kind == "corners":
            # Like a spectral embedding: a cloud around each axis's unit vector.
            points = points / size**0.5 + np.eye(size)[RANDOM.integers(size, size=n)]
        points.astype("<f8").tofile(folder / "points.f64")
    elif kind in ("blocks", "weights", "names"):
        write_graph(folder, kind, blocks(n, size))
    else:
        draws: dict[str, Callable[[int, int], Drawn]] = {
            "power-law": power_law,
            "mesh": mesh,
            "neighbours": neighbours,
            "social": social,
            "tree": tree,
            "wheel": wheel,
            "long-path": partial(tailed, 0.5),
            "short-tail": partial(tailed, 0.02),
        }
        write_graph(folder, kind, draws[kind](n, size))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]), int(sys.argv[4]), sys.argv[5:])
