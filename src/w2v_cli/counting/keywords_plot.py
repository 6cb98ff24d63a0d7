"""Each document's keywords, as bars in a panel of its own."""

from collections.abc import Iterable
from itertools import groupby

from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.base.messages import flag
from w2v_cli.figures.drawing import Picture, drawing, panels_in
from w2v_cli.figures.labels import plain
from w2v_cli.figures.palette import COLORS

MAX_DOCUMENTS, MAX_BARS = 40, 50


def check_size(documents: int, bars: int | None) -> None:
    if documents > MAX_DOCUMENTS:
        raise OptionError(
            f"A plot of keywords takes at most {MAX_DOCUMENTS} documents, not {documents:,}. Join "
            f"some with {flag.group_by}, or choose some with {flag.where}."
        )
    if bars is None or not 0 < bars <= MAX_BARS:
        raise OptionError(f"For a plot of keywords, {flag.top} must be from 1 to {MAX_BARS}.")


def plot_keywords(terms: Iterable[tuple[str, str, float]], measure: str, picture: Picture) -> None:
    """The rows are `(document, term, weight)`. All panels have the same scale."""
    documents = [(name, list(rows)) for name, rows in groupby(terms, key=lambda row: row[0])]
    if not documents:
        raise DataError("No word has a weight above 0, so there are no keywords to draw.")
    bars = max(len(rows) for _, rows in documents)
    heaviest = max(weight for _, rows in documents for _, _, weight in rows)
    columns = 2 if len(documents) == 4 else min(len(documents), 3 if len(documents) < 13 else 5)
    size = (1 + 2.8 * columns, 0.3 + -(-len(documents) // columns) * (0.8 + 0.19 * bars))
    with drawing(picture, size) as whole:
        panels = panels_in(whole, len(documents), columns)
        for number, (axes, (name, rows)) in enumerate(zip(panels, documents, strict=True)):
            _, words, weights = zip(*rows, strict=True)
            axes.barh(range(len(rows)), weights, color=COLORS[0])
            axes.set_yticks(range(len(rows)), [plain(word, 24) for word in words], fontsize=9)
            axes.set(title=plain(name, 32), xlim=(0, 1.02 * heaviest), ylim=(bars - 0.4, -0.6))
            axes.tick_params(axis="y", length=0)
            if number >= len(panels) - columns:
                axes.set_xlabel(measure)
