"""Parquet, .npy and model2vec's folders, each opened by the library that it is for."""

from pathlib import Path

import numpy as np
import pyarrow
import pyarrow.parquet
import pytest
from model2vec import StaticModel
from support import DEMO

import w2v_cli

TEXTS = [
    "The King and the QUEEN don't rule in Paris.",
    "a dog, a dog; zzzunknown and the cat’s kitten",
    "Café, cafe\u0301 and the ﬁrst well-known ΟΔΟΣ of 1,000 3.5",
    "the prince " * 400 + "paris " * 900,
]


@pytest.fixture(scope="module")
def model():
    return w2v_cli.train(DEMO, dim=20, epochs=3)


def test_parquet_s_columns(model, tmp_path):
    w2v_cli.convert(model, tmp_path / "v.parquet")
    table = pyarrow.parquet.read_table(tmp_path / "v.parquet")
    assert table.schema.types[2] == pyarrow.list_(pyarrow.float32(), 20)
    expected = {"word": model.words, "count": model.counts.tolist()}
    assert table.to_pydict() == expected | {"vector": model.vectors.tolist()}
    assert w2v_cli.load(tmp_path / "v.parquet").counts.tolist() == expected["count"]


def test_a_repeated_word_costs_the_others_neither_counts_nor_names(tmp_path):
    vectors = pyarrow.array([[1, 0], [0, 1], [1, 1]], pyarrow.list_(pyarrow.float32()))
    columns = {"word": ["a", "b", "a"], "count": [9, 5, 2], "vector": vectors, "name": [*"xyz"]}
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "v.parquet")
    model = w2v_cli.load(tmp_path / "v.parquet")
    assert model.counts.tolist() == [9, 5] and model.similar("b")[0].name == "x"
    columns["name"] = [None, "y", "z"]
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "w.parquet")
    assert not w2v_cli.load(tmp_path / "w.parquet").similar("b")[0].name


@pytest.mark.parametrize("name", ["v.parquet", "v.npy"])
def test_both_read_back(name, tmp_path):
    words = ["new york", "NA", "007", " é", '"']
    model = w2v_cli.from_arrays(words, np.random.default_rng(0).normal(size=(5, 3)))
    w2v_cli.convert(model, tmp_path / name)
    again = w2v_cli.load(tmp_path / name)
    assert again.words == words and again.vectors.tobytes() == model.vectors.tobytes()


def test_after_normalize_an_inner_product_is_the_cosine(model, tmp_path):
    w2v_cli.convert(model, tmp_path / "v.npy", normalize=True)
    matrix, words = np.load(tmp_path / "v.npy"), (tmp_path / "v.words.txt").read_text().split()
    products = dict(zip(words, matrix @ matrix[words.index("cat")], strict=True))
    assert products == pytest.approx(dict(model.similar("cat", None)) | {"cat": 1}, abs=1e-6)


def test_normalize_leaves_next_as_it_was(model, tmp_path):
    w2v_cli.convert(model, tmp_path / "units.npz", normalize=True)
    assert w2v_cli.similar(tmp_path / "units.npz", "cat", next=True) == w2v_cli.similar(
        model, "cat", next=True
    )


def test_a_matrix_needs_its_own_words(tmp_path):
    np.save(tmp_path / "v.npy", np.eye(3))
    with pytest.raises(w2v_cli.DataError, match="numbers but no words"):
        w2v_cli.load(tmp_path / "v.npy")
    (tmp_path / "v.words.txt").write_text("a\nb\n")
    with pytest.raises(w2v_cli.DataError, match=r"3 vectors, but .* 2 lines"):
        w2v_cli.load(tmp_path / "v.npy")


def test_embed_writes_parquet(model, w2v):
    model.save("model.npz")
    Path("texts.txt").write_text("the cat\nthe king\n")
    w2v("embed", "texts.txt", "-o", "texts.parquet")
    table = pyarrow.parquet.read_table("texts.parquet").to_pydict()
    assert table["word"] == ["1", "2"]
    assert table["vector"] == w2v_cli.embed(model, "texts.txt").tolist()


def cosines_with_model2vec(model, texts, folder):
    w2v_cli.convert(model, folder / "static", layout="model2vec")
    (folder / "texts.txt").write_text("\n".join(texts), encoding="utf-8")
    ours = w2v_cli.embed(model, folder / "texts.txt")
    theirs = StaticModel.from_pretrained(folder / "static").encode(texts, max_length=None)
    return (ours * theirs).sum(axis=1) / np.prod(np.linalg.norm([ours, theirs], axis=2), axis=0)


@pytest.mark.parametrize(
    "rules", [{}, {"keep_case": True}, {"tokenizer": "whitespace"}, {"stopwords": "english"}]
)
def test_model2vec_embeds_as_we_do(rules, tmp_path):
    (tmp_path / "more.txt").write_text("\n".join(TEXTS[:1] + TEXTS[2:3]), encoding="utf-8")
    model = w2v_cli.train([DEMO, tmp_path / "more.txt"], dim=20, epochs=2, min_count=1, **rules)
    np.testing.assert_allclose(cosines_with_model2vec(model, TEXTS, tmp_path), 1, atol=1e-4)


def test_model2vec_on_real_sentences(data, googlenews, tmp_path):
    text = (data / "state-of-the-union" / "1941-Roosevelt-1.txt").read_text(encoding="utf-8")
    texts = [line for line in text.split("\n") if len(line) > 60]
    own = w2v_cli.train(data / "state-of-the-union", dim=30, epochs=1)
    for model in (own, googlenews):
        assert cosines_with_model2vec(model, texts, tmp_path).min() >= 0.99


@pytest.mark.parametrize("rule", [{"stem": "english"}, {"strip_accents": True}])
def test_rules_that_model2vec_lacks_are_refused(rule, tmp_path):
    model = w2v_cli.train(DEMO, dim=4, epochs=1, **rule)
    with pytest.raises(w2v_cli.DataError, match=f"cannot read text .* `{next(iter(rule))}`"):
        w2v_cli.convert(model, tmp_path / "static", layout="model2vec")
    assert not (tmp_path / "static").exists()
