"""Keeps a cluster fed with rounds, and now and then fetches the weights.

The fetched weights are the only ones that the loop sees. When workers go or come, the rounds
since the last fetch are dealt out again from them, which gives the same bytes.
"""

import asyncio
import logging
import math
import time
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import CancelledError, wait
from itertools import tee
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from w2v_cli.arrays import Ints
from w2v_cli.errors import DataError, W2VError, reason
from w2v_cli.training.cluster.crew import Crew
from w2v_cli.training.cluster.ring import Remote, Ring
from w2v_cli.training.cluster.tasks import Tables
from w2v_cli.training.engines.base import Engine, Tally
from w2v_cli.training.noise import sharded_noise
from w2v_cli.training.options import Recipe
from w2v_cli.training.rounds import Round
from w2v_cli.training.sampling import Sampler
from w2v_cli.training.weights import Weights

log = logging.getLogger(__name__)
Result = TypeVar("Result")
Yielding: TypeAlias = Generator[list[Tally], None, Result]
"""While it waits, it yields no tallies, so that the loop can answer Ctrl-C."""

_HEARTBEAT_SECONDS = 0.25
_ROUNDS_AT_ONCE = 4
_WORK_PER_FETCH = 20
"""Train so many times as long as fetching the weights took, before fetching them again."""
_MOST_FAILURES_IN_A_ROW = 4


class _Submitted(NamedTuple):
    """A submitted round. It holds on to its weights only if they are to be fetched."""

    tallies: list[Remote]
    pairings: list[Remote] | None


class ClusterEngine(Engine):
    trains_a_copy = True

    def __init__(self, crew: Crew, weights: Weights, counts: Ints, recipe: Recipe) -> None:
        self._crew, self._client, self._weights = crew, crew.client, weights
        self._tables = Tables(Sampler.of(counts, recipe), sharded_noise(counts, recipe), recipe)
        self._failures = 0

    def train(self, rounds: Iterator[Round]) -> Yielding[None]:
        self._unfetched = rounds
        while True:
            try:
                threads = yield from self._wait_for_workers()
                if (yield from self._train_on(threads)):
                    return
            except W2VError:
                raise
            except Exception as error:  # a lost worker surfaces as almost any type
                self._count_failure(error)
                time.sleep(_HEARTBEAT_SECONDS)  # for the scheduler to notice too
                yield []

    def _wait_for_workers(self) -> Yielding[dict[str, int]]:
        """Wait until enough workers have joined, and return how many threads each has."""
        warn_at = time.monotonic() + 5
        while len(threads := self._crew.threads()) < self._crew.expected():
            if time.monotonic() > warn_at:
                log.warning("Waiting for workers to join the cluster.")
                warn_at = math.inf
            time.sleep(0.05)
            yield []
        if not threads:
            raise DataError("The local workers have all stopped, perhaps for lack of memory.")
        return threads

    def _train_on(self, threads: dict[str, int]) -> Yielding[bool]:
        """True at the end of the rounds, and False once there are other workers to deal them to."""
        ring = Ring(self._client, threads, self._weights, self._tables)
        hint = " More --shards would use the rest." if len(ring.workers) < len(threads) else ""
        log.info(f"Workers in use: {len(ring.workers)} of {len(threads)}.{hint}")
        self._unfetched, coming = tee(self._unfetched)
        running: deque[_Submitted] = deque()
        tallies: list[Tally] = []
        due = 0.0
        while True:
            while len(running) < _ROUNDS_AT_ONCE and (round := next(coming, None)):
                is_due = time.monotonic() >= due
                running.append(_Submitted(ring.submit(round), ring.pairings if is_due else None))
                due = math.inf if is_due else due
            if not running:
                return True
            oldest = running.popleft()
            losses, counts = zip(*(yield from self._fetch(oldest.tallies, ring)), strict=True)
            tallies.append(Tally(float(np.concatenate(losses).sum()), sum(counts)))
            pairings = oldest.pairings if running else ring.pairings  # always fetch the last
            if pairings:
                started = time.monotonic()
                ring.store((yield from self._fetch(pairings, ring)))
                due = time.monotonic() + _WORK_PER_FETCH * (time.monotonic() - started)
                for _ in tallies:
                    next(self._unfetched)
                self._failures = 0
                yield tallies
                tallies = []
                if running and self._crew.threads() != threads:
                    return False
            else:
                yield []

    def _fetch(self, remotes: list[Remote], ring: Ring) -> Yielding[Any]:
        """`Client.gather` alone would wait for ever for a task whose worker has gone."""

        async def gather() -> Any:
            return await self._client.gather(remotes, asynchronous=True)

        tornado_loop: Any = self._client.loop
        job = asyncio.run_coroutine_threadsafe(gather(), tornado_loop.asyncio_loop)
        try:
            while not wait([job], _HEARTBEAT_SECONDS).done:
                yield []
                if set(ring.workers) - self._client.nthreads().keys():
                    raise CancelledError
            return job.result()
        finally:
            job.cancel()

    def _count_failure(self, error: Exception) -> None:
        if self._client.status != "running":
            raise DataError("The connection to the Dask scheduler was lost.") from error
        cause = "a worker was lost" if isinstance(error, CancelledError) else reason(error)
        self._failures += 1
        if self._failures == _MOST_FAILURES_IN_A_ROW:
            raise DataError(
                f"The cluster keeps failing: {cause}. See the workers' logs. If they lack memory, "
                "add workers or lower --round-size."
            ) from error
        log.warning(f"Repeating the last rounds: {cause}.")
