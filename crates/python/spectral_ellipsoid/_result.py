"""What a call returns."""

import warnings
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


class ConvergenceWarning(RuntimeWarning):
    """A solver did not converge, where the command would end with status 1."""


class Result(Mapping[str, Any]):
    """The keys of the command's JSON, and the arrays that `--save` writes, also as attributes.

    `labels` has an entry for every vertex, which is -1 for one that was set aside. The rows of the
    other arrays belong to the vertices at the indices `kept`. `i_star`, `active_set` and `selected`
    hold names.
    """

    converged: bool
    verdicts: dict[str, str]
    eigenvalues: NDArray[np.float64]
    labels: NDArray[np.int64]
    kept: NDArray[np.int64]
    judged: NDArray[np.int64]
    F: NDArray[np.float64]
    R: NDArray[np.float64]
    ellipsoid: NDArray[np.float64]
    vertices: dict[str, NDArray[Any]]
    clusters: dict[str, NDArray[Any]]

    def __init__(self, found: dict[str, Any], names: Sequence[Hashable]) -> None:
        kept = found["kept"]
        for key in found.keys() & {"i_star", "active_set", "selected"}:
            found[key] = [names[index] for index in kept[found[key]].tolist()]
        if found["labels"] is not None:
            labels = np.full(len(names), -1, dtype=np.int64)
            labels[kept] = found["labels"]
            found["labels"] = labels
        self.__dict__.update(found)
        if not self.converged:
            message = "a solver did not converge, so these results are not to be trusted"
            warnings.warn(message, ConvergenceWarning, stacklevel=3)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"the result has no `{name}`; it has {', '.join(self.__dict__)}")

    def __getitem__(self, key: str) -> Any:
        return self.__dict__[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.__dict__)

    def __len__(self) -> int:
        return len(self.__dict__)

    def __repr__(self) -> str:
        shown = ", ".join(f"{key}={self[key]}" for key in ["n", "edges", "k", "converged"])
        return f"Result({shown}, ...)"
