"""Saved documents keep their columns, answer filtered queries, and take new documents."""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import FIXTURES

import w2v_cli
from w2v_cli import DataError, OptionError, embed, load, search, tfidf
from w2v_cli.jobs.inputs import model_of

pytestmark = pytest.mark.usefixtures("w2v")
NEWS = pd.DataFrame(
    {
        "id": [*"abcde"],
        "body": [
            "The war and the peace talks went on.",
            "A war at sea was fought by ships.",
            "Talks of peace came after the war.",
            'Buy 5" nails and 7" bolts for ships.',
            "The mill was opened by the sea.",
        ],
        "year": [1990, 2001, 2002, 2003, 2004],
        "desk": ["world", "World", "world", "trade", ""],
    }
)
WORDS = ["war", "peace", "talks", "sea", "ships", "mill", "nails", "bolts", "the"]
MODEL = w2v_cli.from_arrays(WORDS, np.random.default_rng(0).normal(size=(9, 6)))
KEEP = ["text", "year", "desk"]


@pytest.fixture(params=["bm25", "textbook", "svd", "embedded", "text"])
def ask(request):
    """The names that a query finds, by each kind of index."""
    if request.param in ("embedded", "text"):
        embed(MODEL, NEWS, keep=KEEP, output="d.npz")
        corpus = "d.npz" if request.param == "embedded" else NEWS
        return lambda *query, **more: search(MODEL, *query, corpus=corpus, **more)
    made = {"svd": 3} if request.param == "svd" else {"scheme": request.param}
    tfidf(NEWS, keep=KEEP, output="i.npz", **made)
    return lambda *query, **more: search("i.npz", *query, **more)


def names(rows):
    return "".join(sorted(row.document for row in rows))


def test_a_filter_comes_before_the_best_are_chosen(ask):
    assert names(ask("war sea", 1, where=["year=2002..", "desk=WORLD"])) == "c"
    assert names(ask("war sea", 1, among=["c", "unknown"])) == "c"
    assert ask("war", among=[]) == [] == ask("unicorn")


def test_rows_end_in_a_passage_and_in_columns_with_their_types(ask):
    (row,) = ask("mill", among=["e"], passages=True, keep=["year", "text"])
    assert row._fields == ("document", "score", "snippet", "year", "text")
    assert row[2:] == (NEWS.body[4], 2004, NEWS.body[4])


@pytest.mark.parametrize(
    ("query", "wanted", "unwanted"),
    [
        ('"peace talks" war', "a", "bcde"),
        ("war -peace", "b", "ac"),
        ("war NOT peace", "b", "ac"),
        ('war -"peace talks"', "bc", "a"),
        ("war -pea*", "b", "ac"),
        ('5" nails 7" bolts', "d", ""),
        ('what is known of the so-called "war talks" at sea', "b", ""),
        ("what is known of the war at sea or on land -peace", "b", "ac"),
        ("war -peace as it was fought at sea or on land", "b", "ac"),
    ],
)
def test_quotes_and_minus_mean_the_same_everywhere(ask, query, wanted, unwanted):
    found = set(names(ask(query)))
    assert found >= set(wanted) and not found & set(unwanted)


def test_what_the_saved_data_cannot_tell_is_refused():
    index = tfidf(NEWS)
    assert names(search(index, "war -peace")) == "b" and not index.info().get("columns")
    embed(MODEL, NEWS, output="d.npz")
    for asked in ((index, '"peace talks"', None), (MODEL, "war -peace", "d.npz")):
        with pytest.raises(DataError, match="Only their text can tell"):
            search(*asked[:2], corpus=asked[2])
    with pytest.raises(DataError, match="do not keep it"):
        search(index, "war", passages=True)
    assert b"fought by" not in Path("d.npz").read_bytes()


texts = st.lists(st.sampled_from(WORDS), min_size=2, max_size=6, unique=True).map(" ".join)
batches = st.dictionaries(st.sampled_from("abcdef"), texts, min_size=2)


@settings(max_examples=15)
@given(batches, batches, st.sampled_from(["textbook", "sklearn", "bm25", "counts", "log-odds"]))
def test_an_updated_index_is_the_one_made_anew(old, new, scheme):
    dropped = [*old][:1]
    left = {name: text for name, text in (old | new).items() if name in new or name not in dropped}
    tfidf(old, scheme=scheme, keep="text", output="i.npz")
    updated, anew = tfidf(new, init="i.npz", drop=dropped), tfidf(left, scheme=scheme, keep="text")
    assert updated.words == anew.words and (updated.vectors != anew.vectors).nnz == 0
    query = " ".join(WORDS)
    assert search(updated, query, None, keep="text") == search(anew, query, None, keep="text")


