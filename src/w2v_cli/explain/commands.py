"""Work through a training step or a cosine, in numbers.

Example:
  w2v explain cosine cat dog
"""

import os
from typing import Annotated

from w2v_cli.base.messages import log, printable
from w2v_cli.base.options import Option
from w2v_cli.cli.arguments import DEFAULT_MODEL, CorpusPaths, ModelPath, OutputFormat
from w2v_cli.cli.output import Format, emit, resolve_format
from w2v_cli.explain.formulas import (
    Explained,
    explain_cosine,
    explain_noise,
    explain_pairs,
    explain_step,
)
from w2v_cli.jobs.registry import command


@command("explain pairs", calls=explain_pairs, common="word window neg format")
def run_pairs(
    text: Annotated[str, Option("A sentence or two, in quotes.", positional=True, metavar="TEXT")],
    format: OutputFormat = None,
    **flags: object,
) -> None:
    """List a text's positive pairs (label 1) and their negatives (0).

    Example:
      w2v explain pairs "a tablespoon of apricot jam" --word apricot --window 2
    """
    if os.path.isfile(text):  # noqa: PTH113  # Path.is_file raises on a long text
        log.warning("TEXT is the sentence itself, so this pairs the words of the file's name.")
    _show(explain_pairs(text, **flags), format)


@command("explain noise", calls=explain_noise, common="counts noise-power sample top format")
def run_noise(corpus: CorpusPaths = (), format: OutputFormat = None, **flags: object) -> None:
    """List how often each word is a negative, and how often subsampling keeps it.

    Examples:
      w2v explain noise corpus.txt
      w2v explain noise --counts counts.csv --noise-power 1
    """
    _show(explain_noise(corpus or None, **flags), format)


@command("explain step", calls=explain_step, common="model negatives lr format")
def run_step(
    word: Annotated[str, Option("The centre word.", positional=True)],
    context: Annotated[str, Option("A word in its window.", positional=True)],
    model: ModelPath = DEFAULT_MODEL,
    format: OutputFormat = None,
    **flags: object,
) -> None:
    """Take one step of gradient descent, on a copy of a trained model's vectors.

    Example:
      w2v explain step king crown --negatives cat,paris --lr 0.1
    """
    _show(explain_step(model, word, context, **flags), format)


@command("explain cosine", calls=explain_cosine, common="model format")
def run_cosine(
    a: Annotated[str, Option("A word.", positional=True)],
    b: Annotated[str, Option("Another.", positional=True)],
    model: ModelPath = DEFAULT_MODEL,
    format: OutputFormat = None,
    **flags: object,
) -> None:
    """Work out the cosine of two words.

    Example:
      w2v explain cosine cat dog
    """
    _show(explain_cosine(model, a, b, **flags), format)


def _show(rows: Explained, format: Format | None) -> None:
    emit(rows, format)
    if resolve_format(format) == "table":
        print("", *map(printable, rows.formula), sep="\n")
