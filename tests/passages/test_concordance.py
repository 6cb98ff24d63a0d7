"""Words in their passages, counted as training counts them."""

import random
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import w2v_cli
from w2v_cli import DataError, concordance, search, tfidf
from w2v_cli.matching import passages as counting
from w2v_cli.reading.corpus import stretches

PIECES = [
    "New",
    "york",
    "ÉTÉ",
    "e\u0301te\u0301",
    "ete",
    "ﬁn",
    "fi\xadn",
    "the",
    "İz",
    "IZ",
    "ΟΔΟΣ",
    "new_york",
]
OPTIONS = [
    {},
    {"keep_case": True},
    {"strip_accents": True, "context": "paragraphs"},
    {"language": "tr", "documents": "paragraphs"},
    {"tokenizer": "whitespace"},
    {"tokenizer": "icu"},
    {"tokenizer": "items"},
    {"stopwords": ["the"], "phrases": "phrases.txt", "documents": "files"},
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("phrases.txt").write_text("new york\n")
    Path("f").mkdir()
    Path("f/a.txt").write_text("A preface.\n\nThe War on\nPoverty began; the war, ended.\n")
    Path("f/b.txt").write_text("Poverty is no war.\nWarfare on land\n")


@pytest.mark.parametrize("options", OPTIONS, ids=str)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=10)
@given(
    st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", ", ", "’", "\n", "\n\n"])))
)
def test_counts_are_the_vocabularys(options, pieces):
    Path("a.txt").write_text("one " + "".join(map("".join, pieces)), encoding="utf-8")
    model = tfidf("a.txt", scheme="counts", **options)
    for word, count in zip(model.words, model.counts, strict=True):
        found = [row.document for row in concordance(word, "a.txt", top=None, **options)]
        counted = concordance(word, "a.txt", count=True, **options)
        assert len(found) == count
        assert found == [row.document for row in counted for _ in range(row.count)]
        assert sum(row.tokens for row in counted) == model.counts.sum()


def test_passages_as_they_were_written():
    assert concordance("WAR", "f", width=9) == [
        ("a.txt", 3, "The ", "War", " on"),
        ("a.txt", 4, "the ", "war", ", ended."),
        ("b.txt", 1, "is no ", "war", "."),
    ]
    assert [row.match for row in concordance("war* on", "f")] == ["War on", "Warfare on"]
    assert concordance("on poverty", "f") == []
    assert concordance("on poverty", "f", context="paragraphs", width=0) == [
        ("a.txt", 3, "", "on Poverty", "")
    ]


def test_near_stays_within_the_window_and_the_context():
    def lines(**options):
        rows = concordance("war", "f", near="poverty", width=0, **options)
        counted = concordance("war", "f", near="poverty", count=True, **options)
        assert sum(row.count for row in counted) == len(rows)
        assert all("Poverty" in row.left + row.right for row in rows)
        return [row[:2] for row in rows]

    assert lines(window=3) == [("a.txt", 4), ("b.txt", 1)]
    assert lines(window=2) == []
    assert lines(window=2, context="paragraphs") == [("a.txt", 3)]


def test_a_long_line_and_small_blocks_lose_no_match(monkeypatch):
    monkeypatch.setattr(stretches, "_LONGEST", 30_000)
    monkeypatch.setattr(counting, "_BLOCK", 1000)
    text = " ".join(random.Random(0).choices(["ab", "cd", "abcd"], k=100_000))
    Path("a.txt").write_text(text)
    expected = f" {text} ".replace(" ", "  ").count(" ab  cd ")
    assert len(concordance("ab cd", "a.txt", top=None)) == expected
    assert concordance("ab cd", "a.txt", count=True)[0].count == expected


def test_groups_name_their_rows(w2v):
    Path("a.csv").write_text("id,year,text\nx,1990,war and peace\ny,2000,peace\nz,1990,=war\n")
    assert w2v("concordance", "war", "a.csv", "--group-by", "year").rows == [
        ["1990", "2", "", "war", " and peace", "x"],
        ["1990", "4", " =", "war", "", "z"],
    ]
    rows = w2v("concordance", "war", "a.csv", "--group-by=year", "--count", "--plot=a.svg").rows
    assert rows == [["1990", "2", "4", "500000.000000"], ["2000", "0", "1", "0.000000"]]
    assert "uses per million words" in Path("a.svg").read_text()


def test_a_query_that_training_would_drop_is_refused():
    with pytest.raises(w2v_cli.OptionError, match="only stop words"):
        concordance("the", "f", stopwords="english")


def test_a_snippet_is_the_best_passage():
    Path("f/c.txt").write_text(
        "War. " + "Filler words. " * 40 + "A war over land. " + "More. " * 40
    )
    hits = search(tfidf("f", scheme="bm25"), "war land", snippets="f")
    snippet = next(hit.snippet for hit in hits if hit.document == "c.txt")
    assert "A war over land." in snippet and snippet[0] == snippet[-1] == "…" and len(snippet) < 170


def test_a_quoted_phrase_is_honoured_or_refused(caplog):
    index = tfidf("f", scheme="bm25", stopwords="english", stem="english")
    assert [hit.document for hit in search(index, "“war on poverty”", snippets="f")] == ["a.txt"]
    assert search(index, '"war in poverty"', snippets="f") == []
    assert "ignored" not in caplog.text
    with pytest.raises(DataError, match="Only their text can tell"):
        search(index, '"war on poverty"')


@pytest.mark.parametrize("phrase", ["to be or not", "be or no*", "lengthy " * 24 + "end"])
def test_a_snippet_shows_the_quoted_phrase(phrase):
    text = f"Rare zebra. {'Filler words. ' * 40}To be or not. {'More. ' * 40}{'lengthy ' * 24}end"
    Path("f/c.txt").write_text(text)
    (hit,) = search(tfidf("f", stopwords="english"), f'"{phrase}" rare zebra', snippets="f")
    assert phrase.rstrip("*") in hit.snippet.lower()


def test_a_snippet_is_a_sentence_rather_than_a_heading():
    Path("f/c.txt").write_text("THE TARIFF\n\nWe must lower the tariff this year.\n")
    (hit,) = search(tfidf("f"), "tariff", snippets="f")
    assert hit.snippet == "We must lower the tariff this year."


def test_hits_whose_text_could_not_be_checked_for_a_phrase_are_named(caplog):
    assert search(tfidf("f"), '"war on poverty"', snippets="f", documents="lines") == []
    assert "no text for 'a.txt'" in caplog.text


@pytest.mark.parametrize(("height", "is_legible"), [(5, True), (2.5, False)])
def test_the_names_of_bars_do_not_overprint(height, is_legible, monkeypatch, caplog):
    figures = []
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda f, *_, **__: figures.append(f))
    texts = {f"play {number}": ["love"] for number in range(40)}
    concordance("love", texts, count=True, plot="bars.png", size=f"4x{height}")
    figures[0].draw_without_rendering()
    boxes = [name.get_window_extent() for name in figures[0].axes[0].get_yticklabels()]
    assert len(boxes) == 40 and all(above.y0 >= below.y1 for above, below in pairwise(boxes))
    assert ("too small to read" not in caplog.text) == is_legible
