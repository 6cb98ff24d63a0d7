import re
import sys
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote

from w2v_cli.api.search import Hit, QuotedHit, hits, search
from w2v_cli.cli import console
from w2v_cli.cli.batch import reporting_failures
from w2v_cli.cli.output import emit, printable
from w2v_cli.cli.wiring import calls
from w2v_cli.options import Option


@calls(search)
def run(
    query: Annotated[
        str | None, Option("The words to look for, in quotes.", positional=True, metavar="QUERY")
    ] = None,
    model: Annotated[
        Path, Option("A model from `tfidf`; or word vectors, with --in.", short="-m")
    ] = Path("tfidf.npz"),
    within: Annotated[
        tuple[Path, ...],
        Option(
            "What `embed` saved; or text, ranked by its words' centroids.",
            flag="in",
            metavar="CORPUS",
        ),
    ] = (),
    format: Annotated[
        Literal["table", "tsv", "csv", "json", "trec"] | None,
        Option("Auto: a table on a terminal, otherwise TSV with no header.", none="auto"),
    ] = None,
    **options: Any,
) -> None:
    """Rank documents against a query.

    The query is read as the model's corpus was. The options for reading text apply to --in
    and --snippets.

    Examples:
      w2v search "a fool in the forest"
      w2v search '"to be or not" question' --snippets plays/
      w2v search --like hamlet.txt
      w2v search "royal wedding" -m model.npz --in articles/
      w2v search "royal wedding" -m model.npz --in documents.npz
      w2v search --queries queries.tsv -n 1000 --format trec
    """
    with reporting_failures() as on_error:
        is_batch = options["queries"] or len(options["like"] or ()) > 1
        with console.show_progress() as progress:
            rows = hits(
                model, query, within or None, progress, on_error if is_batch else None, **options
            )
        if format == "trec":
            _print_trec(rows if query is None else (hit._replace(query="1") for hit in rows))
        else:
            emit((QuotedHit if options["snippets"] else Hit)._fields, rows, format)


def _print_trec(rows: Iterable[Hit | QuotedHit]) -> None:
    for query, ranking in groupby(rows, lambda hit: _field(hit.query)):
        for rank, (document, score, *_) in enumerate(ranking, 1):
            sys.stdout.write(f"{query} Q0 {_field(document)} {rank} {score:z.8f} w2v\n")


def _field(name: str) -> str:
    """Scorers split at white space, so that is written as in a URL."""
    return printable(re.sub(r"\s", lambda space: quote(space[0]), name)) or "-"
