"""Training straight from a log of events, and predicting each group's last."""

import random
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import w2v_cli
from w2v_cli.reading.corpus.items import last_two, without_last

LOG = {"tokenizer": "items", "group_by": "user", "order_by": "time"}


@pytest.fixture
def groups(tmp_path, monkeypatch):
    """Each item is usually followed by the next in number. The log's rows are shuffled."""
    monkeypatch.chdir(tmp_path)
    rng = random.Random(0)
    starts = [rng.randrange(60) for _ in range(600)]
    groups = [[f"SKU-{(start + step) % 60}/B x" for step in range(4)] for start in starts]
    groups[0][-1] = "only last"
    rows = [f"u{u},{t},{item}\n" for u, group in enumerate(groups) for t, item in enumerate(group)]
    rng.shuffle(rows)
    Path("log.csv").write_text("user,time,item\n" + "".join(rows))
    return groups


def test_each_cell_is_one_token_and_each_group_one_context(read):
    log = 'user,time,item\nu,2,SKU-12/B\nv,1,ﬁ É\nu,1,"Red, tall\nmug"\nv,2,\nv,3,sku-12/b\n'
    assert read(files={"a.csv": log}, **LOG).contexts == ["Red, tall mug SKU-12/B", "ﬁ É sku-12/b"]
    model = w2v_cli.tfidf("a.csv", **LOG)
    assert sorted(model.words) == ["Red, tall mug", "SKU-12/B", "sku-12/b", "ﬁ É"]


def test_plain_text_has_a_group_on_each_line(read):
    reading = read(files={"a.txt": "A-1 b/2\nA-1\tC\n"}, tokenizer="items")
    assert reading.documents == {"1": "A-1 b/2", "2": "A-1 C"}
    assert sorted(w2v_cli.tfidf("a.txt", tokenizer="items").words) == ["A-1", "C", "b/2"]


def test_cutting_ids_gets_a_warning(read, caplog):
    read(files={"a.txt": "SKU-12/B SKU-13/A\n"})
    assert "'SKU-12/B'" in caplog.text and "tokenizer='items'" in caplog.text


@given(st.lists(st.lists(st.integers(0, 9), min_size=1), min_size=1), st.integers(1, 9))
def test_the_last_items_whatever_the_blocks(contexts, size):
    ids = np.array([id for context in contexts for id in [*context, -1]], np.int32)
    blocks = np.split(ids, range(size, len(ids), size))
    kept = [id for context in contexts for id in [*context[:-1], -1]]
    assert np.concatenate(list(without_last(blocks))).tolist() == kept
    assert last_two(blocks).tolist() == [[-1, *context][-2:] for context in contexts]


def test_eval_scores_what_similar_ranks_and_nothing_leaks(groups, caplog):
    model = w2v_cli.train("log.csv", hold_out_last=True, dim=16, min_count=1, **LOG)
    earlier = Counter(item for group in groups for item in group[:-1])
    assert dict(zip(model.words, model._model.vocabulary.counts, strict=True)) == earlier
    own, popular, *_ = w2v_cli.evaluate(model, "log.csv", next_item=True, **LOG)
    hits = [g[-1] in {a.word for a in w2v_cli.similar(model, g[-2], next=True)} for g in groups[1:]]
    assert (own.section, own.covered, own.total) == ("all", 599, 600)
    assert own.score == pytest.approx(np.mean(hits)) and own.score > 0.9
    assert popular.section == "popular" and popular.score < 0.3
    assert "too high" not in caplog.text


@pytest.mark.parametrize(
    ("trained", "cause"),
    [({}, "answers and all"), ({"hold_out_last": True, "order_by": None}, "held out other items")],
)
def test_a_model_that_saw_the_answers_gets_no_score(groups, trained, cause):
    model = w2v_cli.train("log.csv", dim=4, epochs=1, **LOG | trained)
    with pytest.raises(w2v_cli.DataError, match=cause):
        w2v_cli.evaluate(model, "log.csv", next_item=True, **LOG)


def test_the_prediction_is_the_share_of_each_context(tmp_path):
    lines = [["a", "b"]] * 300 + [["a", "c"]] * 100 + [["d", "c"]] * 900
    lines += [[f"x{n % 20}", f"y{n % 19}"] for n in range(9000)]
    random.Random(0).shuffle(lines)
    model = w2v_cli.train(lines, dim=8, sample=0, epochs=30)
    shares = {answer.word: answer.score for answer in w2v_cli.similar(model, "a", next=True)}
    assert shares["b"] == pytest.approx(0.75, abs=0.1)


@pytest.mark.parametrize("power", [0.75, 0.2, -0.5])
def test_next_undoes_the_noise_that_the_model_was_trained_with(power, tmp_path):
    sessions = [list("abacabad"), list("bcb")] * 20
    options = {"dim": 4, "sample": 0, "noise_power": power, "output": tmp_path / "model.npz"}
    trained = w2v_cli.train(sessions, **options)
    with np.load(tmp_path / "model.npz") as file:
        odds = np.exp(file["context_vectors"] @ (file["vectors"][0] + file["mean"]))
    weights = odds * trained.counts**power
    expected = dict(zip(trained.words[1:], weights[1:] / weights.sum(), strict=True))
    for model in (trained, tmp_path / "model.npz"):
        found = {row.word: row.score for row in w2v_cli.similar(model, "a", next=True)}
        assert found == pytest.approx(expected, rel=1e-4)


def test_the_popular_items_are_counted_without_the_answers(tmp_path):
    """`last` stands only at the ends of groups, often enough to be among the ten commonest."""
    common = " ".join(f"i{number}" for number in range(9))
    (tmp_path / "log.txt").write_text(f"{common} last\n" * 30 + f"{common} i9 i0\n" * 3)
    model = w2v_cli.train(tmp_path / "log.txt", tokenizer="items", dim=4, epochs=1)
    model = w2v_cli.from_arrays(model.words, model.vectors)
    _, popular, *_ = w2v_cli.evaluate(model, tmp_path / "log.txt", next_item=True)
    assert (popular.section, popular.score) == ("popular", 3 / 33)
