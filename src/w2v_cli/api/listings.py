"""What `tfidf` and `ppmi` print: their top cells, or a part of the matrix."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from w2v_cli.api.options import Top
from w2v_cli.counting.counts import Counts
from w2v_cli.counting.ppmi import default_min_pair_count, top_pairs
from w2v_cli.counting.tfidf import top_idf, top_terms
from w2v_cli.errors import DataError, OptionError, did_you_mean
from w2v_cli.model.model import Model
from w2v_cli.options import Option, Options

log = logging.getLogger(__name__)
MAX_CELLS = 100_000


class Listing(NamedTuple):
    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]


@dataclass(frozen=True, kw_only=True)
class View(Options):
    matrix: Annotated[bool, Option("Print the labelled matrix, with a header row.")] = False
    words: Annotated[tuple[str, ...], Option("Print only these words.", metavar="A,B,C")] = ()
    top: Top = 10

    def rows(self, model: Model) -> list[int]:
        """The rows of the words that were named; none if none were."""
        return list(dict.fromkeys(map(model.row, _split_at_commas(self.words))))


@dataclass(frozen=True, kw_only=True)
class TfidfView(View):
    idf: Annotated[bool, Option("Print words with their df and idf, the rarest first.")] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.idf and self.matrix:
            raise OptionError("--idf and --matrix each replace the listing. Choose one.")

    def listing(self, model: Model, counts: Counts) -> Listing:
        rows = self.rows(model)
        if self.matrix:
            return _labelled_matrix(model, counts, rows)
        if self.idf:
            return Listing(("word", "df", "idf"), top_idf(model, self.top, rows))
        terms = top_terms(model, counts.columns, self.top, rows)
        return Listing(("document", "term", "weight"), terms)


@dataclass(frozen=True, kw_only=True)
class PpmiView(View):
    min_pair_count: Annotated[
        int | None,
        Option("List only pairs seen this often. Auto: by the words' counts.", low=1, none="auto"),
    ] = None
    columns: Annotated[
        tuple[str, ...],
        Option("The contexts for --matrix, if not the same as --words.", metavar="A,B,C"),
    ] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.columns and not self.matrix:
            raise OptionError("--columns narrows the matrix, so add --matrix.")

    def listing(self, model: Model, counts: Counts) -> Listing:
        rows, from_text = self.rows(model), counts.table_order is None
        if self.matrix:
            labels = _split_at_commas(self.columns)
            named = [model.row(each) if from_text else _column(each, counts) for each in labels]
            return _labelled_matrix(model, counts, rows, named or (rows if from_text else []))
        least = self.min_pair_count or default_min_pair_count(counts, rows)
        pairs = top_pairs(model, counts, self.top, least, rows)
        return Listing(("word", "context", "ppmi", "count"), pairs)


def _split_at_commas(lists: Iterable[str]) -> list[str]:
    return [item.strip() for text in lists for item in text.split(",") if item.strip()]


def _column(label: str, counts: Counts) -> int:
    if label not in counts.columns:
        raise DataError(f"There is no column {label!r}.{did_you_mean(label, counts.columns)}")
    return counts.columns.index(label)


def _labelled_matrix(
    model: Model, counts: Counts, rows: Sequence[int], columns: Sequence[int] = ()
) -> Listing:
    """Where no rows or no columns are given, all are meant."""
    rows = rows or counts.table_order or range(len(model.words))
    columns = columns or range(len(counts.columns))
    if len(rows) * len(columns) > MAX_CELLS:
        remedy = "Narrow it with --words a,b,c" if len(rows) > 1 else "Leave out --matrix"
        raise OptionError(
            f"The matrix is {len(rows):,} × {len(columns):,}, and --matrix prints at most "
            f"{MAX_CELLS:,} cells. {remedy}."
        )
    matrix = (
        counts.matrix if model.facts.options.get("scheme") == "counts" else model.storage.matrix
    )
    values = matrix[list(rows)][:, list(columns)].toarray().tolist()
    header = [counts.columns[column] for column in columns]
    corner = "word"
    while corner in header:  # as keys of a JSON object, the two would collide
        corner = f"_{corner}"
    return Listing(
        [corner, *header], [(model.words[r], *v) for r, v in zip(rows, values, strict=True)]
    )
