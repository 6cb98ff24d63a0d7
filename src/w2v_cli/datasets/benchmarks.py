"""Benchmark files. What a file holds decides its kind; its name does not."""

import logging
import re
from dataclasses import dataclass
from pathlib import Path
from statistics import median_low
from typing import NamedTuple, TypeAlias

from w2v_cli.datasets import questions, rated_pairs
from w2v_cli.datasets.questions import Analogy, Question
from w2v_cli.datasets.rated_pairs import Pair
from w2v_cli.datasets.sheet import ASIDE, CATEGORY, Sheet, headed
from w2v_cli.errors import DataError
from w2v_cli.files.downloads import check_download
from w2v_cli.files.sources import Source
from w2v_cli.tables.json_records import JSON
from w2v_cli.tables.table import WORD_HEADINGS, Limit, Table, open_table, parse_table, width
from w2v_cli.tables.typed_files import PARQUET, SPREADSHEETS

log = logging.getLogger(__name__)
LIMIT = Limit("a benchmark (a model goes after -m)", characters=20_000_000)
MAX_COLUMNS = 1000
_COMMENT = re.compile(r"#+(\s|$)")
"""`# note`, but not `#hashtag`."""
_MISSPELLING_HEADINGS = ("misspelling", "correction")
_CATEGORY_HEADINGS = ("|".join(WORD_HEADINGS), CATEGORY)


class Misspelling(NamedTuple):
    words: tuple[str, ...]
    """The misspelling and its correction."""


@dataclass(frozen=True)
class Misspellings:
    items: list[Misspelling]
    unit = "misspellings"


class Categorised(NamedTuple):
    words: tuple[str]
    category: str


@dataclass(frozen=True)
class Categories:
    items: list[Categorised]
    unit = "words in categories"


@dataclass(frozen=True)
class WordPairs:
    items: list[Pair]
    unit = "rated pairs"


@dataclass(frozen=True)
class SentencePairs:
    items: list[Pair]
    unit = "rated pairs of sentences"


@dataclass(frozen=True)
class Analogies:
    items: list[Analogy]
    unit = "analogies"


@dataclass(frozen=True)
class Synonyms:
    items: list[Question]
    unit = "synonym questions"


Benchmark: TypeAlias = WordPairs | SentencePairs | Analogies | Synonyms | Misspellings | Categories


def read_benchmark(path: Path, encoding: str = "utf-8") -> Benchmark:
    check_download(path)
    benchmark = _read(source := Source.of(path), encoding)
    if not benchmark.items:
        raise DataError(
            f"{source.path} holds no benchmark. Each row needs two words and a score, the four "
            "words of an analogy, or a word, its synonym and three or more wrong choices. "
            "Misspellings need the header misspelling,correction, sentences the header "
            "sentence1,sentence2,score, and categories the header word,category."
        )
    log.info(f"{source.path} holds {len(benchmark.items):,} {benchmark.unit}.")
    return benchmark


def _read(source: Source, encoding: str) -> Benchmark:
    path = source.path
    if source.suffix in (*SPREADSHEETS, *PARQUET, *JSON):
        return _from_table(open_table(source, encoding, _is_header, LIMIT))
    lines = ["\n" if _COMMENT.match(line) else line for line in LIMIT.lines_of(source, encoding)]
    if any(line.count("\t") >= 7 and "<b>" in line for line in lines[:200]):
        return WordPairs(rated_pairs.read_pairs_in_context(lines, path))
    table = parse_table(lines, path, _is_header)
    # Spaces come last, since titles and phrases hold them too.
    widths = [width(cells) for _, cells in table.sample if not cells[0].startswith(":")]
    if not table.header and median_low(widths or [0]) < 3:
        table = parse_table((line.replace("\t", " ") for line in lines), path, _names_items, " ")
    return _from_table(table)


def _from_table(table: Table) -> Benchmark:
    if any(width(row.cells) > MAX_COLUMNS for row in table.sample):
        raise DataError(
            f"{table.path} is over the limit of {MAX_COLUMNS:,} columns for a benchmark. "
            "If it is the model, name it with -m."
        )
    sheet = Sheet.of(table)
    if _heads_misspellings(sheet.header):
        columns = [sheet.headed(name)[0] for name in _MISSPELLING_HEADINGS]
        needed = "a row needs a misspelling and a correction"
        return Misspellings([Misspelling(sheet.words(row, columns, needed)) for row in sheet.rows])
    if _heads_categories(sheet.header):
        columns = [sheet.headed(name)[0] for name in _CATEGORY_HEADINGS]
        rows = (
            sheet.words(row, columns, "a row needs a word and a category") for row in sheet.rows
        )
        return Categories([Categorised((word,), category) for word, category in rows])
    if rated_pairs.heads_sentences(sheet.header):
        return SentencePairs(rated_pairs.read_sentence_pairs(sheet))
    if analogies := questions.read_headed_analogies(sheet):
        return Analogies(analogies)
    if rated_pairs.holds_ratings(sheet):
        return WordPairs(rated_pairs.read_pairs(sheet))
    if analogies := questions.read_analogies(sheet):
        return Analogies(analogies)
    return Synonyms(questions.read_questions(sheet))


def _is_header(cells: list[str]) -> bool:
    cells = cells[:MAX_COLUMNS]
    return _heads_misspellings(cells) or rated_pairs.heads_sentences(cells) or _names_items(cells)


def _names_items(cells: list[str]) -> bool:
    cells = cells[:MAX_COLUMNS]
    from_pandas = len(cells) > 2 and cells == [str(number) for number in range(len(cells))]
    return (
        from_pandas
        or _heads_categories(cells)
        or rated_pairs.is_header(cells)
        or questions.is_header(cells)
    )


def _heads_categories(cells: list[str]) -> bool:
    """A table of pairs or questions may have these two as well, but it has more besides."""
    others = len(cells) - len(headed(cells, ASIDE)) - 1
    return others <= 1 and all(headed(cells, name) for name in _CATEGORY_HEADINGS)


def _heads_misspellings(cells: list[str]) -> bool:
    """A rated pair may have the two words as well."""
    return (
        all(headed(cells, name) for name in _MISSPELLING_HEADINGS) and not cells[-1][-1:].isdigit()
    )
