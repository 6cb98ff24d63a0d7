"""`weat`, `bias_score` and `debias`. A spec is a YAML file, a preset's name, or a dict."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeAlias, Unpack

from w2v_cli.analysis.bias_scores import BiasScores, ModelScore, WordScore, score_bias
from w2v_cli.analysis.debias import hard_debias
from w2v_cli.analysis.weat import Weat, run_weat
from w2v_cli.api.job import check_outputs, job
from w2v_cli.api.keywords import DebiasKeywords, ScoreKeywords, WeatKeywords
from w2v_cli.api.named import ModelsLike, opened, with_names
from w2v_cli.api.options import Plotting, Reading, Saving
from w2v_cli.api.vectors import ModelLike, WordVectors
from w2v_cli.datasets.figures import read_figures
from w2v_cli.datasets.specs import Spec, SpecLike
from w2v_cli.errors import OptionError
from w2v_cli.formats.models import save_model
from w2v_cli.options import Option, Options
from w2v_cli.plots.bias import plot_scores
from w2v_cli.text.options import Encoding

__all__ = ["ModelScore", "Weat", "WordScore", "bias_score", "debias", "weat"]
log = logging.getLogger(__name__)

Seed: TypeAlias = Annotated[int, Option("Fixes the random draws.", low=0)]


@dataclass(frozen=True, kw_only=True)
class WeatOptions(Options):
    permutations: Annotated[
        int,
        Option("Partitions to sample where there are over a million.", low=1, high=10_000_000),
    ] = 100_000
    seed: Seed = 0
    encoding: Encoding = "utf-8"


@dataclass(frozen=True, kw_only=True)
class ScoreOptions(Plotting):
    against: Annotated[
        Path | None,
        Option("Correlate the scores with a table of words and figures.", metavar="TABLE.csv"),
    ] = None
    column: Annotated[
        str | None,
        Option("The table's column of figures, if it has several.", metavar="NAME"),
    ] = None
    where: Annotated[
        tuple[str, ...],
        Option("Use only these rows of the table. May repeat.", metavar="COL=VALUE"),
    ] = ()
    seed: Seed = 0
    encoding: Encoding = "utf-8"


@job("bias", WeatOptions, shell_keys="model spec format")
def weat(models: ModelsLike, spec: SpecLike, **options: Unpack[WeatKeywords]) -> list[Weat]:
    """The Word Embedding Association Test of `x` and `y` against `a` and `b`, for each model."""
    settings = WeatOptions.pick(options)
    lists = Spec.read(spec)
    lists.expect(["x", "y", "a", "b"])
    targets, attributes = lists.groups("x", "y"), lists.groups("a", "b")
    return [
        run_weat(named, targets, attributes, settings.permutations, settings.seed)
        for named in opened(with_names(models), settings.encoding)
    ]


@job("bias", ScoreOptions, shell_keys="summary")
def bias_score(models: ModelsLike, spec: SpecLike, **options: Unpack[ScoreKeywords]) -> BiasScores:
    """How much nearer each of the spec's `words` is to the group `b` than to the group `a`.

    The result's `words` has a row for each word in each model, and its `models` the trend.
    """
    settings = ScoreOptions.pick(options)
    if (settings.column or settings.where) and not settings.against:
        raise OptionError("--column and --where choose from a table, so add --against TABLE.csv.")
    given = with_names(models)
    check_outputs([[model for _, model in given], spec, settings], plot=settings.plot)
    lists = Spec.read(spec)
    lists.expect(["a", "b", "words"])
    groups, words = lists.groups("a", "b"), lists.words("words")
    figure_name, figures = (
        read_figures(settings.against, words, settings.column, settings.where, settings.encoding)
        if settings.against
        else (None, None)
    )
    named = opened(given, settings.encoding)
    scores = score_bias(named, groups, words, figures, settings.seed)
    a, b = (", ".join(members[:3]) + "…" * (len(members) > 3) for members in groups.values())
    log.info(f"A negative score is nearer a ({a}), and a positive one nearer b ({b}).")
    if settings.picture:
        plot_scores(scores, (a, b), figure_name, settings.picture)
    return scores


@job("bias", Saving, Reading, shell_keys="")
def debias(
    model: ModelLike, spec: SpecLike, *, encoding: str = "utf-8", **options: Unpack[DebiasKeywords]
) -> WordVectors:
    """A new model without the direction of the spec's `definitional` pairs.

    Its `info()` has `direct_bias_before` and `direct_bias_after`.
    """
    output = Saving.pick(options).output
    check_outputs([model, spec], model=output)
    lists = Spec.read(spec)
    lists.expect(["definitional"], ["equalize", "keep", "words"])
    pairs = lists.pairs("definitional"), lists.pairs("equalize")
    keep, words = lists.words("keep"), lists.words("words")
    (named,) = opened(with_names([model]), encoding)
    named.model.verify()
    debiased = hard_debias(named, *pairs, keep, words)
    if output:
        save_model(debiased, output)
        log.info(f"Wrote {output}. One direction is hidden; the bias in the others remains.")
    return WordVectors(debiased)
