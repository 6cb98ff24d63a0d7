"""The file that `w2v phrases` writes and a person edits. It is UTF-8, whatever the corpus is."""

import csv
import io
import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from w2v_cli.base.errors import DataError
from w2v_cli.base.messages import log
from w2v_cli.reading.files.sources import NotTextError, Source
from w2v_cli.reading.tables.limit import Limit
from w2v_cli.reading.tables.names import naming
from w2v_cli.reading.tables.table import Table, open_table
from w2v_cli.reading.text.tokens import TextRules

MAX_PHRASE_WORDS = 32
MAX_PHRASE_CHARACTERS = 100_000
LIMIT = Limit("a phrase file", lines=3_000_000)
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
    table = _open(path)
    table.header = table.header or list(Phrase._fields)
    places = table.find(*_HEADINGS), table.find("score"), table.find("count")
    phrases: dict[str, Phrase] = {}
    lone_words = []
    for line, cells in table.rows:
        cell, score, count = ("" if at is None or at >= len(cells) else cells[at] for at in places)
        phrase = _spell(cell[:MAX_PHRASE_CHARACTERS], rules)
        if phrase.count("_") >= MAX_PHRASE_WORDS or len(cell) > MAX_PHRASE_CHARACTERS:
            raise DataError(
                f"{path}, line {line}: over the limit of {MAX_PHRASE_WORDS} words or "
                f"{MAX_PHRASE_CHARACTERS:,} characters for a phrase. "
                "Is this the file that `w2v phrases` wrote?"
            )
        if "_" in phrase:
            phrases.setdefault(phrase, Phrase(phrase, _score(score), _count(count)))
        elif cell:
            lone_words.append(f"line {line}, {cell[:40]!r}")
    if lone_words:
        log.warning(
            f"{path}: left out {len(lone_words):,} that are not two words or more, from "
            f"{lone_words[0]}. Put a whole phrase in the first column, or in one headed 'phrase'."
        )
    elif not phrases:
        log.warning(f"{path} holds no phrases, so nothing is joined.")
    return list(phrases.values())


def _open(path: Path) -> Table:
    try:
        return open_table(Source.of(path), "utf-8", naming(_HEADINGS), LIMIT)
    except NotTextError as error:  # its advice, --encoding, would not help
        raise DataError(f"{path} is not UTF-8 text. Save the phrases as UTF-8.") from error


def _spell(cell: str, rules: TextRules) -> str:
    text = cell.removeprefix("'") if _FORMULA.match(cell) else cell
    return "_".join(rules.split(_TRAILING_FIGURES.sub("", text)))


def _score(cell: str) -> float:
    return float(cell.replace(",", ".")) if re.fullmatch(r"-?\d+([.,]\d+)?", cell) else math.nan


def _count(cell: str) -> int | None:
    return int(cell) if re.fullmatch(r"\d{1,18}", cell) else None
