"""Results and progress as HTML, for Jupyter. IPython is used only where it is running already."""

import sys
import time
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from itertools import islice
from typing import Any

from w2v_cli.base.messages import printable
from w2v_cli.base.progress import Clock, Progress, is_watched, watching
from w2v_cli.jobs.cells import Row, cell_text, flush_left

_MOST_ROWS, _MOST_COLUMNS = 50, 30
_SCREEN_DPI = 80
_SECONDS_BETWEEN_BARS = 0.2


def framed(figure: Any, body: str) -> str:
    """The classes keep MathJax from reading users' `$…$` as mathematics."""
    if hasattr(figure, "_repr_png_"):  # the notebook shows a figure of pyplot's by itself
        image, width = b64encode(figure._repr_png_()).decode(), figure.get_figwidth() * _SCREEN_DPI
        body = f'<img alt="Plot" width="{width:.0f}" src="data:image/png;base64,{image}">{body}'
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def table(columns: Sequence[str], rows: Iterable[Any]) -> str:
    """Of a large one, the top left corner."""
    rest = iter(rows)
    head = list(islice(rest, _MOST_ROWS))
    sides = ["left" if left else "right" for left in flush_left(columns, head)][:_MOST_COLUMNS]

    def line(tag: str, row: Row) -> str:
        cells = (
            f'<{tag} style="text-align: {side}">{escape(cell_text(cell, 4))}</{tag}>'
            for cell, side in zip(row, sides, strict=False)
        )
        return f"<tr>{''.join(cells)}</tr>"

    body = "".join(line("td", row) for row in head)
    count = f"{len(rows):,} rows" if isinstance(rows, Sequence) else "the rows"
    notes = [f"The first {_MOST_ROWS} of {count}."] if next(rest, None) else []
    if len(columns) > _MOST_COLUMNS:
        notes.append(f"The first {_MOST_COLUMNS} of {len(columns):,} columns.")
    whole = f"<table><thead>{line('th', columns)}</thead><tbody>{body}</tbody></table>"
    return whole + paragraphs(notes)


def paragraphs(lines: Iterable[str]) -> str:
    return "".join(f"<p>{_text(line)}</p>" for line in lines)


def preformatted(lines: Iterable[str]) -> str:
    return "<pre>{}</pre>".format("\n".join(map(_text, lines)))


def _text(text: str) -> str:
    return escape(printable(text))


@contextmanager
def progress_bar() -> Iterator[None]:
    """In a notebook, unless the caller watches progress itself. The bar is gone at the end."""
    ipython = sys.modules.get("IPython")
    if is_watched() or not ipython or not hasattr(ipython.get_ipython(), "kernel"):
        yield
        return
    shown = ipython.display.display({"text/plain": ""}, raw=True, display_id=True)
    clock, last = Clock(), (0.0, "")

    def draw(progress: Progress) -> None:
        nonlocal last
        text, now = clock.describe(progress), time.monotonic()
        if now - last[0] >= _SECONDS_BETWEEN_BARS or progress.phase != last[1]:
            last = now, progress.phase
            share = f' value="{progress.done}" max="{progress.total}"' if progress.total else ""
            bar = f"{_text(progress.phase)} <progress{share}></progress> {_text(text)}"
            shown.update({"text/html": bar, "text/plain": f"{progress.phase} {text}"}, raw=True)

    try:
        with watching(draw):
            yield
    finally:
        shown.update({"text/plain": ""}, raw=True)
