"""The command `drift`."""

from pathlib import Path
from typing import Annotated

from w2v_cli.base.idle import idle
from w2v_cli.base.options import Option
from w2v_cli.change.drift import Followed, drift, trajectory
from w2v_cli.cli.arguments import OutputFormat
from w2v_cli.cli.batch import reporting_failures
from w2v_cli.cli.output import emit
from w2v_cli.jobs.registry import command


@command("drift", calls=drift, common="word toward measure min-count top plot format")
def run_drift(
    models: Annotated[
        list[Path],
        Option("Of groups, or of periods in order.", positional=True, metavar="MODELS..."),
    ],
    word: Followed = (),
    toward: Annotated[
        Path | None,
        Option("Place each --word on the axis between two lists of words.", metavar="SPEC"),
    ] = None,
    format: OutputFormat = None,
    **flags: object,
) -> None:
    """Find the words whose meaning changes between models.

    Two models of the same language differ too. If all come from `train --runs`, the column
    `p_value` says how often chance alone gives such a word so large a change.

    The measure procrustes rotates the old vectors onto the new, and takes each word's cosine
    distance. The measure neighbors compares the word's cosines with its 25 nearest neighbours in
    either model, among the 10,000 most frequent words. Its values are much smaller, so do not
    compare the two. With three models or more, `steps` is the change from each to the next.

    Examples:
      w2v drift 1900.npz 2000.npz
      w2v drift whigs.npz tories.npz --word liberty --word crown
      w2v drift 1900.npz 1950.npz 2000.npz --word broadcast --plot broadcast.png
      w2v drift 1900.npz 2000.npz --word awful --toward sentiment
    """
    if word or toward:
        idle("top", when="when words are followed")
        flags.pop("top", None)
        with reporting_failures() as on_error:
            if stages := trajectory(models, word, toward=toward, on_error=on_error, **flags):
                emit(stages, format)
    else:
        emit(drift(models, **flags), format)
