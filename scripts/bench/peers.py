"""Times one peer once: python -m bench.peers JOB VARIANT CAP ARGUMENT...

Prints one JSON object of numbers, or is killed by SIGALRM after computing for CAP seconds. Imports,
reading and scoring are not timed. Each job imports its own library, which keeps the peak honest.
"""

import json
import multiprocessing
import os
import resource
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse

from . import reference
from .reference import TOLERANCE, Array
from .tools import peak_bytes

Numbers = dict[str, float]


@dataclass
class Clock:
    cap: float
    seconds: float = 0
    # Taken when the clock stops, so that scoring does not count.
    peak_bytes: int = 0

    @contextmanager
    def running(self) -> Iterator[None]:
        # With no handler, the signal ends the process even inside compiled code.
        signal.setitimer(signal.ITIMER_REAL, self.cap)
        start = time.perf_counter()
        yield
        self.seconds = time.perf_counter() - start
        signal.setitimer(signal.ITIMER_REAL, 0)
        self.peak_bytes = peak_bytes(resource.getrusage(resource.RUSAGE_SELF))


def read_graph(folder: str) -> sparse.csr_array:
    return sparse.csr_array(sparse.load_npz(Path(folder, "graph.npz")))


def read_points(path: str, dimension: str) -> Array:
    return np.fromfile(path, "<f8").reshape(-1, int(dimension))


def solver(variant: str) -> Callable[[sparse.csr_array, int], tuple[Array, Array]]:
    if variant == "AMG":
        import pyamg

        return partial(reference.multigrid, pyamg.smoothed_aggregation_solver)
    if variant == "PRIMME":
        import primme

        return partial(reference.davidson, primme.eigsh)
    return {"eigsh": reference.lanczos, "shift-invert": reference.shift_invert}[variant]


def check(clock: Clock, variant: str, folder: str, k: str) -> Numbers:
    adjacency, solve = read_graph(folder), solver(variant)
    with clock.running():
        values = solve(adjacency, int(k) + 1)[0]
    return {"lambda_k": values[-2], "lambda_k_plus_1": values[-1]}


def clusterer(variant: str, adjacency: sparse.csr_array, k: int) -> Callable[[], Array]:
    if variant.endswith("+QR"):
        solve = solver(variant.removesuffix("+QR"))
        return lambda: reference.qr_labels(solve(adjacency, k)[1])
    if variant == "STAG":
        import stag.cluster
        import stag.graph

        graph = stag.graph.Graph(sparse.csc_matrix(adjacency))
        return lambda: np.asarray(stag.cluster.spectral_cluster(graph, k))
    from sklearn.cluster import spectral_clustering

    settings = {"eigen_solver": "lobpcg", "eigen_tol": TOLERANCE, "assign_labels": "cluster_qr"}
    return partial(spectral_clustering, adjacency, n_clusters=k, random_state=0, **settings)


def cluster(clock: Clock, variant: str, folder: str, k: str) -> Numbers:
    adjacency, truth = read_graph(folder), Path(folder, "truth.npy")
    label = clusterer(variant, adjacency, int(k))
    with clock.running():
        labels = label()
    from sklearn.metrics import adjusted_rand_score

    scores = {"ari": adjusted_rand_score(np.load(truth), labels)} if truth.exists() else {}
    return scores | {"ncut": np.divide(*reference.cuts_and_volumes(adjacency, labels)).sum()}


def sweep(clock: Clock, variant: str, config: str, trials: str) -> Numbers:
    """Runs up to 10 trials at each grid point, one process to a core, and scales the time up."""
    from threadpoolctl import threadpool_limits

    from .sweep import grid, trial

    sampled = min(10, int(trials))
    tasks = [(variant, point, seed) for seed, point in enumerate(grid(Path(config)) * sampled)]
    processes = int(os.environ["OMP_NUM_THREADS"])
    with threadpool_limits(1), multiprocessing.get_context("fork").Pool(processes) as pool:
        with clock.running():
            rows = pool.starmap(trial, tasks, chunksize=4)
        pool.close()
        pool.join()
    means = {name: float(np.mean([row[name] for row in rows])) for name in rows[0]}
    rate = len(tasks) / clock.seconds
    clock.seconds *= int(trials) / sampled
    return {"trials/s": rate} | means


