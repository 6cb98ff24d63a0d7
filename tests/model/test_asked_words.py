"""From a word as it is asked for to its row: stems, composition, and ids that are numbers."""

import unicodedata

import numpy as np
import pytest

import w2v_cli as w2v


@pytest.fixture
def french(tmp_path):
    """`marquise` is stemmed to `marquis`, and `marquis` to `marqu`."""
    (tmp_path / "t.txt").write_text("marquis marquis cheval\nmarquise robe\n")
    return w2v.tfidf(tmp_path / "t.txt", stem="french", scheme="counts")


@pytest.mark.parametrize("word", ["marquis", "Marquis"])
def test_a_word_is_stemmed_though_it_is_spelt_like_a_stem(french, word):
    assert french.similar(word, 1)[0].word == "cheval"
    assert french.similar("marquise", 1)[0].word == "rob"
    assert w2v.search(french, word)[0].document == "1"


def test_a_models_own_words_are_not_stemmed_again(french, tmp_path):
    np.testing.assert_array_equal(french[french.words], french.vectors.toarray())
    assert list(map(french.index, french.words)) == list(range(len(french)))
    nearest = {row.query: row.word for row in w2v.similar(french, all=True, top=1)}
    assert (nearest["marquis"], nearest["marqu"]) == ("rob", "cheval")
    (hit, *_) = w2v.search(french, "marquise", snippets=tmp_path / "t.txt")
    assert (hit.document, hit.snippet) == ("2", "marquise robe")


@pytest.mark.parametrize("stored", ["NFC", "NFD"])
@pytest.mark.parametrize("typed", ["NFC", "NFD"])
def test_composition_does_not_matter(stored, typed):
    words = [unicodedata.normalize(stored, word) for word in ("café", "Café", "việt", "한국")]
    model = w2v.from_arrays(words, np.eye(4))
    asked = ["café", "Café", "VIỆT", "한국"]
    assert [model.index(unicodedata.normalize(typed, word)) for word in asked] == [0, 1, 2, 3]


@pytest.mark.parametrize(("asked", "key"), [("7", "7.0"), ("100", "100.0"), ("42.0", "42")])
def test_an_id_is_offered_as_the_model_writes_it(asked, key):
    model = w2v.from_arrays([key, "1000", "1001", "1002"], np.eye(4))
    with pytest.raises(w2v.UnknownWordError, match=f"Did you mean '{key}'"):
        model.similar(asked)
