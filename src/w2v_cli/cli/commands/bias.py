from pathlib import Path
from typing import Annotated, Any, TypeAlias

from w2v_cli.api import bias
from w2v_cli.api.bias import ModelScore, Weat, WordScore
from w2v_cli.cli import console
from w2v_cli.cli.output import emit
from w2v_cli.cli.shared import DEFAULT_MODEL, ModelPath, ModelPaths, Output, OutputFormat
from w2v_cli.cli.wiring import calls
from w2v_cli.options import Option

SpecPath: TypeAlias = Annotated[
    Path, Option("A YAML file of word lists, or a preset's name.", positional=True, metavar="SPEC")
]


@calls(bias.weat)
def weat(
    spec: SpecPath,
    model: ModelPaths = (DEFAULT_MODEL,),
    format: OutputFormat = None,
    **options: Any,
) -> None:
    """Test whether the words x lean to a, and the words y to b.

    This is the Word Embedding Association Test. The spec has the keys x and y (targets) and a and
    b (attributes). The p-value is one-sided. `low` and `high` are the effect size's 95% interval.

    Example:
      w2v bias weat flowers-insects -m model.npz
    """
    emit(Weat._fields, bias.weat(model, spec, **options), format)


@calls(bias.bias_score)
def score(
    spec: SpecPath,
    model: ModelPaths = (DEFAULT_MODEL,),
    summary: Annotated[
        bool, Option("Print a row for each model: its mean score, and any correlation.")
    ] = False,
    format: OutputFormat = None,
    **options: Any,
) -> None:
    """Score words by which of two groups they are nearer to.

    The spec has the keys a and b (the groups) and words. A score is the distance to a's mean
    vector less the distance to b's: negative nearer a, and positive nearer b. Several models from
    `train --runs` add each score's `change` from the first model, and its `p_value`.

    Examples:
      w2v bias score occupations
      w2v bias score occupations -m 1900.npz -m 2000.npz --plot trend.png
      w2v bias score occupations --against census.csv --column women
    """
    scores = bias.bias_score(model, spec, **options)
    columns = (ModelScore if summary else WordScore)._fields[: None if options["against"] else 5]
    rows = scores.models if summary else scores.words
    if hasattr(rows[0], "p_value"):
        columns += ("change", "p_value")
    emit(columns, ([getattr(row, name) for name in columns] for row in rows), format)
    for row in [] if summary else scores.models:
        console.note(_describe(row))


def _describe(row: ModelScore) -> str:
    text = (
        f"{row.model}: the mean score of {row.words:,} words is {row.mean:.4f} "
        f"(95% interval {row.low:.4f} to {row.high:.4f})."
    )
    if row.compared:
        text += (
            f" Against {row.compared:,} figures, Pearson's r is {row.pearson:.4f} "
            f"({row.pearson_low:.2f} to {row.pearson_high:.2f}) and Spearman's {row.spearman:.2f}."
        )
    return text


@calls(bias.debias)
def debias(
    spec: SpecPath,
    output: Output,
    model: ModelPath = DEFAULT_MODEL,
    format: OutputFormat = None,
    **options: Any,
) -> None:
    """Write a copy of a model with one direction, such as she − he, taken out.

    The spec has the keys definitional and equalize (lists of pairs), keep (words to leave alone)
    and words (those to measure). This hides a direction. It does not remove bias.

    Example:
      w2v bias debias debias-gender -m model.npz -o debiased.npz
    """
    debiased = bias.debias(model, spec, output=output, **options)
    columns = ("direct_bias_before", "direct_bias_after")
    emit(columns, [[debiased.info()[column] for column in columns]], format)


SUBCOMMANDS = {"weat": weat, "score": score, "debias": debias}
