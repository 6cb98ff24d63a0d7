from pathlib import Path
from typing import Annotated

from w2v_cli.analysis.evaluation import EvalOptions, Score
from w2v_cli.api.evaluation import read_benchmarks, score_all
from w2v_cli.cli.output import emit
from w2v_cli.cli.shared import OutputFormat
from w2v_cli.formats.models import load_model
from w2v_cli.options import Option
from w2v_cli.text.options import Encoding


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
    encoding: Encoding = "utf-8",
    format: OutputFormat = None,
) -> None:
    """Score a model on benchmark files.

    Each score comes with how many items the model covers, and a 95% bootstrap interval from
    `low` to `high`. Several models are scored on the words that they share.

    Examples:
      w2v eval wordsim353.tsv questions-words.txt
      w2v eval my-pairs.csv -m model.npz -m ppmi.npz
    """
    files = read_benchmarks(benchmarks, encoding)
    models = {str(path): load_model(path, encoding) for path in model}
    emit(Score._fields, score_all(models, files, options), format)
