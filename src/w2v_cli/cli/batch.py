"""Queries from the arguments or from standard input, where one bad line must not stop the rest."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, islice

import typer

from w2v_cli.cli import console
from w2v_cli.cli.output import Format, Row, emit
from w2v_cli.errors import DataError, UnknownWordError
from w2v_cli.model.model import Model
from w2v_cli.model.queries import Query, Ranking

_BATCH = 1024
_EXPLAINED = 10


def stdin_lines() -> Iterator[str]:
    """The lines that are not blank, trimmed. A pipe is UTF-8 even if the model's file is not."""
    try:
        with open(0, encoding="utf-8-sig", closefd=False) as stream:
            yield from filter(None, (line.strip(" \t\n") for line in stream))
    except UnicodeError:
        raise DataError(
            "The queries on standard input are not UTF-8. Convert them first, "
            "such as with: iconv -f cp1252 -t utf-8"
        ) from None


def row_finder(model: Model) -> Callable[[str], int]:
    """`model.row`, but only the first unknown words get close spellings, which are slow."""
    misses = count()

    def row(word: str) -> int:
        if model.find(word) is None and next(misses) >= _EXPLAINED:
            raise UnknownWordError(f"{word[:80]!r} is not in the model.")
        return model.row(word)

    return row


def answer_all(
    texts: Iterable[str],
    parse: Callable[[str], Query],
    answer: Callable[[Sequence[Query]], Iterable[Ranking]],
    format: Format | None,
    label: Callable[[str], str] = str,
) -> None:
    """Print `word score query` rows. A text that `parse` refuses is reported, and exits with 1."""
    failed = False

    def parsed() -> Iterator[tuple[str, Query]]:
        nonlocal failed
        for text in texts:
            try:
                yield text, parse(text)
            except DataError as error:
                console.error(str(error))
                failed = True

    def rows() -> Iterator[Row]:
        queries = parsed()
        while batch := list(islice(queries, _BATCH)):
            rankings = answer([query for _, query in batch])
            for (text, _), ranking in zip(batch, rankings, strict=True):
                yield from ((word, score, label(text)) for word, score in ranking)

    emit(("word", "score", "query"), rows(), format)
    if failed:
        sys.stdout.flush()  # while a closed pipe can still be passed over in silence
        raise typer.Exit(1)
