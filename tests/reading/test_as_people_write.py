"""Mail, forum posts, logs and lists as people have them, and queries as they type them."""

import textwrap
from pathlib import Path

import numpy as np
import pytest

import w2v_cli
from w2v_cli import DataError, OptionError
from w2v_cli.reading.text.tokens import TextRules

PARAGRAPHS = [
    "The harbour, which had been closed for most of the winter, opened again on the first of the "
    "month, and the boats that had lain idle went out to the edge of the bank before any of the "
    "crews were paid.",
    "Nobody in the town, least of all the owners, expected much of the season, but by the end of "
    "the week every one of the sheds was full, and the price of the catch had fallen to a third of "
    "the old one.",
    "It was then that the council, which had kept out of the matter, sent two of the clerks to "
    "count the barrels, and what they wrote on the back of the ledger is all that is left of the "
    "whole affair.",
]
USES = " ".join(PARAGRAPHS).count("of the")
HEAD = "From: office\nTo: crew\nSubject: the harbour\nDate: Monday\n\n"
SIGNATURE = "\n\nBest regards\nThe Office\nHarbour Road\nNorth Quay\nPhone 12\nFax 13\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(text, name="a.txt"):
    Path(name).write_text(text, encoding="utf-8")
    return name


def wrapped(between, **options):
    return between.join(textwrap.fill(each, 62, **options) for each in PARAGRAPHS)


def uses(query, path, **options):
    counted = sum(row.count for row in w2v_cli.concordance(query, path, count=True, **options))
    assert counted == len(w2v_cli.concordance(query, path, top=None, **options))
    return counted


@pytest.mark.parametrize(
    ("text", "documents"),
    [
        (wrapped("\n"), 3),
        (wrapped("\n", initial_indent="    "), 3),
        (wrapped("\n\n").upper(), 3),
        (wrapped("\n\n", initial_indent="> ", subsequent_indent="> "), 3),
        (HEAD + wrapped("\n\n") + SIGNATURE, 5),
    ],
)
def test_wrapped_prose_has_its_phrases_and_its_paragraphs(text, documents):
    assert text.lower().count("of the") < USES == uses("of the", saved(text))
    assert w2v_cli.tfidf("a.txt").dim == documents


def test_a_log_whose_lines_start_with_a_host_keeps_them():
    events = [
        "disk usage is above the limit, starting the cleanup job",
        "the backup has ended, and the old copies are now removed",
    ]
    lines = [f"{host}{n} {events[n % 2]}" for n in range(40) for host in ("db", "web", "mx")]
    assert w2v_cli.tfidf(saved("\n".join(lines))).dim == len(lines)


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("use &lt;script&gt; with &lt;/div&gt; here", "use script with here"),
        ("good<br>if a<b then stop", "good if a b then stop"),
        ("a <style> tag</b> works", "a style tag works"),
        ("sure </sarcasm> thing", "sure sarcasm thing"),
        ("<script>hidden()</script>shown", "shown"),
        ("sm&aring; &oslash;l", "små øl"),
        ("<ul><li>red<li>green", "red green"),
    ],
)
def test_html_in_a_cell_swallows_no_prose(cell, words):
    assert set(w2v_cli.tfidf(saved(f"id,text\n1,{cell}\n", "a.csv"))) == set(words.split())


def test_short_and_truncated_addresses_are_no_words():
    text = "see reut.rs/2Abc amzn.to/4Qq WWW.EXAMPLE.ORG and/or http… https:/… so…"
    assert TextRules().split(text) == ["see", "and", "or", "so"]
    assert set(w2v_cli.tfidf(saved(text))) == {"see", "and", "or", "so"}


@pytest.mark.parametrize(
    ("language", "text", "query"),
    [
        ("en", "The United States. All united states.", "united states"),
        ("de", "Die Kriege waren lang. Der Krieg war kurz.", "kriege"),
        ("ru", "Всё хорошо. Он знал всё.", "всё"),
        ("fr", "Il part, et il revient.", "il"),
    ],
)
def test_a_query_in_lower_case_finds_capitals_under_lemmas(language, text, query):
    assert uses(query, saved(text), lemmas=language) == 2


def test_search_under_lemmas_finds_a_name_in_lower_case():
    index = w2v_cli.tfidf(saved("the United States\nthe other land"), lemmas="en")
    assert w2v_cli.search(index, "united states") == w2v_cli.search(index, "United States") != []


