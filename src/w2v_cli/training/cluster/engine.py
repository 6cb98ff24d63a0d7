"""Keeps a cluster fed with rounds, and now and then fetches the weights.

The fetched weights are the only ones that the loop sees. When workers go or come, the rounds
since the last fetch are run again from them, which gives the same bytes.
"""

import asyncio
import math
import time
from collections import deque
from collections.abc import Generator
from concurrent.futures import CancelledError, wait
from itertools import islice
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from distributed.comm.core import CommClosedError

from w2v_cli.base.arrays import Ints
from w2v_cli.base.errors import DataError, W2VError
from w2v_cli.base.messages import flag, log, reason
from w2v_cli.training.cluster.ring import Remote, Ring
from w2v_cli.training.cluster.watch import WorkerLostError, gather_watching
from w2v_cli.training.cluster.workers import Workers
from w2v_cli.training.engines.base import Tally, Training
from w2v_cli.training.rounds import AnyPlan
from w2v_cli.training.tables import Tables
from w2v_cli.training.weights import Weights

Result = TypeVar("Result")
Yielding: TypeAlias = Generator[list[Tally], None, Result]
"""While it waits, it yields no tallies, so that the loop can answer Ctrl-C."""

_HEARTBEAT_SECONDS = 0.25
_ROUNDS_AT_ONCE = 4
_WORK_PER_FETCH = 20
"""Train so many times as long as fetching the weights took, before fetching them again."""
_MOST_FAILURES_IN_A_ROW = 4
_REJOIN_SECONDS = 60
"""A worker that loses its scheduler stops for good, so there may be none to wait for."""


class _Submitted(NamedTuple):
    """A submitted round. It holds on to its weights only if they are to be fetched."""

    tallies: list[Remote]
    pairings: list[Remote] | None


class ClusterEngine:
    """An `Engine` that trains a copy: if it fails, the weights are those of its last yield."""

    def __init__(self, workers: Workers) -> None:
        self._workers, self._client = workers, workers.client

    def __call__(self, weights: Weights, counts: Ints, plan: AnyPlan, rounds: range) -> Training:
        tables = Tables.of(weights, counts, plan.recipe)
        self._unfetched, self._failures = rounds, 0
        patience = math.inf  # the first workers may be in a launcher's queue
        while self._unfetched:
            try:
                threads = yield from self._wait_for_workers(patience)
                patience = _REJOIN_SECONDS
                yield from self._train_on(Ring(self._client, threads, weights, tables, plan))
            except W2VError:
                raise
            except Exception as error:  # a lost worker surfaces as almost any type
                time.sleep(_HEARTBEAT_SECONDS)  # for the scheduler and the client to notice too
                self._count_failure(error)
                yield []

    def _wait_for_workers(self, patience: float) -> Yielding[dict[str, int]]:
        """Wait until enough workers have joined, and return how many threads each has."""
        warn_at, stop_at = time.monotonic() + 5, time.monotonic() + patience
        while len(threads := self._workers.threads()) < self._workers.expected():
            if time.monotonic() > stop_at:
                raise DataError(
                    f"The cluster lost its workers, and none joined in {patience:g} s. "
                    "See their logs, and start them again."
                )
            if time.monotonic() > warn_at:
                log.warning("Waiting for workers to join the cluster.")
                warn_at = math.inf
            time.sleep(0.05)
            yield []
        if not threads:
            raise DataError("The local workers have all stopped, perhaps for lack of memory.")
        return threads

    def _train_on(self, ring: Ring) -> Training:
        """To the end of the rounds, or until there are other workers to give them to."""
        used, offered = len(ring.workers), len(ring.threads)
        hint = f" More {flag.shards} would use the rest." if used < offered else ""
        log.info(f"Workers in use: {used} of {offered}.{hint}")
        coming = iter(self._unfetched)
        running: deque[_Submitted] = deque()
        tallies: list[Tally] = []
        due = 0.0
        while self._unfetched:
            for round in islice(coming, _ROUNDS_AT_ONCE - len(running)):
                is_due = time.monotonic() >= due
                running.append(_Submitted(ring.submit(round), ring.pairings if is_due else None))
                due = math.inf if is_due else due
            oldest = running.popleft()
            losses, counts = zip(*(yield from self._fetch(oldest.tallies, ring)), strict=True)
            tallies.append(Tally(float(np.concatenate(losses).sum()), sum(counts)))
            pairings = oldest.pairings if running else ring.pairings  # always fetch the last
            if pairings:
                started = time.monotonic()
                ring.store((yield from self._fetch(pairings, ring)))
                due = time.monotonic() + _WORK_PER_FETCH * (time.monotonic() - started)
                self._unfetched, self._failures = self._unfetched[len(tallies) :], 0
                yield tallies
                tallies = []
                if running and self._workers.threads() != ring.threads:
                    return
            else:
                yield []

    def _fetch(self, remotes: list[Remote], ring: Ring) -> Yielding[Any]:
        gather = gather_watching(self._client, remotes, ring.workers)
        tornado_loop: Any = self._client.loop
        job = asyncio.run_coroutine_threadsafe(gather, tornado_loop.asyncio_loop)
        try:
            while not wait([job], _HEARTBEAT_SECONDS).done:
                yield []
            return job.result()
        finally:
            job.cancel()

    def _count_failure(self, error: Exception) -> None:
        if self._client.status != "running":
            raise DataError("The connection to the Dask scheduler was lost.") from error
        cause = _cause(error)
        self._failures += 1
        if self._failures == _MOST_FAILURES_IN_A_ROW:
            raise DataError(
                f"The cluster keeps failing: {cause}. See the workers' logs. If they lack memory, "
                f"add workers or lower {flag.round_size}."
            ) from error
        log.warning(f"Repeating the last rounds: {cause}.")


def _cause(error: Exception) -> str:
    if isinstance(error, WorkerLostError | CancelledError):
        return "a worker was lost"
    return "a connection was lost" if isinstance(error, CommClosedError) else reason(error)
