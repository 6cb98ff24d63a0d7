import logging
import os
from collections.abc import Sequence
from typing import Annotated, Any

from w2v_cli.api import explain
from w2v_cli.cli.output import Format, emit, printable, resolve_format
from w2v_cli.cli.shared import DEFAULT_MODEL, CorpusPaths, ModelPath, OutputFormat
from w2v_cli.cli.wiring import calls
from w2v_cli.options import Option

log = logging.getLogger(__name__)


@calls(explain.explain_pairs)
def pairs(
    text: Annotated[str, Option("A sentence or two, in quotes.", positional=True, metavar="TEXT")],
    format: OutputFormat = None,
    **options: Any,
) -> None:
    """List a text's positive pairs (label 1) and their negatives (0).

    Example:
      w2v explain pairs "lemon a tablespoon of apricot jam a pinch" --word apricot --window 2
    """
    if os.path.isfile(text):  # noqa: PTH113  # Path.is_file raises on a long text
        log.warning("TEXT is the sentence itself, so this pairs the words of the file's name.")
    _show(explain.LabelledPair._fields, explain.explain_pairs(text, **options), format)


@calls(explain.explain_noise)
def noise(corpus: CorpusPaths = (), format: OutputFormat = None, **options: Any) -> None:
    """List how often each word is a negative, and how often subsampling keeps it.

    Examples:
      w2v explain noise corpus.txt
      w2v explain noise --counts counts.csv --noise-power 1
    """
    _show(explain.NoiseRow._fields, explain.explain_noise(corpus or None, **options), format)


@calls(explain.explain_step)
def step(
    word: Annotated[str, Option("The centre word.", positional=True)],
    context: Annotated[str, Option("A word in its window.", positional=True)],
    model: ModelPath = DEFAULT_MODEL,
    format: OutputFormat = None,
    **options: Any,
) -> None:
    """Take one step of gradient descent, on a copy of a trained model's vectors.

    Example:
      w2v explain step king crown --negatives cat,paris --lr 0.1
    """
    _show(explain.StepRow._fields, explain.explain_step(model, word, context, **options), format)


@calls(explain.explain_cosine)
def cosine(
    a: Annotated[str, Option("A word.", positional=True)],
    b: Annotated[str, Option("Another.", positional=True)],
    model: ModelPath = DEFAULT_MODEL,
    format: OutputFormat = None,
    **options: Any,
) -> None:
    """Work out the cosine of two words.

    Example:
      w2v explain cosine cat dog
    """
    _show(explain.Cosine._fields, explain.explain_cosine(model, a, b, **options), format)


def _show(columns: Sequence[str], rows: explain.Explained[Any], format: Format | None) -> None:
    emit(columns, rows, format)
    if resolve_format(format) == "table":
        print("", *map(printable, rows.formula), sep="\n")


SUBCOMMANDS = {"pairs": pairs, "noise": noise, "step": step, "cosine": cosine}
