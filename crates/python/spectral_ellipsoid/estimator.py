"""The scikit-learn estimator. Only this module needs scikit-learn."""

import numbers
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_non_negative, validate_data

from . import Points, cluster

AFFINITIES = ("nearest_neighbors", "rbf", "precomputed")


class EllipsoidClustering(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    """Spectral clustering by a minimum-volume ellipsoid, or by another `method` of `cluster`.

    `affinity` is "nearest_neighbors", "rbf" for exp(-|x - y|²/sigma²), or "precomputed" for a
    matrix of weights. After `fit`, `labels_` has each sample's cluster, or -1 for a sample that is
    similar to no other, and `result_` has all that `cluster` returns.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        affinity: str = "nearest_neighbors",
        n_neighbors: int = 10,
        sigma: float | None = None,
        method: str | None = None,
        refine: bool = False,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.affinity = affinity
        self.n_neighbors = n_neighbors
        self.sigma = sigma
        self.method = method
        self.refine = refine
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        if self.affinity not in AFFINITIES:
            raise ValueError(
                f"affinity must be one of {', '.join(AFFINITIES)}, not {self.affinity!r}"
            )
        is_matrix = self.affinity == "precomputed"
        sparse = ["csr", "csc", "coo"] if is_matrix else False
        graph = validate_data(self, X, accept_sparse=sparse, dtype=np.float64, ensure_min_samples=2)
        if is_matrix:
            check_non_negative(graph, type(self).__name__)
        elif self.affinity == "rbf":
            graph = Points(graph, sigma=self.sigma, tau=1e-4)
        else:
            graph = Points(graph, neighbours=self.n_neighbors)
        seed = self.random_state
        seed = (
            int(seed)
            if isinstance(seed, numbers.Integral)
            else check_random_state(seed).randint(2**31)
        )
        self.result_ = cluster(
            graph, self.n_clusters, method=self.method, seed=seed, refine=self.refine
        )
        self.labels_ = self.result_.labels
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        inputs = tags.input_tags
        inputs.pairwise = inputs.sparse = inputs.positive_only = self.affinity == "precomputed"
        return tags
