"""Every result pickles, and goes into a data frame with its own columns."""

import pickle

import pandas as pd
import pytest
from support import DEMO

import w2v_cli as w2v

TEXT = {"corpus": "t.csv"}
GROUPS = {"a": ["man", "boy"], "b": ["woman", "girl"]}
RESULTS = {
    "word score": lambda m: m.similar("cat"),
    "word score query": lambda m: w2v.analogy(m, "king", "man", "woman"),
    "word x y": lambda m: w2v.pca(m),
    "word cluster score": lambda m: w2v.clusters(m),
    "document term weight": lambda _: w2v.tfidf("t.csv", top=2).listing(),
    "word cat dog": lambda _: w2v.ppmi(DEMO, words="cat,dog", matrix=True).listing(),
    "document score": lambda _: w2v.search(w2v.tfidf("t.csv"), "cat"),
    "document score query snippet": lambda m: w2v.search(m, ["cat"], snippets="t.csv", **TEXT),
    "document line left match right query": lambda _: w2v.concordance("cat", DEMO, also="dog"),
    "phrase score count": lambda _: w2v.phrases(DEMO),
    "item score group": lambda m: w2v.recommend(m, history={"u": ["cat"]}),
    "word group neighbor score uses": lambda m: w2v.compare(m, word="cat", by="my-side", **TEXT),
    "sense uses share words group": lambda m: w2v.senses(m, "cat", by="my-side", **TEXT),
    "document score tokens my-side": lambda m: w2v.score(m, toward="cat", keep="my-side", **TEXT),
    "word change before after count_before count_after": lambda m: w2v.drift([m, m]),
    "word change neighbors model count": lambda m: w2v.trajectory([m, m], "cat"),
    "word score model low high": lambda m: w2v.bias_score(m, GROUPS | {"words": ["cat", "dog"]}),
    "dot length_a length_b cosine degrees": lambda m: w2v.explain_cosine(m, "cat", "dog"),
    "benchmark section metric score covered total low high model": lambda m: w2v.evaluate(
        m, "p.csv"
    ),
}


@pytest.fixture(scope="module")
def model():
    return w2v.train(DEMO, dim=12, epochs=2)


@pytest.mark.parametrize("columns", RESULTS)
def test_a_result_carries_its_columns(model, tmp_path, monkeypatch, columns):
    monkeypatch.chdir(tmp_path)
    lines = DEMO.read_text().splitlines()[:600]
    pd.DataFrame({"text": lines, "my-side": [*"ab" * 300]}).to_csv("t.csv", index=False)
    (tmp_path / "p.csv").write_text("cat,dog,9\ncat,king,1\nman,boy,7\nking,queen,8\n")
    result = RESULTS[columns](model)
    frame = pd.DataFrame(result)
    assert list(frame.columns) == columns.split() and len(frame)
    pd.testing.assert_frame_equal(pd.DataFrame(pickle.loads(pickle.dumps(result))), frame)
