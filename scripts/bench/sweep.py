"""The trials of an experiment like experiments/sbm.toml, in NumPy and SciPy.

A trial judges the paper's three theorems only, without error bounds, and stores and draws nothing.
"""

import tomllib
from pathlib import Path
from typing import Any

import numpy as np
from scipy import linalg, sparse
from sklearn.metrics import adjusted_rand_score

from .reference import Array, lanczos, pivots, polar


def grid(config: Path) -> list[dict[str, Any]]:
    graph = tomllib.loads(config.read_text())["graph"]
    weights: list[float] = []
    for span in graph["cross_weight"]:
        space = np.geomspace if span.get("scale") == "log" else np.linspace
        weights.extend(space(span["from"], span["to"], span["points"]))
    return [graph | {"k": k, "cross_weight": weight} for k in graph["k"] for weight in weights]


def draw(point: dict[str, Any], seed: int) -> tuple[Array, Array]:
    size = point["cluster_size"]
    truth = np.arange(point["k"] * size) // size
    inside = truth[:, None] == truth
    chances = np.where(inside, point["p_in"], point["p_out"])
    chances[::size][inside[::size]] = point["hub_p"]
    edges = np.triu(np.random.default_rng(seed).random(chances.shape) < chances, 1)
    return (edges | edges.T) * np.where(inside, 1.0, point["cross_weight"]), truth


def active_set(points: Array) -> Array:
    """The least ellipsoid's boundary points, by Wolfe and Atwood's method from SPA's points."""
    n, k = points.shape
    weights = np.zeros(n)
    weights[pivots(points)] = 1 / k
    for _ in range(2000):
        levels = ((points @ np.linalg.inv(points.T * weights @ points)) * points).sum(axis=1) / k
        far, near = levels.argmax(), np.where(weights > 0, levels, np.inf).argmin()
        chosen = far if levels[far] - 1 > 1 - levels[near] else near
        if abs(levels[chosen] - 1) < 1e-6:
            break
        step = (levels[chosen] - 1) / max(k * levels[chosen] - 1, 1e-12)
        step = max(step, weights[chosen] / (weights[chosen] - 1))
        weights *= 1 - step
        weights[chosen] += step
        weights[weights < 1e-14] = 0
    return np.flatnonzero(weights)


def trial(solver: str, point: dict[str, Any], seed: int) -> dict[str, float]:
    (adjacency, truth), k = draw(point, seed), point["k"]
    degrees = adjacency.sum(axis=1)
    root = np.sqrt(degrees)
    if solver == "eigsh":
        values, vectors = lanczos(sparse.csr_array(adjacency), k + 1)
    else:
        laplacian = np.eye(len(root)) - adjacency / np.outer(root, root)
        values, vectors = linalg.eigh(laplacian, subset_by_index=(0, k), check_finite=False)
    gap, points, members = values[k], vectors[:, :k], np.eye(k)[truth]

    volumes = degrees @ members
    phi = ((adjacency @ members * (1 - members)).sum(axis=0) / volumes).max()
    second, top = np.sort(degrees.reshape(k, -1))[:, -2:].T
    margin = (1 - np.sqrt(second / top).max()) * np.sqrt(top / volumes).min()
    indicators = members * root[:, None] / np.sqrt(volumes)
    residual = np.linalg.norm(points @ polar(points.T @ indicators) - indicators, 2)

    active = active_set(points)
    selected = active[pivots(points[active])]
    centres = points[selected] / np.linalg.norm(points[selected], axis=1, keepdims=True)
    hubs = selected[degrees[selected] >= top[truth[selected]] * (1 - 1e-12)]
    return {
        "recovered": len(set(truth[hubs])) == k,
        "theorem1_premise": phi < gap * margin**2 / (16 * k),
        "theorem2_violated": residual > 2 * np.sqrt(k * phi / gap),
        "theorem3_premise": residual < margin / 2,
        "ari": adjusted_rand_score(truth, (points @ centres.T).argmax(axis=1)),
    }
