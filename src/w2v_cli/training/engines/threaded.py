"""Runs compiled kernels on threads. While one round trains, the next is read, drawn and sorted."""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol, TypeAlias

from w2v_cli.training.engines.base import Engine, Jobs, Tally
from w2v_cli.training.tables import Tables
from w2v_cli.training.weights import Weights


class RoundTrainer(Protocol):
    """An objective's compiled work, one round at a time. The engine runs its jobs on threads."""

    def prepare(self, round: Any) -> Jobs:
        """Jobs that read the round and make its examples. They do not touch the weights."""

    def train(self, weights: Weights, threads: int) -> Jobs:
        """Jobs that train the prepared round."""

    def tally(self) -> Tally:
        """The loss of the round that has been trained."""


MakeTrainer: TypeAlias = Callable[[Tables], RoundTrainer]


class NumbaEngine(Engine):
    def __init__(
        self, weights: Weights, new_trainer: Callable[[], RoundTrainer], threads: int
    ) -> None:
        self._weights, self._threads = weights, threads
        self._trainers = [new_trainer(), new_trainer()]

    def train(self, rounds: Iterator[Any]) -> Generator[list[Tally], None, None]:
        current, coming = self._trainers
        pool = ThreadPoolExecutor(self._threads)

        def run(jobs: Jobs) -> None:
            for future in [pool.submit(job) for job in jobs]:
                future.result()

        try:
            if round := next(rounds, None):
                run(current.prepare(round))
            while round:
                round = next(rounds, None)
                # One thread prepares first, and joins the training when it has done.
                *others, last = current.train(self._weights, self._threads)
                run([*others, *(coming.prepare(round) if round else ()), last])
                yield [current.tally()]
                current, coming = coming, current
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
