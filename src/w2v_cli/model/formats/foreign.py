"""What other tools' vector files share: checking the rows that were read, and those to write."""

import re
from collections.abc import Sequence
from itertools import filterfalse

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, log
from w2v_cli.model.model import Model
from w2v_cli.model.parts import Facts
from w2v_cli.model.storage import Dense, Storage
from w2v_cli.reading.corpus.vocabulary import Vocabulary
from w2v_cli.reading.files.sources import Source

MAX_DIM = 100_000
MAX_BLANK = 3_000_000
"""Characters that blank lines may add up to, besides one blank line for each row."""
KEEP_BAD_BYTES = "surrogateescape"
"""Readers keep undecodable bytes this way, so that `imported_model` can mend or refuse them."""
_BAD_BYTE = re.compile("[\udc80-\udcff]")
_CUT_WORD = re.compile("[^\udc80-\udcff]*[\udcc2-\udcf4][\udc80-\udcbf]{,2}")
"""Sound text, then the first one to three bytes of a UTF-8 character whose rest is missing."""


def imported_model(
    words: list[str], vectors: Floats, source: Source, encoding: str, counts: Sequence[int] = ()
) -> Model:
    """The rows as a model. Bad text and NaN are refused, and a repeated word is dropped."""
    if not words:
        raise DataError(f"{source.path} holds no vectors.")
    if _BAD_BYTE.search("".join(words)):
        words = _mend_cut_words(words, source, encoding)
    check_finite(words, vectors, source.path)
    known = np.array(counts, np.int64).clip(0) if counts else np.zeros(len(words), np.int64)
    if len(set(words)) < len(words):
        rows = _first_rows(words, source.path)
        words, vectors, known = [words[row] for row in rows], vectors[rows], known[rows]
    return foreign_model(Vocabulary(words, known), Dense(vectors))


def foreign_model(vocabulary: Vocabulary, storage: Storage) -> Model:
    return Model(vocabulary=vocabulary, storage=storage, facts=Facts(kind="imported"), foreign=True)


def not_vectors(path: str) -> DataError:
    return DataError(
        f"{path} is not a model or a vector file, whose lines are a word and 1 to "
        f"{MAX_DIM:,} numbers. To make a model from text, use `w2v train`."
    )


def without_words(path: str) -> DataError:
    return DataError(
        f"{path} has numbers but no words. Save it with a column of words or, if it is the "
        "Embedding Projector's NAME.tsv, put its words beside it as NAME_metadata.tsv."
    )


def check_finite(words: list[str], vectors: Floats, where: str) -> None:
    with np.errstate(invalid="ignore"):
        finite = np.isfinite(vectors.sum(axis=1, dtype=np.float64))
    if not finite.all():
        row = int(finite.argmin())
        raise DataError(
            f"The vector of {words[row][:40]!r}, word {row + 1:,} of {where}, holds NaN or an "
            "infinite value. Remove that row, or make the vectors again."
        )


def check_blank(characters: int, rows: int, path: str) -> None:
    """Raise if the blank `characters` read so far are too many. They may never end."""
    if characters > MAX_BLANK + len("\r\n") * rows:
        raise DataError(
            f"{path} is over the limit of {MAX_BLANK:,} characters of blank lines and spaces "
            "between rows. Remove them, or check that it is the right file."
        )


def check_words(words: list[str], forbidden: str, format_name: str) -> None:
    """Raise if a word matches the pattern `forbidden`, and so would corrupt the file."""
    if unfit := list(filter(re.compile(forbidden).search, words)):
        raise DataError(
            f"{format_name} cannot hold the word {unfit[0][:40]!r}{_and_others(unfit)}: a space or "
            "control character there would corrupt it. Nothing was written. Save as .npz, or use "
            "`w2v convert --underscores`."
        )


def bom_for(words: list[str]) -> bytes:
    """Readers drop a file's BOM, so a first word that starts with one needs another before it."""
    return "\ufeff".encode() if words[0].startswith("\ufeff") else b""


def spell(vector: Floats, separator: str) -> str:
    """Each number in the fewest digits that give the same float32 back."""
    with np.printoptions(legacy=False):  # a caller's legacy mode would drop digits
        return separator.join(map(str, vector))


def _mend_cut_words(words: list[str], source: Source, encoding: str) -> list[str]:
    """The C tool cuts a long word at a byte limit, which may fall inside a character."""
    broken = list(filter(_BAD_BYTE.search, words))
    if wrong := next(filterfalse(_CUT_WORD.fullmatch, broken), None):
        raise DataError(
            f"{source.path} has a word that is not {encoding} text: {_replace(wrong)[:40]!r}. "
            f"Name its encoding, such as {flag.encoding('cp1252')}. If none fits, the file is "
            "damaged."
        )
    log.warning(
        f"{source.path}: the word {_replace(broken[0])!r}{_and_others(broken)} was cut in the "
        "middle of a UTF-8 character, and now ends in U+FFFD. If the file is not UTF-8, name its "
        f"encoding, such as {flag.encoding('cp1252')}."
    )
    return list(map(_replace, words))


def _replace(word: str) -> str:
    return word.encode(errors=KEEP_BAD_BYTES).decode(errors="replace")


def _first_rows(words: list[str], path: str) -> list[int]:
    first: dict[str, int] = {}
    repeats = [word for row, word in enumerate(words) if first.setdefault(word, row) != row]
    log.warning(
        f"{path} repeats the word {repeats[0][:40]!r}{_and_others(list(set(repeats)))}. "
        "The first vector is kept, and each duplicate dropped."
    )
    return list(first.values())


def _and_others(words: list[str]) -> str:
    return f" (and {len(words) - 1:,} more)" if len(words) > 1 else ""
