"""Each word's own step size: a common word takes many small steps, and a rare one few large ones.

Training is limited by the noise of its steps, so this gives the same scores from fewer pairs.
"""

import numpy as np

from w2v_cli.base.arrays import Floats, Ints
from w2v_cli.model.subsampling import keep_probabilities
from w2v_cli.training.noise import exact_power
from w2v_cli.training.options import Recipe, TrainOptions

_USUAL_COUNT, _POWER, _SMALLEST_SIZE, LARGEST_SIZE = 1000, 0.3, 0.1, 2


def has_step_sizes(chosen: TrainOptions | Recipe) -> bool:
    """They did not help CBOW."""
    is_plain = chosen.plain or chosen.engine == "reference"
    return not is_plain and (chosen.arch, chosen.loss) == ("skipgram", "negative")


def step_sizes(counts: Ints, recipe: Recipe) -> Floats:
    """What the learning rate is multiplied by, for both of a word's vectors."""
    if not has_step_sizes(recipe):
        return np.ones(len(counts), np.float32)
    kept = counts * keep_probabilities(counts, recipe.sample, recipe.sample_rule)
    sizes = exact_power(_USUAL_COUNT / kept, _POWER)
    return sizes.clip(_SMALLEST_SIZE, LARGEST_SIZE).astype(np.float32)
