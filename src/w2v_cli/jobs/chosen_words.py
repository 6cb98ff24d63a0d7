"""The words that a job takes: those of a list, or the most frequent."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import islice

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.base.messages import log, some_of
from w2v_cli.base.options import LONG_LIST
from w2v_cli.model.model import Model, Term
from w2v_cli.reading.tables.layout import ITEM_HEADINGS, KEY_HEADINGS, WORD_HEADINGS
from w2v_cli.reading.text.stopwords import with_stopwords
from w2v_cli.reading.text.wildcards import has_wildcard, matcher
from w2v_cli.reading.text.word_lists import listed_words


def stopped_rows(model: Model, stopwords: Sequence[str] | None, encoding: str) -> frozenset[int]:
    """Another tool's vectors may have `The` beside `the`, and both count."""
    if not stopwords:
        return frozenset()
    is_stopped = with_stopwords(model.rules, stopwords, encoding).is_stop_word
    words = map(str.lower, model.words) if model.foreign else model.words
    return frozenset(row for row, word in enumerate(words) if is_stopped(word))


def frequent_rows(model: Model, count: int | None, stopped: frozenset[int]) -> list[int]:
    """The first `count` words that have a vector and are not stopped."""
    rows = map(int, np.flatnonzero(model.storage.inverse_norms))
    return list(
        islice((row for row in rows if row not in stopped), count and min(count, len(model.words)))
    )


def rows_with_vectors(model: Model, rows: Sequence[int]) -> list[int]:
    """Each row once, and only if its vector is not zero."""
    distinct, zeros = dict.fromkeys(rows), set(model.storage.zero_rows.tolist())
    if zero := [model.words[row] for row in distinct if row in zeros]:
        log.warning(f"Left out, because their vectors are zero: {some_of(zero, 20)}.")
    return [row for row in distinct if row not in zeros]


def words_of(
    given: Iterable[str],
    encoding: str,
    *models: Model,
    patterns: bool = True,
    files_first: bool = False,
) -> list[str]:
    """A list of words as it was given. A pattern stands for the models' words that fit it."""

    def knows(word: str) -> bool:
        return any(model.find(word) is not None for model in models)

    has_ids = any(model.rules.of_items or model.names for model in models)
    headings = (*WORD_HEADINGS, *ITEM_HEADINGS, *KEY_HEADINGS) if has_ids else KEY_HEADINGS
    words: list[str] = []
    for word in listed_words(given, knows, encoding, headings=headings, files_first=files_first):
        is_pattern = patterns and has_wildcard(word) and not knows(word)
        fitting = [each for model in models if is_pattern for each in _fitting(word, model)]
        words += dict.fromkeys(fitting) or [word]
    return words


def _fitting(pattern: str, model: Model) -> Iterator[str]:
    return map(Term, filter(matcher([pattern, model.rules.normalise(pattern)]), model.words))


def listed_rows(model: Model, given: Iterable[str], encoding: str) -> dict[str, int | None]:
    return {word: model.find(word) for word in words_of(given, encoding, model, files_first=True)}


def candidate_rows(model: Model, given: Iterable[str], encoding: str, option: str) -> Ints:
    """The rows of the listed words, ascending. Unknown ones are reported."""
    if type(given) is tuple and len(given) > LONG_LIST:
        return model.derived(_remembered)(given, encoding, option)
    return _candidate_rows(model, given, encoding, option)


def _remembered(model: Model) -> Callable[[tuple[str, ...], str, str], Ints]:
    """A server gives the same long list, such as what is in stock, again and again."""
    return lru_cache(maxsize=16)(partial(_candidate_rows, model))


def _candidate_rows(model: Model, given: Iterable[str], encoding: str, option: str) -> Ints:
    found = listed_rows(model, given, encoding)
    if missing := [repr(word) for word, row in found.items() if row is None]:
        log.warning(
            f"The model lacks {len(missing):,} of {len(found):,} in {option}: {some_of(missing)}."
        )
    return np.unique(np.array([row for row in found.values() if row is not None], np.intp))
