"""Files that could pass for a benchmark, and are none: relevance judgements, and texts."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median_low

from w2v_cli.base.errors import DataError
from w2v_cli.evaluation.benchmarks.sheet import cell, headed
from w2v_cli.reading.tables.numbers import is_number
from w2v_cli.reading.tables.table import Table, width

_QUERY_ID = r"(q|query|topic)[ _.-]?(id|no)|query"
_DOCUMENT_ID = r"(doc|document|corpus|p|passage)[ _.-]?(id|no)|doc(ument)?"
_TEXT = r"text|body|content|review|tweet|message|abstract|sentence"
_SENTENCE_END = re.compile(r"[^\W\d] ?[.!?]$")
_LONGEST_NAME = 10
"""In words. An item, such as a product, may be named by a phrase."""


def refuse_judgements(table: Table) -> None:
    """TREC's qrels and runs, or a table of queries and documents such as BEIR's."""
    rows = [row.cells for row in table.sample]
    is_headed = any(
        headed(cells, _QUERY_ID) and headed(cells, _DOCUMENT_ID)
        for cells in (table.header, *rows[:1])
    )
    if is_headed or (rows and all(map(_is_trec, rows))):
        raise DataError(
            f"{table.path} matches queries with documents, as TREC's qrels do, and `eval` scores "
            "words. Rank the documents with `w2v search --queries`, and score that with trec_eval."
        )


def refuse_labelled_texts(table: Table) -> None:
    """For a table whose header names no benchmark."""
    headings = table.header or [cell for row in table.sample[:1] for cell in row.cells]
    for column in range(min(len(headings), 50)):
        lengths = [len(cell(row, column).split()) for row in table.sample]
        if median_low(lengths or [0]) < 3:
            continue
        is_labelled = len(headings) == 2 and _repeats([cell(r, 1 - column) for r in table.sample])
        if column in headed(headings, _TEXT) or is_labelled:
            raise _texts(table.path)


def refuse_running_text(table: Table) -> None:
    """For lines that were split at spaces. Questions have a set width, and no full stop."""
    rows = [row.cells for row in table.sample if not row.cells[0].startswith(":")]
    widths = Counter(map(width, rows))
    is_ragged = len(widths) > 3 and 2 * max(widths.values()) < len(rows)
    sentences = sum(
        cells[0].startswith("__label__") or bool(_SENTENCE_END.search(" ".join(cells[-2:])))
        for cells in rows
    )
    if is_ragged or 2 * sentences > len(rows):
        raise _texts(table.path)


def refuse_long_words(path: str, items: Sequence[Sequence[str]]) -> None:
    if median_low(max(len(word.split()) for word in words) for words in items) > _LONGEST_NAME:
        raise _texts(path)


def _is_trec(cells: list[str]) -> bool:
    """A query, the round of judging (nearly always 0), a document and a grade; or a run's line."""
    if len(cells) != 4:
        return len(cells) == 6 and cells[1] == "Q0"
    query, round, document, grade = cells
    has_round = round in ("0", "Q0") or (
        is_number(query) and is_number(round) and not is_number(document)
    )
    return has_round and grade.removeprefix("-").isdecimal()


def _repeats(cells: list[str]) -> bool:
    return 2 * len(set(cells)) <= len(cells)


def _texts(path: str) -> DataError:
    return DataError(
        f"{path} holds texts, and is no benchmark. To classify labelled texts, use `w2v embed` "
        "and scikit-learn. Rated pairs of sentences need the header sentence1,sentence2,score, "
        "and synonym questions the header word,answer,wrong1 and so on."
    )
