"""What the loop asks of an engine."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias

from w2v_cli.base.arrays import Array, Floats
from w2v_cli.training.tables import Tables


class Tally(NamedTuple):
    """The summed loss of some examples: skip-gram's pairs, CBOW's centres or GloVe's cells."""

    loss: float
    examples: int


class Engine(ABC):
    trains_a_copy = False
    """If so, the weights are still those of the last yield when `train` raises an error."""

    @abstractmethod
    def train(self, rounds: Iterator[Any]) -> Generator[list[Tally], None, None]:
        """Train the `Weights` that the engine was given, and yield a tally for each round.

        The rounds are those of its objective's plan.
        At every yield the weights are exactly those after the rounds tallied so far.
        """


Jobs: TypeAlias = Sequence[Callable[[], None]]
"""Calls that may run on threads at once."""


class Share(Protocol):
    """On a cluster: the examples of a round whose input word is in one group of shards."""

    def jobs(
        self, v: Array, u: Array, outputs: slice, tables: Tables, threads: int
    ) -> tuple[Jobs, Floats]:
        """Jobs that train v against u, the shards `outputs`, and where each block's loss goes."""

    def size(self) -> int: ...
