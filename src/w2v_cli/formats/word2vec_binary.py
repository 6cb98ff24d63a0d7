"""word2vec's binary rows: a word, a space, `dim` little-endian float32s, and perhaps a newline."""

from typing import IO

import numpy as np

from w2v_cli.arrays import Floats
from w2v_cli.errors import DataError
from w2v_cli.formats.foreign import KEEP_BAD_BYTES, blocks_of, check_blank
from w2v_cli.model.model import Model
from w2v_cli.text.tokens import MAX_TOKEN_LENGTH

_BLOCK = 1 << 20
_MAX_WORD_BYTES = 4 * MAX_TOKEN_LENGTH


def read_binary_rows(
    stream: IO[bytes], path: str, dim: int, codec: str, limit: int | None
) -> tuple[list[str], Floats]:
    """The rows after the header. Memory grows with what is read, whatever the header says."""
    words: list[bytes] = []
    numbers, held, width, blank = bytearray(), b"", 4 * dim, 0
    while len(words) != limit and (block := stream.read(_BLOCK)):
        held, at = held + block, 0
        while len(words) != limit and 0 <= (space := held.find(b" ", at)) < len(held) - width:
            start, at = at, space + 1 + width
            if held[start:at].isspace():  # padding, which would pass for a row with an empty word
                blank += at - start
                continue
            words.append(held[start:space].replace(b"\n", b""))
            numbers += held[space + 1 : at]
            blank += space - start - len(words[-1])
        held = held[at:]
        if len(words) != limit and len(held) > width + _MAX_WORD_BYTES:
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
            "numbers that its header says. Copy or download it again."
        )
    vectors = np.frombuffer(numbers, "<f4").reshape(-1, dim).astype(np.float32, copy=False)
    return [word.decode(codec, KEEP_BAD_BYTES) for word in words], vectors


def write_binary_rows(model: Model, stream: IO[bytes]) -> None:
    for words, vectors in blocks_of(model):
        rows = zip(words, vectors.astype("<f4"), strict=True)
        stream.write(b"".join(b"%b %b\n" % (word.encode(), row.tobytes()) for word, row in rows))
