"""Queries from the arguments or from standard input, where one bad line must not stop the rest."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

import typer

from w2v_cli.cli import console
from w2v_cli.cli.output import Format, Row, emit
from w2v_cli.errors import DataError
from w2v_cli.model.queries import Query, Ranking
from w2v_cli.text.sources import STDIN, Source

_BATCH = 1024


def stdin_lines() -> Iterator[str]:
    """The lines that are not blank, trimmed."""
    with Source.of(STDIN).open_text() as stream:
        yield from filter(None, (line.strip(" \t\n") for line in stream))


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
        raise typer.Exit(1)
