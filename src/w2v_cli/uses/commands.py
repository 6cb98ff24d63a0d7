"""The commands `compare` and `senses`."""

from typing import Annotated

from w2v_cli.base.options import Option
from w2v_cli.cli.arguments import DEFAULT_MODEL, CorpusPaths, ModelPath, OutputFormat
from w2v_cli.cli.batch import reporting_failures
from w2v_cli.cli.output import emit
from w2v_cli.jobs.registry import command
from w2v_cli.uses.compare import compare
from w2v_cli.uses.senses import senses


@command(
    "compare", calls=compare, common="model word by bin metadata distinctive to passages test plot"
)
def run_compare(
    corpus: CorpusPaths,
    model: ModelPath = DEFAULT_MODEL,
    format: OutputFormat = None,
    **flags: object,
) -> None:
    """Compare how groups or periods use a word, with one model.

    Each use gets a vector from the words on either side, and a group is the mean of its uses.
    Neighbours are words that this corpus has at least five times. With --distinctive, they also
    stand near the group's uses, and `score` is a word's cosine with the group less its cosine with
    the others. Add --test for p-values that allow for their having been chosen.

    Scores and the `distance` of --test are corrected for the noise of small groups. The distance is
    on the scale of 1 − cosine, and about 0 where groups do not differ. A --by of over 12 numbers
    gets a slope, or else five quantiles. The manual's page of methods has the formulas.

    Examples:
      w2v compare speeches.csv --word freedom --by party --distinctive
      w2v compare speeches.csv --word freedom --by party --test --control year
      w2v compare speeches.csv --word war --by year --to peace --plot war.png
    """
    with reporting_failures() as on_error:
        emit(compare(model, corpus, on_error=on_error, **flags), format)


@command("senses", calls=senses, common="model k passages by bin metadata top plot format")
def run_senses(
    word: Annotated[
        str, Option("A word, a phrase, or a pattern with *.", positional=True, metavar="WORD")
    ],
    corpus: CorpusPaths,
    model: ModelPath = DEFAULT_MODEL,
    format: OutputFormat = None,
    **flags: object,
) -> None:
    """Sort a word's uses into its senses.

    Each use gets a vector from the twelve words on either side, and k-means sorts them. Without
    -k, up to 12 clusters are made, and the most alike are joined until those that are left differ
    clearly. A sense then has at least 4% of the uses, and there may be only one.

    Examples:
      w2v senses power speeches/
      w2v senses bank novels/ -k 2 --passages
      w2v senses power speeches.csv --by year --bin 20 --plot power.png
    """
    emit(senses(model, word, corpus, **flags), format)
