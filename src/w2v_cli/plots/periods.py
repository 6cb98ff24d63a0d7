"""Values over a row of models."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import numpy as np

from w2v_cli.plots.figure import plain


def period_labels(names: Sequence[str]) -> list[str]:
    """`out/1900.npz` is `1900`, unless that would make two models look alike."""
    files = [PurePath(name).name.removesuffix(".npz") for name in names]
    return [plain(label) for label in (files if len(set(files)) == len(set(names)) else names)]


def draw_trend(
    axes: Any, names: Sequence[str], estimates: Sequence[Sequence[float | None]], shift: float = 0
) -> Any:
    """A line through each model's (value, low, high), with a gap where those are None.

    `shift` moves it sideways, so that the intervals of several lines do not hide each other.
    """
    values, low, high = np.array(estimates, float).T
    places = np.arange(len(names))
    (line,) = axes.plot(places + shift, values, marker="o")
    axes.vlines(places + shift, low, high, color=line.get_color(), alpha=0.4)
    labels = period_labels(names)
    slanted = {"rotation": 30, "ha": "right"} if sum(map(len, labels)) > 60 else {}
    axes.set_xticks(places, labels, **slanted)
    return line
