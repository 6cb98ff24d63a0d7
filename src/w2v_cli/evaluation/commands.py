"""The command `eval`."""

from pathlib import Path
from typing import Annotated

from w2v_cli.base.options import Option
from w2v_cli.cli.arguments import DEFAULT_MODEL, ModelPaths, OutputFormat
from w2v_cli.cli.output import emit
from w2v_cli.evaluation.evaluate import evaluate
from w2v_cli.jobs.registry import command


@command("eval", calls=evaluate, common="model method limit next-item format")
def run_eval(
    benchmarks: Annotated[
        list[Path],
        Option(
            "Rated words or sentences, analogies, synonyms, categories, misspellings or SCWS.",
            positional=True,
            metavar="FILE...",
        ),
    ],
    model: ModelPaths = (DEFAULT_MODEL,),
    format: OutputFormat = None,
    **flags: object,
) -> None:
    """Evaluate a model on analogies and rated pairs.

    Each score comes with how many items the model covers, and a 95% interval from `low` to
    `high`: Wilson's for an accuracy, and a bootstrap for a correlation. Several models are scored
    on the words that they share.

    A table of analogies may name its sections in a column headed category. Sections whose names
    start with gram add up to `syntactic`, and the others to `semantic`. A model with subwords
    guesses unseen words, but for analogies only with `--limit all`. --next-item ranks by cosine for
    a model that `similar --next` refuses.

    Examples:
      w2v eval wordsim353.tsv questions-words.txt
      w2v eval my-pairs.csv -m model.npz -m ppmi.npz
      w2v eval --next-item log.csv --group-by session --order-by time
    """
    emit(evaluate(model, *benchmarks, **flags), format)
