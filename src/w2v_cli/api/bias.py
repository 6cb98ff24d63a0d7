"""`weat`, `bias_score` and `debias`. A spec is a YAML file's path, or a dict with the same keys."""

import logging
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeAlias

from w2v_cli.analysis.bias_scores import BiasScores, score_bias
from w2v_cli.analysis.debias import hard_debias
from w2v_cli.analysis.weat import Weat, run_weat
from w2v_cli.api.named import ModelLike, ModelsLike, named_models
from w2v_cli.api.vectors import WordVectors
from w2v_cli.datasets.figures import read_figures
from w2v_cli.datasets.specs import Spec, SpecLike
from w2v_cli.errors import OptionError
from w2v_cli.options import Option, Options, refuse_unknown
from w2v_cli.plots.bias import plot_scores
from w2v_cli.plots.figure import check_plot_path
from w2v_cli.text.options import Encoding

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
class ScoreOptions(Options):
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
    plot: Annotated[
        Path | None, Option("Draw the result in a .png, .svg or .pdf file.", writes=True)
    ] = None
    seed: Seed = 0
    encoding: Encoding = "utf-8"


def weat(models: ModelsLike, spec: SpecLike, **options: Any) -> list[Weat]:
    """The Word Embedding Association Test of `x` and `y` against `a` and `b`, a row for each model.

    The options are `permutations`, `seed` and `encoding`.
    """
    refuse_unknown(options, WeatOptions)
    settings = WeatOptions.pick(options)
    lists = Spec.read(spec)
    lists.expect(["x", "y", "a", "b"])
    targets, attributes = lists.groups("x", "y"), lists.groups("a", "b")
    return [
        run_weat(named, targets, attributes, settings.permutations, settings.seed)
        for named in named_models(models, settings.encoding)
    ]


def bias_score(models: ModelsLike, spec: SpecLike, **options: Any) -> BiasScores:
    """How much nearer each of the spec's `words` is to the group `b` than to the group `a`.

    The result's `words` has a row for each word in each model, and its `models` the trend. The
    options are `against`, `column`, `where`, `plot`, `seed` and `encoding`.
    """
    refuse_unknown(options, ScoreOptions)
    settings = ScoreOptions.pick(options)
    if (settings.column or settings.where) and not settings.against:
        raise OptionError("--column and --where choose from a table, so add --against TABLE.csv.")
    if settings.plot:
        check_plot_path(settings.plot)
    lists = Spec.read(spec)
    lists.expect(["a", "b", "words"])
    groups, words = lists.groups("a", "b"), lists.words("words")
    figure_name, figures = (
        read_figures(settings.against, words, settings.column, settings.where, settings.encoding)
        if settings.against
        else (None, None)
    )
    named = named_models(models, settings.encoding)
    scores = score_bias(named, groups, words, figures, settings.seed)
    a, b = (", ".join(members[:3]) + "…" * (len(members) > 3) for members in groups.values())
    log.info(f"A negative score is nearer a ({a}), and a positive one nearer b ({b}).")
    if settings.plot:
        plot_scores(scores, (a, b), figure_name, settings.plot)
    return scores


def debias(model: ModelLike, spec: SpecLike, *, encoding: str = "utf-8") -> WordVectors:
    """A new model without the direction of the spec's `definitional` pairs.

    Its `info()` has `direct_bias_before` and `direct_bias_after`.
    """
    lists = Spec.read(spec)
    lists.expect(["definitional"], ["equalize", "keep", "words"])
    pairs = lists.pairs("definitional"), lists.pairs("equalize")
    keep, words = lists.words("keep"), lists.words("words")
    (named,) = named_models([model], encoding)
    return WordVectors(hard_debias(named, *pairs, keep, words))
