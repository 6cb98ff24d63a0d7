"""What other tools' vector files share: checking the rows that were read, and those to write."""

import codecs
import logging
import re
from collections.abc import Iterator

import numpy as np

from w2v_cli.arrays import Floats
from w2v_cli.errors import DataError
from w2v_cli.model.model import Model
from w2v_cli.text.sources import Source
from w2v_cli.text.vocabulary import Vocabulary

log = logging.getLogger(__name__)
MAX_DIM = 100_000
KEEP_BAD_BYTES = "surrogateescape"
"""Readers decode with this, and `imported_model` judges what was not text."""
_BAD_BYTE = re.compile("[\udc80-\udcff]")
_GOOD_NON_ASCII = re.compile("[^\0-\x7f\udc80-\udcff]")
_LATIN_1_ENDING = re.compile("[\0-\x7f]{,40}[\udcdf-\udcff]")
_BLOCK = 1 << 18


def imported_model(words: list[str], vectors: Floats, source: Source, encoding: str) -> Model:
    """The rows as a model, once their words are text and distinct and their numbers finite."""
    if not words:
        raise DataError(f"{source.path} holds no vectors.")
    if _BAD_BYTE.search("".join(words)):
        words = _mend_cut_words(words, source, encoding)
    check_finite(words, vectors, source.path)
    if len(set(words)) < len(words):
        words, vectors = _drop_repeats(words, vectors, source.path)
    vocabulary = Vocabulary(words, np.zeros(len(words), np.int64))
    return Model(vocabulary=vocabulary, vectors=vectors, kind="imported")


def check_finite(words: list[str], vectors: Floats, where: str) -> None:
    with np.errstate(invalid="ignore"):
        finite = np.isfinite(vectors.sum(axis=1, dtype=np.float64))
    if not finite.all():
        row = int(finite.argmin())
        raise DataError(
            f"The vector of {words[row][:40]!r}, word {row + 1:,} of {where}, holds NaN or an "
            "infinite value. Remove that row, or make the vectors again."
        )


def check_words(words: list[str], forbidden: str, format_name: str) -> None:
    """Raise if a word matches the pattern `forbidden`, and so would corrupt the file."""
    if unfit := list(filter(re.compile(forbidden).search, words)):
        raise DataError(
            f"{format_name} cannot hold the word {unfit[0][:40]!r}{_and_others(unfit)}: a space, "
            "tab or line break there would corrupt it. Nothing was written. Save as .npz, or use "
            "`w2v convert --underscores`."
        )


def blocks_of(model: Model) -> Iterator[tuple[list[str], Floats]]:
    """The words and their vectors, a few at a time."""
    step = max(1, _BLOCK // model.dim)
    for start in range(0, len(model.words), step):
        yield model.words[start : start + step], model.vectors[start : start + step]


def spell(vector: Floats, separator: str) -> str:
    """Each number in the fewest digits that give the same float32 back."""
    return separator.join(map(str, vector))


def _mend_cut_words(words: list[str], source: Source, encoding: str) -> list[str]:
    """The C tool cuts a long word at a byte limit, which may fall inside a character."""
    broken = list(filter(_BAD_BYTE.search, words))
    # A Latin-1 `café` also ends in what could be the start of a UTF-8 character.
    latin_1 = all(map(_LATIN_1_ENDING.fullmatch, broken))
    if (
        codecs.lookup(encoding).name not in ("utf-8", "utf-8-sig")
        or not all(map(_is_cut, broken))
        or (latin_1 and not _GOOD_NON_ASCII.search("".join(words)))
    ):
        raise DataError(
            f"{source.path} has a word that is not {encoding} text: {_replace(broken[0])[:40]!r}. "
            "Name its encoding, such as --encoding cp1252. If none fits, the file is damaged."
        )
    log.warning(
        f"{source.path}: the word {_replace(broken[0])!r}{_and_others(broken)} was cut in the "
        "middle of a UTF-8 character, and now ends in U+FFFD."
    )
    return list(map(_replace, words))


def _is_cut(word: str) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(word.encode(errors=KEEP_BAD_BYTES))
    except UnicodeError:
        return False
    return True


def _replace(word: str) -> str:
    return word.encode(errors=KEEP_BAD_BYTES).decode(errors="replace")


def _drop_repeats(words: list[str], vectors: Floats, path: str) -> tuple[list[str], Floats]:
    first: dict[str, int] = {}
    repeats = [word for row, word in enumerate(words) if first.setdefault(word, row) != row]
    log.warning(
        f"{path} repeats the word {repeats[0][:40]!r}{_and_others(list(set(repeats)))}. "
        "The first vector is kept, and each duplicate dropped."
    )
    return list(first), vectors[list(first.values())]


def _and_others(words: list[str]) -> str:
    return f" (and {len(words) - 1:,} more)" if len(words) > 1 else ""
