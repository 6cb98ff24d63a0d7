"""word2vec's binary rows: a word, a space, `dim` little-endian float32s, and perhaps a newline."""

import re
from typing import IO

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import log
from w2v_cli.model.formats.foreign import KEEP_BAD_BYTES, check_blank
from w2v_cli.reading.text.tokens import MAX_TOKEN_LENGTH

_BLOCK = 1 << 20
_MAX_WORD_BYTES = 4 * MAX_TOKEN_LENGTH
_AFTER_SPACE = 1000
"""How many bytes a word may have after its first space."""
_MORE_TEXT = re.compile(rb"[^\0-\x1f]{,%d} " % (_AFTER_SPACE - 1))
_SMALLEST, _LARGEST = 1e-12, 1e6
"""The sizes of numbers in word vectors. Bytes that are read out of step mostly fall outside."""


def read_binary_rows(
    stream: IO[bytes], path: str, dim: int, codec: str, limit: int | None
) -> tuple[list[str], Floats]:
    """The rows after the header. Memory grows with what is read, whatever the header says."""
    words: list[bytes] = []
    numbers, held, width, blank = bytearray(), b"", 4 * dim, 0
    is_last_block = False
    while len(words) != limit and not is_last_block:
        block = stream.read(_BLOCK)
        held, at, is_last_block = held + block, 0, not block
        stop = len(held) - width - (0 if is_last_block else _AFTER_SPACE + 1)
        while len(words) != limit and 0 <= (space := held.find(b" ", at)) < stop:
            start, at = at, space + 1 + width
            if held[start:at].isspace():  # padding, which would pass for a row with an empty word
                blank += at - start
                continue
            if more := _MORE_TEXT.match(held, space + 1):
                has_newlines = held.startswith(b"\n", start if words else at)
                space = _end_of_word(held, space, more[0], width, has_newlines, codec)
                at = space + 1 + width
            words.append(held[start:space].replace(b"\n", b""))
            numbers += held[space + 1 : at]
            blank += space - start - len(words[-1])
        held = held[at:]
        if len(words) != limit and len(held) > width + _MAX_WORD_BYTES + _AFTER_SPACE:
            if not held.isspace():
                raise DataError(
                    f"{path} is damaged: word {len(words) + 1:,} does not end within the limit "
                    f"of {_MAX_WORD_BYTES:,} bytes."
                )
            held, blank = b"", blank + len(held)
        check_blank(blank, len(words), path)
    if len(words) != limit and held.strip():
        raise DataError(
            f"{path} is cut short in word {len(words) + 1:,}, or its rows do not have the {dim} "
            "numbers that its header says, or a word holds a space. Copy or download it again."
        )
    vectors = np.frombuffer(numbers, "<f4").reshape(-1, dim).astype(np.float32, copy=False)
    names = [word.decode(codec, KEEP_BAD_BYTES) for word in words]
    if spaced := next((name for name in names if " " in name), None):
        log.warning(
            f"{path} has words that hold a space, such as {spaced[:40]!r}. They were read whole, "
            "but other tools misread them. `w2v convert --underscores` mends that."
        )
    return names, vectors


def _end_of_word(
    held: bytes, space: int, more: bytes, width: int, has_newlines: bool, codec: str
) -> int:
    """Which space ends the word: the first, or one in the `more` bytes that look like text too.

    The format forbids `new york`, but gensim writes it. The right space is followed by likely
    numbers and then, if the file has them, a newline. The first space wins a tie.
    """

    def flaws(end: int) -> tuple[bool, bool]:
        sizes = np.abs(np.frombuffer(held, "<f4", width // 4, end + 1))
        is_likely = ((sizes == 0) | ((sizes > _SMALLEST) & (sizes < _LARGEST))).all()
        after = held[end + 1 + width : end + 2 + width]
        return has_newlines and after not in (b"\n", b""), not is_likely

    ends = [space]
    for part in more.split(b" ")[:-1]:
        end = ends[-1] + len(part) + 1
        if end + width >= len(held) or "\ufffd" in part.decode(codec, "replace"):
            break
        ends.append(end)
    return min(ends, key=flaws) if len(ends) > 1 else space
