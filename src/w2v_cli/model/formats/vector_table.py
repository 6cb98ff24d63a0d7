"""Vectors in a table from pandas or R: a column of words, and columns of numbers or of lists."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from statistics import median_high
from typing import TextIO

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import log
from w2v_cli.model.formats.foreign import not_vectors, without_words
from w2v_cli.model.formats.word2vec_text import NUMBER, fields_of, numbered_lines, usual_dim
from w2v_cli.reading.tables.delimited import SEPARATORS, Row
from w2v_cli.reading.tables.layout import INDEX_HEADING, KEY_HEADINGS, counts_up
from w2v_cli.reading.tables.numbers import Numbers, is_number
from w2v_cli.reading.tables.table import Table, parse_table

_NO_DIMENSION = ("", "index", "unnamed: 0", "id", "count", "freq", "frequency", "rank", "cluster")
_NUMBERED = re.compile(r"(\D*)\d{1,9}")
_LIST = re.compile(r"\[.*\]|[-+.\de]+( [-+.\de]+)+", re.DOTALL)
_QUOTED_LIST = re.compile(r'[,;\t]"\[ *-?\d\.\d*e?[-+\d]*,? ')
_SPACED_CSV = re.compile(r"[,;] [-+.,\de]+[,;] [-+.,\de]+\s*$")
_SPACED_DECIMAL_COMMAS = re.compile(r"\S+( -?\d+(,\d+)?(e-?\d+)?)+\s*")
_CELLS_AT_ONCE = 1 << 16


def is_table(lines: list[str]) -> bool:
    """Whether a file's first lines are a table's, and not GloVe's: a bare word, then numbers."""
    if any(_QUOTED_LIST.search(line) for line in lines[1:3]):
        return True
    rows = [fields_of(line.lstrip(" ")) for line in lines]
    if not (dim := usual_dim(lines[1:] or lines)):
        return any(re.search(r"\d", line) for line in lines)
    first, *others = rows
    is_named = len(first) in (dim, dim + 1) and not any(map(NUMBER.fullmatch, first[1:]))
    is_indexed = counts_up([row[0] for row in rows]) and all(len(row) > dim + 1 for row in rows)
    return bool(others) and (
        (dim > 1 and is_named)
        or _is_numbered_header(first, _have_decimals(lines))
        or is_indexed
        or all(re.match(r'"[^"]+"[ \t]', line) for line in lines)
        or all(_SPACED_CSV.search(line[-100:]) for line in lines[1:])
    )


def text_table(stream: TextIO, path: str, first_lines: list[str]) -> Table:
    is_header = partial(_is_numbered_header, have_decimals=_have_decimals(first_lines))
    is_spaced = all(_SPACED_DECIMAL_COMMAS.fullmatch(line[:2000]) for line in first_lines[-2:])
    return parse_table(
        _lines(stream, path), path, is_header, " " if is_spaced else f"{SEPARATORS} "
    )


