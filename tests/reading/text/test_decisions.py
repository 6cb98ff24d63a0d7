"""With no options, text is read as its reader would read it."""

import gzip
import logging
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FIXTURES

import w2v_cli
from w2v_cli.reading.corpus.chunks import cut_blocks
from w2v_cli.reading.corpus.lexicon import Lexicon
from w2v_cli.reading.extraction.wrapping import is_hard_wrapped
from w2v_cli.reading.text import boundaries
from w2v_cli.reading.text.tokens import TextRules

PROSE = (
    "The ferry left before dawn, and nobody on the quay could say when it would be back. Its "
    "captain, who had crossed the sound for thirty years, kept his own counsel about the weather "
    "and the tides. By noon the fog had closed over the islands, so that the ferry seemed never to "
    "have existed at all, and the children went home to their dinners without a word."
)
VERSE = """The ferry leaves before the break of day,
And none upon the quay can tell us when
Its captain, grown as silent as the bay,
Will bring the laden vessel home again.
"""
LOG = "".join(
    f"worker {n}: opened a session for the user number {n * 37}, on port {n}x\n" for n in range(40)
)
CHINESE = "我们都很喜欢音乐和电影。\n他每天晚上在家里听音乐。\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.INFO, "w2v_cli")


@pytest.mark.parametrize("width", [40, 60, 72, 80, 100])
@pytest.mark.parametrize("others", [{}, {"b.txt": VERSE}])
def test_wrapped_prose_gives_what_it_would_unwrapped(read, caplog, width, others):
    plain = read(files={"a.txt": f"{PROSE}\n" * 3, **others})
    assert "nwrapped" not in caplog.text
    wrapped = read(files={"a.txt": f"{textwrap.fill(PROSE, width)}\n\n" * 3, **others})
    assert wrapped.digest == plain.digest
    assert [*wrapped.documents.values()] == [*plain.documents.values()]
    assert "Unwrapped 1 hard-wrapped text (unless context='lines')." in caplog.text
    assert len(read("a.txt", context="lines").contexts) == 3 * len(textwrap.wrap(PROSE, width))


def test_a_wrapped_cell_is_unwrapped_and_a_phrase_is_found_across_its_lines(read):
    cell = textwrap.fill(PROSE, 66)
    assert len(read(files={"a.csv": f'text\n"{cell}"\n"{VERSE}"\n'}).contexts) == 1 + 4
    assert "when\nit" in cell
    assert [row.line for row in w2v_cli.concordance("say when it would", "a.csv")] == [2]


def test_wrapped_chinese_is_joined_within_its_words():
    sentence = "他每天晚上在家里听音乐，我们都很喜欢音乐和电影。"
    sentence += "这所学校的音乐老师非常好，学生们也都爱上他的课。"
    Path("a.txt").write_text(textwrap.fill(sentence * 20, 31), encoding="utf-8")
    assert len(w2v_cli.concordance("音乐", "a.txt", top=None)) == 60


@pytest.mark.parametrize(
    "text", [VERSE * 9, VERSE.lower() * 9, LOG, PROSE.replace(". ", ".\n").replace(", ", ",\n")]
)
def test_lines_that_mean_something_stay(text):
    assert not is_hard_wrapped(text)


def test_of_the_real_corpora_only_the_novels_are_wrapped(data):
    names = ["novels-fr/*", "shakespeare/*", "state-of-the-union/*", "cjk/*.txt.gz", "*/classics.*"]
    wrapped = set()
    for path in (path for name in (*names, "wikipedia*") for path in data.glob(name)):
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", errors="replace") as file:
            wrapped |= {path} if is_hard_wrapped(file.read(1 << 16)) else set()
    assert wrapped == set(data.glob("novels-fr/*"))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("我们喜欢音乐。", "我们 喜欢 音乐"),
        ("今日はとてもいい天気ですね。", "今日 は とても いい 天気 です ね"),
        ("วันนี้อากาศดีมาก", "วัน นี้ อากาศ ดี มาก"),
        (
            "我们喜欢C++和音乐和电影😀 #fail http://t.example/a",
            "我们 喜欢 c++ 和 音乐 和 电影 😀 #fail",
        ),
        ("中华人民共和国 的 天气 非常 好", "中华人民共和国 的 天气 非常 好"),
        (
            "It's called 中华人民共和国 in the language of 北京.",
            "it s called 中华人民共和国 in the language of 北京",
        ),
    ],
)
def test_only_unspaced_text_is_cut_by_icu(read, text, words):
    assert read(files={"a.txt": text}).contexts == [words]


