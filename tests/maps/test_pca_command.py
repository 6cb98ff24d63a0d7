import io
import json
from pathlib import Path

import numpy as np
import pytest
from rich.cells import cell_len
from rich.console import Console

from w2v_cli.maps import terminal_plot as scatter
from w2v_cli.maps.projection import Projection

VECTORS = "4 3\nking 4 1 0\nqueen 4 -1 0\nman 0 1 1\nwoman 0 -1 1\n"


def drawn(points, arrows=(), width=40):
    console = Console(file=io.StringIO(), width=width, height=20)
    where = np.array(list(points.values()), float)
    scatter.draw(Projection(list(points), where, np.ones(2), arrows, range(len(points))), console)
    return console.file.getvalue().splitlines()


def test_words_from_a_pipe_give_rows_a_summary_and_a_plot(w2v):
    Path("a.vec").write_text(VECTORS)
    words = "king\nqueen\nman\nwoman\n"
    result = w2v("pca", "-", "-m", "a.vec", "--pairs", "--plot", "a.svg", stdin=words)
    assert [row[0] for row in result.rows] == words.split()
    for _, x, y in result.rows:
        assert (abs(float(x)), abs(float(y))) == pytest.approx((17**0.5 / 2, 1))
    assert "x 81.0%, y 19.0%" in result.err
    assert ">queen<" in Path("a.svg").read_text()


def test_three_components_add_a_column(w2v):
    Path("a.vec").write_text(VECTORS)
    rows = json.loads(w2v("pca", "-m", "a.vec", "--components", 3, "--format", "json").out)
    assert [list(row) for row in rows] == [["word", "x", "y", "z"]] * 4


def test_the_text_plot_has_x_across_and_y_up_and_keeps_words_as_text():
    lines = drawn({"[red]": (0, 1), "東京": (1, 1), "$x$": (0, 0), "a\x1bb": (1, 0)}, [(2, 3)])
    assert lines[1].split()[1:-1] == ["*", "[red]", "東京", "*"]
    assert lines[-2].index("$x$") < lines[-2].index("...") < lines[-2].index("a\\x1bb")
    assert set(map(cell_len, lines)) == {40}


def test_the_text_plot_names_every_word_even_with_no_room():
    points = {f"word{letter}": (0, 0) for letter in "abcdefgh"}
    text = " ".join(drawn(points))
    assert "No room for" in text
    assert all(text.count(word) == 1 for word in points)
