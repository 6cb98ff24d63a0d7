"""A ready table of counts: a header of column labels, then a word and its counts on each row."""

import logging
import re
from array import array
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median_high

import numpy as np

from w2v_cli.arrays import Matrix
from w2v_cli.corpus.vocabulary import rank_words
from w2v_cli.counting.counts import Counts
from w2v_cli.errors import DataError
from w2v_cli.files.bounded_lines import bounded_lines
from w2v_cli.files.sources import Source
from w2v_cli.tables.rows import Row, read_table
from w2v_cli.text.options import TextOptions
from w2v_cli.text.tokens import TextRules

log = logging.getLogger(__name__)
MAX_COUNT = 10**12
MAX_CELLS = 10_000_000
"""Cells that are not 0, since only those are stored."""
_NUMBER = re.compile(r"[-+]?\d[\d\s.,'’]*(e[-+]?\d+)?", re.IGNORECASE)
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2}([.,]\d{3})+")
_CORNER = re.compile(r"((word|term|token)s?)?", re.IGNORECASE)
_YEAR = re.compile(r"[12]\d{3}")
_TOTALS = ("total", "totals", "grand total", "sum", "all")
_SHAPE = "A table of counts has a header of column labels, then a word and its counts on each row."


def read_counts(path: Path, options: TextOptions, rules: TextRules) -> Counts:
    """The table, with its words normalised, stopped and stemmed as a corpus's are.

    Rows that then have the same word are added together.
    """
    from scipy.sparse import csr_array

    source = Source.of(path)
    lines = bounded_lines(source, options.encoding, "a table of counts")
    rows = _rows_from_header(lines, source.path)
    columns = _labels(next(rows), source.path)
    words, matrix = _read_body(rows, columns, source.path)
    words, columns, matrix = _without_totals(words, columns, matrix)

    terms = rules.reduce([rules.normalise(word) for word in words])
    index = {term: number for number, term in enumerate(dict.fromkeys(filter(None, terms)))}
    kept = [row for row, term in enumerate(terms) if term]
    cells = ([index[terms[row]] for row in kept], kept)
    matrix = csr_array((np.ones(len(kept), np.int64), cells), (len(index), len(words))) @ matrix
    min_count = options.min_count or 1
    vocabulary, ranks = rank_words(list(index), matrix.sum(axis=1), min_count, options.max_vocab)
    if not vocabulary:
        raise DataError(f"No word of {source.path} is left with a count of at least {min_count}.")
    log.info(f"Read {len(words):,} words × {len(columns):,} columns and kept {len(vocabulary):,}.")
    return Counts(
        vocabulary=vocabulary,
        rules=rules,
        matrix=matrix[[index[word] for word in vocabulary.words]].sorted_indices(),
        columns=columns,
        options={"min_count": min_count, "max_vocab": options.max_vocab},
        table_order=ranks[ranks >= 0].tolist(),
    )


def _rows_from_header(lines: list[str], path: str) -> Iterator[Row]:
    """The header and the rows below it, without any title above them.

    A header's labels can be any text, so it is recognised by being as wide as the rows of numbers.
    """
    first_rows = islice(read_table(lines, path, _holds_counts), 20)
    sample = [row.cells for row in first_rows if _holds_counts(row.cells)]
    if not sample:
        raise DataError(f"{path} has no row of counts. {_SHAPE}")
    width = median_high(map(_width, sample))
    # A sheet may leave its first columns empty.
    margin = min(len(cells) - _width(cells[::-1]) for cells in sample)

    def is_header(cells: list[str]) -> bool:
        return _width(cells) >= width or (sum(map(bool, cells)) > 2 and _width(cells) == width - 1)

    return (
        row if any(row.cells[:margin]) else Row(row.line, row.cells[margin:])
        for row in read_table(lines, path, is_header)
    )


def _holds_counts(cells: list[str]) -> bool:
    """Whether at least half the cells after the word are numbers. Half, to allow for typos."""
    numbers = [bool(_NUMBER.fullmatch(cell)) for cell in cells[1:] if cell]
    return 2 * sum(numbers) >= len(numbers) > 0


def _width(cells: list[str]) -> int:
    """The number of cells up to and including the last one that is not empty."""
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1]), 0)


