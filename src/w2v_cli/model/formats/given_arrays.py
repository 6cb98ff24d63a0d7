"""A model from a program's own arrays, checked so that it can be saved and opened again."""

import re
from collections import Counter
from collections.abc import Iterable, Set

import numpy as np

from w2v_cli.base.arrays import Ints, Matrix
from w2v_cli.base.errors import DataError
from w2v_cli.model.formats.foreign import check_finite, foreign_model
from w2v_cli.model.model import Model
from w2v_cli.model.storage import Dense, Sparse, Storage
from w2v_cli.reading.corpus.vocabulary import Vocabulary

_STORABLE = re.compile(r"[^\n\ud800-\udfff]+")


def model_from_arrays(words: Iterable[str], vectors: Matrix, counts: Iterable[int] | None) -> Model:
    listed = _checked_words(words)
    vocabulary = Vocabulary(listed, _checked_counts(counts, len(listed)))
    return foreign_model(vocabulary, _checked_vectors(vectors, listed))


def _checked_words(words: Iterable[str]) -> list[str]:
    unordered = isinstance(words, Set) and not hasattr(words, "mapping")  # a dict's keys have order
    if unordered or isinstance(words, str) or not isinstance(words, Iterable):
        raise DataError("`words` must be a list of strings, in the order of the vectors.")
    listed = list(words)
    for word in listed:
        if not isinstance(word, str) or not _STORABLE.fullmatch(word):
            raise DataError(f"A word must be a string of one line, not {word!r:.40}.")
    for word, times in Counter(listed).most_common(1):
        if times > 1:
            raise DataError(f"{word[:80]!r} is in `words` {times:,} times. Keep one.")
    return list(map(str, listed))


def _checked_vectors(vectors: Matrix, words: list[str]) -> Storage:
    storage = _copied(vectors)
    shape = storage.matrix.shape
    if len(shape) != 2 or shape[0] != len(words) or 0 in shape:
        raise DataError(
            f"`vectors` must have a row for each of the {len(words):,} words, "
            f"and its shape is {shape}."
        )
    if isinstance(storage, Dense):
        check_finite(words, storage.matrix, "`vectors`")
    elif not np.isfinite(storage.matrix.data).all():
        raise DataError("`vectors` holds NaN or an infinite value.")
    return storage


def _copied(vectors: Matrix) -> Storage:
    try:
        with np.errstate(over="ignore"):  # what overflows is refused as infinite
            if not hasattr(vectors, "tocsr"):
                rows = np.asarray(vectors)
                rows = np.array(rows.tolist()) if rows.dtype == object else rows  # pandas' lists
                return Dense(rows.astype(np.float32, "C", casting="same_kind"))
            from scipy.sparse import csr_array

            matrix = csr_array(vectors, dtype=np.float32, copy=True)
            matrix.sum_duplicates()  # or SciPy would do so during a query
            return Sparse(matrix)
    except (TypeError, ValueError):
        raise DataError("`vectors` must be rows of real numbers, all of one length.") from None


def _checked_counts(counts: Iterable[int] | None, words: int) -> Ints:
    if counts is None:
        return np.zeros(words, np.int64)
    given = np.array(list(counts) if isinstance(counts, Iterable) else counts)
    fits = given.shape == (words,) and given.dtype.kind in "fiu"
    if not fits or not ((given >= 0) & (given < 2.0**63) & (given == given.round())).all():
        raise DataError(f"`counts` must be {words:,} whole numbers from 0 up, one for each word.")
    return given.astype(np.int64)
