"""Writing the page. These need no browser."""

import importlib
from pathlib import Path

import numpy as np
import pytest
from support import DEMO

import w2v_cli
from w2v_cli.explorer.citing import Citing
from w2v_cli.explorer.examples import examples_of_words
from w2v_cli.reading.corpus.reading import documents_in
from w2v_cli.reading.text.options import TextOptions
from w2v_cli.reading.text.tokens import TextRules


def test_the_same_inputs_give_the_same_bytes_and_passages_are_announced(w2v, tmp_path):
    w2v_cli.train(DEMO, dim=10, epochs=2, output="model.npz")
    flags = ("-m", tmp_path / "model.npz", "--in", DEMO, "--frequent", 50, "-q")
    for name, threads in (("a.html", "1"), ("b.html", "2")):
        result = w2v("explore", *flags, "-o", name, env={"OMP_NUM_THREADS": threads})
        assert "holds parts of the corpus" in result.err
    assert Path("a.html").read_bytes() == Path("b.html").read_bytes()
    assert str(tmp_path) not in Path("a.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("words", "name", "frequent", "message"),
    [
        (60_000, "a.html", 60_000, "browser.*frequent=50000"),
        (5, "a.npz", None, "must end in .html"),
        (2, "a.html", None, "three words"),
    ],
)
def test_refusals(tmp_path, words, name, frequent, message):
    model = w2v_cli.from_arrays([f"w{n}" for n in range(words)], np.ones((words, 2)))
    with pytest.raises(w2v_cli.W2VError, match=message):
        w2v_cli.explore(model, tmp_path / name, frequent=frequent)
    assert list(tmp_path.iterdir()) == []


def test_passages_come_from_all_over_the_corpus_as_they_were_written(tmp_path):
    (path := tmp_path / "a.txt").write_text("Warfare, and War in New York.\n" * 40)
    rules = TextRules(phrases=("new_york",))
    stretches = documents_in([path], TextOptions(), TextRules()).stretches()
    (war, city, york), _ = examples_of_words(
        ["war", "new_york", "york"], stretches, rules, Citing([], 0), lambda _: 0, each=3
    )
    assert war == [(f"No. {n}", "Warfare, and ", "War", " in New York.", 0, 0) for n in (8, 16, 32)]
    assert city[0].match == "New York" and york == []


def test_periods_with_and_without_runs_say_why_they_have_no_p_values(tmp_path, caplog):
    models = {f"of {runs}": w2v_cli.train(DEMO, dim=10, epochs=2, runs=runs) for runs in (1, 3)}
    caplog.clear()
    w2v_cli.explore(models, tmp_path / "a.html", frequent=30)
    assert "no p-values, since of 1 was not trained with" in caplog.text


def test_passages_of_items_need_their_sessions(tmp_path):
    (log := tmp_path / "a.csv").write_text("session,item\ns1,A\ns2,C\ns1,B\ns2,A\n")
    model = w2v_cli.train(log, tokenizer="items", group_by="session", min_count=1, dim=4)
    with pytest.raises(w2v_cli.W2VError, match=r"stands alone.*`group_by`"):
        w2v_cli.explore(model, tmp_path / "a.html", corpus=log)


def test_a_citation_does_not_tell_where_the_corpus_lies(model, tmp_path):
    for folder, text in (("early", "the king"), ("late", "a cat")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.txt").write_text(text)
    corpus = [tmp_path / "early", tmp_path / "late"]
    page = w2v_cli.explore(model, tmp_path / "a.html", corpus=corpus).read_text("utf-8")
    assert '"sources":["early/a.txt","late/a.txt"]' in page


def test_a_page_that_is_large_without_being_asked_to_be_says_so(tmp_path, monkeypatch, caplog):
    model = w2v_cli.from_arrays(list("abcd"), np.eye(4))
    w2v_cli.explore(model, tmp_path / "a.html")
    assert not caplog.text
    monkeypatch.setattr(importlib.import_module("w2v_cli.explorer.explore"), "_LARGE_PAGE", 1000)
    w2v_cli.explore(model, tmp_path / "a.html")
    assert "is large for an e-mail" in caplog.text
