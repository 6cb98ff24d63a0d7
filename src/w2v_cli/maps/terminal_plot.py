"""A labelled scatter plot in text."""

import numpy as np
from rich.cells import cell_len
from rich.console import Console
from rich.panel import Panel
from rich.text import Text

from w2v_cli.base.arrays import Floats
from w2v_cli.base.messages import printable, some_of
from w2v_cli.maps.projection import Projection

Cell = tuple[int, int]
_MAX_WIDTH, _MAX_HEIGHT, _MIN_HEIGHT = 120, 40, 8
_LONGEST_LABEL = 24
_CELLS_IN_A_SQUARE = np.array([2, 1])
"""A terminal's cell is about twice as high as it is wide."""
_COLORS = ("#56b4e9", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#0072b2")
"""Of Okabe and Ito's palette for colour-blind readers, those that suit a dark or light screen."""


class _Canvas:
    """Text by column and row. A wide character leaves "" in the cell that it spills into."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.cells: dict[Cell, tuple[str, str]] = {}

    def places(self, points: Floats, to_scale: bool) -> list[Cell]:
        """The points' cells: stretched to fill the canvas, or centred with their angles true."""
        room, spread = np.array([self.width - 1, self.height - 1]), np.ptp(points, axis=0)
        spread = np.maximum(spread, 1e-6 * spread.max() or 1)  # rounding noise is not an axis
        scale, margin = room / spread, np.zeros(2)
        if to_scale:
            scale = (scale / _CELLS_IN_A_SQUARE).min() * _CELLS_IN_A_SQUARE
            margin = (room - scale * spread) // 2
        cells = margin + scale * (points - points.min(axis=0))
        return [(round(x), round(self.height - 1 - y)) for x, y in cells.tolist()]

    def label(self, dot: Cell, text: str, style: str) -> bool:
        """Write beside the dot if there is room, with a gap between it and any other label."""
        (x, y), size = dot, cell_len(text)
        over = (x - size // 2, x, x - size + 1, x + 1, x - size)
        places = [(x + 2, y), (x - size - 1, y), *((a, y + dy) for a in over for dy in (-1, 1))]
        for left, row in places:
            inside = 0 <= left <= self.width - size and 0 <= row < self.height
            if inside and not any((c, row) in self.cells for c in range(left - 1, left + size + 1)):
                self.cells |= {(column, row): ("", "") for column in range(left, left + size)}
                self.cells[left, row] = (text, style)
                return True
        return False

    def arrow(self, start: Cell, end: Cell) -> None:
        """Dots in the cells that are free, the last of them a head."""
        across, down = end[0] - start[0], end[1] - start[1]
        line = np.linspace(start, end, max(abs(across), abs(down)) + 1).round().astype(int)
        if free := [(x, y) for x, y in line.tolist() if (x, y) not in self.cells]:
            head = "<>"[across > 0] if abs(across) > 2 * abs(down) else "^v"[down > 0]
            self.cells |= dict.fromkeys(free, (".", "dim")) | {free[-1]: (head, "bold")}

    def text(self) -> Text:
        def line(row: int) -> Text:
            return Text.assemble(*(self.cells.get((x, row), " ") for x in range(self.width)))

        return Text("\n", no_wrap=True).join(map(line, range(self.height)))


def draw(projection: Projection, console: Console) -> None:
    """The first two components. Words with no room are named underneath."""
    words, points, _, arrows, groups, origin = projection
    rows = min(console.height - 5, _MAX_HEIGHT, _MAX_HEIGHT if origin else 3 * len(words))
    canvas = _Canvas(max(min(console.width, _MAX_WIDTH) - 4, 4), max(rows, _MIN_HEIGHT))
    if origin:
        zero, *dots = canvas.places(np.vstack([(0, 0), points[:, :2]]), to_scale=True)
        canvas.cells[zero] = ("+", "bold")
        lines = [(zero, dot) for dot in dots]
    else:
        dots, lines = canvas.places(points[:, :2], to_scale=False), []
    lines += [(dots[start], dots[end]) for start, end in arrows]
    grouped = len(set(groups)) < len(groups)
    styles = [_COLORS[group % len(_COLORS) if grouped else 0] for group in groups]
    canvas.cells |= {dot: ("*", style) for dot, style in zip(dots, styles, strict=True)}
    crowded = [
        label
        for dot, label, style in zip(dots, map(_label, words), styles, strict=True)
        if not canvas.label(dot, label, style if grouped else "")
    ]
    for line in lines:
        canvas.arrow(*line)
    subtitle = "x across, y up, to one scale; + is the origin" if origin else "x across, y up"
    console.print(Panel(canvas.text(), subtitle=subtitle, width=canvas.width + 4))
    if grouped:
        key = (Text(f"* {_label(words[n])}", styles[n]) for n in sorted(set(groups))[:20])
        console.print(Text("  ").join([Text("Near:"), *key]))
    if crowded:
        console.print(Text(f"No room for: {some_of(crowded, 20)}. --plot has more."))


def _label(word: str) -> str:
    text = Text(printable(word))
    text.truncate(_LONGEST_LABEL, overflow="ellipsis")
    return text.plain if cell_len(text.plain) else ascii(word)[1:-1]
