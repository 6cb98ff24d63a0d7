import json
import logging
import sys

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import w2v_cli


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    """An odd dimension, uneven lengths and a zero vector."""
    random = np.random.default_rng(0)
    vectors = random.normal(size=(80, 31))[random.integers(80, size=6000)]
    vectors = (vectors + 0.9 * random.normal(size=vectors.shape)) * random.uniform(1, 9, (6000, 1))
    vectors[5] = 0
    path = tmp_path_factory.mktemp("index") / "indexed.npz"
    w2v_cli.convert(w2v_cli.from_arrays([f"w{n}" for n in range(6000)], vectors), path, index=True)
    return path


def pairs(model, **options):
    return {(row.query, row.word): row.score for row in w2v_cli.similar(model, all=True, **options)}


def test_scores_are_exact_and_the_recall_is_as_stated(indexed):
    model, found, truth = w2v_cli.load(indexed), pairs(indexed), pairs(indexed, exact=True)
    recall = len(found.keys() & truth.keys()) / len(truth)
    assert 0.95 <= recall < 1 and recall == pytest.approx(model.info()["index_recall"], abs=0.015)
    assert len(found) == len(truth) and not any(a == b or b == "w5" for a, b in found)
    a, b = (model[list(words)].astype(float) for words in zip(*found, strict=True))
    cosines = (a * b).sum(axis=1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)
    np.testing.assert_allclose(list(found.values()), cosines, atol=1e-6)


def test_a_query_alone_gets_what_it_gets_among_others(indexed):
    model, words = w2v_cli.load(indexed), [f"w{n}" for n in range(10, 300)]
    alone = [row.word for word in words for row in w2v_cli.similar(model, word)]
    assert alone == [row.word for row in w2v_cli.similar(model, words)]


@pytest.mark.parametrize("options", [{"top": 150}, {"top": None}, {"among": 12}])
def test_no_list_comes_up_short(indexed, options):
    found, truth = (w2v_cli.similar(indexed, "w1", exact=e, **options) for e in (False, True))
    assert len(found) == len(truth)


def test_an_index_is_the_same_every_time(indexed, tmp_path):
    w2v_cli.convert(indexed, tmp_path / "again.npz", index=True)
    assert (tmp_path / "again.npz").read_bytes() == indexed.read_bytes()


@pytest.mark.parametrize("change", [{"limit": 3000}, {"dtype": "int8"}, {"normalize": True}])
def test_changed_vectors_lose_the_index(indexed, tmp_path, change, caplog):
    w2v_cli.convert(indexed, tmp_path / "new.npz", **change)
    assert "index" not in np.load(tmp_path / "new.npz") and "index is dropped" in caplog.text


def test_an_update_loses_the_index(indexed, caplog):
    assert "index_recall" not in w2v_cli.train([["w1", "new"]] * 9, init=indexed).info()
    assert "index" in caplog.text


def test_vectors_that_another_program_changed_are_searched_exactly(indexed, tmp_path, caplog):
    with np.load(indexed) as file:
        np.savez(tmp_path / "other.npz", **{**file, "vectors": file["vectors"][::-1]})
    assert pairs(tmp_path / "other.npz") == pairs(tmp_path / "other.npz", exact=True)
    assert "has an index of other vectors" in caplog.text


def test_without_the_extra(indexed, tmp_path, monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "faiss", None)
    with caplog.at_level(logging.INFO, "w2v_cli"):
        assert pairs(indexed) == pairs(indexed, exact=True)
    assert "The search is exact" in caplog.text
    with pytest.raises(w2v_cli.DataError, match=r"w2v-cli\[index\]"):
        w2v_cli.convert(indexed, tmp_path / "new.npz", index=True)


def test_each_pair_once(numbered, units):
    model, cosines = numbered(units), np.triu(units @ units.T, 1)
    rows = w2v_cli.similar(model, all=True, min_score=0.9, once=True)
    expected = [(f"w{a}", f"w{b}") for a, b in np.argwhere(cosines >= 0.9)]
    assert len(expected) > 5 and sorted((row.query, row.word) for row in rows) == sorted(expected)


@settings(max_examples=12)
@given(
    size=st.sampled_from([40, 300, 1000, 3000, 6000]),
    clusters=st.sampled_from([10, 300, 10_000]),
    dim=st.sampled_from([7, 16, 32]),
)
@example(size=3000, clusters=10_000, dim=32)
def test_recall_holds_for_any_size_and_any_number_of_answers(tmp_path_factory, size, clusters, dim):
    random = np.random.default_rng(size)
    vectors = 3 * random.normal(size=(clusters, dim))[random.integers(clusters, size=size)]
    vectors += random.normal(size=vectors.shape)
    plain = w2v_cli.from_arrays(map(str, range(size)), vectors)
    model = w2v_cli.convert(plain, tmp_path_factory.mktemp("recall") / "m.npz", index=True)
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    order = np.argsort(-units[:40] @ units.T)[:, 1:]
    for top in (10, 20, 30, 50, 100, 200):
        truth = {(query, row) for query in range(40) for row in order[query, :top]}
        rows = w2v_cli.similar(model, plain.words[:40], top=top)
        assert len(rows) == len(truth)
        assert len(truth & {(int(row.query), int(row.word)) for row in rows}) > 0.92 * len(truth)


@pytest.mark.parametrize(
    ("damage", "has_checksum"),
    [("flipped", True), ("cut", False), ("other kind", False), ("other rows", False)],
)
def test_a_damaged_index_is_never_searched(indexed, tmp_path, caplog, damage, has_checksum):
    import faiss

    members = dict(np.load(indexed))
    packed, about = members["index"].copy(), json.loads(members["index_meta"].tobytes())
    if damage == "flipped":
        packed[-8:] ^= 0xFF
    elif damage == "other rows":
        index = faiss.deserialize_index(packed)
        index.reset()
        index.add_with_ids(np.ones((5999, 32), "f4"), np.arange(5999) + 10**6)
        packed = faiss.serialize_index(index)
    else:
        packed = packed[:300] if damage == "cut" else faiss.serialize_index(faiss.IndexFlatIP(32))
    if not has_checksum:  # as in format 3
        del about["checksum"]
    about = np.frombuffer(json.dumps(about).encode(), np.uint8)
    np.savez(tmp_path / "m.npz", **members | {"index": packed, "index_meta": about})
    model = w2v_cli.load(tmp_path / "m.npz")
    assert model.similar("w1") == model.similar("w1", exact=True)
    assert "index is damaged" in caplog.text
