"""Where negatives come from: count^power, as an alias table for each shard."""

from typing import NamedTuple

import numpy as np

from w2v_cli.arrays import Floats, Ints
from w2v_cli.training.options import Recipe
from w2v_cli.training.sampling import kept_shares


class Noise(NamedTuple):
    """To draw from a shard, pick a row evenly; keep it with its `keep`, or take its `alias`."""

    keep: Floats
    """float32, shards × rows."""
    alias: Ints
    """int32, shards × rows."""
    weight: Floats
    """What a negative from each shard counts for."""


def noise_distribution(counts: Ints, power: float) -> Floats:
    mass = counts.astype(np.float64) ** power
    distribution: Floats = mass / mass.sum()
    return distribution


def sharded_noise(counts: Ints, recipe: Recipe) -> Noise:
    """Tables under which each word is a negative as much as it would be with no shards.

    A pair draws its negatives from its context's shard, so a shard is visited as often as it
    holds contexts. Its weight, noise over contexts, undoes that. Likewise a word meets itself as
    the context, where it counts for nothing, more often within its shard than at large, and so
    is drawn that much more.
    """
    noise = _deal(noise_distribution(counts, recipe.noise_power), recipe.shards)
    contexts = _deal(kept_shares(counts, recipe.sample, recipe.sample_rule), recipe.shards)
    visits = contexts.sum(axis=1, keepdims=True)
    # The floor bounds the weight of a shard that is nearly all one word.
    noise *= np.maximum(1 - contexts, 0.05) / np.maximum(1 - contexts / visits, 0.05)
    keep, alias = zip(*map(alias_table, noise), strict=True)
    return Noise(np.array(keep), np.array(alias), noise.sum(axis=1) / visits[:, 0])


def _deal(values: Floats, shards: int) -> Floats:
    return np.pad(values, (0, -len(values) % shards)).reshape(-1, shards).T.copy()


def alias_table(mass: Floats) -> tuple[Floats, Ints]:
    """Walker's table. Rows below the mean are topped up, in order, from the rows above it.

    A donor that gives too much becomes a short row itself, and is topped up by the next donor.
    """
    height = mass * len(mass) / mass.sum()
    is_donor = height >= min(1, height.max())
    short, donors = np.flatnonzero(~is_donor), np.flatnonzero(is_donor)
    needed = np.append(0, np.cumsum(1 - height[short]))
    spare = np.cumsum(height[donors] - 1)
    alias = np.empty(len(mass), np.int32)
    alias[short] = donors.take(np.searchsorted(spare, needed[:-1], side="right"), mode="clip")
    alias[donors] = np.append(donors[1:], donors[-1])
    height[donors] = 1 - (needed.take(np.searchsorted(needed, spare), mode="clip") - spare)
    return height.astype(np.float32), alias
