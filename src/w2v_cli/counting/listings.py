"""What `tfidf` and `ppmi` print: their top cells, or a part of the matrix."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np

from w2v_cli.base.arrays import Array
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.idle import idle
from w2v_cli.base.messages import did_you_mean, example, flag, log
from w2v_cli.base.options import Option, word_list
from w2v_cli.counting.counts import Counts
from w2v_cli.counting.keywords_plot import check_size, plot_keywords
from w2v_cli.counting.ppmi import default_min_pair_count, top_pairs
from w2v_cli.counting.stages import WeightedCounts
from w2v_cli.counting.tfidf import top_idf, top_terms
from w2v_cli.figures.arrows import plot_arrows
from w2v_cli.jobs.chosen_words import words_of
from w2v_cli.jobs.options import Plotting, Top
from w2v_cli.jobs.results import Listing
from w2v_cli.model.model import Model
from w2v_cli.model.ranking import best
from w2v_cli.reading.text.options import Encoding
from w2v_cli.reading.text.word_lists import listed_words

MAX_CELLS = 100_000
_MEASURES = {"bm25": "BM25", "counts": "count", "log-odds": "z-score of the log-odds"}


class View(Plotting):
    matrix: Annotated[bool, Option("Print the labelled matrix, with a header row.")] = False
    words: Annotated[tuple[str, ...], word_list("Print only these words.")] = ()
    top: Top = 10
    show: Annotated[str | None, Option("Each command has its own choices.")] = None
    axes: Annotated[
        tuple[str, ...], word_list("Plot words on two columns, or documents on two words.")
    ] = ()
    encoding: Encoding = "utf-8"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.show:
            object.__setattr__(self, "matrix", True)
        if bool(self.axes) != bool(self.plot) and not (self.plot and self.has_keywords):
            raise OptionError(
                f"{flag.axes} and {flag.plot} go "
                f"together{example('--axes fool,battle --plot a.png')}"
            )
        if self.matrix and not self.axes:
            idle("top", "min_pair_count", when="in the matrix")

    @property
    def has_keywords(self) -> bool:
        """Whether the listing is of each document's top terms, which can be drawn as bars."""
        return False

    def rows(self, model: Model) -> list[int]:
        """The rows of the words that were named; none if none were."""
        return list(dict.fromkeys(map(model.row, words_of(self.words, self.encoding, model))))

    def labels(self, given: Sequence[str], weighed: WeightedCounts) -> list[str]:
        """Of columns, or of words."""
        model, counts, _ = weighed

        def knows(label: str) -> bool:
            return model.find(label) is not None or _named_column(label, counts) is not None

        return listed_words(given, knows, self.encoding)

    def draw(self, weighed: WeightedCounts) -> None:
        """The named words, or else the `top` words or documents that lie farthest out."""
        if not self.picture:
            return
        model, counts, _ = weighed
        axes = self.labels(self.axes, weighed)
        stage = self.show or "weights"
        rows = self.rows(model)
        if len(axes) != 2:
            ending = example("--axes fool,battle")
            raise OptionError(f"{flag.axes} takes two names, not {len(axes)}{ending}")
        columns = [_find_column(label, model, counts) for label in axes]
        if model.documents and None in columns:
            if rows:
                idle("words", when="in a plot whose axes are words, and whose arrows are documents")
            labels, every = counts.columns, range(len(counts.columns))
            points = weighed.cells_at(stage, [*map(model.row, axes)], every).T
            rows = []
        else:
            chosen = [_column(label, model, counts) for label in axes]
            labels = [model.words[row] for row in rows] or model.words
            points = weighed.cells_at(stage, rows or range(len(labels)), chosen)
        points, labels = _with_places(points, labels)
        drawn = range(len(labels)) if rows else best(np.hypot(*points.T), self.top).tolist()
        names = [f"{label} ({stage})" for label in axes]
        plot_arrows(points[list(drawn)], [labels[each] for each in drawn], names, self.picture)


