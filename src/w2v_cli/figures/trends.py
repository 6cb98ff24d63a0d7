"""Values over a row of models."""

import math
import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import numpy as np

from w2v_cli.figures.labels import plain
from w2v_cli.figures.palette import inches_of, style_of

_LETTERS_AN_INCH = 6
_SLANTED_LABELS_AN_INCH = 2
_YEAR = re.compile(r"(?<!\d)(1\d|20)\d\d(?!\d)")
_MONTH = re.compile(r"-(0[1-9]|1[0-2])(?!\d)(?:-([0-3]\d))?")


def period_labels(names: Sequence[str]) -> list[str]:
    """`out/1900.npz` is `1900`, unless that would make two models look alike."""
    files = [PurePath(name).name.removesuffix(".npz") for name in names]
    return [plain(label) for label in (files if len(set(files)) == len(set(names)) else names)]


def date_in(name: str) -> float | None:
    """In years, with a fraction for an ISO month and day."""
    if not (year := _YEAR.search(name)):
        return None
    rest = _MONTH.match(name, year.end())
    return int(year[0]) + ((int(rest[1]) - 1) / 12 + (int(rest[2] or 1) - 1) / 372 if rest else 0)


def draw_trend(
    axes: Any,
    names: Sequence[str],
    estimates: Sequence[Sequence[float | None]],
    shift: float = 0,
    group: int = 0,
) -> Any:
    """A line through each model's (value, low, high), with a gap where those are None.

    `shift` moves it sideways, so that the intervals of several lines do not hide each other.
    """
    values, low, high = np.array(estimates, float).T
    places = np.arange(len(names))
    (line,) = axes.plot(places + shift, values, **style_of(group))
    axes.vlines(places + shift, low, high, color=line.get_color(), alpha=0.4)
    labels = period_labels(names)
    width, _ = inches_of(axes)
    crowded = len(labels) * max(map(len, labels)) > _LETTERS_AN_INCH * width
    slanted = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    step = math.ceil(len(labels) / (_SLANTED_LABELS_AN_INCH * width)) if crowded else 1
    axes.set_xticks(places[::step], labels[::step], **slanted)
    return line
