"""`evaluate`: scores on benchmark files."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from w2v_cli.analysis.evaluation import EvalOptions, Score, score_models
from w2v_cli.api.vectors import PathLike, WordVectors, model_of
from w2v_cli.errors import OptionError
from w2v_cli.formats.benchmarks import Benchmark, read_benchmark
from w2v_cli.model.model import Model
from w2v_cli.options import refuse_unknown


def evaluate(
    model: WordVectors | PathLike | Sequence[WordVectors | PathLike],
    *benchmarks: PathLike,
    encoding: str = "utf-8",
    **options: Any,
) -> list[Score]:
    """Score a model, or several on the words that they share. The options are `method` and `limit`.

    The rows are named tuples with the columns of `w2v eval`. A model given as a path is named
    by it, and any other by its place in the list, from "1".
    """
    refuse_unknown(options, EvalOptions)
    settings = EvalOptions.pick(options)
    given = [model] if isinstance(model, WordVectors | str | os.PathLike) else model
    if not given or not benchmarks:
        raise OptionError("Give a model and a benchmark file, as in: evaluate(model, 'pairs.csv')")
    files = read_benchmarks([Path(path) for path in benchmarks], encoding)
    models = {
        str(place if isinstance(one, WordVectors) else one): model_of(one)
        for place, one in enumerate(given, 1)
    }
    return list(score_all(models, files, settings))


def read_benchmarks(paths: Sequence[Path], encoding: str) -> dict[str, Benchmark]:
    """The benchmarks by their file names, or by their paths where two share a name."""
    names = [path.name for path in set(paths)]
    return {
        path.name if names.count(path.name) == 1 else str(path): read_benchmark(path, encoding)
        for path in paths
    }


def score_all(
    models: Mapping[str, Model], benchmarks: Mapping[str, Benchmark], options: EvalOptions
) -> Iterator[Score]:
    for name, benchmark in benchmarks.items():
        yield from score_models(models, name, benchmark, options)
