"""What the loop asks of an engine."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from typing import NamedTuple

from w2v_cli.training.rounds import Round


class Tally(NamedTuple):
    """The summed loss of some examples: pairs for skip-gram, and centre words for CBOW."""

    loss: float
    examples: int


class Engine(ABC):
    trains_a_copy = False
    """If so, the weights are still those of the last yield when `train` raises an error."""

    @abstractmethod
    def train(self, rounds: Iterator[Round]) -> Generator[list[Tally], None, None]:
        """Train the `Weights` that the engine was given, and yield a tally for each round.

        At every yield the weights are exactly those after the rounds tallied so far.
        """
