"""The plot of `score`: the groups' means, or else how the documents' scores are spread."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.figures.by_group import draw_by_group, legend_beside, size_for
from w2v_cli.figures.drawing import Picture, drawing
from w2v_cli.figures.labels import plain
from w2v_cli.reading.corpus.groups import Groups

FEW_DOCUMENTS = 5


def plot_scores(
    scores: Floats,
    groups: Groups | None,
    rows: Sequence[Any],
    poles: Sequence[Sequence[str]],
    picture: Picture,
) -> None:
    high, *low = (plain(", ".join(words), 70) for words in poles)
    title = "\n".join([f"High: {high}", *(f"Low: {each}" for each in low)])
    with drawing(picture, size_for(groups, 1) if groups else (7, 4.2)) as axes:
        axes.set_title(title, loc="left")
        if groups is None:
            axes.hist(scores[~np.isnan(scores)], "sturges" if len(scores) < 500 else 50)
            axes.set(xlabel="score", ylabel="documents")
            return
        table = np.array([row[1:4] for row in rows], float)
        small = np.array([row.documents < FEW_DOCUMENTS for row in rows])
        draw_by_group(axes, groups, {"score": table}, small, "mean score")
        legend_beside(axes, [], [], f"under {FEW_DOCUMENTS}\ndocuments" if small.any() else None)
