"""Benchmark files. What a file holds decides its kind; its name does not."""

import csv
import logging
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias

from w2v_cli.datasets.rated_pairs import Pair, holds_ratings, read_pairs, read_pairs_in_context
from w2v_cli.errors import DataError
from w2v_cli.files.downloads import check_download
from w2v_cli.files.sources import Source
from w2v_cli.tables.rows import Row, read_table

log = logging.getLogger(__name__)
MAX_CHARACTERS = 20_000_000
_SAMPLE_LINES = 200
_ANSWER_HEADING = re.compile(
    r"((right|correct)[ _])?answer|correct|right|key|solution|synonym", re.IGNORECASE
)
_WORD_HEADING = re.compile(r"word|question|prompt|target", re.IGNORECASE)
_CHOICE_HEADING = re.compile(r"(wrong|choice|option|distractor).*|[a-f]", re.IGNORECASE)
_ANALOGY_HEADING = re.compile(r"(word|w)?[ _]?[1-4a-d]|expected|answer", re.IGNORECASE)
_MISSPELLING_HEADINGS = ("misspelling", "correction")


class Analogy(NamedTuple):
    words: tuple[str, ...]
    """a, b, c and d, where a is to b as c is to d."""
    section: str


class Question(NamedTuple):
    words: tuple[str, ...]
    """The word, its synonym, and then the wrong choices."""


class Misspelling(NamedTuple):
    words: tuple[str, ...]
    """The misspelling and its correction."""


@dataclass(frozen=True)
class Misspellings:
    items: list[Misspelling]
    unit = "misspellings"


@dataclass(frozen=True)
class WordPairs:
    items: list[Pair]
    unit = "rated pairs"


@dataclass(frozen=True)
class Analogies:
    items: list[Analogy]
    unit = "analogies"


@dataclass(frozen=True)
class Synonyms:
    items: list[Question]
    unit = "synonym questions"


Benchmark: TypeAlias = WordPairs | Analogies | Synonyms | Misspellings


def read_benchmark(path: Path, encoding: str = "utf-8") -> Benchmark:
    check_download(path)
    source = Source.of(path)
    benchmark = _parse(_read_lines(source, encoding), source.path)
    if not benchmark or not benchmark.items:
        raise DataError(
            f"{source.path} holds no benchmark. Each row needs two words and a score, the four "
            "words of an analogy, or a word, its synonym and three or more wrong choices. "
            "Misspellings need the header misspelling,correction."
        )
    log.info(f"{source.path} holds {len(benchmark.items):,} {benchmark.unit}.")
    return benchmark


def _parse(lines: list[str], path: str) -> Benchmark | None:
    if any(line.count("\t") >= 7 and "<b>" in line for line in lines[:_SAMPLE_LINES]):
        return WordPairs(read_pairs_in_context(lines, path))
    if any(map(_heads_misspellings, lines[:_SAMPLE_LINES])):
        return Misspellings(_misspellings(lines, path))
    rows = _split(lines, path)
    width = _usual_width(rows)
    if holds_ratings(rows):
        return WordPairs(read_pairs(rows, path))
    for start, row in enumerate(rows[:_SAMPLE_LINES]):
        if len(row.cells) != width:
            continue
        if width >= 3 and _heads_questions(row):
            return Synonyms([_question(r, row, path) for r in rows[start + 1 :]])
        if width >= 5:
            return Synonyms([_question(r, None, path) for r in rows[start:]])
        if width == 4:
            return Analogies(_analogies(rows, row.line, path))
    return None


def _heads_misspellings(line: str) -> bool:
    """Both headings as whole cells. A title or a rated pair may have the two words as well."""
    cells = [cell.strip().strip('"').strip().casefold() for cell in re.split(r"[\t;|,]", line)]
    return set(_MISSPELLING_HEADINGS) <= set(cells) and not cells[-1][-1:].isdigit()


def _misspellings(lines: list[str], path: str) -> list[Misspelling]:
    def places(cells: list[str]) -> list[int]:
        names = [cell.casefold() for cell in cells]
        return [names.index(name) for name in _MISSPELLING_HEADINGS if name in names]

    rows = read_table([f"{line}\n" for line in lines], path, lambda cells: len(places(cells)) == 2)
    columns, found = places(next(rows).cells), []
    for line, cells in rows:
        words = tuple(cells[column] for column in columns if column < len(cells) and cells[column])
        if len(words) != 2:
            raise DataError(f"{path}, line {line}: a row needs a misspelling and a correction.")
        found.append(Misspelling(words))
    return found


