from typing import Any

import numpy as np
from numpy.typing import NDArray

class Graph:
    @staticmethod
    def of_entries(
        n: int,
        places: tuple[NDArray[np.uintp], NDArray[np.uintp]],
        values: NDArray[np.float64],
        duplicates: str | None,
        largest_component: bool,
    ) -> Graph: ...
    @staticmethod
    def of_points(
        points: NDArray[np.float64],
        similarity: tuple[int | None, float | None, float | None],
        largest_component: bool,
    ) -> Graph: ...
    def set_truth(self, labels: NDArray[np.uint32]) -> None: ...
    def check(
        self,
        k: int | None,
        effort: float | None,
        tolerance: float | None,
        quantities: list[tuple[str, str]],
        conjectures: list[tuple[str, str | None, str]],
    ) -> dict[str, Any]: ...
    def cluster(
        self, k: int, method: str | None, settings: dict[str, Any], seed: int
    ) -> dict[str, Any]: ...
    def spectrum(self, k: int, tolerance: float | None) -> dict[str, Any]: ...