def _labels(header: Row, path: str) -> list[str]:
    corner, *labels = header.cells[: _width(header.cells)] or [""]
    where = f"{path}, line {header.line}"
    numbers = not _CORNER.fullmatch(corner) and all(map(str.isdecimal, labels))
    if numbers and not (all(map(_YEAR.fullmatch, labels)) and labels == sorted(labels)):
        raise DataError(
            f"{where} holds counts where the header should be. {_SHAPE} "
            "The header's first cell is `word`, or is empty."
        )
    for label, times in Counter(filter(None, labels)).items():
        if times > 1:
            raise DataError(f"{where}: the label {label[:40]!r} stands twice. Rename one.")
    return labels


def _read_body(rows: Iterator[Row], columns: list[str], path: str) -> tuple[list[str], Matrix]:
    from scipy.sparse import csr_array

    lines: dict[str, int] = {}
    counts, count_columns, row_starts = array("q"), array("i"), array("i", [0])
    for line, (label, *values) in rows:
        where, word = f"{path}, line {line}", " ".join(label.split())
        if values[: len(columns)] == columns and not _holds_counts([label, *values]):
            continue  # the header again, as on each page of an export
        if not _width(values) <= len(columns) <= len(values):
            raise DataError(
                f"{where} has {_width(values)} counts, but the header has {len(columns)} labels "
                f"after its first cell. {_SHAPE}"
            )
        if not word:
            raise DataError(f"{where} has no word in its first cell. {_SHAPE}")
        if word in lines:
            raise DataError(f"{where}: {word[:40]!r} is also on line {lines[word]}. Keep one.")
        filled = [column for column, value in enumerate(values) if value not in ("", "0")]
        counts.extend(_count(values[column], where, columns[column]) for column in filled)
        count_columns.extend(filled)
        row_starts.append(len(counts))
        lines[word] = line
        if len(counts) > MAX_CELLS:
            raise DataError(
                f"{where}: over the limit of {MAX_CELLS:,} cells above 0 for a table of counts. "
                "Leave out its rarest words."
            )
    return list(lines), csr_array((counts, count_columns, row_starts), (len(lines), len(columns)))


def _count(text: str, where: str, column: str) -> int:
    if column and text.isdecimal() and len(text) < 10:  # the usual cell needs none of the checks
        return int(text)
    where = f"{where}: {text[:40]!r}"
    if not column:
        raise DataError(f"{where} is in a column that has no label. Give it one in the header.")
    if _THOUSANDS_OR_DECIMALS.fullmatch(text):
        raise DataError(f"{where} could have thousands or decimals. Write it with digits only.")
    try:
        number = float(re.sub(r"(?<=\d)[\s'’](?=\d{3}\b)", "", text).replace(",", "."))
    except ValueError:
        number = -1.0
    if not (0 <= number <= MAX_COUNT and number.is_integer()):
        raise DataError(
            f"{where}, under {column[:40]!r}, is not a count: a whole number from 0 to 10^12."
        )
    return int(number)


def _without_totals(
    words: list[str], columns: list[str], matrix: Matrix
) -> tuple[list[str], list[str], Matrix]:
    """Drop the columns that have no label, and any row or column of totals."""
    labelled = [number for number, label in enumerate(columns) if label]
    columns, matrix = [columns[number] for number in labelled], matrix[:, labelled]
    rows, kept = _all_but_total(words, matrix), _all_but_total(columns, matrix.T)
    return words[rows], columns[kept], matrix[rows, kept]


def _all_but_total(labels: list[str], lines: Matrix) -> slice:
    """The rows of `lines` to keep.

    The last or the first is a total if it equals the others' sum and has a label such as `total`.
    """
    for end, others in ((len(labels) - 1, slice(-1)), (0, slice(1, None))):
        if len(labels) > 2 and np.array_equal(lines[others].sum(axis=0), lines[[end]].sum(axis=0)):
            if labels[end].casefold() in _TOTALS:
                log.info(f"Left out {labels[end]!r}, which is the sum of the others.")
                return others
            log.warning(f"{labels[end]!r} is the sum of the others. If it is a total, remove it.")
    return slice(None)
