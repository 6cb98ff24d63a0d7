"""Analogies and synonym questions: the benchmarks whose rows are words alone.

An analogy is a, b, c and d, where a is to b as c is to d. A question is a word, its synonym, and
then the wrong choices.
"""

import math
from bisect import bisect
from itertools import dropwhile

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import log
from w2v_cli.evaluation.benchmarks.sheet import ASIDE, CATEGORY, Item, Sheet, cell, headed
from w2v_cli.reading.tables.delimited import Row
from w2v_cli.reading.tables.numbers import is_number
from w2v_cli.reading.tables.table import width

_ANSWER = r"((right|correct)[ _.])?answer|correct|right|key|solution|synonym"
_ASKED = "word|question|prompt|target"
_CHOICE = r"(wrong|choice|option|distractor).*|[a-f]"
_FOURTH = "expected|answer|target|solution"
_TERM = rf"(word|term|[wvx])?[ _.-]?([1-4a-d]|[ab](\*|'|[ _]?star|[ _]?prime|[12]))|{_FOURTH}"


def is_header(cells: list[str]) -> bool:
    return _heads_analogies(cells) or _heads_questions(cells)


def read_headed_analogies(sheet: Sheet) -> list[Item]:
    """The analogies in the four columns that the header names, if it does."""
    terms, fourth = sheet.headed(_TERM), sheet.headed(_FOURTH)
    if not _heads_analogies(sheet.header) or set(terms) & set(sheet.numeric):
        return []
    terms.sort(key=lambda column: (column in fourth, sheet.header[column].casefold()))
    return _analogies(sheet, sheet.rows, terms, sheet.headed(CATEGORY)[:1])


def read_analogies(sheet: Sheet) -> list[Item]:
    """The analogies in four columns, or in five of which one is a category. Otherwise none."""
    columns, rows = _unheaded(sheet)
    if _heads_questions(sheet.header) or len(columns) not in (4, 5):
        return []
    category = _category(sheet, columns) if len(columns) == 5 else []
    if len(terms := [column for column in columns if column not in category]) != 4:
        return []
    if category and headed([cell(rows[0], category[0])], CATEGORY):
        rows = rows[1:]
    return _analogies(sheet, rows, terms, category)


def read_questions(sheet: Sheet) -> list[Item]:
    if _heads_questions(sheet.header):
        answer, aside = sheet.headed(_ANSWER)[0], sheet.headed(ASIDE)
        others = [n for n in range(len(sheet.header)) if n != answer and n not in aside]
        word = (sheet.headed(_ASKED) or others)[0]
        choices = sheet.headed(_CHOICE) or [column for column in others if column != word]
        return [
            _question(sheet, row, word, cell(row, answer), [cell(row, n) for n in choices])
            for row in sheet.rows
        ]
    columns, rows = _unheaded(sheet)
    return [_unheaded_question(sheet, row, columns[0]) for row in rows if len(columns) >= 5]


def _heads_analogies(cells: list[str]) -> bool:
    """`item,a,b,c,answer` heads questions, but `type,a,b,c,answer` does not."""
    only_terms = len(headed(cells, f"{_TERM}|{ASIDE}")) == len(cells)
    return len(headed(cells, _TERM)) == 4 and (only_terms or not _names_answer(cells))


def _heads_questions(cells: list[str]) -> bool:
    return _names_answer(cells) and not _heads_analogies(cells)


def _names_answer(cells: list[str]) -> bool:
    """Neither the analogy `left right up down` nor the pair `question answer 8` does."""
    named = headed(cells, _ANSWER) and headed(cells, f"{_ASKED}|{_CHOICE}")
    return bool(named) and len(cells) > 2 and not is_number(cells[-1])


def _unheaded(sheet: Sheet) -> tuple[list[int], list[Row]]:
    """The columns after a first one of numbers, and the rows below any long title."""
    columns = sheet.columns
    if len(columns) > 4 and sheet.numeric == columns[:1]:
        columns = columns[1:]
    first_section = min(sheet.sections, default=math.inf)

    def is_title(row: Row) -> bool:
        return width(row.cells) != columns[-1] + 1 and row.line < first_section

    return columns, list(dropwhile(is_title, sheet.rows)) if columns else []


def _category(sheet: Sheet, columns: list[int]) -> list[int]:
    """The column so headed, or else the first or last if it repeats as no question's word does."""
    if named := [column for column in sheet.headed(CATEGORY) if column in columns]:
        return named[:1]
    column = min(columns[0], columns[-1], key=sheet.variety)
    is_answer = all(_marks_choice([cell(row, n) for n in columns[1:]]) for row in sheet.rows)
    # An analogy's words come in pairs, so they repeat in pairs. A wrong choice may repeat alone.
    a, b, c, d = (sheet.variety(n) <= sheet.variety(column) for n in columns if n != column)
    if is_answer or a != b or c != d or 3 * sheet.variety(column) > 2 * len(sheet.rows):
        return []
    log.warning(
        f"{sheet.path}: took one column for categories, such as "
        f"{cell(sheet.rows[-1], column)[:40]!r}, and the others for analogies. For synonym "
        "questions, head the columns word, answer, wrong1 and so on."
    )
    return [column]


def _analogies(sheet: Sheet, rows: list[Row], terms: list[int], category: list[int]) -> list[Item]:
    widest = max(len(sheet.header), *(column + 1 for column in terms + category))
    if long := next((row for row in rows if width(row.cells) > widest), None):
        raise DataError(f"{sheet.path}, line {long.line}: an analogy is four words.")
    starts, names = list(sheet.sections), ["", *sheet.sections.values()]
    items = []
    for row in rows:
        name = cell(row, category[0]).lstrip(": ") if category else names[bisect(starts, row.line)]
        items.append(Item(sheet.words(row, terms, "an analogy is four words"), group=name))
    return items


def _unheaded_question(sheet: Sheet, row: Row, word: int) -> Item:
    choices = list(filter(None, row.cells[word + 1 :]))
    answer = choices.pop() if _marks_choice(choices) else "".join(choices[:1])
    return _question(sheet, row, word, answer, choices)


def _question(sheet: Sheet, row: Row, word: int, answer: str, choices: list[str]) -> Item:
    if answer not in choices and (position := _position(answer)) in range(len(choices)):
        answer = choices[position]
    wrong = [choice for choice in choices if choice and choice != answer]
    if not (cell(row, word) and answer and wrong):
        raise DataError(
            f"{sheet.path}, line {row.line}: a question needs a word, an answer and choices."
        )
    return Item((cell(row, word), answer, *wrong))


def _marks_choice(choices: list[str]) -> bool:
    """Whether the last cell repeats a choice, or gives its letter."""
    return bool(choices) and (choices[-1] in choices[:-1] or _position(choices[-1]) >= 0)


def _position(letter: str) -> int:
    return "abcdef".find(letter.lower()) if len(letter) == 1 else -1
