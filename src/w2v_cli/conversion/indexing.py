"""`convert --index`: building the index, and choosing how hard a query must look."""

import math
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, log
from w2v_cli.base.progress import Progress, report_progress
from w2v_cli.model.index import Index, faiss_library, padded, search
from w2v_cli.model.matrices import unit_rows
from w2v_cli.model.model import Model
from w2v_cli.model.scanning import nearest_rows
from w2v_cli.model.storage import Storage

_FEWEST_KEYS = 32
_RECALL = 0.965
"""A little above the 0.95 that is wanted, since it is reached on a sample."""
_SAMPLE, _TRAINING_A_LIST, _ROUNDS = 500, 40, 8
_ROWS_AT_ONCE = 1 << 15
_MOST_CANDIDATES = 1000


def build_index(model: Model) -> Index:
    faiss, storage, random = faiss_library(), model.storage, np.random.default_rng(0)
    model.require_dense(flag.index)
    rows = np.flatnonzero(storage.inverse_norms)
    if len(rows) < _FEWEST_KEYS:
        raise DataError(f"An index needs {_FEWEST_KEYS} vectors, and so few are quick without one.")

    def units(some: Ints) -> Floats:
        vectors: Floats = unit_rows(storage.take(some))
        return vectors

    lists, dim = max(1, min(len(rows) // 100, round(4 * math.sqrt(len(rows))))), model.dim
    dim += dim % 2
    index = faiss.index_factory(dim, f"IVF{lists},PQ{dim // 2}x4fsr", faiss.METRIC_INNER_PRODUCT)
    index.cp.niter = _ROUNDS
    index.cp.min_points_per_centroid = index.pq.cp.min_points_per_centroid = 1  # or FAISS warns
    report_progress(Progress("Finding the index's centres"))
    index.train(padded(units(random.permutation(rows)[: max(10_000, _TRAINING_A_LIST * lists)])))
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        report_progress(Progress("Indexing", start, len(rows), "keys"))
        index.add_with_ids(padded(units(some := rows[start : start + _ROWS_AT_ONCE])), some)
    report_progress(Progress("Measuring the index"))
    tuning, testing = (_Trial(index, storage, units(random.choice(rows, _SAMPLE))) for _ in "ab")
    probes, candidates = _effort(tuning, lists)
    recall = testing.recall(probes, candidates)
    found = f"The index finds {recall:.1%} of the ten nearest, on {_SAMPLE} keys taken at random."
    if recall >= 0.9:
        log.info(found)
    else:
        log.warning(f"{found} These vectors suit it badly. {flag.exact} passes it by.")
    return Index(storage, faiss.serialize_index(index), probes, candidates, round(recall, 4))


class _Trial:
    def __init__(self, index: Any, storage: Storage, units: Floats) -> None:
        self._index, self._storage, self._units = index, storage, units
        # By the cosine and not the row, since equal vectors are equally right. One is the query.
        self._bars = nearest_rows(storage, units, 11)[1][:, -1:] - 1e-6

    def recall(self, probes: int, candidates: int) -> float:
        found = search(self._index, self._storage, self._units, 11, probes, candidates)
        cosines = np.vstack([some for _, some in found])
        return float((cosines[:, 1:] >= self._bars).mean())


def _effort(trial: _Trial, lists: int) -> tuple[int, int]:
    """Raise the lists that are read or the candidates, whichever gains more, until it is enough."""
    effort = min(4, lists), 24
    while trial.recall(*effort) < _RECALL:
        probes, candidates = effort
        more = (
            (min(lists, probes * 3 // 2 + 1), candidates),
            (probes, min(_MOST_CANDIDATES, candidates * 3 // 2)),
        )
        if not (steps := [step for step in more if step != effort]):
            break
        effort = max(steps, key=lambda step: trial.recall(*step))
    return effort
