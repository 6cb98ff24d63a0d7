"""`evaluate`: scores on benchmark files."""

import os
from dataclasses import replace
from pathlib import Path

from w2v_cli.base.errors import OptionError
from w2v_cli.base.idle import idle, refuse
from w2v_cli.base.messages import flag
from w2v_cli.base.options import path_of
from w2v_cli.evaluation.benchmarks.kinds import Kind, read_benchmark
from w2v_cli.evaluation.scores import EvalOptions, Score, accuracy, score_models
from w2v_cli.items.next_item import next_item_hits
from w2v_cli.jobs.inputs import ModelsLike, labelled, opened
from w2v_cli.jobs.job import job
from w2v_cli.jobs.options import PathLike
from w2v_cli.jobs.results import Listing
from w2v_cli.model.word_lists import NamedModel
from w2v_cli.reading.corpus.reading import read_corpus
from w2v_cli.reading.files.presets import BENCHMARKS, file_or_preset
from w2v_cli.reading.text.choosing import without_text
from w2v_cli.reading.text.options import ITEMS, Log, TextOptions


@job
def evaluate(models: ModelsLike, *benchmarks: PathLike, options: EvalOptions, text: Log) -> Listing:
    """Score a model, or several on the words that they share.

    The rows are named tuples with the columns of `w2v eval`.
    """
    if not benchmarks or not all(isinstance(path, str | os.PathLike) for path in benchmarks):
        raise OptionError("Give benchmark files, as in: evaluate(model, 'a.csv', 'b.csv')")
    paths = list(map(path_of, benchmarks))
    if options.next_item:
        scores = _on_log(opened(labelled(models), text.encoding), paths, text)
    else:
        scores = _on_benchmarks(models, paths, options, text.encoding)
    listing = Listing(Score._fields, scores)
    return listing if any(score.guessed for score in scores) else listing.without("guessed")


def _on_benchmarks(
    models: ModelsLike, paths: list[Path], options: EvalOptions, encoding: str
) -> list[Score]:
    without_text(f"without {flag.next_item}")
    files = {path: read_benchmark(file_or_preset(path, BENCHMARKS), encoding) for path in paths}
    kinds = {benchmark.kind for benchmark in files.values()}
    if Kind.ANALOGIES not in kinds:
        idle("method", "limit", when="without analogies")
    if Kind.SENTENCE_PAIRS not in kinds:
        idle("whiten", when="without sentences")
    names_differ = len({path.name for path in files}) == len(files)
    named = opened(labelled(models), encoding)
    return [
        score
        for path, benchmark in files.items()
        for score in score_models(
            named, path.name if names_differ else str(path), benchmark, options
        )
    ]


def _on_log(models: list[NamedModel], paths: list[Path], text: TextOptions) -> list[Score]:
    refuse("limit", when=f"with {flag.next_item}")
    # Dropping a rare item would make another seem to be its group's last.
    name, text = "+".join(path.name for path in paths), replace(text, tokenizer=ITEMS, min_count=1)
    with read_corpus(paths, text, keep=models[-1].model.vocabulary.index) as events:
        sections, groups = next_item_hits(models, name, events, text)
    return [
        Score(name, section, *accuracy(hits, groups, "hit@10"), named.name)
        for section, by_model in sections.items()
        for named, hits in zip(models, by_model, strict=True)
    ]