def read_table_rows(table: Table, limit: int | None) -> tuple[list[str], Floats]:
    has_lists = [any(map(_LIST.fullmatch, row.cells)) for row in table.sample[:2]]
    if has_lists == [False, True]:
        table.take_header()
    table.guess_header()
    if any("." in cell and is_number(cell) for cell in table.header):
        log.warning(f"{table.path}: line {table.header_line} has text, so is taken as the header.")
    has_header = bool(table.header)
    usual = median_high([len(row.cells) for row in table.sample] or [0])
    table.header = table.header or [str(number + 1) for number in range(usual)]
    word, columns = _layout(table, has_header)
    rows, words, numbers, dim = islice(table.even_rows(), limit), [], bytearray(), 0
    while block := list(islice(rows, 1 + _CELLS_AT_ONCE // len(table.header))):
        words += [cells[word] for _, cells in block]
        block = [Row(line, _numbers_in(cells, columns)) for line, cells in block]
        dim = dim or len(block[0].cells)
        numbers += _parse(block, dim, table.path).data
    return words, np.frombuffer(numbers, np.float32).reshape(-1, dim or 1)


def _layout(table: Table, has_header: bool) -> tuple[int, list[int]]:
    """The column of the words, and those of the numbers."""
    headings, layout = [heading.casefold() for heading in table.header], table.layout()
    filled = [n for n, cells in enumerate(layout.cells[: len(headings)]) if cells]
    lists = [n for n in filled if all(map(_LIST.fullmatch, layout.cells[n]))]
    texts = [n for n in filled if n in layout.texts and n not in lists]
    numeric = [n for n in filled if n not in texts + lists]
    if not (lists or len(numeric) > 1):
        raise not_vectors(table.path)
    if len(texts) > 1 and layout.named is None:
        raise DataError(
            f"{table.path} has {len(texts)} columns that are not numbers. If it holds vectors, "
            "head the column of words `word`."
        )
    word = (texts or filled)[0] if layout.named is None else layout.named
    if layout.named is None and not texts:  # item ids are whole numbers, but so are row numbers
        ids = layout.cells[word]
        if not all(map(str.isdecimal, ids)) or (counts_up(ids) and not headings[word]):
            raise without_words(table.path)

    unfit = {word, *layout.index, *(n for n, name in enumerate(headings) if name in _NO_DIMENSION)}
    series = _series(headings) if has_header else [n for n in filled if n not in texts]
    columns = lists[:1] or [n for n in series or numeric if n not in unfit]
    if not columns:
        raise not_vectors(table.path)
    if left := sorted(set(filled) - {word, *layout.index, *columns}):
        names = ", ".join(repr(table.header[n][:40]) for n in left[:5])
        log.warning(f"{table.path}: these columns are taken as no part of the vectors: {names}.")
    return word, columns


def _series(headings: list[str]) -> list[int]:
    """The columns of the longest run of headings such as `V1`, `V2`, `V3`, in that order."""
    stems = {n: match[1] for n, name in enumerate(headings) if (match := _NUMBERED.fullmatch(name))}
    usual = [stem for stem, count in Counter(stems.values()).most_common(1) if count > 1]
    columns = [column for column, stem in stems.items() if stem in usual]
    return sorted(columns, key=lambda column: int(headings[column].removeprefix(usual[0])))


def _numbers_in(cells: list[str], columns: list[int]) -> list[str]:
    if len(columns) == 1 and _LIST.fullmatch(cells[columns[0]]):
        return re.findall(r"[^\s,\[\]]+", cells[columns[0]]) or [""]
    return [cells[column] for column in columns]


def _parse(rows: list[Row], dim: int, path: str) -> Floats:
    for line, cells in rows:
        if len(cells) != dim:
            raise DataError(f"{path}, line {line}: expected {dim} numbers, but found {len(cells)}.")
    with np.errstate(over="ignore"):  # infinity is refused later, by the word's name
        try:
            return np.array([row.cells for row in rows], np.float32)
        except ValueError:  # decimal commas, or a cell that is wrong
            read = Numbers(cell for row in rows for cell in row.cells).read
            values = [[read(cell, f"{path}, line {n}") for cell in cells] for n, cells in rows]
            return np.array(values, np.float32)


def _is_numbered_header(cells: list[str], have_decimals: bool) -> bool:
    """pandas heads its columns 0, 1, 2, which could also be a word's vector."""
    numbers = [cell for cell in cells if is_number(cell)]
    labels = {cell.casefold() for cell in cells} - set(numbers)
    is_labelled = any(label in KEY_HEADINGS or INDEX_HEADING.fullmatch(label) for label in labels)
    return (
        len(numbers) > 1
        and counts_up(numbers)
        and bool(is_labelled or (have_decimals and (len(numbers) > 2 or not labels)))
    )


def _have_decimals(lines: list[str]) -> bool:
    return len(lines) > 1 and re.search(r"\d\.\d|[;\t ]-?\d,\d", lines[-1]) is not None


def _lines(stream: TextIO, path: str) -> Iterator[str]:
    """The lines, within a vector file's limits. Blank ones are put back, to keep the numbers."""
    last = 0
    for block in numbered_lines(stream, path, 1, None):
        for number, line in block.items():
            yield from "\n" * (number - last - 1)
            yield line.rstrip("\r").replace("\r", " ") + "\n"  # csv refuses a stray CR
            last = number
