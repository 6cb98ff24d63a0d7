"""Options that follow the corpus. docs/training.md gives the main rules."""

import math
from dataclasses import fields, replace
from typing import Any, NamedTuple

from w2v_cli.base.arrays import Ints
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.idle import idle
from w2v_cli.base.jit import numba_works
from w2v_cli.base.messages import flag, log
from w2v_cli.training.objectives.base import Objective
from w2v_cli.training.objectives.choosing import objective_of
from w2v_cli.training.options import DEFAULT_DIM, EngineName, Recipe, TrainOptions
from w2v_cli.training.sampling import kept_shares
from w2v_cli.training.step_sizes import has_step_sizes
from w2v_cli.training.weights import SLICE_STRIDE

# About a tenth of a second of work at the usual settings, so that Ctrl-C is answered soon.
_LONGEST_ROUND: dict[EngineName, int] = {"numba": 2**20, "numpy": 2**17, "reference": 2**10}
_MOST_CROWDING = 0.5
"""The commonest word's share of the text, as a multiple of an average shard's share."""


class _Size(NamedTuple):
    from_tokens: int
    min_count: int
    sized: tuple[int, float]
    """The epochs and the rate, where each word has a step size of its own."""
    plain: tuple[int, float]


_SIZES = (
    _Size(0, min_count=1, sized=(50, 0.025), plain=(50, 0.05)),
    _Size(10_000, min_count=2, sized=(20, 0.025), plain=(20, 0.05)),
    _Size(100_000, min_count=5, sized=(16, 0.025), plain=(16, 0.05)),
    _Size(500_000, min_count=5, sized=(12, 0.02), plain=(12, 0.04)),
    _Size(10_000_000, min_count=5, sized=(8, 0.03), plain=(12, 0.04)),
    _Size(50_000_000, min_count=5, sized=(6, 0.03), plain=(8, 0.04)),
    _Size(200_000_000, min_count=5, sized=(5, 0.025), plain=(5, 0.025)),
)


def default_min_count(tokens: int) -> int:
    return _size(tokens).min_count


def taught_min_count(tokens: int) -> int:
    """A teacher knows words that the corpus has too seldom to learn."""
    return 1 if tokens < 500_000 else 2 if tokens < 20_000_000 else 5


def _size(tokens: int) -> _Size:
    return max(size for size in _SIZES if size.from_tokens <= tokens)


def default_sample(words: int) -> float:
    """Never so low that it thins a word of average frequency, as it would a small vocabulary's."""
    return float(f"{max(1e-4, 1 / words):.1g}")


def resolve(options: TrainOptions, counts: Ints, of_items: bool = False) -> Recipe:
    """Fill in what the user left out, from the words' counts alone."""
    tokens, objective = int(counts.sum()), objective_of(options)
    cause = flag.loss("softmax") if options.loss == "softmax" else flag.arch(options.arch)
    idle(*objective.unused_options, when=f"with {cause}")
    engine = usable_engine(
        objective.fastest_engine if options.engine == "numba" else options.engine
    )
    dim, window = options.dim or DEFAULT_DIM, options.window or objective.default_window
    # Where one item fills much of a log, so many negatives would make its steps overshoot.
    neg = options.neg or (15 if of_items and counts.max() < tokens / 50 else 5)
    options = replace(options, window=window, neg=neg)
    epochs, usual_lr = _size(tokens).sized if has_step_sizes(options) else _size(tokens).plain
    lr = options.lr or max(usual_lr * objective.lr_factor(tokens), options.min_lr or 0)
    if options.min_lr is not None and options.min_lr > lr:
        raise OptionError(f"{flag.min_lr(options.min_lr)} is above {flag.lr(lr)}. Lower it.")
    # A popular item is no stop word: it is what people want next.
    usual_sample = 0 if of_items else default_sample(len(counts))
    sample = usual_sample if options.sample is None else options.sample
    sample = 0 if "sample" in objective.unused_options else sample
    if not sample:
        idle("sample_rule", when=f"with {flag.sample(0)}")
    width = window / 5 * (2 if options.fixed_window else 1)
    work = dim / 100 * objective.token_cost(len(counts), neg) * width
    round_size = options.round_size or _round_size(tokens, engine, width, work)
    top_share = float(kept_shares(counts, sample, options.sample_rule).max())
    shards = options.shards or _shards(len(counts), top_share, round_size * window / 2, objective)
    shards = _possible_shards(shards, len(counts), dim, engine, objective)
    if options.shards not in (None, shards):
        cause = "A shard needs two words, and holds at most 16 GB"
        cause = cause if engine == "numba" else "Only Numba's engine has shards"
        cause = cause if objective.most_shards > 1 else "CBOW and the softmax have no shards"
        log.warning(f"{cause}, so {flag.shards} is {shards}.")
    center = objective.gains_by_centring(tokens) if options.center is None else options.center
    given = {field.name: getattr(options, field.name) for field in fields(Recipe)}
    chosen: dict[str, Any] = {
        "engine": engine,
        "plain": options.plain or engine == "reference",
        "dim": dim,
        "center": center,
        "epochs": options.epochs or epochs * objective.epoch_factor,
        "x_max": options.x_max or (10.0 if tokens < 100_000_000 else 100.0),
        "lr": lr,
        "min_lr": float(f"{lr / 250:.6g}") if options.min_lr is None else options.min_lr,
        "sample": sample,
        "round_size": round_size,
        "shards": shards,
    }
    return Recipe(**(given | chosen))


def usable_engine(engine: EngineName) -> EngineName:
    if engine == "numba" and not numba_works():
        log.warning("Numba cannot be imported, so the slower NumPy engine will train.")
        return "numpy"
    return engine


def _round_size(tokens: int, engine: EngineName, width: float, work: float) -> int:
    """At least 16 rounds an epoch; and shorter ones where a token costs much time or memory."""
    longest = _LONGEST_ROUND[engine] / max(1, width / 2, work / 5)
    return _power_of_two(max(64, min(tokens / 16, longest)))


def _shards(words: int, top_share: float, pairs: float, objective: Objective) -> int:
    """As many as leave each shard a fair sample of the vocabulary, and each block enough pairs."""
    uncrowded = _MOST_CROWDING / top_share if objective.minds_crowding else math.inf
    limits = (objective.most_shards, words / 256, uncrowded, math.sqrt(pairs / 1000))
    return _power_of_two(max(1, min(limits)))


def _possible_shards(
    wanted: int, words: int, dim: int, engine: EngineName, objective: Objective
) -> int:
    if engine != "numba":
        return 1
    if objective.most_shards == 1:
        if words * SLICE_STRIDE >= 2**32:
            raise DataError(f"CBOW takes at most 67 million words. Give a {flag.max_vocab}.")
        return 1
    fewest = (
        1 + words * objective.row_length(dim, engine) // 2**32
    )  # a row's start must fit in 32 bits
    return max(fewest, min(wanted, words // 2))


def uncrowded_shards(counts: Ints, recipe: Recipe) -> int:
    """The recipe's shards, or fewer if the commonest word would fill much of its own.

    Such a word is the context or a negative of most pairs that meet its shard. Their steps are
    added to its vector many at a time, and may overshoot.
    """
    most = _MOST_CROWDING / kept_shares(counts, recipe.sample, recipe.sample_rule).max()
    is_fine = recipe.shards <= most or not objective_of(recipe).minds_crowding
    return recipe.shards if is_fine else _power_of_two(max(1, most))


def _power_of_two(number: float) -> int:
    return 1 << int(math.log2(number))