def generate(clock: Clock, _: str, n: str, k: str, p_in: str, p_out: str) -> Numbers:
    from networkit.generators import ClusteredRandomGraphGenerator

    with clock.running():
        graph = ClusteredRandomGraphGenerator(int(n), int(k), float(p_in), float(p_out)).generate()
    return {"edges": graph.numberOfEdges()}


def ellipsoid(clock: Clock, _: str, path: str, dimension: str) -> Numbers:
    """Solves for the outermost points, and adds those that stick out until none does."""
    import cvxpy

    points, d = read_points(path, dimension), int(dimension)
    with clock.running():
        levels = (points @ np.linalg.inv(points.T @ points) * points).sum(axis=1)
        kept = outside = np.argsort(-levels)[: 2 * d * d]
        while len(outside):
            shape, some = cvxpy.Variable((d, d), symmetric=True), points[kept]
            inside = cvxpy.sum(cvxpy.multiply(some @ shape, some), axis=1) <= 1
            cvxpy.Problem(cvxpy.Maximize(cvxpy.log_det(shape)), [inside]).solve(cvxpy.CLARABEL)
            found = np.asarray(shape.value)
            levels = (points @ found * points).sum(axis=1)
            outside = np.setdiff1d(np.flatnonzero(levels > 1 + TOLERANCE), kept)
            kept = np.r_[kept, outside]
    return {"log_det": np.linalg.slogdet(found / levels.max())[1]}


def kmeans(clock: Clock, variant: str, path: str, dimension: str, k: str, restarts: str) -> Numbers:
    from sklearn.cluster import KMeans

    points = read_points(path, dimension)
    given = points.astype(variant, copy=False)
    with clock.running():
        model = KMeans(int(k), n_init=int(restarts), random_state=0).fit(given)
    return {"objective": np.square(points - model.cluster_centers_[model.labels_]).sum()}


def nearest(clock: Clock, _: str, path: str, dimension: str, count: str) -> Numbers:
    from threadpoolctl import threadpool_info

    # FAISS brings an old OpenBLAS, which takes a newer processor for one without AVX and is then
    # several times slower. NumPy's knows which kernels fit.
    for library in threadpool_info():
        if library["internal_api"] == "openblas":
            os.environ["OPENBLAS_CORETYPE"] = library["architecture"]
    import faiss

    points = read_points(path, dimension).astype(np.float32)
    with clock.running():
        found = faiss.knn(points, points, int(count) + 1)[1][:, 1:]
    pairs = np.c_[np.repeat(np.arange(len(points)), int(count)), found.ravel()]
    return {"edges": len(np.unique(np.sort(pairs), axis=0))}


def low_pass(
    clock: Clock, _: str, folder: str, path: str, count: str, cutoff: str, order: str
) -> Numbers:
    from pygsp import filters, graphs

    graph, signals = graphs.Graph(read_graph(folder)), read_points(path, count)
    damped = filters.compute_jackson_cheby_coeff([0, float(cutoff)], [0, 2], int(order))[1]
    with clock.running():
        graph.compute_laplacian("normalized")
        graph.estimate_lmax("bounds")
        filtered = filters.cheby_op(graph, damped, signals)
    return {"norm": float(np.linalg.norm(filtered))}


def main(job: str, variant: str, cap: str, *arguments: str) -> None:
    jobs: list[Callable[..., Numbers]] = [
        check,
        cluster,
        sweep,
        generate,
        ellipsoid,
        kmeans,
        nearest,
        low_pass,
    ]
    clock = Clock(float(cap))
    numbers = {each.__name__: each for each in jobs}[job](clock, variant, *arguments)
    print(
        json.dumps(
            {"seconds": clock.seconds, "peak_bytes": clock.peak_bytes} | numbers, default=float
        )
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
