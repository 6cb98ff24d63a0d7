from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

from w2v_cli.base.errors import OptionError
from w2v_cli.figures.drawing import Picture, drawing
from w2v_cli.figures.labels import label_points
from w2v_cli.maps.projection import Projection
from w2v_cli.maps.projection_plot import plot_projection
from w2v_cli.training.train import plot_loss


def projection(words, components=2):
    points = np.random.default_rng(0).standard_normal((len(words), components))
    shares = np.array([0.5, 0.25, 0.1])[:components]
    return Projection(words, points, shares, [(0, 1)], list(range(len(words))))


def texts_in(svg):
    return [element.text for element in ElementTree.parse(svg).findall(".//{*}text")]


@pytest.mark.parametrize("components", [2, 3])
def test_words_stay_text(tmp_path, caplog, components):
    words = ["$x$", "[red]", "$\\frac{$", "<b>&", "café", "ёж"]
    plot_projection(projection([*words, "a\x1bb"], components), Picture(tmp_path / "a.svg"))
    texts = texts_in(tmp_path / "a.svg")
    assert {*words, "a\\x1bb", "PC2 (25% of the variance)"} <= set(texts)
    assert not caplog.text


@pytest.mark.parametrize(
    ("name", "start"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")]
)
def test_equal_runs_give_equal_files(tmp_path, monkeypatch, name, start):
    files = []
    for now in ("0", "1000000"):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", now)
        plot_projection(projection(["a", "b", "c"]), Picture(tmp_path / name))
        files.append((tmp_path / name).read_bytes())
    assert files[0].startswith(start)
    assert files[0] == files[1]


def test_a_missing_script_is_warned_of_once(tmp_path, caplog):
    plot_projection(projection(["東京", "京都", "c"]), Picture(tmp_path / "a.png"))
    (warning,) = caplog.messages
    assert "font lacks characters such as 東 京 都" in warning


def test_crowded_labels_do_not_cover_each_other(tmp_path):
    points = np.vstack([np.random.default_rng(0).normal(0, 0.02, (38, 2)), [[-1, -1], [1, 1]]])
    words = [f"word{number}" for number in range(len(points))]
    with drawing(Picture(tmp_path / "a.png")) as axes:
        axes.scatter(*points.T)
        label_points(axes, points, words)
    boxes = [text.get_window_extent() for text in axes.texts if text.get_text()]
    assert len(boxes) == len(words)
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))


def test_labels_with_no_room_are_counted(tmp_path, caplog):
    with drawing(Picture(tmp_path / "a.svg"), size=(2, 1)) as axes:
        label_points(axes, np.full((20, 2), 0.5), ["crowded"] * 20)
    drawn = texts_in(tmp_path / "a.svg").count("crowded")
    assert f"{20 - drawn} labels found no room" in caplog.text


def test_the_loss_curve_counts_whole_epochs_from_one(tmp_path):
    plot_loss([2.9, 2.5, 2.4], Picture(tmp_path / "a.svg"))
    assert texts_in(tmp_path / "a.svg")[:4] == ["1", "2", "3", "epoch"]


def test_another_format_is_refused(tmp_path):
    with pytest.raises(OptionError, match=r"\.png, \.svg or \.pdf"):
        plot_loss([1.0], Picture(tmp_path / "a.jpg"))
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("components", [2, 3])
@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.pdf"])
def test_labels_share_one_image_of_the_figure(tmp_path, monkeypatch, name, components):
    """An image for each label would make the memory quadratic, as the figure grows with them."""
    from matplotlib.backends.backend_agg import RendererAgg

    made, make = [], RendererAgg.__init__
    monkeypatch.setattr(RendererAgg, "__init__", lambda *given: made.append(make(*given)))
    plot_projection(projection([f"w{n}" for n in range(20)], components), Picture(tmp_path / name))
    assert 1 <= len(made) <= 3


def test_tiny_vectors_are_drawn_as_ordinary_ones_are(tmp_path):
    ordinary = projection(list("abcdefgh"))
    plot_projection(ordinary, Picture(tmp_path / "a.svg"))
    plot_projection(ordinary._replace(points=ordinary.points * 1e-42), Picture(tmp_path / "b.svg"))
    tiny = [text.removesuffix(", in units of 1e-42") for text in texts_in(tmp_path / "b.svg")]
    assert tiny == texts_in(tmp_path / "a.svg")
