"""The plots of `compare` and `senses`."""

from collections.abc import Mapping, Sequence

import numpy as np

from w2v_cli.base.arrays import Floats
from w2v_cli.base.messages import flag, log
from w2v_cli.figures.by_group import draw_by_group, legend_beside, size_for
from w2v_cli.figures.drawing import Picture, drawing, panels_in
from w2v_cli.figures.labels import plain
from w2v_cli.uses.grouped import FEW_USES, GroupedUses

MOST_PANELS, MOST_LINES = 6, 14
_CHOSEN_LINES = 4
_SMALL = f"under {FEW_USES} uses"


def plot_closeness(
    words: Sequence[GroupedUses], targets: Mapping[str, Floats], picture: Picture
) -> None:
    """A panel for each word, with a line for each target."""
    groups = words[0].groups
    if not targets:
        log.info(
            f"The plot's words were chosen for differing, which overstates it. {flag.to} names "
            "your own."
        )
    size = size_for(groups, len(targets) or _CHOSEN_LINES, len(words))
    with drawing(picture, size) as whole:
        for axes, word in zip(panels_in(whole, len(words), 1), words, strict=True):
            own = targets or _telling_words(word)
            table = word.closeness(np.array(list(own.values())).reshape(len(own), word.space.dim))
            series = dict(zip(own, table, strict=True))
            marks = draw_by_group(axes, groups, series, word.small, "cosine")
            axes.set_title(f"Uses of “{plain(word.uses.query)}”", loc="left")
            small = _SMALL if word.sizes[word.small].any() else None
            legend_beside(axes, marks, list(own), small, "Closeness to")


def _telling_words(word: GroupedUses) -> dict[str, Floats]:
    """Words that set apart a few of the groups, from the first to the last."""
    groups = np.flatnonzero(~word.small if (~word.small).sum() > 1 else word.sizes)
    chosen: dict[str, Floats] = {}
    for group in groups[np.linspace(0, len(groups) - 1, _CHOSEN_LINES).round().astype(int)]:
        places = (place for place, _ in word.nearest(group, _CHOSEN_LINES, len(groups) > 1))
        for place in [place for place in places if word.space.word(place) not in chosen][:1]:
            chosen[word.space.word(place)] = word.space.units[place]
    return chosen
