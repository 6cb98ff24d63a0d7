"""What the loop asks of an engine."""

from collections.abc import Generator, Iterator
from typing import NamedTuple, Protocol

from w2v_cli.errors import DataError
from w2v_cli.training.rounds import Round


class Tally(NamedTuple):
    """The summed loss of some examples: pairs for skip-gram, and centre words for CBOW."""

    loss: float
    examples: int


class EngineLostError(DataError):
    """An engine cannot go on, but has left the weights as they were at its last yield."""


class Engine(Protocol):
    def train(self, rounds: Iterator[Round]) -> Generator[list[Tally], None, None]:
        """Train the `Weights` that the engine was given, and yield a tally for each round.

        At every yield the weights are exactly those after the rounds tallied so far.
        """