class TfidfView(View):
    idf: Annotated[bool, Option("Print words with their df, idf and cf, the rarest first.")] = False
    show: Annotated[
        Literal["counts", "tf", "weights"] | None, Option("Print the matrix at this stage.")
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.idf and self.matrix:
            option = flag.show if self.show else flag.matrix
            raise OptionError(f"{flag.idf} and {option} each replace the listing. Choose one.")

    @property
    def has_keywords(self) -> bool:
        return not (self.matrix or self.idf)

    def draw(self, weighed: WeightedCounts) -> None:
        model, counts, _ = weighed
        if self.axes or not self.picture:
            super().draw(weighed)
            return
        assert model.documents
        check_size(len(counts.columns), self.top)
        terms = top_terms(model, counts, self.top, self.rows(model))
        plot_keywords(terms, _MEASURES.get(model.documents.scheme, "tf-idf"), self.picture)

    def listing(self, weighed: WeightedCounts) -> Listing:
        model, counts, _ = weighed
        rows = self.rows(model)
        if self.matrix:
            return _labelled_matrix(self.show, weighed, rows)
        if self.idf:
            return Listing(("word", "df", "idf", "cf"), top_idf(model, self.top, rows))
        terms = top_terms(model, counts, self.top, rows)
        return Listing(("document", "term", "weight"), terms)


class PpmiView(View):
    show: Annotated[
        Literal["counts", "joint", "pmi", "weights"] | None,
        Option("Print the matrix at this stage."),
    ] = None
    min_pair_count: Annotated[
        int | None,
        Option("List only pairs seen this often. Auto: by the words' counts.", low=1, none="auto"),
    ] = None
    columns: Annotated[
        tuple[str, ...], word_list("The contexts for --matrix, if not the same as --words.")
    ] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.columns and not self.matrix:
            raise OptionError(f"{flag.columns} narrows the matrix, so add {flag.matrix}.")

    def listing(self, weighed: WeightedCounts) -> Listing:
        model, counts, _ = weighed
        rows, from_text = self.rows(model), counts.table_order is None
        if self.matrix:
            labels = (
                words_of(self.columns, self.encoding, model)
                if from_text
                else self.labels(self.columns, weighed)
            )
            named = [_column(label, model, counts) for label in labels]
            columns = named or (rows if from_text else [])
            return _labelled_matrix(self.show, weighed, rows, columns)
        least = self.min_pair_count or default_min_pair_count(counts, rows)
        pairs = top_pairs(model, counts, self.top, least, rows)
        return Listing(("word", "context", "ppmi", "count"), pairs)


def _with_places(points: Array, labels: Sequence[str]) -> tuple[Array, list[str]]:
    """Without the points that have a PMI of −∞. Drawn at 0, they would claim to be at chance."""
    placed = np.isfinite(points).all(axis=1)
    remedy = f"{flag.add_k(1)} gives every pair a PMI."
    if not placed.any():
        raise DataError(f"No word to draw was seen with both of {flag.axes}. {remedy}")
    if left_out := int((~placed).sum()):
        log.warning(
            f"Words left out, as never seen with one of {flag.axes}: {left_out:,}. {remedy}"
        )
    return points[placed], [labels[each] for each in np.flatnonzero(placed).tolist()]


def _find_column(label: str, model: Model, counts: Counts) -> int | None:
    """A context word, a table's column, or a document with or without its file's extension."""
    if counts.table_order is None and not model.documents:
        return model.row(label)
    return _named_column(label, counts)


def _named_column(label: str, counts: Counts) -> int | None:
    stems = [name.rpartition(".")[0] for name in counts.columns]
    return next((names.index(label) for names in (counts.columns, stems) if label in names), None)


def _column(label: str, model: Model, counts: Counts) -> int:
    if (column := _find_column(label, model, counts)) is None:
        raise DataError(f"There is no column {label!r}.{did_you_mean(label, counts.columns)}")
    return column


def _labelled_matrix(
    show: str | None, weighed: WeightedCounts, rows: Sequence[int], columns: Sequence[int] = ()
) -> Listing:
    """Where no rows or no columns are given, all are meant."""
    model, counts, _ = weighed
    rows = rows or counts.table_order or range(len(model.words))
    columns = columns or range(len(counts.columns))
    if len(rows) * len(columns) > MAX_CELLS:
        option = flag.show if show else flag.matrix
        remedy = f"Narrow it with {flag.words} a,b,c" if len(rows) > 1 else f"Leave out {option}"
        raise OptionError(
            f"The matrix is {len(rows):,} × {len(columns):,}, and {option} prints at most "
            f"{MAX_CELLS:,} cells. {remedy}."
        )
    values = weighed.cells_at(show or "weights", rows, columns)
    words, header = [model.words[row] for row in rows], [counts.columns[c] for c in columns]
    if show == "joint":
        values = weighed.with_margins(values, rows, columns)
        words, header = [*words, _unlike("sum", words)], [*header, _unlike("sum", header)]
    labelled = [(word, *cells) for word, cells in zip(words, values.tolist(), strict=True)]
    return Listing([_unlike("word", header), *header], labelled, is_matrix=True)


def _unlike(label: str, others: list[str]) -> str:
    """As keys of a JSON object, two equal labels would collide."""
    while label in others:
        label = f"_{label}"
    return label
