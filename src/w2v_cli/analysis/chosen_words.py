"""The words that a picture or a clustering takes: the named ones, or the most frequent."""

import logging
from collections.abc import Sequence
from itertools import islice
from typing import Annotated, TypeAlias

import numpy as np

from w2v_cli.errors import some_of
from w2v_cli.model.model import Model
from w2v_cli.options import Option
from w2v_cli.text.stopwords import with_stopwords

log = logging.getLogger(__name__)

Stopwords: TypeAlias = Annotated[
    tuple[str, ...] | None,
    Option(
        "Pass over the words in this file, or a language's list, such as 'english'. May repeat.",
        metavar="FILE|LANG",
        maybe_path=True,
    ),
]


def stopped_rows(model: Model, stopwords: Sequence[str] | None, encoding: str) -> frozenset[int]:
    """Another tool's vectors may have `The` beside `the`, and both count."""
    if not stopwords:
        return frozenset()
    stopped = set(with_stopwords(model.rules, stopwords, encoding).stopwords)
    words = map(str.lower, model.words) if model.foreign else model.words
    return frozenset(row for row, word in enumerate(words) if word in stopped)


def frequent_rows(model: Model, count: int | None, stopped: frozenset[int]) -> list[int]:
    """The first `count` words that have a vector and are not stopped."""
    rows = map(int, np.flatnonzero(model.storage.inverse_norms))
    return list(
        islice((row for row in rows if row not in stopped), count and min(count, len(model.words)))
    )


def rows_with_vectors(model: Model, rows: Sequence[int]) -> list[int]:
    """Each row once, and only if its vector is not zero."""
    distinct = dict.fromkeys(rows)
    if zero := [model.words[row] for row in distinct if not model.has_vector(row)]:
        log.warning(f"Left out, because their vectors are zero: {some_of(zero, 20)}.")
    return [row for row in distinct if model.has_vector(row)]
