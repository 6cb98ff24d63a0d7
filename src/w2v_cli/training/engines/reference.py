"""word2vec as the equations have it, an example at a time. docs/word2vec.md follows this file."""

from collections.abc import Generator, Iterator

import numpy as np

from w2v_cli.arrays import Floats, Ints
from w2v_cli.training.engines.base import Tally
from w2v_cli.training.noise import noise_distribution
from w2v_cli.training.options import Architecture, Recipe
from w2v_cli.training.rounds import Round
from w2v_cli.training.sampling import Sample, Sampler
from w2v_cli.training.weights import Weights


def log_sigmoid(x: Floats) -> Floats:
    """log σ(x) = −log(1 + e^−x), with no overflow for any x."""
    return -np.logaddexp(0, -x)


def loss_and_gradients(v: Floats, u: Floats) -> tuple[float, Floats, Floats]:
    """The loss of one example, and its gradients with respect to `v` and `u`.

    `v` has a row for each input word: one for skip-gram, the context words for CBOW.
    `u` has the row of the word to predict, and then the rows of the negatives.
    """
    h = v.mean(axis=0)
    x = u @ h
    loss = -log_sigmoid(x[0]) - log_sigmoid(-x[1:]).sum()
    s = np.exp(log_sigmoid(x))
    t = np.arange(len(u)) == 0
    grad_u = np.outer(s - t, h)
    grad_h = (s - t) @ u
    return float(loss), np.tile(grad_h / len(v), (len(v), 1)), grad_u


def descend(
    v: Floats, u: Floats, inputs: list[int], target: int, negatives: Ints, rate: float
) -> float:
    """One step of gradient descent on the matrices. Returns the loss before it."""
    outputs = [target, *negatives[negatives != target]]
    loss, grad_v, grad_u = loss_and_gradients(v[inputs], u[outputs])
    # As in the C tool, each of CBOW's n inputs takes the whole error: n times its gradient.
    np.subtract.at(v, inputs, rate * len(inputs) * grad_v)
    np.subtract.at(u, outputs, rate * grad_u)
    return loss


def examples(sample: Sample, arch: Architecture) -> Iterator[tuple[list[int], int]]:
    """The input words and the word to predict, for each window of the sample."""
    words = sample.words.tolist()
    for centre, reach in enumerate(sample.reach.tolist()):
        context = []
        for direction in (-1, 1):
            for distance in range(1, reach + 1):
                if (word := words[centre + direction * distance]) < 0:
                    break
                context.append(word)
        if arch == "skipgram":
            yield from (([words[centre]], word) for word in context)
        elif context:
            yield context, words[centre]


class ReferenceEngine:
    def __init__(self, weights: Weights, counts: Ints, recipe: Recipe) -> None:
        self._v, self._u = weights.inputs[0], weights.outputs[0]
        self._sampler = Sampler.of(counts, recipe)
        self._noise = noise_distribution(counts, recipe.noise_power)
        self._recipe = recipe

    def train(self, rounds: Iterator[Round]) -> Generator[list[Tally], None, None]:
        for round in rounds:
            yield [self._train_round(round)]

    def _train_round(self, round: Round) -> Tally:
        samples = (self._sampler.draw(round.piece(index)) for index in range(round.piece_count))
        todo = [example for sample in samples for example in examples(sample, self._recipe.arch)]
        random = round.random()
        random.shuffle(todo)
        noise = random.choice(len(self._noise), (len(todo), self._recipe.neg), p=self._noise)
        loss = 0.0
        for (inputs, target), negatives, rate in zip(
            todo, noise, round.rates(len(todo)), strict=True
        ):
            loss += descend(self._v, self._u, inputs, target, negatives, float(rate))
        return Tally(loss, len(todo))