def _read_lines(source: Source, encoding: str) -> list[str]:
    """Comments (`# note`, but not `#hashtag`) become blank lines, to keep the line numbers."""
    with source.open_text(encoding) as stream:
        text = stream.read(MAX_CHARACTERS + 1)
    if "\0" in text:
        raise source.not_text(encoding)
    if len(text) > MAX_CHARACTERS:
        raise DataError(
            f"{source.path} is over the limit of {MAX_CHARACTERS:,} characters for a benchmark. "
            "If it is the model, name it with -m."
        )
    return ["" if re.match(r"#+(\s|$)", line) else line for line in text.split("\n")]


def _split(lines: list[str], path: str) -> list[Row]:
    """The rows that are not empty. The separator is the first that gives most lines three cells."""
    sample = [line for line in lines[:_SAMPLE_LINES] if line.strip() and line[0] != ":"]
    fitting = (d for d in "\t;|," if 2 * sum(line.count(d) >= 2 for line in sample) > len(sample))
    if not (delimiter := next(fitting, None)):
        return [Row(number, line.split()) for number, line in enumerate(lines, 1) if line.strip()]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        rows = [Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise DataError(f"{path}, line {reader.line_num}: {error}. Check the quotes.") from error
    used = sorted({column for row in rows for column, cell in enumerate(row.cells) if cell})
    return [Row(line, _filled(cells, used)) for line, cells in rows if any(cells)]


def _filled(cells: list[str], used: list[int]) -> list[str]:
    """A row's cells, without the empty columns and the trailing cells that a spreadsheet adds."""
    last = max(column for column, cell in enumerate(cells) if cell)
    return [cells[column] for column in used if column <= last]


def _usual_width(rows: list[Row]) -> int:
    widths = Counter(len(row.cells) for row in reversed(rows) if not _starts_section(row))
    return max(widths, key=widths.__getitem__, default=0)


def _starts_section(row: Row) -> bool:
    return row.cells[0] == ":" or (row.cells[0].startswith(":") and len(row.cells) == 1)


def _heads_analogies(row: Row) -> bool:
    return all(map(_ANALOGY_HEADING.fullmatch, row.cells))


def _heads_questions(row: Row) -> bool:
    """An analogy such as `left right up down` must not pass for a header."""
    named = _columns(row, _WORD_HEADING) or _columns(row, _CHOICE_HEADING)
    return bool(named and _columns(row, _ANSWER_HEADING)) and not _heads_analogies(row)


def _analogies(rows: list[Row], first_line: int, path: str) -> list[Analogy]:
    analogies: list[Analogy] = []
    section = ""
    for row in rows:
        if _starts_section(row):
            section = " ".join(row.cells)[1:].strip()
        elif (row.line < first_line and not section) or (not analogies and _heads_analogies(row)):
            continue
        elif len(row.cells) == 4 and all(row.cells):
            analogies.append(Analogy(tuple(row.cells), section))
        else:
            raise DataError(f"{path}, line {row.line}: an analogy is four words.")
    return analogies


def _columns(header: Row, heading: re.Pattern[str]) -> list[int]:
    return [column for column, cell in enumerate(header.cells) if heading.fullmatch(cell)]


def _layout(header: Row) -> tuple[int, int, list[int]]:
    """The columns of the word, the answer and the choices."""
    word, answer = [*_columns(header, _WORD_HEADING), 0][0], _columns(header, _ANSWER_HEADING)[0]
    others = [column for column in range(len(header.cells)) if column not in (word, answer)]
    return word, answer, _columns(header, _CHOICE_HEADING) or others


def _question(row: Row, header: Row | None, path: str) -> Question:
    if header:
        cells = row.cells + [""] * len(header.cells)
        word_at, answer_at, choices_at = _layout(header)
        word, answer, choices = cells[word_at], cells[answer_at], [cells[n] for n in choices_at]
    else:
        word, *choices = row.cells
        answer = choices.pop() if _marks_choice(choices) else "".join(choices[:1])
    if answer not in choices and (position := _position(answer)) in range(len(choices)):
        answer = choices[position]
    wrong = [choice for choice in choices if choice and choice != answer]
    if not (word and answer and wrong):
        raise DataError(f"{path}, line {row.line}: a question needs a word, an answer and choices.")
    return Question((word, answer, *wrong))


def _marks_choice(choices: list[str]) -> bool:
    """Whether the last cell repeats a choice, or gives its letter."""
    return bool(choices) and (choices[-1] in choices[:-1] or _position(choices[-1]) >= 0)


def _position(letter: str) -> int:
    return "abcdef".find(letter.lower()) if len(letter) == 1 else -1
