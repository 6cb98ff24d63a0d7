"""The text rows of word2vec, GloVe and fastText: a word, then its numbers.

Only ASCII spaces and tabs separate, since real words hold no-break spaces and U+0085.
"""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import TextIO

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import log
from w2v_cli.model.formats.foreign import MAX_DIM, check_blank

NUMBER = re.compile(r"[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf(inity)?)", re.I | re.A)
BLANK = " \t\r"
_BLOCK = 1 << 20
_MAX_LINE = 40 * MAX_DIM


def fields_of(line: str) -> list[str]:
    return re.split("[ \t]+", line.rstrip(BLANK))


def usual_dim(lines: Iterable[str]) -> int:
    """How many numbers most lines end in. A line's first field is a word even if it is a number."""
    return Counter(_count_numbers(fields_of(line)) for line in lines).most_common(1)[0][0]


def read_text_rows(
    stream: TextIO, path: str, dim: int, first_line: int, limit: int | None
) -> tuple[list[str], Floats]:
    """The rows after any header. Memory grows with what is read, whatever the header says."""
    words: list[str] = []
    numbers = bytearray()
    for rows in numbered_lines(stream, path, first_line, limit):
        pairs = [line.partition(" ")[::2] for line in rows.values()]
        vectors = parse_numbers([rest for _, rest in pairs], dim)
        if vectors is None:  # some row has an unusual word, or is wrong
            pairs = [_split(line, dim, f"{path}, line {n}") for n, line in rows.items()]
            vectors = np.loadtxt([rest for _, rest in pairs], np.float32, ndmin=2)
        words += [word for word, _ in pairs]
        numbers += vectors.data
    return words, np.frombuffer(numbers, np.float32).reshape(-1, dim)


def numbered_lines(
    stream: TextIO, path: str, number: int, limit: int | None, *, warn_if_cut: bool = True
) -> Iterator[dict[int, str]]:
    """Up to `limit` lines that are not blank, in blocks that map a line's number to its text.

    `number` is that of the stream's first line.
    """
    rows_read = blank = 0
    while rows_read != limit and (block := stream.read(_BLOCK) + stream.readline(_MAX_LINE)):
        lines = block.split("\n")
        last = number + len(lines) - 1
        if len(lines[-1]) >= _MAX_LINE:
            raise DataError(
                f"{path}, line {last}: over the limit of {_MAX_LINE:,} characters for a row of "
                "a vector file. Is it the right file?"
            )
        rows = [(n, line) for n, line in enumerate(lines, number) if line.strip(BLANK)]
        blank += len(block) - sum(len(line) + 1 for _, line in rows)
        check_blank(blank, rows_read + len(rows), path)
        if rows := rows[: limit and limit - rows_read]:
            if warn_if_cut and rows[-1][0] == last:
                log.warning(f"{path} does not end in a line break, so it may be cut short.")
            yield dict(rows)
        number, rows_read = last, rows_read + len(rows)


def parse_numbers(lines: list[str], dim: int) -> Floats | None:
    """lines × dim, in one call to NumPy's parser; or None if that is not what the lines hold."""
    try:
        with warnings.catch_warnings(action="ignore"):  # NumPy warns if every line is empty
            vectors = np.loadtxt(lines, np.float32, comments=None, ndmin=2)
    except ValueError:
        return None
    return vectors if vectors.shape == (len(lines), dim) else None


def _split(line: str, dim: int, where: str) -> tuple[str, str]:
    """A row's word, which may hold spaces, and its numbers.

    A word that ends in a number, such as `route 66`, looks like a row with one number too many,
    and is refused as one.
    """
    fields = fields_of(line)
    found = _count_numbers(fields)
    if found < dim < len(fields):
        raise DataError(f"{where}: {fields[-found - 1][:40]!r} is not a number. Correct that row.")
    if found != dim:
        raise DataError(
            f"{where}: expected {dim} numbers after the word, but found {found}. "
            "The row is wrong, or the file is cut short."
        )
    if sum(bool(NUMBER.fullmatch(field)) for field in fields[1:-dim]) >= max(2, dim - 1):
        raise DataError(f"{where} holds more than one row. Put back the line break between them.")
    word = re.match(f"[^ \t]*([ \t]+[^ \t]+){{{len(fields) - dim - 1}}}", line)
    assert word
    return word[0].lstrip(" \t"), " ".join(fields[-dim:])


def _count_numbers(fields: list[str]) -> int:
    return len(list(takewhile(NUMBER.fullmatch, reversed(fields[1:]))))
