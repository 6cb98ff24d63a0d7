"""Benchmark files. What a file holds decides its kind; its name does not."""

import re
from enum import StrEnum
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import flag, log
from w2v_cli.evaluation.benchmarks import lookalikes, questions, rated_pairs
from w2v_cli.evaluation.benchmarks.sheet import ASIDE, CATEGORY, Item, Sheet, headed
from w2v_cli.reading.files.kinds import check_download
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.tables.json_records import JSON
from w2v_cli.reading.tables.layout import WORD_HEADINGS
from w2v_cli.reading.tables.limit import Limit
from w2v_cli.reading.tables.table import Table, open_table, parse_table, width
from w2v_cli.reading.tables.typed_files import SPREADSHEETS, TYPED

LIMIT = Limit("a benchmark (is it the model?)", characters=20_000_000)
MAX_COLUMNS = 1000
_COMMENT = re.compile(r"#+(\s|$)")
"""`# note`, but not `#hashtag`."""
_MISSPELLING_HEADINGS = ("misspelling", "correction")
_CATEGORY_HEADINGS = ("|".join(WORD_HEADINGS), CATEGORY)


class Kind(StrEnum):
    WORD_PAIRS = "rated pairs"
    SENTENCE_PAIRS = "rated pairs of sentences"
    ANALOGIES = "analogies"
    SYNONYMS = "synonym questions"
    MISSPELLINGS = "misspellings"
    CATEGORIES = "words in categories"


class Benchmark(NamedTuple):
    kind: Kind
    items: list[Item]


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
    if benchmark.kind != Kind.SENTENCE_PAIRS:
        lookalikes.refuse_long_words(source.path, [item.words for item in benchmark.items])
    log.info(f"{source.path} holds {len(benchmark.items):,} {benchmark.kind}.")
    return benchmark


def _read(source: Source, encoding: str) -> Benchmark:
    path = source.path
    if source.suffix in (*SPREADSHEETS, *TYPED, *JSON):
        return _from_table(_unless_texts(open_table(source, encoding, _is_header, LIMIT)))
    lines = ["\n" if _COMMENT.match(line) else line for line in LIMIT.lines_of(source, encoding)]
    if any(line.count("\t") >= 7 and "<b>" in line for line in lines[:200]):
        return Benchmark(Kind.WORD_PAIRS, rated_pairs.read_pairs_in_context(lines, path))
    table = _unless_texts(parse_table(lines, path, _is_header))
    # Spaces come last, since titles and phrases hold them too.
    widths = [width(cells) for _, cells in table.sample if not cells[0].startswith(":")]
    if not table.header and median_low(widths or [0]) < 3:
        table = parse_table((line.replace("\t", " ") for line in lines), path, _names_items, " ")
        if not table.header:
            lookalikes.refuse_running_text(table)
    return _from_table(table)


def _unless_texts(table: Table) -> Table:
    if not _is_header(table.header):
        lookalikes.refuse_labelled_texts(table)
    return table


def _from_table(table: Table) -> Benchmark:
    if any(width(row.cells) > MAX_COLUMNS for row in table.sample):
        raise DataError(
            f"{table.path} is over the limit of {MAX_COLUMNS:,} columns for a benchmark. If it is "
            f"the model, name it with {flag.model}."
        )
    lookalikes.refuse_judgements(table)
    sheet = Sheet.of(table)
    if _heads_misspellings(sheet.header):
        both = _cells_under(sheet, _MISSPELLING_HEADINGS, "a misspelling and a correction")
        return Benchmark(Kind.MISSPELLINGS, list(map(Item, both)))
    if _heads_categories(sheet.header):
        both = _cells_under(sheet, _CATEGORY_HEADINGS, "a word and a category")
        return Benchmark(Kind.CATEGORIES, [Item((word,), group=name) for word, name in both])
    if rated_pairs.heads_sentences(sheet.header):
        return Benchmark(Kind.SENTENCE_PAIRS, rated_pairs.read_sentence_pairs(sheet))
    if analogies := questions.read_headed_analogies(sheet):
        return Benchmark(Kind.ANALOGIES, analogies)
    if rated_pairs.holds_ratings(sheet):
        return Benchmark(Kind.WORD_PAIRS, rated_pairs.read_pairs(sheet))
    if analogies := questions.read_analogies(sheet):
        return Benchmark(Kind.ANALOGIES, analogies)
    return Benchmark(Kind.SYNONYMS, questions.read_questions(sheet))


def _cells_under(sheet: Sheet, headings: tuple[str, str], needed: str) -> list[tuple[str, ...]]:
    columns = [sheet.headed(name)[0] for name in headings]
    return [sheet.words(row, columns, f"a row needs {needed}") for row in sheet.rows]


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
