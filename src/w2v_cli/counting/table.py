"""A ready table of counts: a header of column labels, then a word and its counts on each row."""

import logging
import re
from array import array
from collections import Counter
from pathlib import Path

import numpy as np

from w2v_cli.arrays import Matrix
from w2v_cli.corpus.vocabulary import rank_words
from w2v_cli.counting.counts import Counts
from w2v_cli.errors import DataError
from w2v_cli.files.sources import Source
from w2v_cli.tables.numbers import Numbers, is_number
from w2v_cli.tables.table import WORD_HEADINGS, Limit, Table, open_table, width
from w2v_cli.text.options import TextOptions
from w2v_cli.text.tokens import TextRules

log = logging.getLogger(__name__)
LIMIT = Limit("a table of counts")
MAX_COUNT = 10**12
MAX_CELLS = 10_000_000
"""Cells that are not 0, since only those are stored."""
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_CORNERS = ("", "index", *WORD_HEADINGS)
_YEAR = re.compile(r"[12]\d{3}")
_TOTALS = ("total", "totals", "grand total", "sum", "all")
_SHAPE = "A table of counts has a header of column labels, then a word and its counts on each row."


def read_counts(path: Path, options: TextOptions, rules: TextRules) -> Counts:
    """The table, with its words normalised, stopped and stemmed as a corpus's are.

    Rows that then have the same word are added together.
    """
    from scipy.sparse import csr_array

    table = open_table(Source.of(path), options.encoding, limit=LIMIT)
    if options.header:
        table.take_header()
    table.drop_index()
    table.number_columns()
    if not any(is_number(cell) for row in table.sample for cell in row.cells):
        raise DataError(f"{table.path} has no row of counts. {_SHAPE}")
    word_column = _word_column(table)
    columns = _labels(table, word_column)
    words, matrix = _read_body(table, word_column, columns)
    words, columns, matrix = _without_totals(words, columns, matrix)

    terms = rules.reduce([rules.normalise(word) for word in words])
    index = {term: number for number, term in enumerate(dict.fromkeys(filter(None, terms)))}
    kept = [row for row, term in enumerate(terms) if term]
    cells = ([index[terms[row]] for row in kept], kept)
    matrix = csr_array((np.ones(len(kept), np.int64), cells), (len(index), len(words))) @ matrix
    min_count = options.min_count or 1
    vocabulary, ranks = rank_words(list(index), matrix.sum(axis=1), min_count, options.max_vocab)
    if not vocabulary:
        raise DataError(f"No word of {table.path} is left with a count of at least {min_count}.")
    log.info(f"Read {len(words):,} words × {len(columns):,} columns and kept {len(vocabulary):,}.")
    return Counts(
        vocabulary=vocabulary,
        rules=rules,
        matrix=matrix[[index[word] for word in vocabulary.words]].sorted_indices(),
        columns=columns,
        options={"min_count": min_count, "max_vocab": options.max_vocab},
        table_order=ranks[ranks >= 0].tolist(),
    )


def _word_column(table: Table) -> int:
    """Any other column that has text and no numbers, such as one of remarks, is dropped."""
    headings = list(map(str.casefold, table.header))
    texts = [at for at in table.word_columns() if at < len(table.header)]
    chosen = next((at for at in texts if headings[at] in WORD_HEADINGS), [*texts, 0][0])
    if not texts and headings[0] not in _CORNERS:
        log.warning(f"{table.path} has no column of words, so its first numbers stand for them.")
    numeric = {at for row in table.sample for at, cell in enumerate(row.cells) if is_number(cell)}
    remarks = set(texts) - numeric - {chosen}
    if remarks:
        names = ", ".join(repr(table.header[at][:40]) for at in sorted(remarks))
        log.warning(f"{table.path}: left out {names}, which holds no counts.")
        table.drop_columns(remarks)
    return chosen - sum(at < chosen for at in remarks)


def _labels(table: Table, word_column: int) -> list[str]:
    labels = table.header[: max(width(table.header), word_column + 1)]
    corner = labels.pop(word_column).casefold()
    where = f"{table.path}, line {table.header_line}"
    numbers = corner not in _CORNERS and all(map(str.isdecimal, labels))
    years = all(map(_YEAR.fullmatch, labels)) and labels == sorted(labels)
    if table.header_line and numbers and not years:
        raise DataError(
            f"{where} holds counts where the header should be. {_SHAPE} "
            "The header's first cell is `word`, or is empty. If there is none, add --no-header."
        )
    if word_column:
        log.info(f"{table.path}: took the words from {corner!r}, and counts from the others.")
    for label, times in Counter(filter(None, labels)).items():
        if times > 1:
            raise DataError(f"{where}: the label {label[:40]!r} stands twice. Rename one.")
    return labels


def _read_body(table: Table, word_column: int, columns: list[str]) -> tuple[list[str], Matrix]:
    from scipy.sparse import csr_array

    lines: dict[str, int] = {}
    counts, count_columns, row_starts = array("q"), array("i"), array("i", [0])
    for line, cells in table.rows:
        where = f"{table.path}, line {line}"
        word = " ".join("".join(cells[word_column : word_column + 1]).split())
        values = cells[:word_column] + cells[word_column + 1 :]
        if not width(values) <= len(columns) <= len(values):
            raise DataError(
                f"{where} has {width(values)} counts, but the header has {len(columns)} labels "
                f"for them. {_SHAPE}"
            )
        if not word:
            raise DataError(f"{where} has no word. {_SHAPE}")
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
    cell = f"{where}: {text[:40]!r}"
    if not column:
        raise DataError(f"{cell} is in a column that has no label. Give it one in the header.")
    if _THOUSANDS_OR_DECIMALS.fullmatch(text):
        raise DataError(f"{cell} could have thousands or decimals. Write it with digits only.")
    number = Numbers().read(text, where) if is_number(text) and "%" not in text else -1.0
    if not (0 <= number <= MAX_COUNT and number.is_integer()):
        raise DataError(
            f"{cell}, under {column[:40]!r}, is not a count: a whole number from 0 to 10^12."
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
