import gzip
import re
from itertools import islice

import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.distance import cosine
from scipy.stats import ortho_group
from support import make_model

from w2v_cli.base.errors import DataError, OptionError, UnknownWordError
from w2v_cli.change import periods as measures
from w2v_cli.change.drift import drift, trajectory
from w2v_cli.training.train import train
from w2v_cli.vectors import WordVectors

ROTATION = ortho_group.rvs(8, random_state=0)
MEASURES = ["procrustes", "neighbors"]


def disturbed(vectors):
    moved = (vectors + np.random.default_rng(1).normal(0, 0.1, vectors.shape)) @ ROTATION
    return moved / np.linalg.norm(moved, axis=1, keepdims=True)


def swapped(vectors):
    return vectors[[1, 0, *range(2, len(vectors))]] @ ROTATION


def changes(models, **options):
    return {row.word: row.change for row in drift(models, None, **options)}


@pytest.mark.parametrize("measure", MEASURES)
def test_a_rotated_scaled_and_reordered_copy_shows_no_change(numbered, units, measure):
    copy = {f"w{n}": (n + 1) * units[n] @ ROTATION for n in reversed(range(len(units)))}
    found = changes([numbered(units), WordVectors(make_model(copy))], measure=measure)
    assert len(found) == 300 and set(found.values()) == {0}


def test_procrustes_is_scipys(numbered, units, monkeypatch):
    monkeypatch.setattr(measures, "_ROWS_PER_BATCH", 70)
    new = disturbed(units)
    aligned = units @ orthogonal_procrustes(units, new)[0]
    expected = {f"w{n}": cosine(aligned[n], new[n]) for n in range(len(units))}
    assert changes([numbered(units), numbered(new)]) == pytest.approx(expected, abs=2e-6)


@pytest.mark.parametrize("sparse", [False, True])
def test_the_neighbourhood_measure_follows_the_paper(numbered, units, sparse):
    new = disturbed(units)
    found = changes([numbered(units, sparse=sparse), numbered(new)], measure="neighbors")
    for n in range(0, 300, 7):
        before, after = units @ units[n], new @ new[n]
        either = list({*np.argsort(-before)[1:26], *np.argsort(-after)[1:26]})
        assert found[f"w{n}"] == pytest.approx(cosine(before[either], after[either]), abs=2e-6)


@pytest.mark.parametrize("measure", MEASURES)
def test_swapped_vectors_rank_first_with_their_neighbours(numbered, units, measure):
    old, new = numbered(units), numbered(swapped(units))
    rows = drift([old, new], 2, measure=measure)
    assert {row.word for row in rows} == {"w0", "w1"}
    for row in rows:
        assert row.before == tuple(word for word, _ in old.similar(row.word, 3))
        assert row.after == tuple(word for word, _ in new.similar(row.word, 3))


def test_steps_say_when_a_word_moved(numbered, units):
    (row,) = drift([numbered(units), numbered(units @ ROTATION), numbered(swapped(units))], 1)
    assert row.steps == (0, pytest.approx(row.change, abs=1e-5))


def test_rare_words_are_neither_ranked_nor_neighbours(numbered, units):
    counts = np.where(np.arange(300) % 2, 20, 19)
    models = [numbered(units, counts), numbered(disturbed(units), counts + 5)]
    rows = drift(models, None)
    frequent = {f"w{n}" for n in range(1, 300, 2)}
    assert {row.word for row in rows} == frequent >= {w for row in rows for w in row.before}
    assert (rows[0].count_before, rows[0].count_after) == (20, 25)
    with pytest.raises(DataError, match="Lower `min_count`"):
        drift(models, min_count=21)


def test_where_procrustes_cannot_work(numbered, units, caplog):
    wider = numbered(np.pad(units, ((0, 0), (0, 3))))
    for other, obstacle in [(wider, "8 and 11"), (numbered(units, sparse=True), "sparse")]:
        assert set(changes([numbered(units), other]).values()) == {0}
        assert "Using measure='neighbors'" in caplog.text
        with pytest.raises(DataError, match=f"{obstacle}.*measure='neighbors'"):
            drift([numbered(units), other], measure="procrustes")


def test_too_little_to_compare(numbered, units, caplog):
    with pytest.raises(DataError, match="share no words"):
        drift([numbered(units), WordVectors(make_model({"cat": units[0]}))])
    with pytest.raises(OptionError, match="two or more"):
        drift(numbered(units))
    drift([numbered(units), numbered(units[:10])])
    assert "can hide much of the change in 10 shared words" in caplog.text


def test_a_word_is_followed_from_the_first_period_that_has_it(numbered, units, caplog):
    moved = np.vstack([units[:-1], -units[-1]])
    periods = {"1900": numbered(units[:-1]), "1950": numbered(units), "2000": numbered(moved)}
    stages = trajectory(periods, "W299", neighbors=2)
    assert [stage.model for stage in stages] == list(periods)
    assert [stage.change for stage in stages] == [None, 0, pytest.approx(2, abs=1e-3)]
    assert stages[2].neighbors == tuple(word for word, _ in periods["2000"].similar("w299", 2))
    assert "'W299' is not in 1900" in caplog.text
    with pytest.raises(UnknownWordError, match="Did you mean"):
        trajectory(periods, "w299x")


def test_a_position_is_the_cosine_with_the_axis(numbered, units):
    spec = {"negative": ["w4", "w5", "w6"], "positive": ["w2", "w3"], "words": ["w0"]}
    stages = trajectory([numbered(units), numbered(swapped(units))], toward=spec)
    axis = units[2:4].mean(axis=0) - units[4:7].mean(axis=0)
    for stage, vector in zip(stages, units[:2], strict=True):
        assert stage.position == pytest.approx(1 - cosine(vector, axis), abs=1e-6)
        assert stage.low < stage.position < stage.high


def test_words_swapped_in_half_of_wikipedia_rank_first(data, tmp_path):
    pairs = [("church", "water"), ("music", "army")]
    other = {a: b for pair in pairs for a, b in (pair, pair[::-1])}
    with gzip.open(data / "wikipedia-17m.txt.gz", "rt", encoding="utf-8") as file:
        lines = [line.lower() for line in islice(file, 26_000)]
    altered = re.sub(rf"\b({'|'.join(other)})\b", lambda m: other[m[0]], "".join(lines[1::2]))
    halves = {tmp_path / "even.txt": "".join(lines[::2]), tmp_path / "odd.txt": altered}
    for path, text in halves.items():
        path.write_text(text, encoding="utf-8")
    models = [train(path, dim=48) for path in halves]
    assert {row.word for row in drift(models, 4, min_count=100)} == set(other)


def test_models_that_were_trained_differently_are_told(caplog):
    text = [list("abcdefgh")] * 30
    first, reseeded, longer = (
        train(text, dim=2, epochs=e, seed=s) for e, s in [(1, 1), (1, 2), (3, 1)]
    )
    drift([first, reseeded])
    assert "differ in" not in caplog.text
    drift([first, longer])
    assert "differ in `epochs` (1, 3)," in caplog.text


@pytest.mark.parametrize("measure", MEASURES)
def test_a_zero_vector_is_neither_ranked_nor_a_neighbour(numbered, units, measure):
    emptied = units.copy()
    emptied[0] = 0
    models = [numbered(units[:20]), numbered(emptied[:20])]
    rows = drift(models, None, measure=measure, neighbors=20)
    assert len(rows) == 19 and not any("w0" in (row.word, *row.after) for row in rows)
    assert trajectory(models, "w0", measure=measure)[1][1:3] == (None, ())
