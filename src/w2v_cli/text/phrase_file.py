"""The file that `w2v phrases` writes and a person edits. It is UTF-8, whatever the corpus is."""

import csv
import io
import logging
import math
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from w2v_cli.errors import DataError
from w2v_cli.files.sources import Source
from w2v_cli.tables.rows import Row, read_table
from w2v_cli.text.tokens import TextRules

log = logging.getLogger(__name__)
MAX_PHRASE_WORDS = 32
MAX_PHRASE_LINE = 100_000
MAX_LINES = 3_000_000
MAX_CHARACTERS = 100_000_000
_HEADINGS = ("phrase", "phrases")
# A spreadsheet would run these as formulas, unless an apostrophe stands first.
_FORMULA = re.compile(r"'*[=+\-@]")
# Where an editor has made spaces of the tabs, a score and a count end the phrase's cell.
_TRAILING_FIGURES = re.compile(r"[ ,;]+-?\d\.\d{4,}([ ,;]+\d+)?$")


class Phrase(NamedTuple):
    """One row of `w2v phrases`. A row that a person added has a NaN score and a count of None."""

    phrase: str
    score: float
    count: int | None  # type: ignore[assignment]  # the column's name hides tuple.count


def format_phrases(phrases: Iterable[Phrase]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(Phrase._fields)
    for phrase, score, count in phrases:
        guard = "'" if _FORMULA.match(phrase) else ""
        writer.writerow([guard + phrase, "" if math.isnan(score) else f"{score:.6f}", count])
    return text.getvalue().encode()


def read_phrases(path: Path, rules: TextRules) -> list[Phrase]:
    """Each phrase once, as `rules` would spell it, with `_` between its words."""
    rows = _read_rows(path)
    first = list(islice(rows, 1))
    header = [cell.casefold() for row in first for cell in row.cells]
    named = next((name for name in _HEADINGS if name in header), None)
    columns = (named, "score", "count") if named else Phrase._fields
    phrases: dict[str, Phrase] = {}
    lone_words = []
    for row in rows if named else chain(first, rows):
        record = dict(zip(header if named else columns, row.cells, strict=False))
        cell, score, count = (record.get(column, "") for column in columns)
        phrase = _spell(cell, rules)
        if phrase.count("_") >= MAX_PHRASE_WORDS:
            raise DataError(
                f"{path}, line {row.line}: over the limit of {MAX_PHRASE_WORDS} words for a "
                "phrase. Is this the file that `w2v phrases` wrote?"
            )
        if "_" in phrase:
            phrases.setdefault(phrase, Phrase(phrase, _score(score), _count(count)))
        elif cell:
            lone_words.append(f"line {row.line}, {cell[:40]!r}")
    if lone_words:
        log.warning(
            f"{path}: left out {len(lone_words):,} that are not two words or more, from "
            f"{lone_words[0]}. Put a whole phrase in the first column, or in one headed 'phrase'."
        )
    elif not phrases:
        log.warning(f"{path} holds no phrases, so nothing is joined.")
    return list(phrases.values())


def _read_rows(path: Path) -> Iterator[Row]:
    """The whole file is measured before any row is parsed, so that a refusal comes quickly."""
    source = Source.of(path)
    wrong_encoding = DataError(f"{source.path} is not UTF-8 text. Save the phrases as UTF-8.")
    with source.open_text() as stream:
        try:
            text = stream.read(MAX_CHARACTERS + 1)
        except UnicodeError:
            raise wrong_encoding from None
    if "\0" in text:
        raise wrong_encoding
    remedy = "Is this the file that `w2v phrases` wrote?"
    if len(text) > MAX_CHARACTERS or text.count("\n") > MAX_LINES:
        raise DataError(
            f"{source.path} is over the limit of {MAX_LINES:,} lines or {MAX_CHARACTERS:,} "
            f"characters for a phrase file. {remedy}"
        )
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_PHRASE_LINE:
            raise DataError(
                f"{source.path}, line {number}: over the limit of {MAX_PHRASE_LINE:,} "
                f"characters for a line. {remedy}"
            )
    return read_table((f"{line}\n" for line in lines), source.path, _is_header)


def _is_header(cells: list[str]) -> bool:
    return any(cell.casefold() in _HEADINGS for cell in cells)


def _spell(cell: str, rules: TextRules) -> str:
    text = cell.removeprefix("'") if _FORMULA.match(cell) else cell
    return "_".join(rules.split(_TRAILING_FIGURES.sub("", text)))


def _score(cell: str) -> float:
    return float(cell.replace(",", ".")) if re.fullmatch(r"-?\d+([.,]\d+)?", cell) else math.nan


def _count(cell: str) -> int | None:
    return int(cell) if re.fullmatch(r"\d{1,18}", cell) else None
