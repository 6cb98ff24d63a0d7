import io

import numpy as np
import pytest
from rich.console import Console

from w2v_cli.maps.projection import Projection
from w2v_cli.maps.terminal_plot import draw


def test_the_origin_is_drawn_and_the_angles_at_it_are_true():
    points = np.array([[10.0, 1], [10, -2]])
    console = Console(file=io.StringIO(), width=100, height=40)
    draw(Projection(["a", "b"], points, np.ones(2), [], [0, 1], origin=True), console)
    cells = np.array([list(line) for line in console.file.getvalue().splitlines()[1:-1]])
    (zero,), dots = np.argwhere(cells == "+"), np.argwhere(cells == "*")
    down, across = (dots - zero).T
    assert -2 * down / across == pytest.approx([0.1, -0.2], abs=0.02)  # a cell is 1 wide, 2 high
