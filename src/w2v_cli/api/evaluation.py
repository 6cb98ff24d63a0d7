"""`evaluate`: scores on benchmark files."""

import os
from pathlib import Path
from typing import Any

from w2v_cli.analysis.evaluation import EvalOptions, Score, score_models
from w2v_cli.api.named import ModelsLike, named_models
from w2v_cli.api.vectors import PathLike
from w2v_cli.datasets.benchmarks import read_benchmark
from w2v_cli.errors import OptionError
from w2v_cli.options import refuse_unknown


def evaluate(models: ModelsLike, *benchmarks: PathLike, **options: Any) -> list[Score]:
    """Score a model, or several on the words that they share.

    The options are `method`, `limit` and `encoding`. The rows are named tuples with the columns
    of `w2v eval`.
    """
    refuse_unknown(options, EvalOptions)
    settings = EvalOptions.pick(options)
    if not benchmarks or not all(isinstance(path, str | os.PathLike) for path in benchmarks):
        raise OptionError("Give benchmark files, as in: evaluate(model, 'a.csv', 'b.csv')")
    files = {path: read_benchmark(path, settings.encoding) for path in map(Path, benchmarks)}
    names_differ = len({path.name for path in files}) == len(files)
    named = named_models(models, settings.encoding)
    return [
        score
        for path, benchmark in files.items()
        for score in score_models(
            named, path.name if names_differ else str(path), benchmark, settings
        )
    ]
