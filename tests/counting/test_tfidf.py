import math
from collections import Counter

import numpy as np
import pytest

from w2v_cli.base.errors import OptionError
from w2v_cli.counting import counts
from w2v_cli.counting.vectors import tfidf


@pytest.fixture(scope="module")
def documents():
    """Zipf-like token lists of many lengths. Two are empty."""
    random = np.random.default_rng(0)
    lengths = [0, *random.integers(1, 60, 40), 0]
    return [[f"w{n % 90}" for n in random.zipf(1.3, length)] for length in lengths]


@pytest.mark.parametrize("block", [1, 7, 64, 1 << 22])
def test_counts_do_not_depend_on_where_blocks_end(documents, monkeypatch, block):
    monkeypatch.setattr("w2v_cli.reading.corpus.tallies._CELLS_PER_BLOCK", block)
    monkeypatch.setattr(counts, "_CELLS_PER_FORMULA", block)
    model = tfidf(documents[:12], scheme="counts")
    expected = [[document.count(word) for document in documents[:12]] for word in model.words]
    assert model.vectors.toarray().tolist() == expected


def test_textbook_follows_the_formula(documents):
    model = tfidf(documents)
    df = Counter(word for document in documents for word in set(document))
    for word in df:
        idf = math.log10(len(documents) / df[word])
        expected = [(1 + math.log10(d.count(word))) * idf if word in d else 0 for d in documents]
        assert model[word] == pytest.approx(expected, rel=1e-6)


def test_sklearn_agrees_with_scikit_learn(documents):
    from sklearn.feature_extraction.text import TfidfVectorizer

    peer = TfidfVectorizer(analyzer=list)
    expected = peer.fit_transform(documents).toarray().T
    model = tfidf(documents, scheme="sklearn")
    assert sorted(model.words) == sorted(peer.vocabulary_)
    rows = [peer.vocabulary_[word] for word in model.words]
    np.testing.assert_allclose(model.vectors.toarray(), expected[rows], atol=1e-6)


@pytest.mark.parametrize("options", [{}, {"k1": 0.9, "b": 0.4}])
def test_bm25_agrees_with_bm25s(documents, options):
    import bm25s

    peer = bm25s.BM25(**options)
    peer.index(documents, show_progress=False)
    model = tfidf(documents, scheme="bm25", **options)
    for word in model.words:
        np.testing.assert_allclose(model[word], peer.get_scores([word]), atol=1e-6)


def test_stop_words_go_before_stemming(tmp_path):
    (tmp_path / "a.txt").write_text("Running runs the race\nhe was racing\n")
    model = tfidf(tmp_path / "a.txt", scheme="counts", stem="english", stopwords="english")
    assert {word: model[word].tolist() for word in model} == {"race": [1, 1], "run": [2, 0]}
    assert model["Races"].tolist() == [1, 1]


def test_a_lone_document_is_warned_of(caplog):
    assert tfidf([["a", "b"]]).vectors.nnz == 0
    assert "documents=" in caplog.text


@pytest.mark.parametrize("arguments", [{}, {"corpus": [["a"]], "counts": "t.csv"}])
def test_one_source_is_needed(arguments):
    with pytest.raises(OptionError, match="either a corpus or a table of `counts`"):
        tfidf(**arguments)


def test_amour_in_four_novels(data):
    model = tfidf(data / "novels-fr", encoding="cp1252", scheme="counts")
    assert model["amour"].tolist() == [74, 12, 0, 36]
