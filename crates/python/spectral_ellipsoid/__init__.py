"""Spectral clustering by a minimum-volume ellipsoid, with its theorems checked.

`check`, `cluster` and `spectrum` do what the commands of those names do. They take a SciPy sparse
matrix, a square NumPy array, a NetworkX graph, or `Points`. Bad input raises `ValueError` with the
command's message. The scikit-learn estimator is `spectral_ellipsoid.estimator.EllipsoidClustering`.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from ._inputs import GraphLike, Labels, Points, read
from ._result import ConvergenceWarning, Result

__all__ = ["ConvergenceWarning", "Points", "Result", "check", "cluster", "spectrum"]


def check(
    graph: GraphLike,
    k: int | None = None,
    *,
    partition: Labels | None = None,
    quantities: Mapping[str, str] | None = None,
    conjectures: Iterable[Mapping[str, str]] = (),
    effort: float | None = None,
    tolerance: float | None = None,
    duplicates: str | None = None,
    largest_component: bool = False,
) -> Result:
    """Judges every statement on `partition`, or else on the best partition into `k` clusters.

    `quantities` and `conjectures` are as in an experiment file: each conjecture has a `name`, a
    `conclusion` and maybe a `premise`.
    """
    own = []
    for conjecture in conjectures:
        if conjecture.keys() - {"premise"} != {"name", "conclusion"}:
            raise ValueError("a conjecture has a `name`, a `conclusion` and maybe a `premise`")
        own.append((conjecture["name"], conjecture.get("premise"), conjecture["conclusion"]))
    data, names = read(graph, partition, duplicates, largest_component)
    count = None if k is None else _count(k)
    return Result(
        data.check(count, effort, tolerance, list((quantities or {}).items()), own), names
    )


def cluster(
    graph: GraphLike,
    k: int,
    *,
    method: str | None = None,
    seed: int = 0,
    truth: Labels | None = None,
    duplicates: str | None = None,
    largest_component: bool = False,
    **settings: Any,
) -> Result:
    """Cuts the graph into `k` clusters. `settings` are the method's, such as `refine=True`.

    Without a `method` it is the ellipsoid method, regularised if that leaves a sliver.
    """
    data, names = read(graph, truth, duplicates, largest_component)
    return Result(data.cluster(_count(k), method, settings, seed), names)


def spectrum(
    graph: GraphLike,
    k: int,
    *,
    tolerance: float | None = None,
    duplicates: str | None = None,
    largest_component: bool = False,
) -> Result:
    """The `k + 1` lowest eigenvalues of the normalised Laplacian, and `k` eigenvectors."""
    data, names = read(graph, None, duplicates, largest_component)
    return Result(data.spectrum(_count(k), tolerance), names)


def _count(k: int) -> int:
    if k < 0:
        raise ValueError(f"k must be at least 1, not {k}")
    return k
