import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import make_model

from w2v_cli.base.errors import DataError
from w2v_cli.model.formats.models import save_model
from w2v_cli.model.formats.npz import load_npz
from w2v_cli.reading.corpus.chunks import BREAK
from w2v_cli.reading.corpus.phrases import PhraseTrie
from w2v_cli.reading.corpus.reading import read_corpus
from w2v_cli.reading.corpus.token_lists import TokenLists
from w2v_cli.reading.text.choosing import rules_for
from w2v_cli.reading.text.options import TextOptions
from w2v_cli.reading.text.phrase_file import Phrase, format_phrases, read_phrases
from w2v_cli.reading.text.tokens import TextRules

TOKENS = ["a", "b", "c", "a_b", "_"]
tokens = st.sampled_from(TOKENS)


@pytest.fixture
def file(tmp_path):
    def write(text, name="phrases.tsv"):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return tmp_path / name

    return write


def spelt(corpus):
    with corpus:
        words = [*corpus.vocabulary.words, "|"]
        return " ".join(words[index] for index in corpus.ids.read(0, corpus.ids.size))


def test_joining_goes_from_the_left_and_takes_the_longest():
    rules = TextRules(phrases=("new_york", "new_york_city", "city_hall", "york_times"))
    assert rules.terms("New York City hall") == ["new_york_city", "hall"]
    assert rules.terms("new york times, new") == ["new_york", "times", "new"]
    assert rules.terms("new_york city") == ["new_york_city"]


@settings(max_examples=300)
@given(
    st.lists(st.lists(tokens, max_size=15), min_size=1, max_size=4),
    st.lists(st.lists(tokens, min_size=2, max_size=4).map("_".join), min_size=1, max_size=12),
    st.integers(1, 40),
)
def test_ids_are_joined_as_tokens_are_wherever_blocks_end(lines, phrases, size):
    ids = np.array([i for line in lines for i in [*map(TOKENS.index, line), BREAK]], np.int32)
    trie = PhraseTrie(rules := TextRules(tokenizer="whitespace", phrases=tuple(phrases)), TOKENS)
    joined = np.concatenate(list(trie.join(np.split(ids, range(size, len(ids), size)))))
    expected = [token for line in lines for token in [*rules.tokens(" ".join(line)), "|"]]
    assert [[*trie.tokens, "|"][index] for index in joined] == expected


def test_joining_comes_before_stop_words_stems_and_the_minimum_count(file):
    text = file("Bank of nations of cats\nbank of\nnations\nbank of nations cat bank\n", "a.txt")
    options = TextOptions(
        phrases=file("bank of nations\n"),
        stopwords=str(file("of", "stop.txt")),
        min_count=2,
        stem="english",
    )
    corpus = read_corpus([text], options)
    assert spelt(corpus) == "bank_of_n cat | bank | bank_of_n cat bank |"
    assert corpus.rules.terms("the Bank of Nations") == ["the", "bank_of_n"]


def test_token_lists_are_joined_and_documents_keep_their_ends(file):
    lists = TokenLists([["in", "New", "York"], ["New"], ["York", "new", "york"]])
    corpus = read_corpus(lists, TextOptions(phrases=file("New York\n")), by_document=True)
    assert corpus.document_ends.tolist() == [3, 5, 9]
    assert spelt(corpus) == "in New_York | New | York new york |"


def test_phrases_that_never_occur_change_nothing_but_are_reported(file, caplog):
    text = file("one two three\n", "a.txt")
    with (
        read_corpus([text], TextOptions(phrases=file("two one\n"))) as joined,
        read_corpus([text], TextOptions()) as plain,
    ):
        assert joined.digest == plain.digest
    assert "None of the `phrases`" in caplog.text


def test_a_saved_model_remembers_the_phrases_and_not_their_file(file, tmp_path):
    rules = rules_for(TextOptions(phrases=file("new york\n")))
    save_model(make_model({"new": [1], "new_york": [2]}, rules=rules), tmp_path / "model.npz")
    model = load_npz(tmp_path / "model.npz")
    assert model.find("New York") == model.find("new_york") == 1
    assert model.rules.terms("in New York") == ["in", "new_york"]
    assert b"phrases.tsv" not in (tmp_path / "model.npz").read_bytes()


@pytest.mark.parametrize(
    "text",
    [
        "phrase\tscore\tcount\nnew_york\t0.7\t9\nl_été\t0.6\t5\n",
        "new_york\t0.7\t9\nl_été\n",
        "New  York\n\nL’été\nnew_york\n",
        "\ufeffMy list;\r\nCount;Phrase\r\n9;new york\r\n;\r\n5;l été\r\n",
        '"new york",0.7,9\nl_été,0.6,5\n',
        "new_york    0.771456    9\nl_été 0.600000\n",
    ],
)
def test_the_file_as_people_edit_it(file, text, caplog):
    assert [row.phrase for row in read_phrases(file(text), TextRules())] == ["new_york", "l_été"]
    assert "WARNING" not in caplog.text


def test_formulas_are_disarmed_and_read_back(file):
    phrases = ["=sum(_1)", "'=a_b", "'tis_so", '"so_be,', "-_x", "@a_b"]
    rows = [Phrase(phrase, 0.5, 3) for phrase in phrases]
    written = format_phrases([*rows, Phrase("by_hand", math.nan, None)])
    assert not any(line[0] in "=+-@" for line in written.decode().splitlines())
    *back, added = read_phrases(file(written), TextRules(tokenizer="whitespace"))
    assert back == rows
    assert math.isnan(added.score) and added.count is None


def test_the_file_is_utf8_whatever_the_corpus_is(file):
    options = TextOptions(phrases=file("l été\n"), encoding="cp1252")
    assert spelt(read_corpus([file("L'été".encode("cp1252"), "a.txt")], options)) == "l_été |"
    with pytest.raises(DataError, match="Save the phrases as UTF-8"):
        read_phrases(file("l été".encode("cp1252")), TextRules())


def test_rows_that_are_no_phrase(file, caplog):
    assert len(read_phrases(file("new york\n#NAME?\n"), TextRules())) == 1
    assert "line 2, '#NAME?'" in caplog.text
    with pytest.raises(DataError, match="line 1: over the limit of 32 words"):
        read_phrases(file("word " * 33), TextRules())
