"""A ready table of counts: a header of column labels, then a word and its counts on each row."""

import re
from array import array
from collections import Counter
from pathlib import Path

import numpy as np

from w2v_cli.base.arrays import Matrix
from w2v_cli.base.errors import DataError
from w2v_cli.base.idle import idle, refuse
from w2v_cli.base.messages import flag, log
from w2v_cli.counting.counts import Counts
from w2v_cli.reading.corpus.vocabulary import rank_words
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.layout import WORD_HEADINGS, counts_up
from w2v_cli.reading.tables.limit import Limit
from w2v_cli.reading.tables.numbers import Numbers, is_number
from w2v_cli.reading.tables.table import Table, open_table, width
from w2v_cli.reading.text.options import FOR_FILES, SELECTING, TextOptions
from w2v_cli.reading.text.tokens import TextRules

LIMIT = Limit("a table of counts")
MAX_COUNT = 10**12
MAX_CELLS = 10_000_000
"""Cells that are not 0, since only those are stored."""
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_YEAR = re.compile(r"[12]\d{3}")
_DOCUMENT_HEADINGS = ("doc_id", "docid", "doc", "document", "document_id", "file", "filename")
_DOCUMENT = re.compile(r".+\.txt|(text|doc|document)[ _]?\d+", re.IGNORECASE)
_TOTALS = ("total", "totals", "grand total", "sum", "all")
_SHAPE = "A table of counts has a header of column labels, then a word and its counts on each row."


def read_counts(path: Path, options: TextOptions, rules: TextRules) -> Counts:
    """The table, with its words normalised, stopped and stemmed as a corpus's are.

    Rows that then have the same word are added together.
    """
    from scipy.sparse import csr_array

    when = f"with {flag.counts}, as the table is already counted"
    refuse(*SELECTING, "window", when=when)
    idle(*(name for name in FOR_FILES if name != "header"), when=when)
    for_queries = ("phrases",) if options.of_items else ("tokenizer", "phrases")  # items keep case
    idle(*for_queries, when=f"in a table of {flag.counts}, only in later queries")
    table = open_table(Source.of(path), options.encoding, limit=LIMIT)
    if options.header:
        table.take_header()
    in_rows = _numbers_its_rows(table)
    if not in_rows:
        table.drop_index()
    table.number_columns()
    if not any(is_number(cell) for row in table.sample for cell in row.cells):
        raise DataError(f"{table.path} has no row of counts. {_SHAPE}")
    in_rows = in_rows or _names_documents(table)
    word_column = 0 if in_rows else _word_column(table)
    columns = _labels(table, word_column)
    words, matrix = _read_body(table, word_column, columns)
    words, columns, matrix = _without_totals(words, columns, matrix)
    if in_rows:
        log.warning(
            f"{table.path} has documents in its rows and words in its header, so it is read "
            "transposed. If its rows are words, head their column 'word'."
        )
        words, columns, matrix = columns, words, matrix.T.tocsr()

    terms = rules.reduce([rules.before_lemmas.normalise(word) for word in words])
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


def _numbers_its_rows(table: Table) -> bool:
    """As pandas saves a document-term matrix: no text but the header, whose corner is empty."""
    layout, (corner, first, *_) = table.layout(), [*table.header, "", ""]
    is_headed = not corner and not is_number(first) and not _is_corner(first)
    return is_headed and not layout.texts and bool(layout.cells) and counts_up(layout.cells[0])


def _names_documents(table: Table) -> bool:
    """By the first column's heading, as quanteda does, or by cells such as `a.txt` and `text1`."""
    if table.header[0].casefold() in _DOCUMENT_HEADINGS:
        return table.layout().texts in ([], [0])
    return not table.header[0] and all(_DOCUMENT.fullmatch(row.cells[0]) for row in table.sample)


def _word_column(table: Table) -> int:
    """Any other column that has text and no numbers, such as one of remarks, is dropped."""
    layout = table.layout()
    chosen = layout.words or 0
    if not layout.texts and not _is_corner(table.header[0]):
        log.warning(
            f"{table.path} has no column of words, so its first numbers stand for them. If it has "
            "documents in its rows, add a first column of their names, headed 'doc_id'."
        )
    remarks = {at for at in layout.texts if not any(map(is_number, layout.cells[at]))}
    remarks &= set(range(len(table.header))) - {chosen}
    if remarks:
        names = ", ".join(repr(table.header[at][:40]) for at in sorted(remarks))
        log.warning(f"{table.path}: left out {names}, which holds no counts.")
        table.drop_columns(remarks)
    return chosen - sum(at < chosen for at in remarks)


def _is_corner(heading: str) -> bool:
    """Other headings of an index, such as `x` and `no`, may be the first word of the counts."""
    return heading.casefold() in ("", "index", *WORD_HEADINGS)


def _labels(table: Table, word_column: int) -> list[str]:
    labels = table.header[: max(width(table.header), word_column + 1)]
    corner = labels.pop(word_column).casefold()
    where = f"{table.path}, line {table.header_line}"
    numbers = not _is_corner(corner) and all(map(str.isdecimal, labels))
    years = all(map(_YEAR.fullmatch, labels)) and labels == sorted(labels)
    if table.header_line and numbers and not years:
        raise DataError(
            f"{where} holds counts where the header should be. {_SHAPE} The header's first cell "
            f"is `word`, or is empty. If there is none, add {flag.header(False)}."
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
