"""A map of clusters, on which each one's most typical members are named."""

import logging
from collections.abc import Sequence
from typing import Any

import numpy as np

from w2v_cli.analysis.clusters import Clustering
from w2v_cli.analysis.tsne import tsne_layout
from w2v_cli.arrays import Ints
from w2v_cli.model.storage import Storage
from w2v_cli.plots.figure import drawing, label_points, plain
from w2v_cli.plots.palette import add_legend, style_of
from w2v_cli.plots.picture import Picture

log = logging.getLogger(__name__)
_MAX_DOTS = 5000
_LETTERS_A_SQUARE_INCH = 9
_LONGEST_LABEL = 30
_LEGEND_CHARACTERS_AN_INCH = 3.5


def plot_clusters(
    vectors: Storage, names: Sequence[str], clustering: Clustering, picture: Picture
) -> None:
    """The map is t-SNE's, which knows nothing of the clusters."""
    groups = _thinned(clustering.members(), min(_MAX_DOTS, vectors.compact_limit()))
    drawn = np.sort(np.concatenate(groups))
    if len(drawn) < len(names):
        log.info(f"The plot has an even sample of each cluster: {len(drawn):,} dots in all.")
    points = np.zeros((len(names), 2))
    points[drawn] = tsne_layout(vectors.take(drawn))
    with drawing(picture, size=(12, 8) if len(names) > 100 else (8, 5)) as figure:
        width, height = figure.get_size_inches()
        axes: Any = figure.add_subplot(
            xticks=[], yticks=[], xlabel="t-SNE: near dots have similar vectors"
        )
        axes.spines[:].set(visible=True, color="0.85")
        area = np.clip(250 * width * height / len(drawn), 3, 20)
        marks = [
            axes.scatter(*points[members].T, s=area, lw=0, alpha=0.8, **style_of(number))
            for number, members in enumerate(groups)
        ]
        entries = [
            plain(
                f"{number}: " + ", ".join(names[member] for member in members[:3]),
                int(_LEGEND_CHARACTERS_AN_INCH * width),
            )
            for number, members in enumerate(groups, 1)
        ]
        add_legend(figure, marks, entries, "Cluster", scale=(30 / area) ** 0.5)
        axes.margins(0.08)
        axes.set_aspect("equal", adjustable="datalim")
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
