"""What the compiled engine looks up during a run, on one machine or on a cluster."""

from typing import NamedTuple

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.training.noise import Noise, sharded_noise
from w2v_cli.training.options import Recipe
from w2v_cli.training.sampling import Sampler
from w2v_cli.training.step_sizes import step_sizes
from w2v_cli.training.weights import Weights


class Tables(NamedTuple):
    sampler: Sampler
    noise: Noise
    sizes: Floats
    """A row's step size, at each of its cache lines, which spares a division.

    All shards share it, so it stays in the cache. The words in one row are neighbours in rank.
    """
    unit: float
    neg: int
    dim: int

    @classmethod
    def of(cls, weights: Weights, counts: Ints, recipe: Recipe) -> "Tables":
        sizes = weights.by_line(step_sizes(counts, recipe))
        noise = sharded_noise(counts, recipe, float(sizes[0]))
        return cls(Sampler.of(counts, recipe), noise, sizes, weights.unit, recipe.neg, recipe.dim)
