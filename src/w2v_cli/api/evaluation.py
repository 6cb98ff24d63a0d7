"""`evaluate`: scores on benchmark files."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Unpack

from w2v_cli.analysis.evaluation import EvalOptions, Score, score_models
from w2v_cli.analysis.next_item import score_next_item
from w2v_cli.analysis.word_lists import NamedModel
from w2v_cli.api.job import job
from w2v_cli.api.keywords import EvalKeywords
from w2v_cli.api.named import ModelsLike, opened, with_names
from w2v_cli.api.options import PathLike
from w2v_cli.corpus.reading import read_corpus
from w2v_cli.datasets.benchmarks import read_benchmark
from w2v_cli.errors import OptionError
from w2v_cli.files.presets import BENCHMARKS, file_or_preset
from w2v_cli.options import Option, Options, path_of
from w2v_cli.text.options import TextOptions

__all__ = ["Score", "evaluate"]


@dataclass(frozen=True, kw_only=True)
class EventOptions(Options):
    next_item: Annotated[
        bool, Option("The files are a log, read with the text options. Predict each group's last.")
    ] = False


@job("eval", EvalOptions, EventOptions, TextOptions, shell_keys="model benchmarks format")
def evaluate(
    models: ModelsLike, *benchmarks: PathLike, **options: Unpack[EvalKeywords]
) -> list[Score]:
    """Score a model, or several on the words that they share.

    The rows are named tuples with the columns of `w2v eval`.
    """
    settings = EvalOptions.pick(options)
    if not benchmarks or not all(isinstance(path, str | os.PathLike) for path in benchmarks):
        raise OptionError("Give benchmark files, as in: evaluate(model, 'a.csv', 'b.csv')")
    if EventOptions.pick(options).next_item:
        named = opened(with_names(models), settings.encoding)
        return _next_item(named, list(map(path_of, benchmarks)), TextOptions.pick(options))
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


def _next_item(models: list[NamedModel], paths: list[Path], text: TextOptions) -> list[Score]:
    # Dropping a rare item would make another seem to be its group's last.
    text = replace(text, tokenizer="items", min_count=1, max_vocab=None)
    with read_corpus(paths, text) as events:
        return score_next_item(models, "+".join(path.name for path in paths), events, text)
