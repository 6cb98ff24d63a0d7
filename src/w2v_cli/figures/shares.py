"""The shares of some kinds, such as senses or topics: in all, or in each group of documents."""

from collections.abc import Sequence

import numpy as np

from w2v_cli.base.arrays import Ints
from w2v_cli.figures.by_group import draw_by_group, legend_beside, size_for
from w2v_cli.figures.drawing import Picture, drawing
from w2v_cli.figures.labels import plain
from w2v_cli.figures.palette import COLORS
from w2v_cli.reading.corpus.groups import Groups


def plot_shares(
    words: tuple[str, str, str],
    names: Sequence[str],
    counts: Ints,
    groups: Groups | None,
    few: int,
    picture: Picture,
) -> None:
    """`words` are the title, the kind and what is counted. `counts` is kinds × groups, or × 1."""
    title, kind, unit = words
    labels, totals = [f"{n}: {name}" for n, name in enumerate(names, 1)], counts.sum(axis=0)
    shares = np.divide(counts, totals, out=np.full(counts.shape, np.nan), where=totals > 0)
    size = size_for(groups, len(names)) if groups else (7, 1.4 + 0.4 * len(names))
    with drawing(picture, size) as axes:
        axes.set_title(title, loc="left")
        if groups:
            tables = np.pad(
                100 * shares[..., None], [(0, 0), (0, 0), (0, 2)], constant_values=np.nan
            )
            series, small = dict(zip(labels, tables, strict=True)), totals < few
            marks = draw_by_group(axes, groups, series, small, f"% of {unit}")
            axes.set(**{"ylim" if groups.positions else "xlim": (-3, 103)})
            legend_beside(
                axes, marks, labels, f"under {few} {unit}" if totals[small].any() else None, kind
            )
        else:
            colors = [COLORS[number % len(COLORS)] for number in range(len(names))]
            axes.barh(range(len(names)), 100 * shares[:, 0], color=colors)
            axes.set_yticks(range(len(names)), [plain(label, 45) for label in labels])
            axes.set(xlabel=f"% of {unit}", ylim=(len(names) - 0.4, -0.6))
