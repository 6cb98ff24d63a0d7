"""The commands `embed`, `search` and `score`."""

import re
import sys
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import quote

from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import printable
from w2v_cli.base.options import DefaultOutput, Option
from w2v_cli.cli import console
from w2v_cli.cli.arguments import DEFAULT_MODEL, FORMATS, CorpusPaths, ModelPath, OutputFormat
from w2v_cli.cli.batch import reporting_failures
from w2v_cli.cli.output import Format, emit
from w2v_cli.documents.embed import embed
from w2v_cli.documents.score import BY_DOCUMENT, score
from w2v_cli.documents.search import search
from w2v_cli.jobs.registry import command
from w2v_cli.jobs.results import Cells

_INDEX = Path("tfidf.npz")


@command("embed", calls=embed, common="model output column id-column documents keep init whiten")
def run_embed(
    corpus: CorpusPaths = (),
    model: ModelPath = DEFAULT_MODEL,
    output: Annotated[
        Path, Option("The file to write. An .npy gets the bare matrix.", short="-o", writes=True)
    ] = DefaultOutput("documents.npz"),
    **flags: object,
) -> None:
    """Give each document a vector, to classify or compare.

    The text is read as the model's corpus was. The result is a model whose words are the
    documents' names, and serves `similar`, `pca`, `convert` and `search --in`.

    The sif weight is 0.001 / (0.001 + p), where p is the word's share of the model's corpus (Arora
    et al. 2017), and the words are first whitened (Yokoi et al. 2024). Where a model has no counts,
    p is estimated from the word's rank. A repeated name `a` is saved as `a#2`.

    Examples:
      w2v embed articles/
      w2v embed reviews.csv --keep text --keep stars
      w2v embed today.csv --init documents.npz
      w2v embed reviews.csv -m model.npz -o features.npy
    """
    embed(model, corpus or None, output=output, **flags)


@command(
    "search", calls=search, common="model top like in where keep passages queries qrels format"
)
def run_search(
    query: Annotated[
        str | None, Option("The words to look for, in quotes.", positional=True, metavar="QUERY")
    ] = None,
    model: Annotated[
        Path, Option("A model from `tfidf`; or word vectors, with --in.", short="-m")
    ] = _INDEX,
    within: Annotated[
        tuple[Path, ...],
        Option(
            "What `embed` saved; or text, which is embedded first.",
            flag="in",
            metavar="CORPUS",
        ),
    ] = (),
    format: Annotated[
        Literal[Format, "trec"] | None,
        Option(f"{FORMATS}, latex or trec.", none="auto", metavar="NAME"),
    ] = None,
    **flags: object,
) -> None:
    """Find documents by a query, or those like another.

    The query is read as the model's corpus was. Quotes insist on a phrase, and -word leaves out
    the documents that have it. The options for reading text apply to --in and --snippets.

    The score is a cosine, or with BM25 the sum of the words' weights. With --svd, it mixes that
    with the latent cosine. Documents that score 0 are listed only with `-n all`. --queries may also
    be a table with the columns id and query.

    Examples:
      w2v search "a fool in the forest"
      w2v search '"to be or not" question -love' --passages
      w2v search "oil prices" --where year=2020.. --keep url
      w2v search --like hamlet.txt                         # similar documents
      w2v search "royal wedding" -m model.npz --in news/   # by meaning
      w2v search --queries queries.tsv --qrels qrels.txt
    """
    if within and model is _INDEX:
        raise OptionError("With --in, name the word model, as in: -m model.npz")
    # With lists, each row names its query.
    if isinstance(like := flags.get("like"), tuple):
        flags["like"] = list(like)
    asked = None if query is None else [query]
    with reporting_failures() as on_error:
        hits = search.lazily(
            model, asked, corpus=within or None, on_error=None if asked else on_error, **flags
        )
        if format != "trec" or flags.get("qrels"):
            emit(hits, None if format == "trec" else format, prose=hits.columns[3:])
        else:
            _print_trec(hits.rows, "1" if asked else None)


def _print_trec(hits: Iterable[Cells], query_id: str | None) -> None:
    console.end_progress()
    for query, ranking in groupby(hits, lambda hit: query_id or _field(hit[2])):
        for rank, (document, value, *_) in enumerate(ranking, 1):
            sys.stdout.write(f"{query} Q0 {_field(document)} {rank} {value:z.8f} w2v\n")


def _field(name: str) -> str:
    """Scorers split at white space, so that is written as in a URL."""
    return printable(re.sub(r"\s", lambda space: quote(space[0]), name)) or "-"


@command(
    "score", calls=score, common="model toward away keep by drivers passages validate plot format"
)
def run_score(
    corpus: CorpusPaths,
    model: ModelPath = DEFAULT_MODEL,
    format: OutputFormat = None,
    **flags: object,
) -> None:
    """Score documents on an axis made from a few words.

    A word's score is 100 times its squared cosine with the axis, with the cosine's sign. A
    document's is the mean of its words', in which frequent words weigh less. It does not depend on
    the other documents. `tokens` counts the words that the model knows. A group's interval takes
    its documents as independent.

    Examples:
      w2v score speeches/ --toward war,force,weapons --away peace,treaty
      w2v score reviews.csv --toward sentiment --validate stars
      w2v score posts.csv --toward goal,team --by year --plot sport.png
    """
    rows = score(model, corpus, **flags)
    emit(rows, format, prose=["text", *rows.columns[len(BY_DOCUMENT) :]])
