"""A map of clusters, on which each one's most typical members are named."""

from collections.abc import Sequence

import numpy as np

from w2v_cli.base.arrays import Ints, Matrix
from w2v_cli.base.messages import log
from w2v_cli.figures.drawing import Picture, drawing
from w2v_cli.figures.labels import label_points, plain
from w2v_cli.figures.palette import add_legend, inches_of, style_of
from w2v_cli.model.matrices import compact_limit
from w2v_cli.statistics.kmeans import Clustering
from w2v_cli.statistics.tsne import tsne_layout

_MAX_DOTS = 5000
_LETTERS_A_SQUARE_INCH = 9
_LONGEST_LABEL = 30
_LEGEND_CHARACTERS_AN_INCH = 3.5


def plot_clusters(
    vectors: Matrix,
    names: Sequence[str] | None,
    keywords: list[list[str]],
    clustering: Clustering,
    picture: Picture,
) -> None:
    """The map is t-SNE's, which knows nothing of the clusters."""
    count, sizes = len(clustering.labels), np.bincount(clustering.labels)
    groups = _thinned(clustering.members(), min(_MAX_DOTS, compact_limit(vectors)))
    drawn = np.sort(np.concatenate(groups))
    if len(drawn) < count:
        log.info(f"The plot has an even sample of each cluster: {len(drawn):,} dots in all.")
    points = np.zeros((count, 2))
    points[drawn] = tsne_layout(vectors[drawn])
    with drawing(picture, size=(12, 8) if count > 100 else (8, 5)) as axes:
        width, height = inches_of(axes)
        axes.set(xticks=[], yticks=[], xlabel="t-SNE: near dots have similar vectors")
        axes.spines[:].set(visible=True, color="0.85")
        area = np.clip(250 * width * height / len(drawn), 3, 20)
        marks = [
            axes.scatter(*points[members].T, s=area, lw=0, alpha=0.8, **style_of(number))
            for number, members in enumerate(groups)
        ]
        titles = [
            ", ".join(words[:4] or [names[each] for each in members[:3] if names])
            or f"{size:,} documents"
            for words, members, size in zip(keywords, groups, sizes, strict=True)
        ]
        longest = int(_LEGEND_CHARACTERS_AN_INCH * width)
        entries = [plain(f"{number}: {title}", longest) for number, title in enumerate(titles, 1)]
        add_legend(axes, marks, entries, "Cluster", scale=(30 / area) ** 0.5)
        axes.margins(0.08)
        axes.set_aspect("equal", adjustable="datalim")
        if any(keywords) or not names:
            middles = np.array([np.median(points[members], axis=0) for members in groups])
            labels = [plain(f"{n} {' '.join(each[:2])}") for n, each in enumerate(keywords, 1)]
            label_points(axes, middles, labels, ["black"] * len(labels), backed=True)
            return
        named = _in_turns(groups)
        labels = [plain(names[member], _LONGEST_LABEL) for member in named]
        letters = np.cumsum([len(label) + 2 for label in labels])
        named = named[letters <= _LETTERS_A_SQUARE_INCH * width * height]
        colors = [style_of(clustering.labels[member])["color"] for member in named]
        label_points(axes, points[named], labels[: len(named)], colors, backed=True)


def _thinned(groups: list[Ints], most: int) -> list[Ints]:
    """Each cluster's three most typical members, and as many of the rest as fit, evenly spaced."""
    total = sum(map(len, groups))
    if total <= most:
        return groups
    step = -(-total // max(most - 3 * len(groups), 1))
    return [np.concatenate([members[:3], members[2 + step :: step]]) for members in groups]


def _in_turns(groups: list[Ints]) -> Ints:
    """Every cluster's first member, then every cluster's second, and so on."""
    ranks = np.concatenate([np.arange(len(members)) for members in groups])
    return np.concatenate(groups)[np.argsort(ranks, kind="stable")]
