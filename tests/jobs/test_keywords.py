"""What a program can pass, and how it finds out."""

import inspect
import pydoc
import re

import numpy as np
import pytest
from gensim.models import KeyedVectors
from support import DEMO

import w2v_cli as w2v
from w2v_cli.jobs.registry import KEYWORDS
from w2v_cli.vectors import _SimilarKeywords

LINES = [["a", "b", "c"], ["c", "d"]] * 20 + [["rare", "a"]]


@pytest.fixture
def both(numbered, units):
    model = numbered(units * np.linspace(1, 5, len(units))[:, None])
    theirs = KeyedVectors(model.dim)
    theirs.add_vectors(model.words, model.vectors)
    return model, theirs


def same(ours, theirs):
    return [tuple(row[:2]) for row in ours] == [(w, pytest.approx(s, abs=1e-5)) for w, s in theirs]


def test_help_has_every_keyword_with_its_default_and_meaning():
    text = pydoc.render_doc(w2v.train, renderer=pydoc.plaintext)
    assert "seed=1\n            Seed of every random draw." in text and "--" not in text
    for function in filter(KEYWORDS.get, (getattr(w2v, name) for name in w2v.__all__)):
        for setting in KEYWORDS[function]:
            default = inspect.signature(function).parameters[setting.name].default
            is_listed = f"\n    {setting.name}={default!r}\n" in function.__doc__
            assert is_listed or default is inspect.Parameter.empty


def test_the_method_takes_the_functions_keywords(both):
    own = set(inspect.signature(w2v.similar).parameters) - set(_SimilarKeywords.__annotations__)
    assert own == {"model", "words", "top", "encoding", "config", "progress"}
    model, theirs = both
    assert model.similar(["w1", "w2"], top=2) == w2v.similar(model, ["w1", "w2"], top=2)
    words = ["w1", "w2", "w3", "w4"]
    assert model.similar(words, odd_one_out=True)[0].word == theirs.doesnt_match(words)


@pytest.mark.parametrize("count", [1, 40, np.int64(40), 10**6])
def test_among_a_number_is_gensims_restrict_vocab(both, count):
    model, theirs = both
    assert same(
        model.similar("w200", among=count), theirs.most_similar("w200", restrict_vocab=count)
    )


def test_among_a_number_in_the_shell_unless_a_file_has_that_name(both, w2v, tmp_path):
    both[0].save("model.npz")
    assert {row[0] for row in w2v("similar", "w9", "--among", "2").rows} == {"w0", "w1"}
    (tmp_path / "2").write_text("w5\n")
    assert {row[0] for row in w2v("similar", "w9", "--among", "2").rows} == {"w5"}


@pytest.mark.parametrize("wrong", [0, -3, 2.5, True])
def test_among_is_no_other_number(both, wrong):
    with pytest.raises(w2v.OptionError, match="`among` must be"):
        both[0].similar("w1", among=wrong)


def test_weights_are_gensims(both):
    model, theirs = both
    expected = theirs.most_similar([("w1", 2.5), ("w2", 1.0), ("w3", -0.5)])
    assert same(model.similar(plus={"w1": 2.5, "w2": 1}, minus={"w3": 0.5}), expected)
    assert same(model.similar("w2", plus=[("w1", 2.5), ("w3", -0.5)]), expected)
    assert same(model.similar(plus={"w1": 5e-9, "w2": 2e-9}, minus={"w3": 1e-9}), expected)
    assert w2v.similar(model, "w2", minus={"w3": 0.5})[0].query == "w2 - 0.5*w3"
    with pytest.raises(w2v.OptionError, match="weight of 'w1'"):
        model.similar(plus={"w1": float("nan")})


def test_the_cosine_of_two_sets(both, units):
    a, b = units[[1, 2]].sum(axis=0), units[[3, 4, 5]].sum(axis=0)
    expected = a @ b / np.linalg.norm(a) / np.linalg.norm(b)
    assert both[0].similarity(["w1", "w2"], {"w3", "w4", "w5"}) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ({"vector_size": 50}, "dim"),
        ({"size": 50}, "dim"),
        ({"workers": 2}, "threads"),
        ({"sg": 1}, "arch"),
        ({"negative": 5}, "neg"),
        ({"iter": 5}, "epochs"),
        ({"min_n": 3}, "subwords"),
        ({"sentences": LINES}, "corpus"),
    ],
)
def test_gensims_keywords_name_ours(theirs, ours):
    with pytest.raises(w2v.OptionError, match=f"[Uu]se `?{ours}"):
        w2v.train(LINES, **theirs)


def test_a_min_count_of_zero_keeps_every_word():
    assert w2v.train(LINES, min_count=0).info() == w2v.train(LINES, min_count=1).info()


def test_a_model_starts_training_as_its_file_does(tmp_path):
    model = w2v.train(LINES, output=tmp_path / "a.npz")
    for name, init in (("b.npz", model), ("c.npz", tmp_path / "a.npz")):
        w2v.train([["a", "new"]] * 9, init=init, output=tmp_path / name)
    assert (tmp_path / "b.npz").read_bytes() == (tmp_path / "c.npz").read_bytes()


def test_progress_gives_the_loss_and_a_config_the_corpus():
    seen = []
    model = w2v.train(config="demo", epochs=2, progress=seen.append)
    assert [at.loss for at in seen if at.phase == "Training"][-1] == model.info()["loss"][-1]
    assert (model.vectors == w2v.train(DEMO, config="demo", epochs=2).vectors).all()


def test_progress_true_is_the_default():
    assert (w2v.train(LINES, progress=True).vectors == w2v.train(LINES).vectors).all()


@pytest.mark.parametrize("word", [True, 2.5, b"w1"])
def test_a_word_that_is_no_string_is_an_option_error(both, word):
    with pytest.raises(w2v.OptionError, match=f"must be a string, not {re.escape(repr(word))}"):
        both[0].similar(word)


def test_an_array_in_a_models_place_points_to_the_way(both):
    with pytest.raises(w2v.OptionError, match="give `embed` an `output`"):
        w2v.pca(w2v.embed(both[0], [["w1"], ["w2"], ["w3"]]))
