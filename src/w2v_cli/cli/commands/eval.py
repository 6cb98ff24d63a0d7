from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from w2v_cli.analysis.evaluation import EvalOptions, Score
from w2v_cli.api.evaluation import evaluate
from w2v_cli.cli.output import emit
from w2v_cli.cli.shared import OutputFormat
from w2v_cli.options import Option


def run(
    options: EvalOptions,
    benchmarks: Annotated[
        list[Path],
        Option(
            "Rated pairs, analogies, synonym questions or SCWS.", positional=True, metavar="FILE..."
        ),
    ],
    model: Annotated[
        tuple[Path, ...],
        Option("A model or a vector file. Repeat it to compare.", short="-m", env="W2V_MODEL"),
    ] = (Path("model.npz"),),
    format: OutputFormat = None,
) -> None:
    """Score a model on benchmark files.

    Each score comes with how many items the model covers, and a 95% bootstrap interval from
    `low` to `high`. Several models are scored on the words that they share.

    Examples:
      w2v eval wordsim353.tsv questions-words.txt
      w2v eval my-pairs.csv -m model.npz -m ppmi.npz
    """
    emit(Score._fields, evaluate(model, *benchmarks, **asdict(options)), format)
