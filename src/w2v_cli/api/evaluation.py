"""`evaluate`: scores on benchmark files."""

import os
from typing import Unpack

from w2v_cli.analysis.evaluation import EvalOptions, Score, score_models
from w2v_cli.api.job import job
from w2v_cli.api.keywords import EvalKeywords
from w2v_cli.api.named import ModelsLike, opened, with_names
from w2v_cli.api.options import PathLike
from w2v_cli.datasets.benchmarks import read_benchmark
from w2v_cli.errors import OptionError
from w2v_cli.files.presets import BENCHMARKS, file_or_preset
from w2v_cli.options import path_of

__all__ = ["Score", "evaluate"]


@job("eval", EvalOptions, shell_keys="model benchmarks format")
def evaluate(
    models: ModelsLike, *benchmarks: PathLike, **options: Unpack[EvalKeywords]
) -> list[Score]:
    """Score a model, or several on the words that they share.

    The rows are named tuples with the columns of `w2v eval`.
    """
    settings = EvalOptions.pick(options)
    if not benchmarks or not all(isinstance(path, str | os.PathLike) for path in benchmarks):
        raise OptionError("Give benchmark files, as in: evaluate(model, 'a.csv', 'b.csv')")
    files = {
        path: read_benchmark(file_or_preset(path, BENCHMARKS), settings.encoding)
        for path in map(path_of, benchmarks)
    }
    names_differ = len({path.name for path in files}) == len(files)
    named = opened(with_names(models), settings.encoding)
    return [
        score
        for path, benchmark in files.items()
        for score in score_models(
            named, path.name if names_differ else str(path), benchmark, settings
        )
    ]
