from pathlib import Path
from typing import Annotated, Any

from w2v_cli.api.evaluation import Score, evaluate
from w2v_cli.cli.output import emit
from w2v_cli.cli.shared import DEFAULT_MODEL, ModelPaths, OutputFormat
from w2v_cli.cli.wiring import calls
from w2v_cli.options import Option


@calls(evaluate)
def run(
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
    **options: Any,
) -> None:
    """Score a model on benchmark files.

    Each score comes with how many items the model covers, and a 95% interval from `low` to
    `high`: Wilson's for an accuracy, and a bootstrap for a correlation. Several models are scored
    on the words that they share.

    Examples:
      w2v eval wordsim353.tsv questions-words.txt
      w2v eval my-pairs.csv -m model.npz -m ppmi.npz
      w2v eval --next-item log.csv --group-by session --order-by time
    """
    scores = evaluate(model, *benchmarks, **options)
    if any(score.guessed for score in scores):
        rows = [(*score, score.guessed if score.section == "all" else None) for score in scores]
        emit((*Score._fields, "guessed"), rows, format)
    else:
        emit(Score._fields, scores, format)
