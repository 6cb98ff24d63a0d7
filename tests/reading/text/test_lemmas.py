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


def test_a_configs_top_level_stem_reaches_only_tfidf():
    Path("top.yaml").write_text("stem: english\n")
    Path("own.yaml").write_text("ppmi: {stem: english}\n")
    assert "happi" in w2v_cli.tfidf("t.txt", config="top.yaml").words
    assert "happy" in w2v_cli.ppmi("t.txt", config="top.yaml").words
    assert "happi" in w2v_cli.ppmi("t.txt", config="own.yaml").words


def test_an_unknown_language():
    with pytest.raises(w2v_cli.OptionError, match="`lemmas` has no language 'thai'"):
        w2v_cli.tfidf("t.txt", lemmas="thai")
