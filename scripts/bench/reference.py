"""Spectral clustering in NumPy and SciPy, written to be fast."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, eigsh, lobpcg, splu

Array = NDArray[Any]
TOLERANCE = 1e-6
# Makes the Laplacian definite.
SHIFT = 1e-7


def normalised(adjacency: sparse.csr_array) -> sparse.csr_array:
    """D^(-1/2) W D^(-1/2)."""
    scale, scaled = adjacency.sum(axis=1) ** -0.5, adjacency.copy()
    scaled.data *= np.repeat(scale, np.diff(scaled.indptr)) * scale[scaled.indices]
    return scaled


def shifted_laplacian(adjacency: sparse.csr_array) -> sparse.csr_array:
    return (1 + SHIFT) * sparse.eye_array(adjacency.shape[0], format="csr") - normalised(adjacency)


def lanczos(adjacency: sparse.csr_array, k: int) -> tuple[Array, Array]:
    """The normalised Laplacian's k lowest eigenpairs, ascending."""
    values, vectors = eigsh(normalised(adjacency), k, which="LA", tol=TOLERANCE, rng=0)
    return 1 - values[::-1], vectors[:, ::-1]


def davidson(solve: Callable[..., Any], adjacency: sparse.csr_array, k: int) -> tuple[Array, Array]:
    """The same by PRIMME's `eigsh`, which chooses its own method."""
    values, vectors = solve(normalised(adjacency), k, which="LA", tol=TOLERANCE)
    return 1 - values, vectors


def shift_invert(adjacency: sparse.csr_array, k: int) -> tuple[Array, Array]:
    """The same by a symmetric factorisation: eigsh's own has far more fill."""
    matrix = shifted_laplacian(adjacency).T
    factors = splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    inverse = LinearOperator(matrix.shape, factors.solve, dtype=float)
    values, vectors = eigsh(inverse, k, which="LA", tol=TOLERANCE, rng=0)
    return 1 / values[::-1] - SHIFT, vectors[:, ::-1]


def multigrid(
    build: Callable[..., Any], adjacency: sparse.csr_array, k: int
) -> tuple[Array, Array]:
    """The same by LOBPCG, preconditioned with the hierarchy that PyAMG's `build` makes."""
    matrix, null = shifted_laplacian(adjacency), adjacency.sum(axis=1) ** 0.5
    cycle = build(matrix, B=null).aspreconditioner()
    start = np.c_[null, np.random.default_rng(0).normal(size=(len(null), k - 1))]
    values, vectors = lobpcg(matrix, start, M=cycle, largest=False, tol=TOLERANCE, maxiter=2000)
    return values - SHIFT, vectors


def pivots(vectors: Array) -> Array:
    """The k rows that column-pivoted QR, or successive projection, picks."""
    order = linalg.qr(vectors.T, mode="raw", pivoting=True, check_finite=False)[2]
    return np.asarray(order[: vectors.shape[1]])


def polar(matrix: Array) -> Array:
    left, _, right = np.linalg.svd(matrix)
    return np.asarray(left @ right)


def qr_labels(vectors: Array) -> Array:
    """The rounding of Damle, Minden and Ying."""
    return np.asarray(np.abs(vectors @ polar(vectors[pivots(vectors)].T)).argmax(axis=1))


def cuts_and_volumes(adjacency: sparse.csr_array, labels: Array) -> tuple[Array, Array]:
    """For each cluster that is not empty."""
    labels = np.unique(labels, return_inverse=True)[1]
    own = np.repeat(labels, np.diff(adjacency.indptr))
    crossing = own != labels[adjacency.indices]
    return np.bincount(own, adjacency.data * crossing), np.bincount(own, adjacency.data)
