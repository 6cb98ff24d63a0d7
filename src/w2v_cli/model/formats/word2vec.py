"""word2vec, GloVe and fastText vector files. Their content tells which is which, not their name."""

import io
import math
import re
from itertools import islice
from typing import IO, NamedTuple, cast

from w2v_cli.base.arrays import Floats
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, log
from w2v_cli.model.formats.fasttext import MAGIC, load_fasttext
from w2v_cli.model.formats.foreign import (
    KEEP_BAD_BYTES,
    MAX_DIM,
    bom_for,
    check_blank,
    check_words,
    imported_model,
    not_vectors,
    spell,
    without_words,
)
from w2v_cli.model.formats.vector_table import is_table, read_table_rows, text_table
from w2v_cli.model.formats.word2vec_binary import read_binary_rows
from w2v_cli.model.formats.word2vec_text import BLANK, NUMBER, fields_of, read_text_rows, usual_dim
from w2v_cli.model.model import Model
from w2v_cli.reading.files.kinds import check_start
from w2v_cli.reading.files.sources import Source, codec_for

_HEAD, _SAMPLE_LINES = 40 * MAX_DIM, 20
_NUMBERS_A_WRITE = 1 << 18
_HEADER = re.compile(r"[ \t\r\n]*(\d{1,30})[ \t]+(\d{1,30})[ \t]*(\r*\n|\r|\Z)", re.A)
_ENDS_IN_NUMBER = re.compile(rf"[ \t][-+\d,]*{NUMBER.pattern}$", NUMBER.flags)
_OTHER_FORMATS: dict[bytes | tuple[bytes, ...], str] = {
    (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"): "a pickle, which is never loaded. "
    "If it is gensim's, export it with save_word2vec_format",
    b"PK\x03\x04": "an .npz or a zip archive inside another file or a pipe. Unpack it first",
}


class _Header(NamedTuple):
    words: int
    dim: int
    text: str


def load_word2vec(source: Source, encoding: str, limit: int | None) -> Model:
    try:
        with source.open_bytes() as raw:
            # A pipe cannot seek, so the head is looked at while it is still in this buffer.
            stream = io.BufferedReader(cast(io.RawIOBase, raw), _HEAD)
            head = stream.peek()
            if head.startswith(MAGIC):
                return load_fasttext(source, head, stream, encoding, limit)
            words, vectors = _read_rows(source, head, stream, encoding, limit)
    except UnicodeError as error:
        raise source.not_text(encoding) from error
    return imported_model(words, vectors, source, encoding)


def write_word2vec(model: Model, stream: IO[bytes], binary: bool, header: bool) -> None:
    check_words(model.words, r"[ \t\n\v\f\r\0]", "A word2vec or GloVe file")
    stream.write(b"%d %d\n" % (len(model.words), model.dim) if header else bom_for(model.words))
    vectors = model.storage.whole("A vector file").astype("<f4", copy=False)
    step = max(1, _NUMBERS_A_WRITE // model.dim)
    for start in range(0, len(vectors), step):
        words, block = model.words[start : start + step], vectors[start : start + step]
        numbers = (row.tobytes() if binary else spell(row, " ").encode() for row in block)
        rows = zip(words, numbers, strict=True)
        stream.write(b"".join(b"%b %b\n" % (word.encode(), row) for word, row in rows))


def _read_rows(
    source: Source, head: bytes, stream: IO[bytes], encoding: str, limit: int | None
) -> tuple[list[str], Floats]:
    path, text = source.path, _decode_head(head, source, encoding)
    header = _header_of(text, path)
    newline = "\n" if "\n" in text else None  # CR ends lines only if there is no LF
    sample = _first_rows(text[len(header.text) if header else 0 :], newline or "\r", path)
    lines = io.TextIOWrapper(stream, codec_for(encoding), KEEP_BAD_BYTES, newline)
    if not header:
        if sample and is_table(sample):
            return read_table_rows(text_table(lines, path, sample), limit)
        return read_text_rows(lines, path, _dim_without_header(sample, path), 1, limit)
    if sample and not _is_text(sample, source):
        _check_promise(header, source, limit, bytes_each=4)
        stream.read(len(header.text))
        words, vectors = read_binary_rows(stream, path, header.dim, encoding, limit)
    else:
        _check_promise(header, source, limit, bytes_each=2)
        lines.read(len(header.text))
        first_line = 1 + header.text.count(newline or "\r")
        words, vectors = read_text_rows(lines, path, header.dim, first_line, limit)
    _check_count(header.words, len(words), path, limit)
    return words, vectors


def _decode_head(head: bytes, source: Source, encoding: str) -> str:
    check_start(source.path, head)
    for magic, what in _OTHER_FORMATS.items():
        if head.startswith(magic):
            raise DataError(f"{source.path} is {what}.")
    text = head.decode(codec_for(encoding), "replace")
    if "\0" in text[:8] and not _HEADER.match(text):
        raise DataError(
            f"{source.path} is not a model or a vector file. If it is a fastText model from "
            "before 2017, use its .vec. If it is text, name its encoding, such as "
            f"{flag.encoding('utf-16')}."
        )
    return text


def _header_of(text: str, path: str) -> _Header | None:
    match = _HEADER.match(text)
    if not match or match.group(1, 2) == ("0", "1"):  # pandas' headings of two columns
        return None
    header = _Header(int(match[1]), int(match[2]), match[0])
    if not 1 <= header.dim <= MAX_DIM:
        raise DataError(
            f"The header of {path} says {header.dim:,} numbers a word, but the limit is 1 to "
            f"{MAX_DIM:,}. Correct its first line."
        )
    return header


def _first_rows(body: str, newline: str, path: str) -> list[str]:
    """The first lines that are not blank, from which the format and the dimension are judged."""
    check_blank(len(body) - len(body.lstrip(BLANK + "\n")), 0, path)
    lines = (match[0] for match in re.finditer(f"[^{newline}]+", body))
    return list(islice((line for line in lines if line.strip(BLANK)), _SAMPLE_LINES))


def _is_text(sample: list[str], source: Source) -> bool:
    """Whether enough lines end in a written number, which binary rows seldom happen to do.

    A file named .bin needs more such lines before it counts as text.
    """
    rows = sum(bool(_ENDS_IN_NUMBER.search(line.rstrip(BLANK)[-60:])) for line in sample)
    return rows > (len(sample) / 2 if source.suffix == ".bin" else len(sample) / 4)


def _dim_without_header(sample: list[str], path: str) -> int:
    if not sample:
        raise DataError(f"{path} is empty. Copy or make it again.")
    if not 1 <= (dim := usual_dim(sample)) <= MAX_DIM:
        raise not_vectors(path)
    firsts = [fields_of(line)[0] for line in sample]
    if len(firsts) > 1 and all(NUMBER.fullmatch(first) and "." in first for first in firsts):
        raise without_words(path)
    return dim


def _check_promise(header: _Header, source: Source, limit: int | None, bytes_each: int) -> None:
    """Before reading any rows, refuse a header that promises more than file or memory can hold."""
    numbers = min(header.words, limit or header.words) * header.dim
    promise = f"{source.path} promises {header.words:,} words of {header.dim:,} numbers"
    size = source.file.stat().st_size if source.file and not source.is_compressed else math.inf
    # A small file is read anyway, for a message that gives the line.
    if numbers * bytes_each > max(size, _HEAD):
        raise DataError(
            f"The header of {promise}, more than its {size:,} bytes can hold. It is cut short, or "
            "the header is wrong. Copy it again, or correct its first line."
        )
    if numbers > 1 << 26:
        import psutil

        if 4 * numbers > psutil.virtual_memory().total:
            raise DataError(
                f"The header of {promise}: {4e-9 * numbers:,.1f} GB, more than this machine's "
                "memory. `w2v convert --limit N` keeps the first words."
            )


def _check_count(promised: int, found: int, path: str, limit: int | None) -> None:
    mismatch = f"The header of {path} promises {promised:,} words, but the file has {found:,}"
    if found < min(promised, limit or promised):
        raise DataError(
            f"{mismatch}. It is cut short, or the header is wrong. Copy it again, or correct "
            "its first line."
        )
    if found > promised:
        log.warning(f"{mismatch}. All of them were read.")
