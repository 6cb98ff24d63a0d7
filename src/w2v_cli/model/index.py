"""Approximate neighbours: FAISS picks the candidates, and their cosines are then computed exactly.

The index is an inverted file with product quantisation (IVF-PQ). Each vector is filed under its
nearest centroid, with its residual quantised. A query reads only the lists of the nearest few.
"""

import functools
import importlib.util
import struct
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Array, Floats, Ints
from w2v_cli.base.extras import import_extra
from w2v_cli.base.messages import flag, log
from w2v_cli.base.threads import blas_threads, ordered_map
from w2v_cli.model.ranking import best_of_rows
from w2v_cli.model.scanning import nearest_rows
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
    is_intact: Callable[[], bool] = lambda: True
    """Whether `packed` has the checksum that it was saved with."""

    def answers(self, top: int) -> bool:
        """Whether it can be used for so many answers. To read every list is slower than a scan."""
        if (index := self._opened) is None:
            return False
        return bool(top <= index.ntotal and _probes_for(top, self.probes) <= index.nlist)

    def nearest(self, units: Floats, top: int) -> Iterator[tuple[Ints, Floats]]:
        """As `search`. A query whose lists hold too few rows gets an exact answer."""
        done = 0
        for rows, cosines in search(
            self._opened, self.storage, units, top, self.probes, self.candidates
        ):
            if len(short := np.flatnonzero(np.isneginf(cosines[:, -1]))):
                rows[short], cosines[short] = nearest_rows(self.storage, units[done + short], top)
            done += len(rows)
            yield rows, cosines

    @functools.cached_property
    def _opened(self) -> Any:
        if importlib.util.find_spec("faiss") is None:
            log.info("The search is exact, since the model's index needs the extra `index`.")
            return None
        rows, dim = np.flatnonzero(self.storage.inverse_norms), self.storage.matrix.shape[1]
        # FAISS trusts what it is given. Its files start with their kind, width and number of rows.
        header = b"IwPf" + struct.pack("<iq", dim + dim % 2, len(rows))
        if self.packed[: len(header)].tobytes() == header and self.is_intact():
            with suppress(RuntimeError, MemoryError):
                index = faiss_library().deserialize_index(np.asarray(self.packed))
                if np.array_equal(_rows_in(index), rows):
                    return index
        log.warning(
            "The model's index is damaged, so the search is exact. `convert` makes a new one."
        )
        return None


def _rows_in(index: Any) -> Ints:
    lists, as_array = index.invlists, faiss_library().rev_swig_ptr
    sizes = {number: lists.list_size(number) for number in range(index.nlist)}
    ids = [as_array(lists.get_ids(number), size) for number, size in sizes.items() if size]
    return np.sort(np.concatenate([np.empty(0, np.int64), *ids]))


def _probes_for(top: int, probes: int) -> int:
    """Further answers lie in further lists."""
    return round(probes * float(max(1, top / 12) ** 0.75))


def padded(units: Floats) -> Floats:
    """Product quantisation here codes the dimensions in pairs, so their number must be even."""
    return np.pad(units, [(0, 0), (0, 1)]) if units.shape[1] % 2 else np.ascontiguousarray(units)


def search(
    index: Any, storage: Storage, units: Floats, top: int, probes: int, candidates: int
) -> Iterator[tuple[Ints, Floats]]:
    """For a few queries at a time, their `top` rows and cosines. −∞ is where too few were found."""
    faiss, wanted = faiss_library(), max(top, round(candidates * max(1, top / 12)))
    # Asked for more lists than it has, FAISS's fast scan returns unrelated rows.
    settings = faiss.SearchParametersIVF(nprobe=min(index.nlist, _probes_for(top, probes)))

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
