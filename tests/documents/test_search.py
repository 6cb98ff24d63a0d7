import json

import numpy as np
import pytest
from support import make_model

from w2v_cli import embed, ppmi, search, tfidf
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.model.formats.members import pack_json
from w2v_cli.vectors import WordVectors

TEXTS = {
    "cats.txt": "the cat chased the other cat and a mouse",
    "dogs.txt": "the dog chased a cat",
    "empty.txt": "",
    "mice.txt": "the mouse ate cheese and more cheese",
    "wine.txt": "red wine and cheese",
}
QUERY = "cat cheese cat"


@pytest.fixture
def folder(tmp_path):
    for name, text in TEXTS.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def scores(model, query=QUERY, **options):
    """In the order of TEXTS."""
    found = dict(search(model, query, None, **options))
    return [found[name] for name in TEXTS]


def cosines(rows, vector):
    lengths = np.linalg.norm(rows, axis=1) * np.linalg.norm(vector)
    return rows @ vector / np.where(lengths, lengths, 1)


@pytest.mark.parametrize("scheme", ["textbook", "sklearn", "counts"])
def test_a_documents_own_text_scores_as_the_document_does(folder, scheme):
    model = tfidf(folder, scheme=scheme)
    documents = model.vectors.toarray().T
    expected = cosines(documents, documents[0])
    assert scores(model, TEXTS["cats.txt"]) == pytest.approx(expected, abs=1e-6)
    others = dict(zip(list(TEXTS)[1:], expected[1:], strict=True))
    assert dict(search(model, like="cats", top=None)) == pytest.approx(others, abs=1e-6)


def test_bm25_agrees_with_bm25s(folder):
    import bm25s

    peer = bm25s.BM25()
    peer.index([text.split() for text in TEXTS.values()], show_progress=False)
    expected = peer.get_scores(QUERY.split())
    assert scores(tfidf(folder, scheme="bm25")) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("power", [1, 0.3])
def test_latent_search_agrees_with_scikit_learn(folder, power):
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline

    peer = make_pipeline(TfidfVectorizer(analyzer=str.split), TruncatedSVD(2, random_state=0))
    latent = cosines(peer.fit_transform(TEXTS.values()), peer.transform([QUERY])[0])
    exact = cosines(
        peer[0].transform(TEXTS.values()).toarray(), peer[0].transform([QUERY]).toarray()[0]
    )
    # The space holds much of the query, and no document has all of it.
    expected = 0.8 * latent + 0.2 * exact * latent.max() / exact.max()
    model = tfidf(folder, scheme="sklearn", svd=2, svd_power=power)
    assert scores(model) == pytest.approx(expected, abs=1e-5)


def test_a_text_that_has_the_whole_query_is_found_despite_the_latent_space():
    random = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in random.zipf(1.3, 12) % 5000) for _ in range(3000)]
    model, asked = tfidf(texts, scheme="bm25", svd=20), range(0, 3000, 100)
    assert [search(model, texts[n])[0].document for n in asked] == [str(n + 1) for n in asked]


def test_text_is_ranked_as_embed_would_have_it(folder, tmp_path_factory):
    words = WordVectors(make_model({"cat": [1, 0], "cheese": [0, 2], "dog": [3, 1], "a": [1, 1]}))
    embed(words, folder, output=(saved := tmp_path_factory.mktemp("saved") / "d.npz"))
    found = search(words, QUERY, corpus=folder)
    assert found == search(words, QUERY, corpus=saved) and len(found) == 4


def test_only_the_whole_ranking_lists_documents_that_do_not_match(folder):
    model = tfidf(folder)
    assert [name for name, _ in search(model, "wine")] == ["wine.txt"]
    assert search(model, "wine", None)[1:] == [(name, 0) for name in list(TEXTS)[:-1]]
    assert search(model, "wine", 0) == []


def test_a_query_is_read_as_the_corpus_was(folder):
    model = tfidf(folder, stem="english", stopwords="english")
    assert scores(model, "The CATS, chasing unicorns!") == scores(model, "cat chased")


@pytest.mark.parametrize(
    ("query", "message"),
    [("", "no known word"), ("the a", "only stop words"), ("mousse", "Did you mean 'mouse'")],
)
def test_a_query_with_no_known_word_says_so(folder, query, message, caplog):
    assert search(tfidf(folder, stopwords="english"), query) == [] and message in caplog.text


@pytest.mark.parametrize(
    ("name", "message"),
    [("cat.txt", "Did you mean 'cats.txt'"), ("empty", "no word"), ("wine", "any of 2 documents")],
)
def test_like_needs_one_document_with_words(folder, name, message):
    (folder / "wine.md").write_text("white wine")
    with pytest.raises(DataError, match=message):
        search(tfidf(folder), like=name)


def test_the_wrong_kind_of_model_is_explained(folder):
    with pytest.raises(DataError, match="holds no documents"):
        search(ppmi(folder), "cat")
    with pytest.raises(DataError, match="needs dense vectors"):
        search(ppmi(folder), "cat", corpus=folder)
    with pytest.raises(OptionError, match="Give one of a query"):
        search(tfidf(folder), "cat", like="cats")


@pytest.mark.parametrize("svd", [None, 2])
def test_a_damaged_index_is_an_error_of_ours(folder, svd):
    tfidf(folder, svd=svd).save(folder / "whole.npz")
    with np.load(folder / "whole.npz") as file:
        members = dict(file)
    changes = {n: a[:-1] for n, a in members.items() if n.startswith(("document", "singular"))}
    changes["meta"] = pack_json({**json.loads(members["meta"].tobytes()), "options": {}})
    for name, array in changes.items():
        np.savez(folder / f"{name}.npz", **{**members, name: array})
        with pytest.raises(DataError, match="damaged"):
            search(folder / f"{name}.npz", "cat")


def test_rounding_noise_of_a_full_svd_is_no_match(folder):
    assert [name for name, _ in search(tfidf(folder, svd=4), "wine")] == ["wine.txt"]


@pytest.mark.parametrize("query", ["SKU-1", "New York", "a sku-1 please"])
def test_a_tables_word_is_found_though_the_tokenizer_would_cut_it(tmp_path, query):
    (tmp_path / "t.csv").write_text("word,a,b\nsku-1,1,0\nnew york,2,0\nnew,0,1\n")
    assert [name for name, _ in search(tfidf(counts=tmp_path / "t.csv"), query)] == ["a"]


def test_a_table_is_one_document_if_files_are_asked_for(tmp_path):
    (tmp_path / "a.csv").write_text("text\ncat\ndog\n")
    (tmp_path / "b.csv").write_text("text\nfish\n")
    model = tfidf(tmp_path, documents="files")
    assert dict(search(model, "cat dog", None)) == pytest.approx({"a.csv": 1, "b.csv": 0})
