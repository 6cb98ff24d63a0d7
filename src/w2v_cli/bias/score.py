"""`bias_score`: which of two groups each word is nearer to."""

from pathlib import Path
from typing import Annotated

from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import flag, log
from w2v_cli.base.options import Option
from w2v_cli.bias.outside_figures import read_figures
from w2v_cli.bias.plot import plot_scores
from w2v_cli.bias.scores import BiasScores, score_bias
from w2v_cli.jobs.inputs import ModelsLike, labelled, opened
from w2v_cli.jobs.job import check_outputs, job
from w2v_cli.jobs.options import Plotting
from w2v_cli.model.word_lists import warn_of_teachers
from w2v_cli.reading.specs import Spec, SpecLike
from w2v_cli.reading.text.options import Encoding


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
    seed: Annotated[int, Option("Fixes the random draws.", low=0)] = 0
    encoding: Encoding = "utf-8"


@job
def bias_score(models: ModelsLike, spec: SpecLike, *, settings: ScoreOptions) -> BiasScores:
    """How much nearer each of the spec's `words` is to the group `b` than to the group `a`.

    The result's `words` has a row for each word in each model, and its `models` the trend.
    """
    if (settings.column or settings.where) and not settings.against:
        raise OptionError(
            f"{flag.column} and {flag.where} choose from a table, so add {flag.against}."
        )
    given = labelled(models)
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
    warn_of_teachers(named, "biases")
    scores = score_bias(named, groups, words, figures, settings.seed)
    a, b = (", ".join(members[:3]) + ("…" if members[3:] else "") for members in groups.values())
    log.info(f"A negative score is nearer a ({a}), and a positive one nearer b ({b}).")
    if settings.picture:
        plot_scores(scores, (a, b), figure_name, settings.picture)
    return scores
