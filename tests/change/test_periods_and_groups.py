"""What `drift` says of each period, and draws of it."""

import numpy as np
import pytest

import w2v_cli as w2v

WORDS = [f"w{number}" for number in range(12)]
OPTIONS = {"dim": 4, "epochs": 1, "sample": 0, "min_count": 1}


def warnings(caplog):
    return [record.message for record in caplog.records if record.levelname == "WARNING"]


@pytest.mark.parametrize("runs", [1, 2])
def test_counts_after_init_are_the_periods_own(runs, tmp_path, caplog):
    new, old = tmp_path / "new.npz", tmp_path / "old.npz"
    w2v.train([[*WORDS, "internet"]] * 39, output=new, **OPTIONS)
    w2v.train([[*WORDS, "musket"]] * 25, init=new, output=old, runs=runs, **OPTIONS)
    assert w2v.load(old).counts[0] == 39 + 25
    rows = w2v.drift([old, new], None, min_count=0)
    assert {row[4:6] for row in rows} == {(25, 39)}
    assert {row.word for row in rows} == set(WORDS)
    assert not any("internet" in row.before for row in rows)
    assert [stage.count for stage in w2v.trajectory([old, new], "internet")] == [None, 39]
    assert f"'internet' is not in {old}, except as inherited" in caplog.text
    shorter = w2v.convert(old, tmp_path / "short.npz", limit=10)
    assert w2v.drift([shorter, new])[0].count_before == 25


def test_a_file_that_holds_only_the_summed_counts_gets_a_warning(tmp_path, caplog):
    first, second = tmp_path / "first.npz", tmp_path / "second.npz"
    w2v.train([WORDS] * 30, output=first, **OPTIONS)
    w2v.train([WORDS] * 30, init=first, output=second, **OPTIONS)
    with np.load(second) as file:
        members = {name: file[name] for name in file if name != "own_counts"}
    np.savez(second, **members)
    w2v.drift([first, second])
    assert "inherited" in caplog.text


def test_a_word_gets_one_warning_however_many_periods_there_are(caplog):
    random, periods = np.random.default_rng(0), []
    for number in range(8):
        words = WORDS + ["rare", "pole"] * (number % 2)
        counts = [100] * len(WORDS) + [3, 3] * (number % 2)
        periods.append(w2v.from_arrays(words, random.normal(size=(len(words), 4)), counts))
    w2v.trajectory(periods, "rare", toward={"a": ["w0", "pole"], "b": ["w1"]})
    assert [sum(word in line for line in warnings(caplog)) for word in ("rare", "pole")] == [1, 1]


@pytest.mark.parametrize(("names", "head"), [(("whig", "tory"), "-"), (("1900", "2000"), "-|>")])
def test_shared_neighbours_are_neithers_and_only_dates_get_an_arrow(
    names, head, tmp_path, monkeypatch
):
    from matplotlib.figure import Figure
    from matplotlib.patches import ArrowStyle

    figures = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: figures.append(figure))
    words = ["word", "shared", "first", "second"]
    near, far = [1, 0.5, 0], [-1, 0, 1]
    models = [
        w2v.from_arrays(words, [[1, 0, 0], [1, 0, 0.1], *own]) for own in ((near, far), (far, near))
    ]
    w2v.trajectory(dict(zip(names, models, strict=True)), "word", plot=tmp_path / "p.png")
    path, *labels = figures[0].axes[0].texts
    assert type(path.arrow_patch.get_arrowstyle()) is type(ArrowStyle(head))
    colors = {label.get_text(): label.get_color() for label in labels}
    assert [colors["first"], colors["second"]] == [colors[f"word ({name})"] for name in names]
    assert colors["shared"] not in (colors["first"], colors["second"])
