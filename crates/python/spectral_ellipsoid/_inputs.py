"""Python's matrices, graphs and labels, as the arrays that the library reads."""

import numbers
import sys
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse
from numpy.typing import ArrayLike, NDArray

from ._native import Graph

# A SciPy sparse matrix, a square array, a NetworkX graph, or `Points`.
GraphLike: TypeAlias = Any
# A label for each vertex in order, or by the vertex's name.
Labels: TypeAlias = ArrayLike | Mapping[Any, Hashable]


@dataclass(frozen=True)
class Points:
    """A point in each row, joined to its `neighbours` (10) or by a Gaussian `sigma` and `tau`."""

    coordinates: ArrayLike
    neighbours: int | None = None
    sigma: float | None = None
    tau: float | None = None


def read(
    graph: GraphLike, labels: Labels | None, duplicates: str | None, largest_component: bool
) -> tuple[Graph, Sequence[Hashable]]:
    """The graph with these true clusters, and the names of its vertices."""
    names: Sequence[Hashable]
    if isinstance(graph, Points):
        points = _reals(graph.coordinates)
        if points.ndim != 2:
            raise ValueError(f"points need a row each, not the shape {points.shape}")
        data = Graph.of_points(
            points, (graph.neighbours, graph.sigma, graph.tau), largest_component
        )
        names = range(len(points))
    else:
        matrix, names = _matrix(graph)
        places = (matrix.row.astype(np.uintp), matrix.col.astype(np.uintp))
        data = Graph.of_entries(
            len(names), places, _reals(matrix.data), duplicates, largest_component
        )
    if labels is not None:
        data.set_truth(_codes(labels, names))
    return data, names


def _matrix(graph: GraphLike) -> tuple[scipy.sparse.coo_array, Sequence[Hashable]]:
    # A NetworkX graph can only have been made if NetworkX is loaded.
    networkx = sys.modules.get("networkx")
    if networkx and isinstance(graph, networkx.Graph):
        if not graph.number_of_edges():
            raise ValueError("the graph has no edge")
        _require_known_weights(graph)
        return networkx.to_scipy_sparse_array(graph, dtype=float, format="coo"), list(graph)
    matrix = graph if scipy.sparse.issparse(graph) else _reals(graph)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(
            f"a graph's matrix must be square, not {matrix.shape}: for data, pass Points(...)"
        )
    return scipy.sparse.coo_array(matrix), range(matrix.shape[0])


def _require_known_weights(graph: GraphLike) -> None:
    """Without `weight`, another number on the edges may have been meant as one."""
    items = (item for *_, attributes in graph.edges(data=True) for item in attributes.items())
    keys = {key for key, value in items if key == "weight" or isinstance(value, numbers.Real)}
    if keys and "weight" not in keys:
        key = min(keys, key=str)
        raise ValueError(
            f"the edges have {key!r} but no 'weight': pass "
            f"networkx.to_scipy_sparse_array(graph, weight={key!r}), or weight=None for no weights"
        )


def _reals(values: ArrayLike) -> NDArray[np.float64]:
    if np.iscomplexobj(values):
        raise ValueError("complex numbers are neither weights nor coordinates")
    return np.ascontiguousarray(values, dtype=np.float64)


def _codes(labels: Labels, names: Sequence[Hashable]) -> NDArray[np.uint32]:
    """Clusters are numbered in the sorted order of their labels."""
    if hasattr(labels, "to_dict"):  # A pandas Series goes by its index.
        labels = labels.to_dict()
    if isinstance(labels, Mapping):
        if missing := [name for name in names if name not in labels]:
            raise ValueError(f"the partition has no label for the vertex {missing[0]!r}")
        values = np.asarray([labels[name] for name in names])
    else:
        values = np.asarray(labels)
    if values.ndim != 1 or (
        values.dtype == object
        and any(it is None or isinstance(it, set | frozenset) for it in values)
    ):
        raise ValueError("a partition needs one label for each vertex")
    if (values != values).any():
        raise ValueError("a label of the partition is NaN")
    return np.unique(values, return_inverse=True)[1].astype(np.uint32)
