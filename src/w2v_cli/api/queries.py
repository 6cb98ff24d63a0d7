"""`similar`, `analogy` and `info`. The commands print the `*_rows` forms, which hold no list."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Unpack

from w2v_cli.api.answers import (
    AnalogyOptions,
    Answer,
    OnError,
    SimilarOptions,
    analogies,
    neighbours,
)
from w2v_cli.api.job import job
from w2v_cli.api.keywords import AnalogyKeywords, ReadingKeywords, SimilarKeywords, Words
from w2v_cli.api.options import Reading
from w2v_cli.api.vectors import ModelLike, model_of
from w2v_cli.errors import OptionError
from w2v_cli.model.summary import describe


@job("similar", SimilarOptions, Reading, shell_keys="model word format")
def similar(
    model: ModelLike,
    words: Words | None = None,
    *,
    on_error: OnError | None = None,
    **options: Unpack[SimilarKeywords],
) -> list[Answer]:
    """The nearest words to a word, or to each of many, as `(word, score, query)` rows."""
    return list(similar_rows(model, words, on_error=on_error, **options))


def similar_rows(
    model: ModelLike, words: Words | None, *, on_error: OnError | None, **options: Any
) -> Iterator[Answer]:
    settings = SimilarOptions.pick(options)
    if words is None and settings.plus and not settings.all:
        words, settings = settings.plus[0], replace(settings, plus=settings.plus[1:])
    if (words is not None) == settings.all:
        raise OptionError("Give either a WORD or --all, as in: w2v similar cat")
    opened = model_of(model, Reading.pick(options).encoding)
    if words is None:
        words = (word for row, word in enumerate(opened.words) if opened.has_vector(row))
    return neighbours(opened, [words] if isinstance(words, str) else words, settings, on_error)


@job("analogy", AnalogyOptions, Reading, shell_keys="model triple format")
def analogy(
    model: ModelLike,
    *words: str | Iterable[Sequence[str]],
    on_error: OnError | None = None,
    **options: Unpack[AnalogyKeywords],
) -> list[Answer]:
    """The words nearest to a − b + c. Give the three words, or one list of such triples."""
    return list(analogy_rows(model, *words, on_error=on_error, **options))


def analogy_rows(
    model: ModelLike, *words: Any, on_error: OnError | None, **options: Any
) -> Iterator[Answer]:
    settings, many = AnalogyOptions.pick(options), len(words) == 1 and not isinstance(words[0], str)
    if not many and len(words) != 3:
        raise OptionError("Give three words, as in: w2v analogy king man woman")
    opened = model_of(model, Reading.pick(options).encoding)
    return analogies(opened, words[0] if many else [words], settings, on_error)


@job("info", Reading, shell_keys="model format")
def info(model: ModelLike, **options: Unpack[ReadingKeywords]) -> dict[str, Any]:
    """What a model is, and the options that made it."""
    return describe(model_of(model, Reading.pick(options).encoding))
