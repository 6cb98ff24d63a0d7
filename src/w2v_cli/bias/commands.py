"""Measure stereotypes in a model, or hide a direction.

Example:
  w2v bias weat flowers-insects
"""

from pathlib import Path
from typing import Annotated, TypeAlias

from w2v_cli.base.messages import log
from w2v_cli.base.options import Option
from w2v_cli.bias.debias import debias
from w2v_cli.bias.score import bias_score
from w2v_cli.bias.weat import weat
from w2v_cli.cli.arguments import DEFAULT_MODEL, ModelPath, ModelPaths, Output, OutputFormat
from w2v_cli.cli.output import emit
from w2v_cli.jobs.registry import command
from w2v_cli.jobs.results import Listing, Row

SpecPath: TypeAlias = Annotated[
    Path, Option("A YAML file of word lists, or a preset's name.", positional=True, metavar="SPEC")
]


@command("bias weat", calls=weat, common="model permutations format")
def run_weat(
    spec: SpecPath,
    model: ModelPaths = (DEFAULT_MODEL,),
    format: OutputFormat = None,
    **flags: object,
) -> None:
    """Test whether the words x lean to a, and the words y to b.

    This is the Word Embedding Association Test. The spec has the keys x and y (targets) and a and
    b (attributes). The p-value is one-sided. `low` and `high` are the effect size's 95% interval.

    A target's association is its mean cosine with a less that with b. The effect size is the mean
    association of x less that of y, over the sample standard deviation of both. `statistic` uses
    sums in place of means, so with unequal lists its sign can differ. The p-value is that of the
    mean vectors, also for a model of several runs.

    Example:
      w2v bias weat flowers-insects -m model.npz
    """
    emit(weat(model, spec, **flags), format)


@command("bias score", calls=bias_score, common="model against column summary plot format")
def run_score(
    spec: SpecPath,
    model: ModelPaths = (DEFAULT_MODEL,),
    summary: Annotated[
        bool, Option("Print a row for each model: its mean score, and any correlation.")
    ] = False,
    format: OutputFormat = None,
    **flags: object,
) -> None:
    """Score words by which of two groups they are nearer to.

    The spec has the keys a and b (the groups) and words. A score is the distance to a's mean
    vector less the distance to b's: negative nearer a, and positive nearer b. Several models from
    `train --runs` add each score's `change` from the first model, and its `p_value`.

    --against takes the words from whichever column holds most of them. The correlation's interval
    resamples only the scored words.

    Examples:
      w2v bias score occupations
      w2v bias score occupations -m 1900.npz -m 2000.npz --plot trend.png
      w2v bias score occupations --against census.csv --column women
    """
    scores = bias_score(model, spec, **flags)
    emit(scores.models if summary else scores.words, format)
    for row in [] if summary else scores.models:
        log.info(_describe(row))


def _describe(row: Row) -> str:
    text = (
        f"{row.model}: the mean score of {row.words:,} words is {row.mean:.4f} "
        f"(95% interval {row.low:.4f} to {row.high:.4f})."
    )
    if "compared" in row._fields:
        text += (
            f" Against {row.compared:,} figures, Pearson's r is {row.pearson:.4f} "
            f"({row.pearson_low:.2f} to {row.pearson_high:.2f}) and Spearman's {row.spearman:.2f}."
        )
    return text


@command("bias debias", calls=debias, common="model output format")
def run_debias(
    spec: SpecPath,
    output: Output,
    model: ModelPath = DEFAULT_MODEL,
    format: OutputFormat = None,
    **flags: object,
) -> None:
    """Write a copy of a model with one direction, such as she − he, taken out.

    The spec has the keys definitional and equalize (lists of pairs), keep (words to leave alone)
    and words (those to measure). This hides a direction. It does not remove bias.

    Pairs that share a word, such as his/her and him/her, are equalised together. The new model has
    vectors of length 1, and no output vectors or single runs, which would still hold the direction.

    Example:
      w2v bias debias debias-gender -m model.npz -o debiased.npz
    """
    debiased = debias(model, spec, output=output, **flags)
    columns = ("direct_bias_before", "direct_bias_after")
    emit(Listing(columns, [[debiased.info()[column] for column in columns]]), format)
