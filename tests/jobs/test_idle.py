"""An option that cannot apply is an error if it would change the answer, and else a warning."""

from pathlib import Path

import pytest
from support import DEMO

import w2v_cli

PAIRS = "a,b,score\ncat,dog,9\ncat,king,1\nking,queen,8\n"
CALLS = {
    "train": lambda model, **more: w2v_cli.train(DEMO, dim=4, epochs=1, **more),
    "tokens": lambda model, **more: w2v_cli.ppmi([["a", "b"]], **more),
    "tfidf": lambda model, **more: w2v_cli.tfidf(DEMO, **more),
    "ppmi": lambda model, **more: w2v_cli.ppmi(DEMO, **more),
    "counts": lambda model, **more: w2v_cli.ppmi(counts="counts.csv", **more),
    "embed": lambda model, **more: w2v_cli.embed(model, DEMO, **more),
    "search": lambda model, **more: w2v_cli.search(w2v_cli.tfidf(DEMO), "cat", **more),
    "explore": lambda model, **more: w2v_cli.explore(model, "page.html", frequent=9, **more),
    "eval": lambda model, **more: w2v_cli.evaluate(model, "pairs.csv", **more),
    "concordance": lambda model, **more: w2v_cli.concordance("cat", DEMO, **more),
    "clusters": lambda model, **more: w2v_cli.clusters(model, ["cat", "dog", "king"], **more),
    "pca": lambda model, **more: w2v_cli.pca(model, ["cat", "dog", "king"], **more),
    "similar": lambda model, **more: w2v_cli.similar(model, "cat", **more),
    "convert": lambda model, **more: w2v_cli.convert(model, "a.vec", **more),
}
IDLE = [
    ("train", {"x_max": 5}, {}),
    ("train", {"title": "A"}, {}),
    ("train", {"sample_rule": "paper"}, {"sample": 0}),
    ("train", {"checkpoint_every": 1}, {}),
    ("tfidf", {"prior": 5, "k1": 3, "seed": 2}, {}),
    ("tfidf", {"header": False}, {}),
    ("tfidf", {"language": "tr"}, {"keep_case": True}),
    ("ppmi", {"top": 3, "min_pair_count": 2}, {"matrix": True, "words": "cat"}),
    ("eval", {"header": False, "method": "mul", "whiten": True}, {}),
    ("concordance", {"window": 2}, {}),
    ("concordance", {"width": 2}, {"count": True}),
    ("clusters", {"frequent": 3}, {}),
    ("pca", {"stopwords": "english"}, {}),
    ("similar", {"encoding": "cp1252"}, {}),
    ("convert", {"vectors_only": True}, {}),
]
REFUSED = [
    ("tokens", {"where": "a=b"}),
    ("counts", {"window": 2, "group_by": "a"}),
    ("tfidf", {"bin": 10}),
    ("embed", {"tokenizer": "whitespace", "stem": "english"}),
    ("search", {"where": "a=b"}),
    ("search", {"stopwords": "english", "column": "a"}),
    ("search", {"lemmas": "english"}),
    ("explore", {"where": "a=b"}),
    ("explore", {"keep": "a"}),
    ("eval", {"where": "a=b"}),
    ("clusters", {"stopwords": "english"}),
]


@pytest.fixture(scope="module")
def model():
    return w2v_cli.train(DEMO, dim=8, epochs=1)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pairs.csv").write_text(PAIRS)
    Path("counts.csv").write_text("word,x,y\ncat,1,2\ndog,3,1\n")


def named_as_idle(caplog):
    subjects = (line.partition(" change")[0] for line in caplog.messages if " nothing " in line)
    return {name for subject in subjects for name in subject.split("`")[1::2]}


@pytest.mark.parametrize(("call", "idle", "others"), IDLE, ids=str)
def test_exactly_the_idle_options_are_named(model, caplog, call, idle, others):
    CALLS[call](model, **others)
    assert not named_as_idle(caplog)
    CALLS[call](model, **idle, **others)
    assert named_as_idle(caplog) == set(idle)


def test_options_that_count_are_not_named(model, caplog):
    w2v_cli.tfidf(DEMO, scheme="bm25", k1=2, svd=2, seed=3, encoding="cp1252")
    w2v_cli.concordance("cat", DEMO, near="dog", window=2)
    w2v_cli.tfidf(counts="counts.csv", tokenizer="items")
    w2v_cli.convert(model, "a.vec")
    w2v_cli.embed("a.vec", DEMO, tokenizer="whitespace", strip_accents=True)
    w2v_cli.similar("a.vec", "cat", encoding="cp1252")
    assert not named_as_idle(caplog)


def test_a_flag_warns_even_at_its_default_and_a_config_does_not(w2v, caplog):
    Path("a.yaml").write_text("k1: 3\ntitle: A\n")
    assert "nothing" not in w2v("tfidf", DEMO, "-c", "a.yaml").err
    w2v_cli.tfidf(DEMO, config="a.yaml")
    assert not named_as_idle(caplog)
    warning = "Warning: --k1 and --b change nothing without --scheme bm25.\n"
    assert w2v("tfidf", DEMO, "--k1", "1.5", "--b", "0.5", "-q").err == warning


@pytest.mark.parametrize(("call", "options"), REFUSED, ids=str)
def test_an_option_that_would_change_the_answer_is_refused(model, call, options):
    with pytest.raises(w2v_cli.OptionError, match="cannot apply") as refusal:
        CALLS[call](model, **options)
    assert set(str(refusal.value).partition(" cannot")[0].split("`")[1::2]) == set(options)


def test_the_rules_that_made_an_index_may_be_repeated(caplog):
    rules = {"stopwords": "english", "stem": "english", "tokenizer": "words"}
    index = w2v_cli.tfidf(DEMO, **rules)
    assert w2v_cli.search(index, "cats", **rules) == w2v_cli.search(index, "cats")
    assert not caplog.text


def test_a_filter_on_saved_documents_is_refused_from_anywhere_but_a_shared_key(w2v):
    Path("a.csv").write_text("text,year\nred wine,1990\nred sky,2000\nblue sea,2000\n")
    Path("shared.yaml").write_text("where: year=2000\n")
    Path("own.yaml").write_text("search: {where: year=2000}\n")
    w2v("tfidf", "a.csv")
    for more in (["--where=year=2000"], ["--where=year=2000", "--snippets=a.csv"], ["-cown.yaml"]):
        refused = w2v("search", "red", *more, status=2)
        assert "--where cannot apply" in refused.err and not refused.out
    w2v("tfidf", "a.csv", "-c", "shared.yaml")
    assert [row[0] for row in w2v("search", "red", "-c", "shared.yaml").rows] == ["2"]
