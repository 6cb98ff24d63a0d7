"""`similar`, `analogy` and `info`. The commands use the `*_rows` forms, which hold no list.

Those take the queries in groups, and give a group's rows without waiting for the next group.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, Unpack

from w2v_cli.api.answers import (
    AnalogyOptions,
    Answer,
    AnyAnswer,
    JudgedAnswer,
    OnError,
    SimilarOptions,
    analogies,
    neighbours,
    outliers,
)
from w2v_cli.api.asked import candidate_rows, is_numeric, with_vectors
from w2v_cli.api.job import job
from w2v_cli.api.keywords import AnalogyKeywords, ReadingKeywords, SimilarKeywords, Words
from w2v_cli.api.options import Reading
from w2v_cli.api.vectors import ModelLike, WordVectors, model_of
from w2v_cli.arrays import Floats
from w2v_cli.errors import OptionError
from w2v_cli.model.summary import describe


@job("similar", SimilarOptions, Reading, shell_keys="model word format")
def similar(
    model: ModelLike,
    words: Words | Floats | None = None,
    *,
    on_error: OnError | None = None,
    **options: Unpack[SimilarKeywords],
) -> list[AnyAnswer]:
    """The nearest words to a word or vector, or to each of many, as `(word, score, query)` rows.

    A model of several runs adds `agreement`, `low` and `high`.
    """
    asked: Any = [words] if isinstance(words, str) else words
    if is_numeric(words):
        opened, asked = with_vectors(model_of(model, Reading.pick(options).encoding), words)
        model = WordVectors(opened)
    groups = None if asked is None else [asked]
    _, rows = similar_rows(model, groups, on_error=on_error, **options)
    return list(chain.from_iterable(rows))


def similar_rows(
    model: ModelLike,
    groups: Iterable[Iterable[str]] | None,
    *,
    on_error: OnError | None,
    **options: Any,
) -> tuple[Sequence[str], Iterator[Iterator[AnyAnswer]]]:
    """The names of the columns, and the rows."""
    among, encoding = options.get("among"), Reading.pick(options).encoding
    is_listed = isinstance(among, Iterable) and not isinstance(among, str | os.PathLike)
    settings = SimilarOptions.pick(options, among=None if is_listed else among)
    if groups is None and settings.plus and not settings.all:
        groups, settings = [settings.plus[:1]], replace(settings, plus=settings.plus[1:])
    if (groups is not None) == settings.all:
        raise OptionError("Give either a WORD or --all, as in: w2v similar cat")
    if among is not None and (settings.to or settings.odd_one_out):
        raise OptionError("--among, --to and --odd-one-out each name the candidates. Choose one.")
    opened = model_of(model, encoding)
    if groups is None:
        groups = [(word for row, word in enumerate(opened.words) if opened.has_vector(row))]
    columns = JudgedAnswer._fields if settings.judged_in(opened) else Answer._fields
    if settings.odd_one_out:
        return columns, map(outliers(opened, settings, on_error), [chain.from_iterable(groups)])
    rows = None if among is None else candidate_rows(opened, among, encoding)
    return columns, map(neighbours(opened, settings, on_error, rows), groups)


@job("analogy", AnalogyOptions, Reading, shell_keys="model triple format")
def analogy(
    model: ModelLike,
    *words: str | Iterable[Sequence[str]],
    on_error: OnError | None = None,
    **options: Unpack[AnalogyKeywords],
) -> list[AnyAnswer]:
    """The words nearest to a − b + c. Give the three words, or one list of such triples."""
    many = len(words) == 1 and not isinstance(words[0], str)
    groups = [words[0] if many else [checked_triple(words)]]
    return list(chain.from_iterable(analogy_rows(model, groups, on_error=on_error, **options)))


def checked_triple(words: Sequence[Any]) -> Sequence[str]:
    if len(words) != 3:
        raise OptionError("Give three words, as in: w2v analogy king man woman")
    return words


def analogy_rows(
    model: ModelLike,
    groups: Iterable[Iterable[Sequence[str]]],
    *,
    on_error: OnError | None,
    **options: Any,
) -> Iterator[Iterator[AnyAnswer]]:
    settings = AnalogyOptions.pick(options)
    opened = model_of(model, Reading.pick(options).encoding)
    return map(analogies(opened, settings, on_error), groups)


@job("info", Reading, shell_keys="model format")
def info(model: ModelLike, **options: Unpack[ReadingKeywords]) -> dict[str, Any]:
    """What a model is, and the options that made it."""
    return describe(model_of(model, Reading.pick(options).encoding))
