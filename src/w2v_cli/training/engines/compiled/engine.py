"""Runs the kernels on threads. While one round trains, the next is read, drawn and bucketed."""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import Protocol, TypeAlias

from w2v_cli.arrays import Ints
from w2v_cli.training.engines.base import Tally
from w2v_cli.training.engines.compiled import skipgram
from w2v_cli.training.noise import sharded_noise
from w2v_cli.training.options import Recipe
from w2v_cli.training.rounds import Round
from w2v_cli.training.sampling import Sampler
from w2v_cli.training.weights import Weights

Jobs: TypeAlias = Sequence[Callable[[], None]]


class NumbaEngine:
    def __init__(self, weights: Weights, counts: Ints, recipe: Recipe, threads: int) -> None:
        self._weights, self._recipe, self._threads = weights, recipe, threads
        self._sampler = Sampler.of(counts, recipe)
        self._noise = sharded_noise(counts, recipe)
        self._buffers = {}

    def train(self, rounds: Iterator[Round]) -> Generator[list[Tally], None, None]:
        pool = ThreadPoolExecutor(self._threads)
        try:
            ready = None
            for round in chain(rounds, [None]):
                jobs, prepared = self._prepare(round) if round else ([], None)
                if ready:
                    training, losses = skipgram.block_jobs(
                        self._weights.inputs,
                        self._weights.outputs,
                        *ready,
                        self._noise,
                        self._recipe,
                        self._threads,
                    )
                    jobs = [*training[:-1], *jobs, training[-1]]
                for future in [pool.submit(job) for job in jobs]:
                    future.result()
                if ready:
                    yield [Tally(float(losses.sum()), int(ready[0].counts.sum()))]
                ready = prepared
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _prepare(self, round):
        plan = round.plan
        key = (round.number % 2, round.piece_count)
        if key not in self._buffers:
            self._buffers[key] = skipgram.new_buckets(
                round.piece_count,
                plan.passages_per_piece * plan.passage * 2 * self._recipe.window,
                self._recipe.shards,
            )
        buckets = self._buffers[key]

        def job(index):
            skipgram.fill_buckets(buckets, index, self._sampler.draw(round.piece(index)))

        return [partial(job, i) for i in range(round.piece_count)], (
            buckets,
            skipgram.Blocks.of(round, self._recipe.shards),
        )
