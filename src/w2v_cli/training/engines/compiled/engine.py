"""Runs the kernels on threads. While one round trains, the next is read, drawn and sorted."""

from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor

from w2v_cli.arrays import Ints
from w2v_cli.training.engines.base import Tally
from w2v_cli.training.engines.compiled.board import Jobs
from w2v_cli.training.engines.compiled.cbow import Cbow
from w2v_cli.training.engines.compiled.skipgram import Skipgram
from w2v_cli.training.noise import sharded_noise
from w2v_cli.training.options import Recipe
from w2v_cli.training.rounds import Round
from w2v_cli.training.sampling import Sampler
from w2v_cli.training.weights import Weights


class NumbaEngine:
    def __init__(self, weights: Weights, counts: Ints, recipe: Recipe, threads: int) -> None:
        self._weights, self._threads = weights, threads
        sampler, noise = Sampler.of(counts, recipe), sharded_noise(counts, recipe)
        stage = Cbow if recipe.arch == "cbow" else Skipgram
        self._stages = [stage(sampler, noise, recipe) for _ in range(2)]

    def train(self, rounds: Iterator[Round]) -> Generator[list[Tally], None, None]:
        current, coming = self._stages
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
