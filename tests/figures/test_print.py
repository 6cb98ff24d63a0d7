from itertools import combinations

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread
from support import ROOT

import w2v_cli
from w2v_cli.base.errors import OptionError
from w2v_cli.figures.drawing import Picture, drawing
from w2v_cli.figures.palette import STYLES, style_of
from w2v_cli.figures.trends import draw_trend
from w2v_cli.jobs.options import Plotting
from w2v_cli.jobs.registry import COMMANDS, commands_of

WORDS = [f"word{number}" for number in range(90)]
MODEL = w2v_cli.from_arrays(WORDS, np.random.default_rng(0).standard_normal((90, 5)))
SPEC = {"a": WORDS[:3], "b": WORDS[3:6], "words": WORDS[6:]}
TOY = ROOT / "corpora" / "toy.txt"


@pytest.fixture
def figures(monkeypatch):
    saved, save = [], Figure.savefig
    monkeypatch.setattr(Figure, "savefig", lambda f, *a, **k: (saved.append(f), save(f, *a, **k)))
    return saved


def overprint(texts):
    boxes = [text.get_window_extent() for text in texts if text.get_text()]
    assert len(boxes) > 3
    return any(first.overlaps(second) for first, second in combinations(boxes, 2))


def test_every_job_with_a_plot_has_its_options():
    for name in COMMANDS:
        names = {setting.name for command in commands_of(name) for setting in command.flags}
        assert "plot" not in names or {"title", "size", "dpi"} <= names


@pytest.mark.parametrize(
    "draw",
    [
        lambda **asked: w2v_cli.pca(MODEL, frequent=5, **asked),
        lambda **asked: w2v_cli.clusters(MODEL, frequent=9, **asked),
        lambda **asked: w2v_cli.bias_score(MODEL, SPEC, **asked),
        lambda **asked: w2v_cli.drift([MODEL, MODEL], min_count=0, **asked),
        lambda **asked: w2v_cli.trajectory([MODEL, MODEL], "word1", min_count=0, **asked),
        lambda **asked: w2v_cli.tfidf(TOY, axes="1,2", **asked),
        lambda **asked: w2v_cli.train(TOY, epochs=2, engine="numpy", **asked),
    ],
)
def test_title_size_and_dpi_are_obeyed(draw, tmp_path, figures):
    draw(plot=tmp_path / "a.png", title="$5 <b>\x1b", size="5x3.5", dpi=60)
    assert imread(tmp_path / "a.png").shape[:2] == (210, 300)
    assert figures[0].get_suptitle() == "$5 <b>\\x1b"


@pytest.mark.parametrize("size", ["6x4.5", "6 X 4,5", "6×4.5"])
def test_a_size_as_people_type_it(size):
    assert Plotting(plot="a.png", size=size).picture.size == (6, 4.5)


@pytest.mark.parametrize("size", ["", "6", "0x4", "800x600", "6x4cm", "nanxinf", "99x99"])
def test_a_wrong_size_is_refused(size):
    with pytest.raises(OptionError, match="`size`"):
        Plotting(plot="a.png", size=size)


def test_no_two_groups_look_alike():
    assert len({tuple(style_of(group).values()) for group in range(STYLES)}) == STYLES


def test_labels_in_space_cover_neither_each_other_nor_the_scales(tmp_path, figures):
    w2v_cli.pca(MODEL, WORDS[:3], neighbors=12, components=3, plot=tmp_path / "a.png")
    ((axes,), (legend,)) = figures[0].axes, figures[0].legends
    assert [text.get_text() for text in legend.texts] == WORDS[:3]
    assert not overprint(axes.texts)
    scales = [t for a in (axes.xaxis, axes.yaxis, axes.zaxis) for t in a.get_ticklabels()]
    boxes = [text.get_window_extent() for text in axes.texts if text.get_text()]
    assert not any(scale.get_window_extent().count_overlaps(boxes) for scale in scales)


def test_a_small_picture_names_only_what_fits(tmp_path, figures):
    w2v_cli.bias_score(MODEL, SPEC, plot=tmp_path / "a.png", size="5x4")
    assert not overprint(figures[0].axes[0].get_yticklabels())
    w2v_cli.clusters(MODEL, k=30, plot=tmp_path / "a.png", size="5x3")
    (legend,) = figures[1].legends
    assert legend.get_window_extent().height < figures[1].bbox.height
    assert legend.texts[-1].get_text() == f"and {31 - len(legend.texts)} more"
    with drawing(Picture(tmp_path / "a.png", size=(4, 3))) as axes:
        draw_trend(axes, [str(1800 + n) for n in range(40)], [(1, 0, 2)] * 40)
    assert not overprint(axes.get_xticklabels())


def test_a_long_name_of_an_axis_stays_inside(tmp_path):
    with drawing(Picture(tmp_path / "a.png", size=(4, 3))) as axes:
        name = axes.set_ylabel("a rather long name " * 3)
    low, high = name.get_window_extent().intervaly
    assert 0 <= low < high <= axes.figure.bbox.height
