import random
import tracemalloc
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from w2v_cli.base.errors import DataError
from w2v_cli.reading.corpus import documents, lexicon
from w2v_cli.reading.corpus.chunks import BREAK, cut_blocks, separator_table
from w2v_cli.reading.corpus.interning import CompiledTable
from w2v_cli.reading.corpus.lexicon import Lexicon, PlainTable
from w2v_cli.reading.corpus.reading import read_corpus
from w2v_cli.reading.corpus.token_lists import TokenLists
from w2v_cli.reading.extraction import extract
from w2v_cli.reading.files.sources import Source
from w2v_cli.reading.text.options import TextOptions
from w2v_cli.reading.text.tokens import MAX_TOKEN_LENGTH, TextRules

AWKWARD = "aBI1ﬁ。,今天วัน\u202f\uff9e_-'’.=< \t\n\x1c\x85\xa0\xad\u0301\u0338\u200d\ufeffİßΣéक्ि中😀"
TEXTS = st.text(AWKWARD) | st.text(st.characters(codec="utf-8", exclude_characters="\0"))
RULES = st.builds(
    TextRules,
    tokenizer=st.sampled_from(["words", "whitespace", "icu"]),
    keep_case=st.booleans(),
    language=st.sampled_from([None, "tr"]),
    strip_accents=st.booleans(),
    tokenizer_version=st.sampled_from([1, 2, 3]),
)


@given(TEXTS, RULES, st.lists(st.integers(0, 40)), st.integers(1, 20))
def test_tokens_are_those_of_the_whole_text_wherever_buffers_end(text, rules, cuts, size):
    pieces = [text[start:end] for start, end in pairwise([0, *sorted(cuts), None])]
    reader = Lexicon(rules)
    ids = np.concatenate(list(reader.encode(cut_blocks(pieces, rules, size), threads=2)))
    tokens = reader.tokens()
    expected = [token for line in text.split("\n") for token in [*rules.split(line), None]]
    assert [None if id == BREAK else tokens[id] for id in ids] == expected[:-1]


@given(TEXTS, RULES)
def test_located_tokens_are_those_of_split_as_they_were_written(text, rules):
    located = list(rules.locate(text))
    assert [found.token for found in located] == rules.split(text)
    assert all(one.end <= other.start for one, other in pairwise(located))
    for token, start, end in located:
        written = text[start:end]
        assert token in (rules.normalise(written), rules.normalise(written.replace("\xad", "")))


@given(TEXTS, RULES)
def test_compiled_and_plain_interning_agree(text, rules):
    compiled, plain = CompiledTable(capacity=2), PlainTable()
    table = separator_table(rules)
    long_words = "internationalise internationalises internationalised a b internationalis"
    for block in cut_blocks([text, "\0", long_words, text, long_words], rules, size=30):
        (new, numbers), expected = compiled.intern(block, table), plain.intern(block, table)
        assert (new, numbers.tolist()) == (expected[0], expected[1].tolist())
        spellings = np.arange(99_000, dtype=np.int32), np.cumsum(np.arange(500) % 9, dtype=np.int32)
        assert np.array_equal(
            compiled.expand(numbers, *spellings), plain.expand(numbers, *spellings)
        )


@pytest.mark.parametrize("threads", [1, 3])
def test_threads_with_tables_of_their_own_give_the_text_back(monkeypatch, threads):
    monkeypatch.setattr(lexicon, "_WORTH_COMPILING", 0)
    monkeypatch.setattr(lexicon, "_MOST_OF_A_THREAD", 500)
    random, rules = np.random.default_rng(0), TextRules()
    words = [f"{'w' * (n % 40)}{'é’' * (n % 3)}{n}" for n in range(3000)] + ["\n", "—", "x" * 5000]
    text = " ".join(words[n] for n in random.zipf(1.2, 30_000) % len(words)) + " ".join(words)
    reader, pieces = Lexicon(rules), (text[at : at + 999] for at in range(0, len(text), 999))
    ids = np.concatenate(list(reader.encode(cut_blocks(pieces, rules, 9000), threads)))
    tokens = reader.tokens()
    assert len(set(tokens)) == len(tokens) and np.sum(ids == BREAK) == text.count("\n")
    assert [tokens[id] for id in ids if id >= 0] == rules.split(text)


@pytest.mark.parametrize("unit", ["files", "paragraphs", "lines"])
@pytest.mark.parametrize("context", ["lines", "paragraphs"])
def test_documents_do_not_depend_on_the_size_of_a_read(read, monkeypatch, unit, context):
    parts = ["été", "b", "  ", " ", "\n", "\r\n", "\r", "e\u0301"]
    files = {"a.txt": "".join(random.Random(1).choices(parts, k=400))}
    whole = read(files=files, documents=unit, context=context)
    for size in (1, 2, 3, 7):
        monkeypatch.setattr(extract, "_BLOCK", size)
        assert read(files=files, documents=unit, context=context) == whole


@pytest.mark.parametrize("context", ["lines", "paragraphs"])
def test_one_long_line_is_never_held_whole(tmp_path, context):
    (path := tmp_path / "a.txt").write_bytes(b"some words " * 2_000_000)
    stream = documents.Documents([Source.of(path)], TextOptions(context=context), named=True)
    tracemalloc.start()
    length = sum(map(len, stream))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert length > 22_000_000 > 3 * peak


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Œuvre Straße", "œuvre straße"),
        ("İstanbul ılık", "istanbul ılık"),
        ("ΟΔΟΣ Ёлка", "οδος ёлка"),
        ("كَتَبَ می\u200cخواهم", "كَتَبَ می\u200cخواهم"),
        ("हिन्दी भाषा।", "हिन्दी भाषा"),
    ],
)
def test_words_of_many_scripts_survive_whole(read, caplog, text, expected):
    assert read(files={"a.txt": text}).contexts == [expected]
    assert "WARNING" not in caplog.text


def test_item_ids_survive(read):
    reading = read(files={"a.txt": "sku-10.5\tA/B"}, tokenizer="whitespace", keep_case=True)
    assert reading.contexts == ["sku-10.5 A/B"]


def test_a_token_past_the_limit_is_refused(read):
    assert len(read(files={"a.txt": "a" * MAX_TOKEN_LENGTH}).contexts[0]) == MAX_TOKEN_LENGTH
    with pytest.raises(DataError, match="limit of 10,000"):
        read(files={"a.txt": "a" * (MAX_TOKEN_LENGTH + 1)})


def test_token_lists_read_as_the_same_text_would(read):
    with read_corpus(TokenLists(iter([["a", "b"], [], iter(["a"])])), TextOptions()) as corpus:
        assert corpus.digest == read(files={Path("a.txt"): "a b\na"}).digest


@pytest.mark.parametrize("item", ["a b", {"a", "b"}, 3, ["a", 0.5], ["a\nb"]])
def test_what_is_no_list_of_tokens_is_refused(item):
    with pytest.raises(DataError, match="Item 2"):
        read_corpus(TokenLists([["a"], item]), TextOptions())


@pytest.mark.parametrize("threads", [2, 4])
def test_a_token_past_the_limit_stops_every_thread(w2v, tmp_path, threads):
    words = (f"w{number}" for number in range(900_000))
    (tmp_path / "a.txt").write_text(" ".join(["a" * (MAX_TOKEN_LENGTH + 1), *words]))
    assert "limit of 10,000" in w2v("train", "a.txt", "--threads", threads, status=1).err
