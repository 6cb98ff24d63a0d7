"""Approximate neighbours: FAISS picks the candidates, and their cosines are then computed exactly.

The index is an inverted file. Each vector is filed under its nearest centre, with a short code for
what is left of it, and a query reads only the lists of the few centres nearest to it.
"""

import functools
import importlib.util
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints
from w2v_cli.base.extras import import_extra
from w2v_cli.base.messages import flag, log
from w2v_cli.base.threads import blas_threads, ordered_map
from w2v_cli.model.ranking import best_of_rows
from w2v_cli.model.storage import Storage

_QUERIES_AT_ONCE = 256


def faiss_library() -> Any:
    return import_extra("faiss", "index", flag.index)


@dataclass(frozen=True, eq=False)
class Index:
    storage: Storage
    """It serves only a model that has this very storage, so new vectors never inherit it."""
    packed: Array
    """uint8, as FAISS serialises it."""
    probes: int
    """How many lists a query reads."""
    candidates: int
    """How many it takes from them for ten answers."""
    recall: float
    """The share of the true ten nearest that it found."""

    @functools.cached_property
    def is_usable(self) -> bool:
        if not (is_installed := importlib.util.find_spec("faiss") is not None):
            log.info("The search is exact, since the model's index needs the extra `index`.")
        return is_installed

    @functools.cached_property
    def _opened(self) -> Any:
        return faiss_library().deserialize_index(np.asarray(self.packed))

    def nearest(self, units: Floats, top: int) -> Iterator[tuple[Ints, Floats]]:
        return search(self._opened, self.storage, units, top, self.probes, self.candidates)


def padded(units: Floats) -> Floats:
    """A code stands for two numbers."""
    return np.pad(units, [(0, 0), (0, 1)]) if units.shape[1] % 2 else np.ascontiguousarray(units)


def search(
    index: Any, storage: Storage, units: Floats, top: int, probes: int, candidates: int
) -> Iterator[tuple[Ints, Floats]]:
    """For a few queries at a time, their `top` rows and cosines. −∞ is where too few were found."""
    faiss, scale = faiss_library(), max(1, top / 12)
    wanted = max(top, round(candidates * scale))
    settings = faiss.SearchParametersIVF(nprobe=round(probes * scale**0.5))

    def picked(some: Floats) -> Any:
        """Threads do no more than this, as each further call would wait for Python's lock."""
        earlier = faiss.omp_get_max_threads()
        faiss.omp_set_num_threads(1)  # so that no rounding depends on the cores
        try:
            return index.search(some, wanted, params=settings)[1]
        finally:
            faiss.omp_set_num_threads(earlier)

    parts = np.split(units, range(_QUERIES_AT_ONCE, len(units), _QUERIES_AT_ONCE))
    found = ordered_map(picked, map(padded, parts), blas_threads() if len(parts) > 1 else 1)
    for some, rows in zip(parts, found, strict=True):
        rows.sort(axis=1)
        vectors = storage.take(rows.ravel()).reshape(*rows.shape, -1)
        cosines = (vectors @ some[:, :, None])[:, :, 0] * storage.inverse_norms[rows]
        cosines = np.where(rows < 0, -np.inf, cosines.clip(-1, 1))
        order = best_of_rows(cosines, top)
        yield np.take_along_axis(rows, order, 1), np.take_along_axis(cosines, order, 1)