@pytest.mark.parametrize("count", [False, True])
def test_chinese_is_noticed_after_much_english(count, caplog):
    Path("a.txt").write_text(f"{PROSE}\n" * 600 + CHINESE * 3000, encoding="utf-8")
    rows = w2v_cli.concordance("音乐", "a.txt", count=count, **{} if count else {"top": None})
    assert (sum(row.count for row in rows) if count else len(rows)) == 6000
    assert "Cut the words with ICU (unless tokenizer='words')." in caplog.text


def test_a_pipe_is_cut_too_and_the_model_remembers(w2v):
    w2v("tfidf", "-", "--documents", "lines", stdin=CHINESE + "这所学校非常好。\n")
    assert w2v("search", "喜欢电影").rows[0][0] == "1"
    late = w2v("tfidf", "-", stdin=f"{PROSE}\n" * 600 + CHINESE * 3000, status=1)
    assert "Add --tokenizer icu" in late.err


def test_without_icu_chinese_is_refused_and_english_is_not(read, monkeypatch):
    boundaries.icu_breaker.cache_clear()
    monkeypatch.setitem(sys.modules, "icu4py.breakers", None)
    assert read(files={"a.txt": f"{PROSE} 北京"}).contexts
    with pytest.raises(w2v_cli.DataError, match=r"w2v-cli\[icu\]"):
        read(files={"a.txt": CHINESE})


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("Fine.<br /><br />See it &amp; weep", "fine see it weep"),
        ("<p>caf&eacute; <a href='x.html'>menu</a></p>", "café menu"),
        ("x<y &amp;&amp; y &gt; z", "x y y z"),
        ("&lt;b&gt;bold&lt;/b&gt; fish &amp;amp; chips", "bold fish chips"),
        ("use a <div> if a<b", "use a div if a b"),
        ("<math><mi>a</mi><annotation>\\frac</annotation></math>", "a"),
    ],
)
def test_a_cell_that_is_plainly_html_is_read_so(read, cell, words):
    assert read(files={"a.csv": f'text\n"{cell}"\n'}).documents == {"1": words}


def test_prepared_text_keeps_its_tags_and_addresses(read):
    line = "<s> __label__a http://a.example </s>"
    assert read(files={"a.txt": f"{line}\n" * 3}, tokenizer="whitespace").contexts == [line] * 3


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("see https://t.example/Qx?a=b-c&d=e#f now", "see now"),
        ("(www.example.org) pic.twitter.com/a1 HTTP://A.EXAMPLE t.co/x", ""),
        ("http://a.example/Révolution_française et/ou km/h", "et ou km h"),
        ("__label__food-safety __label__2 fine film", "fine film"),
        ("#Fail fail @united_air united #1 me@home", "#fail fail @united_air united 1 me home"),
        ("C++, C# and C; LGBTQ+ 2+2 Ctrl+Alt", "c++ c# and c lgbtq+ 2 2 ctrl alt"),
        ("good😀😀 ❤️ ❤ 👍🏽 🇫🇷🇩🇪 👩‍🔬 ©", "good 😀 😀 ❤ ❤ 👍🏽 🇫🇷 🇩🇪 👩‍🔬"),
    ],
)
def test_addresses_are_no_words_and_signs_make_their_own(read, text, words):
    assert read(files={"a.txt": f"a {text}"}).contexts == [f"a {words}".strip()]
    assert TextRules().split(text) == words.split()


