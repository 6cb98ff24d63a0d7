"""Writing the page. These need no browser."""

from pathlib import Path

import numpy as np
import pytest
from support import DEMO

import w2v_cli
from w2v_cli.retrieval.examples import examples_of_words
from w2v_cli.retrieval.quoting import stretches_in
from w2v_cli.text.options import TextOptions
from w2v_cli.text.tokens import TextRules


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
        (60_000, "a.html", 60_000, "browser.*--frequent 50000"),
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
    war, city, york = examples_of_words(
        ["war", "new_york", "york"], stretches_in([path], TextOptions()), rules
    )
    assert war == [(line, "Warfare, and ", "War", " in New York.") for line in ("8", "16", "32")]
    assert city[0].match == "New York" and york == []


def test_periods_with_and_without_runs_raise_no_warning(tmp_path, caplog):
    models = {f"of {runs}": w2v_cli.train(DEMO, dim=10, epochs=2, runs=runs) for runs in (1, 3)}
    caplog.clear()
    w2v_cli.explore(models, tmp_path / "a.html", frequent=30)
    assert "p-values" not in caplog.text


def test_passages_of_items_are_their_sessions(tmp_path):
    (log := tmp_path / "a.csv").write_text("session,item\ns1,A\ns2,C\ns1,B\ns2,A\n")
    model = w2v_cli.train(log, tokenizer="items", group_by="session", min_count=1, dim=4)
    with pytest.raises(w2v_cli.W2VError, match=r"stands alone.*--group-by"):
        w2v_cli.explore(model, tmp_path / "a.html", corpus=log)
    page = w2v_cli.explore(model, tmp_path / "a.html", corpus=log, group_by="session")
    assert '["s1","A ","B",""]' in page.read_text(encoding="utf-8")
