"""Our own kind of figure. Importing it loads Matplotlib, so do that only to draw."""

from io import BytesIO
from typing import Any

import matplotlib
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from w2v_cli.figures.labels import plain
from w2v_cli.figures.palette import COLORS

STYLE: dict[Any, Any] = {
    "svg.hashsalt": "w2v",
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "text.parse_math": False,
    "text.usetex": False,
    "axes.formatter.use_mathtext": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": f"cycler(color={COLORS})",
    "axes.titlesize": "medium",
    "grid.color": "0.9",
    "savefig.dpi": "figure",
}
_LONGEST_TITLE = 300


class StyledFigure(Figure):
    """Keeps its style when it is saved later, and shows itself in a notebook without pyplot."""

    @classmethod
    def titled(cls, title: str | None, size: tuple[float, float], dpi: int) -> "StyledFigure":
        figure = cls(figsize=size, dpi=dpi, layout="constrained")
        # Without a canvas, every label that is measured keeps a blank image of the whole figure.
        FigureCanvasAgg(figure)
        if title:
            title = "\n".join(plain(line, _LONGEST_TITLE) for line in title.splitlines())
            # Wrapping takes `$…$` for mathematics whatever the style says, unless it is escaped.
            if escaped := title.count("$") > 1:
                title = title.replace("$", r"\$")
            figure.suptitle(title, wrap=True, parse_math=escaped, fontweight="bold")
        return figure

    def savefig(self, *arguments: Any, **keywords: Any) -> None:
        with matplotlib.rc_context(STYLE):
            super().savefig(*arguments, **keywords)

    def _repr_png_(self) -> bytes:
        self.savefig(image := BytesIO(), format="png")
        return image.getvalue()
