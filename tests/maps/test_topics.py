"""`clusters` on documents."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import w2v_cli

SUBJECTS = {"sea": ["ship", "sail", "wave"], "farm": ["cow", "barn", "hay"]}
RANDOM = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "text": f"the {' '.join(RANDOM.choice(SUBJECTS[name], 4))} of {n}",
        "about": name,
        "year": year,
    }
    for n, (name, year) in enumerate([("sea", 1991)] * 90 + [("farm", 1995), ("farm", 2003)] * 30)
)
VECTORS = np.repeat(np.eye(3), [3, 3, 1], axis=0) + RANDOM.normal(size=(7, 3)) / 20
MODEL = w2v_cli.from_arrays([*SUBJECTS["sea"], *SUBJECTS["farm"], "the"], VECTORS)


@pytest.fixture(params=["corpus", "saved"])
def topics(request, w2v):
    if request.param == "corpus":
        return lambda **more: w2v_cli.clusters(MODEL, corpus=TABLE, k=2, **more)
    w2v_cli.embed(MODEL, TABLE, keep=["text", "about", "year"], output="d.npz")
    return lambda **more: w2v_cli.clusters("d.npz", k=2, **more)


def test_each_topic_has_its_size_and_its_keywords(topics):
    rows = topics(plot="map.svg")
    assert [row[:3] for row in rows] == [(1, 90, 0.6), (2, 60, 0.4)]
    assert [set(row.words.split()[:3]) for row in rows] == [*map(set, SUBJECTS.values())]
    assert f"1: {', '.join(rows[0].words.split()[:3])}" in Path("map.svg").read_text()


def test_shares_over_time(topics):
    rows = topics(by="year", bin=10, plot="shares.svg")
    shares = [(row.cluster, row.group, row.share) for row in rows]
    assert shares == [(1, "1990", 0.75), (1, "2000", 0), (2, "1990", 0.25), (2, "2000", 1)]
    assert "% of documents" in Path("shares.svg").read_text()


def test_documents_beside_their_columns_and_typical_ones(topics):
    rows = topics(keep="about")
    assert [row.document for row in rows] == [*map(str, range(150))]
    assert {(row.cluster, row.about) for row in rows} == {(1, "sea"), (2, "farm")}
    typical = topics(passages=True, top=1)
    highest = [max(row.score for row in rows if row.cluster == n) for n in (1, 2)]
    assert [row.score for row in typical] == pytest.approx(highest)
    assert all(row.text == TABLE.text[int(row.document)] for row in typical)


def test_a_legend_has_no_row_numbers_and_the_default_is_few_topics(w2v):
    w2v_cli.embed(MODEL, pd.concat([TABLE] * 3, ignore_index=True), output="d.npz")
    assert w2v_cli.clusters("d.npz")[-1].cluster == 10
    w2v_cli.clusters("d.npz", k=2, plot="map.svg")
    assert "1: 270 documents" in Path("map.svg").read_text()
