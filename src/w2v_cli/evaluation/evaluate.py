"""`evaluate`: scores on benchmark files."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from w2v_cli.base.errors import OptionError
from w2v_cli.base.idle import idle, refuse
from w2v_cli.base.messages import flag
from w2v_cli.base.options import Option, Options, path_of
from w2v_cli.evaluation.benchmarks.kinds import Kind, read_benchmark
from w2v_cli.evaluation.next_item import score_next_item
from w2v_cli.evaluation.scores import EvalOptions, Score, score_models
from w2v_cli.jobs.inputs import ModelsLike, opened, with_names
from w2v_cli.jobs.job import job
from w2v_cli.jobs.options import PathLike
from w2v_cli.jobs.results import Rows
from w2v_cli.model.word_lists import NamedModel
from w2v_cli.reading.corpus.reading import read_corpus
from w2v_cli.reading.files.presets import BENCHMARKS, file_or_preset
from w2v_cli.reading.text.choosing import without_text
from w2v_cli.reading.text.options import ITEMS, TextOptions


class EventOptions(Options):
    next_item: Annotated[
        bool, Option("The files are a log, read with the text options. Predict each group's last.")
    ] = False


@job(EvalOptions, EventOptions, TextOptions)
def evaluate(models: ModelsLike, *benchmarks: PathLike, **options: Any) -> Rows[Score]:
    """Score a model, or several on the words that they share.

    The rows are named tuples with the columns of `w2v eval`.
    """
    settings = EvalOptions.pick(options)
    if not benchmarks or not all(isinstance(path, str | os.PathLike) for path in benchmarks):
        raise OptionError("Give benchmark files, as in: evaluate(model, 'a.csv', 'b.csv')")
    if EventOptions.pick(options).next_item:
        named = opened(with_names(models), settings.encoding)
        return Rows(_next_item(named, list(map(path_of, benchmarks)), TextOptions.pick(options)))
    without_text(f"without {flag.next_item}")
    files = {
        path: read_benchmark(file_or_preset(path, BENCHMARKS), settings.encoding)
        for path in map(path_of, benchmarks)
    }
    kinds = {benchmark.kind for benchmark in files.values()}
    if Kind.ANALOGIES not in kinds:
        idle("method", "limit", when="without analogies")
    if Kind.SENTENCE_PAIRS not in kinds:
        idle("whiten", when="without sentences")
    names_differ = len({path.name for path in files}) == len(files)
    named = opened(with_names(models), settings.encoding)
    return Rows(
        score
        for path, benchmark in files.items()
        for score in score_models(
            named, path.name if names_differ else str(path), benchmark, settings
        )
    )


def _next_item(models: list[NamedModel], paths: list[Path], text: TextOptions) -> list[Score]:
    # Dropping a rare item would make another seem to be its group's last.
    refuse("limit", "min_count", "max_vocab", when=f"with {flag.next_item}")
    idle("method", "whiten", when=f"with {flag.next_item}")
    text = replace(text, tokenizer=ITEMS, min_count=1, max_vocab=None)
    with read_corpus(paths, text) as events:
        return score_next_item(models, "+".join(path.name for path in paths), events, text)
