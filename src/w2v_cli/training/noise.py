"""Where negatives come from: each word in proportion to a power of its count, usually 0.75."""

from typing import NamedTuple

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.training.options import Recipe
from w2v_cli.training.sampling import kept_shares
from w2v_cli.training.weights import place_of

_LEAST_CHANCE = 0.05
"""A floor on the chance that a negative counts, or a shard of one word would weigh infinitely."""
_MOST_PUSH = 0.6
"""Pairs that share negatives take their steps at once. Where one word is most of them, the steps
add up on its vector, and would overshoot if pairs × its share × negatives × rate passed this."""


class Noise(NamedTuple):
    """An alias table for each shard. `alias_table` says how to draw from one."""

    keep: Floats
    """float32, shards × rows."""
    alias: Ints
    """int32, shards × rows."""
    weight: Floats
    """For each shard, what the loss and the step of a negative drawn from it are multiplied by."""
    sharers: Ints
    """For each shard, the most pairs that may share their negatives."""


def exact_power(values: Floats, power: float) -> Floats:
    """By square roots and products, which every processor rounds alike, as it does not `**`."""
    result, root, rest = np.ones(len(values)), values * values, abs(power) / 2
    for _ in range(26):  # binary digits of a power below 4
        digit, rest = divmod(rest, 1)
        result *= root if digit else 1
        if not (rest := 2 * rest):
            break
        root = np.sqrt(root)
    return result if power >= 0 else 1 / result


def noise_distribution(counts: Ints, power: float) -> Floats:
    mass = exact_power(counts.astype(np.float64), power)
    distribution: Floats = mass / mass.sum()
    return distribution


def sharded_noise(counts: Ints, recipe: Recipe, top_size: float = 1) -> Noise:
    """Tables under which each word serves as a negative as much as it would with no shards.

    A pair draws its negatives only from the shard of its context word. That would skew them in
    two ways, and both are corrected here.

    1. A negative that equals the pair's context counts for nothing. That happens more often
       within one shard than in the whole vocabulary, so each word is drawn more to make up for it.
    2. A shard is drawn from as often as its words are contexts, and not as often as they should
       be negatives. So its weight is its share of the noise over its share of the contexts.

    `top_size` is the step size of the shards' first row.
    """
    noise = _by_shard(noise_distribution(counts, recipe.noise_power), recipe.shards)
    contexts = _by_shard(kept_shares(counts, recipe.sample, recipe.sample_rule), recipe.shards)
    contexts_of_shard = contexts.sum(axis=1, keepdims=True)
    # For each word, the chance that it counts as a negative: that the context is another word.
    chance_unsharded = np.maximum(1 - contexts, _LEAST_CHANCE)
    chance_in_shard = np.maximum(1 - contexts / contexts_of_shard, _LEAST_CHANCE)
    noise *= chance_unsharded / chance_in_shard
    keep, alias = zip(*map(alias_table, noise), strict=True)
    weight = noise.sum(axis=1) / contexts_of_shard[:, 0]
    crowding = (contexts / contexts_of_shard).max(axis=1)
    sharers = np.clip(
        _MOST_PUSH / (crowding * recipe.neg * recipe.lr * max(1, top_size)), 2, 1 << 10
    )
    return Noise(np.array(keep), np.array(alias), weight, sharers.astype(np.int64))


def _by_shard(values: Floats, shards: int) -> Floats:
    """A value for each word, laid out as shards × rows like the weights. Spare rows get zero."""
    table = np.zeros((shards, -(-len(values) // shards)))
    table[place_of(np.arange(len(values)), shards)] = values
    return table


def alias_table(mass: Floats) -> tuple[Floats, Ints]:
    """Walker's alias table, `keep` and `alias`, which draws a row in proportion to its mass.

    To draw, pick any row with equal chance. Keep it with probability `keep[row]`, and otherwise
    take `alias[row]`.

    Picture the masses as columns whose mean height is 1. Each short column is filled up to 1 from
    one tall column, its donor, which becomes its alias. The donors take turns. One that has given
    so much that it is short itself is filled up by the next.
    """
    height = mass * len(mass) / mass.sum()
    is_donor = height >= min(1, height.max())  # rounding may leave every column just below 1
    short, donors = np.flatnonzero(~is_donor), np.flatnonzero(is_donor)
    # These running totals tell whose turn it is, with no loop over the columns.
    needed = np.append(0, np.cumsum(1 - height[short]))
    spare = np.cumsum(height[donors] - 1)
    alias = np.empty(len(mass), np.int32)
    alias[short] = donors.take(np.searchsorted(spare, needed[:-1], side="right"), mode="clip")
    alias[donors] = np.append(donors[1:], donors[-1])
    overspent = needed.take(np.searchsorted(needed, spare), mode="clip") - spare
    height[donors] = 1 - overspent
    return height.astype(np.float32), alias
