import pytest

from w2v_cli.base import progress
from w2v_cli.base.progress import Clock, Progress


@pytest.mark.parametrize(
    ("width", "shown"),
    [
        (60, "epoch 1/2  1.0k words/s  00:30 left"),
        (30, "epoch 1/2  00:30 left"),
        (12, "00:30 left"),
    ],
)
def test_a_narrow_terminal_loses_whole_parts(monkeypatch, width, shown):
    clock = Clock()
    for second in (0, 10):
        monkeypatch.setattr(progress.time, "monotonic", lambda now=second: now)
        text = clock.describe(
            Progress("Training", 1000 * second, 40_000, "words", "epoch 1/2"), width
        )
    assert text == shown
