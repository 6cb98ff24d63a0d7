"""Pairs of words that people have rated: finding the words and the score among the columns."""

import re

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, log
from w2v_cli.evaluation.benchmarks.sheet import ASIDE, Item, Sheet, cell, headed
from w2v_cli.reading.tables.delimited import Row
from w2v_cli.reading.tables.numbers import Numbers

_WORD = r"(word|term|item|w)[ _.-]?[12ab]"
_SENTENCE = r"(sentence|sent|text)[ _.-]?[12ab]"
_SCORES = (
    r"score|gold|sim(ilarity|lex\d*)?|relatedness|rating",
    r".*(score|mean|average|avg|gold|human).*",
    r"sim.*|.*(similarity|relatedness|rating).*",
)
"""Headings of the score, the surest first."""
_NO_SCORE = (
    r"(.*[^a-z])?(sd|se|n|num|id|index|min|max|var|variance|std(ev|dev)?|dev(iation)?|err(or)?"
    r"|count|freq(uency)?)([^a-z].*)?"
)
_CONTEXT_WORDS = 10
"""How many words on each side of a marked word count as its context."""


def is_header(cells: list[str]) -> bool:
    return len(headed(cells, _WORD)) == 2


def heads_sentences(cells: list[str]) -> bool:
    return len(headed(cells, _SENTENCE)) == 2


def read_sentence_pairs(sheet: Sheet) -> list[Item]:
    """An empty sentence is kept, and counts as not covered."""
    first, second = sheet.headed(_SENTENCE)
    numbers = sorted(set(sheet.numeric) - {first, second, *sheet.headed(_NO_SCORE)})
    scores = _named_scores(sheet, numbers or sheet.columns) or numbers
    if len(scores) != 1 and sheet.rows:
        raise DataError(f"{sheet.path} needs one column of ratings. Head it score.")
    both = [(cell(row, first), cell(row, second)) for row in sheet.rows]
    return list(map(Item, both, _ratings(sheet.rows, scores[0], sheet.path))) if both else []


def holds_ratings(sheet: Sheet) -> bool:
    columns, numeric = sheet.columns, sheet.numeric
    is_named = is_header(sheet.header) or _named_scores(sheet, numeric)
    is_placed = set(numeric) & set(columns[2:]) or (len(columns) == 3 and numeric == columns[:1])
    return bool(len(columns) >= 3 and numeric and (is_named or is_placed))


def read_pairs(sheet: Sheet) -> list[Item]:
    """Take the columns that the headings name, or else two of words and the next of numbers."""
    words, could_be_others = _word_columns(sheet)
    numbers = [column for column in sheet.numeric if column not in words]
    if not numbers:
        return []
    numbers = sorted(set(numbers) - set(sheet.headed(_NO_SCORE))) or numbers
    later = [column for column in numbers if column > words[1]]
    score, *rivals = _named_scores(sheet, numbers) or later or numbers[-1:]
    if rivals or could_be_others:
        first, second, third = (_name(sheet, column) for column in (*words, score))
        log.warning(
            f"{sheet.path}: took the words from columns {first} and {second}, and the score from "
            f"column {third}. To choose others, head them word1, word2 and score."
        )
    missing = "a word is missing. Add it, or remove the row"
    both = [sheet.words(row, words, missing) for row in sheet.rows]
    return list(map(Item, both, _ratings(sheet.rows, score, sheet.path)))


def read_pairs_in_context(lines: list[str], path: str) -> list[Item]:
    """SCWS: id, word, tag, word, tag, two passages, the mean rating, and then each person's.

    Its passages hold bare quotes, so it is not CSV.
    """
    rows: list[Row] = []
    contexts = []
    for number, line in enumerate(lines, 1):
        if not line.strip() or not (rows or "<b>" in line):
            continue
        rows.append(row := Row(number, [each.strip() for each in line.split("\t")]))
        passages = [re.split("</?b>", cell(row, column)) for column in (5, 6)]
        if any(len(parts) < 3 for parts in passages) or not (cell(row, 1) and cell(row, 3)):
            raise DataError(
                f"{path}, line {number}: each passage needs its word, marked as <b> word </b>."
            )
        contexts.append(tuple(_nearby(parts[0], parts[2]) for parts in passages))
    rated = zip(rows, _ratings(rows, 7, path), contexts, strict=True)
    return [Item((r.cells[1], r.cells[3]), rating, contexts=near) for r, rating, near in rated]


def _nearby(before: str, after: str) -> list[str]:
    return before.split()[-_CONTEXT_WORDS:] + after.split()[:_CONTEXT_WORDS]


def _word_columns(sheet: Sheet) -> tuple[list[int], bool]:
    """The two columns, and whether there was a choice."""
    if is_header(sheet.header):
        return sorted(sheet.headed(_WORD), key=lambda n: sheet.header[n][-1].lower()), False
    texts = sorted(set(sheet.columns) - set(sheet.numeric))
    if texts == [0] and len(sheet.numeric) >= 10:
        raise DataError(
            f"{sheet.path} looks like word vectors, not a benchmark. Name a model with "
            f"{flag.model}."
        )
    if len(texts) < 2:  # item ids are numbers
        return sheet.columns[:2], False
    if len(not_aside := sorted(set(texts) - set(sheet.headed(ASIDE)))) >= 2:
        texts = not_aside
    if len(texts) > 3 and not any(texts[1] < column < texts[3] for column in sheet.numeric):
        raise DataError(
            f"{sheet.path} has several columns of words before its numbers. For rated pairs, head "
            "the columns word1, word2 and score. For questions, give the answer as a word or a "
            "letter."
        )
    if len(texts) == 2 or texts[2] > max(sheet.numeric):
        return texts[:2], len(texts) > 2
    return sorted(sorted(texts[:3], key=sheet.variety, reverse=True)[:2]), True


def _named_scores(sheet: Sheet, columns: list[int]) -> list[int]:
    named = (sorted(set(sheet.headed(pattern)) & set(columns)) for pattern in _SCORES)
    return next(filter(None, named), [])


def _name(sheet: Sheet, column: int) -> str:
    heading = "".join(sheet.header[column : column + 1])
    return repr(heading[:40]) if heading else str(column + 1)


def _ratings(rows: list[Row], column: int, path: str) -> list[float]:
    read = Numbers(cell(row, column) for row in rows).read
    return [read(cell(row, column), f"{path}, line {row.line}") for row in rows]
