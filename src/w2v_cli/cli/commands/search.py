import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote

import typer

from w2v_cli.cli import console
from w2v_cli.cli.output import emit, printable
from w2v_cli.cli.shared import Top
from w2v_cli.errors import DataError, OptionError
from w2v_cli.formats.models import load_model
from w2v_cli.model.queries import Ranking
from w2v_cli.options import Option
from w2v_cli.retrieval.query_file import read_queries
from w2v_cli.retrieval.search import open_index
from w2v_cli.text.options import TextOptions


def run(
    text: TextOptions,
    query: Annotated[
        str | None, Option("The words to look for, in quotes.", positional=True, metavar="QUERY")
    ] = None,
    model: Annotated[
        Path, Option("A model from `tfidf`; or word vectors, with --in.", short="-m")
    ] = Path("tfidf.npz"),
    like: Annotated[
        str | None, Option("Rank against this document instead.", metavar="DOCUMENT")
    ] = None,
    queries: Annotated[
        Path | None, Option("Answer each line of this file: an id, a tab and a query.")
    ] = None,
    within: Annotated[
        tuple[Path, ...],
        Option("Rank these documents by their words' centroid.", flag="in", metavar="CORPUS"),
    ] = (),
    top: Top = 10,
    format: Annotated[
        Literal["table", "tsv", "csv", "json", "trec"] | None,
        Option("Auto: a table on a terminal, otherwise TSV with no header.", none="auto"),
    ] = None,
) -> None:
    """Rank documents against a query.

    The query is read as the model's corpus was. The options for reading text apply to --in.

    Examples:
      w2v search "a fool in the forest"
      w2v search --like hamlet.txt
      w2v search "royal wedding" -m model.npz --in articles/
      w2v search --queries queries.tsv -n 1000 --format trec
    """
    if [query, like, queries].count(None) != 2:
        raise OptionError('Give one of QUERY, --like and --queries, as in: w2v search "red wine"')
    if not model.exists():
        raise DataError(
            f"There is no model {model}. Make one with `w2v tfidf`, or name one with -m."
        )
    asked = like or query or ""
    texts = read_queries(queries, text.encoding) if queries else {asked: asked}
    with console.show_progress() as progress:
        index = open_index(load_model(model, text.encoding), within, text, progress)
    answer = index.search if like is None else index.like
    failed = False

    def rankings() -> Iterator[tuple[str, Ranking]]:
        nonlocal failed
        for name, question in texts.items():
            try:
                yield name, answer(question, top)
            except DataError as error:
                if not queries:
                    raise
                console.error(f"Query {name}: {error}")
                failed = True

    if format == "trec":
        for name, ranking in rankings():
            _print_trec(name if query is None else "1", ranking)
    else:
        rows = ((*hit, name) for name, ranking in rankings() for hit in ranking)
        emit(("document", "score", "query"), rows, format)
    if failed:
        raise typer.Exit(1)


def _print_trec(query: str, ranking: Ranking) -> None:
    for rank, (document, score) in enumerate(ranking, 1):
        sys.stdout.write(f"{_field(query)} Q0 {_field(document)} {rank} {score:z.8f} w2v\n")


def _field(name: str) -> str:
    """Scorers split at white space, so that is written as in a URL."""
    return printable(re.sub(r"\s", lambda space: quote(space[0]), name)) or "-"