def test_updated_embedded_documents_are_those_made_anew():
    embed(MODEL, NEWS[:3].assign(body="the mill was by the sea"), keep=KEEP, output="d.npz")
    embed(MODEL, NEWS[1:], init="d.npz", output="d.npz")
    embed(MODEL, init="d.npz", drop=["a"], output="d.npz")
    assert load("d.npz").vectors == pytest.approx(embed(MODEL, NEWS[1:]), abs=1e-6)
    rows = search(MODEL, "war", corpus="d.npz", keep="year")
    assert {row.document: row.year for row in rows} == dict(zip("bcde", NEWS.year[1:], strict=True))


def test_new_documents_are_folded_into_a_latent_space(w2v):
    NEWS[:4].to_csv("old.csv", index=False)
    NEWS[4:].to_csv("new.csv", index=False)
    w2v("tfidf", "old.csv", "-c", "search", "--keep", "year")
    done = w2v("tfidf", "new.csv", "-c", "search", "--init", "tfidf.npz")
    assert "fitted without them: 1 of 5" in done.err and {row[0] for row in done.rows} == {"e"}
    assert w2v("search", "mills", "--keep", "year").rows[0][::3] == ["e", "2004"]


@pytest.mark.parametrize("kind", [list, lambda texts: pd.DataFrame({"text": texts})])
def test_documents_with_no_ids_replace_nothing(kind):
    index = tfidf(kind(["war at sea today", "peace at last, they say"]))
    index = tfidf(kind(["the mill has opened"]), init=index)
    assert len({search(index, word)[0].document for word in ("war", "peace", "mill")}) == 3
    with pytest.raises(DataError, match="only numbers"):
        tfidf(kind(["the mill has opened"]), init=tfidf(NEWS))


@pytest.mark.parametrize(
    "other",
    [{"scheme": "bm25"}, {"svd": 2}, {"stem": "english"}, {"keep": "year"}, {"keep_case": True}],
)
def test_an_update_follows_the_rules_of_its_index(other):
    with pytest.raises(OptionError):
        tfidf(NEWS, init=tfidf(NEWS), **other)


def test_an_index_without_all_its_counts_is_not_updated():
    for earlier in (tfidf(NEWS, min_count=2), FIXTURES / "v1" / "tfidf.npz"):
        with pytest.raises(DataError, match="Make it"):
            tfidf(NEWS, init=earlier)


def test_pictures_and_pages_need_no_corpus_and_a_public_copy_has_no_columns(w2v):
    embed(MODEL, NEWS, keep=KEEP, output="d.npz")
    w2v("pca", "-m", "d.npz", "--color-by", "desk", "--plot", "p.svg")
    assert "trade" in Path("p.svg").read_text()
    assert "parts of the corpus" in w2v("explore", "-m", "d.npz", "--keep", "year").err
    assert "columns" not in w2v_cli.convert("d.npz", "e.npz", vectors_only=True).info()
    assert w2v_cli.convert("d.npz", "e.npz", limit=2).info()["columns"] == ",".join(KEEP)
    documents = load("d.npz")
    assert documents.similar(documents["b"], 1)[0].word == "b"


@pytest.mark.parametrize("make", [tfidf, partial(embed, MODEL)])
def test_an_update_finds_its_documents_as_the_first_were_found(make):
    def table(*rows):
        return pd.DataFrame(rows, columns=["sku", "summary", "text", "n"])

    reading = {"column": "summary", "id_column": "sku", "keep": ["text", "n"]}
    make(table((11, "war", "private", 1), (12, "peace", "private", 2)), output="i.npz", **reading)
    make(table((12, "the mill", "private", 2.5)), init="i.npz", output="i.npz")
    kept = model_of("i.npz")
    assert kept.document_names == ["11", "12"] and [*kept.columns[0]] == ["war", "the mill"]
    assert kept.columns[1].values([0, 1]) == [1, 2.5]


def test_a_number_is_never_given_twice_and_an_id_never_replaces_one():
    index = tfidf(init=tfidf(["war at sea today", "peace at last, they say"]), drop=["2"])
    assert search(tfidf(["the mill has opened"], init=index), "mill")[0].document == "3"
    with pytest.raises(DataError, match="unrelated"):
        tfidf({"1": "the mill"}, init=index)
