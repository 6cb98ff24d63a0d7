"""What the loop asks of an engine."""

from collections.abc import Callable, Generator
from typing import NamedTuple, TypeAlias

from w2v_cli.base.arrays import Ints
from w2v_cli.training.rounds import AnyPlan
from w2v_cli.training.weights import Weights


class Tally(NamedTuple):
    """The summed loss of some examples: skip-gram's pairs, CBOW's centres or GloVe's cells."""

    loss: float
    examples: int


Training: TypeAlias = Generator[list[Tally], None, None]
"""A tally for each round. At every yield the weights are exactly those after the rounds tallied."""
Engine: TypeAlias = Callable[[Weights, Ints, AnyPlan, range], Training]
"""Trains the weights, given the words' counts, on some of a plan's rounds."""