@pytest.mark.parametrize("pattern", ["purpos*", "purposes*", "negotiation*", "negotiat*"])
def test_a_pattern_finds_its_stem(pattern):
    index = w2v_cli.tfidf(saved("the purposes of negotiations\nthe other"), stem="english")
    assert [hit.document for hit in w2v_cli.search(index, pattern)] == ["1"]


def test_a_sign_is_never_lost_in_silence(caplog):
    index = w2v_cli.tfidf(saved("it costs 5\nat home"))
    with pytest.raises(DataError, match="without '\\$'"):
        w2v_cli.search(index, "$5")
    assert w2v_cli.search(index, "costs $5") and "'$5' counts without it" in caplog.text
    with pytest.raises(OptionError, match="without '&'"):
        w2v_cli.concordance("AT&*", "a.txt")


def test_a_question_mark_ends_a_question_and_is_otherwise_a_letter():
    saved("What is it? What is its name?")
    assert [uses(query, "a.txt") for query in ("what is it?", "it?", "wh?t is it?")] == [1, 1, 1]


@pytest.mark.parametrize(
    "entries",
    ["the #article\nof #preposition", "the?\nof?", "* the\n* of", "/* my list */\nthe\nof\na$$*"],
)
def test_stop_lists_with_comments_bullets_and_signs(entries):
    text = saved("the cat of @the #of article my list")
    words = w2v_cli.tfidf(text, stopwords=saved(entries, "stop.txt")).words
    assert sorted(words) == ["article", "cat", "list", "my"]


def test_a_chinese_document_among_english_ones_is_cut():
    pytest.importorskip("icu4py")
    Path("c").mkdir()
    saved("the cat sat on the mat\n" * 6000, "c/a.txt")
    saved("我们今天去学校学习中文。\n" * 400, "c/b.txt")
    assert uses("我们", "c") == 400


def test_an_index_reads_its_text_again_as_it_did():
    index = w2v_cli.tfidf(saved(wrapped("\n\n")), context="lines")
    (hit,) = w2v_cli.search(index, "barrels", snippets="a.txt")
    assert "barrels" in hit.snippet


def test_an_update_keeps_the_markup_and_the_centring():
    text = saved("<b>bold</b> and <i>plain</i> words\n" * 9)
    first = w2v_cli.train(text, markup="none", center=False, dim=4, epochs=1)
    update = w2v_cli.train(text, init=first, epochs=1)
    assert update.counts[update.index("b")] == 36 and update.info()["center"] is False


def test_a_page_hides_a_name_in_an_address_and_in_a_files_name():
    Path("c").mkdir()
    for name in ("notes_Anne-Marie", "b", "c", "d"):
        saved(f"see https://x.org/zebulon/1 and the cat {name[-1]}\n" * 9, f"c/{name}.txt")
    stop = saved("Zebulon\nAnne-Marie\nother\nmore\nnames", "stop.txt")
    model = w2v_cli.train("c", stopwords=stop, dim=4, epochs=1)
    w2v_cli.embed(model, "c", output="d.npz")
    for shown in (model, "d.npz"):
        held = w2v_cli.explore(shown, "p.html", corpus="c").read_text("utf-8").lower()
        assert "[…]" in held and "zebulon" not in held and "anne-" not in held


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("h.txt", "Ann 1.62 54.0\nBob 1.80 81.5\n"),
        ("d.tsv", "2020\t1.5\t3\n2021\t2.5\t4\n"),
        ("m.npz", ""),
    ],
)
def test_a_users_figures_are_no_vectors(name, text):
    saved(text, name) if text else np.savez(name, counts=[1], bins=[2])
    with pytest.raises(OptionError, match="would be replaced"):
        w2v_cli.from_arrays([*"ab"], np.eye(2)).save(name)


def test_other_rules_for_one_text_keep_the_model_of_another(w2v):
    saved("red green blue\n" * 9), saved("the cat sat down\n" * 9, "b.txt")
    for arguments in (["a.txt"], ["b.txt"], ["b.txt", "--stopwords", "english"]):
        w2v("tfidf", *arguments)
    assert "red" in w2v_cli.load("tfidf.previous.npz")
    assert "the" in w2v_cli.load("tfidf.previous-2.npz")
