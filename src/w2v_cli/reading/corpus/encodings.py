"""Naming the files of a corpus that is not all in one encoding. No encoding is ever guessed."""

import codecs
from collections.abc import Sequence

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, log, some_of
from w2v_cli.reading.files.sources import Source, codec_for, is_utf8

_BLOCK, _MOST_BLOCKS = 1 << 16, 256


def refuse_mixture(sources: Sequence[Source], encoding: str) -> None:
    """Under an encoding such as cp1252, a file in UTF-8 would be garbled without any error."""
    if codec_for(encoding).startswith(("utf-16", "utf-32")):
        return
    verdicts = {source.path: _looks_like_utf8(source) for source in sources if not source.is_pipe}
    utf8 = [path for path, verdict in verdicts.items() if verdict]
    others = [path for path, verdict in verdicts.items() if verdict is False]
    if utf8 and others:
        raise DataError(
            f"The files are in mixed encodings. In UTF-8: {some_of(utf8, 10)}. In another: "
            f"{some_of(others, 10)}. Save those as UTF-8, and leave out {flag.encoding}."
        )
    if utf8 and not is_utf8(encoding):
        log.warning(f"{flag.encoding(encoding)} garbles what looks like UTF-8: {some_of(utf8)}.")


def encoding_beside(source: Source, corpus_encoding: str) -> str:
    """A file that goes with the corpus is UTF-8 if it can be, and otherwise as the corpus is."""
    return "utf-8" if source.is_pipe or _looks_like_utf8(source) is not False else corpus_encoding


def _looks_like_utf8(source: Source) -> bool | None:
    """Judged by its first block beyond ASCII. None for a file that any encoding reads alike."""
    from w3lib.encoding import read_bom

    with source.open_bytes() as stream:
        for number in range(_MOST_BLOCKS):
            block = stream.read(_BLOCK)
            if not block or (number == 0 and read_bom(block)[0]):
                break
            if not block.isascii():
                more = stream.read(4)  # the block may end within a character
                try:
                    codecs.getincrementaldecoder("utf-8")().decode(block + more, len(more) < 4)
                except UnicodeError:
                    return False
                return True
    return None
