"""Our own threads, whose results come in a fixed order; and the limit on those of libraries."""

import functools
import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


_lock, _holders = threading.Lock(), 0
_earlier_limits: dict[str, tuple[Any, int]] = {}


def usable_cores() -> int:
    """The cores that this process may run on."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def ordered_map(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """Like `map`. `Executor.map` would take in all the items first; this holds a few."""
    return map(function, items) if threads == 1 else _on_threads(function, items, threads)


def _on_threads(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > threads + 1:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


@contextmanager
def single_threaded() -> Iterator[None]:
    """Keep BLAS and OpenMP on one thread, so that no sum's rounding depends on the cores.

    BLAS has one limit for the whole process, so the last caller to leave restores it. OpenMP has
    one for each thread. Import a library before the block, or its pool is not found.
    """
    global _holders
    pools = _pools(len(sys.modules))
    with _lock:
        _holders += 1
        for pool in pools.select(user_api="blas").lib_controllers:
            # FAISS's follows OpenMP's limit or, in older releases, has no threads.
            if getattr(pool, "threading_layer", None) not in ("openmp", "disabled"):
                _earlier_limits.setdefault(pool.filepath, (pool, pool.num_threads))
                _set_threads(pool, 1)
    try:
        with pools.select(user_api="openmp").limit(limits=1):
            yield
    finally:
        with _lock:
            _holders -= 1
            while _earlier_limits and not _holders:
                _set_threads(*_earlier_limits.popitem()[1])


def blas_threads() -> int:
    """How many threads may share matrix products. `OMP_NUM_THREADS` and its like limit them."""
    with single_threaded(), _lock:
        return min([usable_cores(), *(limit for _, limit in _earlier_limits.values())])


def _set_threads(pool: Any, threads: int) -> None:
    """From 3.8, threadpoolctl obeys only the first thread that called it, until that is cleared."""
    if hasattr(pool, "clear_controlling_thread"):
        pool.clear_controlling_thread(force=True)
    pool.set_num_threads(threads)


@functools.lru_cache(maxsize=1)
def _pools(modules_imported: int) -> Any:
    """Finding the pools is slow, and only an import can bring a new one."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
