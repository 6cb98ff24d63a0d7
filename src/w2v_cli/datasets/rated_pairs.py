"""Pairs of words that people have rated: finding the words and the score among the columns."""

import logging
import math
import re
from typing import NamedTuple

from w2v_cli.errors import DataError
from w2v_cli.tables.rows import Row

log = logging.getLogger(__name__)
_SAMPLE_ROWS = 200
_WORD_HEADING = re.compile(r"(word|term|item|w)[ _-]?[12ab]", re.IGNORECASE)
_SCORE_HEADINGS = ("score|mean|average|gold|human", r"^sim|similarity|relatedness|rating")


class Context(NamedTuple):
    before: str
    after: str


class Pair(NamedTuple):
    words: tuple[str, ...]
    rating: float
    contexts: tuple[Context, ...] = ()
    """The passage around each word, where the benchmark has them."""


def holds_ratings(rows: list[Row]) -> bool:
    numeric = _numeric_columns(rows)
    return len(numeric) >= 3 and (any(numeric[2:]) or numeric == [True, False, False])


def read_pairs(rows: list[Row], path: str) -> list[Pair]:
    """Take the columns that the headings name, or else two of words and the next of numbers."""
    numeric = _numeric_columns(rows)
    texts = [column for column, is_number in enumerate(numeric) if not is_number]
    numbers = [column for column, is_number in enumerate(numeric) if is_number]
    if texts == [0] and len(numbers) >= 10:
        raise DataError(f"{path} looks like word vectors, not a benchmark. Name a model with -m.")
    words = texts[:2] if len(texts) >= 2 else [0, 1]  # item ids are numbers
    scores = [column for column in numbers if column > words[1]] or numbers[-1:]
    header, rows = _take_header(rows, scores[0], path)

    named_words = [n for n, heading in enumerate(header) if _WORD_HEADING.fullmatch(heading)]
    if len(named_words) == 2:
        words = named_words
    elif len(texts) > 3 and texts[3] < scores[0]:
        raise DataError(
            f"{path} has several columns of words before its numbers. For rated pairs, head the "
            "columns word1, word2 and score. For questions, give the answer as a word or a letter."
        )
    named_score = _named_score(header, [column for column in numbers if column not in words])
    score = scores[0] if named_score is None else named_score
    if (named_score is None and len(scores) > 1) or (len(named_words) != 2 and len(texts) > 2):
        log.warning(
            f"{path}: took the words from columns {words[0] + 1} and {words[1] + 1}, and the score "
            f"from column {score + 1}. To choose others, head them word1, word2 and score."
        )
    return [_pair(row, words, score, path) for row in rows if row.cells != header]


def read_pairs_in_context(lines: list[str], path: str) -> list[Pair]:
    """SCWS: id, word, tag, word, tag, two passages, the mean rating, and then each person's.

    Its passages hold bare quotes, so it is not CSV.
    """
    pairs: list[Pair] = []
    for number, line in enumerate(lines, 1):
        if not line.strip() or not (pairs or "<b>" in line):
            continue
        row = Row(number, [cell.strip() for cell in line.split("\t")])
        passages = [re.split("</?b>", _cell(row, column)) for column in (5, 6)]
        if any(len(parts) < 3 for parts in passages):
            raise DataError(f"{path}, line {number}: each passage must mark its <b> word </b>.")
        contexts = tuple(Context(parts[0], parts[2]) for parts in passages)
        pairs.append(_pair(row, [1, 3], 7, path)._replace(contexts=contexts))
    return pairs


def _pair(row: Row, words: list[int], score: int, path: str) -> Pair:
    both, rating = tuple(_cell(row, column) for column in words), _number(_cell(row, score))
    if not all(both):
        raise DataError(f"{path}, line {row.line}: a word is missing. Add it, or remove the row.")
    if rating is None:
        raise DataError(
            f"{path}, line {row.line}: the score {_cell(row, score)[:40]!r} is not a number. "
            "Correct it, or remove the row."
        )
    return Pair(both, rating)


def _take_header(rows: list[Row], score: int, path: str) -> tuple[list[str], list[Row]]:
    """The header, if there is one, and the rows below it and below any titles."""
    start = next(n for n, row in enumerate(rows) if _number(_cell(row, score)) is not None)
    wide = [n for n in reversed(range(start)) if len(rows[n].cells) >= 3]
    for n in wide:
        cells = rows[n].cells
        if any(map(_WORD_HEADING.fullmatch, cells)) or _named_score(cells, [score]) is not None:
            return cells, rows[n + 1 :]
    if not wide:
        return [], rows[start:]
    log.info(f"{path}: line {rows[wide[0]].line} has no score, so it is taken as the header.")
    return rows[wide[0]].cells, rows[start:]


def _named_score(header: list[str], columns: list[int]) -> int | None:
    for pattern in _SCORE_HEADINGS:
        for column in columns:
            if column < len(header) and re.search(pattern, header[column], re.IGNORECASE):
                return column
    return None


def _numeric_columns(rows: list[Row]) -> list[bool]:
    """For each column that half of the rows reach, whether half of its cells are numbers."""
    sample = rows[:_SAMPLE_ROWS]
    width = sorted(len(row.cells) for row in sample)[len(sample) // 2] if sample else 0
    columns = ([cell for row in sample if (cell := _cell(row, n))] for n in range(width))
    return [
        bool(cells) and 2 * sum(_number(cell) is not None for cell in cells) >= len(cells)
        for cells in columns
    ]


def _cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _number(cell: str) -> float | None:
    """A decimal comma is as good as a point. The words "nan" and "infinity" are words."""
    try:
        number = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
