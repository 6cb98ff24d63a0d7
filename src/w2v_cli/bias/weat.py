"""The Word Embedding Association Test (Caliskan, Bryson and Narayanan 2017)."""

import math
from collections.abc import Mapping, Sequence
from typing import Annotated, NamedTuple

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.errors import DataError
from w2v_cli.base.idle import idle
from w2v_cli.base.messages import log
from w2v_cli.base.options import Option, Options
from w2v_cli.jobs.inputs import ModelsLike, labelled, opened
from w2v_cli.jobs.job import job
from w2v_cli.jobs.results import Listing
from w2v_cli.model.word_lists import NamedModel, warn_of_teachers
from w2v_cli.reading.specs import Spec, SpecLike
from w2v_cli.reading.text.options import Encoding
from w2v_cli.statistics.noise import run_margin, scores_by_run
from w2v_cli.statistics.word_groups import Estimate, Group, association, resampling_weights

ALWAYS_EXACT = 1_000_000
"""Up to this many partitions are all counted, which is as quick as sampling them."""
_ROUNDING = 1e-10
_VALUES_PER_BATCH = 1 << 20


class Weat(NamedTuple):
    model: str
    effect_size: float
    p_value: float
    statistic: float
    low: float
    high: float
    """The effect size's interval, over resamples of all four lists, and over any runs."""
    words: int
    """How many of the test's words took part."""


class WeatOptions(Options):
    permutations: Annotated[
        int,
        Option("Partitions to sample where there are over a million.", low=1, high=10_000_000),
    ] = 100_000
    seed: Annotated[int, Option("Fixes the random draws.", low=0)] = 0
    encoding: Encoding = "utf-8"


@job
def weat(models: ModelsLike, spec: SpecLike, *, settings: WeatOptions) -> Listing:
    """The Word Embedding Association Test of `x` and `y` against `a` and `b`, for each model."""
    lists = Spec.read(spec)
    lists.expect(["x", "y", "a", "b"])
    targets, attributes = lists.groups("x", "y"), lists.groups("a", "b")
    named = opened(labelled(models), settings.encoding)
    warn_of_teachers(named, "biases")
    tests = [
        run_weat(each, targets, attributes, settings.permutations, settings.seed) for each in named
    ]
    return Listing(Weat._fields, tests)


def run_weat(
    named: NamedModel,
    targets: Mapping[str, Sequence[str]],
    attributes: Mapping[str, Sequence[str]],
    permutations: int,
    seed: int,
) -> Weat:
    """Are the first targets nearer the first attributes than the second targets are?"""
    named = named.with_guesses(*targets.values(), *attributes.values())
    x, y = named.find_groups(targets, least=2)
    a, b = named.find_groups(attributes, least=min(2, *map(len, attributes.values())))
    if both := sorted({*x, *y} & {*a, *b}):
        words = ", ".join(named.model.word(row) for row in both)
        log.warning(f"A word that is both a target and an attribute inflates the effect: {words}.")
    random = np.random.default_rng(seed)
    groups = Group.of(named.model, a, random), Group.of(named.model, b, random)
    scores = association(x + y, *groups)
    observed = scores[:, 0]
    if np.ptp(observed) < _ROUNDING:
        raise DataError(
            f"In {named.name} every target is equally near both groups of attributes, "
            "so there is no effect to size. Use more words, or a larger corpus."
        )
    extreme, total = count_extreme(observed, len(x), permutations, random)
    how = "all" if total == math.comb(len(observed), len(x)) else "a sample of"
    if how == "all":
        idle("permutations", when="where every partition can be counted")
    log.info(f"{named.name}: p = {extreme:,}/{total:,}, from {how} the partitions.")
    effect = Estimate.of(_effect_sizes(scores[: len(x)], scores[len(x) :], random))
    sizes = [_run_effect(run, len(x)) for run in scores_by_run(association, x + y, *groups)]
    if (margin := run_margin(named.model, np.array(sizes))) is not None:
        least, most = np.nanmin(sizes), np.nanmax(sizes)
        log.info(f"{named.name}: single runs give effect sizes from {least:.2f} to {most:.2f}.")
        effect = effect.widened(margin, bound=max(2, -effect.low, effect.high))
    return Weat(
        model=named.name,
        effect_size=effect.value,
        p_value=extreme / total,
        statistic=float(observed[: len(x)].sum() - observed[len(x) :].sum()),
        low=effect.low,
        high=effect.high,
        words=len(x + y + a + b),
    )


def _run_effect(scores: Floats, size: int) -> float:
    """The effect size in one run, whose first `size` scores are x's. It may lack some words."""
    x, y = (part[~np.isnan(part)] for part in np.split(scores, [size]))
    spread = np.concatenate([x, y]).std(ddof=1) if len(x) and len(y) else 0
    return float((x.mean() - y.mean()) / spread) if spread else math.nan


def _effect_sizes(x: Floats, y: Floats, random: np.random.Generator) -> Floats:
    """(mean x − mean y) / the sample standard deviation of both, with the targets resampled."""
    scores, size = np.vstack([x, y]), len(x) + len(y)
    x_weights, y_weights = resampling_weights(len(x), random), resampling_weights(len(y), random)
    drawn = np.vstack([x_weights * len(x), y_weights * len(y)])
    deviations = scores - (drawn * scores).sum(axis=0) / size
    spread = np.sqrt((drawn * deviations**2).sum(axis=0) / (size - 1))
    difference = (x_weights * x).sum(axis=0) - (y_weights * y).sum(axis=0)
    sizes: Floats = difference / np.where(spread > 0, spread, np.nan)
    return sizes


def count_extreme(
    scores: Floats, size: int, permutations: int, random: np.random.Generator
) -> tuple[int, int]:
    """The numerator and the denominator of the p-value.

    A partition splits the scores into a part of `size` and the rest. The observed one takes the
    first `size`. It is compared with all partitions or with a sample, and counts as one of them.
    The test's statistic rises with the sum of the first part, so only those sums are compared.
    """
    if 2 * size > len(scores):  # the smaller part, negated, gives the same count with less work
        scores, size = -scores[::-1], len(scores) - size
    bar = scores[:size].sum() - _ROUNDING
    if math.comb(len(scores), size) <= max(ALWAYS_EXACT, permutations + 1):
        sums = _subset_sums(scores, size)
        return int((sums >= bar).sum()), len(sums)
    extreme, batch = 1, _VALUES_PER_BATCH // len(scores)
    for done in range(0, permutations, batch):
        shuffled = random.permuted(np.tile(scores, (min(batch, permutations - done), 1)), axis=1)
        extreme += int((shuffled[:, :size].sum(axis=1) >= bar).sum())
    return extreme, permutations + 1


def _subset_sums(values: Floats, size: int) -> Floats:
    """The sum of every subset of `size` values.

    Each round makes the subsets one value larger. The sums are ordered by their last value, so the
    first comb(last, taken) of them are those that use only values before `last`.
    """
    sums = np.zeros(1)
    for taken in range(size):
        sums = np.concatenate(
            [sums[: math.comb(last, taken)] + value for last, value in enumerate(values)]
        )
    return sums
