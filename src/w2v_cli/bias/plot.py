"""Pictures of bias scores: the trend, the words, or the words against outside figures."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from w2v_cli.bias.scores import BiasScores
from w2v_cli.figures.drawing import Picture, drawing
from w2v_cli.figures.labels import label_points, plain
from w2v_cli.figures.palette import COLORS, add_legend, inches_of
from w2v_cli.figures.trends import draw_trend
from w2v_cli.jobs.results import Row

_MAX_WORDS = 80
_ROW_INCHES, _MARGIN_INCHES = 0.18, 1.5


def plot_scores(
    scores: BiasScores, groups: tuple[str, str], figure_name: str | None, picture: Picture
) -> None:
    """Draw the trend for several models, or the words' scores for one.

    If there are many words, only those with the lowest and the highest scores are named.
    """
    scale = "← {}      score      {} →".format(*map(plain, groups))
    words = sorted(scores.words, key=lambda row: row.score)
    as_list = len(scores.models) == 1 and not figure_name
    height = _MARGIN_INCHES + _ROW_INCHES * len(_extremes(words)) if as_list else 6.5
    with drawing(picture, size=(9, height)) as axes:
        if as_list:
            _draw_words(axes, words, scale)
            return
        axes.axhline(0, color="0.8", lw=1)
        axes.set_ylabel(scale)
        if len(scores.models) == 1:
            axes.set_xlabel(plain(figure_name or ""))
            _draw_against(axes, [row for row in words if row.figure is not None], scores.models[0])
        else:
            axes.set_title(f"Mean score of {scores.models[0].words:,} words, with 95% intervals")
            trend = [(row.mean, row.low, row.high) for row in scores.models]
            draw_trend(axes, [row.model for row in scores.models], trend)


def _extremes(words: Sequence[Row], most: int = _MAX_WORDS) -> Sequence[Row]:
    half = max(most // 2, 1)
    return words if len(words) <= most else [*words[:half], *words[-half:]]


def _draw_words(axes: Any, words: Sequence[Row], scale: str) -> None:
    shown = _extremes(words, round((inches_of(axes)[1] - _MARGIN_INCHES) / _ROW_INCHES))
    places = range(len(shown))
    axes.axvline(0, color="0.8", lw=1)
    axes.hlines(places, [row.low for row in shown], [row.high for row in shown], alpha=0.4)
    axes.plot([row.score for row in shown], places, "o", markersize=4)
    axes.set_yticks(places, [plain(row.word) for row in shown], fontsize=9)
    which = "Scores" if shown is words else f"The {len(shown)} outermost of {len(words):,} scores"
    axes.set(xlabel=scale, ylim=(-1, len(shown)), title=f"{which}, with 95% intervals")


def _draw_against(axes: Any, words: Sequence[Row], summary: Row) -> None:
    figures, scores = np.array([(row.figure, row.score) for row in words]).T
    ends = np.array([figures.min(), figures.max()])
    (line,) = axes.plot(
        ends, np.polynomial.Polynomial.fit(figures, scores, 1)(ends), color=COLORS[1], lw=1
    )
    dots = axes.scatter(figures, scores, s=12, zorder=3)
    add_legend(axes, [dots, line], ["word", "least squares"])
    axes.set_title(
        f"r = {summary.pearson:.2f} (95% interval {summary.pearson_low:.2f} to "
        f"{summary.pearson_high:.2f}) over {len(words):,} words"
    )
    shown = _extremes(words)
    points = np.array([(row.figure, row.score) for row in shown])
    label_points(axes, points, [row.word for row in shown])
