#!/usr/bin/env python3
"""Compare `runner`'s qr labels, scores and spectra with SciPy's and scikit-learn's.

Prints the largest difference in each quantity, and exits with 1 if one is too large.
Needs: pip install scipy scikit-learn
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, optimize, sparse
from sklearn import metrics
from sklearn.cluster import spectral_clustering

Array = NDArray[Any]
# Labels count the vertices that differ, and eigenvalues are absolute. Scores are relative above 1.
TOLERANCES = {"labels": 0, "eigenvalues": 1e-9, "lambda_k_plus_1": 1e-6}
SCORE_TOLERANCE = 1e-12
# Sizes, p_in, p_out, and the spread of the weights. Most are too noisy to be recovered exactly.
MODELS = {
    "clear blocks": ([100, 100, 100], 0.3, 0.02, 1),
    "noisy blocks": ([150, 150, 150, 150], 0.12, 0.04, 1),
    "unequal and weighted": ([60, 120, 240], 0.2, 0.05, 5),
    "twelve blocks": ([60] * 12, 0.3, 0.03, 2),
    "small": ([12, 10, 14], 0.6, 0.2, 3),
    "bisection": ([500, 400], 0.03, 0.013, 1),
}


def draw(sizes: list[int], p_in: float, p_out: float, spread: float) -> tuple[Array, Array]:
    random = np.random.default_rng(2027)
    truth = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    chances = np.where(truth[:, None] == truth, p_in, p_out)
    weights = spread ** random.uniform(-1, 1, chances.shape)
    upper = np.triu((random.random(chances.shape) < chances) * weights, 1)
    return upper + upper.T, truth


def mismatched(a: Array, b: Array, mass: Array) -> float:
    """The mass outside the best matching of the two partitions' clusters."""
    overlaps = sparse.coo_array((mass, (a, b))).toarray()
    overlaps[optimize.linear_sum_assignment(overlaps, maximize=True)] = 0
    return float(overlaps.sum())


def scores(adjacency: Array, labels: Array, truth: Array) -> dict[str, float]:
    degrees, clusters = adjacency.sum(axis=1), [labels == label for label in np.unique(labels)]
    cuts = np.array([adjacency[inside][:, ~inside].sum() for inside in clusters])
    conductances = cuts / [degrees[inside].sum() for inside in clusters]
    return {
        "ari": metrics.adjusted_rand_score(truth, labels),
        "nmi": metrics.normalized_mutual_info_score(truth, labels),
        "cut": cuts.sum(),
        "ncut": conductances.sum(),
        "ratio_cut": (cuts / [inside.sum() for inside in clusters]).sum(),
        "max_conductance": conductances.max(),
        "misclassified_volume": mismatched(labels, truth, degrees) / degrees.sum(),
    }


def qr_labels(vectors: Array) -> Array:
    """The rounding of Damle, Minden and Ying, with LAPACK's pivots."""
    pivots = linalg.qr(vectors.T, mode="r", pivoting=True)[1][: vectors.shape[1]]
    return np.asarray(np.abs(vectors @ linalg.polar(vectors[pivots].T)[0]).argmax(axis=1))


def read_labels(path: Path) -> Array:
    vertices, clusters = np.loadtxt(path, int, delimiter=",", skiprows=1).T
    return np.asarray(clusters[np.argsort(vertices)])


def differences(
    runner: str, folder: Path, adjacency: Array, truth: Array
) -> Iterator[tuple[str, float]]:
    n, k = len(truth), truth.max() + 1
    graph, truth_file, found = (folder / name for name in ["graph.tsv", "truth.tsv", "labels.csv"])
    edges = sparse.triu(adjacency, format="coo")
    np.savetxt(graph, np.c_[edges.row, edges.col, edges.data], fmt="%d %d %.17g")
    np.savetxt(truth_file, np.c_[np.arange(n), truth], fmt="%d")

    def run(command: str, *options: str | Path) -> dict[str, Any]:
        words = [runner, command, graph, "-k", str(k), "--json", *options]
        process = subprocess.run(words, capture_output=True, text=True, check=False)
        if process.returncode:
            sys.exit(f"error: `{command}` ended with {process.returncode}: {process.stderr}")
        return dict(json.loads(process.stdout))

    laplacian = sparse.csgraph.laplacian(adjacency, normed=True)
    values, vectors = linalg.eigh(laplacian, subset_by_index=(0, k))
    errors = np.abs(run("spectrum")["eigenvalues"] - values)
    yield "eigenvalues", errors[:k].max()
    yield "lambda_k_plus_1", errors[k]

    ours = run("cluster", "--method", "qr", "--truth", truth_file, "-o", found)
    labels = read_labels(found)
    yield "labels", mismatched(labels, qr_labels(vectors[:, :k]), np.ones(n))
    for name, value in scores(adjacency, labels, truth).items():
        yield name, abs(ours[name] - value) / max(1, abs(value))

    # scikit-learn divides the rows by √degree before its QR, as our shi-malik embedding does.
    run("cluster", "--method", "shi-malik+qr", "-o", found)
    theirs = spectral_clustering(
        adjacency, n_clusters=k, assign_labels="cluster_qr", random_state=0
    )
    yield "labels", mismatched(read_labels(found), theirs, np.ones(n))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runner", help="the program, as in target/debug/runner")
    runner = parser.parse_args().runner
    found: dict[str, list[tuple[float, str]]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for graph, model in MODELS.items():
            for name, difference in differences(runner, Path(folder), *draw(*model)):
                found.setdefault(name, []).append((np.nan_to_num(difference, nan=np.inf), graph))
    print("| quantity | largest difference | on | tolerance | |\n|---|---|---|---|---|")
    agreed = True
    for name, all_graphs in found.items():
        (difference, graph), tolerance = max(all_graphs), TOLERANCES.get(name, SCORE_TOLERANCE)
        agreed &= difference <= tolerance
        where = graph if difference else "all"
        verdict = "agrees" if difference <= tolerance else "DISAGREES"
        print(f"| {name} | {difference:.2g} | {where} | {tolerance:g} | {verdict} |")
    return 0 if agreed else 1


if __name__ == "__main__":
    sys.exit(main())
