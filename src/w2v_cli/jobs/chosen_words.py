"""The words that a job takes: those of a list, or the most frequent."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Annotated, TypeAlias

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import log, some_of
from w2v_cli.base.options import Option, path_of
from w2v_cli.jobs.options import PathLike
from w2v_cli.model.lookup import checked_word
from w2v_cli.model.model import Model
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.layout import ITEM_HEADINGS, KEY_HEADINGS, WORD_HEADINGS
from w2v_cli.reading.text.list_files import read_list
from w2v_cli.reading.text.stopwords import with_stopwords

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
    distinct = dict.fromkeys(rows)
    if zero := [model.words[row] for row in distinct if not model.has_vector(row)]:
        log.warning(f"Left out, because their vectors are zero: {some_of(zero, 20)}.")
    return [row for row in distinct if model.has_vector(row)]


def candidate_rows(
    model: Model, among: PathLike | Iterable[str], encoding: str, option: str
) -> Ints:
    """The rows of the words in a file or a collection, ascending. Unknown ones are reported."""
    found = listed_rows(model, among, encoding)
    missing = [repr(word) for word, row in found.items() if row is None]
    if len(missing) == len(found):
        examples = f": {some_of(missing)}" if missing else ""
        raise DataError(f"{option} has no word that the model knows{examples}.")
    if missing:
        log.warning(
            f"The model lacks {len(missing):,} of {len(found):,} candidates: {some_of(missing)}."
        )
    return np.unique([row for row in found.values() if row is not None])


def listed_rows(
    model: Model, words: PathLike | Iterable[str], encoding: str
) -> dict[str, int | None]:
    if isinstance(words, str | os.PathLike):
        words = _words_in_file(model, Source.of(path_of(words)), encoding)
    return {word: model.find(word) for word in map(checked_word, words)}


def _words_in_file(model: Model, source: Source, encoding: str) -> Iterator[str]:
    """One on each line or in a table's first column; or all on one line."""
    headings = (*WORD_HEADINGS, *ITEM_HEADINGS) if model.rules.of_items or model.names else ()
    text = read_list(
        source,
        encoding,
        "candidates",
        headings + KEY_HEADINGS,
        lambda word: model.find(word) is not None,
    )
    lines = [line for each in text.split("\n") if (line := each.strip()) and line[:2] != "# "]
    several = False
    for line in lines:
        cells = [word for cell in re.split(r"[\t,;]", line) if (word := cell.strip(' "'))]
        if not cells or model.find(line) is not None:
            yield line
        elif len(lines) == 1:
            yield from cells if len(cells) > 1 else line.split()
        else:
            several |= len(cells) > 1
            yield cells[0]
    if several:
        log.warning(f"Only the first column of {source.path} is read. Head another with 'word'.")
