"""Words that training never reached.

They keep their short random vectors, which centring would turn into near copies of one another.
"""

from collections.abc import Callable

import numpy as np

from w2v_cli.arrays import Ints
from w2v_cli.training.rounds import Plan
from w2v_cli.training.sampling import Sampler
from w2v_cli.training.weights import Weights, random_start


def untrained_words(weights: Weights, plan: Plan, counts: Ints, check: Callable[[], None]) -> Ints:
    """The ranks of the words that never had a neighbour. `check` may raise to stop the search.

    These are the words whose input vector is still its random start, whether they stood alone or
    subsampling took their neighbours. But a run's very first steps move nothing either, as the
    output vectors are still zero. So a word that had a neighbour in the first epoch is spared.
    """
    recipe = plan.recipe
    untrained = np.zeros(weights.words, bool)
    for ranks, start in random_start(weights.words, recipe, recipe.objective.initial_spread):
        untrained[ranks] = (weights.inputs[weights.at(ranks)] == start).all(axis=1)
    sampler = Sampler.of(counts, recipe)
    for round in map(plan.round, range(plan.rounds_per_epoch)):
        if not untrained.any():
            break
        check()
        for sample in map(sampler.draw, round.pieces()):
            is_word = sample.words >= 0
            has_neighbour = np.roll(is_word, 1) | np.roll(is_word, -1)
            untrained[sample.words[has_neighbour & (sample.reach > 0)]] = False
    return np.flatnonzero(untrained)
