"""What the loop asks of an engine."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from typing import Any, NamedTuple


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