PARTS = ["http://", "www.", "w", "t.co/", "__label__", *"aé#@+_/.:-1😀  \n"]


@given(st.lists(st.sampled_from(PARTS), max_size=40), st.integers(1, 9))
def test_a_corpus_is_cut_as_a_query_is_wherever_its_blocks_end(parts, size):
    rules, text = TextRules(), "".join(parts)
    lexicon = Lexicon(rules)
    ids = [id for block in lexicon.encode(cut_blocks(text, rules, size), 1) for id in block]
    assert [lexicon.tokens()[id] for id in ids if id >= 0] == rules.split(text)


@pytest.mark.parametrize(
    ("query", "matches"),
    [
        ("#storm", ["#Storm"]),
        ("storm", ["storm"]),
        ("C++", ["C++"]),
        ("c", ["C"]),
        ("#*", ["#Storm"]),
        ("wom?n", ["woman", "women"]),
        ("a wom?n", ["a woman"]),
        ("🌧", ["🌧️"]),
    ],
)
def test_a_query_finds_that_very_word(query, matches):
    Path("a.txt").write_text("#Storm or storm 🌧️\nC++ or C\na woman, women, womn\n", "utf-8")
    assert [row.match for row in w2v_cli.concordance(query, "a.txt")] == matches


@pytest.mark.parametrize("query", ["$5", ".net", "5%", "-5"])
def test_a_query_is_not_read_as_another_word(query):
    Path("a.txt").write_text("5 net gains\nnet 5\n")
    with pytest.raises(w2v_cli.OptionError, match="would find another word"):
        w2v_cli.concordance(query, "a.txt")
    with pytest.raises(w2v_cli.UnknownWordError, match="were read without"):
        w2v_cli.train("a.txt", dim=2, subwords=True).similar(query)


def test_an_older_model_keeps_its_rules_but_takes_no_hashtag_for_a_word():
    old = w2v_cli.load(FIXTURES / "v1" / "word2vec.npz")
    assert (w2v_cli.embed(old, ["#cat"]) == w2v_cli.embed(old, ["cat"])).all()
    assert "cat" in old and "#cat" not in old


def test_a_search_spells_out_its_patterns():
    Path("a.txt").write_text("immigrants came\nimmigration rose\none woman\nwomen came\nwho left\n")
    index = w2v_cli.tfidf("a.txt")
    for query, documents in (("immigra*", "12"), ("wom?n", "34"), ("who?", "5")):
        assert sorted(row.document for row in w2v_cli.search(index, query)) == [*documents]


@pytest.mark.parametrize(
    ("name", "listed", "words"),
    [
        ("s.txt", "minist*\nwom?n\n?\n*\n", "#tag @al a met time"),
        ("s.txt", "@*\n#tag\n#not a word, met\n", "a met ministers ministry time women"),
        ("s.yml", "time:\n  - [a, met]\nother: [minist*]\n", "#tag @al time women"),
    ],
)
def test_stop_lists_take_patterns_and_hashtags(read, name, listed, words):
    Path(name).write_text(listed)
    text = "a ministry met Ministers women #tag @al time"
    (found,) = read(files={"a.txt": text}, stopwords=name).contexts
    assert sorted(found.split()) == words.split()


def test_a_trec_collection_gives_words_but_no_documents():
    Path("a.trec").write_text("<DOC>\n<DOCNO>a</DOCNO>\ncopper wire\n</DOC>\n" * 2)
    assert w2v_cli.ppmi("a.trec").words == ["copper", "wire"]
    with pytest.raises(w2v_cli.DataError, match="TREC"):
        w2v_cli.tfidf("a.trec")


def test_subtitles_are_known_by_their_start(read):
    assert read(files={"a.txt": "1\n00:00:01,000 --> 00:00:02,000\nHello\n"}).contexts == ["hello"]


def test_a_wrong_encoding_is_placed(read):
    with pytest.raises(w2v_cli.DataError, match="not utf-8 text on line 9001"):
        read(files={"a.txt": "café au lait\n".encode() * 9000 + b"caf\xe9\n"})
