"""Centring vectors, and stretching them until they vary equally in every direction."""

import functools
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from w2v_cli.arrays import Floats, Ints
from w2v_cli.model.storage import Storage

_ROWS_AT_ONCE = 4096
_ROUNDING_ERROR = 1e-10
"""A variance below this share of the mean squared length is what float32 leaves of a true 0."""
_LIMITING = threading.Lock()
"""The limit is the whole process's, so two at once could restore the wrong number."""


@functools.cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def _on_one_thread() -> Iterator[None]:
    """These products are small. On a busy machine, threads would mostly wait for each other."""
    with _LIMITING, _thread_pools().limit(limits=1, user_api="blas"):
        yield


class Whitening(NamedTuple):
    mean: Floats
    matrix: Floats
    """dim × dim."""

    @_on_one_thread()
    def apply(self, vectors: Floats) -> None:
        """In place. A zero vector stands for no known word, and so stays zero."""
        for start in range(0, len(vectors), _ROWS_AT_ONCE):
            some = vectors[start : start + _ROWS_AT_ONCE]
            some[:] = (some - self.mean * some.any(axis=1, keepdims=True)) @ self.matrix


def are_few(vectors: int, dim: int) -> bool:
    """Whitened exactly, as few vectors as dimensions would all be equally far apart."""
    return vectors < 2 * dim


@_on_one_thread()
def fit_whitening(vectors: Storage, counts: Ints | None = None) -> Whitening | None:
    """For the non-zero vectors, each taken `counts` times. None if they do not vary.

    The matrix is the covariance to the power −½, which unlike PCA's has no arbitrary signs.
    """
    rows = np.flatnonzero(vectors.inverse_norms)
    if len(rows) < 2:
        return None
    shares = np.ones(len(rows)) if counts is None else counts[rows].astype(np.float64)
    shares /= shares.sum()

    mean, squares = np.zeros(vectors.dim), np.zeros((vectors.dim, vectors.dim))
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = slice(start, start + _ROWS_AT_ONCE)
        block, share = vectors.take(rows[some]).array().astype(np.float64), shares[some]
        mean += share @ block
        block *= np.sqrt(share)[:, None]
        squares += block.T @ block
    variances, axes = np.linalg.eigh(squares - np.outer(mean, mean))
    varies = variances > _ROUNDING_ERROR * np.trace(squares)
    if not varies.any():
        return None
    if are_few(len(rows), vectors.dim):
        variances = np.maximum(variances, 0) + variances[varies].mean()
    else:
        variances, axes = variances[varies], axes[:, varies]
    matrix = (axes / np.sqrt(variances)) @ axes.T
    return Whitening(mean.astype(np.float32), matrix.astype(np.float32))
