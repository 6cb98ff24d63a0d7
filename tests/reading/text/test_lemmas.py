"""`--lemmas` and `--stem`, wherever a vocabulary is made or a model reads text."""

from pathlib import Path

import pytest
from support import FIXTURES

import w2v_cli

TEXT = "The mice were happy in Paris\nA mouse is happier, isn't it, in the 1990s\n"


@pytest.fixture(autouse=True)
def text(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.txt").write_text(TEXT)


@pytest.mark.parametrize("job", ["train", "tfidf", "ppmi"])
def test_every_vocabulary_takes_them(job):
    make = getattr(w2v_cli, job)
    model = make("t.txt", lemmas="english")
    assert {"mouse", "be", "paris", "1990s"} <= set(model.words) and "mice" not in model.words
    assert model.counts[model.words.index("mouse")] == 2
    assert "happi" in make("t.txt", stem="en").words


def test_a_saved_model_follows_its_lemmas():
    model = w2v_cli.load(FIXTURES / "v3" / "lemmas.npz")
    assert model.info()["lemmas"] == "en" and (model["Mice"] == model["mouse"]).all()
    first, second = w2v_cli.embed(model, ["mice were", "mouse is"])
    assert first.any() and (first == second).all()
    assert w2v_cli.senses(model, "mice", "t.txt")[0].uses == 2


@pytest.mark.parametrize(
    ("options", "query", "found"),
    [
        ({"lemmas": "en"}, "mouse", ["mice", "mouse"]),
        ({"lemmas": "en"}, "mouse was", ["mice were", "mouse is"]),
        ({"stem": "en"}, "happiness", ["happy"]),
    ],
)
def test_passages_show_the_words_as_written(options, query, found):
    assert [row.match for row in w2v_cli.concordance(query, "t.txt", **options)] == found
    counts = w2v_cli.concordance(query, "t.txt", count=True, **options)
    assert sum(row.count for row in counts) == len(found)


@pytest.mark.parametrize("job", [w2v_cli.tfidf, w2v_cli.ppmi, w2v_cli.train])
def test_a_configs_top_level_stem_reaches_every_command(job):
    Path("top.yaml").write_text("stem: english\n")
    assert "happi" in job("t.txt", config="top.yaml").words


def written(text):
    Path("a.txt").write_text(text, encoding="utf-8")
    return "a.txt"


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("Haus Häuser HAUS\nKrieg kriegen", {"lemmas": "de"}, "haus krieg kriegen"),
        ("étaient êtes\nÉtions", {"lemmas": "fr", "strip_accents": True}, "etre"),
        ("чёрного черного\nЁлки елка", {"lemmas": "ru"}, "елка черный"),
        ("ещё еще\nЁж", {"language": "ru"}, "еж еще"),
        ("Die Häuser\ndie Kriege", {"lemmas": "de", "stopwords": "german"}, "haus krieg"),
    ],
)
def test_a_lemma_is_that_of_the_word_as_written(text, options, words):
    model = w2v_cli.tfidf(written(text), **options)
    assert sorted(model.words) == words.split()
    assert sorted({*model._model.rules.terms(text)}) == words.split()


def test_phrases_are_joined_in_any_case_before_lemmas():
    Path("p.txt").write_text("weiße haus\n", encoding="utf-8")
    text = written("Das Weiße Haus\nHäuser")
    assert sorted(w2v_cli.tfidf(text, lemmas="de", phrases="p.txt").words) == [
        "der",
        "haus",
        "weiße_haus",
    ]
    (row,) = w2v_cli.concordance("weiße haus", text, lemmas="de", phrases="p.txt")
    assert row.match == "Weiße Haus"


@pytest.mark.parametrize(
    ("query", "matches"),
    [
        ("Haus", ["Haus", "Häuser"]),
        ("haus", ["Haus", "Häuser"]),
        ("Krieg", ["Krieg"]),
        ("kriegen", ["kriegen"]),
        ("häu*", ["Häuser"]),
        ("h?us*", ["Haus", "Häuser"]),
    ],
)
def test_a_word_finds_its_forms_and_a_pattern_what_is_written_so(query, matches):
    text = written("Das Haus\nDie Häuser\nDer Krieg\nWir kriegen")
    assert [row.match for row in w2v_cli.concordance(query, text, lemmas="de")] == matches
    counted = w2v_cli.concordance(query, text, lemmas="de", count=True)
    assert sum(row.count for row in counted) == len(matches)


def test_an_unknown_language():
    with pytest.raises(w2v_cli.OptionError, match="`lemmas` has no language 'thai'"):
        w2v_cli.tfidf("t.txt", lemmas="thai")
