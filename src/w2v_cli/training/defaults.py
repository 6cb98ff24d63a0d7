"""Options that follow the corpus. docs/training.md gives the rules and their evidence."""

import logging
import math
from dataclasses import fields

from w2v_cli.arrays import Ints
from w2v_cli.errors import OptionError
from w2v_cli.jit import numba_works
from w2v_cli.training.options import DEFAULT_DIM, EngineName, Recipe, TrainOptions
from w2v_cli.training.sampling import kept_shares

log = logging.getLogger(__name__)

# About a tenth of a second of work at the usual settings, so that Ctrl-C is answered soon.
_LONGEST_ROUND: dict[EngineName, int] = {"numba": 2**20, "numpy": 2**17, "reference": 2**10}


def default_min_count(tokens: int) -> int:
    return 1 if tokens < 10_000 else 2 if tokens < 100_000 else 5


def default_epochs(tokens: int) -> int:
    return 20


def default_sample(tokens: int) -> float:
    return 0.0 if tokens < 10_000 else 1e-4


def default_lr(tokens: int, options: TrainOptions) -> float:
    return 0.025


def resolve(options: TrainOptions, counts: Ints) -> Recipe:
    """Fill in what the user left out, from the words' counts alone."""
    tokens = int(counts.sum())
    engine = usable_engine(options.engine)
    dim = options.dim or DEFAULT_DIM
    lr = options.lr or max(default_lr(tokens, options), options.min_lr or 0)
    if options.min_lr is not None and options.min_lr > lr:
        raise OptionError(f"--min-lr {options.min_lr:g} is above --lr {lr:g}. Lower it.")
    sample = default_sample(tokens) if options.sample is None else options.sample
    round_size = options.round_size or _round_size(tokens, dim, engine, options)
    top_share = float(kept_shares(counts, sample, options.sample_rule).max())
    shards = options.shards or _shards(len(counts), top_share, round_size, options)
    given = {field.name: getattr(options, field.name) for field in fields(Recipe)}
    chosen = {
        "engine": engine,
        "dim": dim,
        "epochs": options.epochs or default_epochs(tokens),
        "lr": lr,
        "min_lr": float(f"{lr / 250:.6g}") if options.min_lr is None else options.min_lr,
        "sample": sample,
        "round_size": round_size,
        "shards": min(shards, max(1, len(counts) // 2)) if engine == "numba" else 1,
    }
    return Recipe(**(given | chosen))


def usable_engine(engine: EngineName) -> EngineName:
    if engine == "numba" and not numba_works():
        log.warning("Numba cannot be imported, so the slower NumPy engine will train.")
        return "numpy"
    return engine


def _round_size(tokens: int, dim: int, engine: EngineName, options: TrainOptions) -> int:
    """At least 16 rounds an epoch; and shorter ones where a token costs much time or memory."""
    width = options.window / 5 * (2 if options.fixed_window else 1)
    work = dim / 100 * math.ceil(options.neg / 5) * width
    longest = _LONGEST_ROUND[engine] / max(1, width / 2, work / 5)
    return _power_of_two(max(64, min(tokens / 16, longest)))


def _shards(words: int, top_share: float, round_size: int, options: TrainOptions) -> int:
    """As many as leave each shard a fair sample of the vocabulary, and each block enough pairs."""
    most = 16 if options.arch == "cbow" else 64
    pairs = round_size * options.window / 2
    return _power_of_two(max(1, min(most, words / 256, 0.5 / top_share, math.sqrt(pairs / 1000))))


def _power_of_two(number: float) -> int:
    return 1 << int(math.log2(number))
