"""Runs compiled kernels on threads. While one round trains, the next is read, drawn and sorted."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol, TypeAlias

from w2v_cli.base.arrays import Array
from w2v_cli.training.engines.base import Tally, Training
from w2v_cli.training.weights import Weights

Jobs: TypeAlias = Sequence[Callable[[], None]]
"""Calls that may run on threads at once."""


class Examples(Protocol):
    """Those of one round, laid out for an objective's kernel."""

    def jobs(self, v: Array, u: Array, threads: int) -> Jobs:
        """A job for each thread, which together train v and u. Any one job can do it all."""

    def tally(self) -> Tally:
        """Their loss, once they have been trained."""


Prepare: TypeAlias = Callable[[int, Any], tuple[Examples, Jobs]]
"""Gives a round's examples, and the jobs that fill them in, which do not touch the weights.

It gets the round's number, and any spent examples, whose memory it may reuse.
"""


def train(weights: Weights, prepare: Prepare, rounds: range, threads: int) -> Training:
    if not rounds:
        return
    pool = ThreadPoolExecutor(threads)

    def run(jobs: Jobs) -> None:
        for future in [pool.submit(job) for job in jobs]:
            future.result()

    try:
        current, preparing = prepare(rounds[0], None)
        run(preparing)
        coming: Any = None
        for number in rounds:
            *others, last = current.jobs(weights.inputs, weights.outputs, threads)
            coming, preparing = prepare(number + 1, coming) if number + 1 in rounds else (None, ())
            run([*others, *preparing, last])  # one thread prepares first, and then joins the rest
            yield [current.tally()]
            current, coming = coming, current
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
